package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

var quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// mask hides whatever a diagnostic quotes of the input, and keeps its shape, if any property is sensitive.
// Where parsing failed, nobody knows which values are the sensitive ones.
func (r *Run) mask(d *diag.Diagnostic) {
	if !r.plan.catalog.HasSensitive() {
		return
	}
	if r.inputNames[d.File] {
		d.Excerpt = shapeOf(d.Excerpt)
	}
	d.Mask()
	d.Message = quotedText().ReplaceAllStringFunc(d.Message, shapeOf)
	for i := range d.Notes {
		d.Notes[i].Text = quotedText().ReplaceAllStringFunc(d.Notes[i].Text, shapeOf)
	}
}

func shapeOf(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return '*'
		}
		return c
	}, text)
}

// reveals reports whether text holds the value of a sensitive property.
func reveals(text string, properties property.List) bool {
	return slices.ContainsFunc(properties, func(p property.Property) bool {
		return p.Sensitive && p.Value != "" && strings.Contains(text, p.Value)
	})
}
