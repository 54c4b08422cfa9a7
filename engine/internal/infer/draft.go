package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const (
	utf8Page    = 65001
	westernPage = 1252
	maxSamples  = 8
	// maxFields keeps a draft of something that is no table from growing without bound.
	maxFields = 2000
)

// kind is the lines that will become one record.
type kind struct {
	Record
	lines []string
	// titles marks a row of column titles.
	titles bool
	// empty marks rows of nothing but separators, which are their tag.
	empty bool
}

// Draft works out a layout that reads the text.
func Draft(text string, o Options) (*Model, error) {
	m := &Model{Root: nameFrom(o.Root, "Rows"), PerRow: o.PerRow, CodePage: cmp.Or(o.CodePage, utf8Page)}
	m.Namespace = "urn:flat-file:" + m.Root
	if o.CodePage == 0 && !utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		western, err := charset.Lookup(strconv.Itoa(westernPage))
		if err != nil {
			return nil, err
		}
		text, m.CodePage = western.Decode([]byte(text)), westernPage
	}
	text = strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), "\x1A")
	text = strings.ReplaceAll(text, "\n\uFEFF", "\n") // files that were joined
	if err := checkSample(text); err != nil {
		return nil, err
	}
	lines := m.cutLines(text)
	m.ByByte = m.CodePage == utf8Page && sameLength(lines, func(line string) int { return len(line) }) && !sameLength(lines, utf8.RuneCountInString)
	kinds, sequence := m.sortLines(lines)
	m.arrange(kinds, sequence)
	for _, k := range kinds {
		if m.findFields(k); len(k.Fields) > maxFields {
			return nil, unfit("a line of the sample has more than the limit of %d fields", maxFields)
		}
	}
	m.name(kinds)
	return m, nil
}

func unfit(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("unfit-sample", format, args...)
}

func checkSample(text string) error {
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return unfit("the sample is empty").Hintf("give a few lines of the flat file")
	case strings.Contains(text, "\x00") || !utf8.ValidString(text):
		return unfit("the sample is not text in this encoding").Hintf("if it is UTF-16 or EBCDIC, say so with --encoding; a workbook must first be saved as CSV")
	case xmldoc.InvalidAt(text) >= 0:
		char, _ := utf8.DecodeRuneInString(text[xmldoc.InvalidAt(text):])
		return unfit("the sample holds U+%04X, a character that XML cannot carry", char).
			Hintf("if it is a delimiter, replace it with | in the sample, and put its hex code in the drafted schema")
	case strings.HasPrefix(trimmed, "<?xml") || strings.HasPrefix(trimmed, "<") && strings.Contains(trimmed, "</") && strings.HasSuffix(trimmed, ">"):
		return unfit("the sample is XML, not a flat file").Hintf("XML needs no schema to be split: use --xpath")
	}
	return nil
}

// arrange decides which records are header and trailer, and how those of the body repeat.
func (m *Model) arrange(kinds, sequence []*kind) {
	for _, k := range kinds {
		k.Place = Body
	}
	filler := sequence[len(sequence)-1]
	if !isFiller(filler.lines[0]) || filler.Tag == "" || slices.Index(sequence, filler) != len(sequence)-len(filler.lines) || len(kinds) == 1 {
		filler = nil
	}
	repeats := func(k *kind) bool { return len(k.lines) > 1 && k != filler }
	if !slices.ContainsFunc(kinds, repeats) && !kinds[0].titles {
		return
	}
	for len(sequence) > 1 && len(sequence[0].lines) == 1 {
		sequence[0].Place, sequence = Header, sequence[1:]
	}
	for last := len(sequence) - 1; last > 0 && !repeats(sequence[last]); last-- {
		k := sequence[last]
		k.Place, k.Repeats, k.Optional, sequence = Trailer, k == filler, k == filler, sequence[:last]
	}
	order := findGroups(sequence)
	if m.AnyOrder = order == nil; !m.AnyOrder {
		copy(kinds[slices.Index(kinds, order[0]):], order)
	}
}

// findGroups returns the order of the body's records, if it is groups that start with its first and keep one order.
func findGroups(sequence []*kind) (order []*kind) {
	groups, groupsWith, repeated := 0, map[*kind]int{}, map[*kind]bool{}
	for i, k := range sequence {
		if !slices.Contains(order, k) {
			order = slices.Insert(order, slices.Index(order, sequence[max(i-1, 0)])+1, k)
		}
		switch {
		case k == sequence[0]:
			groups++
			groupsWith[k]++
		case k == sequence[i-1]:
			repeated[k] = true
		case slices.Index(order, k) < slices.Index(order, sequence[i-1]):
			return nil
		default:
			groupsWith[k]++
		}
	}
	for _, k := range order {
		k.Optional, k.Repeats = groupsWith[k] < groups, repeated[k]
	}
	return order
}

func isFiller(line string) bool {
	return len(line) >= 10 && line[0] > ' ' && strings.Trim(line, line[:1]) == ""
}

func sameLength(lines []string, length func(string) int) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return length(line) != length(lines[0]) })
}
