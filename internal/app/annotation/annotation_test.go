package annotation

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/samples"
)

func TestTheAnnotationAtTheCursor(t *testing.T) {
	// A | marks the cursor.
	for _, test := range []struct{ text, explanation, link string }{
		{`<b:recordInfo child_|delimiter="0xD 0xA"/>`, "Here: CR then LF.", "docs/annotations/#child_delimiter"},
		{`<b:schemaInfo default_pad_char='0x|30'`, "asks for the default. Here: “0”.", "docs/annotations/#default_pad_char"},
		{`<b:recordInfo tag_name="a>b=" |child_order = "postfix"`, "including the last", "docs/annotations/#child_order"},
		{`<b:fieldInfo wrap_char_type="char"|/>`, "characters themselves", "docs/annotations/#wrap_char"},
		{`<b:schemaInfo wrap_char_type="|hex"/>`, "default wrap character", "docs/annotations/#wrap_char_type"},
		{`<xs:element max|Occurs="unbounded">`, "a message for each record", "docs/annotations/#how-a-file-is-read"},
		{"<a b=\"\n<schemaInfo\r\n\tis_env|elope=\"ye", "makes this an envelope", "docs/envelopes/#is_envelope"},
		{`<b:prop|erty name="p:A"/>`, "Copies one field", "docs/envelopes/#property"},
		{`<b:property na|me="p:A"/>`, "takes the value", "docs/envelopes/#name"},
		{text: `<xs:element na|me="child_order"/>`},
		{text: `<?xml ver|sion="1.0"?>`},
		{text: `<b:fieldInfo notes="a pos_length='3'">pos_|length="3"`},
		{text: `</b:prop|erty>`},
		{text: `<|`},
		{text: `|`},
	} {
		found, ok := At(strings.Replace(test.text, "|", "", 1), strings.Index(test.text, "|"))
		if ok != (test.link != "") || found.Link != test.link || !strings.Contains(found.Explanation, test.explanation) {
			t.Errorf("%s: got %+v", test.text, found)
		}
	}
}

func TestASpanMayStartInsideATag(t *testing.T) {
	const text = `<b:fieldInfo pos_offset="1" pos_length="2"/><b:fieldInfo notes=""/>`
	var names []string
	for found := range In(text, inspect.Span{Start: 20, End: 40}) {
		names = append(names, text[found.Name.Start:found.Name.End])
	}
	if want := []string{"fieldInfo", "pos_offset", "pos_length"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestEveryAnnotationOfTheSamplesIsKnown(t *testing.T) {
	tags, attributes := regexp.MustCompile(`<b:(\w+)([^<]*)`), regexp.MustCompile(`\s(\w+)="[^"]*"`)
	schemas, err := fs.Glob(samples.FS, "*/*.xsd")
	if err != nil || len(schemas) == 0 {
		t.Fatal("no schemas:", err)
	}
	for _, name := range schemas {
		text, err := fs.ReadFile(samples.FS, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, tag := range tags.FindAllStringSubmatch(string(text), -1) {
			keys := []key{{element: tag[1]}}
			for _, attribute := range attributes.FindAllStringSubmatch(tag[2], -1) {
				keys = append(keys, key{tag[1], attribute[1]})
			}
			for _, k := range keys {
				if _, known := table()[k]; !known {
					t.Errorf("%s: %+v is not in the table", name, k)
				}
			}
		}
	}
}
