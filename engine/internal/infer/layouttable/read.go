// Package layouttable drafts a flat-file layout from the table in which a specification lists its fields.
//
// Such a table is pasted from a spreadsheet, a document or a web page, so its cells may be set apart by almost
// anything. Its titles say what each column holds. Without them the numbers do: in the right pair of columns, each
// field starts where the one before it ends.
package layouttable

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
)

// row is a line of the table.
type row struct {
	cells []string
	span  diag.Span
}

// entry is what a row says of a field. A number that it does not give is -1.
type entry struct {
	row
	name, format, constant, record, description string
	start, end, length                          int
	// caption is the last line of other text above the row, such as the name of its record.
	caption string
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
)

// roleWords are the words of titles. An earlier entry wins, so that "Field length" is a length and "Record type" a record.
var roleWords = []struct {
	role  role
	words string
}{
	{noRole, "no nr number # seq decimals dec required mandatory"},
	{lengthRole, "length len size width bytes chars länge laenge lengte longueur tamanho longitud"},
	{endRole, "end to last bis tot fin até"},
	{startRole, "start from pos position positions offset begin column columns col cols von van début positie posição"},
	{recordRole, "record segment satzart"},
	{formatRole, "type format picture pic datatype typ formato tipo"},
	{constantRole, "value constant content contents default wert"},
	{descriptionRole, "description comment comments notes remarks beschreibung omschrijving"},
	{nameRole, "name field fieldname element item feld feldname bezeichnung veld naam champ nom campo"},
}

func roleOf(title string) role {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && r != '#' })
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
		if strings.ContainsAny(cell, "0123456789") {
			return nil
		}
		roles = append(roles, roleOf(cell))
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

var (
	padding  = regexp.MustCompile(` {2,}`)
	numbers  = regexp.MustCompile(`^(\d{1,8})(?: *(?:-|–|—|\.\.|to|/) *(\d{1,8}))?$`)
	dashOnly = regexp.MustCompile(`(\d) +[-–] +(\d)`)
)

// rowsOf cuts the lines into cells, at whichever separator most lines with a number have.
func rowsOf(text string) (rows []row) {
	var lines []string
	offset := 0
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			line := strings.TrimRight(line, "\r\n")
			rows = append(rows, row{span: diag.Span{Start: offset, End: offset + len(line)}})
			lines = append(lines, strings.ReplaceAll(line, "\u00A0", " "))
		}
		offset += len(line)
	}
	separator := ""
	for _, candidate := range []string{"\t", "|", ";", ",", "  "} {
		holders := 0
		for _, line := range lines {
			if slices.ContainsFunc(cellsOf(line, candidate), numbers.MatchString) || strings.Contains(line, candidate) && picture.MatchString(line) {
				holders++
			}
		}
		if holders*2 >= len(lines) {
			separator = candidate
			break
		}
	}
	for i, line := range lines {
		rows[i].cells = cellsOf(line, separator)
	}
	return rows
}

func cellsOf(line, separator string) (cells []string) {
	switch separator {
	case "":
		return wordCells(line)
	case "  ":
		cells = padding.Split(strings.TrimSpace(line), -1)
	default:
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes = rune(separator[0]), true
		cells, _ = reader.Read() // a line that is no CSV has no cells
	}
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, " *`")
	}
	return cells
}

// wordCells cuts a line that has only single spaces: each number and each format is a cell, and so is each run of other words.
func wordCells(line string) (cells []string) {
	isInPhrase := false
	for i, word := range strings.Fields(dashOnly.ReplaceAllString(line, "$1-$2")) {
		standsAlone := numbers.MatchString(word) || i > 0 && !isInPhrase && isFormat(word) || picture.MatchString(word)
		if isInPhrase && !standsAlone {
			cells[len(cells)-1] += " " + word
		} else {
			cells = append(cells, word)
		}
		isInPhrase = !standsAlone
	}
	return cells
}

// read returns the fields that a table lists, and whether it has titles.
func read(text string) (entries []entry, isTitled bool) {
	rows := rowsOf(text)
	var roles []role
	caption := ""
	for _, r := range rows {
		if titles := titlesOf(r); titles != nil {
			roles = titles
			continue
		}
		e := titledEntry(r, roles)
		if e.start < 0 && e.length < 0 {
			caption = strings.TrimSpace(strings.Join(r.cells, " "))
			continue
		}
		e.caption, caption = caption, ""
		entries = append(entries, e)
	}
	if len(entries) > 0 {
		return entries, true
	}
	return untitledEntries(rows), false
}

func titledEntry(r row, roles []role) entry {
	e := entry{row: r, start: -1, end: -1, length: -1}
	for i, cell := range r.cells[:min(len(r.cells), len(roles))] {
		figures := figuresOf(cell)
		switch role := roles[i]; {
		case role == startRole && len(figures) == 2:
			e.start, e.end = figures[0], figures[1]
		case role == startRole && len(figures) == 1:
			e.start = figures[0]
		case role == endRole && len(figures) == 1:
			e.end = figures[0]
		case role == lengthRole && len(figures) == 1:
			e.length = figures[0]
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
	if e.length < 0 && e.end < 0 {
		e.length = pictureLength(e.format)
	}
	return e
}

// figuresOf returns the number in a cell, or both ends of a range, or nil.
func figuresOf(cell string) (figures []int) {
	match := numbers.FindStringSubmatch(cell)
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

// entriesBy reads rows by the places of two of their numbers. A row that lacks the second takes its length from a picture such as X(10).
func entriesBy(rows []row, start, other int, isEnd bool) (entries []entry) {
	caption := ""
	for _, r := range rows {
		e := entry{row: r, end: -1, length: -1}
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
			e.length = pictureLength(e.format)
		case isEnd:
			e.end = figures[other]
		default:
			e.length = figures[other]
		}
		if start >= len(figures) || e.name == "" || e.end < 0 && e.length < 0 {
			caption = strings.Join(r.cells, " ")
			continue
		}
		e.start, e.caption, caption = figures[start], caption, ""
		entries = append(entries, e)
	}
	return entries
}

// joined counts the fields that start where the one before them ends.
func joined(entries []entry) (count int) {
	for i := 1; i < len(entries); i++ {
		before := entries[i-1]
		if before.length > 0 && before.start+before.length == entries[i].start || before.end >= before.start && before.end+1 == entries[i].start {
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
	const linesLookedAt = 40
	lines := strings.SplitAfterN(text, "\n", linesLookedAt+1)
	entries, isTitled := read(strings.Join(lines[:min(len(lines), linesLookedAt)], ""))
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
	joinsUp := joined(entries)*2 >= len(entries) && entries[0].start <= 1 && wide > 0
	hasFormats := formats*2 > len(entries)
	return isTitled && (joinsUp || hasFormats) || joinsUp && (hasFormats || joined(entries) >= 2)
}
