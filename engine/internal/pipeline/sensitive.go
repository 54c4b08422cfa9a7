package pipeline

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// mask keeps only the shape of whatever a diagnostic quotes of the input, if any property is sensitive.
// It cannot be more choosy: where parsing failed, or after a map, nobody knows which values are the sensitive ones.
func (r *Run) mask(d *diag.Diagnostic) {
	if !r.hasSensitive {
		return
	}
	if r.inputNames[d.File] {
		d.Excerpt = diag.Shape(d.Excerpt)
	}
	d.Mask()
}

// dependsOnSecret reports whether an expression would give another value if the message's sensitive values were hidden.
func dependsOnSecret(expr *xpath.Expr, m *Message, value string) bool {
	var replacements []string
	for _, p := range m.Properties {
		if p.Sensitive && p.Value != "" {
			replacements = append(replacements, p.Value, diag.Shape(p.Value))
		}
	}
	if len(replacements) == 0 {
		return false
	}
	hide := strings.NewReplacer(replacements...)
	hidden := new(xmldoc.Tree).CopyDocument(m.Document, func(node xmldoc.Node) (string, bool) {
		if node.FirstElement().Valid() {
			return "", false
		}
		return hide.Replace(node.Text()), true
	})
	without, err := expr.String(&xpath.Context{}, hidden)
	return err != nil || without != value
}
