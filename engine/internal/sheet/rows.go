package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
)

// walk visits some values and all that feed them, each once. It goes into a value's inputs only if visit says so.
func walk(values []*outline.Value, visit func(*outline.Value) bool) {
	seen := map[*outline.Value]bool{}
	var descend func([]*outline.Value)
	descend = func(values []*outline.Value) {
		for _, v := range values {
			if v != nil && !seen[v] {
				seen[v] = true
				if visit(v) {
					descend(v.Inputs)
				}
			}
		}
	}
	descend(values)
}

func (b *builder) addRow(w *outline.Write) {
	if w.IsGroup && w.Loops == nil && w.Gate == nil && w.Pass.Of < 2 && w.Row.Of == 0 && w.Contents == nil {
		return
	}
	row := Row{Kind: Field, Target: w.Path, Loop: describeLoop(w)}
	var labels, named []string
	walk(slices.Concat(w.Contents, []*outline.Value{w.Gate, w.RowGate}, w.UnlessNil), func(v *outline.Value) bool {
		if v.Source != nil {
			row.Sources = appendNew(row.Sources, v.Source.Path)
		}
		for _, path := range append([]string{v.Over, v.Within}, v.Levels...) {
			named = appendNew(named, path)
		}
		for _, label := range v.Labels {
			labels = appendNew(labels, label)
		}
		return true
	})
	for _, path := range row.Sources {
		named = appendNew(named, path)
	}
	names := shortNames(named)
	isFixed := !slices.ContainsFunc(w.Contents, func(v *outline.Value) bool { return passedValue(v).Constant == nil })
	hasText := slices.ContainsFunc(w.Contents, func(v *outline.Value) bool { return !isOwnText(v) })

	row.Rule = b.newWording(names).rule(w)
	row.Condition = b.newWording(names).condition(w)
	if labels != nil {
		row.Rule = strings.TrimPrefix(row.Rule+"\nLabelled in the map: "+strings.Join(labels, "; "), "\n")
	}
	switch {
	case isFixed && (w.Preset != nil || w.Contents != nil):
		row.Kind = Constant
	case w.IsRecord && !hasText, w.IsGroup:
		row.Kind = Record
	}
	b.Rows = append(b.Rows, row)
}

func describeLoop(w *outline.Write) string {
	var lines []string
	for _, loop := range w.Loops {
		if loop.Repeats {
			lines = append(lines, "For each "+loop.Path)
		}
	}
	if w.IsInterleaved {
		lines = append(lines, "Mixed with its siblings, in the order of the source")
	}
	if w.Pass.Of > 1 {
		lines = append(lines, fmt.Sprintf("Pass %d of %d, for %s", w.Pass.Number, w.Pass.Of, lastStep(w.PassOn)))
	}
	if w.Row.Of > 0 {
		lines = append(lines, fmt.Sprintf("Table row %d of %d", w.Row.Number, w.Row.Of))
	}
	return strings.Join(lines, "\n")
}

// rule says what a node holds.
func (p *wording) rule(w *outline.Write) string {
	var lines []string
	switch {
	case w.IsGroup && w.Contents == nil:
		lines = append(lines, "The group of nodes that follows")
	case w.Type != "":
		lines = append(lines, "Has the type "+w.Type+" (xsi:type)")
	}
	for i, content := range w.Contents {
		line := p.content(content)
		// A node that gathers its links is written anyway, so their conditions belong to its rule.
		if !w.IsForOneLink {
			if test := p.allOf(p.conditionsOf(content)); test != always {
				line += ", only if " + test.text
			}
		}
		if i > 0 {
			line = "And also: " + line
		}
		lines = append(lines, line)
	}
	switch {
	case w.Preset != nil && w.IsDefault:
		lines = append(lines, "The schema's default or fixed value: "+quoted(*w.Preset))
	case w.Preset != nil:
		lines = append(lines, "Constant: "+quoted(*w.Preset))
	}
	if w.CarriesNil {
		lines = append(lines, "Nil (xsi:nil) if the source is nil")
	}
	return p.afterSteps(strings.Join(lines, "\n"), "Result: ")
}

// content words one link into a node.
func (p *wording) content(v *outline.Value) string {
	switch passed := passedValue(v); {
	case v.Is(functoid.NilValue):
		return "Nil (xsi:nil)"
	case v.Is(functoid.MassCopy):
		return "Copy of the attributes and child elements of " + p.every(v.Inputs[0].Source)
	case v.Script != nil && v.Script.IsXSLT():
		p.ownXPath = append(p.ownXPath, v.Script.Text)
		return "Whatever " + p.scriptName(v.Script) + " writes" + p.given(v)
	case passed.Constant != nil:
		return "Constant: " + quoted(*passed.Constant)
	case passed.Source != nil && !passed.Source.IsName && !isOwnText(passed):
		return "Copy of " + p.value(passed).text
	}
	return p.value(v).capitalised()
}

// every names a source of which each occurrence is taken.
func (p *wording) every(s *outline.Source) string {
	if s.IsFirst {
		return "every " + p.names[s.Path]
	}
	return p.names[s.Path]
}

// isOwnText knows a link from a record with child elements, which mostly serves to make a loop.
func isOwnText(v *outline.Value) bool {
	return v.Source != nil && v.Source.HoldsElements && !v.Source.IsName && !v.Source.IsAllText
}

// conditionsOf returns the tests that must hold for a link to give its target anything.
func (p *wording) conditionsOf(content *outline.Value) []phrase {
	tests := p.guardsOf(content)
	if content.Is(functoid.NilValue) && len(content.Inputs) > 0 {
		tests = append(tests, p.exactlyTrue(content.Inputs[0]))
	}
	return tests
}

// condition says when a node is written, within its loops.
func (p *wording) condition(w *outline.Write) string {
	var tests []phrase
	for _, loop := range w.Loops {
		if !loop.Repeats {
			tests = append(tests, phrase{text: loop.Path + " is present", kind: clause})
		}
	}
	if w.RowGate != nil {
		tests = append(tests, p.guardsOf(w.RowGate)...)
		tests = append(tests, p.isFilled(w.RowGate))
	}
	if w.Gate != nil {
		tests = append(tests, p.guardsOf(w.Gate)...)
		tests = append(tests, p.test(w.Gate, true))
	}
	for _, nilValue := range w.UnlessNil {
		if len(nilValue.Inputs) == 0 {
			tests = append(tests, never)
		} else {
			tests = append(tests, p.comparedWithTrue(nilValue.Inputs[0], false))
		}
	}
	if w.Optional != "" {
		tests = append(tests, phrase{text: p.names[w.Optional] + " is present", kind: clause})
	}
	if w.IsForOneLink {
		tests = append(tests, p.conditionsOf(w.Contents[0])...)
	}
	switch all := p.allOf(tests); all {
	case always:
		return ""
	case never:
		return "Never written"
	default:
		return p.afterSteps("Only if "+all.text, "")
	}
}
