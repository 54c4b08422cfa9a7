package sheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
)

// longestCell is in characters. Excel holds 32,767 UTF-16 units in a cell, and a character may be two, with a guard before it.
const longestCell = 10_000

// csv writes one table, whose Kind column tells the sections apart. The byte order mark has Excel read it as UTF-8.
func (s *Sheet) csv() ([]byte, error) {
	records := [][]string{{"No.", "Kind", "Target", "Source", "Rule", "Condition", "Loop"}}
	add := func(kind, target, source, text string) {
		records = append(records, []string{"", kind, target, source, text, "", ""})
	}
	for i, row := range s.Rows {
		records = append(records, append([]string{fmt.Sprint(i + 1), string(row.Kind)}, row.cells()...))
	}
	for _, gap := range s.Unmapped {
		add("Unmapped required target", gap.Path, "", gap.Remark)
	}
	for _, gap := range s.Unused {
		add("Unused source", "", gap.Path, gap.Remark)
	}
	for _, warning := range s.Warnings {
		add("Warning", "", "", warning)
	}
	for _, note := range s.Notes {
		add("Note", "", "", note)
	}
	for _, script := range s.Scripts {
		for part := range slices.Chunk([]rune(script.Text), longestCell) {
			add("Script", script.Title, script.About, string(part))
		}
	}
	add("Map", "", "", s.Map)
	for _, fact := range s.facts() {
		add(fact[0], "", "", fact[1])
	}

	// A spreadsheet takes a cell that starts with one of these signs for a formula. One that expects semicolons or tabs cuts
	// the file at those and at every line, whatever the quotes, so a sign is guarded there too.
	formula := regexp.MustCompile(`(^|[;\t\r\n])([ "\x{a0}]*)([-=+@＝＋－＠])`)
	for _, record := range records {
		for i, cell := range record {
			record[i] = formula.ReplaceAllString(cell, "$1$2'$3")
		}
	}
	file := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(file)
	w.UseCRLF = true
	err := w.WriteAll(records)
	return file.Bytes(), err
}
