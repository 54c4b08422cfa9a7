package infer

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
	"github.com/debatch/debatch/samples"
)

func load(t *testing.T, fsys fs.FS, name string) *flatfile.Layout {
	t.Helper()
	loaded, err := schema.NewLoader(artefact.NewFiles(fsys)).Load(name)
	if err != nil {
		t.Fatal(err)
	}
	if !loaded.FlatFile {
		return nil
	}
	layout, err := flatfile.Compile(loaded.Roots[0])
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func compile(t *testing.T, xsd []byte) *flatfile.Layout {
	t.Helper()
	if xsd == nil {
		return nil
	}
	return load(t, fstest.MapFS{"s.xsd": {Data: xsd}}, "s.xsd")
}

func split(t *testing.T, o flatfile.Options, text string) ([]interchange.Item, error) {
	t.Helper()
	d, err := flatfile.NewDisassembler(o)
	if err != nil {
		t.Fatal(err)
	}
	w := &interchange.Window{Text: text, Limit: len(text), Final: true}
	_, _, err = d.NewParser().Parse(w, nil)
	return w.Items, err
}

// roundTrip reads text with a model's schemas, checks each item against its types, and writes it again.
func roundTrip(t *testing.T, m *Model, text string) (items []interchange.Item, again string) {
	t.Helper()
	o := flatfile.Options{Header: compile(t, m.HeaderXSD()), Body: compile(t, m.XSD()), Trailer: compile(t, m.TrailerXSD())}
	items, err := split(t, o, text)
	if err != nil {
		t.Fatalf("%s: %v", describe(m), err)
	}
	var out []byte
	for i, item := range items {
		layout := map[interchange.Role]*flatfile.Layout{interchange.Header: o.Header, interchange.Body: o.Body, interchange.Trailer: o.Trailer}[item.Role]
		if faults := layout.Root().Schema.NewValidator().Validate(item.Document.FirstElement()); len(faults) > 0 {
			t.Errorf("%s: %v", describe(m), faults)
		}
		if i > 0 && items[i-1].Role == item.Role {
			out = append(out, layout.Joiner()...)
		}
		if out, _, err = layout.NewAssembler(flatfile.AssembleOptions{}).Append(out, item.Document); err != nil {
			t.Fatalf("%s: %v", describe(m), err)
		}
	}
	return items, string(out)
}

// describe writes each record as Name[tag delimiter](fields), with ^ for a header and $ for a trailer.
func describe(m *Model) string {
	var records []string
	for _, r := range m.Records {
		var fields []string
		for _, f := range r.Fields {
			fields = append(fields, when(!strings.HasPrefix(f.Name, "Field"), f.Name+":")+when(f.Quoted, `"`)+when(f.Right, ">")+f.Type+
				when(f.DateFormat != "", "="+f.DateFormat)+when(f.Width > 0, fmt.Sprint(f.Width))+when(f.Optional, "?"))
		}
		records = append(records, when(r.Place == Header, "^")+when(r.Place == Trailer, "$")+r.Name+when(r.Optional, "?")+when(r.Repeats, "+")+
			"["+r.Tag+r.Delimiter+r.ItemDelimiter+"]("+strings.Join(fields, " ")+")")
	}
	return strings.Join(records, " ") + when(m.AnyOrder, " in any order")
}

var drafts = []struct {
	name, text, want string
	messages         int // with one a row
}{
	{"csv", "a,1,2.5\r\nb,22,3\r\n", "Row[,](string int decimal)", 2},
	{"titles", "item no;Due date;Code\n1;31.01.2024;007\n2;01.02.2024;010\n", "^Titles[;](ItemNo:string DueDate:string Code:string) Row[;](ItemNo:int DueDate:date=dd.MM.yyyy Code:string)", 2},
	{"a title above the titles", "Stock\nName,Count,Price\nhose,1,2\nrake,3,4\n", "^Header[](string) ^Titles[,](Name:string Count:string Price:string) Row[,](Name:string Count:int Price:int)", 2},
	{"tabs and no last line end", "a\ttrue\nb\tfalse", "Row[\t](string boolean)", 2},
	{"decimal commas", "a;1,5;2,5\nb;3,5;4,5\n", "Row[;](string string string)", 2},
	{"quotes", "\"a,\nb\",1\r\n\"c\"\"\",2\r\n", `Row[,]("string int)`, 2},
	{"country codes are no tags", "US,a,1\nDE,b,2\nUS,c,3\nFR,d,4\n", "Row[,](string string int)", 4},
	{"day and month either way", "01/02/2024,13/02/2024\n03/04/2024,01/04/2024\n", "Row[,](string date=dd/MM/yyyy)", 2},
	{"ragged rows", "a,b,c\na,b\na,b,\n", "Row[,](string string string?)", 3},
	{"spaces are kept", "a ,1\nb,2\n", "Row[,](string int)", 2},
	{"a space after each separator", "a, x y, 1\nb, z, 2\n", "Row[, ](string string int)", 2},
	{"empty rows", "a,x,1\n,,\nb,y,2\nc,z,3\n", "Row[,](string string int) EmptyRow?[,,]()", 3},
	{"a caption and a total", "Stock,,\nhose,1,2\nrake,3,4\nTotal,4,6\n", "^Header[,](string string string) Row[,](string int int) $Trailer[,](string int int)", 2},
	{"titles under a caption and an empty row", "Stock,,\n,,\nName,Count,Price\nhose,1,2\nrake,3,4\n",
		"^Header[,](string string string) ^EmptyRow[,,]() ^Titles[,](Name:string Count:string Price:string) Row[,](Name:string Count:int Price:int)", 2},
	{"units under the titles", "Name,Mass\n,kg\nhose,1\nrake,3\n", "^Titles[,](Name:string Mass:string) ^Header[,](Name:string Mass:string) Row[,](Name:string Mass:int)", 2},
	{"one line", "a|b|3", "Row[|](string string int)", 1},
	{"one column", "red\ngreen\n", "Row[](string)", 2},
	{"groups", "FILE|x\nH|1\nL|a|2\nL|b|3\nN|note|x|y\nH|2\nL|c|4\nEND|2|x|y|z\n", "^File[FILE|](string) H[H|](int) L+[L|](string int) N?[N|](string string string) $End[END|](int string string string)", 2},
	{"a record that only a later group has", "H,1\nZ,a,b\nH,2\nN,a,b,c\nZ,c,d\nH,3\nN,a,b,c\nZ,c,d\n", "H[H,](int) N?[N,](string string string) Z[Z,](string string)", 3},
	{"labels", "name=Ann  \nhomeTown=Oslo\n", "Name[name=](string) Hometown[homeTown=](string)", 1},
	{"any order", "A,1\nB,x,y\nC,p,q,r\nB,x,y\nA,2\nC,p,q,r\n", "A[A,](int) B[B,](string string) C[C,](string string string) in any order", 6},
	{"segments", "ST*1~N1*a*b~N1*c*d~SE*2*3*4~", "^St[ST*](int) N1[N1*](string string) $Se[SE*](int int int)", 2},
	{"columns", "001Ann Lee   Oslo    12.50\n002Bo        Rome   110.00\n", "Row[](string3 string10 string7 >decimal6)", 2},
	{"columns of bytes", "Zoë   12\nAnn    13\n", "Row[](string7 int2)", 2},
	{"short lines", "Ann   Oslo\nBo    Rio\n", "Row[](string6 string4)", 2},
	{"no line ends", "01Ann   Oslo  02Bo    Rome  03Cyril Rio   ", "Row[](string2 string6 string6)", 3},
}

func TestDraft(t *testing.T) {
	for _, c := range drafts {
		t.Run(c.name, func(t *testing.T) {
			for _, perRow := range []bool{false, true} {
				drafted, err := Draft(c.text, Options{PerRow: perRow})
				if err != nil {
					t.Fatal(err)
				}
				var m Model
				if data, err := json.Marshal(drafted); err != nil || json.Unmarshal(data, &m) != nil {
					t.Fatal("the model does not survive JSON")
				}
				if got := describe(&m); got != c.want {
					t.Fatalf("got  %s\nwant %s", got, c.want)
				}
				items, again := roundTrip(t, &m, c.text)
				if !sameText(&m, again, c.text) {
					t.Errorf("reassembled as %q", again)
				}
				items = slices.DeleteFunc(items, func(item interchange.Item) bool { return item.Role != interchange.Body })
				if want := map[bool]int{false: 1, true: c.messages}[perRow]; len(items) != want {
					t.Errorf("got %d messages, want %d", len(items), want)
				}
			}
		})
	}
}

// sameText compares exactly, except that the assembler always pads a line that ended early.
func sameText(m *Model, got, want string) bool {
	for slices.ContainsFunc(m.Records, func(r Record) bool { return r.EndsEarly }) && strings.Contains(got+want, " "+m.LineEnd) {
		got, want = strings.ReplaceAll(got, " "+m.LineEnd, m.LineEnd), strings.ReplaceAll(want, " "+m.LineEnd, m.LineEnd)
	}
	return got == want
}

func TestDraftOfJoinedFiles(t *testing.T) {
	const text = "a,1\r\nb,2\r\n\uFEFFc,3\nd,4\n"
	m, err := Draft(text, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, again := roundTrip(t, m, text); again != "a,1\r\nb,2\r\nc,3\r\nd,4\r\n" {
		t.Errorf("reassembled as %q", again)
	}
}

func TestUnfitSamples(t *testing.T) {
	for text, says := range map[string]string{" \n": "empty", "<a><b/></a>": "XML", "0\x10A\n00": "U+0010", "a\x00,\x00": "not text"} {
		if _, err := Draft(text, Options{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestEditedModel(t *testing.T) {
	const text = "Ann   12\nBo    13\n"
	m, err := Draft(text, Options{Root: "my file"})
	if err != nil {
		t.Fatal(err)
	}
	m.Records[0].Fields = []Field{{Name: "first <name>", Width: 6}, {Name: "n", Width: 1, Type: "int"}, {Name: "n", Width: 1}}
	items, _ := roundTrip(t, m, text)
	if got := string(xmldoc.Append(nil, items[0].Document)); !strings.Contains(got, "<FirstName>Bo</FirstName><n>1</n><n2>3</n2>") || !strings.Contains(got, "MyFile") {
		t.Error(got)
	}
}

// fields returns the span of each value.
func fields(items []interchange.Item) (spans []diag.Span) {
	var visit func(xmldoc.Node)
	visit = func(element xmldoc.Node) {
		for attribute := range element.Attributes() {
			spans = append(spans, attribute.Span())
		}
		if !element.FirstElement().Valid() {
			spans = append(spans, element.Span())
		}
		for child := range element.Elements() {
			visit(child)
		}
	}
	for _, item := range items {
		if item.Failure == nil && item.Document.Valid() {
			visit(item.Document)
		}
	}
	return spans
}

func TestSamples(t *testing.T) {
	configs, err := fs.Glob(samples.FS, "*/debatch.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range configs {
		data, _ := fs.ReadFile(samples.FS, name) // Glob has found it
		config, err := workspace.Parse(name, data)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(config.Input, ".xml") {
			t.Run(path.Dir(name), func(t *testing.T) { checkWorkspace(t, path.Dir(name), config) })
		}
	}
}

func checkWorkspace(t *testing.T, dir string, config workspace.Config) {
	data, err := fs.ReadFile(samples.FS, path.Join(dir, config.Input))
	if err != nil {
		t.Fatal(err)
	}
	own := func(name string) *flatfile.Layout {
		if name == "" {
			return nil
		}
		return load(t, samples.FS, path.Join(dir, name))
	}
	for _, perRow := range []bool{false, true} {
		m, err := Draft(string(data), Options{PerRow: perRow})
		if err != nil {
			t.Fatal(err)
		}
		t.Log(describe(m))
		encoding, _ := charset.Lookup(fmt.Sprint(m.CodePage)) // compile fails on a bad one
		text := encoding.Decode(data)
		items, again := roundTrip(t, m, text)
		if !sameText(m, again, text) {
			t.Errorf("reassembled as\n%s", again)
		}
		// Some samples are meant to fail: their own schemas show the boundaries of whatever they do read.
		truth, _ := split(t, flatfile.Options{Header: own(config.Receive.Header), Body: own(config.Receive.Schema[0]), Trailer: own(config.Receive.Trailer), Recoverable: true}, text)
		found := fields(items)
		for _, span := range fields(truth) {
			if shown(text, span) && !slices.ContainsFunc(found, func(other diag.Span) bool { return other.Start == span.Start }) {
				t.Errorf("no field starts at %q", text[span.Start:span.End])
			}
		}
	}
}

// shown reports whether a value follows a separator or padding.
func shown(text string, span diag.Span) bool {
	before := text[:span.Start]
	return span.End > span.Start && text[span.Start] != ' ' && before != "" && (strings.HasSuffix(before, "  ") || strings.ContainsAny(before[len(before)-1:], separators))
}

func FuzzDraft(f *testing.F) {
	for _, c := range drafts {
		f.Add(c.text, true)
	}
	f.Fuzz(func(t *testing.T, text string, perRow bool) {
		if m, err := Draft(text, Options{PerRow: perRow}); err == nil {
			compile(t, m.XSD())
			compile(t, m.HeaderXSD())
			compile(t, m.TrailerXSD())
		}
	})
}
