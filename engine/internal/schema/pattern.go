package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// pattern is a parsed xs:pattern.
//
// This package has a regular-expression engine of its own, although regexp2 is at hand for C#, for three reasons.
// Regexp2 backtracks, so a partner's value could make a pattern such as (\d+)*x run for hours, where the matcher here
// takes time in proportion to the text, or to its square with a lookahead. Sample generation writes values from the
// syntax tree. And XSD has classes of its own, \i and \c, which would need this parser anyway. Package regexp is
// linear too, but has no lookahead and refuses counts above 1,000, also when nested ones multiply.
//
// Besides XSD's syntax it takes what BizTalk's schemas borrow from .NET: ^ and $ as anchors,
// (?:…), lookahead, lazy quantifiers, \uXXXX, \xXX, \0NN and a backslash before any punctuation.
type pattern struct {
	written string
	root    *term
	// lacking names a construct that we cannot match. The pattern then matches nothing.
	lacking string
	program func() *program
}

type termKind uint8

const (
	runeTerm termKind = iota
	sequenceTerm
	choiceTerm
	repeatTerm
	startTerm
	endTerm
	aheadTerm
	notAheadTerm
)

// term is a node of a pattern's syntax tree. A runeTerm has runes, a repeatTerm has min, max and one part,
// the anchors have nothing, and the others have parts.
type term struct {
	kind     termKind
	runes    runeSet
	parts    []*term
	min, max int
}

// The limits on a pattern: its instructions with all counts written out, and the nesting of its brackets.
const (
	maxInstructions = 200_000
	maxBrackets     = 100
)

// lackingError is a construct that .NET has and we do not.
type lackingError string

func (e lackingError) Error() string { return string(e) }

func parsePattern(written string) (*pattern, error) {
	parser := patternParser{rest: written}
	p := &pattern{written: written, root: parser.choice()}
	if parser.rest != "" {
		parser.fail(errors.New("a ) has no ("))
	}
	if parser.err == nil && p.root.size() > maxInstructions {
		parser.fail(lackingError(fmt.Sprintf("counts that come to more than %d characters", maxInstructions)))
	}
	if lacking, ok := errors.AsType[lackingError](parser.err); ok {
		p.lacking = string(lacking)
		p.root = &term{kind: runeTerm}
		parser.err = nil
	}
	p.program = sync.OnceValue(func() *program { return compilePattern(p.root) })
	return p, parser.err
}

// size returns about how many instructions the term compiles to, and stops counting just past the limit.
func (t *term) size() int {
	size := 1
	for _, part := range t.parts {
		size = min(size+part.size(), maxInstructions+1)
	}
	if t.kind == repeatTerm {
		copies := t.max
		if copies == Unbounded {
			copies = t.min + 1
		}
		return int(min(int64(size)*int64(copies), maxInstructions+1))
	}
	return size
}

// patternParser reads by recursive descent: a choice of sequences of atoms, each perhaps repeated.
type patternParser struct {
	rest    string
	depth   int
	looking bool // inside a lookahead
	err     error
}

// fail keeps the first error, and ends the parse by dropping the rest.
func (p *patternParser) fail(err error) {
	p.rest = ""
	if p.err == nil {
		p.err = err
	}
}

func (p *patternParser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *patternParser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *patternParser) enter() {
	p.depth++
	if p.depth > maxBrackets {
		p.fail(lackingError(fmt.Sprintf("brackets nested more than %d deep", maxBrackets)))
	}
}

func (p *patternParser) choice() *term {
	choice := &term{kind: choiceTerm}
	for more := true; more; more = p.take("|") {
		sequence := &term{kind: sequenceTerm}
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
			sequence.parts = append(sequence.parts, p.repeated(p.atom()))
		}
		choice.parts = append(choice.parts, sequence)
	}
	return choice
}

func (p *patternParser) atom() *term {
	switch r := p.next(); r {
	case '(':
		return p.group()
	case '[':
		return &term{runes: p.class()}
	case '\\':
		return &term{runes: p.escape()}
	case '.':
		return &term{runes: runeSet{{'\n', '\n'}}.complement()}
	case '^':
		return &term{kind: startTerm}
	case '$':
		return &term{kind: endTerm}
	case '*', '+', '?':
		p.fail(fmt.Errorf("%c has nothing to repeat", r))
		return &term{}
	default:
		return &term{runes: runeSet{{r, r}}}
	}
}

// group reads what follows a (.
func (p *patternParser) group() *term {
	t, wasLooking := &term{kind: sequenceTerm}, p.looking
	switch {
	case p.take("?:"):
	case !p.looking && p.take("?="):
		t.kind, p.looking = aheadTerm, true
	case !p.looking && p.take("?!"):
		t.kind, p.looking = notAheadTerm, true
	case p.take("?"):
		p.fail(lackingError("a lookbehind, nested lookahead, named group or option in (?…)"))
	}
	p.enter()
	t.parts = []*term{p.choice()}
	p.depth, p.looking = p.depth-1, wasLooking
	if !p.take(")") {
		p.fail(errors.New("a ( is never closed"))
	}
	return t
}

func (p *patternParser) repeated(atom *term) *term {
	t := &term{kind: repeatTerm, parts: []*term{atom}, max: Unbounded}
	switch {
	case p.take("*"):
	case p.take("+"):
		t.min = 1
	case p.take("?"):
		t.max = 1
	case !p.counts(t):
		return atom
	}
	p.take("?")
	return t
}

// counts reads {n}, {n,} or {n,m}. Any other brace is literal.
func (p *patternParser) counts(t *term) bool {
	rest, open := strings.CutPrefix(p.rest, "{")
	least, rest := cutDigits(rest)
	most := least
	if after, ok := strings.CutPrefix(rest, ","); ok {
		most, rest = cutDigits(after)
	}
	rest, closed := strings.CutPrefix(rest, "}")
	if !open || !closed || least == "" {
		return false
	}
	count := func(digits string) int {
		n, _ := strconv.ParseInt(digits, 10, 31) // out of range, it is the largest
		return int(n)
	}
	p.rest, t.min = rest, count(least)
	if most != "" {
		t.max = count(most)
	}
	if t.min > t.max {
		p.fail(fmt.Errorf("the counts {%s,%s} are the wrong way round", least, most))
	}
	return true
}

// class reads what follows a [.
func (p *patternParser) class() runeSet {
	p.enter()
	defer func() { p.depth-- }()
	negated := p.take("^")
	var set, subtracted runeSet
	// As in .NET, a ] or -[ that comes first is a plain character.
	for first := true; first || !p.take("]"); first = false {
		if p.rest == "" {
			p.fail(errors.New("a [ is never closed"))
			return nil
		}
		if !first && p.take("-[") {
			subtracted = p.class()
			continue
		}
		member := p.classMember()
		// A dash makes a range unless it is last, or starts a subtraction.
		if member.isSingle() && len(p.rest) > 1 && p.rest[1] != ']' && p.rest[1] != '[' && p.take("-") {
			last := p.classMember()
			if !last.isSingle() || last[0].first < member[0].first {
				p.fail(fmt.Errorf("the range that starts at %c has no proper end", member[0].first))
				return nil
			}
			member = runeSet{{member[0].first, last[0].last}}
		}
		set = append(set, member...)
		if len(member) > 1 {
			set = union(set)
		}
	}
	set = union(set)
	if negated {
		set = set.complement()
	}
	if subtracted != nil {
		set = set.without(subtracted)
	}
	return set
}

func (s runeSet) isSingle() bool { return len(s) == 1 && s[0].first == s[0].last }

func (p *patternParser) classMember() runeSet {
	r := p.next()
	if r == '\\' {
		return p.escape()
	}
	return runeSet{{r, r}}
}

// escape reads what follows a backslash.
func (p *patternParser) escape() runeSet {
	if p.rest == "" {
		p.fail(errors.New("it ends in a backslash"))
	}
	r := p.next()
	if set := p.classEscape(unicode.ToLower(r)); set != nil {
		if unicode.IsUpper(r) {
			return set.complement()
		}
		return set
	}
	switch i := strings.IndexRune("nrtfv", r); {
	case i >= 0:
		r = rune("\n\r\t\f\v"[i])
	case r == 'u':
		r = p.code(4, 16)
	case r == 'x':
		r = p.code(2, 16)
	case r == '0':
		r = p.code(2, 8)
	case r < utf8.RuneSelf && isAlphanumeric(byte(r)):
		p.fail(lackingError(`\` + string(r)))
	}
	return runeSet{{r, r}}
}

func (p *patternParser) classEscape(letter rune) runeSet {
	switch letter {
	case 'd':
		return digitRunes()
	case 'w':
		return wordRunes()
	case 's':
		return runeSet{{'\t', '\n'}, {'\r', '\r'}, {' ', ' '}}
	case 'i':
		return nameStartRunes()
	case 'c':
		return nameRunes()
	case 'p':
		name, rest, _ := strings.Cut(strings.TrimPrefix(p.rest, "{"), "}")
		set := namedRunes(name)
		p.rest = rest
		if set == nil {
			p.fail(lackingError(`\p{` + name + `}`))
		}
		return set
	}
	return nil
}

func (p *patternParser) code(digits, base int) rune {
	code, err := strconv.ParseUint(p.rest[:min(digits, len(p.rest))], base, 16)
	if err != nil || len(p.rest) < digits {
		p.fail(errors.New(`\u needs four hexadecimal digits, \x two, and \0 two octal ones`))
		return 0
	}
	p.rest = p.rest[digits:]
	return rune(code)
}
