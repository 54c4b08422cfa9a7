package schema

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Drawer lends the sample generator's knowledge to a caller that shapes documents itself. It is for one goroutine.
type Drawer struct {
	g generator
	// scope is an element with no prefixes, against which a QName is checked.
	scope    xmldoc.Node
	patterns map[string]*pattern
}

// NewDrawer returns a drawer for documents with some roots, of which there may be none.
func NewDrawer(random *rand.Rand, roots ...*Element) *Drawer {
	tree := new(xmldoc.Tree)
	tree.OpenDocument()
	d := &Drawer{g: generator{random: random, suitable: map[string][]string{}}, scope: tree.Open(xmldoc.NewName("", "", "scope")), patterns: map[string]*pattern{}}
	heights := map[*Type]int{}
	for _, root := range roots {
		d.g.schema = root.Schema
		d.g.measure(root)
		maps.Copy(heights, d.g.heights)
	}
	d.g.heights = heights
	return d
}

// HoldsText reports whether an element of the type may have text.
func (t *Type) HoldsText() bool { return t.text != nil || t.Mixed || t.isAnyType() }

// MaxLength returns the most characters that a text of the type may have. The type may be nil.
func (t *Type) MaxLength() int { return t.textRules().maxLength }

// textRules takes any text for a type that is unknown or has no rules for it.
func (t *Type) textRules() *simple {
	if t == nil || t.text == nil {
		return builtinType("string").text
	}
	return t.text
}

// Accepts reports whether a text is a value of a type, which may be nil.
func (d *Drawer) Accepts(t *Type, text string) bool {
	rules := t.textRules()
	if rules.plain {
		return true
	}
	d.g.scratch = d.g.scratch[:0]
	_, result := d.g.check(rules, text, d.scope)
	return result == accepted
}

// Draw returns a value of a type for a field with a name, or "" if it finds none.
func (d *Drawer) Draw(name string, t *Type) string {
	// Later attempts are more varied, so starting among them spreads the values.
	const spread = 8
	f := field{name: name, rules: t.textRules()}
	for attempt := d.g.random.IntN(spread); attempt < attempts; attempt++ {
		text := d.g.guess(f, f.rules, attempt)
		if d.Accepts(t, text) {
			return text
		}
	}
	return ""
}

// Matching returns a text that a regular expression is likely to match, or "" if the expression cannot be read.
func (d *Drawer) Matching(expression string) string {
	p, isKnown := d.patterns[expression]
	if !isKnown {
		parsed, err := parsePattern(expression)
		if err == nil && parsed.lacking == "" {
			p = parsed
		}
		d.patterns[expression] = p
	}
	if p == nil {
		return ""
	}
	const mostRepeats = 6
	var text strings.Builder
	d.g.spell(&text, p.root, 1+d.g.random.IntN(mostRepeats))
	return text.String()
}

// Height returns the least depth of one occurrence of a particle, and whether any occurrence is finite.
func (d *Drawer) Height(p *Particle) (height int, isFinite bool) {
	height = d.g.height(p)
	return height, height < endless
}

// Variant is an element that can appear for a declaration, with the type that it then has.
type Variant struct {
	Element *Element
	Type    *Type
}

// Variants returns all that can appear for a declaration. The first has the shallowest instance, or is the declaration itself.
func (d *Drawer) Variants(declared *Element) []Variant {
	best, _ := d.g.shallowest(declared)
	all := []Variant{{cmp.Or(best.Element, declared), cmp.Or(best.typ, declared.Type)}}
	for _, e := range declared.withSubstitutes() {
		for _, t := range e.Type.concrete() {
			isPossible := !e.Abstract && t.fault == nil && d.g.heights[t] < endless && t.derivesFrom(e.Type, e.blocked|e.Type.block)
			if isPossible && (Variant{e, t}) != all[0] {
				all = append(all, Variant{e, t})
			}
		}
	}
	return all
}
