package clue

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

var xpathToken = regexp.MustCompile(`"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|\$?[\pL_][\pL\d_.-]*(?::[\pL_*][\pL\d_.-]*)?|//|::|\.\.|[!<>]=|\S`)

// expression reads XPath, and returns all that flows into its value.
func (r *reader) expression(text string, context []string) *Clue {
	p := &parser{reader: r, tokens: xpathToken.FindAllString(text, -1)}
	whole := new(Clue)
	for len(p.tokens) > 0 {
		whole.merge(p.operation(context))
		p.next() // a stray bracket or comma
	}
	if r.isKeeping {
		r.keep(whole)
	}
	return whole
}

// parser walks the tokens of one expression. It knows brackets, calls and paths, but no precedence beyond "and" and "or".
type parser struct {
	*reader
	tokens []string
	// isAttribute says that the next name follows an @.
	isAttribute bool
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) next() string {
	token := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func oneOf(token, list string) bool { return slices.Contains(strings.Fields(list), token) }

// operation reads operands and operators up to a comma or a closing bracket.
func (p *parser) operation(context []string) *Clue {
	// A term is what lies between one "and" or "or" and the next.
	whole, term := new(Clue), new(Clue)
	var compares bool
	var form Form
	endTerm := func() {
		if compares {
			pairUp(term, term.Fields, term.Constants)
		}
		p.expect(term.Fields, form)
		whole.merge(term)
		term = new(Clue)
		compares = false
		form = Unknown
	}
	for !oneOf(p.peek(), ", ) ]") && p.peek() != "" {
		term.merge(p.path(context))
		switch operator := p.peek(); {
		case oneOf(operator, "and or"):
			endTerm()
		case oneOf(operator, "= !="):
			compares = true
		case oneOf(operator, "< > <= >="):
			compares = true
			form = Number
		case oneOf(operator, "+ - * div mod"):
			form = Number
		case operator != "|":
			continue
		}
		p.next()
	}
	endTerm()
	return whole
}

// pairUp notes that fields are tested against constants. With many fields, it is not known which meets which.
func pairUp(c *Clue, fields, constants []string) {
	const mostFields = 3
	if len(fields) > mostFields {
		return
	}
	for _, field := range fields {
		for _, constant := range constants {
			c.Pairs = add(c.Pairs, Pair{field, constant})
		}
	}
}

// path reads one operand with its steps and predicates. Its fields are those of the last step. A predicate is a clue of
// its own, but its pairs go along, as they must hold for the path to select anything.
func (p *parser) path(context []string) *Clue {
	found := &Clue{Fields: slices.Clone(context)}
	if p.peek() == "/" {
		found.Fields = []string{Document}
	}
	for {
		p.step(found, context)
		for p.peek() == "[" {
			p.next()
			p.predicate(found)
			p.next()
		}
		if !oneOf(p.peek(), "/ // ::") {
			return found
		}
		p.Roams = p.Roams || p.peek() == "//"
		p.next()
	}
}

func (p *parser) predicate(found *Clue) {
	// BizTalk's own paths name each step as *[local-name()='Name'].
	if t := p.tokens; len(t) > 4 && oneOf(t[0], "local-name name") && t[2] == ")" && t[3] == "=" && isQuoted(t[4]) {
		found.Fields = []string{localOf(t[4][1 : len(t[4])-1])}
		p.field(found.Fields[0])
		p.tokens = t[5:]
		p.operation(nil)
		return
	}
	test := p.operation(found.Fields)
	found.Pairs = add(found.Pairs, test.Pairs...)
	if p.isKeeping {
		p.keep(test)
	}
}

func isQuoted(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }

func isNumeral(token string) bool {
	digits := strings.TrimPrefix(token, ".")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}

// step reads one step, and changes what the path has found so far.
func (p *parser) step(found *Clue, context []string) {
	if oneOf(p.peek(), "/ // , ) ]") || p.peek() == "" {
		return
	}
	token := p.next()
	switch {
	case token == "@", token == "-":
		p.isAttribute = token == "@"
		p.step(found, context)
		p.isAttribute = false
	case isQuoted(token):
		*found = Clue{Constants: []string{token[1 : len(token)-1]}}
		p.Constants[found.Constants[0]] = true
	case isNumeral(token):
		*found = Clue{Constants: []string{token}}
		p.Constants[token] = true
	case token[0] == '$':
		*found = Clue{}
		if flow := p.variables[token[1:]]; flow != nil {
			found.merge(flow)
		}
	case token == "(":
		*found = *p.operation(context)
		p.next()
	case p.peek() == "::":
		p.Roams = p.Roams || !oneOf(token, "self parent child attribute")
	case p.peek() == "(":
		p.call(found, token, context)
	case token == ".":
	case token == "..", strings.HasSuffix(token, "*"):
		p.Roams = p.Roams || token != ".."
		found.Fields = nil
	default:
		p.name(found, token)
	}
}

func (p *parser) name(found *Clue, qualified string) {
	step := Step{Local: localOf(qualified), IsAttribute: p.isAttribute}
	if prefix, _, hasPrefix := strings.Cut(qualified, ":"); hasPrefix {
		step.Space, _ = p.at.LookupPrefix(prefix)
	}
	if xmldoc.IsName(step.Local) && len(found.Fields) == 1 {
		p.Below[found.Fields[0]] = add(p.Below[found.Fields[0]], step)
	}
	p.field(step.Local)
	found.Fields = []string{step.Local}
}

func localOf(qualified string) string { return qualified[strings.LastIndex(qualified, ":")+1:] }

var (
	takesNumbers = regexp.MustCompile(`^(Math|Sci|Convert(Hex|Oct|Chr)|(AddTo)?Cumulative[SAM]|Logical(Gt|Lt|IsNumeric)|(number|sum|round|floor|ceiling|format-number)$)`)
	takesDates   = regexp.MustCompile(`^(DateAddDays|LogicalIsDate|format-date|format-time)$`)
	tests        = regexp.MustCompile(`^(Logical(Eq|Ne|Gt|Lt)|(contains|starts-with|StringFind)$)`)
	// ofBizTalk matches the methods that BizTalk writes for its own functoids, whose code says nothing of one map.
	ofBizTalk = regexp.MustCompile(`^((Math|Sci|String|Logical|DB|DateCurrent)[A-Z]|DateAddDays$|Convert(Asc|Chr|Hex|Oct)$|(Init|AddTo|Get)Cumulative)`)
)

// call reads the arguments of a function, or the brackets of a node test.
func (p *parser) call(found *Clue, qualified string, context []string) {
	var args []*Clue
	for p.next() != ")" && p.peek() != "" {
		if p.peek() != ")" {
			args = append(args, p.operation(context))
		}
	}
	local := localOf(qualified)
	switch {
	case qualified == "text":
		return
	case qualified == "node":
		p.Roams = true
		p.MayCopyAsides = true
		return
	case oneOf(qualified, "comment processing-instruction"):
		p.noteAsides(args)
		return
	case len(args) == 0 && oneOf(qualified, "current string number normalize-space string-length"):
		args = []*Clue{{Fields: context}}
	}
	*found = Clue{}
	for _, arg := range args {
		found.merge(arg)
	}
	switch {
	case qualified == "key" && len(args) == 2 && len(args[0].Constants) == 1 && p.keys[args[0].Constants[0]] != nil:
		found.merge(p.keys[args[0].Constants[0]])
	case takesNumbers.MatchString(local):
		p.expect(found.Fields, Number)
	case takesDates.MatchString(local) && len(args) > 0:
		p.expect(args[0].Fields, Date)
	case oneOf(local, "LogicalAnd LogicalOr LogicalNot"):
		// An input that is tested nowhere else is a truth value itself.
		for _, arg := range args {
			if len(arg.Pairs) == 0 && len(arg.Fields) == 1 {
				pairUp(found, arg.Fields, []string{"true"})
			}
		}
	}
	if tests.MatchString(local) {
		pairUp(found, found.Fields, found.Constants)
	}
	if local == qualified {
		return
	}
	p.Functions[local] = true
	if m := p.methods[local]; m != nil && !isBizTalks(local, m) {
		p.Methods[local] = true
		p.callMethod(found, m, args)
	}
}

// noteAsides takes in a test for comments or processing instructions, whose one argument, if any, is a target.
func (p *parser) noteAsides(args []*Clue) {
	p.NamesAsides = true
	for _, arg := range args {
		for _, target := range arg.Constants {
			if xmldoc.IsName(target) && !strings.EqualFold(target, "xml") {
				p.Instructions = add(p.Instructions, target)
			}
		}
	}
}

// isBizTalks tells BizTalk's methods from a user's of a like name by their parameters, such as val, str and param0.
func isBizTalks(name string, m *method) bool {
	return ofBizTalk.MatchString(name) && (len(m.parameters) == 0 || usualParameter.MatchString(m.parameters[0].name))
}

// MayBeBizTalks reports whether a method has the name of one that BizTalk writes for its functoids, or of a helper of those.
func MayBeBizTalks(name string) bool {
	return ofBizTalk.MatchString(name) || oneOf(name, "IsNumeric IsDate ValToBool")
}

var usualParameter = regexp.MustCompile(`^(val\d?|str\w*|param0|index|date|numerator|numer)$`)
