package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

type tokenKind uint8

const (
	endToken  tokenKind = iota
	nameToken           // an identifier
	markToken           // a keyword or punctuation
	numberToken
	stringToken
	charToken
	badToken // its text says what is wrong; the parser reports it on arrival
)

type token struct {
	kind tokenKind
	text string
	span diag.Span
}

var keywords = strings.Fields(`abstract as base bool break byte case catch char checked class const continue decimal default
	delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface
	internal is lock long namespace new null object operator out override params private protected public readonly ref return
	sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
	ushort using virtual void volatile while`)

// longMarks is the punctuation of several characters, the longest first. For >>, see peekOperator.
var longMarks = strings.Fields("<<= << <= >= == != && || ++ -- += -= *= /= %= &= |= ^= ?? => ::")

// is reports whether the token is one of these keywords or pieces of punctuation.
func (t token) is(marks ...string) bool { return t.kind == markToken && slices.Contains(marks, t.text) }

// isName is for words such as when, which are keywords only in their place.
func (t token) isName(name string) bool { return t.kind == nameToken && t.text == name }

func (t token) isTypeKeyword() bool {
	return t.is("bool", "byte", "char", "decimal", "double", "float", "int", "long", "object", "sbyte", "short", "string", "uint", "ulong", "ushort", "void")
}

// scanner cuts one script block into tokens. Their spans start from base, so that the blocks of a
// class share one range of offsets.
type scanner struct {
	text          string
	at, base      int
	interpolating int // how many interpolated strings are open
	tokens        []token
	directives    *directives // nil in a script, which may have no #if
}

func tokenize(text string, base int) []token {
	s := scanner{text: text, base: base}
	return s.all()
}

func tokenizeUnit(text string, base int) []token {
	s := scanner{text: text, base: base, directives: &directives{defined: map[string]bool{"TRACE": true}}}
	return s.all()
}

func (s *scanner) all() []token {
	for s.skipSpace() {
		s.scan()
	}
	s.emit(endToken, "", s.at)
	return s.tokens
}

func (s *scanner) emit(kind tokenKind, text string, start int) {
	s.tokens = append(s.tokens, token{kind, text, diag.Span{Start: s.base + start, End: s.base + s.at}})
}

func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) take(prefix string) bool {
	if !s.has(prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

func (s *scanner) takeWhile(accept func(rune) bool) string {
	start := s.at
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], accept))
	return s.text[start:s.at]
}

func inLine(r rune) bool  { return r != '\n' && r != '\r' }
func isDigit(r rune) bool { return r >= '0' && r <= '9' }
func inName(r rune) bool  { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// skipSpace passes comments too, and reports whether any text is left.
func (s *scanner) skipSpace() bool {
	for {
		s.takeWhile(isSpace)
		switch start := s.at; {
		case s.has("//") || s.has("#region") || s.has("#endregion") || s.has("#pragma"):
			s.takeWhile(inLine)
		case s.directives != nil && s.has("#"):
			s.directive()
		case s.take("/*"):
			_, rest, closed := strings.Cut(s.text[s.at:], "*/")
			s.at = len(s.text) - len(rest)
			if !closed {
				s.emit(badToken, "this comment has no closing */", start)
			}
		default:
			return s.at < len(s.text)
		}
	}
}

func (s *scanner) scan() {
	start := s.at
	r, size := utf8.DecodeRuneInString(s.text[start:])
	switch {
	case s.take(`$"`):
		s.scanInterpolated(start, false)
	case s.take(`$@"`) || s.take(`@$"`):
		s.scanInterpolated(start, true)
	case s.take(`@"`):
		s.scanQuoted(stringToken, start, `"`, true)
	case s.take(`"`):
		s.scanQuoted(stringToken, start, `"`, false)
	case s.take(`'`):
		s.scanQuoted(charToken, start, `'`, false)
	case isDigit(r) || r == '.' && start+1 < len(s.text) && isDigit(rune(s.text[start+1])):
		s.scanNumber()
	case s.take("@"):
		s.emit(nameToken, s.takeWhile(inName), start)
	case inName(r):
		if word := s.takeWhile(inName); slices.Contains(keywords, word) {
			s.emit(markToken, word, start)
		} else {
			s.emit(nameToken, word, start)
		}
	case r == '#':
		s.emit(badToken, "the directive "+s.takeWhile(inLine)+" is not supported", start)
	default:
		if i := slices.IndexFunc(longMarks, s.has); i >= 0 {
			size = len(longMarks[i])
		}
		s.at += size
		s.emit(markToken, s.text[start:s.at], start)
	}
}

func (s *scanner) scanNumber() {
	start := s.at
	if !s.take("0x") && !s.take("0X") {
		s.takeWhile(isDigit)
		if s.has(".") && s.at+1 < len(s.text) && isDigit(rune(s.text[s.at+1])) {
			s.at++
			s.takeWhile(isDigit)
		}
		_ = s.take("e-") || s.take("E-") || s.take("e+") || s.take("E+")
	}
	s.takeWhile(inName)
	s.emit(numberToken, s.text[start:s.at], start)
}

func (s *scanner) scanQuoted(kind tokenKind, start int, quote string, verbatim bool) {
	var text []byte
	problem := ""
	for problem == "" {
		switch {
		case verbatim && s.take(`""`):
			text = append(text, '"')
		case s.take(quote):
			s.emit(kind, string(text), start)
			return
		default:
			text, problem = s.scanCharacter(text, verbatim)
		}
	}
	s.emit(badToken, problem, start)
}

// scanCharacter appends one byte of a text, or what one escape stands for.
func (s *scanner) scanCharacter(text []byte, verbatim bool) (longer []byte, problem string) {
	if s.at == len(s.text) || !verbatim && !inLine(rune(s.text[s.at])) {
		return nil, "this text has no closing quote"
	}
	b := s.text[s.at]
	s.at++
	if b != '\\' || verbatim || s.at == len(s.text) {
		return append(text, b), ""
	}
	b = s.text[s.at]
	s.at++
	if i := strings.IndexByte(`'"\0abfnrtv`, b); i >= 0 {
		return append(text, "'\"\\\x00\a\b\f\n\r\t\v"[i]), ""
	}
	if code, ok := s.scanHexEscape(b); ok {
		return dotnet.AppendChar(text, code), ""
	}
	return nil, `\` + string(rune(b)) + ` is not an escape sequence: write \\ or start the text with @`
}

// scanHexEscape reads the digits after \x, \u or \U.
func (s *scanner) scanHexEscape(letter byte) (code rune, ok bool) {
	var fewest, most int
	switch letter {
	case 'x':
		fewest, most = 1, 4
	case 'u':
		fewest, most = 4, 4
	case 'U':
		fewest, most = 8, 8
	}
	for size := most; size >= fewest; size-- {
		digits := s.text[s.at:min(s.at+size, len(s.text))]
		if number, err := strconv.ParseUint(digits, 16, 21); err == nil {
			s.at += len(digits)
			return rune(number), true
		}
	}
	return 0, false
}

// scanInterpolated emits the tokens of the call to String.Format that the text stands for: $"a{b:N}" is
// string.Format("a{0:N}", b).
func (s *scanner) scanInterpolated(start int, verbatim bool) {
	s.emit(markToken, "string", start)
	s.emit(markToken, ".", start)
	s.emit(nameToken, "Format", start)
	s.emit(markToken, "(", start)
	formatToken := len(s.tokens) // its text is known only at the end
	s.emit(stringToken, "", start)
	holes, problem := 0, ""
	var format []byte
	for problem == "" {
		switch {
		case verbatim && s.take(`""`):
			format = append(format, '"')
		case s.take(`"`):
			s.tokens[formatToken].text = string(format)
			s.emit(markToken, ")", start)
			return
		case s.take("{{"):
			format = append(format, "{{"...)
		case s.take("{"):
			format = strconv.AppendInt(append(format, '{'), int64(holes), 10)
			holes++
			problem = s.scanHole()
		default:
			format, problem = s.scanCharacter(format, verbatim)
		}
	}
	s.emit(badToken, problem, start)
}

// scanHole scans an expression up to its alignment, format or closing brace.
func (s *scanner) scanHole() (problem string) {
	s.interpolating++
	if s.interpolating > 16 {
		s.at = len(s.text)
		return "interpolated strings nest more than 16 deep"
	}
	s.emit(markToken, ",", s.at)
	for depth := 0; s.skipSpace(); s.scan() {
		switch b := s.text[s.at]; {
		case depth == 0 && (b == ',' || b == ':' || b == '}'):
			s.interpolating--
			return ""
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			depth--
		}
	}
	return "this text has no closing }"
}
