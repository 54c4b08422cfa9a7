package xmldoc

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

func mustParse(t testing.TB, text string) Node {
	t.Helper()
	document, err := ParseText(&Tree{}, text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return document
}

var wellFormed = []struct{ name, in, out string }{
	{"empty elements", `<a><b/><c ></c ></a>`, `<a><b/><c/></a>`},
	{"prolog and epilog", "\uFEFF<?xml version='1.0' encoding=\"utf-8\" standalone='yes' ?>\n<!--c--><?p  d ?>\n<a/>\n<?q?>\n", `<!--c--><?p d ?><a/><?q?>`},
	{"references", `<a>&lt;&gt;&amp;&quot;&apos;&#65;&#x1F600;&#13;</a>`, "<a>&lt;&gt;&amp;\"'A😀&#xD;</a>"},
	{"line ends", "<a>1\r\n2\r3\n<![CDATA[\r\n]]><!--\r--></a>", "<a>1\n2\n3\n\n<!--\n--></a>"},
	{"attribute values", "<a x = 'a\r\nb\tc&#10;\"' y=\"&lt;>'\"/>", `<a x="a b c&#xA;&quot;" y="&lt;&gt;'"/>`},
	{"CDATA", `<a><![CDATA[<b>&]]></a>`, `<a><![CDATA[<b>&]]></a>`},
	{"CDATA joins text", `<a>x<![CDATA[<]]>]]</a>`, `<a>x&lt;]]</a>`},
	{"namespaces", `<p:a p:x="1" xmlns:p="u" xmlns="d"><b xmlns=""><p:c xmlns:p="v"/><p:c/></b></p:a>`, `<p:a xmlns:p="u" xmlns="d" p:x="1"><b xmlns=""><p:c xmlns:p="v"/><p:c/></b></p:a>`},
	{"xml prefix", `<a xml:lang="nl" xmlns:xml="http://www.w3.org/XML/1998/namespace"/>`, `<a xml:lang="nl"/>`},
	{"names beyond ASCII", `<é·1 名前="値">ü</é·1>`, `<é·1 名前="値">ü</é·1>`},
	{"entities", `<!DOCTYPE a [<!ENTITY e "1&f;3"><!ENTITY f "<b x='&g;'>2</b>"><!ENTITY g "&#38;#60;">]><a>0&e;4</a>`, `<a>01<b x="&lt;">2</b>34</a>`},
	{"first entity wins", `<!DOCTYPE a [<!ENTITY e "1"><!ENTITY e "2">]><a x="&e;"/>`, `<a x="1"/>`},
	{"parameter entity", `<!DOCTYPE a [<!ENTITY % p "<!ENTITY e 'x'>"> %p;]><a>&e;</a>`, `<a>x</a>`},
	{"attribute defaults", `<!DOCTYPE a [<!ELEMENT a (b|c)*><!-- ] --><!ATTLIST a x CDATA "d" y (m|n) 'm' z NMTOKENS #IMPLIED xmlns CDATA #FIXED "u">]><a y="n" z=" p  q "/>`, `<a xmlns="u" y="n" z="p q" x="d"/>`},
	{"external subset is not read", `<!DOCTYPE a PUBLIC "-//x" "a.dtd" [<!ENTITY e SYSTEM "e.txt">]><a/>`, `<a/>`},
}

func TestReadsWellFormedText(t *testing.T) {
	for _, c := range wellFormed {
		if got := string(Append(nil, mustParse(t, c.in))); got != c.out {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.out)
		}
	}
}

// § marks where the error is.
var malformed = []struct{ in, code, says string }{
	{`§`, "malformed-xml", "no root element"},
	{`<a><b>1§`, "truncated-xml", "<b> is closed"},
	{`<a x="1§`, "truncated-xml", "attribute's value"},
	{`<a></a§`, "truncated-xml", "end tag"},
	{`<a>§<![CDATA[x</a>`, "truncated-xml", "]]> is missing"},
	{`<a>R §& D</a>`, "malformed-xml", "write &amp;"},
	{`<a x="?a=1§&b=2"/>`, "malformed-xml", "write &amp;"},
	{`<a>§&nbsp;</a>`, "malformed-xml", "&#160;"},
	{`<a>1 §< 2</a>`, "malformed-xml", "write &lt;"},
	{`<a>§]]></a>`, "malformed-xml", "]]&gt;"},
	{`<a><b>§</a>`, "mismatched-tag", "</b> is missing"},
	{`<a>§</A>`, "mismatched-tag", "case-sensitive"},
	{`<§p:a/>`, "undeclared-prefix", "xmlns:p="},
	{`<a><b xmlns:p="u"/><c §p:x=""/></a>`, "undeclared-prefix", "prefix p"},
	{`<a §xsi:nil="true"/>`, "undeclared-prefix", InstanceNamespace},
	{`<a §xmlns:p=""/>`, "malformed-xml", "empty namespace"},
	{`<a §xmlns:xml="u"/>`, "malformed-xml", "reserved"},
	{`<a x="1" §x="2"/>`, "malformed-xml", "twice"},
	{`<a xmlns="u" §xmlns="u"/>`, "malformed-xml", "twice"},
	{`<a xmlns:p="u" xmlns:q="u" p:x="1" §q:x="2"/>`, "malformed-xml", "twice"},
	{`<a x=§1/>`, "malformed-xml", "not in quotes"},
	{`<a §b/>`, "malformed-xml", "no value"},
	{`<a x="1"§y="2"/>`, "malformed-xml", "space between"},
	{`<a x="§<"/>`, "malformed-xml", "closing quote"},
	{`<§a:b:c/>`, "malformed-xml", "one colon"},
	{"\n§<?xml version='1.0'?><a/>", "malformed-xml", "white space comes before"},
	{`<a>§<?xml version="1.0"?></a>`, "malformed-xml", "pasted"},
	{`§<?xml encoding="utf-8"?><a/>`, "malformed-xml", "declaration is malformed"},
	{`<a/>§<a/>`, "malformed-xml", "second root"},
	{`<a/>§x`, "malformed-xml", "follows the end"},
	{`§{"a":1}`, "malformed-xml", "JSON"},
	{`<a><!-- §-- --></a>`, "malformed-xml", "cannot nest"},
	{`<a><!--§---></a>`, "malformed-xml", "cannot nest"},
	{"<a>§\x01</a>", "forbidden-character", "U+0001"},
	{"<a>§\uFFFF</a>", "forbidden-character", "U+FFFF"},
	{`<a>§&#0;</a>`, "forbidden-character", "U+0000"},
	{`<a>§&#xD800;</a>`, "forbidden-character", "U+D800"},
	{"<a>caf§\xE9</a>", "invalid-encoding", "windows-1252"},
	{`<!DOCTYPE a [<!ENTITY e SYSTEM "notes.txt">]><a>§&e;</a>`, "external-entity", "notes.txt"},
	{`<!DOCTYPE a [<!ENTITY % e SYSTEM "more.dtd">§%e;]><a/>`, "external-entity", "more.dtd"},
	{`<!DOCTYPE a SYSTEM "a.dtd"><a>§&e;</a>`, "malformed-xml", "a.dtd is never loaded"},
	{`<!DOCTYPE a [<!ENTITY e "&e;">]><a>§&e;</a>`, "entity-expansion", "refers to itself"},
	{`<!DOCTYPE a [<!ENTITY e "<b>">]><a>§&e;</b></a>`, "truncated-xml", "an entity ends"},
	{`<!DOCTYPE a [<!ENTITY e "</a>">]><a>§&e;`, "malformed-xml", "did not open"},
	{entityBomb() + `<a>§&e9;</a>`, "entity-expansion", "limit"},
	{entityBomb() + `<a x="§&e9;"/>`, "entity-expansion", "limit"},
	{"<a" + strings.Repeat(` x=""`, maxAttributes) + ` §x=""/>`, "too-many-attributes", "10000"},
	{strings.Repeat("<a>", MaxDepth) + "§" + strings.Repeat("<a>", 50), "too-deep", "256"},
}

func entityBomb() string {
	text := `<!DOCTYPE a [<!ENTITY e0 "">`
	for i := range 9 {
		text += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	return text + "]>"
}

func TestExplainsMalformedText(t *testing.T) {
	for _, c := range malformed {
		before, after, _ := strings.Cut(c.in, "§")
		_, err := ParseText(&Tree{}, before+after)
		d, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok {
			t.Errorf("%q: got %v", c.in, err)
		} else if d.Code != c.code || d.Span.Start != len(before) || !strings.Contains(d.Render(), c.says) {
			t.Errorf("%q: got %s at %d:\n%s", c.in, d.Code, d.Span.Start, d.Render())
		}
	}
}

func TestMismatchNotesTheStartTag(t *testing.T) {
	_, _, err := Parse("in.xml", []byte("<a>\n <b>\n</a>"))
	if got := diag.From(err)[0].Render(); !strings.HasPrefix(got, "in.xml:3:1:") || !strings.Contains(got, "opened: in.xml:2, <b>") {
		t.Error(got)
	}
}

func TestParseFindsTheEncoding(t *testing.T) {
	for _, name := range []string{"utf-16", "utf-16BE", "utf-32", "windows-1252", "ibm037", "ibm500", "gb18030"} {
		encoding, _ := charset.Lookup(name)
		for _, bom := range [][]byte{nil, encoding.BOM()} {
			data, _ := encoding.Append(bom, `<?xml version="1.0" encoding="`+name+`"?><a>é![</a>`)
			if document, _, err := Parse("in.xml", data); err != nil || document.Text() != "é![" {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestParseAcceptsAnAliasOfTheXMLPrefix(t *testing.T) {
	document, _, err := Parse("a.xsd", []byte(`<a xmlns:n="`+XMLNamespace+`" n:lang="en"/>`))
	if err != nil || string(Append(nil, document)) != `<a xml:lang="en"/>` {
		t.Error(err)
	}
}

func TestSpans(t *testing.T) {
	text := `<a x='1'><b>1</b>t&amp;u<b>2</b><b>3</b><b>4</b><c/><!-- long enough to be predicted --></a>`
	root := mustParse(t, text).FirstElement()
	nodes := []Node{root.Attr("", "x")}
	for n := root.FirstChild(); n.Valid(); n = n.NextSibling() {
		nodes = append(nodes, n)
	}
	var got []string
	for _, n := range append(nodes, root) {
		got = append(got, text[n.Span().Start:n.Span().End])
	}
	if want := `x='1'|<b>1</b>|t&amp;u|<b>2</b>|<b>3</b>|<b>4</b>|<c/>|<!-- long enough to be predicted -->|` + text; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestManyNamesAndNamespaces(t *testing.T) {
	var attributes, children strings.Builder
	for i := range maxAttributes {
		fmt.Fprintf(&attributes, ` xmlns:p%d="u%d"`, i, i)
		fmt.Fprintf(&children, `<p%d:e%d p%d:x="1"/>`, i, i, i)
	}
	text := "<a" + attributes.String() + ">" + children.String() + "</a>"
	var r Reader
	document, err := r.ParseText(&Tree{}, text)
	if err != nil || string(Append(nil, document)) != text {
		t.Fatal("not written back as it was read", err)
	}
	if len(r.spellings) > maxSpellings || len(r.spaces) > maxSpellings || len(r.resolved) > maxSpellings {
		t.Error("the caches grew past their bound")
	}
}

// TestPiecesOfAValueAreCopiedOnce measures memory, which copying the value for each piece would square.
func TestPiecesOfAValueAreCopiedOnce(t *testing.T) {
	const doctype = `<!DOCTYPE a [<!ENTITY e "x&amp;">]>`
	for _, text := range []string{
		"<a>" + strings.Repeat("x<![CDATA[y]]>z&lt;", 5000) + "</a>",
		doctype + "<a>" + strings.Repeat("y&e;", 10000) + "</a>",
		doctype + `<a x="` + strings.Repeat("y&e;", 10000) + `"/>`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustParse(t, text)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 50*uint64(len(text)) {
			t.Errorf("%.60s took %d bytes", text, used)
		}
	}
}

func TestMaskingLeavesNoInput(t *testing.T) {
	for _, text := range []string{
		"<a>to <secret@x></a>", "<a>if a <secret b</a>", "<a></secret>", "<a>AT&secret;</a>", "<a>&#secret;</a>", "<a secret/>", "<a b=secret/>",
		"<a><secret>", "<secret:a/>", "é", "<a/>é", "<a>\xE9</a>", `<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]><a>&e;</a>`,
	} {
		_, err := ParseText(&Tree{}, text)
		if err == nil {
			t.Fatalf("%s is read", text)
		}
		d := diag.From(err)[0]
		d.Mask()
		if got := d.Render(); strings.Contains(got, "secret") || strings.Contains(got, "é") || strings.Contains(got, "E9") && !strings.Contains(got, "&#xE9;") {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestParseRefusesUTF8UnderADeclaredCodePage(t *testing.T) {
	const declaration = "<?xml version='1.0' encoding='iso-8859-1'?>\n"
	if _, _, err := Parse("a.xml", []byte(declaration+"<a>é</a>")); err == nil || !strings.HasPrefix(err.Error(), "a.xml:2:4") || diag.From(err)[0].Code != "wrong-encoding" {
		t.Errorf("got %v", err)
	}
	if document, _, err := Parse("a.xml", []byte(declaration+"<a>\xE9</a>")); err != nil || document.Text() != "é" {
		t.Errorf("got %v", err)
	}
}

func TestSelfClosed(t *testing.T) {
	document, err := ParseText(&Tree{}, `<r><a b="1" /><a></a></r>`)
	if err != nil {
		t.Fatal(err)
	}
	first := document.FirstElement().FirstElement()
	if first.Flags() != SelfClosed || first.NextElement().Flags() != 0 {
		t.Errorf("the flags are %d and %d", first.Flags(), first.NextElement().Flags())
	}
}

func TestDropIndentation(t *testing.T) {
	named := func(names ...string) map[ID]bool {
		set := map[ID]bool{}
		for _, name := range names {
			set[IDOf("", name)] = true
		}
		return set
	}
	for in, want := range map[string]string{
		"<a x='1'>\r\n <b>\n<c> </c> </b>\n<!--c--> <d/></a>":     `<a x="1"><b><c> </c></b><!--c--><d/></a>`,
		`<a> <p><b> <i/> </b> text</p> <q> <r/> </q></a>`:         `<a><p><b> <i/> </b> text</p><q><r/></q></a>`,
		`<a> <b xml:space="preserve"> <c> <d/></c></b> </a>`:      `<a><b xml:space="preserve"> <c> <d/></c></b></a>`,
		`<a> <b><c/>&#32;</b> <m> <c/></m> <e x=""> </e></a>`:     `<a><b><c/> </b><m> <c/></m><e x=""> </e></a>`,
		`<a> <b> <!--c--> </b> <c><d/><![CDATA[ ]]><d/></c> </a>`: `<a><b> <!--c--> </b><c><d/><![CDATA[ ]]><d/></c></a>`,
	} {
		var r Reader
		var tree Tree
		r.Reset(in, true)
		document, err := r.Document(&tree)
		if err != nil {
			t.Fatal(err)
		}
		r.DropIndentation(Node{&tree, document.id + 2}, ContentKinds{Mixed: named("m"), ElementOnly: named("a", "b", "c", "q")})
		tree.Close()
		if got := string(Append(nil, document)); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

// FuzzReader checks that predicted names change nothing, that a cut is never mistaken for a fault,
// and that what is written reads back the same.
func FuzzReader(f *testing.F) {
	for _, c := range wellFormed {
		f.Add(c.in, uint(len(c.in)/2))
	}
	for _, c := range malformed {
		if len(c.in) < 1000 {
			f.Add(strings.Replace(c.in, "§", "", 1), uint(len(c.in)/2))
		}
	}
	f.Add("<r>"+order+order+"</r>", uint(300))
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		var r Reader
		outcome := func(text string) string {
			document, err := r.ParseText(&Tree{}, text)
			if err != nil {
				return fmt.Sprint("!", diag.From(err)[0].Span.Start, err)
			}
			return string(Append(nil, document))
		}
		first := outcome(text)
		if again := outcome(text); again != first {
			t.Fatalf("first %q, then %q", first, again)
		}
		r.Reset(text[:cut%uint(len(text)+1)], false)
		if _, err := r.Document(&Tree{}); err != nil && !errors.Is(err, ErrIncomplete) && fmt.Sprint("!", diag.From(err)[0].Span.Start, err) != first {
			t.Fatalf("whole %q, but cut %v", first, err)
		}
		// An entity can put a carriage return where no reference can stand for it.
		if first[0] != '!' && !strings.Contains(first, "\r") {
			if written := outcome(first); written != first && !strings.Contains(first, "<![CDATA[") {
				t.Fatalf("wrote %q, which reads as %q", first, written)
			}
		}
	})
}

const order = `<o:Order xmlns:o="urn:example:order"><o:Id>00000001</o:Id><o:Date>2016-03-04</o:Date><o:ShipTo><o:Name>Maya Rossi</o:Name>` +
	`<o:Street>12 Canal Road</o:Street><o:City>Old Town</o:City><o:State>PA</o:State><o:Zip>12345</o:Zip></o:ShipTo>` +
	`<o:Line sku="123-AB"><o:Product>Nuts &amp; Bolts</o:Product><o:Qty>4</o:Qty><o:Price>12.50</o:Price></o:Line>` +
	`<o:Line sku="456-RT"><o:Product>Tire</o:Product><o:Qty>12</o:Qty><o:Price>112.00</o:Price></o:Line>` +
	"<o:Note>Leave at the side door</o:Note></o:Order>\n"

func BenchmarkRead(b *testing.B) {
	compact := "<r>" + strings.Repeat(order, 100) + "</r>"
	indented := strings.ReplaceAll(strings.ReplaceAll(compact, "\n", ""), "><", ">\r\n    <")
	for name, text := range map[string]string{"compact": compact, "indented": indented} {
		b.Run(name, func(b *testing.B) {
			var r Reader
			var tree Tree
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				tree.Reset()
				r.Reset(text, true)
				document, err := r.Document(&tree)
				if err != nil {
					b.Fatal(err)
				}
				if name == "indented" {
					r.DropIndentation(Node{&tree, document.id + 2}, ContentKinds{})
				}
			}
		})
	}
}
