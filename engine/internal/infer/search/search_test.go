package search

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

var (
	filesEach = flag.Int("files", 8, "the number of files to draft from each family")
	seed      = flag.Uint64("seed", 1, "picks those files")
	byRows    = Options{Root: "File", PerRow: true, CodePage: 65001}
	howOften  = regexp.MustCompile(`[+*?]`)
)

func (f family) file(number int) generated {
	m := &maker{Rand: rand.New(rand.NewPCG(*seed, uint64(number)))}
	f.write(m)
	return m.generated
}

func leaves(element xmldoc.Node) (values []string) {
	if !element.FirstElement().Valid() {
		return []string{element.Text()}
	}
	for child := range element.Elements() {
		values = append(values, leaves(child)...)
	}
	return values
}

// messagesOf reads a sample with a draft, checks each item against its types, and returns the values of each message.
func messagesOf(d Draft, text string) (messages [][]string, err error) {
	items, err := d.Schemas.Read(text, nil)
	if err != nil {
		return nil, err
	}
	layouts, _ := d.Schemas.Compile() // Read has compiled them
	for _, item := range items {
		layout := layouts.Body
		switch item.Role {
		case interchange.Header:
			layout = layouts.Header
		case interchange.Trailer:
			layout = layouts.Trailer
		default:
			messages = append(messages, leaves(item.Document.FirstElement()))
		}
		if err := layout.Root().Schema.NewValidator().Validate(item.Document.FirstElement()).Err(); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func judge(g generated) error {
	drafts, err := Drafts(g.text, byRows)
	if err != nil {
		return err
	}
	if got := howOften.ReplaceAllString(drafts[0].Model.Outline(), ""); got != g.outline {
		return fmt.Errorf("the records are %s, want %s", drafts[0].Model.Outline(), g.outline)
	}
	messages, err := messagesOf(drafts[0], g.text)
	if err != nil {
		return err
	}
	if len(messages) != g.messages {
		return fmt.Errorf("got %d messages, want %d", len(messages), g.messages)
	}
	values := slices.Concat(messages...)
	for _, want := range g.values {
		if !slices.Contains(values, want) {
			return fmt.Errorf("no field holds %q; the first message has %q", want, messages[0])
		}
	}
	whole := byRows
	whole.PerRow = false
	if drafts, err = Drafts(g.text, whole); err != nil {
		return err
	}
	if messages, err = messagesOf(drafts[0], g.text); err != nil || len(messages) != 1 {
		return fmt.Errorf("as one message, got %d: %w", len(messages), err)
	}
	return nil
}

// TestFamilies allows one miss in eight, since a small file may by chance be better read another way.
func TestFamilies(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			missed := 0
			for number := range *filesEach {
				g := f.file(number)
				if err := judge(g); err != nil {
					missed++
					t.Logf("file %d: %v\n%.400s", number, err, strings.ReplaceAll(g.text, "\r", ""))
				}
			}
			t.Logf("%d of %d are right", *filesEach-missed, *filesEach)
			if missed*8 > *filesEach {
				t.Fail()
			}
		})
	}
}
