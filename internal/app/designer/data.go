package designer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// marked is the line that the input's cursor is in, and what is selected of it.
type marked struct {
	line line
	// from and to are offsets in the line. They are the same if nothing, or more than the line, is selected.
	from, to int
	// file is the schema that reads the line, in some role. record is nil if none of its records does.
	file, role string
	record     *design.Node
}

func (m marked) text() string { return m.line.text[m.from:m.to] }

// markedIn returns what the user has marked in the input, while the tree of a flat file's schema is in view.
func markedIn(s *scene.Scene) (marked, bool) {
	window, text := s.View.Passing.Marked, inputText(s)
	if window == nil || window.To > len(text) || !ShowsTree(s) || roleOf(s, s.Tab()) == "" || !open(s, s.Tab()).schema.IsFlat() {
		return marked{}, false
	}
	m := marked{line: lineAt(text, window.From), role: bodyRole}
	if window.To <= m.line.end() {
		m.from, m.to = window.From-m.line.start, window.To-m.line.start
	}
	byRole := linesByRole(s)
	for role, lines := range byRole {
		if slices.Contains(lines, m.line) {
			m.role = role
		}
	}
	lines := byRole[m.role]
	if !slices.Contains(lines, m.line) || cleanRead(s) != nil {
		lines = []line{m.line}
	}
	m.file = fileFor(s, m.role)
	m.record = readers(s, m.role, lines)[slices.Index(lines, m.line)]
	return m, m.file != "" && m.line.text != ""
}

// DataTools are the buttons for the text or the line that is marked in the input, or nil.
func DataTools(s *scene.Scene) g.Node {
	at, isMarked := markedIn(s)
	if !isMarked {
		return nil
	}
	tools := func(label string, buttons ...g.Node) g.Node {
		return h.Div(h.ID("data-tools"), h.Role("group"), h.Aria("label", label), ui.Span("hint", label), g.Group(buttons))
	}
	if at.from < at.to {
		isPunctuation := !strings.ContainsFunc(at.text(), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		return tools("Make the selection",
			command("make-tag", "A tag", "Lines of this kind are recognised by this text", UseSelection{As: AsTag}),
			command("make-field", "A field", "These characters are one value", UseSelection{As: AsField}),
			g.If(isPunctuation, command("make-delimiter", "The delimiter", "This sets the line's values apart", UseSelection{As: AsDelimiter})))
	}
	if at.role != bodyRole {
		return tools("This line is in the "+at.role+".", command("mark-data", "It is data", "The messages' schema reads this line", MarkLine{Role: bodyRole}))
	}
	body := linesByRole(s)[bodyRole]
	index := slices.Index(body, at.line)
	mayLead := index >= 0 && index < min(maxFrameLines, len(body)-1)
	mayTrail := index > 0 && index >= len(body)-maxFrameLines
	return g.If(mayLead || mayTrail, tools("Mark this line as",
		g.If(mayLead, g.Group{
			command("mark-titles", "Titles", "It names the columns, and ends the header", MarkLine{Role: titlesRole}),
			command("mark-header", "Header", "It and the lines above it are the header", MarkLine{Role: headerRole}),
		}),
		g.If(mayTrail, command("mark-trailer", "Trailer", "It and the lines below it are the trailer", MarkLine{Role: trailerRole}))))
}

// Use is what a selected text can be made.
type Use string

// The uses.
const (
	AsTag       Use = "tag"
	AsField     Use = "field"
	AsDelimiter Use = "delimiter"
)

// UseSelection makes the text that is selected in the input a tag, a field or the delimiter of its line's record.
type UseSelection struct {
	As Use `json:"as"`
}

// Intent implements scene.Undoable.
func (a UseSelection) Intent() work.Intent { return work.Intent{Label: "making the " + string(a.As)} }

// Do implements scene.Action.
func (a UseSelection) Do(s *scene.Scene) error {
	at, isMarked := markedIn(s)
	if !isMarked || at.from == at.to {
		return nil
	}
	if a.As == AsTag {
		return makeTag(s, at)
	}
	if at.record == nil {
		return errors.New("no record reads that line yet; make its first characters a tag")
	}
	lines := textsOf(s, at.record)
	err := change(s, at.file, func(*design.Schema) (*design.Node, error) {
		switch {
		case a.As == AsField:
			return makeField(at, lines)
		case at.text() == delimiterOf(at.record):
			// The fields stay what they are, and so keep their types.
			return at.record, at.record.FitFields(lines)
		}
		return at.record, at.record.SplitAt(at.text(), lines)
	})
	if err == nil && a.As == AsField {
		s.Focus(controlID(design.Name))
	}
	return err
}

// isUncut reports whether a delimited record takes a line for one value, and so can as well be cut by position.
func isUncut(record *design.Node, l line) bool {
	return !record.IsPositional() && len(record.Members()) <= 1 && len(record.Values(l.text)) == 1
}

func makeField(at marked, lines []string) (*design.Node, error) {
	record := at.record
	if isUncut(record, at.line) {
		if err := record.SplitAt("", lines); err != nil {
			return nil, err
		}
	}
	if record.IsPositional() {
		schema := record.Schema()
		return record.MakeField(schema.Width(at.line.text[:at.from]), schema.Width(at.line.text[:at.to]))
	}
	// The selection is a value if the line up to its end has it for its last, and the whole line has it there too.
	upToEnd, values := record.Values(at.line.text[:at.to]), record.Values(at.line.text)
	index := len(upToEnd) - 1
	if index >= len(values) || strings.Trim(values[index], `" `) != strings.Trim(at.text(), `" `) {
		return nil, fmt.Errorf("in %s a field runs from one delimiter to the next; select a whole value, or make the record positional", record.Name())
	}
	if index >= len(record.Members()) {
		if err := record.FitFields(lines); err != nil {
			return nil, err
		}
	}
	return record.Members()[min(index, len(record.Members())-1)], nil
}

// makeTag gives a line's record a tag. If the record also reads lines without that tag, or no record reads this one,
// the tagged lines become a kind of their own.
func makeTag(s *scene.Scene, at marked) error {
	records := recordsFor(s, at.role)
	if len(records) == 0 {
		return fmt.Errorf("%s has no record that is a line", at.file)
	}
	record := cmp.Or(at.record, records[len(records)-1])
	hasTag := func(l line) bool { return strings.HasPrefix(l.text[min(at.from, len(l.text)):], at.text()) }
	isNewKind := at.record == nil || slices.ContainsFunc(linesOf(s, record), func(l line) bool { return !hasTag(l) })
	var tagged []string
	for _, l := range append(linesByRole(s)[at.role], at.line) {
		if hasTag(l) {
			tagged = append(tagged, l.text)
		}
	}
	isGuessed := isDraft(s, at.file)
	return change(s, at.file, func(*design.Schema) (*design.Node, error) {
		if isNewKind {
			return addTaggedKind(record, at, tagged)
		}
		if err := tagRecord(record, at, tagged); err != nil || !isGuessed {
			return record, err
		}
		if err := record.Absorb(); err != nil || !hasPlainFields(record) {
			return record, err
		}
		return record, record.FitFields(tagged)
	})
}

// addTaggedKind makes a record for the tagged lines from the one that has read them so far.
func addTaggedKind(original *design.Node, at marked, tagged []string) (*design.Node, error) {
	record, err := original.AddKind(design.NameFrom(at.text(), "Record"))
	if err != nil {
		return nil, err
	}
	if err := tagRecord(record, at, tagged); err != nil || !hasPlainFields(record) {
		return record, err
	}
	// Its fields were those of other lines.
	return record, record.SplitAt(delimiterOf(record), tagged)
}

func tagRecord(record *design.Node, at marked, tagged []string) error {
	// Only a positional record can have its tag within the line.
	if at.from > 0 && isUncut(record, at.line) {
		if err := record.SplitAt("", tagged); err != nil {
			return err
		}
	}
	return record.MakeTag(at.line.text, at.from, at.to)
}
