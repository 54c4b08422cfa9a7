package sheet

import (
	"bytes"
	"encoding/csv"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
)

func TestEveryFunctoidThatComputesHasWords(t *testing.T) {
	seen := map[string]string{}
	for fid := range 1000 {
		f := functoid.Lookup(fid, "")
		if f == nil || f.Role != functoid.Compute && f.Role != functoid.Cumulative {
			continue
		}
		v := &outline.Value{Functoid: f, Name: f.Name}
		for _, path := range []string{"S/Alpha", "S/Beta", "S/Gamma"}[:min(f.Max, 3)] {
			v.Inputs = append(v.Inputs, &outline.Value{Source: &outline.Source{Path: path}})
		}
		if f.Role == functoid.Cumulative {
			v.Inputs = v.Inputs[:1]
		}
		rule := New("m.btm", nil, &outline.Map{Writes: []*outline.Write{{Path: "T", Contents: []*outline.Value{v}}}}).Rows[0].Rule
		for _, input := range v.Inputs {
			if !strings.Contains(rule, lastStep(input.Source.Path)) {
				t.Errorf("%s leaves out %s: %s", f.Name, input.Source.Path, rule)
			}
		}
		if other := seen[rule]; other != "" {
			t.Errorf("%s and %s are both: %s", f.Name, other, rule)
		}
		seen[rule] = f.Name
	}
}

// render lays out a sheet that has one text in every place.
func render(t *testing.T, text string, format Format) []byte {
	t.Helper()
	s := &Sheet{
		Map: text, Sources: []string{text}, Rows: []Row{{Constant, text, []string{text}, text, text, text}}, Unmapped: []Gap{{text, text}},
		Unused: []Gap{{text, text}}, Scripts: []Script{{text, text, text}}, Warnings: []string{"On " + text},
	}
	file, err := s.Render(format)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestUsersTextStaysText(t *testing.T) {
	page := func(text string, format Format) (tags, words string) {
		file := render(t, text, format)
		if format == Markdown {
			var converted bytes.Buffer
			if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe())).Convert(file, &converted); err != nil {
				t.Fatal(err)
			}
			file = converted.Bytes()
		}
		markup := regexp.MustCompile(`<[^>]*>`)
		tags = strings.ReplaceAll(strings.Join(markup.FindAllString(string(file), -1), ""), "<wbr>", "")
		return tags, html.UnescapeString(markup.ReplaceAllString(string(file), ""))
	}
	for _, format := range []Format{HTML, Markdown} {
		wantTags, plainWords := page("PLAIN", format)
		for _, text := range []string{
			"<b>x</b>", "a | b", `a \| b\`, "*a* _b_ __c__ ~~d~~ `e` snake_case_", "[a](b) ![c](d)", "```", "&amp; #", "https://example.test www.example.test a@example.test",
		} {
			tags, words := page(text, format)
			if tags != wantTags || words != strings.ReplaceAll(plainWords, "PLAIN", text) {
				t.Errorf("%s changes %s:\n%s", format, text, render(t, text, format))
			}
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1", "@id", " =1", "\t=1", "a;=1", `a;"=1`, "a\n=1", "a\r\n+1", "＝1"} {
		file := strings.TrimPrefix(string(render(t, text, CSV)), "\ufeff")
		records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		// A spreadsheet may also cut the file at other separators.
		cells := strings.FieldsFunc(file, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) })
		for _, record := range records {
			cells = append(cells, record...)
		}
		for _, cell := range cells {
			if strings.IndexAny(strings.TrimLeft(cell, " \t\""), "=+-@＝") == 0 {
				t.Errorf("%q gives the cell %q", text, cell)
			}
		}
	}
}
