package schema

import "testing"

func TestFindMisfit(t *testing.T) {
	s := mustLoad(t, xsdWith(`targetNamespace="urn:o"`, record(`<xs:sequence>
		<xs:element name="Line" maxOccurs="unbounded"><xs:complexType>
			<xs:sequence><xs:element name="Amount" type="xs:decimal"/></xs:sequence><xs:attribute name="kind"/>
		</xs:complexType></xs:element>
		<xs:element name="Total" type="xs:decimal"/></xs:sequence>`)+
		`<xs:element name="open"><xs:complexType><xs:sequence><xs:any/></xs:sequence><xs:anyAttribute/></xs:complexType></xs:element>`))
	namespaces := func(prefix string) (string, bool) { return "urn:" + prefix, true }
	closed := s.Roots[:1]
	for _, c := range []struct {
		roots                  []*Element
		from, path, step, hint string
	}{
		{roots: closed, path: "/o:r/Line[Amount < 0][1]/Amount/text()"},
		{roots: closed, path: "/*[local-name()='r' and namespace-uri()='urn:o']/*[local-name()='Line']/@kind"},
		{roots: closed, path: "//@kind | .//Amount/ancestor::o:r"},
		{roots: closed, path: "id('x')/Nothing"},
		{roots: closed, path: "//text()/../@xml:lang"},
		{roots: closed, from: "/*/Total", path: "../Line/Amount | preceding-sibling::Line | ."},
		{roots: closed, from: "/*/Missing", path: "Nothing"},
		{roots: s.Roots, path: "/*/Anything/Inside | /*/@any | //Whatever"},
		{roots: s.Roots, path: "/o:r/Lines", step: "Lines", hint: "did you mean Line?"},
		{roots: closed, path: "/*/Line/Amuont", step: "Amuont", hint: "did you mean Amount?"},
		{roots: closed, path: "//Amuont", step: "Amuont", hint: "did you mean Amount?"},
		{roots: closed, path: "(/*/Line)[2]/kind", step: "kind", hint: "did you mean @kind?"},
		{roots: closed, path: "/*/Line[not(@kidn = 'x')]/Amount", step: "@kidn", hint: "did you mean @kind?"},
		{roots: closed, path: "/*/Total | /*/Surcharge", step: "Surcharge", hint: "at that point there can be Line or Total"},
		{roots: closed, path: "/r/Line", step: "r", hint: `the step wants it in no namespace, but the schema has it in namespace "urn:o"`},
		{roots: closed, from: "/*/Total", path: "Line", step: "Line", hint: "the schema has no element or attribute at that point"},
		{roots: closed, from: "/*/Total", path: "/*/Lien", step: "Lien", hint: "did you mean Line?"},
	} {
		var got Misfit
		if misfit := FindMisfit(c.roots, c.from, c.path, namespaces); misfit != nil {
			got = *misfit
		}
		if got != (Misfit{Step: c.step, Hint: c.hint}) {
			t.Errorf("%s from %q: %+v", c.path, c.from, got)
		}
	}
}
