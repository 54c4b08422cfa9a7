package flatfile

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// design is a generated part of a schema, with a way to write text that it matches.
type design struct {
	xsd   string
	write func(t *rapid.T) string
}

type designer struct {
	*rapid.T
	names int
}

func (d *designer) name() string {
	d.names++
	return fmt.Sprintf("n%02d", d.names)
}

func (d *designer) flip() bool { return rapid.Bool().Draw(d.T, "flip") }

func word(t *rapid.T, letters string, most int) string {
	return rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, most, -1).Draw(t, "word")
}

func (d *designer) columns(name, tagName string) design {
	var fields []string
	var widths []int
	for i := range rapid.IntRange(1, 4).Draw(d.T, "fields") {
		widths = append(widths, rapid.IntRange(1, 12).Draw(d.T, "width"))
		info := width(widths[i]) + rapid.SampledFrom([]string{"", zeros, `pad_char_type="none" `}).Draw(d.T, "pad")
		if i == 0 {
			info += fmt.Sprintf(`pos_offset="%d"`, len(tagName))
		}
		fields = append(fields, fld(d.name(), info))
	}
	return design{rec(name, positional+tag(tagName), fields...), func(t *rapid.T) string {
		text := tagName
		for _, size := range widths {
			text += fmt.Sprintf("%-*s", size, word(t, "ab 01é", size))
		}
		return text
	}}
}

func (d *designer) values(name, tagName string, delimiters []string) design {
	delimiter, order := delimiters[0], rapid.SampledFrom([]string{"prefix", "infix", "postfix"}).Draw(d.T, "order")
	info, escapes := by(delimiter, order)+tag(tagName), d.flip()
	if escapes {
		info += `escape_char_type="char" escape_char="\"`
	}
	var children []design
	var declarations []string
	for i := range rapid.IntRange(1, 4).Draw(d.T, "children") {
		number := fmt.Sprintf(`sequence_number="%d" `, i+1)
		var child design
		switch field := rapid.SampledFrom([]string{"", "@"}).Draw(d.T, "node") + d.name(); rapid.IntRange(0, 4).Draw(d.T, "kind") {
		case 0:
			child = design{fld(field, number, quoted), func(t *rapid.T) string {
				return `"` + strings.ReplaceAll(word(t, "ab ,|;\"\n", 12), `"`, `""`) + `"`
			}}
		case 1:
			child = d.columns(d.name(), "")
			if len(delimiters) > 1 && d.flip() {
				child = d.values(d.name(), "", delimiters[1:])
			}
			child.xsd = strings.Replace(child.xsd, "<b:recordInfo ", "<b:recordInfo "+number, 1)
		default:
			child = design{fld(field, number), func(t *rapid.T) string {
				if escapes {
					return strings.NewReplacer(",", `\,`, "|", `\|`, `\`, `\\`).Replace(word(t, `ab,|\é`, 12))
				}
				return word(t, "ab 0é", 12)
			}}
		}
		children, declarations = append(children, child), append(declarations, child.xsd)
	}
	return design{rec(name, info, declarations...), func(t *rapid.T) string {
		var parts []string
		for _, child := range children {
			parts = append(parts, child.write(t))
		}
		text := strings.Join(parts, delimiter)
		return tagName + map[string]string{"prefix": delimiter + text, "infix": text, "postfix": text + delimiter}[order]
	}}
}

// lines designs a tagged line or a group of them, which writes each with its line end.
func (d *designer) lines(suffix string, depth int) design {
	var one design
	switch name := d.name(); rapid.IntRange(0, 1+depth).Draw(d.T, "line") {
	case 0, 1:
		line := d.columns(name+suffix, strings.ToUpper(name))
		if d.flip() {
			line = d.values(name+suffix, strings.ToUpper(name), []string{",", "|", "::"})
		}
		one = design{line.xsd, func(t *rapid.T) string { return line.write(t) + "\r\n" }}
	case 2:
		first, second := d.lines("", depth-1), d.lines(d.occurrence(), depth-1)
		one = design{group("sequence"+suffix, first.xsd, second.xsd), func(t *rapid.T) string { return first.write(t) + second.write(t) }}
	default:
		options := []design{d.lines("", depth-1), d.lines("{2,2}", 0)}
		one = design{group("choice"+suffix, options[0].xsd, options[1].xsd), func(t *rapid.T) string { return options[rapid.IntRange(0, 1).Draw(t, "option")].write(t) }}
	}
	bounds := map[string][2]int{"": {1, 1}, "?": {0, 1}, "*": {0, 3}, "+": {1, 3}, "{2,2}": {2, 2}}[suffix]
	return design{one.xsd, func(t *rapid.T) (text string) {
		for range rapid.IntRange(bounds[0], bounds[1]).Draw(t, "times") {
			text += one.write(t)
		}
		return text
	}}
}

func (d *designer) occurrence() string {
	return rapid.SampledFrom([]string{"", "?", "*", "+", "{2,2}"}).Draw(d.T, "occurs")
}

// interchange designs a schema, and writes some messages for it.
func (d *designer) interchange() (layout *Layout, text string, messages int) {
	first, rest := d.lines("", 0), d.lines(d.occurrence(), 2)
	info := `allow_message_breakup_of_infix_root="true" parser_optimization="` + rapid.SampledFrom([]string{"speed", "complexity"}).Draw(d.T, "mode") + `"`
	layout = compile(d.T, xsd(info, rec("Doc", rapid.SampledFrom([]string{lines, infixLines}).Draw(d.T, "root"), first.xsd, rest.xsd)))
	messages = rapid.IntRange(1, 3).Draw(d.T, "messages")
	for range messages {
		text += first.write(d.T) + rest.write(d.T)
	}
	return layout, text, messages
}

// checkSeeded runs a property with a fixed seed, unless -rapid.seed gives another.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// everyDoubt is accepted because random values may look like anything.
var everyDoubt = doubtCodes[:]

func TestAssemblingWhatWasSplitSplitsTheSame(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		layout, text, messages := (&designer{T: t}).interchange()
		d := newDisassembler(t, Options{Body: layout, Accept: everyDoubt})
		first := readWhole(d, text)
		if len(first.errors) > 0 || len(first.Items) != messages {
			t.Fatalf("%q gave %q, %s; want %d messages", text, first.Items, first.Problems, messages)
		}
		var out []byte
		for i, document := range first.documents {
			if i > 0 {
				out = append(out, layout.Joiner()...)
			}
			var err error
			if out, _, err = layout.NewAssembler(AssembleOptions{}).Append(out, document); err != nil {
				t.Fatalf("%q: %v", text, err)
			}
		}
		if diff := cmp.Diff(first.Items, readWhole(d, string(out)).Items); diff != "" {
			t.Fatalf("%q was assembled as %q:\n%s", text, out, diff)
		}
	})
}

func TestDamagedFilesReadTheSameInAnyWindows(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		d := &designer{T: t}
		layout, text, _ := d.interchange()
		o := Options{Body: layout, Recoverable: d.flip(), BizTalk: rapid.IntRange(0, 3).Draw(t, "strictness") == 3}
		if d.flip() {
			o.Trailer, text = compile(t, rapid.SampledFrom([]string{endLine, oneLine}).Draw(t, "trailer")), text+"END,1\r\n"
		}
		from := rapid.IntRange(0, len(text)-1).Draw(t, "from")
		to := min(from+rapid.IntRange(0, 3).Draw(t, "length"), len(text))
		read(t, o, text[:from]+word(t, "x,\"\r\n\x1a", 2)+text[to:])
	})
}

// Rows are judged by the lines around them, which must not depend on where a window ends.
func TestOddRowsReadTheSameInAnyWindows(t *testing.T) {
	bodies := []string{
		stock, allStock, quotes, orders, oneLine, trimmed, rows(fld("a+")), rows(rec("R", csv, flds("Name Qty:int Town?"))),
		xsd("", rec("Doc", infixLines, rec("T", csv, flds("x y z")), rec("R+", csv, flds("Name Qty? Town?")))),
		rows(rec("H", csv, fld("a", quoted), fld("b")), rec("L*", tag("L")+csv, flds("a b")), rec("LL?", tag("LL")+csv, flds("a b"))),
	}
	someLines := []string{
		"Ann,1,Oslo", "Bo,2", "Name,Qty,Town", "Town,Qty,Name", "A,B,C", "Total,3", "Note,,", ",,", "", " ", "a, b, c", "x;1,5", `"x`, `y",2`, `1,"a"b"`,
		"H,1", "L,a,b", "LLa,b", "END,1", "Ann  Rio ", "Bo   O", "\uFEFFCy,3,Rio", "\uFEFF", `a\nb\n`, strings.Repeat("9", 20),
	}
	checkSeeded(t, func(t *rapid.T) {
		o := readCase{
			header:  rapid.SampledFrom([]string{"", "", oneLine, anyTitles, endLine}).Draw(t, "header"),
			body:    rapid.SampledFrom(bodies).Draw(t, "body"),
			trailer: rapid.SampledFrom([]string{"", "", "", oneLine, endLine}).Draw(t, "trailer"),
			options: rapid.SampledFrom([]Options{recoverable, {}, recoverable, bizTalk}).Draw(t, "options"),
		}.compile(t)
		var text string
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(someLines), 1, 7).Draw(t, "lines") {
			text += line + rapid.SampledFrom([]string{crlf, crlf, crlf, "\n", "\r", ""}).Draw(t, "end")
		}
		read(t, o, text)
	})
}

func FuzzParse(f *testing.F) {
	var plans []*Disassembler
	for _, c := range layoutCases {
		for _, strict := range []bool{false, true} {
			o := c.compile(f)
			o.Recoverable, o.BizTalk = true, strict
			f.Add(uint8(len(plans)), c.in, uint16(len(c.in)/2))
			plans = append(plans, newDisassembler(f, o))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string, cut uint16) {
		d := plans[int(which)%len(plans)]
		whole, halves := readWhole(d, text), readCut(d, text, int(cut)%(len(text)+1))
		if len(whole.Items) != len(halves.Items) || len(whole.errors) != len(halves.errors) {
			t.Errorf("one window gave %q, and two gave %q", whole.Items, halves.Items)
		}
		for _, document := range whole.documents {
			_, _, _ = d.Body.NewAssembler(AssembleOptions{BizTalk: d.BizTalk}).Append(nil, document) // it must only not panic
		}
	})
}
