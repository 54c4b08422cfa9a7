package design

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/charset"
)

// Column is a field of a positional record, with its place in the record's text. Places count from 0.
type Column struct {
	Field      *Node
	Start, End int
}

// Columns returns the fields of a positional record, those of inner records too, as far as their places are fixed:
// up to the first node that repeats or is a choice.
func (n *Node) Columns() []Column {
	columns, _ := n.fixedColumns()
	return columns
}

// fixedColumns is Columns, and reports whether those are all the record's fields.
func (n *Node) fixedColumns() (columns []Column, areAll bool) {
	columns = make([]Column, 0, len(n.Children()))
	end := 0
	var add func(parent *Node) (isFixed bool)
	add = func(parent *Node) bool {
		for _, child := range parent.Children() {
			switch {
			case child.Repeats() || child.Kind == Choice || child.IsRecursive():
				return false
			case child.IsLeaf():
				start := end + child.number(Offset)
				end = start + child.number(Length)
				columns = append(columns, Column{child, start, end})
			case !add(child):
				return false
			}
		}
		return true
	}
	areAll = add(n)
	return columns, areAll
}

// Ruler returns a function that says how many of the schema's positions a character takes.
func (s *Schema) Ruler() func(rune) int {
	if s.top.annotated("count_positions_by_byte") != "true" && s.top.annotated("count_positions_by_bytes") != "true" {
		return utf16.RuneLen
	}
	encoding, err := charset.Lookup(s.top.annotated("codepage"))
	if err != nil {
		encoding = charset.UTF8
	}
	return func(r rune) int { return max(encoding.RuneLen(r), 1) }
}

// Width returns how many of the schema's positions a text takes.
func (s *Schema) Width(text string) int {
	ruler, width := s.Ruler(), 0
	for _, r := range text {
		width += ruler(r)
	}
	return width
}

// lay gives each field the gap and the width that its column asks for.
func lay(columns []Column) {
	end := 0
	for _, c := range columns {
		c.Field.setNumber(Offset, c.Start-end)
		c.Field.setNumber(Length, c.End-c.Start)
		end = c.End
	}
}

// setNumber leaves an annotation alone that already means the number, as a missing one means 0.
func (n *Node) setNumber(attribute string, number int) {
	if n.number(attribute) != number {
		n.annotate(attribute, strconv.Itoa(number))
	}
}

var errNoColumn = errors.New("the record has no such column")

// MoveStop moves the end of one of a positional record's columns. The next column, if it touches this one, gives or
// takes the difference, so that all others stay where they are. It returns the fields whose width has changed.
func (n *Node) MoveStop(index, end int) ([]*Node, error) {
	columns := n.Columns()
	if index < 0 || index >= len(columns) {
		return nil, errNoColumn
	}
	this := &columns[index]
	end = min(max(end, this.Start+1), maxNumber)
	resized := []*Node{this.Field}
	if index+1 < len(columns) {
		next := &columns[index+1]
		end = max(min(end, next.End-1), this.Start)
		if next.Start == this.End || next.Start < end {
			next.Start = end
			resized = append(resized, next.Field)
		}
	}
	if end == this.End {
		return nil, nil
	}
	this.End = end
	lay(columns)
	return resized, nil
}

// Cut divides the column that a position lies inside, and returns the new second field. It returns nil if there is none.
// Both halves become text, since neither holds what the whole did.
func (n *Node) Cut(position int) (*Node, error) {
	columns := n.Columns()
	at := slices.IndexFunc(columns, func(c Column) bool { return c.Start < position && position < c.End })
	if at < 0 {
		return nil, nil
	}
	first := columns[at]
	second, err := first.Field.Parent.Add(first.Field.Kind, "Field", first.Field.Index()+1)
	if err != nil {
		return nil, err
	}
	first.Field.MakeText()
	lay(slices.Replace(columns, at, at+1, Column{first.Field, first.Start, position}, Column{second, position, first.End}))
	return second, nil
}

func (n *Node) cutAt(positions ...int) error {
	for _, position := range positions {
		if _, err := n.Cut(position); err != nil {
			return err
		}
	}
	return nil
}

// MakeText takes from a field its type, and the padding that went with that.
func (n *Node) MakeText() {
	if n.typeName() == "string" {
		return
	}
	n.setType("string")
	n.setCharacters("pad_char", "")
	if n.annotated(Justification) != "" {
		n.annotate(Justification, "left")
	}
}

// Join makes one column of a column and the next, and returns its field.
func (n *Node) Join(index int) (*Node, error) {
	columns := n.Columns()
	if index < 0 || index+1 >= len(columns) {
		return nil, errors.New("there is no next field to join it with")
	}
	return n.MakeField(columns[index].Start, columns[index+1].End)
}

// MakeField makes one field of a range of a positional record, whatever fields and gaps are there now.
func (n *Node) MakeField(start, end int) (*Node, error) {
	if start < 0 || start >= end || end > maxNumber {
		return nil, errNoColumn
	}
	if fixed, areAll := n.fixedColumns(); !areAll && (len(fixed) == 0 || fixed[len(fixed)-1].End < end) {
		return nil, fmt.Errorf("part of %s repeats or is a choice, so from there on set the lengths in the grid", n.Name())
	}
	if err := n.cutAt(start, end); err != nil {
		return nil, err
	}
	columns := n.Columns()
	from := sort.Search(len(columns), func(i int) bool { return columns[i].Start >= start })
	to := sort.Search(len(columns), func(i int) bool { return columns[i].Start >= end })
	field, err := n.fieldFor(columns, from, to)
	if err != nil {
		return nil, err
	}
	if from == to || columns[from] != (Column{field, start, end}) {
		field.MakeText()
	}
	lay(slices.Replace(columns, from, to, Column{field, start, end}))
	return field, nil
}

// fieldFor returns the one field that is to take the place of some columns: the first of theirs, or else a new one.
func (n *Node) fieldFor(columns []Column, from, to int) (*Node, error) {
	switch {
	case from < to:
		for _, joined := range columns[from+1 : to] {
			if err := joined.Field.Delete(); err != nil {
				return nil, err
			}
		}
		return columns[from].Field, nil
	case from < len(columns):
		next := columns[from].Field
		return next.Parent.Add(Field, "Field", next.Index())
	}
	return n.Add(Field, "Field", len(n.Children()))
}
