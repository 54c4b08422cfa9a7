package xmlsample

import (
	"strings"
	"testing"
)

// Draft fails unless the sample is valid under its schemas, so each case checks that too.
func TestDraft(t *testing.T) {
	const xsi = ` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"`
	for _, c := range []struct {
		name, sample string
		imports      int
		want         []string
	}{
		{"types", `<a n="007"><b>1</b><b>2.5</b><c>2024-01-31</c><d>20240131</d></a>`, 0, []string{
			`name="b" maxOccurs="unbounded" type="xs:decimal"`, `name="c" type="xs:date"`, `name="d" type="xs:string"`, `name="n" type="xs:string" use="required"`,
		}},
		{"optional nodes", `<a><r k="1"><x/><z/></r><r><x/><y/><z/></r></a>`, 0, []string{`name="y" minOccurs="0"`, `name="k" type="xs:int"/>`}},
		{"any order", `<a><x/><y/><x/></a>`, 0, []string{`<xs:choice minOccurs="0" maxOccurs="unbounded">`}},
		{"text beside attributes", `<a unit="kg">4</a>`, 0, []string{`<xs:extension base="xs:int">`}},
		{"mixed content", `<a>one <b>two</b></a>`, 0, []string{`mixed="true"`}},
		{"blank text beside attributes", `<a k="v"> </a>`, 0, []string{`base="xs:string"`}},
		{"qualified and unqualified", `<o:a xmlns:o="urn:o" o:k="1" xml:lang="en"><b/><o:c/></o:a>`, 0, []string{`name="c" form="qualified"`, `xs:anyAttribute`}},
		{"namespaces within each other", `<a xmlns="urn:a"><b xmlns="urn:b"><c xmlns="urn:a">1</c><d xmlns=""/></b></a>`, 1, []string{`ref="ns1:b"`, `name="c" type="xs:int"`}},
		{"a root in no namespace", `<a><b xmlns="urn:b"><c/></b></a>`, 1, []string{`schemaLocation="A_1.xsd"`}},
		{"nil", `<a` + xsi + `><b xsi:nil="true"/><b>1</b></a>`, 0, []string{`nillable="true" maxOccurs="unbounded" type="xs:int"`}},
		{"an inline schema", `<a><schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="b"/></schema><b>1</b></a>`, 0, []string{`<xs:any namespace=`}},
		{"named types", `<a` + xsi + `><b xsi:type="Cat"><lives>9</lives></b><b xsi:type="Dog">x</b></a>`, 0, []string{`<xs:complexType name="Cat">`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			drafted, err := Draft("sample.xml", []byte(c.sample))
			if err != nil {
				t.Fatal(err)
			}
			if len(drafted.Imports) != c.imports {
				t.Errorf("got %d imports, want %d", len(drafted.Imports), c.imports)
			}
			for _, want := range c.want {
				if !strings.Contains(string(drafted.Schema), want) {
					t.Errorf("no %s in\n%s", want, drafted.Schema)
				}
			}
		})
	}
}

func TestASchemaIsNoSample(t *testing.T) {
	_, err := Draft("a.xsd", []byte(`<schema xmlns="http://www.w3.org/2001/XMLSchema"/>`))
	if err == nil || !strings.Contains(err.Error(), "itself a schema") {
		t.Error(err)
	}
}

func TestMalformedSample(t *testing.T) {
	if _, err := Draft("sample.xml", []byte("<a><b></a>")); err == nil || !strings.Contains(err.Error(), "sample.xml:1:") {
		t.Error(err)
	}
}
