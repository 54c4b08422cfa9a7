package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
	"github.com/debatch/debatch/engine/internal/secrets"
)

// patterns words the functoids that take a fixed number of inputs, by their functions. {1} is the first input, and {#1}
// is that input read as a number.
var patterns = map[string]string{
	"StringFind":      "the position of {2} in {1}, or 0 if it is not there",
	"StringLeft":      "the first {#2} characters of {1}",
	"StringRight":     "the last {#2} characters of {1}",
	"StringSubstring": "characters {#2} to {#3} of {1}",
	"StringSize":      "the length of {1}",
	"StringTrimLeft":  "{1} without leading spaces",
	"StringTrimRight": "{1} without trailing spaces",
	"StringUpperCase": "{1} in upper case",
	"StringLowerCase": "{1} in lower case",

	"MathAbs":    "{#1} without its sign",
	"MathInt":    "{#1} rounded down to a whole number",
	"MathMod":    "the remainder of {#1} ÷ {#2}",
	"MathSqrt":   "the square root of {#1}",
	"MathDivide": "{#1} ÷ {#2}",

	"DateAddDays":         "the date {1} plus {#2} days, as YYYY-MM-DD",
	"DateCurrentDate":     "today's date, as YYYY-MM-DD",
	"DateCurrentTime":     "the present local time, as hh:mm:ss",
	"DateCurrentDateTime": "the present local date and time, as YYYY-MM-DDThh:mm:ss",

	"ConvertAsc": "the code of the first character of {1}",
	"ConvertChr": "the ASCII character with the code {#1}",
	"ConvertHex": "{#1} in hexadecimal",
	"ConvertOct": "{#1} in octal",

	"SciArcTan": "the arc tangent of {#1}, in radians",
	"SciCos":    "the cosine of {#1} radians",
	"SciSin":    "the sine of {#1} radians",
	"SciTan":    "the tangent of {#1} radians",
	"SciExp":    "the number e to the power {#1}",
	"SciLog":    "the natural logarithm of {#1}",
	"SciExp10":  "10 to the power {#1}",
	"SciLog10":  "the logarithm of {#1} to base 10",
	"SciPow":    "{#1} to the power {#2}",
	"SciLogn":   "the logarithm of {#1} to base {#2}",
}

// ours is a phrase that starts with a word of the sheet's, and theirs one that starts with an operand.
func ours(text string) phrase { return phrase{text: text, kind: compound} }

func (p *wording) theirs(first *outline.Value, text string) phrase {
	isStep := strings.HasPrefix(text, "step ") && p.value(first).kind != atom
	return phrase{text: text, kind: compound, startsWithName: !isStep && (p.value(first).startsWithName || p.value(first).kind != atom)}
}

// describe words a value that is not a value mapping.
func (p *wording) describe(v *outline.Value) phrase {
	switch {
	case v.Constant != nil:
		text := quoted(secrets.MaskText(*v.Constant))
		return phrase{text: text, startsWithName: strings.HasPrefix(text, "“")}
	case v.Source != nil:
		return p.source(v.Source)
	case v.Functoid == nil:
		return ours("the result of the third-party functoid " + strings.TrimPrefix(v.Name, "Functoid ") + p.given(v))
	case isLogical(v):
		return p.trueOrFalse(v)
	}
	switch v.Functoid.Role {
	case functoid.Compute:
		return p.computed(v)
	case functoid.Cumulative:
		return p.gathered(v)
	case functoid.Script:
		return ours("the result of " + p.scriptName(v.Script) + p.given(v))
	case functoid.RecordCount:
		return ours("the number of " + p.names[v.Inputs[0].Source.Path] + " in the whole message")
	case functoid.Iteration:
		if v.Over == "" {
			return ours("the number 1, as no loop counts here")
		}
		return ours("the position of this " + p.names[v.Over] + ", counting from 1")
	case functoid.Index:
		return p.indexed(v)
	case functoid.XPath:
		p.ownXPath = append(p.ownXPath, v.Expression)
		return ours("the value of the XPath " + v.Expression)
	case functoid.ValueExtractor, functoid.ErrorReturn:
		return p.lookedUp(v)
	}
	return ours("the result of " + v.Name + p.given(v))
}

func (p *wording) source(s *outline.Source) phrase {
	if s.IsName {
		return phrase{text: "the name " + quoted(localName(s.Path))}
	}
	switch {
	case s.IsAllText:
		return phrase{text: "all the text inside " + p.occurrence(s)}
	case s.HoldsElements:
		p.note("The own text of a record is what stands between its child elements, which is seldom more than white space. A link copies no children.")
		return phrase{text: "the own text of " + p.occurrence(s)}
	}
	return phrase{text: p.occurrence(s), startsWithName: !s.IsFirst}
}

// occurrence names a source node, and says which one is meant if no loop does.
func (p *wording) occurrence(s *outline.Source) string {
	if !s.IsFirst {
		return p.names[s.Path]
	}
	p.note("“The first occurrence” marks a source that may repeat where no loop runs over it. The others are not read there.")
	return "the first occurrence of " + p.names[s.Path]
}

func (p *wording) trueOrFalse(v *outline.Value) phrase {
	switch test := p.test(v, true); test {
	case always:
		return phrase{text: "“true”", startsWithName: true}
	case never:
		return phrase{text: "“false”", startsWithName: true}
	default:
		return phrase{text: "“true” if " + test.text + ", otherwise “false”", kind: compound, startsWithName: true, hasBrackets: test.hasBrackets}
	}
}

func (p *wording) computed(v *outline.Value) phrase {
	inputs := v.Inputs
	if strings.HasPrefix(v.Functoid.Function, "Math") || strings.HasPrefix(v.Functoid.Function, "Sci") {
		p.note("Arithmetic gives empty text if an input is empty or not a number, or if there is no result, as for a division by zero. " +
			"It keeps 15 significant digits and writes no trailing zeros.")
	}
	switch function := v.Functoid.Function; function {
	case "StringConcat":
		return p.concatenated(inputs)
	case "MathAdd", "MathSubtract", "MathMultiply":
		if len(inputs) == 1 {
			return p.theirs(inputs[0], p.number(inputs[0])+" as a number")
		}
		sign := map[string]string{"MathAdd": " + ", "MathSubtract": " − ", "MathMultiply": " × "}[function]
		return p.theirs(inputs[0], strings.Join(each(inputs, p.number), sign))
	case "MathMax":
		return ours("the largest of " + list(each(inputs, p.number), "and"))
	case "MathMin":
		return ours("the smallest of " + list(each(inputs, p.number), "and"))
	case "MathRound":
		p.note("Rounding takes a half to the even digit, so 2.5 gives 2 and 3.5 gives 4.")
		if len(inputs) == 1 || p.number(inputs[1]) == "0" {
			return p.fill("{#1} rounded to a whole number", inputs)
		}
		return p.fill("{#1} rounded to {#2} decimal places", inputs)
	case "Assert":
		result := p.operand(inputs[2])
		return p.theirs(inputs[2], result+", but the message fails with "+p.operand(inputs[1])+" unless "+p.test(inputs[0], true).text)
	default:
		return p.fill(patterns[function], inputs)
	}
}

// fill puts the inputs into a pattern. A noun after the number 1 loses its plural.
func (p *wording) fill(pattern string, inputs []*outline.Value) phrase {
	place := regexp.MustCompile(`\{(#?)(\d)\}( characters| days| decimal places)?`)
	text := place.ReplaceAllStringFunc(pattern, func(found string) string {
		parts := place.FindStringSubmatch(found)
		input, noun := inputs[parts[2][0]-'1'], parts[3]
		if parts[1] == "" {
			return p.operand(input) + noun
		}
		number := p.number(input)
		switch {
		case number == "1" && noun == " characters":
			return "character"
		case number == "1":
			noun = strings.TrimSuffix(noun, "s")
		}
		return number + noun
	})
	if strings.HasPrefix(pattern, "{") {
		return p.theirs(inputs[0], text)
	}
	return ours(text)
}

func (p *wording) concatenated(inputs []*outline.Value) phrase {
	texts := each(inputs, p.operand)
	if len(texts) == 2 {
		return p.theirs(inputs[0], texts[0]+" followed by "+texts[1])
	}
	return p.theirs(inputs[0], list(texts, "and")+", joined in that order")
}

func (p *wording) gathered(v *outline.Value) phrase {
	lead := map[string]string{
		"CumulativeSum": "the sum of ", "CumulativeAvg": "the average of ", "CumulativeMin": "the minimum of ", "CumulativeMax": "the maximum of ", "": "the joined text of ",
	}[v.Functoid.Function]
	if v.Functoid.Function != "" {
		p.note("A sum, average, minimum or maximum skips what is not a number, and is empty if nothing is left.")
	}
	item := v.Inputs[0]
	text := lead + p.number(item)
	switch source := passedValue(item).Source; {
	case v.Over == "":
		text += ", which is a single value"
	case source != nil && source.Path == v.Over:
		text = lead + "every " + p.names[v.Over]
	default:
		text += " over every " + p.names[v.Over]
	}
	if v.Within != "" {
		text += " in this " + p.names[v.Within]
	} else if v.Over != "" {
		text += " in the message"
	}
	if guards := p.guardsOf(item); guards != nil {
		text += " for which " + p.allOf(guards).text
	}
	return ours(text)
}

func (p *wording) indexed(v *outline.Value) phrase {
	source := v.Inputs[0].Source
	if len(v.Levels) == 0 {
		return p.source(source)
	}
	var levels []string
	for i, level := range v.Levels {
		index := p.number(v.Inputs[i+1])
		if number, err := strconv.Atoi(index); err == nil {
			index = strconv.Itoa(max(number, 1))
		}
		levels = append(levels, p.names[level]+" number "+index)
	}
	if v.Levels[0] != source.Path {
		levels = append([]string{p.names[source.Path]}, levels...)
	}
	return phrase{text: strings.Join(levels, " of "), kind: compound, startsWithName: true}
}

func (p *wording) lookedUp(v *outline.Value) phrase {
	lookup := v.Inputs[0]
	if !lookup.Is(functoid.DatabaseLookup) {
		return ours("the result of " + v.Name + p.given(v))
	}
	// The connection string is left out, as it may hold a password.
	row := fmt.Sprintf("the first row of the database table %s whose %s is %s", p.operand(lookup.Inputs[2]), p.operand(lookup.Inputs[3]), p.operand(lookup.Inputs[0]))
	if v.Is(functoid.ErrorReturn) {
		return ours("the error, if any, from looking for " + row)
	}
	return ours("the column " + p.operand(v.Inputs[1]) + " of " + row)
}

func (p *wording) scriptName(s *outline.Script) string {
	switch {
	case s.IsExternal():
		assembly, _, _ := strings.Cut(s.Assembly, ",")
		return strings.TrimSuffix(s.Entry+" in the external assembly "+assembly, " ")
	case s.Entry == "":
		return fmt.Sprint("Script ", p.numbers[s])
	}
	return fmt.Sprint(s.Entry, " in Script ", p.numbers[s])
}

// given lists the inputs of code whose working the sheet cannot tell.
func (p *wording) given(v *outline.Value) string {
	if len(v.Inputs) == 0 {
		return ""
	}
	return ", given " + list(each(v.Inputs, p.operand), "and")
}
