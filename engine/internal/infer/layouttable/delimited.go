package layouttable

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

var (
	// separatorPhrase names what sets a file's values apart, in one of its groups.
	separatorPhrase = regexp.MustCompile(`(?i)\b(comma|semicolon|tab|pipe)[- ](?:separated|delimited)\b` +
		`|\b(?:separated|delimited|separator|delimiter)\b[^.\n]{0,12}?\b(comma|semicolon|tab|pipe)s?\b`)
	// varyingLengths shows a file whose values have no fixed width, without saying what stands between them.
	varyingLengths = regexp.MustCompile(`(?i)\bCSV\b|\bmax(?:imum|\.)? ?(?:length|len|size)\b`)
	fixedLengths   = regexp.MustCompile(`(?i)\bfixed\b|\bpositional\b`)
	separators     = map[string]string{"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
)

// statedSeparator returns the name of the separator that a table's heading and titles speak of, or "" if the file has fixed columns.
func statedSeparator(heading string, entries []entry) (name string, isGuess bool) {
	if hasColumns(entries) || fixedLengths.MatchString(heading) {
		return "", false
	}
	if match := separatorPhrase.FindStringSubmatch(heading); match != nil {
		return strings.ToLower(cmp.Or(match[1:]...)), false
	}
	if varyingLengths.MatchString(heading) {
		return "comma", true
	}
	return "", false
}

// hasColumns reports whether some entries have starts that do more than number the fields of each record.
func hasColumns(entries []entry) bool {
	for i := 1; i < len(entries); i++ {
		if entries[i].start > entries[i-1].start+1 {
			return true
		}
	}
	return false
}

// forgetColumns has each entry follow the one before, with any length, so that it can be laid out before it is delimited.
func forgetColumns(entries []entry) {
	for i := range entries {
		entries[i].start = -1
		entries[i].end = -1
		entries[i].length = max(entries[i].length, 1)
	}
}

// delimit turns a record of columns into one of values. Such a record's tag is no field, and must start the line.
func delimit(record *model.Record, delimiter string) {
	record.Positional = false
	record.Delimiter = delimiter
	if record.TagOffset > 0 || len(record.Fields) == 1 {
		record.Tag = ""
	}
	if record.Tag != "" {
		record.Prefix = true
		record.Fields = record.Fields[1:]
	}
	for i := range record.Fields {
		field := &record.Fields[i]
		field.Right = false
		field.Wrap = `"`
		if field.Parts != nil {
			delimit(field.Parts, delimiter)
		}
	}
}
