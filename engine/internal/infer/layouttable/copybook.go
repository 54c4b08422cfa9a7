package layouttable

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

var (
	// dataItem is a sentence of a COBOL copybook, after any line number. Its groups are the level, the name and the clauses.
	dataItem = regexp.MustCompile(`(?im)^(?:\d{6})?[ \t]*(\d\d?)((?:\s+[\w:-]+)??)` +
		`(\s+(?:PIC|OCCURS|REDEFINES|VALUE|USAGE|COMP|BINARY|PACKED|SIGN)(?s:.*?))? *\.(?:\s|$)`)
	// itemStart is a line that starts such a sentence, even one that dataItem cannot read.
	itemStart     = regexp.MustCompile(`(?m)^(?:\d{6})?[ \t]*\d\d?\s+[\w:-]`)
	pictureClause = regexp.MustCompile(`(?i)\bPIC(?:TURE)? +(?:IS +)?(\S+)`)
	valueClause   = regexp.MustCompile(`(?i)\bVALUE +(?:IS +)?('[^']*'|"[^"]*")`)
)

// copybookEntries returns the items of a copybook, or nil if the text is none. Leaving out an item would move the rest,
// so it also returns nil if it cannot read them all.
func copybookEntries(text string) (entries []entry) {
	const recordLevel, conditionLevel = 1, 88
	items := dataItem.FindAllStringSubmatchIndex(text, -1)
	if len(items) != len(itemStart.FindAllStringIndex(text, -1)) {
		return nil
	}
	record := ""
	for _, at := range items {
		level, _ := strconv.Atoi(text[at[2]:at[3]]) // the pattern allows only digits
		e := entry{start: -1, end: -1, length: -1, level: level, record: record, name: cmp.Or(strings.ToLower(strings.TrimSpace(text[at[4]:at[5]])), "filler")}
		e.span = diag.Span{Start: at[2], End: at[5]}
		e.takeClauses(strings.Join(strings.Fields(text[max(at[6], 0):max(at[7], 0)]), " "))
		switch {
		case level == recordLevel && e.length < 0:
			record = e.name
		case level != conditionLevel:
			entries = append(entries, e)
		}
	}
	if !slices.ContainsFunc(entries, entry.hasNumber) {
		return nil
	}
	return entries
}

// takeClauses gives an entry its constant, and a format in which the picture comes first.
func (e *entry) takeClauses(clauses string) {
	if match := valueClause.FindStringSubmatch(clauses); match != nil {
		e.constant = match[1]
		clauses = strings.Replace(clauses, match[0], "", 1)
	}
	e.format = clauses
	if match := pictureClause.FindStringSubmatch(clauses); match != nil {
		e.format = strings.TrimSpace(match[1] + " " + strings.Replace(clauses, match[0], "", 1))
		e.length = formatLength(e.format)
	}
}
