package flatfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// withoutShortCuts has every field read by all the rules, in the loop of the machine.
func withoutShortCuts(d *Disassembler) *Disassembler {
	for _, made := range d.body.programs {
		p := made()
		p.row = nil
		p.asciiIsOne = false
		for _, in := range p.code {
			for i := range in.cells {
				in.cells[i].plainRun = 0
				in.cells[i].slow = true
			}
		}
	}
	return d
}

func TestShortCutsReadWhatTheRulesDo(t *testing.T) {
	layouts := []*Layout{
		compile(t, rows(rec("R", csv, flds("a b:int c?")))),
		compile(t, rows(rec("R", csv, fld("a", quoted), fld("b"), fld("c")))),
		compile(t, rows(rec("R", positional, fld("a", width(3)), fld("b:int", width(2)), fld("c", `pos_offset="1" `+width(9))))),
	}
	value := rapid.SampledFrom([]string{"", "7", "7", "12", "word", "a longer value", "é", "Zoë ", "東", "😀", "x\u00A0", `"q"`, ",", "\x01", "\xC3", "\n"})
	checkSeeded(t, func(t *rapid.T) {
		which := rapid.IntRange(0, len(layouts)-1).Draw(t, "layout")
		var text strings.Builder
		for range 12 {
			values := rapid.SliceOfN(value, 3, 3).Draw(t, "values")
			line := strings.Join(values, ",")
			if layouts[which].lines[0].positional {
				line = padded(values[0], 3) + padded(values[1], 3) + padded(values[2], 9)
			}
			text.WriteString(line + crlf)
		}
		o := Options{Body: layouts[which], Recoverable: true}
		quick, thorough := readWhole(newDisassembler(t, o), text.String()), readWhole(withoutShortCuts(newDisassembler(t, o)), text.String())
		if diff := cmp.Diff(thorough.summary(), quick.summary()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func padded(value string, width int) string {
	return string([]rune(value + strings.Repeat(" ", width))[:width])
}
