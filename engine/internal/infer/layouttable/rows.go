package layouttable

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

// row is a line of the table.
type row struct {
	cells []string
	// columns has the column at which each cell starts, if padding sets the cells apart.
	columns []int
	span    diag.Span
}

// byPadding stands for two or more spaces as the separator.
const byPadding = "  "

var (
	paddedCell = regexp.MustCompile(`[^ ]+(?: [^ ]+)*`)
	numbers    = regexp.MustCompile(`^(\d{1,8})(?: *(?:-|–|—|\.\.|to|/|:) *(\d{1,8}))?$`)
	dashOnly   = regexp.MustCompile(`(\d) +[-–] +(\d)`)
	pageNumber = regexp.MustCompile(`(?i)\b(?:page|seite|pagina) \d+ ?(?:of|von|van|sur|/) ?\d+\s*$`)
	// statedPlace gives a field's columns in words, as "(positions 1-8)" and "POSITION(1:8)" do. Its group is the columns.
	statedPlace = regexp.MustCompile(`(?i)\(?\b(?:pos(?:itions?)?|col(?:umn)?s?)\b\.? ?\(?(\d+(?: ?[-–:] ?\d+)?)\)?:?`)
	// quotedCell is a cell of a spreadsheet, which is in quotes if it has several lines.
	quotedCell = regexp.MustCompile(`(?m)(?:^|[\t;,])"(?:[^"\t]|"")*"(?:[\t;,\r]|$)`)
	lineEnds   = strings.NewReplacer("\r", " ", "\n", " ")
)

// rowsOf cuts the lines into cells.
func rowsOf(text string) (rows []row) {
	// Spaces take the place of the line ends within a cell, so offsets stay as they are.
	text = quotedCell.ReplaceAllStringFunc(joinScales(text), lineEnds.Replace)
	var lines []string
	offset := 0
	for line := range strings.Lines(text) {
		hasWords := strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		if hasWords && !isPageFoot(line) {
			line := strings.TrimRight(line, "\r\n")
			rows = append(rows, row{span: diag.Span{Start: offset, End: offset + len(line)}})
			lines = append(lines, strings.ReplaceAll(line, "\u00A0", " "))
		}
		offset += len(line)
	}
	setPlacesApart(lines)
	separator := separatorOf(lines)
	for i, line := range lines {
		rows[i].cells = cellsOf(line, separator)
		if separator == byPadding {
			for _, cell := range paddedCell.FindAllStringIndex(line, -1) {
				rows[i].columns = append(rows[i].columns, utf8.RuneCountInString(line[:cell[0]]))
			}
		}
	}
	return rows
}

// isPageFoot reports whether a line ends in the number of its page, and is no row whose description does.
func isPageFoot(line string) bool {
	at := pageNumber.FindStringIndex(line)
	if at == nil {
		return false
	}
	cells := strings.FieldsFunc(line[:at[0]], func(r rune) bool { return strings.ContainsRune("\t|;", r) })
	return !slices.ContainsFunc(cells, func(cell string) bool { return numbers.MatchString(strings.TrimSpace(cell)) })
}

// setPlacesApart makes cells of a list that gives the columns in words, and of what stands before and after those.
func setPlacesApart(lines []string) {
	stated := 0
	for _, line := range lines {
		if statedPlace.MatchString(line) && !strings.ContainsAny(line, "\t|") {
			stated++
		}
	}
	if stated*4 < len(lines)*3 {
		return
	}
	for i, line := range lines {
		cells := strings.Split(statedPlace.ReplaceAllString(line, "\t$1\t"), "\t")
		for j, cell := range cells {
			cells[j] = strings.Trim(cell, " -•*:,")
		}
		lines[i] = strings.Join(slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), "\t")
	}
}

// separatorOf returns the first separator that sets a number or a length apart in half of the lines with a digit, or none.
func separatorOf(lines []string) string {
	withDigits := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.ContainsAny(line, "0123456789") })
	isMeasure := func(cell string) bool {
		return numbers.MatchString(cell) || statedLength(cell) >= 0 || formatLength(cell) >= 0
	}
	for _, candidate := range []string{"\t", "|", ";", ",", byPadding} {
		holders := 0
		for _, line := range withDigits {
			if cells := cellsOf(line, candidate); len(cells) > 1 && slices.ContainsFunc(cells, isMeasure) {
				holders++
			}
		}
		if holders*2 >= len(withDigits) {
			return candidate
		}
	}
	return ""
}

func cellsOf(line, separator string) (cells []string) {
	switch separator {
	case "":
		return wordCells(line)
	case byPadding:
		cells = paddedCell.FindAllString(line, -1)
	default:
		// A wiki doubles the bars of its titles.
		if strings.HasPrefix(line, "||") && strings.HasSuffix(line, "||") {
			line = strings.ReplaceAll(line, "||", "|")
		}
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma = rune(separator[0])
		var err error
		cells, err = reader.Read()
		if err != nil {
			// The quotes are text, as in a cell that says: "H" for header.
			cells = strings.Split(line, separator)
		}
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

// under puts back the empty cells of a padded row, if each of its cells stands under a title of its own.
func (r row) under(titles row) row {
	if r.columns == nil || len(r.cells) < 2 || len(r.cells) >= len(titles.cells) {
		return r
	}
	cells := make([]string, len(titles.cells))
	title := 0
	for i, cell := range r.cells {
		for title < len(cells) && titles.endOf(title) <= r.columns[i] {
			title++
		}
		if title == len(cells) || r.endOf(i) <= titles.columns[title] {
			return r
		}
		cells[title] = cell
		title++
	}
	return row{cells: cells, span: r.span}
}

func (r row) endOf(cell int) int { return r.columns[cell] + utf8.RuneCountInString(r.cells[cell]) }

// withNumberInName joins the first cell of words to the cell after it.
func (r row) withNumberInName() row {
	name := slices.IndexFunc(r.cells, func(cell string) bool { return !numbers.MatchString(cell) })
	if name < 0 || name+1 == len(r.cells) {
		return r
	}
	whole := r.cells[name] + " " + r.cells[name+1]
	return row{cells: slices.Concat(r.cells[:name], []string{whole}, r.cells[name+2:]), span: r.span}
}
