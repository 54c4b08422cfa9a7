package btmedit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench is a new map between two schemas.
type bench struct {
	*Map
	t     *testing.T
	files fstest.MapFS
}

func record(name, occurs string, children ...string) string {
	content := ""
	for _, child := range children {
		if !strings.HasPrefix(child, "<") {
			child = `<xs:element name="` + child + `" type="xs:string"/>`
		}
		content += child
	}
	return `<xs:element name="` + name + `" ` + occurs + `><xs:complexType><xs:sequence>` + content + `</xs:sequence></xs:complexType></xs:element>`
}

const many = `maxOccurs="unbounded"`

func newBench(t *testing.T, source, target string) *bench {
	t.Helper()
	xsd := func(content string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">` + content + `</xs:schema>`)}
	}
	m, err := New("maps/map.btm")
	must(t, err)
	m.SetSchema(Source, "schemas/from.xsd", "S")
	m.SetSchema(Target, "maps/to.xsd", "T")
	return &bench{m, t, fstest.MapFS{"schemas/from.xsd": xsd(source), "maps/to.xsd": xsd(target)}}
}

func (b *bench) options() btm.Options {
	b.files["maps/map.btm"] = &fstest.MapFile{Data: b.Bytes()}
	files := artefact.NewFiles(b.files)
	return btm.Options{Files: files, Schemas: schema.NewLoader(files)}
}

func (b *bench) graph() *btm.Graph {
	graph, err := btm.Draw("maps/map.btm", b.options())
	must(b.t, err)
	return graph
}

// end turns the ID of a node into its path.
func (b *bench) end(id string) string {
	if node := b.graph().Node(id); node != nil {
		return node.Path()
	}
	return id
}

func (b *bench) join(from, to string) string {
	b.t.Helper()
	id, err := b.AddLink(0, b.end(from), b.end(to))
	must(b.t, err)
	return id
}

func (b *bench) add(fid int) string {
	b.t.Helper()
	id, err := b.AddFunctoid(0, fid, Cell{50, 200})
	must(b.t, err)
	return id
}

func (b *bench) gives(input, want string) {
	b.t.Helper()
	loaded, err := btm.Load("maps/map.btm", b.options())
	must(b.t, err)
	document, _, err := xmldoc.Parse("in.xml", []byte(input))
	must(b.t, err)
	output, _, err := loaded.Stylesheet.NewRunner().Run(&dotnet.Env{}, document, new(xmldoc.Tree))
	must(b.t, err)
	if got := string(xmldoc.Append(nil, output)); got != want {
		b.t.Errorf("the map gives %s, want %s", got, want)
	}
}

func TestANewMapIsInVisualStudiosForm(t *testing.T) {
	b := newBench(t, record("S", "", "A"), record("T", "", "X"))
	joined := b.add(107)
	b.join("s/S/A", joined)
	must(t, b.AddConstant(joined, " & co"))
	b.join(joined, "t/T/X")
	b.gives("<S><A>a</A></S>", "<T><X>a &amp; co</X></T>")
	text := regexp.MustCompile(`Guid="[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"`).ReplaceAllString(textOf(t, b.Bytes()), "GUID")
	for _, want := range []string{
		`<SrcTree RootNode_Name="S"><Reference Location="..\schemas\from.xsd" /></SrcTree><TrgTree RootNode_Name="T"><Reference Location=".\to.xsd" /></TrgTree>`,
		`<Links><Link LinkID="1" LinkFrom="/*[local-name()='&lt;Schema&gt;']/*[local-name()='S']/*[local-name()='A']" LinkTo="1" />`,
		`<Functoid FunctoidID="1" Functoid-FID="107" X-Cell="50" Y-Cell="200"><Input-Parameters><Parameter Type="link" Value="1" linkIndex="0" GUID />`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s\nlacks %s", text, want)
		}
	}
	if !bytes.HasPrefix(b.Bytes(), []byte("\xFF\xFE<\x00")) || strings.Contains(text, "\n") {
		t.Error("the map is not one line of UTF-16")
	}
}

func TestInputsFollowTheirLinks(t *testing.T) {
	const input = "<S><A>a</A><B>b</B><C>c</C></S>"
	b := newBench(t, record("S", "", "A", "B", "C"), record("T", "", "X"))
	joined := b.add(107)
	first := b.join("s/S/A", joined)
	second := b.join("s/S/B", joined)
	must(t, b.AddConstant(joined, "-"))
	b.join(joined, "t/T/X")
	must(t, b.MoveInput(joined, 2, 1))
	b.gives(input, "<T><X>a-b</X></T>")
	must(t, b.Relink(first, b.end("s/S/C"), ""))
	b.gives(input, "<T><X>c-b</X></T>")
	upper := b.add(110)
	must(t, b.Interpose(first, upper))
	b.gives(input, "<T><X>C-b</X></T>")
	b.RemoveLink(second)
	b.gives(input, "<T><X>C-</X></T>")
	b.RemoveFunctoid(upper)
	b.gives(input, "<T><X>-</X></T>")
}

func TestLinksThatCannotWorkAreRefused(t *testing.T) {
	b := newBench(t, record("S", "", "A"), record("T", "", "X"))
	first, second, upper := b.add(107), b.add(107), b.add(110)
	b.join(first, second)
	b.join(second, upper)
	b.join("s/S/A", "t/T/X")
	other := b.AddPage()
	for _, test := range []struct {
		page           int
		from, to, want string
	}{
		{0, upper, first, "its own result"},
		{0, first, first, "its own result"},
		{0, "s/S/A", upper, "all the inputs"},
		{other, "s/S/A", "t/T/X", "linked already, on the page Page 1"},
		{other, "s/S/A", first, "cannot cross pages"},
		{0, "9", first, "no functoid 9"},
		{7, "s/S/A", first, "no page 8"},
	} {
		m, err := Open("map.btm", b.Bytes())
		must(t, err)
		if _, err := m.AddLink(test.page, b.end(test.from), b.end(test.to)); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s to %s: %v", test.from, test.to, err)
		}
	}
	if err := b.AddConstant(first, "\x01"); !strings.Contains(fmt.Sprint(err), "U+0001") {
		t.Error(err)
	}
}

func TestLinkingBelowTwoRecords(t *testing.T) {
	source := record("S", "", "id", "Id", "post_code", record("Line", many, "Sku", "Count"))
	target := record("T", "", "Id", "PostCode", "Note", record("Line", many, "Count", "Sku"))
	const input = "<S><id>1</id><Id>2</Id><post_code>3</post_code><Line><Sku>s</Sku><Count>4</Count></Line></S>"
	for how, want := range map[Matching]string{
		ByName:      "<T><Id>2</Id><PostCode>3</PostCode><Note>kept</Note><Line><Count>4</Count><Sku>s</Sku></Line></T>",
		ByStructure: "<T><Id>1</Id><PostCode>2</PostCode><Note>kept</Note><Line><Count>s</Count><Sku>4</Sku></Line></T>",
	} {
		b := newBench(t, source, target)
		must(t, b.SetNodeValue(b.end("t/T/Note"), "kept"))
		for _, wantAdded := range []int{4, 0} {
			graph := b.graph()
			if added, err := b.LinkBelow(0, graph.Source.Root, graph.Target.Root, how); added != wantAdded || err != nil {
				t.Errorf("%d links, want %d: %v", added, wantAdded, err)
			}
		}
		b.gives(input, want)
	}
}

func TestLinkingRecursiveTypesEnds(t *testing.T) {
	const part = `<xs:complexType name="P"><xs:sequence><xs:element name="N"/><xs:element name="P" type="P" minOccurs="0"/></xs:sequence></xs:complexType>`
	b := newBench(t, `<xs:element name="S" type="P"/>`+part, `<xs:element name="T" type="P"/>`+part)
	graph := b.graph()
	if added, err := b.LinkBelow(0, graph.Source.Root, graph.Target.Root, ByName); added != 1 || err != nil {
		t.Errorf("%d links: %v", added, err)
	}
	b.join("s/S/P/P/N", "t/T/P/N")
	b.gives("<S><N>1</N><P><N>2</N><P><N>3</N></P></P></S>", "<T><N>1</N><P><N>3</N></P></T>")
}

func TestTwinsAndChoicesAreToldApart(t *testing.T) {
	const choice = `<xs:choice><xs:element name="C" type="xs:string"/><xs:element name="D" type="xs:string"/></xs:choice>`
	b := newBench(t, record("S", "", "A", "B", "A", choice, strings.ReplaceAll(choice, `"C"`, `"E"`)), record("T", "", "X", "Y"))
	b.join("s/S/A[2]", "t/T/X")
	b.join("s/S/<Choice>[2]/E", "t/T/Y")
	b.gives("<S><A>1</A><B/><A>2</A><C>c</C><E>e</E></S>", "<T><X>2</X><Y>e</Y></T>")
}

func TestScriptsOfEachKind(t *testing.T) {
	const input = "<S><A>a</A></S>"
	b := newBench(t, record("S", "", "A"), record("T", "", "X"))
	id := b.add(260)
	b.join("s/S/A", id)
	b.join(id, "t/T/X")
	b.gives(input, "<T><X>a</X></T>")
	const code = "public string F(string a)\n{\n\treturn a + \"]]>\";\n}"
	must(t, b.SetScript(id, CSharp, code))
	b.gives(input, "<T><X>a]]&gt;</X></T>")
	if got := b.graph().Pages[0].Functoids[0].Script.Text; got != code || !strings.Contains(textOf(t, b.Bytes()), "a)\r\n{") {
		t.Errorf("the script reads %q", got)
	}
	must(t, b.UseLanguage(id, CallTemplate))
	must(t, b.SetScript(id, CallTemplate, `<xsl:template name="t"><xsl:param name="p"/><X>(<xsl:value-of select="$p"/>)</X></xsl:template>`))
	b.gives(input, "<T><X>(a)</X></T>")
	for _, language := range []string{ExternalAssembly, VisualBasic, JScript, InlineXSLT, CSharp} {
		must(t, b.UseLanguage(id, language))
		if got := b.graph().Pages[0].Functoids[0].Script.Language; got != language {
			t.Errorf("%s is drawn as %s", language, got)
		}
	}
}

func TestATableLoopingGrid(t *testing.T) {
	b := newBench(t, record("S", "", "Home", "Work"), record("T", "", record("Phone", many, "Number")))
	table, cell := b.add(703), b.add(704)
	for _, source := range []string{"s/S", "s/S/Home", "s/S/Work"} {
		b.join(source, table)
	}
	must(t, b.ResizeTable(table, 3, 1))
	for row, input := range []int{3, 2, 2} {
		must(t, b.SetTableCell(table, row, 0, input))
	}
	must(t, b.RemoveTableRow(table, 2))
	b.join(table, "t/T/Phone")
	b.join(table, cell)
	must(t, b.AddConstant(cell, "1"))
	b.join(cell, "t/T/Phone/Number")
	b.gives("<S><Home>1</Home><Work>2</Work></S>", "<T><Phone><Number>2</Number></Phone><Phone><Number>1</Number></Phone></T>")
	must(t, b.GateTable(table, true))
	b.gives("<S><Home>1</Home><Work/></S>", "<T><Phone><Number>1</Number></Phone></T>")
}

func TestAFunctoidMovesToAPageWithAllThatItIsJoinedTo(t *testing.T) {
	b := newBench(t, record("S", "", "A"), record("T", "", "X", "Y"))
	upper, joined := b.add(110), b.add(107)
	b.join("s/S/A", upper)
	b.join(upper, joined)
	b.join(joined, "t/T/X")
	b.join("s/S/A", "t/T/Y")
	must(t, b.MoveToPage(b.AddPage(), nil, []string{upper}))
	if pages := b.graph().Pages; len(pages[0].Links) != 1 || len(pages[1].Links) != 3 || len(pages[1].Functoids) != 2 {
		t.Errorf("%+v", pages)
	}
	b.gives("<S><A>a</A></S>", "<T><X>A</X><Y>a</Y></T>")
	must(t, b.RemovePage(1))
	b.gives("<S><A>a</A></S>", "<T><Y>a</Y></T>")
}

func TestTheToolboxHasEveryFunctoid(t *testing.T) {
	kinds := Toolbox()
	for fid := range 1000 {
		if f := functoid.Lookup(fid, ""); f != nil && !slices.ContainsFunc(kinds, func(k Kind) bool { return k.FID == fid }) {
			t.Errorf("%s is missing", f.Name)
		}
	}
}

func TestPastedFunctoidsBringWhatFeedsThem(t *testing.T) {
	const concatenate, uppercase = 107, 110
	from := newBench(t, record("S", "", "A", "B"), record("T", "", "X"))
	upper, joined, unrelated := from.add(uppercase), from.add(concatenate), from.add(uppercase)
	from.join("s/S/A", upper)
	from.join(upper, joined)
	must(t, from.AddConstant(joined, "-"))
	from.join("s/S/B", joined)
	from.join(joined, unrelated)
	before := slices.Clone(from.Bytes())
	excerpt, err := from.Excerpt([]string{joined})
	must(t, err)
	if !bytes.Equal(from.Bytes(), before) {
		t.Error("copying has changed the map")
	}

	// The IDs of the excerpt are all taken here.
	to := newBench(t, record("S", "", "A", "B"), record("T", "", "X", "Y"))
	own := to.add(uppercase)
	to.join("s/S/B", own)
	to.join(own, "t/T/Y")
	page := to.AddPage()
	pasted, err := to.Paste(page, excerpt)
	if err != nil || len(pasted) != 2 {
		t.Fatal(pasted, err)
	}
	_, err = to.AddLink(page, pasted[1], to.end("t/T/X"))
	must(t, err)
	to.gives("<S><A>a</A><B>b</B></S>", "<T><X>A-b</X><Y>B</Y></T>")
}

func TestLinksFollowTheirPartIntoWrappersAndOut(t *testing.T) {
	b := newBench(t, record("S", "", "A"), record("T", "", "X", "Y", "Z"))
	b.files["maps/more.xsd"] = &fstest.MapFile{Data: []byte(`<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:more">` +
		record("M", "", "B") + record("N", "", "B") + `</xs:schema>`)}
	b.join("s/S/A", "t/T/X")
	must(t, b.SetNodeValue(b.end("t/T/Z"), "z"))
	single := slices.Clone(b.Bytes())
	source, target := b.graph().Source.Parts[0], b.graph().Target.Parts[0]
	m, n := btm.Part{File: "maps/more.xsd", Name: "M", Namespace: "urn:more"}, btm.Part{File: "maps/more.xsd", Name: "N", Namespace: "urn:more"}
	set := func(sources, targets []btm.Part) {
		t.Helper()
		b.SetParts(Source, b.graph().Source.Parts, sources)
		b.SetParts(Target, b.graph().Target.Parts, targets)
		graph := b.graph()
		if !slices.Equal(graph.Source.Parts, sources) || !slices.Equal(graph.Target.Parts, targets) {
			t.Fatalf("the sides are %v and %v", graph.Source, graph.Target)
		}
		if loaded, err := btm.Load("maps/map.btm", b.options()); err != nil || len(loaded.Warnings) > 0 {
			t.Fatal(loaded, err)
		}
	}
	set([]btm.Part{source, n, m}, []btm.Part{target})
	set([]btm.Part{source, m}, []btm.Part{target})
	second := b.join("s/Root/InputMessagePart_1/M/B", "t/T/Y")
	b.gives(`<a:Root xmlns:a="`+artefact.AggregateNamespace+`"><InputMessagePart_0><S><A>a</A></S></InputMessagePart_0>`+
		`<InputMessagePart_1><m:M xmlns:m="urn:more"><B>b</B></m:M></InputMessagePart_1></a:Root>`, "<T><X>a</X><Y>b</Y><Z>z</Z></T>")
	b.RemoveLink(second)
	set([]btm.Part{source}, []btm.Part{target, m})
	set([]btm.Part{source}, []btm.Part{target})
	if !bytes.Equal(b.Bytes(), single) {
		t.Errorf("the map is now\n%s", textOf(t, b.Bytes()))
	}
}

func TestAPastedInputFromALostFunctoidStaysUnconnected(t *testing.T) {
	const uppercase = 110
	from := newBench(t, record("S", "", "A"), record("T", "", "X"))
	kept := from.add(uppercase)
	_ = from.add(uppercase)
	lost := from.add(uppercase)
	from.join(lost, kept)
	element, err := from.functoid(lost)
	must(t, err)
	element.Remove()
	excerpt, err := from.Excerpt([]string{kept})
	must(t, err)

	to := newBench(t, record("S", "", "A"), record("T", "", "X"))
	for range 3 {
		to.add(uppercase)
	}
	_, err = to.Paste(0, excerpt)
	must(t, err)
	if links := to.graph().Pages[0].Links; len(links) > 0 {
		t.Errorf("the map has the links %v", links)
	}
}
