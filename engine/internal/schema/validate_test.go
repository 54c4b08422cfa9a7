package schema

import (
	"html"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const xsi = ` xmlns:xsi="` + xmldoc.InstanceNamespace + `"`

func parse(t testing.TB, instance string) xmldoc.Node {
	t.Helper()
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, instance)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func validate(t testing.TB, s *Schema, instance string) string {
	t.Helper()
	return render(s.NewValidator().Validate(parse(t, instance)))
}

// restricted declares an element r whose type is a built-in one with facets.
func restricted(base, facets string) string {
	return `<xs:element name="r"><xs:simpleType><xs:restriction base="xs:` + base + `">` + facets + `</xs:restriction></xs:simpleType></xs:element>`
}

func matching(pattern string) string {
	return restricted("string", `<xs:pattern value="`+html.EscapeString(pattern)+`"/>`)
}

// verdicts is a schema's declarations with instances that it accepts and refuses.
type verdicts struct {
	declarations   string
	valid, invalid []string
}

// texts takes the texts of r, separated by bars.
func texts(declarations, valid, invalid string) verdicts {
	wrap := func(list string) (instances []string) {
		for text := range strings.SplitSeq(list, "|") {
			instances = append(instances, "<r>"+text+"</r>")
		}
		return instances
	}
	return verdicts{declarations, wrap(valid), wrap(invalid)}
}

// children takes a content model in which a, b and c stand for elements, and the children of r as words.
func children(model, valid, invalid string) verdicts {
	model = strings.NewReplacer("<a", `<xs:element name="a"`, "<b", `<xs:element name="b"`, "<c", `<xs:element name="c"`,
		"min=", "minOccurs=", "max=", "maxOccurs=").Replace(model)
	expand := strings.NewReplacer("a", "<a/>", "b", "<b/>", "c", "<c/>").Replace
	return texts(record(model), expand(valid), expand(invalid))
}

func valueVerdicts() []verdicts {
	return []verdicts{
		texts(restricted("boolean", ""), "true|0| false ", "TRUE|yes|"),
		texts(restricted("int", ""), "-2147483648|+007|\n5\t", "2147483648|1.0|1 2|-|"),
		texts(restricted("unsignedLong", ""), "18446744073709551615", "18446744073709551616|-1"),
		texts(restricted("positiveInteger", ""), "1", "0|-0"),
		texts(restricted("decimal", ""), "1.|.5|-0.0", ".|1e3|1,5"),
		texts(restricted("decimal", `<xs:totalDigits value="4"/><xs:fractionDigits value="2"/>`), "12.34|0012.3400|1234", "123.45|1.234|12345"),
		texts(restricted("decimal", `<xs:minExclusive value="-1.5"/><xs:maxInclusive value="10"/>`), "-1.49|10.0|9.99|0", "-1.5|-2|10.01|100"),
		texts(restricted("decimal", `<xs:enumeration value="1.50"/>`), "1.5|01.500", "1.05"),
		texts(restricted("double", ""), "1e3|-INF|NaN|.5E-2", "e3|1e|0x10|1_0|"),
		texts(restricted("date", ""), "2024-02-29|2024-05-01Z|2024-05-01-05:30", "2023-02-29|2024-13-01|2024-5-1|20240501|0000-01-01|2024-05-01T00:00:00|2024-01-00"),
		texts(restricted("dateTime", ""), "2024-05-01T23:59:59.123+02:00", "2024-05-01|2024-05-01T25:00:00|2024-05-01 10:00:00|2024-05-01T10:00|2024-05-01T10:00:00."),
		texts(restricted("dateTime", `<xs:maxExclusive value="2024-05-01T12:00:00Z"/>`), "2024-05-01T13:00:00+02:00", "2024-05-01T12:00:00Z|2024-05-01T11:00:00-02:00"),
		texts(restricted("time", ""), "00:00:00|09:30:00.5Z", "9:30:00|09:60:00"),
		texts(restricted("gMonthDay", ""), "--02-29", "--02-30|02-28"),
		texts(restricted("gYearMonth", ""), "2024-12", "2024-00|2024"),
		texts(restricted("gDay", ""), "---31", "---32|31"),
		texts(restricted("duration", `<xs:maxInclusive value="P2Y"/>`), "P1Y2M3DT4H5M6.5S|-PT1M|P0D", "P|P1DT|P1H|PT1D|P1M1Y|P3Y"),
		texts(restricted("hexBinary", `<xs:length value="2"/>`), "0aFF", "0aF|0a|0axx"),
		texts(restricted("base64Binary", `<xs:maxLength value="4"/>`), "QUJD|QUJD RA==|", "QUJ|QUJDREU=|Q=JD"),
		texts(restricted("language", ""), "en|de-CH-1901", "e1|toolongname|en-"),
		texts(restricted("NCName", ""), "a-b.c|é", "a:b|1a|"),
		texts(restricted("NMTOKENS", `<xs:maxLength value="2"/>`), "1a  b:c", "a b c|a,b|"),
		texts(restricted("QName", ""), "a|xml:a", "p:a|:a|a b"),
		texts(restricted("string", `<xs:length value="3"/>`), "äöü| a ", "ab|abcd"),
		texts(restricted("token", `<xs:enumeration value="a b"/>`), " a \n b ", "ab|A B"),
		texts(restricted("normalizedString", `<xs:pattern value="a  b"/>`), "a\n\tb", "a b"),
		texts(restricted("string", `<xs:pattern value="a"/><xs:pattern value="b"/>`), "a|b", "ab"),
		texts(matching(`\d{2,3}-[A-Z-[IO]]+`), "12-AB|123-Z", "1-A|1234-A|12-I|x12-A"),
		texts(matching(`(a|bc)*d?`), "|abcad", "b|dd"),
		texts(matching(`^\p{Lu}\P{Lu}\w\S[^\s\d]$`), "Äb1-x", "ab1-x|Äb_-x|Äb1-1"),
		texts(matching(`[\-+.]\i\c*[a-]`), "-_x.1-|.aa", "x_a|-1a"),
		texts(matching(`(?!^-)(?=.*1)[\w\-\040]+`), "a-1|1 b", "-1|ab"),
		texts(matching(`(.{1,1500},){2}`), strings.Repeat("x", 1500)+",y,", strings.Repeat("x", 1501)+",y,"),
		texts(`<xs:element name="r"><xs:simpleType><xs:union memberTypes="xs:int"><xs:simpleType><xs:list itemType="xs:date"/></xs:simpleType></xs:union></xs:simpleType></xs:element>`,
			"7|2024-01-01 2024-01-02|", "7 8|x"),
		texts(`<xs:element name="r" type="xs:int" fixed="7"/>`, "07|", "8"),
		texts(`<xs:element name="r" type="xs:int" default="7"/>`, "|8", "x|<a/>"),
	}
}

const shapes = `<xs:complexType name="Shape" abstract="true"><xs:attribute name="id" type="xs:int" use="required"/></xs:complexType>
	<xs:complexType name="Dot"><xs:complexContent><xs:extension base="Shape"><xs:sequence><xs:element name="x" type="xs:int"/></xs:sequence>
	</xs:extension></xs:complexContent></xs:complexType><xs:complexType name="Other"/><xs:element name="r" type="Shape"/>`

const keyed = `<xs:element name="r"><xs:complexType><xs:sequence>
	<xs:element name="use" minOccurs="0" maxOccurs="9" type="xs:int"/>
	<xs:element name="item" maxOccurs="9"><xs:complexType><xs:attribute name="n" type="xs:int"/></xs:complexType></xs:element></xs:sequence></xs:complexType>
	<xs:keyref name="uses" refer="items"><xs:selector xpath="use"/><xs:field xpath="."/></xs:keyref>
	<xs:key name="items"><xs:selector xpath=".//item"/><xs:field xpath="@n"/></xs:key></xs:element>`

// keyedAbove has its keyref further in than its key.
const keyedAbove = `<xs:element name="r"><xs:complexType><xs:sequence>
	<xs:element name="use" maxOccurs="9"><xs:complexType><xs:attribute name="to" type="xs:int" use="required"/></xs:complexType>
	<xs:keyref name="uses" refer="items"><xs:selector xpath="."/><xs:field xpath="@to"/></xs:keyref></xs:element>
	<xs:element name="item" maxOccurs="9"><xs:complexType><xs:attribute name="n" type="xs:int"/></xs:complexType></xs:element></xs:sequence></xs:complexType>
	<xs:key name="items"><xs:selector xpath="item"/><xs:field xpath="@n"/></xs:key></xs:element>`

func structureVerdicts() []verdicts {
	return []verdicts{
		children(`<xs:sequence><a/><b min="0" max="2"/><c/></xs:sequence>`, "ac|abbc| a\nc ", "|a|abbbc|ca|acc|axc"),
		children(`<xs:choice min="2" max="3"><a/><xs:sequence><b/><c min="0"/></xs:sequence></xs:choice>`, "aa|bcba", "a|aaaa|ac"),
		children(`<xs:all><a/><b min="0"/><c/></xs:all>`, "ca|bac", "a|aac|cbab"),
		children(`<xs:sequence min="2" max="2"><a min="2" max="3"/></xs:sequence>`, "aaaa|aaaaa|aaaaaa", "aaa|aaaaaaa"),
		children(`<xs:sequence max="999999999"><a max="999999999"/><b min="0"/></xs:sequence>`, "aaba", "abb"),
		children(`<xs:sequence min="5" max="5"><a min="0"/></xs:sequence>`, "|aa", "aaaaaa"),
		children(`<xs:sequence><a min="0" max="0"/></xs:sequence>`, "|<!-- -->", "a| "),
		texts(`<xs:element name="r"><xs:complexType mixed="true"><xs:sequence><xs:element name="a"/></xs:sequence></xs:complexType></xs:element>`, "x<a><b c='1'/></a>y", "x"),
		texts(record(`<xs:sequence><xs:any processContents="lax"/></xs:sequence>`)+`<xs:element name="n" type="xs:int"/>`, "<n>1</n>|<x><y/></x>", "<n>x</n>|<x><n/></x>|"),
		texts(record(`<xs:sequence><xs:any namespace="##other" processContents="skip"/></xs:sequence>`), "<x xmlns='urn:x'/>", "<x/>"),
		texts(record(`<xs:sequence><xs:any/></xs:sequence>`)+`<xs:element name="n"/>`, "<n/>", "<x/>"),
		texts(record(`<xs:sequence><xs:element ref="head"/></xs:sequence>`)+`<xs:element name="head" type="xs:decimal" abstract="true"/>
			<xs:element name="m" substitutionGroup="head"/><xs:element name="n" type="xs:int" substitutionGroup="m"/>`, "<m>1.5</m>|<n>1</n>", "<head>1</head>|<n>1.5</n>|<m/>"),
		texts(keyedAbove, "<use to='2'/><item n='2'/>", "<use to='3'/><item n='2'/>"),
		children(`<xs:sequence><a/><xs:choice></xs:choice></xs:sequence>`, "a", "|aa"),
		texts(keyed, "<use>02</use><item n='1'/><item n='2'/>", "<item n='1'/><item n='01'/>|<item/>|<use>3</use><item n='1'/>"),
		texts(record(`<xs:sequence><xs:element name="to" type="xs:IDREFS"/><xs:element name="id" type="xs:ID" maxOccurs="2"/></xs:sequence>`),
			"<to>a b</to><id>a</id><id>b</id>", "<to>a</to><id>a</id><id>a</id>|<to>a c</to><id>a</id>"),
		{shapes, []string{`<r` + xsi + ` xsi:type="Dot" id="1"><x>1</x></r>`}, []string{
			`<r id="1"/>`, `<r` + xsi + ` xsi:type="Dot"><x>1</x></r>`, `<r` + xsi + ` xsi:type="Other"/>`, `<r` + xsi + ` xsi:type="Gone"/>`,
		}},
		{`<xs:element name="r" type="xs:int" nillable="true"/>`, []string{`<r` + xsi + ` xsi:nil="true"/>`}, []string{`<r` + xsi + ` xsi:nil="true">1</r>`, `<r` + xsi + ` xsi:nil="false"/>`}},
		{`<xs:element name="r" type="xs:string"/>`, []string{`<r` + xsi + ` xsi:noNamespaceSchemaLocation="x"/>`}, []string{`<r` + xsi + ` xsi:nil="true"/>`, `<r a="1"/>`}},
		{
			record(`<xs:simpleContent><xs:extension base="xs:int"><xs:attributeGroup ref="g"/></xs:extension></xs:simpleContent>`) +
				`<xs:attributeGroup name="g"><xs:attribute name="a" fixed="x" use="required"/><xs:anyAttribute namespace="urn:x" processContents="lax"/></xs:attributeGroup>`,
			[]string{`<r a="x">1</r>`, `<r a="x" xmlns:x="urn:x" x:b="">1</r>`}, []string{`<r>1</r>`, `<r a="y">1</r>`, `<r a="x" b="">1</r>`, `<r a="x">y</r>`},
		},
		{
			record(`<xs:complexContent><xs:restriction base="T"><xs:attribute name="a" use="prohibited"/></xs:restriction></xs:complexContent>`) +
				`<xs:complexType name="T"><xs:attribute name="a"/><xs:attribute name="b"/></xs:complexType>`,
			[]string{`<r b=""/>`}, []string{`<r a=""/>`},
		},
	}
}

func allVerdicts() []verdicts { return append(valueVerdicts(), structureVerdicts()...) }

func TestVerdicts(t *testing.T) {
	for _, test := range allVerdicts() {
		v := mustLoad(t, xsd(test.declarations)).NewValidator()
		for _, instance := range test.invalid {
			if v.Validate(parse(t, instance)) == nil {
				t.Errorf("%s\naccepts %s", test.declarations, instance)
			}
		}
		for _, instance := range test.valid {
			if errors := v.Validate(parse(t, instance)); errors != nil {
				t.Errorf("%s\nrefuses %s: %v", test.declarations, instance, errors)
			}
		}
	}
}

const orders = `<xs:element name="Order"><xs:complexType><xs:sequence>
	<xs:element name="Date" type="xs:date"/>
	<xs:element name="Line" maxOccurs="3"><xs:complexType><xs:sequence>
		<xs:element name="Price" type="xs:decimal"/><xs:element name="Note" type="xs:token" minOccurs="0"/></xs:sequence>
		<xs:attribute name="sku"><xs:simpleType><xs:restriction base="xs:string"><xs:pattern value="[A-Z]{2}\d+"/></xs:restriction></xs:simpleType></xs:attribute>
	</xs:complexType></xs:element></xs:sequence></xs:complexType>
	<xs:unique name="skus"><xs:selector xpath="Line"/><xs:field xpath="@sku"/></xs:unique></xs:element>`

func TestExplanations(t *testing.T) {
	const date, line = "<Date>2024-05-01</Date>", "<Line><Price>1</Price></Line>"
	order := func(content string) string { return `<o:Order xmlns:o="urn:o">` + content + `</o:Order>` }
	s := mustLoad(t, xsdWith(`targetNamespace="urn:o"`, orders))
	for instance, want := range map[string][]string{
		`<Order/>`: {"[invalid-root]", `give the element xmlns="urn:o"`},
		`<Order xmlns="urn:o">` + date + `</Order>`: {`Order/Date is in namespace "urn:o", but the schema has it in no namespace`, "elementFormDefault"},
		order(date):                           {"Order ends too soon: expected Line", "schema: main.xsd:4"},
		order(line):                           {"Order/Line is not allowed here: expected Date", "before it is missing"},
		order(date + "<Lines/>"):              {"did you mean Line?"},
		order(date + strings.Repeat(line, 4)): {"Order/Line[4]", "the end of Order", "maxOccurs, 3"},
		order(date + line + "<Line><Price>1,5</Price></Line>"):  {`Order/Line[2]/Price is "1,5", which is not a number`, "decimal point"},
		order("<Date/><x/><Line sku='a1'/>"):                    {"Order/Date is empty", "Order/x", `"a1", which does not match the pattern [A-Z]{2}\d+`, "expected Price"},
		order(date + "<Line SKU='AB1'><Price>1</Price></Line>"): {"did you mean sku?"},
	} {
		wantAll(t, validate(t, s, instance), want...)
	}
}

func TestErrorsPointAtTheNode(t *testing.T) {
	const instance = `<Order><Date>soon</Date><Line sku="x"><Price>1</Price></Line></Order>`
	var got []string
	for _, d := range mustLoad(t, xsd(orders)).NewValidator().Validate(parse(t, instance)) {
		got = append(got, instance[d.Span.Start:d.Span.End])
	}
	if strings.Join(got, " ") != `<Date>soon</Date> sku="x"` {
		t.Errorf("got %q", got)
	}
}

const validOrder = `<Order><Date>2024-05-01</Date><Line sku="AB1"><Price>1.50</Price><Note>a  b</Note></Line><Line sku="AB2"><Price>2</Price></Line></Order>`

func TestValidDocumentsAllocateNothing(t *testing.T) {
	v, document := mustLoad(t, xsd(orders)).NewValidator(), parse(t, validOrder)
	if allocations := testing.AllocsPerRun(20, func() {
		if errors := v.Validate(document); errors != nil {
			t.Fatal(errors)
		}
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkValidate(b *testing.B) {
	unconstrained, _, _ := strings.Cut(orders, "<xs:unique")
	v, document := mustLoad(b, xsd(unconstrained+"</xs:element>")).NewValidator(), parse(b, validOrder)
	b.SetBytes(int64(len(validOrder)))
	for b.Loop() {
		if errors := v.Validate(document); errors != nil {
			b.Fatal(errors)
		}
	}
}

func FuzzSchema(f *testing.F) {
	for _, test := range allVerdicts() {
		f.Add(test.declarations, test.invalid[0])
	}
	f.Add(orders, validOrder)
	f.Fuzz(func(t *testing.T, declarations, instance string) {
		s, err := load(xsd(declarations))
		if err != nil {
			return
		}
		render(s.Lint())
		v := s.NewValidator()
		for _, root := range s.Roots {
			Skeleton(&xmldoc.Tree{}, root)
			if sample, err := Generate(&xmldoc.Tree{}, root, GenerateOptions{}); err == nil {
				render(v.Validate(sample))
			}
		}
		if document, err := xmldoc.ParseText(&xmldoc.Tree{}, instance); err == nil {
			if first, second := render(v.Validate(document)), render(v.Validate(document)); first != second {
				t.Errorf("a validator remembers:\n%s\n%s", first, second)
			}
		}
	})
}

func TestAWildcardIsCheckedByTheOtherSchemas(t *testing.T) {
	envelope := mustLoad(t, xsd(record(`<xs:sequence><xs:any/></xs:sequence>`)))
	validator := envelope.NewValidator(mustLoad(t, xsd(`<xs:element name="n" type="xs:int"/>`)))
	if problems := validator.Validate(parse(t, "<r><n>1</n></r>")); problems != nil {
		t.Error(problems)
	}
	wantAll(t, render(validator.Validate(parse(t, "<r><n>x</n></r>"))), "not a whole number")
}

func TestXMLAttributesNeedNoDeclaration(t *testing.T) {
	s := mustLoad(t, xsd(`<xs:element name="r" type="xs:string"/>`))
	for attribute, isValid := range map[string]bool{
		`xml:lang="sv-SE"`: true, `xml:space="preserve"`: true, `xml:base="a/b"`: true, `xml:lang="not one"`: false, `xml:id="a"`: false, `lang="sv"`: false,
	} {
		if got := validate(t, s, "<r "+attribute+"/>"); (got == "") != isValid {
			t.Errorf("%s: %q", attribute, got)
		}
	}
}

func TestMaskingLeavesNoValue(t *testing.T) {
	s := mustLoad(t, xsd(record(`<xs:sequence><xs:element name="n" type="xs:int"/><xs:element name="fixed" type="xs:string" fixed="x"/>
		<xs:element name="listed"><xs:simpleType><xs:restriction base="xs:string"><xs:enumeration value="other"/></xs:restriction></xs:simpleType></xs:element>
		<xs:element name="ref" type="xs:IDREF"/><xs:element name="typed" maxOccurs="2"/></xs:sequence>`)))
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, `<r xmlns:i="`+xmldoc.InstanceNamespace+`">secret<n>secret</n><fixed>secret</fixed>
		<listed>secret</listed><ref>secret</ref><typed i:type="secret"/><typed i:type="no:secret"/></r>`)
	if err != nil {
		t.Fatal(err)
	}
	problems := s.NewValidator().Validate(document)
	before := strings.Count(render(problems), "secret")
	for _, d := range problems {
		d.Mask()
	}
	if after := render(problems); before != 7 || strings.Contains(after, "secret") {
		t.Errorf("%d values were quoted, and masking left:\n%s", before, after)
	}
}
