package clue

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// method is what the text of a C# method suggests about its arguments.
type method struct {
	parameters []parameter
	// tests holds, for each statement that has both, the constants that follow a parameter.
	tests [][]use
	// constants are all that it has, and names all the identifiers, some of which are the methods that it calls.
	constants, names []string
}

type parameter struct {
	name       string
	form       Form
	dateFormat string
}

// use is a constant that a statement has beside a parameter.
type use struct {
	parameter int
	constant  string
}

var csharpToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|@"[^"]*(?:""[^"]*)*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\d+(?:\.\d+)?|[\pL_][\pL\d_]*|\S`)

// outsideMethods is the name under which the initial values of a script's fields are kept.
const outsideMethods = ""

// readScript adds the methods of a script. Of overloads it keeps the first.
func readScript(text string, methods map[string]*method) {
	tokens := slices.DeleteFunc(csharpToken.FindAllString(text, -1), func(token string) bool {
		return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
	})
	if methods[outsideMethods] == nil {
		methods[outsideMethods] = new(method)
	}
	for at := 0; at < len(tokens); at++ {
		if constant, ok := constantOf(tokens[at]); ok {
			methods[outsideMethods].constants = add(methods[outsideMethods].constants, constant)
		}
		// A heading is a type, a name, a list in brackets and then a brace.
		if at < 2 || tokens[at] != "(" || tokens[at-2] == "new" {
			continue
		}
		listEnd := closing(tokens, at, "(", ")")
		if listEnd+1 >= len(tokens) || tokens[listEnd+1] != "{" {
			continue
		}
		bodyEnd := closing(tokens, listEnd+1, "{", "}")
		if name := tokens[at-1]; methods[name] == nil {
			methods[name] = readMethod(tokens[at+1:listEnd], tokens[listEnd+2:bodyEnd])
		}
		at = bodyEnd
	}
}

// closing returns the index of the bracket that closes the one at start, or the number of tokens.
func closing(tokens []string, start int, opener, closer string) int {
	depth := 0
	for at := start; at < len(tokens); at++ {
		switch tokens[at] {
		case opener:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return at
		}
	}
	return len(tokens)
}

func constantOf(token string) (string, bool) {
	switch {
	case strings.HasPrefix(token, `@"`):
		return strings.ReplaceAll(token[2:len(token)-1], `""`, `"`), true
	case isQuoted(token):
		if unquoted, err := strconv.Unquote(token); err == nil {
			return unquoted, true
		}
		return token[1 : len(token)-1], true
	}
	return token, isNumeral(token)
}

// formOfWord returns the form that the name of a type or of a conversion asks for.
func formOfWord(word string) Form {
	switch strings.TrimPrefix(strings.ToLower(word), "to") {
	case "int", "long", "short", "int16", "int32", "int64", "uint", "byte":
		return Integer
	case "double", "decimal", "float", "single":
		return Number
	case "bool", "boolean":
		return Boolean
	case "datetime":
		return Date
	}
	return Unknown
}

var dateFormat = regexp.MustCompile(`^[yMdHhmsftzKT'Z :./-]*(yy|MM|dd|HH)[yMdHhmsftzKT'Z :./-]*$`)

// IsDateFormat reports whether a constant looks like one of .NET's formats for dates.
func IsDateFormat(constant string) bool { return dateFormat.MatchString(constant) }

func readMethod(list, body []string) *method {
	m := new(method)
	// standsFor holds the parameter that a name stands for: its own, or that from which a local was assigned.
	standsFor := map[string]int{}
	for at := 1; at < len(list); at++ {
		if at+1 == len(list) || list[at+1] == "," {
			standsFor[list[at]] = len(m.parameters)
			m.parameters = append(m.parameters, parameter{name: list[at], form: formOfWord(list[at-1])})
		}
	}
	switched := -1
	for len(body) > 0 {
		end := slices.IndexFunc(body, func(token string) bool { return oneOf(token, "; { }") })
		if end < 0 {
			end = len(body)
		}
		switched = m.readStatement(body[:end], standsFor, switched)
		body = body[min(end+1, len(body)):]
	}
	return m
}

// readStatement takes and returns the parameter of the latest switch, or -1.
func (m *method) readStatement(tokens []string, standsFor map[string]int, switched int) int {
	var uses []use
	latest := -1
	for at, token := range tokens {
		constant, isConstant := constantOf(token)
		index, isParameter := standsFor[token]
		switch {
		case isConstant:
			m.constants = add(m.constants, constant)
			if at > 0 && tokens[at-1] == "case" && switched >= 0 {
				m.tests = append(m.tests, []use{{switched, constant}})
			} else if latest >= 0 && isTested(tokens, at) {
				uses = append(uses, use{latest, constant})
			}
		case isParameter:
			latest = index
			m.noteConversion(index, tokens[:at], tokens[at:])
		case unicode.IsLetter(rune(token[0])):
			m.names = add(m.names, token)
		}
	}
	if uses != nil {
		m.tests = append(m.tests, uses)
	}
	if assignment := slices.Index(tokens, "="); latest >= 0 && assignment > 0 && !slices.Contains(tokens[:assignment], "(") {
		if _, isKnown := standsFor[tokens[assignment-1]]; !isKnown {
			standsFor[tokens[assignment-1]] = latest
		}
	}
	if slices.Contains(tokens, "switch") {
		return latest
	}
	return switched
}

// isTested reports whether the constant at an index is compared with what stands before it.
func isTested(tokens []string, at int) bool {
	if at < 2 {
		return false
	}
	operator := tokens[at-2] + tokens[at-1]
	return oneOf(operator, "== != <= >= Equals( Contains( StartsWith( EndsWith( IndexOf( CompareTo(") || oneOf(tokens[at-1], "< >")
}

// noteConversion looks for Convert.ToInt32(parameter), DateTime.ParseExact(parameter, format) and their like.
func (m *method) noteConversion(index int, before, after []string) {
	const callLength = 4 // a class, a dot, a method and a bracket
	if len(before) < callLength || before[len(before)-1] != "(" {
		return
	}
	class, called := before[len(before)-callLength], before[len(before)-2]
	p := &m.parameters[index]
	switch {
	case strings.Contains(called, "Parse"):
		p.form = max(p.form, formOfWord(class))
	case class == "Convert" || class == "XmlConvert":
		p.form = max(p.form, formOfWord(called))
	}
	for _, token := range after {
		if constant, ok := constantOf(token); ok && p.dateFormat == "" && strings.HasSuffix(called, "Exact") && IsDateFormat(constant) {
			p.dateFormat = constant
		}
	}
}

// callMethod adds what a method suggests to the clue of its call.
func (p *parser) callMethod(found *Clue, m *method, args []*Clue) {
	found.Constants = add(found.Constants, p.constantsOf(m, map[*method]bool{})...)
	found.Constants = add(found.Constants, p.methods[outsideMethods].constants...)
	p.inScripts = add(p.inScripts, found.Constants...)
	for i, arg := range args[:min(len(args), len(m.parameters))] {
		p.expect(arg.Fields, m.parameters[i].form)
		for _, name := range arg.Fields {
			if format := m.parameters[i].dateFormat; format != "" {
				p.field(name).DateFormat = format
			}
		}
	}
	for _, uses := range m.tests {
		test := new(Clue)
		for _, u := range uses {
			if u.parameter < len(args) {
				test.Fields = add(test.Fields, args[u.parameter].Fields...)
				test.Constants = add(test.Constants, u.constant)
				pairUp(test, args[u.parameter].Fields, []string{u.constant})
			}
		}
		found.Pairs = add(found.Pairs, test.Pairs...)
		if p.isKeeping {
			p.keep(test)
		}
	}
}

// constantsOf returns the constants of a method and of all that it calls.
func (p *parser) constantsOf(m *method, visited map[*method]bool) []string {
	visited[m] = true
	constants := slices.Clone(m.constants)
	for _, name := range m.names {
		if called := p.methods[name]; called != nil && !visited[called] {
			constants = add(constants, p.constantsOf(called, visited)...)
		}
	}
	return constants
}
