// Package secrets finds the passwords and connection strings that people write into source files.
//
// A file must still load without them, so only the insides of values are taken, and it matters what a value is:
//
//   - In code, it is a string literal or a comment: see code.go.
//   - In markup, it is an attribute's value or an element's text, and either may be code in turn: see markup.go.
//
// A whole value is a secret if its name says so. Any other is searched for connection strings and the like: see text.go.
// A password with no such sign beside it cannot be found. Binding files need more than this, and have package bindings.
package secrets

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Mask stands for a secret.
const Mask = "***"

// Span is a range of bytes.
type Span struct{ Start, End int }

// piece is a part of the text that is searched, perhaps with XML's escapes undone.
type piece struct {
	text string
	// offset returns where a place in text is in the whole.
	offset func(int) int
}

func whole(text string) piece { return piece{text, func(at int) int { return at }} }

func (p piece) cut(start, end int) piece {
	return piece{p.text[start:end], func(at int) int { return p.offset(start + at) }}
}

// search gathers what has been found.
type search struct {
	found []Span
	// named has the values that were taken for their names. isRepeating says that a literal with one of them is taken too.
	named       []string
	isRepeating bool
}

func (s *search) take(p piece) {
	value := strings.TrimSpace(p.text)
	if !isPlaceholder(value) && strings.Trim(value, `*'"\`) != "" {
		s.found = append(s.found, Span{p.offset(0), p.offset(len(p.text))})
	}
}

// isPlaceholder reports whether a value only marks the place for a secret: it is in braces, or follows a dollar sign.
// ODBC quotes a password in braces too, which shows by characters that an expression would not have.
func isPlaceholder(value string) bool {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return !strangeToExpressions().MatchString(value)
	}
	return strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "${")
}

// takeNamed takes a value whose name is a credential's, unless it is itself such a name, as the key of a setting is,
// or the answer to a name such as HasPassword.
func (s *search) takeNamed(p piece) {
	isSwitch := slices.Contains([]string{"true", "false", "yes", "no", "y", "n", "0", "1"}, strings.ToLower(p.text))
	isKey := keyOfCredential().MatchString(p.text) && !runOnWords().MatchString(p.text)
	if !isSwitch && !isKey {
		s.take(p)
		s.named = append(s.named, p.text)
	}
}

// spans returns what was found in order, with those that overlap joined.
func (s *search) spans() (joined []Span) {
	slices.SortFunc(s.found, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range s.found {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

func (s *search) masked(text string) string {
	var result strings.Builder
	from := 0
	for _, span := range s.spans() {
		result.WriteString(text[from:span.Start] + Mask)
		from = span.End
	}
	return result.String() + text[from:]
}

// searchFor returns how to search a file of source, or nil for any other.
func searchFor(name string) func(*search, piece) {
	switch strings.ToLower(path.Ext(name)) {
	case ".cs":
		return (*search).inCode
	case ".odx":
		return (*search).inOrchestration
	case ".btm", ".btp", ".xsl", ".xslt", ".config", ".btproj", ".csproj":
		return (*search).inMarkup
	}
	return nil
}

// inOrchestration searches the designer's XML and the XLANG/s after it. Only the second has a variable's name beside its first value.
func (s *search) inOrchestration(p piece) {
	code := max(strings.Index(p.text, "#endif // __DESIGNER_DATA"), 0)
	s.inCode(p.cut(code, len(p.text)))
	s.isRepeating = true
	s.inMarkup(p.cut(0, code))
}

// IsSource reports whether MaskFile searches the files of some name.
func IsSource(name string) bool { return searchFor(name) != nil }

// MaskFile returns the text of a source file with a mask for each secret. That of any other file is unchanged.
func MaskFile(name, text string) string {
	var s search
	if in := searchFor(name); in != nil && mayHoldAny(text) {
		in(&s, whole(text))
	}
	return s.masked(text)
}

// MaskCode is MaskFile for C#.
func MaskCode(text string) string { return MaskFile(".cs", text) }

// MaskMarkup is MaskFile for XML.
func MaskMarkup(text string) string { return MaskFile(".xsl", text) }

// MaskText returns a value, such as a line of a log, with a mask for each secret.
func MaskText(text string) string {
	var s search
	s.inText(whole(text))
	return s.masked(text)
}

// InExcerpt finds the secrets in a stretch of source that may start and end anywhere. It reads that in every way, so it
// may take too much for a file that is to be run.
func InExcerpt(text string) []Span {
	var s search
	if mayHoldAny(text) {
		s.inCode(whole(text))
		s.inMarkup(whole(text))
		s.inCode(unescaped(whole(text)))
	}
	return s.spans()
}
