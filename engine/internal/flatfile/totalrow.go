package flatfile

import (
	"slices"
	"strings"
)

// totalLabels are the words, in lower case, with which a row of totals starts.
var totalLabels = [...]string{
	"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "summe", "gesamt", "gesamtsumme", "totaal", "totale", "totalt", "total général",
	"zwischensumme", "sous-total", "totaux", "totales", "summa", "suma",
}

// isTotalRow reports whether a row is a label such as Total, and figures. A firm may have that name,
// so the label needs a second sign: empty columns, or that the row is the file's last.
func (m *machine) isTotalRow(values []string, end int) bool {
	first := slices.IndexFunc(values, func(value string) bool { return value != "" })
	if first < 0 {
		return false
	}
	label, rest := strings.TrimSuffix(values[first], ":"), values[first+1:]
	firstWord, _, _ := strings.Cut(label, " ")
	if !isTotalLabel(label) && !isTotalLabel(firstWord) {
		return false
	}
	hasGaps := slices.Contains(values, "")
	hasWords := slices.ContainsFunc(rest, func(value string) bool { return value != "" && !isFigure(value) })
	switch {
	case hasWords: // such as a currency, which needs every sign
		return isTotalLabel(label) && hasGaps && slices.ContainsFunc(rest, isFigure) && m.isLastLine(end)
	case !isTotalLabel(label): // such as "Total for May"
		return hasGaps && m.isLastLine(end)
	}
	isNoName := len(label) > len("totals")
	return hasGaps || isNoName || m.isLastLine(end)
}

func isTotalLabel(text string) bool {
	return slices.ContainsFunc(totalLabels[:], func(label string) bool { return strings.EqualFold(label, text) })
}
