package xmldoc

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawRow builds a row in one of the two ways. An open one may lack any of its fields.
func drawRow(t *rapid.T, tree *Tree, row *Row, names []*Name) Node {
	value := rapid.SampledFrom([]string{"", "1", "a & b", "<\r>", strings.Repeat("\r", longestFilled)})
	fields := tree.BeginRow(row)
	if rapid.Bool().Draw(t, "whole") {
		for i, name := range names {
			if i > 0 {
				fields = fields.Rest()
			}
			fields.Set(name, value.Draw(t, "value"), 0, 0)
		}
		return tree.AddRow(row, 0, 0, 0)
	}
	document := tree.OpenRow(row, 0)
	for _, name := range names {
		if rapid.IntRange(0, 4).Draw(t, "presence") > 0 {
			tree.Field(name, value.Draw(t, "value"), 0, 0)
		}
	}
	tree.CloseRow(row, 0, 0)
	return document
}

func TestAStampNeverGivesARowAnotherShape(t *testing.T) {
	root, child := NewName("urn:rows", "", "Rows"), NewName("", "", "Row")
	rows := []*Row{{Root: root, Child: child, Fields: 3}, {Root: root, Child: child, Fields: 3}}
	names := make([][]*Name, len(rows))
	for i, row := range rows {
		for field := range row.Fields {
			names[i] = append(names[i], NewName("", "", fmt.Sprint("F", (i+field)%row.Fields)))
		}
	}
	steps := []Step{NewLocalStep(Element, "Rows"), NewLocalStep(Element, "Row"), NewLocalStep(Element, "F1")}
	rapid.Check(t, func(t *rapid.T) {
		var printer Printer
		var stencils Stencils
		var tree Tree
		var trail Trail
		matcher := stencils.NewMatcher()
		for range 100 {
			kind := rapid.IntRange(0, 5).Draw(t, "kind") / 5
			document := drawRow(t, &tree, rows[kind], names[kind])
			want := string(Append(nil, document))
			if got := string(printer.Append(nil, document)); got != want {
				t.Fatalf("printed %s\nwant %s", got, want)
			}
			found, _ := trail.Follow(document, steps)
			if wantFound, _ := document.Follow(steps); found != wantFound {
				t.Fatalf("the trail leads elsewhere in %s", want)
			}
			got, err := stencils.Unpack(nil, matcher.Pack(nil, document, "key"), "key", nil)
			if err != nil || string(got) != want {
				t.Fatalf("unpacked %s, %v\nwant %s", got, err, want)
			}
		}
	})
}
