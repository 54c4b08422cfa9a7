package flatfile

import (
	"slices"
	"strings"
)

// totalLabels are the words, in lower case, with which a row of totals starts.
var totalLabels = [...]string{
	"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "summe", "gesamt", "gesamtsumme", "totaal", "totale", "totalt", "total général",
}

// isTotalRow reports whether a row is a label such as Total, and numbers. A firm may have that name,
// so the label alone is not enough in a row that is full and is not the file's last.
func (m *machine) isTotalRow(values []string, end int) bool {
	first := slices.IndexFunc(values, func(value string) bool { return value != "" })
	if first < 0 {
		return false
	}
	label := strings.TrimSuffix(values[first], ":")
	rest := values[first+1:]
	firstWord, _, _ := strings.Cut(label, " ")
	if !isTotalLabel(label) && !isTotalLabel(firstWord) || slices.ContainsFunc(rest, func(value string) bool { return value != "" && !looksNumeric(value) }) {
		return false
	}
	hasGaps := slices.Contains(values, "")
	if !isTotalLabel(label) {
		return hasGaps && m.isLastLine(end) // such as "Total for May"
	}
	return hasGaps || len(label) > len("totals") || m.isLastLine(end)
}

func isTotalLabel(text string) bool {
	return slices.ContainsFunc(totalLabels[:], func(label string) bool { return strings.EqualFold(label, text) })
}
