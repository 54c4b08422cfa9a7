package envelope

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func loadSchema(t testing.TB, namespace, content string) *schema.Schema {
	t.Helper()
	text := `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:props"
		xmlns:e="urn:e" targetNamespace="` + namespace + `">` + content + `</xs:schema>`
	s, err := schema.NewLoader(artefact.NewFiles(fstest.MapFS{"s.xsd": {Data: []byte(text)}})).Load("s.xsd")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func envelopeSchema(t testing.TB, root, bodyPath string) *schema.Schema {
	return loadSchema(t, "urn:e", `<xs:annotation><xs:appinfo><b:schemaInfo is_envelope="yes"/></xs:appinfo></xs:annotation>
		<xs:element name="`+root+`"><xs:annotation><xs:appinfo><b:recordInfo body_xpath="`+bodyPath+`"/>
		<b:properties><b:property name="p:From" xpath="/*[local-name()='`+root+`']/*[local-name()='From']"/></b:properties></xs:appinfo></xs:annotation>
		<xs:complexType><xs:sequence><xs:element name="From" type="xs:string"/>
		<xs:element name="Body"><xs:complexType><xs:sequence><xs:any maxOccurs="unbounded"/></xs:sequence></xs:complexType></xs:element>
		<xs:element name="End" type="xs:string" default="yes"/></xs:sequence></xs:complexType></xs:element>`)
}

func envelopeOptions(t testing.TB, bodyPath string) Options {
	return Options{
		Envelopes: []*schema.Schema{envelopeSchema(t, "Batch", bodyPath), envelopeSchema(t, "Part", "/*/Body")},
		Documents: []*schema.Schema{loadSchema(t, "urn:d", `<xs:element name="A"/><xs:element name="B"/>
			<xs:element name="M"><xs:complexType mixed="true"><xs:sequence><xs:any maxOccurs="9"/></xs:sequence></xs:complexType></xs:element>`)},
	}
}

// transcript describes all that a parser finds, a line for each message and diagnostic.
type transcript struct {
	lines []string
	// alone holds each message inside its contexts.
	alone  []string
	warned map[string]bool
}

func (*transcript) Process(*interchange.Batch) {}

func (r *transcript) Commit(b *interchange.Batch) error {
	for _, item := range b.Items {
		line, alone := string(xmldoc.Append(nil, item.Document)), b.Text[item.Span.Start:item.Span.End]
		for c := item.Within; c != nil; c = c.Parent {
			if alone = c.Opening + alone + c.Closing; c.Document.Valid() {
				line += " from " + c.Document.Text()
			}
		}
		if item.Failure != nil {
			line = describe(item.Failure.In(&b.Source))
		}
		r.lines, r.alone = append(r.lines, line), append(r.alone, strings.Clone(alone))
	}
	for _, warning := range b.Warnings {
		r.warned[warning.Code] = true
	}
	if b.Err != nil {
		r.lines = append(r.lines, describe(diag.From(b.Err)[0].In(&b.Source)))
	}
	return b.Err
}

func describe(d *diag.Diagnostic) string {
	// Only these hints are independent of how much text lies around the fault.
	if strings.Contains("nothing-selected body-not-found unknown-message-type", d.Code) {
		return fmt.Sprintf("%s@%d %s", d.Code, d.Offset, d.Hint)
	}
	return fmt.Sprintf("%s@%d", d.Code, d.Offset)
}

func (r *transcript) String() string {
	lines := r.lines
	for _, code := range []string{"field-after-body", "text-between-messages"} {
		if r.warned[code] {
			lines = append(lines, code)
		}
	}
	return strings.Join(lines, "\n")
}

func read(newParser func() interchange.Parser, text string, windowSize int) *transcript {
	r := &transcript{warned: map[string]bool{}}
	// The error is in the transcript.
	_ = interchange.Read(context.Background(), strings.NewReader(text), interchange.Options{
		NewParser: newParser, NewHandler: func() interchange.Handler { return r }, WindowSize: windowSize,
	})
	return r
}

// expect reads a text at every window size. In want, … stands for any text.
func expect(t *testing.T, newParser func() interchange.Parser, text string, want ...string) *transcript {
	t.Helper()
	whole := read(newParser, text, 0)
	got := whole.String()
	rest, matches := "^"+got+"$", true
	for part := range strings.SplitSeq("^"+strings.Join(want, "\n")+"$", "…") {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		matches = matches && found
	}
	if !matches {
		t.Errorf("%.300s\n got:\n%s\nwant:\n%s", text, got, strings.Join(want, "\n"))
	}
	for size := 1; size <= len(text); size += 1 + len(text)/400*size {
		if windowed := read(newParser, text, size).String(); windowed != got {
			t.Fatalf("%.300s\nin windows of %d:\n%s\nwhole:\n%s", text, size, windowed, got)
		}
	}
	return whole
}

func parserFor(t testing.TB, o Options) func() interchange.Parser {
	t.Helper()
	d, err := NewDisassembler(o)
	if err != nil {
		t.Fatal(err)
	}
	return d.NewParser
}

const (
	batch  = `<e:Batch xmlns:e="urn:e" xmlns:d="urn:d">`
	scope  = ` xmlns:e="urn:e" xmlns:d="urn:d"`
	nested = `<?xml version="1.0"?><!--c-->` + batch + `<From>out</From><Body> <d:A>
		<x>é</x>
		</d:A><!--c--><?p?>
		<e:Part><From>in</From><Body><d:B/><d:M> <x/> </d:M></Body></e:Part><e:Part><Body/></e:Part><d:A>2</d:A></Body>
		<End><x/></End><Body xmlns:d="urn:other"><A xmlns="urn:d"/></Body></e:Batch> <!--end-->`
)

func TestEnvelopes(t *testing.T) {
	for _, bodyPath := range []string{"/*[local-name()='Batch' and namespace-uri()='urn:e']/*[local-name()='Body']", "/e:Batch/Body", "//Body", "/*/Body[*]", "/*/*[position() = 2 or position() = 4]"} {
		newParser := parserFor(t, envelopeOptions(t, bodyPath))
		got := expect(t, newParser, nested,
			`<d:A`+scope+`><x>é</x></d:A> from out`, `<d:B`+scope+`/> from in from out`, `<d:M`+scope+`> <x/> </d:M> from in from out`,
			`<d:A`+scope+`>2</d:A> from out`, `<A xmlns="urn:d" xmlns:e="urn:e" xmlns:d="urn:other"/> from out`)
		for i, alone := range got.alone {
			expect(t, newParser, alone, got.lines[i])
		}
	}
}

func TestEnvelopeVariants(t *testing.T) {
	newParser := parserFor(t, envelopeOptions(t, "/*/*[local-name()='Body' and namespace-uri()='']"))
	expect(t, newParser, batch+`<Body/></e:Batch>`)
	expect(t, newParser, "<?xml version='1.0'?><?p?><A xmlns='urn:d'>\n<x/>\n</A><?q?>", `<?p?><A xmlns="urn:d"><x/></A>`)
	expect(t, newParser, batch+`<Body xml:space="preserve"><d:A> <x/></d:A></Body></e:Batch>`, `<d:A…> <x/></d:A> from `)
	expect(t, newParser, `<!DOCTYPE e:Batch [<!ENTITY t "text">]>`+batch+`<Body><d:A>&t;</d:A><d:A>&t;</d:A></Body></e:Batch>`, `<d:A…>text</d:A> from `, `<d:A…>text</d:A> from `)
}

func TestNothingIsDroppedAroundMessages(t *testing.T) {
	const text, late = batch + `<Body><d:A/> <!--c--> void <d:B/></Body></e:Batch>`, batch + `<Body><d:A/></Body><From>late</From></e:Batch>`
	o := envelopeOptions(t, "/*/Body")
	expect(t, parserFor(t, o), text, `<d:A…`, "text-between-messages@63")
	expect(t, parserFor(t, o), batch+`<Body><![CDATA[<d:A/>]]></Body></e:Batch>`, "text-between-messages@47")
	expect(t, parserFor(t, o), late, `<d:A…`, "field-after-body@60")

	unread := o
	unread.Wants = func(schema.Promotion) bool { return false }
	expect(t, parserFor(t, unread), late, `<d:A…/> from `)

	accepting := o
	accepting.Accept = diag.Accepted{"text-between-messages:Body", "field-after-body:From"}
	expect(t, parserFor(t, accepting), text, `<d:A…`, `<d:B…/> from `)
	expect(t, parserFor(t, accepting), late, `<d:A…/> from `)

	o.BizTalk = true
	expect(t, parserFor(t, o), text, `<d:A…`, `<d:B…`, "text-between-messages")
	expect(t, parserFor(t, o), late, `<d:A…`, "field-after-body")
}

func TestMessagesGetAFieldThatTheSchemaPutsAfterThem(t *testing.T) {
	o := Options{Envelopes: []*schema.Schema{loadSchema(t, "urn:e", `<xs:element name="Batch"><xs:annotation><xs:appinfo><b:recordInfo body_xpath="/*/Body"/>
		<b:properties><b:property name="p:Run" xpath="/*/Run"/></b:properties></xs:appinfo></xs:annotation>
		<xs:complexType><xs:sequence><xs:element name="Body"/><xs:element name="Run" type="xs:string" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>`)}}
	const text = batch + `<Body><d:A/><d:B/></Body><Run>night</Run></e:Batch>`
	expect(t, parserFor(t, o), text, `<d:A…/> from night`, `<d:B…/> from night`)
	o.BizTalk = true
	expect(t, parserFor(t, o), text, `<d:A…/> from `, `<d:B…/> from `, "field-after-body")
}

func TestAnyType(t *testing.T) {
	o := envelopeOptions(t, "/*/Body")
	o.AnyType = true
	expect(t, parserFor(t, o), batch+`<Body><x/></Body></e:Batch>`, `<x`+scope+`/> from `)
	expect(t, parserFor(t, o), `<x/>`, `<x/>`)
}

func TestOnlyIndentationIsDropped(t *testing.T) {
	unknown := parserFor(t, Options{XPath: "/*/*"})
	for _, kept := range []string{"<p><b>Ann</b> <i>Lee</i></p>", "<p><b>Ann</b>\n<i>Lee</i></p>", "<p>\n<b>Ann</b>\t<i>Lee</i>\n</p>", "<p><b>Ann</b><i> <u>Lee</u></i></p>"} {
		expect(t, unknown, "<r>"+kept+"</r>", kept)
	}
	expect(t, unknown, "<r><p> \r\n <a/>\r\n <q><b>Ann</b> <i>Lee</i></q>\r\n</p></r>", "<p><a/><q><b>Ann</b> <i>Lee</i></q></p>")
	elementOnly := loadSchema(t, "urn:d", `<xs:element name="p"><xs:complexType><xs:sequence><xs:element name="a" maxOccurs="2"/></xs:sequence></xs:complexType></xs:element>`)
	expect(t, parserFor(t, Options{Documents: []*schema.Schema{elementOnly}}), `<p xmlns="urn:d"><a/> <a/></p>`, `<p xmlns="urn:d"><a/><a/></p>`)
}

func TestEnvelopeFailures(t *testing.T) {
	newParser := parserFor(t, envelopeOptions(t, "/*/*[local-name()='Body' and namespace-uri()='']"))
	expect(t, newParser, batch+`<Body><A xmlns="urn:old"/><d:B/></Body></e:Batch>`, "unknown-message-type@47 …urn:old…urn:d…", `<d:B…`)
	expect(t, newParser, `<Batch xmlns="urn:old"><Body/></Batch>`, "unknown-message-type@0 …urn:old…urn:e…")
	expect(t, newParser, `<Batch xmlns="urn:e"><Body><A/></Body></Batch>`, "body-not-found@0 …'Body'…no namespace…urn:e")
	expect(t, newParser, batch+`<Body><e:Part><x/></e:Part><d:B/></Body></e:Batch>`, "body-not-found@47 …", `<d:B…`)
	expect(t, newParser, batch+`<Body><d:A/><d:A>`, `<d:A…`, "truncated-xml@58")
	expect(t, newParser, batch+`<Body><d:A/></Body>`, `<d:A…`, "truncated-xml@60")
	expect(t, newParser, batch+`<Body><d:A/></e:Batch>`, `<d:A…`, "mismatched-tag@53")
	expect(t, newParser, batch+`<Body/></e:Batch><x/>`, "malformed-xml@58")
	expect(t, newParser, `<!DOCTYPE a [<!ENTITY m "<x/>">]>`+batch+`<Body>&m;</Body></e:Batch>`, "entity-expansion@80")
}

func TestXPath(t *testing.T) {
	const text = `<r xmlns:p="u"><g id="1"><i>1</i> <i k=">">` + "\n<i>2</i>\n" + `</i></g><h><x>no</x></h><g id="2"><i>3</i><p:i/></g></r>`
	one, outer, two, three := `<i xmlns:p="u">1</i>`, `<i xmlns:p="u" k="&gt;"><i>2</i></i>`, `<i xmlns:p="u">2</i>`, `<i xmlns:p="u">3</i>`
	for path, want := range map[string][]string{
		"/r/g/i":             {one, outer, three},
		"//i":                {one, outer, two, three},
		"/r/g/i[@k]":         {outer},
		"/r/g[@id=2]/i":      {three},
		"//g[@id=1]//i[.=2]": {outer, two},
		"/r/g/i[1]":          {one, three},
		"r/g/i[../@id=2]":    {three},
		"//p:i":              {`<p:i xmlns:p="u"/>`},
		"//mine:i":           {`<p:i xmlns:p="u"/>`},
		"/*":                 {"<r …</r>"},
		"/":                  {"<r …</r>"},
		"/r/g/j":             {"nothing-selected@0 the step j…"},
		"/r/g[7]":            {"nothing-selected@0 …never true"},
		"//q:i":              {"undeclared-prefix@0"},
		"//x/text()":         {"not-elements@64"},
	} {
		newParser := parserFor(t, Options{XPath: path, Namespaces: map[string]string{"mine": "u"}})
		got := expect(t, newParser, text, want...)
		for i, alone := range got.alone {
			if again := read(newParser, alone, 0); !slices.Contains(again.lines, got.lines[i]) {
				t.Errorf("%s: %s alone gives %s", path, alone, again)
			}
		}
	}
}

func TestXPathExplainsALongFile(t *testing.T) {
	text := `<r xmlns="urn:r">` + strings.Repeat("<i>some text to pass the sample</i>", sampleSize/16) + "</r>"
	expect(t, parserFor(t, Options{XPath: "/*/i"}), text, "nothing-selected@0 judging by…no namespace…urn:r")
}

func TestRefusedOptions(t *testing.T) {
	for code, o := range map[string]Options{
		"not-elements":       {XPath: "/a/@b"},
		"body-xpath-missing": {Envelopes: []*schema.Schema{loadSchema(t, "urn:d", `<xs:element name="A"/>`)}},
		"body-xpath-invalid": envelopeOptions(t, "/*["),
	} {
		if _, err := NewDisassembler(o); err == nil || diag.From(err)[0].Code != code {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

func newDocumentParser() interchange.Parser { return NewDocumentParser(nil) }

func TestDocuments(t *testing.T) {
	expect(t, newDocumentParser, "<a> <b/> </a><!--a-->\n<?b?><b/><c/>\n<!--c-->\n\uFEFF<?xml version='1.0'?>\n<!DOCTYPE d [<!ENTITY e '1'>]><d>&e;</d>\n<?d?>\n",
		"<a> <b/> </a><!--a-->", "<?b?><b/>", "<c/><!--c-->", "<d>1</d><?d?>")
	expect(t, newDocumentParser, "<a/>\n"+failedMark+"\n", "<a/>", "upstream-failed@5")
	expect(t, newDocumentParser, "<a/>\n<b>", "<a/>", "truncated-xml@8")
	expect(t, newDocumentParser, " \n", "malformed-xml@2")
}

// TestWindowsStayParallel checks that guesses are right, and that the state does not change.
func TestWindowsStayParallel(t *testing.T) {
	var groups, parts strings.Builder
	for i := range 50 {
		fmt.Fprintf(&groups, `<g id="%d"><i/><i/></g>`, i)
		fmt.Fprintf(&parts, `<e:Part><From>%d</From><Body><d:A/><d:B/></Body></e:Part> `, i)
	}
	for text, o := range map[string]Options{
		"<r>" + groups.String():                                    {XPath: "/r/g/i"},
		batch + "<Body>" + parts.String():                          envelopeOptions(t, "/*/Body"),
		batch + "<Body>" + strings.Repeat("<d:A/>\n<d:B/>\n", 100): envelopeOptions(t, "/*/Body"),
	} {
		p := parserFor(t, o)()
		var state interchange.State
		for i := range 4 {
			w := &interchange.Window{Text: text, Limit: 200}
			if i > 0 {
				w.Limit = p.Guess(text, 200, state)
			}
			stop, next, err := p.Parse(w, state)
			if err != nil || i > 0 && stop != w.Limit || i > 1 && next != state {
				t.Fatalf("window %d of %.40s: stopped at %d, not %d, or changed state (%v)", i, text, stop, w.Limit, err)
			}
			text, state = text[stop:], next
		}
	}
}

func TestAssembler(t *testing.T) {
	o := envelopeOptions(t, "/*/*[local-name()='Body']")
	a, err := NewAssembler(o.Envelopes)
	if err != nil {
		t.Fatal(err)
	}
	demoted := new(xmldoc.Tree).CopyDocument(a.Documents[0], func(n xmldoc.Node) (string, bool) { return "a&ł", n.Name().Local == "From" })
	western, err := charset.Lookup("windows-1252")
	if err != nil {
		t.Fatal(err)
	}
	opening, closing := a.Wrap([]xmldoc.Node{demoted, a.Documents[1]}, western)
	got := string(opening) + "|" + string(closing)
	if want := `<ns0:Batch xmlns:ns0="urn:e"><From>a&amp;&#x142;</From><Body><ns0:Part xmlns:ns0="urn:e"><From/><Body>|</Body><End>yes</End></ns0:Part></Body><End>yes</End></ns0:Batch>`; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzWindows(f *testing.F) {
	f.Add(nested, uint8(7))
	f.Add(`<r><g><i k="1"> <i/></i></g><g/></r>`, uint8(3))
	f.Add("<a/><!--c-->\n<?xml version='1.0'?><!DOCTYPE b [<!ENTITY e '<i/>'>]><b>&e;</b>", uint8(20))
	parsers := []func() interchange.Parser{
		newDocumentParser, parserFor(f, envelopeOptions(f, "/*/Body")), parserFor(f, envelopeOptions(f, "/*/*[2]")),
		parserFor(f, Options{XPath: "//i"}), parserFor(f, Options{XPath: "/*/*[@k or *]/*"}), parserFor(f, Options{XPath: "//*[last()]"}),
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		for i, newParser := range parsers {
			if whole, windowed := read(newParser, text, 0).String(), read(newParser, text, int(size)+1).String(); whole != windowed {
				t.Errorf("parser %d, whole:\n%s\nin windows:\n%s", i, whole, windowed)
			}
		}
	})
}

func BenchmarkSplitAndWrite(b *testing.B) {
	const order = `  <d:A><d:Id>00000001</d:Id><d:To><d:Name>Maya Rossi</d:Name><d:Street>12 Canal Road</d:Street><d:Zip>12345</d:Zip></d:To>` +
		`<d:Line sku="123-AB"><d:Product>Nuts &amp; Bolts</d:Product><d:Qty>4</d:Qty><d:Price>12.50</d:Price></d:Line>` +
		`<d:Line sku="456-RT"><d:Product>Tire</d:Product><d:Qty>12</d:Qty><d:Price>112.00</d:Price></d:Line></d:A>` + "\n"
	p := parserFor(b, envelopeOptions(b, "/*/Body"))()
	w := &interchange.Window{Text: batch + "<Body>" + strings.Repeat(order, 200) + "</Body></e:Batch>", Final: true}
	var out []byte
	b.SetBytes(int64(len(w.Text)))
	for b.Loop() {
		w.Tree.Reset()
		w.Items, out = w.Items[:0], out[:0]
		if _, _, err := p.Parse(w, nil); err != nil {
			b.Fatal(err)
		}
		for _, item := range w.Items {
			out = xmldoc.Append(out, item.Document)
		}
	}
}
