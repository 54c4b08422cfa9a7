// Package layouttable drafts a flat-file layout from the table in which a specification lists its fields.
//
// Such a table is pasted from a spreadsheet, a document or a web page, so its cells may be set apart by almost
// anything. Its titles say what each column holds. Without them the numbers do: in the right pair of columns, each
// field starts where the one before it ends.
package layouttable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// entry is what a row says of a field. A number that it does not give is -1.
type entry struct {
	row
	name, format, constant, record, description string
	start, end, length                          int
	// lengthText is the cell of the length, and timesText the one that says how often the field stands in its record.
	lengthText, timesText string
	// level is COBOL's level number, or 0.
	level      int
	isOptional bool
	// unclearPosition is a start or an end that has digits but is no number.
	unclearPosition string
	// caption is the last line of other text above the row, such as the name of its record.
	caption string
	// followsTitles says that the row is the first under a row of titles.
	followsTitles bool
	// endsGroup says that a line such as "End of group" follows the row.
	endsGroup bool

	// nest fills in the rest: how often the entry occurs, and the members of a group.
	times int
	parts []entry
	// hasGroupsCount says that the count in the row is that of the group which it is in.
	hasGroupsCount bool
}

// width returns the length that the row gives, itself or by both its ends; or -1.
func (e entry) width() int {
	if e.length < 0 && e.start >= 0 && e.end >= 0 {
		return e.end - e.start + 1
	}
	return e.length
}

type role int

const (
	noRole role = iota
	nameRole
	startRole
	endRole
	lengthRole
	formatRole
	constantRole
	recordRole
	descriptionRole
	timesRole
	levelRole
	requiredRole
)

// roleWords are the words of titles. An earlier entry wins, so that "Field length" is a length and "Record type" a record.
var roleWords = []struct {
	role  role
	words string
}{
	{timesRole, "occurs occurrences repeats repeat repetitions"},
	{levelRole, "level lvl"},
	{requiredRole, "required mandatory req m"},
	{noRole, "decimals decimal dec min minimum"},
	{lengthRole, "length len size width bytes chars characters länge laenge lengte longueur tamanho longitud"},
	{noRole, "no nr number # seq"},
	{endRole, "end ending stop thru through to last bis tot fin até"},
	{startRole, "start starting first from pos position positions offset begin column columns col cols von van début positie posição"},
	{recordRole, "record segment satzart"},
	{formatRole, "type format picture pic datatype typ formato tipo"},
	{constantRole, "value constant content contents default wert"},
	{descriptionRole, "description comment comments notes remarks beschreibung omschrijving"},
	{nameRole, "name field fieldname element item feld feldname bezeichnung veld naam champ nom campo"},
}

// aside is a remark in a title, as in "Start (1-based)".
var aside = regexp.MustCompile(`\([^)]*\)`)

func roleOf(title string) role {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && r != '#' })
	if slices.Equal(words, []string{"column", "name"}) {
		return nameRole
	}
	for _, candidate := range roleWords {
		known := strings.Fields(candidate.words)
		if len(words) <= 3 && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(known, word) }) {
			return candidate.role
		}
	}
	return noRole
}

// titlesOf returns the role of each cell, or nil if the row does not title a layout.
func titlesOf(r row) (roles []role) {
	for _, cell := range r.cells {
		title := aside.ReplaceAllString(cell, "")
		if strings.ContainsAny(title, "0123456789") || isPicture(cell) {
			return nil
		}
		roles = append(roles, roleOf(title))
	}
	has := func(wanted role) bool { return slices.Contains(roles, wanted) }
	if !has(nameRole) && has(descriptionRole) {
		roles[slices.Index(roles, descriptionRole)] = nameRole
	}
	if !has(nameRole) || !has(lengthRole) && !has(startRole) && !has(formatRole) {
		return nil
	}
	return roles
}

// read returns the fields that a table lists, and whether titles or keywords say what its cells are.
func read(text string) (entries []entry, isTitled bool) {
	rows := rowsOf(text)
	var titles row
	var roles []role
	caption := ""
	for i, r := range rows {
		if own := titlesOf(r); own != nil {
			titles, roles = r, own
			continue
		}
		e := titledEntry(r.under(titles), roles)
		if !e.isField() {
			caption = strings.TrimSpace(strings.Join(r.cells, " "))
			if len(entries) > 0 && groupEnd.MatchString(caption) {
				entries[len(entries)-1].endsGroup = true
				caption = ""
			}
			continue
		}
		e.caption, caption = caption, ""
		e.followsTitles = i > 0 && rows[i-1].span == titles.span
		entries = append(entries, e)
	}
	if slices.ContainsFunc(entries, entry.hasNumber) {
		closeLastField(entries)
		return entries, true
	}
	if entries = copybookEntries(text); entries != nil {
		return entries, true
	}
	return untitledEntries(rows), false
}

// closeLastField gives one column to a last field that has one position, where other fields have a range.
func closeLastField(entries []entry) {
	last := &entries[len(entries)-1]
	hasRange := func(cell string) bool { return len(figuresOf(cell)) == 2 }
	if last.start >= 0 && last.width() < 0 && slices.ContainsFunc(entries, func(e entry) bool { return slices.ContainsFunc(e.cells, hasRange) }) {
		last.end = last.start
	}
}

func (e entry) hasNumber() bool { return e.start >= 0 || e.end >= 0 || e.length >= 0 }

// isField tells a field from a caption. A field whose length cannot be read is one all the same, since leaving it out would move the rest.
func (e entry) isField() bool {
	isGroup := e.level > 1 || e.timesText != ""
	return e.hasNumber() || e.name != "" && (e.lengthText != "" || isFormat(e.format) || strings.ContainsAny(e.format, "0123456789") || isGroup)
}

func titledEntry(r row, roles []role) entry {
	e := entry{row: r, start: -1, end: -1, length: -1}
	for i, cell := range r.cells[:min(len(r.cells), len(roles))] {
		figures := figuresOf(cell)
		switch role := roles[i]; {
		case (role == startRole || role == endRole) && len(figures) == 2:
			e.start, e.end = figures[0], figures[1]
		case role == startRole && len(figures) == 1:
			e.start = figures[0]
		case role == endRole && len(figures) == 1:
			e.end = figures[0]
		case (role == startRole || role == endRole) && strings.ContainsAny(cell, "0123456789"):
			e.unclearPosition = cell
		case role == lengthRole && cell != "":
			e.lengthText = cell
			e.length = statedLength(cell)
		case role == timesRole:
			e.timesText = cell
		case role == levelRole && len(figures) == 1:
			e.level = figures[0]
		case role == requiredRole:
			e.isOptional = optionalCell.MatchString(cell)
		case role == nameRole && figures == nil && e.name == "":
			e.name = cell
		case role == formatRole:
			e.format = strings.TrimSpace(e.format + " " + cell)
		case role == constantRole:
			e.constant = cell
		case role == recordRole:
			e.record = cell
		case role == descriptionRole:
			e.description = cell
		}
	}
	if e.lengthText == "" && e.end < 0 {
		e.length = formatLength(e.format)
	}
	return e
}

var optionalCell = regexp.MustCompile(`(?i)^(?:n|no|o|opt\w*|c|cond\w*)$`)

var thousands = regexp.MustCompile(`^([1-9]\d?),(\d{3})$`)

// figuresOf returns the number in a cell, or both ends of a range, or nil.
func figuresOf(cell string) (figures []int) {
	match := numbers.FindStringSubmatch(thousands.ReplaceAllString(cell, "$1$2"))
	for i := 1; i < len(match) && match[i] != ""; i++ {
		figure, _ := strconv.Atoi(match[i]) // the pattern allows only digits
		figures = append(figures, figure)
	}
	return figures
}

// untitledEntries tries each pair of numbers as a start and a length or an end, and keeps the pair under which most fields join up.
func untitledEntries(rows []row) (best []entry) {
	const mostNumbers = 5
	mostJoined := 0
	for start := range mostNumbers {
		for other := range mostNumbers {
			for _, isEnd := range []bool{false, true} {
				entries := entriesBy(rows, start, other, isEnd)
				if count := joined(entries); count > mostJoined && start != other {
					best, mostJoined = entries, count
				}
			}
		}
	}
	if mostJoined*2 < len(best) {
		return nil
	}
	return best
}

// entriesBy reads rows by the places of two of their numbers.
func entriesBy(rows []row, start, other int, isEnd bool) (entries []entry) {
	caption := ""
	for _, r := range rows {
		e, isField := entryBy(r, start, other, isEnd)
		// The number in "Address line 2" belongs to the name if the field joins up only without it.
		if last := len(entries) - 1; isField && last >= 0 && !joins(entries[last], e) {
			if renamed, ok := entryBy(r.withNumberInName(), start, other, isEnd); ok && joins(entries[last], renamed) {
				e = renamed
			}
		}
		// Among ranges, a field of one column has one number.
		if last := len(entries) - 1; !isField && isEnd && other == start+1 && last >= 0 {
			if single, ok := entryBy(r, start, start, true); ok && joins(entries[last], single) {
				e, isField = single, true
			}
		}
		if !isField {
			caption = strings.Join(r.cells, " ")
			continue
		}
		e.caption, caption = caption, ""
		entries = append(entries, e)
	}
	return entries
}

// entryBy reads one such row. If it lacks the second number, it takes its length from a format such as X(10).
func entryBy(r row, start, other int, isEnd bool) (e entry, isField bool) {
	e = entry{row: r, end: -1, length: -1}
	var figures []int
	for _, cell := range r.cells {
		switch own := figuresOf(cell); {
		case own != nil:
			figures = append(figures, own...)
		case isFormat(cell) && (e.name != "" || picture.MatchString(cell)):
			e.format = strings.TrimSpace(e.format + " " + cell)
		case e.name == "":
			e.name = cell
		default:
			e.description = strings.TrimSpace(e.description + " " + cell)
		}
	}
	switch {
	case other >= len(figures):
		e.length = formatLength(e.format)
	case isEnd:
		e.end = figures[other]
	default:
		e.length = figures[other]
	}
	if start >= len(figures) || e.name == "" || e.end < 0 && e.length < 0 {
		return e, false
	}
	e.start = figures[start]
	return e, true
}

// joins reports whether a field starts where the one before it ends.
func joins(before, e entry) bool {
	return before.length > 0 && before.start+before.length*max(before.times, 1) == e.start || before.end >= before.start && before.end+1 == e.start
}

// joined counts the fields that start where the one before them ends.
func joined(entries []entry) (count int) {
	for i := 1; i < len(entries); i++ {
		if joins(entries[i-1], entries[i]) {
			count++
		}
	}
	return count
}

// Is reports whether text is a layout table. A file of data may have a name and a length too, so its fields must
// join up from the first column on, or else have formats.
func Is(text string) bool {
	const largest = 1 << 20
	if len(text) > largest {
		return false
	}
	// Most texts that are asked about are data, and their first lines show it.
	const linesLookedAt, longestLine = 40, 2000
	lines := strings.SplitAfterN(text, "\n", linesLookedAt+1)
	if slices.ContainsFunc(lines[:min(len(lines), linesLookedAt)], func(line string) bool { return len(line) > longestLine }) {
		return false
	}
	entries, isTitled := read(strings.Join(lines[:min(len(lines), linesLookedAt)], ""))
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !e.hasNumber() })
	if len(entries) < 2 {
		return false
	}
	formats, wide := 0, 0
	for _, e := range entries {
		if isFormat(e.format) {
			formats++
		}
		if e.length > 1 || e.end > e.start {
			wide++
		}
	}
	hasFormats := formats*2 > len(entries)
	if nested, err := nest(entries); isTitled && err == nil {
		// The field after a group joins that, and not its last member.
		entries = nested
	}
	joinsUp := joined(entries)*2 >= len(entries) && entries[0].start <= 1 && wide > 0
	return isTitled && (joinsUp || hasFormats) || joinsUp && (hasFormats || joined(entries) >= 2)
}
