package schema

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func generate(t *testing.T, s *Schema, o GenerateOptions) string {
	t.Helper()
	document, err := Generate(&xmldoc.Tree{}, s.Roots[0], o)
	if err != nil {
		return render(diag.From(err))
	}
	return string(xmldoc.Append(nil, document))
}

const tree = `<xs:element name="r"><xs:complexType><xs:choice><xs:element ref="r" minOccurs="2" maxOccurs="2"/><xs:element name="leaf"/></xs:choice></xs:complexType></xs:element>`

func TestSamplesAreValid(t *testing.T) {
	tests := append(allVerdicts(), verdicts{declarations: orders}, verdicts{declarations: tree},
		verdicts{declarations: record(`<xs:sequence><xs:any/></xs:sequence>`)},
		verdicts{declarations: restricted("decimal", `<xs:minExclusive value="0.01"/><xs:maxExclusive value="0.02"/>`)},
		verdicts{declarations: restricted("long", `<xs:minInclusive value="9000000000000000001"/>`)},
		verdicts{declarations: restricted("negativeInteger", `<xs:totalDigits value="1"/>`)},
		verdicts{declarations: restricted("date", `<xs:minExclusive value="1990-01-01"/><xs:maxExclusive value="1990-01-03"/>`)},
		verdicts{declarations: restricted("string", `<xs:pattern value="[a-f]+"/><xs:length value="40"/>`)},
	)
	for _, test := range tests {
		s := mustLoad(t, xsd(test.declarations))
		for seed := range uint64(8) {
			o := GenerateOptions{Seed: seed, Minimal: seed%4 == 3}
			sample := generate(t, s, o)
			if got := validate(t, s, sample); got != "" {
				t.Errorf("%s\ngives %s\n%s", test.declarations, sample, got)
				break
			}
			if again := generate(t, s, o); again != sample {
				t.Errorf("seed %d gives %s, then %s", seed, sample, again)
			}
		}
	}
}

func TestImpossibleSamples(t *testing.T) {
	for declarations, want := range map[string]string{
		record(`<xs:sequence><xs:element ref="r"/></xs:sequence>`):                                              "no document can satisfy r",
		record(`<xs:sequence><xs:element name="a" minOccurs="999999999" maxOccurs="unbounded"/></xs:sequence>`): "more than 200000",
	} {
		wantAll(t, generate(t, mustLoad(t, xsd(declarations)), GenerateOptions{}), want)
	}
	wantAll(t, generate(t, mustLoad(t, xsd(restricted("int", `<xs:pattern value="x"/>`))), GenerateOptions{}), "[generate-invalid] main.xsd:2:1: error", "no value of r")
	const sameKeyTwice = `<xs:element name="r"><xs:complexType><xs:sequence><xs:element name="k" fixed="1" type="xs:int" minOccurs="2" maxOccurs="2"/></xs:sequence></xs:complexType>
		<xs:key name="key"><xs:selector xpath="k"/><xs:field xpath="."/></xs:key></xs:element>`
	wantAll(t, generate(t, mustLoad(t, xsd(sameKeyTwice)), GenerateOptions{}), "[generate-invalid]", "has the same")
}

func TestSkeleton(t *testing.T) {
	const content = `<xs:sequence><xs:element name="version" minOccurs="0" fixed="2"/><xs:element name="note" minOccurs="0"/>
		<xs:choice><xs:element name="a"/><xs:element name="b"/></xs:choice>
		<xs:element name="totals" minOccurs="0"><xs:complexType><xs:sequence><xs:element name="count"/><xs:element name="sum" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>
		</xs:sequence><xs:attribute name="id" use="required"/><xs:attribute name="from"/>`
	envelope := xsd(annotated(`<b:schemaInfo is_envelope="yes"/>`) + `<xs:element name="r">` + annotated(`<b:recordInfo body_xpath="/r/totals"/>`) +
		"<xs:complexType>" + content + "</xs:complexType></xs:element>")
	for _, test := range []struct {
		schema string
		needs  []string
		want   string
	}{
		{xsd(record(content)), nil, `<r id=""><version>2</version><a/></r>`},
		{xsd(record(content)), []string{"//sum", "/*/p:b", "1 + 1"}, `<r id=""><version>2</version><b/><totals><count/><sum/></totals></r>`},
		{promoting(`<b:property name="p:A" xpath="/r/@from"/><b:property name="p:B" xpath="/r/note"/>`, content), nil, `<r id="" from=""><version>2</version><note/><a/></r>`},
		{envelope, nil, `<r id=""><version>2</version><a/><totals/></r>`},
		{xsd(record(`<xs:sequence><xs:element ref="r"/></xs:sequence>`)), nil, `<r><r/></r>`},
	} {
		if got := string(xmldoc.Append(nil, Skeleton(&xmldoc.Tree{}, mustLoad(t, test.schema).Roots[0], test.needs...))); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
