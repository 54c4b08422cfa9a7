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
	// Repeater is the nearest node that repeats, from the field up to the record, or nil.
	Repeater *Node
	// IsRepeat says that an earlier column has the same field. Only that one can be edited.
	IsRepeat bool
}

// mostRepeats bounds the columns that repeat earlier ones.
const mostRepeats = 2000

// Columns returns the fields of a positional record, those of inner records too, as far as their places are known:
// up to the first choice. What repeats is laid out as often as it may occur. If that has no bound, nothing follows it.
func (n *Node) Columns() []Column {
	columns, _ := n.fixedColumns()
	return columns
}

// fixedColumns is Columns, and reports whether those are all the record's fields.
func (n *Node) fixedColumns() (columns []Column, areAll bool) {
	l := columnLayout{columns: make([]Column, 0, len(n.Children()))}
	areAll = l.addChildren(n, Column{})
	return l.columns, areAll
}

// columnLayout lays a record out from left to right. Its methods report whether the place of what follows is known.
type columnLayout struct {
	columns      []Column
	end, repeats int
}

// addChildren takes from around how the parent repeats.
func (l *columnLayout) addChildren(parent *Node, around Column) bool {
	for _, child := range parent.Children() {
		if child.Kind == Choice || !child.IsLeaf() && child.IsRecursive() || !l.addOccurrences(child, around) {
			return false
		}
	}
	return true
}

func (l *columnLayout) addOccurrences(n *Node, around Column) bool {
	if !n.Repeats() {
		return l.addOnce(n, around)
	}
	around.Repeater = n
	_, most := n.Occurs()
	for count := 0; count != most; count++ {
		if !l.addOnce(n, around) {
			return false
		}
		around.IsRepeat = true
	}
	return true
}

func (l *columnLayout) addOnce(n *Node, c Column) bool {
	if c.IsRepeat {
		l.repeats++
	}
	if l.repeats > mostRepeats {
		return false
	}
	if !n.IsLeaf() {
		return l.addChildren(n, c)
	}
	c.Field = n
	c.Start = l.end + n.number(Offset)
	c.End = c.Start + n.number(Length)
	l.columns = append(l.columns, c)
	l.end = c.End
	return true
}

// RepeatsWith reports whether two columns are first occurrences that repeat together, or do not repeat at all.
// Only then can one take characters from the other, and leave the rest of the line in place.
func (c Column) RepeatsWith(other Column) bool {
	return c.Repeater == other.Repeater && !c.IsRepeat && !other.IsRepeat
}

// CanBeCut reports whether a new field beside the column's would repeat with it.
func (c Column) CanBeCut() bool { return !c.IsRepeat && c.Repeater != c.Field }

func (c Column) errRepeats() error {
	if c.Repeater == c.Field {
		return fmt.Errorf("%s repeats by itself, so only its width can change here; put it in a sequence that repeats to cut it", c.Field.Name())
	}
	return fmt.Errorf("%s repeats, so choose characters within its first occurrence", c.Repeater.Name())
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
		if !c.IsRepeat {
			c.Field.setNumber(Offset, c.Start-end)
			c.Field.setNumber(Length, c.End-c.Start)
		}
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
// takes the difference, so that all others stay where they are. At the edge of something that repeats they move instead.
// It returns the fields whose width has changed.
func (n *Node) MoveStop(index, end int) ([]*Node, error) {
	columns := n.Columns()
	if index < 0 || index >= len(columns) || columns[index].IsRepeat {
		return nil, errNoColumn
	}
	this := &columns[index]
	end = min(max(end, this.Start+1), maxNumber)
	resized := []*Node{this.Field}
	if index+1 < len(columns) && !this.RepeatsWith(columns[index+1]) {
		columns = columns[:index+1]
	}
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
	at := columnAround(columns, position)
	if at < 0 {
		return nil, nil
	}
	first := columns[at]
	if !first.CanBeCut() {
		return nil, first.errRepeats()
	}
	second, err := first.Field.Parent.Add(first.Field.Kind, "Field", first.Field.Index()+1)
	if err != nil {
		return nil, err
	}
	first.Field.MakeText()
	lay(slices.Replace(columns, at, at+1, Column{Field: first.Field, Start: first.Start, End: position}, Column{Field: second, Start: position, End: first.End}))
	return second, nil
}

// columnAround returns the index of the column that a position lies inside, or -1.
func columnAround(columns []Column, position int) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.Start < position && position < c.End })
}

// cutAt cuts the columns that can be cut.
func (n *Node) cutAt(positions ...int) error {
	for _, position := range positions {
		columns := n.Columns()
		if at := columnAround(columns, position); at < 0 || !columns[at].CanBeCut() {
			continue
		}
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
	if err := n.checkMayBeField(start, end); err != nil {
		return nil, err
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
	if from == to || columns[from].Start != start || columns[from].End != end {
		field.MakeText()
	}
	lay(slices.Replace(columns, from, to, Column{Field: field, Start: start, End: end}))
	return field, nil
}

// checkMayBeField refuses a range that lies beyond the known places, or that has only part of what repeats.
func (n *Node) checkMayBeField(start, end int) error {
	columns, areAll := n.fixedColumns()
	if !areAll && (len(columns) == 0 || columns[len(columns)-1].End < end) {
		return fmt.Errorf("part of %s is a choice or repeats too often, so from there on set the lengths in the grid", n.Name())
	}
	// A gap belongs to the column after it.
	from := sort.Search(len(columns), func(i int) bool { return columns[i].End > start })
	for _, c := range columns[from:] {
		if first := columns[from]; !c.CanBeCut() || !c.RepeatsWith(first) {
			if c.Repeater == nil {
				return first.errRepeats()
			}
			return c.errRepeats()
		}
		if c.End >= end {
			return nil
		}
	}
	if from < len(columns) && columns[from].Repeater != nil {
		return columns[from].errRepeats()
	}
	return nil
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
