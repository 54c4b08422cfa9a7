package csharp

import (
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

const (
	regexTimeout = 2 * time.Second
	// maxPattern bounds the recursion of the library's parser.
	maxPattern = 10_000
)

type pattern struct {
	*regexp2.Regexp
	source string // as the script wrote it
}

func (p pattern) text() string { return p.source }
func (p pattern) size() int    { return 1024 + 200*len(p.String()) }

func (in *Instance) regex(source, options value) pattern {
	text := in.notNull(source, "pattern").string()
	if len(text) > maxPattern {
		in.refuse(overLimit("a regular expression is longer than the limit of %d bytes", maxPattern))
	}
	const understood = regexp2.IgnoreCase | regexp2.Multiline | regexp2.ExplicitCapture | regexp2.Singleline |
		regexp2.IgnorePatternWhitespace | regexp2.RightToLeft | regexp2.ECMAScript
	flags := regexp2.RegexOptions(options.n) & understood
	compiled := in.class.cached(cacheKey{text, flags}, func() any {
		defer in.spendTimeSince(time.Now())
		translated, unknown := translatePattern(text)
		if unknown != "" {
			return fmt.Errorf(`parsing "%s" - Unknown property '%s'`, text, unknown)
		}
		re, err := regexp2.Compile(translated, flags, regexp2.OptionMaxBacktrackingStackSize(4<<20))
		if err != nil {
			return err
		}
		re.MatchTimeout = regexTimeout
		return re
	})
	if err, failed := compiled.(error); failed {
		panic(in.exception("ArgumentException", "%s", diag.Value(err.Error())))
	}
	return pattern{compiled.(*regexp2.Regexp), text}
}

// spendTimeSince turns time spent in the regular expression library into steps. A stall of the whole process
// costs one call at most a third of the budget.
func (in *Instance) spendTimeSince(since time.Time) {
	in.spend(min(int(time.Since(since)/16), maxSteps/3))
}

func (in *Instance) checkBacktracking(err error) {
	if err != nil {
		in.refuse(overLimit("a regular expression backtracks past the limit of %v or 32 MB", regexTimeout).
			Hintf("nested repeats such as (a+)+ can take exponential time on text that does not match"))
	}
}

// search is a regular expression at work on one text.
type search struct {
	pattern
	input string
	// units is the input as UTF-16, which is what .NET matches. It is nil if the input is ASCII.
	units []rune
}

func (in *Instance) search(p pattern, input value) search {
	s := in.notNull(input, "input").string()
	in.allocate(4 * len(s))
	if isASCII(s) {
		return search{pattern: p, input: s}
	}
	units := make([]rune, 0, len(s))
	for _, unit := range dotnet.Units(s) {
		units = append(units, rune(unit))
	}
	return search{pattern: p, input: s, units: units}
}

func (s search) first() (*regexp2.Match, error) {
	if s.units == nil {
		return s.FindStringMatch(s.input)
	}
	return s.FindRunesMatch(s.units)
}

func (s search) isMatch() (bool, error) {
	if s.units == nil {
		return s.MatchString(s.input)
	}
	return s.MatchRunes(s.units)
}

// slice returns the input between two positions, which count UTF-16 units.
func (s search) slice(from, to int) string {
	if s.units == nil {
		return s.input[from:to]
	}
	text := make([]byte, 0, to-from)
	for _, unit := range s.units[from:to] {
		text = dotnet.AppendChar(text, unit)
	}
	return string(text)
}

func (s search) after(position int) string {
	if s.units == nil {
		return s.input[position:]
	}
	return s.slice(position, len(s.units))
}

func (s search) textOf(g *regexp2.Group) string {
	return s.slice(g.RuneIndex, g.RuneIndex+g.RuneLength)
}

// each calls visit for every match until it returns false.
func (in *Instance) each(s search, visit func(m *regexp2.Match) bool) {
	start := time.Now()
	m, err := s.first()
	for ; m != nil && visit(m); m, err = s.FindNextMatch(m) {
		in.spendTimeSince(start)
		start = time.Now()
	}
	in.checkBacktracking(err)
	in.spendTimeSince(start)
}

// capture is a Group or a Match. The zero value is one that failed.
type capture struct {
	search
	match *regexp2.Match
	group *regexp2.Group
}

func (c capture) size() int { return 400 }

func (c capture) text() string {
	if c.group == nil {
		return ""
	}
	return c.textOf(c.group)
}

func captureOf(v value) capture { return v.object().data.(capture) }

func (s search) value(t *typ, m *regexp2.Match, g *regexp2.Group) value {
	if g != nil && len(g.Captures) == 0 {
		g = nil
	}
	return value{ref: &object{t: t, items: []value{ofString(s.input)}, data: capture{s, m, g}}}
}

func (s search) matchValue(m *regexp2.Match) value {
	if m == nil {
		return s.value(tMatch, nil, nil)
	}
	return s.value(tMatch, m, &m.Group)
}

func regexMembers() []member {
	members := []member{
		{"new(string, [RegexOptions], [TimeSpan])", func(in *Instance, a []value) value { return ofData(in.regex(a[0], a[1])) }},
		{"static string Escape(string)", func(in *Instance, a []value) value { return ofString(escapePattern(in.notNull(a[0], "str").string())) }},
		{"static string Unescape(string)", func(in *Instance, a []value) value {
			text, err := regexp2.Unescape(in.notNull(a[0], "str").string())
			if err != nil {
				panic(in.exception("ArgumentException", "%s", diag.Value(err.Error())))
			}
			return ofString(text)
		}},
		{"string Replace(string, string, [int])", func(in *Instance, a []value) value {
			return in.replaceMatches(in.search(a[0].object().data.(pattern), a[1]), a[2], a[3].or(-1))
		}},
		{"string Replace(string, MatchEvaluator, [int])", func(in *Instance, a []value) value {
			return in.evaluateMatches(in.search(a[0].object().data.(pattern), a[1]), a[2], a[3].or(-1))
		}},
		{"static string Replace(string, string, MatchEvaluator, [RegexOptions], [TimeSpan])", func(in *Instance, a []value) value {
			return in.evaluateMatches(in.search(in.regex(a[1], a[3]), a[0]), a[2], -1)
		}},
		{"static string Replace(string, string, string, [RegexOptions], [TimeSpan])", func(in *Instance, a []value) value {
			return in.replaceMatches(in.search(in.regex(a[1], a[3]), a[0]), a[2], -1)
		}},
	}
	add := func(head string, run func(in *Instance, s search) value) {
		members = append(members,
			member{head + "(string)", func(in *Instance, a []value) value { return run(in, in.search(a[0].object().data.(pattern), a[1])) }},
			member{"static " + head + "(string, string, [RegexOptions], [TimeSpan])", func(in *Instance, a []value) value {
				return run(in, in.search(in.regex(a[1], a[2]), a[0]))
			}})
	}
	add("bool IsMatch", func(in *Instance, s search) value {
		defer in.spendTimeSince(time.Now())
		ok, err := s.isMatch()
		in.checkBacktracking(err)
		return ofBool(ok)
	})
	add("Match Match", func(in *Instance, s search) value {
		var first *regexp2.Match
		in.each(s, func(m *regexp2.Match) bool {
			first = m
			return false
		})
		return s.matchValue(first)
	})
	add("MatchCollection Matches", func(in *Instance, s search) value {
		var all []value
		in.each(s, func(m *regexp2.Match) bool {
			in.allocateInBuffer(len(all)*4*objectSize, 4*objectSize)
			all = append(all, s.matchValue(m))
			return true
		})
		return ofItems(all)
	})
	add("string[] Split", splitMatches)
	return members
}

// pieces calls visit with each match and the text before it, from the left, and returns the text after the last.
func (in *Instance) pieces(s search, limit int, visit func(before string, m *regexp2.Match)) string {
	var backwards []*regexp2.Match
	done := 0
	next := func(m *regexp2.Match) {
		visit(s.slice(min(done, m.RuneIndex), m.RuneIndex), m)
		done = m.RuneIndex + m.RuneLength
	}
	in.each(s, func(m *regexp2.Match) bool {
		// A limit that starts below zero never reaches -1, and so is none.
		limit--
		if limit == -1 {
			return false
		}
		if s.RightToLeft() {
			in.allocateInBuffer(len(backwards)*4*objectSize, 4*objectSize)
			backwards = append(backwards, m)
		} else {
			next(m)
		}
		return true
	})
	for i := range backwards {
		next(backwards[len(backwards)-1-i])
	}
	return s.after(done)
}

func splitMatches(in *Instance, s search) value {
	var parts []value
	rest := in.pieces(s, -1, func(before string, m *regexp2.Match) {
		parts = append(parts, ofString(before))
		for _, g := range m.Groups()[1:] {
			if len(g.Captures) > 0 {
				parts = append(parts, ofString(s.textOf(&g)))
			}
		}
		in.allocateInBuffer(2*len(parts)*valueSize, valueSize)
	})
	return ofItems(append(parts, ofString(rest)))
}

// replaceMatches builds the result itself, since only then can its size be held to the budget.
func (in *Instance) replaceMatches(s search, replacement value, limit int) value {
	text := []byte{}
	template := in.notNull(replacement, "replacement").string()
	rest := in.pieces(s, limit, func(before string, m *regexp2.Match) {
		text = in.substitute(dotnet.AppendText(text, before), template, s, m)
	})
	return ofBuffer(dotnet.AppendText(text, rest))
}

// evaluateMatches replaces each match with what a delegate makes of it.
func (in *Instance) evaluateMatches(s search, evaluator value, limit int) value {
	text := []byte{}
	rest := in.pieces(s, limit, func(before string, m *regexp2.Match) {
		match := s.matchValue(m)
		in.adopt(match.object(), tMatch)
		piece := in.callDelegate(evaluator, match).string()
		in.allocateInBuffer(len(text), len(before)+len(piece))
		text = dotnet.AppendText(dotnet.AppendText(text, before), piece)
	})
	return ofBuffer(dotnet.AppendText(text, rest))
}

// substitute appends a replacement, with $1, ${name}, $& and the like filled in.
func (in *Instance) substitute(text []byte, template string, s search, m *regexp2.Match) []byte {
	for {
		literal, rest, found := strings.Cut(template, "$")
		piece, size := "", 0
		if found {
			piece, size = s.reference(rest, m)
		}
		in.allocateInBuffer(len(text), len(literal)+len(piece))
		text = dotnet.AppendText(dotnet.AppendText(text, literal), piece)
		if !found {
			return text
		}
		template = rest[size:]
	}
}

// reference returns what the text after a $ stands for, and how much of it that takes.
func (s search) reference(after string, m *regexp2.Match) (text string, size int) {
	switch after[:min(len(after), 1)] {
	case "$":
		return "$", 1
	case "&":
		return s.textOf(&m.Group), 1
	case "`":
		return s.slice(0, m.RuneIndex), 1
	case "'":
		return s.after(m.RuneIndex + m.RuneLength), 1
	case "_":
		return s.input, 1
	}
	size = len(after) - len(strings.TrimLeft(after, "0123456789"))
	name := after[:size]
	if inner, _, closed := strings.Cut(after, "}"); closed && strings.HasPrefix(inner, "{") {
		name, size = inner[1:], len(inner)+1
	} else if strings.HasPrefix(after, "+") {
		return s.textOf(&m.Groups()[m.GroupCount()-1]), 1
	}
	if g := groupNamed(m, name); g != nil {
		return s.textOf(g), size
	}
	return "$", 0
}
