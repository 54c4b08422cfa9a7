package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
)

// A chain of functoids is worded from the inside out. A short phrase stands inside the next in brackets. One that is
// long, or has brackets of its own, becomes a numbered step, and the next phrase refers to that. So no line needs a second
// reading, and a value that is used many times is spelled out once.

// longestBracket is the length in characters beyond which a phrase becomes a step.
const longestBracket = 60

// phrase is the words for a value or for a test.
type phrase struct {
	text string
	kind phraseKind
	// startsWithName is true if the first word is the user's, and so keeps its case.
	startsWithName bool
	hasBrackets    bool
}

type phraseKind uint8

const (
	// An atom is a name or a constant, and needs no brackets.
	atom phraseKind = iota
	compound
	// A clause is one test. A conjunction and a disjunction join several.
	clause
	conjunction
	disjunction
)

// The tests whose outcome is known.
var (
	always = phrase{text: "always", kind: clause}
	never  = phrase{text: "never", kind: clause}
)

func (p phrase) capitalised() string {
	if p.startsWithName {
		return p.text
	}
	return strings.ToUpper(p.text[:1]) + p.text[1:]
}

// wording words the values of one cell.
type wording struct {
	*builder
	// names holds the short name of each path.
	names map[string]string
	steps []string
	// stepOf holds the number of the step that has a text.
	stepOf map[string]int
	// These remember the answers of value and test.
	values map[*outline.Value]phrase
	tests  map[question]phrase
	// brackets counts those written, which tells a phrase whether it has any.
	brackets int
}

// question asks for the words that say that a logical functoid holds, or that it does not.
type question struct {
	*outline.Value
	holds bool
}

func (b *builder) newWording(names map[string]string) *wording {
	return &wording{builder: b, names: names, stepOf: map[string]int{}, values: map[*outline.Value]phrase{}, tests: map[question]phrase{}}
}

// afterSteps puts the steps in front of the text that refers to them.
func (p *wording) afterSteps(text, lead string) string {
	if p.steps == nil {
		return text
	}
	return strings.Join(p.steps, "\n") + "\n" + lead + text
}

// step returns the name of the step that has a text.
func (p *wording) step(text string) string {
	if p.stepOf[text] == 0 {
		p.stepOf[text] = len(p.steps) + 1
		p.steps = append(p.steps, fmt.Sprintf("Step %d: %s", len(p.steps)+1, text))
	}
	return fmt.Sprint("step ", p.stepOf[text])
}

// passedValue looks through the functoids that pass their last input on: a String Concatenate that has no other, and
// value mappings, whose conditions guardsOf words.
func passedValue(v *outline.Value) *outline.Value {
	for isMapping(v) || v.Is(functoid.Compute) && v.Functoid.Function == "StringConcat" && len(v.Inputs) == 1 {
		v = v.Inputs[len(v.Inputs)-1]
	}
	return v
}

func isMapping(v *outline.Value) bool {
	return v.Is(functoid.ValueMapping) || v.Is(functoid.Flattening)
}

func isLogical(v *outline.Value) bool {
	return v.Functoid != nil && v.Functoid.Category == functoid.Logical
}

// value words a value in full.
func (p *wording) value(v *outline.Value) phrase {
	v = passedValue(v)
	result, known := p.values[v]
	if !known {
		result = p.measured(func() phrase { return p.describe(v) })
		p.values[v] = result
	}
	return result
}

// measured notes whether a phrase has brackets. Those that have gone into a step do not count.
func (p *wording) measured(word func() phrase) phrase {
	outer := p.brackets
	result := word()
	if result != always && result != never {
		result.hasBrackets = result.hasBrackets || p.brackets > outer
	}
	p.brackets = outer
	return result
}

// operand words a value inside the phrase of another.
func (p *wording) operand(v *outline.Value) string {
	switch inner := p.value(v); {
	case inner.kind == atom:
		return inner.text
	case inner.hasBrackets || utf8.RuneCountInString(inner.text) > longestBracket:
		return p.step(inner.capitalised())
	default:
		p.brackets++
		return "(" + inner.text + ")"
	}
}

// number is operand for a place where a constant is read as a number.
func (p *wording) number(v *outline.Value) string {
	if constant := passedValue(v).Constant; constant != nil && isPlainNumber(*constant) {
		return *constant
	}
	return p.operand(v)
}

func each(values []*outline.Value, word func(*outline.Value) string) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = word(v)
	}
	return texts
}

// guardsOf returns the conditions of the value mappings that feed a value, since each decides whether it is written at
// all. Those before a cumulative functoid only pick its items.
func (p *wording) guardsOf(v *outline.Value) (guards []phrase) {
	walk([]*outline.Value{v}, func(v *outline.Value) bool {
		if isMapping(v) {
			guards = append(guards, p.exactlyTrue(v.Inputs[0]))
		}
		return !v.Is(functoid.Cumulative)
	})
	return slices.DeleteFunc(guards, func(guard phrase) bool { return guard == always })
}

func (p *wording) allOf(tests []phrase) phrase { return p.join(tests, conjunction) }

// join puts and or or between tests, and drops those that cannot change the outcome.
func (p *wording) join(tests []phrase, kind phraseKind) phrase {
	neutral, decisive, word := always, never, " and "
	if kind == disjunction {
		neutral, decisive, word = never, always, " or "
	}
	var kept []phrase
	for _, test := range tests {
		if test == decisive {
			return decisive
		}
		if test != neutral && !slices.ContainsFunc(kept, func(other phrase) bool { return other.text == test.text }) {
			kept = append(kept, test)
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	const longestTest = 3 * longestBracket
	joined := phrase{kind: kind}
	var texts []string
	for _, test := range kept {
		isMixed := test.kind != clause && test.kind != kind
		switch {
		case len(test.text) > longestTest || isMixed && test.hasBrackets:
			texts = append(texts, p.step("Whether "+test.text)+" holds")
		case isMixed:
			texts = append(texts, "("+test.text+")")
			joined.hasBrackets = true
		default:
			texts = append(texts, test.text)
			joined.hasBrackets = joined.hasBrackets || test.hasBrackets
		}
	}
	joined.text = strings.Join(texts, word)
	return joined
}
