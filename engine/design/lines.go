package design

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// These edits fit a flat file's records to lines of its data.

const quote = `"`

// HoldsLines reports whether the node is a record, or a group in one, whose children are whole lines.
func (n *Node) HoldsLines() bool {
	if n.Kind == Top || n.IsLeaf() || !n.schema.IsFlat() {
		return false
	}
	record := n.holder()
	delimiter := record.Characters(ChildDelimiter)
	if delimiter == "" || record.IsPositional() {
		return !record.IsPositional() && slices.ContainsFunc(record.Members(), func(member *Node) bool { return member.Kind == Record })
	}
	return strings.ContainsAny(delimiter, "\r\n")
}

// IsLine reports whether the node is a record that is one whole line.
func (n *Node) IsLine() bool {
	return n.Kind == Record && !n.HoldsLines() && (n.IsRoot() || n.Owner().HoldsLines())
}

// Lines returns the records in or below the node that are whole lines, in order.
func (n *Node) Lines() []*Node {
	if n.IsLine() {
		return []*Node{n}
	}
	var lines []*Node
	if n.HoldsLines() && !n.IsRecursive() {
		for _, member := range n.Members() {
			lines = append(lines, member.Lines()...)
		}
	}
	return lines
}

// TagTest returns a function that reports whether the record has a tag, and a line has it at its place.
func (n *Node) TagTest() func(line string) bool {
	tag, offset, ruler := n.annotated(Tag), 0, n.schema.Ruler()
	if n.IsPositional() {
		offset = n.number(TagOffset)
	}
	return func(line string) bool {
		position := 0
		for at, r := range line {
			if position >= offset {
				return tag != "" && strings.HasPrefix(line[at:], tag)
			}
			position += ruler(r)
		}
		return false
	}
}

// Values cuts a line as a delimited record would: after its tag, and at each delimiter that no quotes enclose.
func (n *Node) Values(line string) []string {
	delimiter := n.Characters(ChildDelimiter)
	tag := n.annotated(Tag)
	line = strings.TrimPrefix(line, tag)
	switch order := n.annotated(ChildOrder); {
	case order == "postfix":
		line = strings.TrimSuffix(line, delimiter)
	case order == "prefix" || order != "infix" && tag != "":
		line = strings.TrimPrefix(line, delimiter)
	}
	return splitValues(line, delimiter)
}

func splitValues(line, delimiter string) []string {
	if delimiter == "" {
		return []string{line}
	}
	var values []string
	isOpen := false
	for piece := range strings.SplitSeq(line, delimiter) {
		if isOpen {
			values[len(values)-1] += delimiter + piece
		} else {
			values = append(values, piece)
		}
		last := values[len(values)-1]
		isOpen = strings.HasPrefix(last, quote) && strings.Count(last, quote)%2 == 1
	}
	return values
}

// Line describes a new record that is one line.
type Line struct {
	Name, Tag string
	// Text is the line, and Delimiter what sets its values apart. With none, all after the tag is one field.
	Text, Delimiter string
	// HasTitles says that the values are the titles of columns, which name the fields and are written by default.
	HasTitles bool
}

// AddLine adds a record that reads one line.
func (n *Node) AddLine(line Line, index int) (*Node, error) {
	record, err := n.Add(Record, line.Name, index)
	if err != nil {
		return nil, err
	}
	if n.schema.IsFlat() {
		record.annotate(Tag, line.Tag)
		record.setCharacters(ChildDelimiter, Spell(line.Delimiter))
		record.orderAfterTag(line.Text)
	}
	if err := record.FitFields([]string{line.Text}); err != nil || !line.HasTitles {
		return record, err
	}
	titles := record.Values(line.Text)
	for i, field := range record.Members() {
		if title := strings.Trim(titles[i], quote); title != "" && xmldoc.InvalidAt(title) < 0 {
			field.declaration.Set(Default, title)
		}
	}
	return record, record.NameFields(titles)
}

// orderAfterTag sets a delimited record's child order, by whether a delimiter follows the tag in one of its lines.
func (n *Node) orderAfterTag(line string) {
	tag, delimiter := n.annotated(Tag), n.Characters(ChildDelimiter)
	order := "infix"
	if tag != "" && delimiter != "" && strings.HasPrefix(line, tag+delimiter) {
		order = "prefix"
	}
	n.annotate(ChildOrder, order)
}

// NameFields names a record's members after the titles of their columns.
func (n *Node) NameFields(titles []string) error {
	members := n.Members()
	members = members[:min(len(members), len(titles))]
	// The names are taken away first, since a title may be what another of the fields is called now.
	for i, member := range members {
		if member.use == member.declaration && NameFrom(titles[i], "") != "" {
			member.declaration.Set("name", "")
		}
	}
	for i, member := range members {
		if member.Name() != "" {
			continue
		}
		if err := member.rename(n.freeName(NameFrom(titles[i], ""))); err != nil {
			return err
		}
	}
	return nil
}

// SplitAt makes the record a delimited one or, with no delimiter, a positional one. Its fields are fitted to some lines.
func (n *Node) SplitAt(delimiter string, lines []string) error {
	for _, member := range n.Members() {
		if member.IsLeaf() {
			member.MakeText()
		}
	}
	if delimiter == "" {
		return n.startColumns(lines)
	}
	n.annotate(Structure, delimited)
	n.annotate(TagOffset, "")
	n.setCharacters(ChildDelimiter, Spell(delimiter))
	if len(lines) > 0 {
		n.orderAfterTag(lines[0])
	}
	return n.FitFields(lines)
}

// startColumns makes the record positional, with one field for all that follows its tag.
// A tag within the line has a field too, between those for what stands before and after it.
func (n *Node) startColumns(lines []string) error {
	if err := n.keepFields(1); err != nil {
		return err
	}
	n.setStructure(positional)
	n.setCharacters(ChildDelimiter, "")
	n.annotate(ChildOrder, "")
	tagStart, tagEnd := n.tagColumns()
	start := tagEnd
	if tagStart > 0 {
		start = 0
	}
	lay([]Column{{Field: n.Members()[0], Start: start, End: start + 1}})
	if err := n.FitFields(lines); err != nil {
		return err
	}
	return n.cutAt(tagStart, tagEnd)
}

// tagColumns returns the place of a positional record's tag.
func (n *Node) tagColumns() (start, end int) {
	start = n.number(TagOffset)
	return start, start + n.schema.Width(n.annotated(Tag))
}

// FitFields adds and removes fields at the end of a record, until it has those that some lines need.
func (n *Node) FitFields(lines []string) error {
	if len(lines) == 0 {
		return fmt.Errorf("the input has no line for %s", n.Name())
	}
	if n.IsPositional() {
		return n.fitColumns(lines)
	}
	var isQuoted []bool
	fewest := math.MaxInt
	for _, line := range lines {
		values := n.Values(line)
		fewest = min(fewest, len(values))
		for i, value := range values {
			if i == len(isQuoted) {
				isQuoted = append(isQuoted, false)
			}
			isQuoted[i] = isQuoted[i] || len(value) > 1 && strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote)
		}
	}
	if err := n.keepFields(len(isQuoted)); err != nil {
		return err
	}
	for i, field := range n.Members() {
		if isQuoted[i] {
			field.setCharacters(WrapCharacter, quote)
		}
		if i >= fewest && field.Kind == Field {
			field.use.Set(MinOccurs, "0")
		}
	}
	return nil
}

// keepFields adds or removes fields at the end of a record, until it has some number of them.
func (n *Node) keepFields(count int) error {
	if slices.ContainsFunc(n.Children(), func(child *Node) bool { return !child.IsLeaf() || child.Repeats() }) {
		return n.errNotPlain()
	}
	for len(n.children) > count {
		if err := n.children[len(n.children)-1].Delete(); err != nil {
			return err
		}
	}
	for len(n.children) < count {
		if _, err := n.Add(Field, "Field"+strconv.Itoa(len(n.children)+1), len(n.children)); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) errNotPlain() error {
	return fmt.Errorf("%s holds more than plain fields, so it cannot be fitted to the data for you", n.Name())
}

// fitColumns has the last column end where the longest line does.
func (n *Node) fitColumns(lines []string) error {
	shortest, longest := math.MaxInt, 1
	for _, line := range lines {
		shortest = min(shortest, n.schema.Width(line))
		longest = max(longest, n.schema.Width(line))
	}
	columns := n.Columns()
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Repeater != nil }) {
		return n.errNotPlain()
	}
	for len(columns) > 1 && columns[len(columns)-1].Start >= longest {
		if err := columns[len(columns)-1].Field.Delete(); err != nil {
			return err
		}
		columns = columns[:len(columns)-1]
	}
	if shortest < longest {
		n.schema.top.annotate("allow_early_termination", "true")
	}
	if len(columns) == 0 {
		_, err := n.MakeField(0, longest)
		return err
	}
	_, err := n.MoveStop(len(columns)-1, longest)
	return err
}

// MakeTag has the record recognised by a range of one of its lines, given in bytes. An empty range takes the tag away.
func (n *Node) MakeTag(line string, from, to int) error {
	tag, old := line[from:to], n.annotated(Tag)
	if xmldoc.InvalidAt(tag) >= 0 {
		return errors.New("a tag cannot hold a character that XML forbids")
	}
	if n.IsPositional() {
		return n.makeColumnTag(tag, n.schema.Width(line[:from]))
	}
	if from > 0 {
		return fmt.Errorf("%s is delimited, so its tag must be at the start of the line", n.Name())
	}
	// A delimited record's tag is no field's value, so the fields at its start change by as many as the line's values do.
	before := len(n.Values(line))
	isPostfix := n.annotated(ChildOrder) == "postfix"
	n.annotate(Tag, tag)
	if !isPostfix {
		n.orderAfterTag(line)
	}
	for range before - len(n.Values(line)) {
		if members := n.Members(); len(members) > 1 {
			if err := members[0].Delete(); err != nil {
				return err
			}
		}
	}
	for range len(n.Values(line)) - before {
		if _, err := n.Add(Field, "Field", 0); err != nil {
			return err
		}
	}
	if members := n.Members(); old != tag && len(members) > 0 && members[0].IsLeaf() && n.annotated(ChildOrder) == "infix" {
		members[0].MakeText()
	}
	return nil
}

// makeColumnTag sets a positional record's tag. Fields may overlap a tag, so those there stay, cut off from the data
// around them. What the old tag's gap hid beyond the new tag becomes a field.
func (n *Node) makeColumnTag(tag string, start int) error {
	end := start + n.schema.Width(tag)
	oldStart, oldEnd := n.tagColumns()
	isGap := !slices.ContainsFunc(n.Columns(), func(c Column) bool { return c.Start < oldEnd && oldStart < c.End })
	n.annotate(Tag, tag)
	n.annotate(TagOffset, strconv.Itoa(start))
	for _, freed := range [][2]int{{oldStart, min(start, oldEnd)}, {max(end, oldStart), oldEnd}} {
		if isGap && freed[0] < freed[1] {
			if _, err := n.MakeField(freed[0], freed[1]); err != nil {
				return err
			}
		}
	}
	return n.cutAt(start, end)
}

// AddKind makes a second kind of line from a record: a copy, to be given a tag. The two become a choice, which occurs
// as the record did, so that they may come in any order.
func (n *Node) AddKind(name string) (*Node, error) {
	if n.Parent.Kind != Choice {
		least, most := cmp.Or(n.Get(MinOccurs), "1"), cmp.Or(n.Get(MaxOccurs), "1")
		choice, err := n.Wrap(Choice, "")
		if err != nil {
			return nil, err
		}
		n.use.Unset(MinOccurs, MaxOccurs)
		if err := choice.bound(least, most); err != nil {
			return nil, err
		}
	}
	// The first branch that fits is taken, and the record may fit every line.
	return n.Duplicate(name, n.Index())
}

// Absorb deletes the lines beside the record whose tags start with its own, since it now reads theirs too.
// If they followed one another, it repeats in their place.
func (n *Node) Absorb() error {
	tag := n.annotated(Tag)
	for _, other := range slices.Clone(n.Parent.Children()) {
		if other == n || !other.IsLine() || !strings.HasPrefix(other.annotated(Tag), tag) || other.number(TagOffset) != n.number(TagOffset) {
			continue
		}
		n.schema.notef("%s now reads the lines of %s too.", n.Name(), other.Name())
		if err := other.Delete(); err != nil {
			return err
		}
		if n.Parent.Kind != Choice {
			n.use.Set(MaxOccurs, "unbounded")
		}
	}
	return nil
}
