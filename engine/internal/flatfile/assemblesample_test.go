package flatfile

import (
	"regexp"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestSamplesFitTagsColumnsAndDelimiters(t *testing.T) {
	plain := xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="0x2E"`,
		rec("head", positional+tag("HDR")+`tag_offset="1"`, fld("skip", width(1)), fld("tag", width(2)), fld("rest", width(3)), fld("n:int", width(2), zeros)),
		fld("price:decimal")))
	respelt := strings.NewReplacer(`"hex"`, `"Hexadecimal"`, `"positional"`, `" Positional"`, `"right"`, `"RIGHT"`).Replace(plain)
	want := regexp.MustCompile(`<skip>.</skip><tag>HD</tag><rest>R.{0,2}</rest><n>[1-9]\d?</n></head><price>\d+</price>`)
	for _, text := range []string{plain, respelt} {
		layout := compile(t, text)
		for seed := range uint64(8) {
			document, err := schema.Generate(&xmldoc.Tree{}, layout.Root(), schema.GenerateOptions{Seed: seed, Room: layout.Room()})
			if err != nil {
				t.Fatal(err)
			}
			if sample := xmldoc.Append(nil, document); !want.Match(sample) {
				t.Errorf("%s", sample)
			}
		}
	}
}
