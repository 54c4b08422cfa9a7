package sheet

import (
	"fmt"
	"strings"
)

// Format is a way to lay a sheet out.
type Format string

// The formats. Each is also the extension of its files.
const (
	HTML     Format = "html"
	Markdown Format = "md"
	CSV      Format = "csv"
)

// Render lays the sheet out, in UTF-8.
func (s *Sheet) Render(format Format) ([]byte, error) {
	switch format {
	case HTML:
		return s.html()
	case Markdown:
		return s.markdown(), nil
	case CSV:
		return s.csv()
	}
	return nil, fmt.Errorf("a mapping sheet has no format %q", format)
}

// table is a section of the sheet, as HTML and Markdown both show it.
type table struct {
	title   string
	columns []string
	rows    [][]string
	// ifEmpty stands in the place of a table with no rows.
	ifEmpty string
}

func (s *Sheet) facts() [][2]string {
	var facts [][2]string
	for _, source := range s.Sources {
		facts = append(facts, [2]string{"From", source})
	}
	for _, target := range s.Targets {
		facts = append(facts, [2]string{"To", target})
	}
	return append(facts, [2]string{"SHA-256", s.SHA256})
}

func (r Row) cells() []string {
	return []string{r.Target, strings.Join(r.Sources, "\n"), r.Rule, r.Condition, r.Loop}
}

func (s *Sheet) mapping() table {
	t := table{title: "Mapping", columns: []string{"No.", "Target", "Source", "Rule", "Condition", "Loop"}, ifEmpty: "The map writes nothing."}
	for i, row := range s.Rows {
		t.rows = append(t.rows, append([]string{fmt.Sprint(i + 1)}, row.cells()...))
	}
	return t
}

// appendices returns the tables that follow the mapping.
func (s *Sheet) appendices() []table {
	if s.IsXSLT {
		return nil
	}
	constants := table{title: "Constants", columns: []string{"No.", "Target", "Value"}}
	for i, row := range s.Rows {
		if row.Kind == Constant {
			constants.rows = append(constants.rows, []string{fmt.Sprint(i + 1), row.Target, strings.TrimPrefix(row.Rule, "Constant: ")})
		}
	}
	unmapped := table{title: "Required targets that nothing writes", columns: []string{"Target", "Remark"}, rows: gapRows(s.Unmapped), ifEmpty: "None."}
	unused := table{title: "Sources that nothing reads", columns: []string{"Source", "Remark"}, rows: gapRows(s.Unused), ifEmpty: "None."}
	if constants.rows == nil {
		return []table{unmapped, unused}
	}
	return []table{constants, unmapped, unused}
}

func gapRows(gaps []Gap) (rows [][]string) {
	for _, gap := range gaps {
		rows = append(rows, []string{gap.Path, gap.Remark})
	}
	return rows
}

func signOff() table {
	return table{title: "Sign-off", columns: []string{"Role", "Name", "Date", "Signature"}, rows: [][]string{{"Checked by", "", "", ""}, {"Approved by", "", "", ""}}}
}
