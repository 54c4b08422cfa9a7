package author_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/author"
)

// lines is a flat-file schema of one-column lines, each given as its name, occurrence attributes and type.
func lines(records ...[3]string) fstest.MapFS {
	var content strings.Builder
	for _, r := range records {
		content.WriteString(`<xs:element name="` + r[0] + `" ` + r[1] + `><xs:annotation><xs:appinfo><b:recordInfo structure="positional"/></xs:appinfo></xs:annotation>
			<xs:complexType><xs:sequence><xs:element name="v" type="xs:` + r[2] + `"><xs:annotation><xs:appinfo><b:fieldInfo pos_length="1"/></xs:appinfo></xs:annotation>
			</xs:element></xs:sequence></xs:complexType></xs:element>`)
	}
	return fstest.MapFS{"s.xsd": {Data: []byte(`<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003">
		<xs:annotation><xs:appinfo><b:schemaInfo standard="Flat File"/></xs:appinfo></xs:annotation>
		<xs:element name="File"><xs:annotation><xs:appinfo><b:recordInfo child_delimiter_type="hex" child_delimiter="0xA" child_order="postfix"/></xs:appinfo></xs:annotation>
		<xs:complexType><xs:sequence>` + content.String() + `</xs:sequence></xs:complexType></xs:element></xs:schema>`)}}
}

func TestFlatSampleReadsBack(t *testing.T) {
	const repeating = `minOccurs="0" maxOccurs="unbounded"`
	for name, test := range map[string]struct {
		schema    fstest.MapFS
		lines     int
		wantError string
	}{
		"plain":                             {schema: lines([3]string{"A", "", "string"}, [3]string{"B", repeating, "int"}), lines: 3},
		"optional lines would be misread":   {schema: lines([3]string{"A", "", "string"}, [3]string{"B", repeating, "int"}, [3]string{"C", repeating, "NCName"}), lines: 1},
		"no value fits":                     {schema: lines([3]string{"A", "", "string"}, [3]string{"B", "", "duration"}), wantError: "no value of v"},
		"the last line is always swallowed": {schema: lines([3]string{"A", repeating, "string"}, [3]string{"B", "", "string"}), wantError: "could be read back"},
	} {
		t.Run(name, func(t *testing.T) {
			var failure string
			sample, err := author.Sample(test.schema, "s.xsd", author.SampleOptions{})
			if err != nil {
				failure = err.Error()
			}
			if !strings.Contains(failure, test.wantError) || (failure == "") != (test.wantError == "") {
				t.Errorf("got %q, want %q", failure, test.wantError)
			}
			if got := strings.Count(string(sample), "\n"); got != test.lines {
				t.Errorf("got %q, want %d lines", sample, test.lines)
			}
		})
	}
}
