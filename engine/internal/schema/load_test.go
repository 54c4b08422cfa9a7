package schema

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// xsd wraps declarations in a schema with no target namespace. They start on line 2.
func xsd(body string) string { return xsdWith("", body) }

func xsdWith(attributes, body string) string {
	return `<xs:schema xmlns:xs="` + XSDNamespace + `" xmlns:b="` + BizTalkNamespace + `" ` + attributes + ">\n" + body + "</xs:schema>"
}

// record declares an element r with the content of a complex type.
func record(content string) string {
	return `<xs:element name="r"><xs:complexType>` + content + `</xs:complexType></xs:element>`
}

func annotated(annotations string) string {
	return "<xs:annotation><xs:appinfo>" + annotations + "</xs:appinfo></xs:annotation>"
}

// load loads main.xsd. The other files are given as names and texts in turn.
func load(main string, others ...string) (*Schema, error) {
	fsys := fstest.MapFS{"main.xsd": {Data: []byte(main)}}
	for i := 0; i < len(others); i += 2 {
		fsys[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return NewLoader(artefact.NewFiles(fsys)).Load("main.xsd")
}

func mustLoad(t testing.TB, main string, others ...string) *Schema {
	t.Helper()
	s, err := load(main, others...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func render(list diag.List) string {
	var text strings.Builder
	for _, d := range list {
		text.WriteString("[" + d.Code + "] " + d.Render())
	}
	return text.String()
}

func wantAll(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
}

func chain(length int, link func(i int) string) string {
	var text strings.Builder
	for i := range length {
		text.WriteString(link(i))
	}
	return text.String()
}

func TestWrongSchemas(t *testing.T) {
	doubling := chain(40, func(i int) string {
		return fmt.Sprintf(`<xs:group name="g%d"><xs:sequence><xs:group ref="g%d"/><xs:group ref="g%[2]d"/></xs:sequence></xs:group>`, i, i+1)
	}) + `<xs:group name="g40"><xs:sequence/></xs:group>`
	deep := chain(2000, func(i int) string {
		return fmt.Sprintf(`<xs:simpleType name="t%d"><xs:restriction base="t%d"/></xs:simpleType>`, i, i+1)
	})
	for name, test := range map[string]struct {
		schema string
		want   []string
	}{
		"a map":               {`<mapsource/>`, []string{"[not-a-schema]", "a BizTalk map"}},
		"an old namespace":    {`<schema xmlns="http://www.w3.org/1999/XMLSchema"/>`, []string{"must be " + XSDNamespace}},
		"misspelt attribute":  {xsd(record("<xs:sequence>\n<xs:element name='a' maxoccurs='2'/></xs:sequence>")), []string{"main.xsd:3:1", "did you mean maxOccurs?"}},
		"misplaced element":   {xsd(`<xs:element name="r"><xs:element name="a"/></xs:element>`), []string{"inside xs:complexType and xs:sequence"}},
		"XSD 1.1":             {xsd(record(`<xs:assert test="true()"/>`)), []string{"[schema-unsupported]", "xs:assert"}},
		"misspelt type":       {xsd(`<xs:element name="r" type="xs:datetime"/>`), []string{"did you mean dateTime?"}},
		"unprefixed built-in": {xsd(`<xs:element name="r" type="string"/>`), []string{"xs:string"}},
		"undeclared prefix":   {xsd(`<xs:element name="r" type="p:T"/>`), []string{"prefix p"}},
		"other namespace":     {xsdWith(`targetNamespace="urn:a"`, `<xs:element name="r" type="T"/><xs:complexType name="T"/>`), []string{`there is one in namespace "urn:a"`}},
		"twice":               {xsd("<xs:element name='r'/>\n<xs:element name='r'/>"), []string{"main.xsd:3:1", "first: main.xsd:2"}},
		"bounds":              {xsd(record(`<xs:sequence minOccurs="3"/>`)), []string{"more than maxOccurs"}},
		"bad name":            {xsd(`<xs:element name="a b"/>`), []string{"cannot be a name"}},
		"bad pattern":         {xsd(restricted("string", `<xs:pattern value="(a"/>`)), []string{"never closed"}},
		"bad facet":           {xsd(restricted("int", `<xs:minInclusive value="x"/>`)), []string{"not a whole number"}},
		"upward key":          {xsd(`<xs:element name="r"><xs:key name="k"><xs:selector xpath=".."/><xs:field xpath="a"/></xs:key></xs:element>`), []string{"does not lead down"}},
		"needed import": {
			xsdWith(`xmlns:o="urn:o"`, "<xs:import namespace='urn:o' schemaLocation='.\\Other.xsd'/>\n<xs:element name='r' type='o:T'/>"),
			[]string{"[schema-import] main.xsd:2:1", "Other.xsd", "needed: main.xsd:3, for the type T"},
		},
		"circular base": {
			xsd(`<xs:complexType name="T"><xs:complexContent><xs:extension base="T"/></xs:complexContent></xs:complexType>`),
			[]string{"[schema-circular]", "type T"},
		},
		"circular simple type":  {xsd(`<xs:simpleType name="T"><xs:list itemType="T"/></xs:simpleType>`), []string{"[schema-circular]"}},
		"circular group":        {xsd(record(`<xs:group ref="g"/>`) + `<xs:group name="g"><xs:choice><xs:group ref="g"/></xs:choice></xs:group>`), []string{"group g"}},
		"circular substitution": {xsd(`<xs:element name="a" substitutionGroup="b"/><xs:element name="b" substitutionGroup="a"/>`), []string{"[schema-circular]"}},
		"doubling groups":       {xsd(record(`<xs:group ref="g0"/>`) + doubling), []string{"[schema-limit]"}},
		"endless derivation":    {xsd(`<xs:element name="r" type="t0"/>` + deep), []string{"[schema-limit]"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(test.schema)
			wantAll(t, render(diag.From(err)), test.want...)
		})
	}
}

func TestComposition(t *testing.T) {
	const inA = `targetNamespace="urn:a" xmlns="urn:a" xmlns:o="urn:o" elementFormDefault="qualified"`
	s := mustLoad(t,
		xsdWith(inA, `<xs:import namespace="urn:o" schemaLocation="Acme.Schemas.Other"/><xs:import namespace="urn:unused" schemaLocation="gone.xsd"/>
			<xs:include schemaLocation=".\SUB\chameleon.xsd"/>
			<xs:redefine schemaLocation="old.xsd"><xs:complexType name="Party"><xs:complexContent><xs:extension base="Party">
				<xs:sequence><xs:element name="town" type="Code"/></xs:sequence></xs:extension></xs:complexContent></xs:complexType></xs:redefine>`+
			record(`<xs:sequence><xs:element name="party" type="Party"/><xs:element ref="o:note"/></xs:sequence><xs:attribute ref="xml:lang"/>`)),
		"sub/Chameleon.xsd", xsd(`<xs:simpleType name="Code"><xs:restriction base="Text"><xs:length value="2"/></xs:restriction></xs:simpleType>
			<xs:simpleType name="Text"><xs:restriction base="xs:string"/></xs:simpleType>`),
		"old.xsd", xsdWith(inA, `<xs:complexType name="Party"><xs:sequence><xs:element name="name"/></xs:sequence></xs:complexType>`),
		"Other.xsd", xsdWith(`targetNamespace="urn:o" xmlns:a="urn:a"`, `<xs:import namespace="urn:a" schemaLocation="main.xsd"/><xs:element name="note" type="a:Code"/>`),
	)
	if len(s.Globals) != 1 || s.Root(xmldoc.IDOf("urn:o", "note")) == nil {
		t.Errorf("globals %v", s.Globals)
	}
	const instance = `<r xmlns="urn:a" xml:lang="sv"><party><name/><town>%s</town></party><note xmlns="urn:o">ab</note></r>`
	if got := validate(t, s, fmt.Sprintf(instance, "ab")); got != "" {
		t.Error(got)
	}
	wantAll(t, validate(t, s, fmt.Sprintf(instance, "abc")), "exactly 2")
}

func TestMissingImportCostsOnlyWhatNeedsIt(t *testing.T) {
	s := mustLoad(t, xsdWith(`xmlns:o="urn:o"`, `<xs:import namespace="urn:o" schemaLocation="gone.xsd"/>`+annotated(`<b:schemaInfo root_reference="ok"/>`)+
		`<xs:element name="ok"/>`+record(`<xs:sequence><xs:element ref="o:a"/></xs:sequence>`)))
	if wantAll(t, render(s.Warnings), "r cannot be used as a root", "gone.xsd"); len(s.Globals) != 1 {
		t.Errorf("%d globals", len(s.Globals))
	}
	wantAll(t, validate(t, s, "<r/>"), "cannot be checked", "gone.xsd")
}

func TestImportsOfAWebService(t *testing.T) {
	for _, location := range []string{"", `schemaLocation="http://example.com/Orders.svc?xsd=xsd1"`} {
		s := mustLoad(t, xsdWith(`xmlns:o="urn:o"`, `<xs:import namespace="urn:o" `+location+`/><xs:element name="r" type="o:T"/>`),
			"Orders1.xsd", xsdWith(`targetNamespace="urn:o"`, `<xs:simpleType name="T"><xs:restriction base="xs:int"/></xs:simpleType>`),
			"Orders2.xsd", xsdWith(`targetNamespace="urn:p"`, ""))
		if got := s.Roots[0].Type.Builtin; got != "int" {
			t.Errorf("%s: got %s", location, got)
		}
	}
}

func TestAnnotations(t *testing.T) {
	text := xsd(annotated(`<b:schemaInfo standard="Flat File" root_reference="r"/><x:schemaInfo xmlns:x="urn:editor" standard="no"/>`) + "\n" +
		`<xs:element name="f" type="xs:int">` + annotated(`<b:fieldInfo pos_length = '4' notes="a > b" sequence_number="9"/>`) + "</xs:element>" +
		record(`<xs:sequence><xs:element ref="f">`+annotated(`<b:fieldInfo sequence_number="1"/>`)+`</xs:element></xs:sequence>`))
	s := mustLoad(t, text)
	if !s.FlatFile || len(s.Globals) != 2 || len(s.Roots) != 1 {
		t.Fatalf("flat %v, %d globals, %d roots", s.FlatFile, len(s.Globals), len(s.Roots))
	}
	f := s.Roots[0].Type.Content.Children[0].Element
	if diff := cmp.Diff([]Attr{{"sequence_number", "1"}, {"pos_length", "4"}, {"notes", "a > b"}}, f.Field.Attrs); diff != "" || !f.Type.IsNumeric() {
		t.Error(diff)
	}
	for name, want := range map[string]string{
		"pos_length": `<b:fieldInfo pos_length="&lt;" notes=`, "sequence_number": `b" sequence_number="&lt;"/>`, "length": `<b:fieldInfo length="&lt;" pos_length =`,
	} {
		edit := s.Globals[0].Field.SetAttribute(name, "<")
		wantAll(t, text[:edit.Span.Start]+edit.Text+text[edit.Span.End:], want)
	}
}

func TestLocationsAgreeWithTheSource(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", ""} {
		text := xsd(chain(200, func(i int) string { return fmt.Sprintf(`<xs:element name="é%d"/>%s`, i, end) }))
		for _, e := range mustLoad(t, text).Globals {
			if want := (&diag.Source{Name: "main.xsd", Text: text}).Locate(e.Location.Span); e.Location != want {
				t.Fatalf("got %+v, want %+v", e.Location, want)
			}
		}
	}
}

const secretProperties = `<xs:element name="Pin" type="xs:int"><xs:annotation><xs:appinfo><b:fieldInfo isSensitive="Yes"/></xs:appinfo></xs:annotation></xs:element>`

func promoting(properties, content string) string {
	return xsdWith(`xmlns:p="urn:p" xmlns:bts="`+BizTalkNamespace+`/system-properties"`,
		annotated(`<b:imports><b:namespace prefix="p" uri="urn:p" location=".\props.xsd"/></b:imports>`)+
			`<xs:element name="r">`+annotated("<b:properties>"+properties+"</b:properties>")+"<xs:complexType>"+content+"</xs:complexType></xs:element>")
}

func TestPromotions(t *testing.T) {
	main := promoting(`<b:property name="p:Pin" xpath="/r/@pin"/><b:property name="bts:RetryCount" xpath="/r/@n"/><b:property distinguished="true" xpath="/r/@n"/>`,
		`<xs:attribute name="pin" type="xs:int"/><xs:attribute name="n" type="xs:int"/>`)
	describe := func(s *Schema) (lines []string) {
		for _, p := range s.Roots[0].Promotions {
			lines = append(lines, fmt.Sprintln(strings.TrimPrefix(p.Space, BizTalkNamespace), p.Name, p.Builtin, p.Sensitive))
		}
		return lines
	}
	want := []string{"urn:p Pin int false\n", "/system-properties RetryCount int false\n", "/btsDistinguishedFields /r/@n  false\n"}
	if diff := cmp.Diff(want, describe(mustLoad(t, main))); diff != "" {
		t.Errorf("without the property schema:\n%s", diff)
	}
	s := mustLoad(t, main, "Props.xsd", xsdWith(`targetNamespace="urn:p"`, secretProperties))
	if want[0] = "urn:p Pin int true\n"; !cmp.Equal(want, describe(s)) {
		t.Errorf("got %q", describe(s))
	}

}

func TestLint(t *testing.T) {
	const content = `<xs:sequence><xs:element name="id" type="xs:int"/><xs:element name="line" maxOccurs="9"/></xs:sequence>`
	envelope := func(attributes string) string {
		return xsd(annotated(`<b:schemaInfo is_envelope="yes"/>`) + `<xs:element name="r">` + annotated(`<b:recordInfo `+attributes+`/>`) +
			"<xs:complexType>" + content + "</xs:complexType></xs:element>")
	}
	for schema, want := range map[string]string{
		envelope(`body_xpath="/*[local-name()='r']"`):                             "",
		envelope(`body_xpath="/r/lines"`):                                         "did you mean line?",
		envelope(`body_xpath="/r/id"`):                                            "holds no elements",
		envelope(`body_xpath="/*[local-name()='r' and namespace-uri()='urn:x']"`): `wants it in namespace "urn:x", but the schema has it in no namespace`,
		envelope(`body_path="/r"`):                                                "did you mean body_xpath?",
		promoting(`<b:property name="p:A" xpath="//id"/>`, content):               "",
		promoting(`<b:property name="p:A" xpath="/r/@id"/>`, content):             "its step @id",
		promoting(`<b:property name="p:A" xpath="/r/line"/>`, content):            "can repeat",
		promoting(`<b:property name="p:A" xpath="/r/["/>`, content):               "not valid XPath",
	} {
		if got := render(mustLoad(t, schema).Lint()); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func BenchmarkLoadMegabyte(b *testing.B) {
	text := xsd(record("<xs:sequence>" + chain(3700, func(i int) string {
		return fmt.Sprintf("<xs:element name='field%d'>\n%s\n<xs:simpleType><xs:restriction base='xs:string'><xs:maxLength value='35'/></xs:restriction></xs:simpleType></xs:element>\n",
			i, annotated(`<b:fieldInfo justification="left" pos_length="35" sequence_number="1"/>`))
	}) + "</xs:sequence>"))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		mustLoad(b, text)
	}
}

func TestPromotedDefaults(t *testing.T) {
	const content = `<xs:sequence><xs:element name="a" type="xs:string" default="1"/><xs:element name="b" fixed="2"/><xs:element name="c"/></xs:sequence>
		<xs:attribute name="a" default="3"/>`
	for path, want := range map[string]string{"/r/a": "1", "//b": "2", "/*/@a": "3", "/r/c": "", "/r/a | /r/b": ""} {
		if got := mustLoad(t, promoting(`<b:property name="p:A" xpath="`+path+`"/>`, content)).Roots[0].Promotions[0].Default; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAFlatFileNeedsToKnowItsRoot(t *testing.T) {
	info := annotated(`<b:schemaInfo standard="Flat File" root_reference="old"/>`)
	wantAll(t, render(mustLoad(t, xsd(info+record(""))).Warnings), "[schema-root]")
	_, err := load(xsd(info + record("") + `<xs:element name="other"/>`))
	wantAll(t, render(diag.From(err)), "[schema-root]", "error: root_reference names old", "r or other")
}
