package flatfile

import (
	"slices"
	"strings"
	"testing"
)

// Whichever line is damaged, and however, recovery may deliver only messages that the clean file has too.
func TestRecoveryDeliversNoPartOfAMessage(t *testing.T) {
	head := func(info string) string { return rec("H", info, fld("id:int"), fld("note", quoted)) }
	item := func(name, info string) string {
		return rec(name, info, fld("sku"), fld("note", quoted), fld("n:int"))
	}
	tagged := func(name string) string { return tag(name) + by(",", "prefix") }
	const tricky = "\"x\nH,9,y\nL,z,z,9\nw\""
	const taggedText = "H,1,a|L,a,b,1|L,c," + tricky + ",2|H,2," + tricky + "|L,e,f,3|L,k,l,6|L,g,\"h\",4|H,3,\"c\"|L,i,j,5"
	layouts := map[string]struct{ body, lines string }{
		"rows":          {rows(item("R", csv)), "a,b,1|c,\"x\ny,y,7\nz\",2|e,\"f\",3|g,\"p\nq\",4|i,j,5"},
		"orders":        {rows(head(tagged("H")), item("L+", tagged("L"))), taggedText},
		"optional":      {rows(head(tagged("H")), item("L*", tagged("L"))), taggedText},
		"closed":        {rows(head(tagged("H")), item("L+", tagged("L")), rec("E", tagged("E"), flds("n:int"))), "H,1,a|L,c," + tricky + ",2|E,1|H,2,b|L,e,f,3|E,2|H,3,c|L,g,h,4|E,3"},
		"untagged rest": {rows(head(tagged("H")), item("L+", csv)), "H,1,a|a,b,1|c," + tricky + ",2|H,2,b|e,f,3|g,h,4|H,3,c|i,j,5"},
		"one shape":     {rows(rec("H", csv, flds("id:int a b")), rec("L+", tagged("L"), flds("a b"))), "1,a,b|L,c,d|L,e,f|L,g,h|2,i,j|L,k,l"},
		"untagged head": {rows(head(csv), item("L+", tagged("L"))), "1,a|L,a,b,1|L,c,\"x\n8,y\nL,z,z,9\nw\",2|2,b|L,e,f,3|L,k,l,6|L,g,h,4|3,c|L,i,j,5"},
	}
	damages := map[string]func(line string) string{
		"a wrong tag":      func(line string) string { return "?" + line[1:] + ",?" },
		"a small tag":      func(line string) string { return strings.Replace(line[:2], "L,", "l,", 1) + line[2:] },
		"an indented line": func(line string) string { return " " + line + ",?" },
		"a field too many": func(line string) string { return line + ",?" },
		"a delimiter lost": func(line string) string { return strings.Replace(line, ",", "", 1) },
		"a line in two":    func(line string) string { return strings.Replace(line, ",", "\n", 1) },
		"a stray line":     func(line string) string { return line + "\n?" },
		"a stray quote":    func(line string) string { return line + `,"?` },
		"no closing quote": func(line string) string {
			return line[:max(strings.LastIndex(line, `"`), 0)] + line[strings.LastIndex(line, `"`)+1:]
		},
		"semicolons": func(line string) string { return strings.ReplaceAll(line, ",", ";") },
	}
	for name, layout := range layouts {
		d := newDisassembler(t, Options{Body: compile(t, layout.body), Recoverable: true})
		lines := strings.Split(layout.lines, "|")
		clean := readWhole(d, dos(strings.Join(lines, "\n")+"\n"))
		if len(clean.errors) > 0 {
			t.Fatalf("%s: %s", name, clean.Problems[0])
		}
		for how, damage := range damages {
			for i := range lines {
				damaged := slices.Clone(lines)
				damaged[i] = damage(lines[i])
				for _, got := range readWhole(d, dos(strings.Join(damaged, "\n")+"\n")).Items {
					if got[0] != '!' && !slices.Contains(clean.Items, got) {
						t.Errorf("%s, with %s in %q: delivered %q", name, how, damaged[i], got)
					}
				}
			}
		}
	}
}
