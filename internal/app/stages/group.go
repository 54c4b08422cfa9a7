package stages

import (
	"path"
	"regexp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// addGroup keeps the messages of a flat file separate, as merged ones seldom fit its layout again.
func addGroup(s *scene.Scene, at int, xpath string) error {
	step := config.New()
	step.Set("group", config.Snippet("{}"))
	if s.Load().Pipeline.IsFlat() {
		step.Set("group.separate", config.Scalar("true"))
	}
	step.Set("group.by.xpath", config.Scalar(xpath))
	return addStep(s, at, "group", step.Copy("group"))
}

// grouping is a field that the user would group by.
type grouping struct {
	message *inspect.Message
	field   int
	// step is the index at which a step comes straight after the messages in view.
	step int
	// record is the innermost element that has the field once and that repeats in a message, or -1.
	record int
}

func selectedGrouping(s *scene.Scene) (grouping, bool) {
	at := selection.Viewed(s)
	m := s.MessageAt(at)
	if m == nil || at.Node < 0 {
		return grouping{}, false
	}
	return grouping{message: m, field: at.Node, step: s.StepsUpTo(at.Stage), record: repeatingAround(m, at.Node)}, true
}

// repeatingAround returns the innermost of a node and its ancestors that has a sibling of its name, or may have one.
func repeatingAround(m *inspect.Message, node int) int {
	for ; m.Nodes[node].Parent >= 0; node = m.Nodes[node].Parent {
		if d := m.Declarations()[node]; d != nil && d.Repeats {
			return node
		}
		isTwin := func(sibling int) bool { return sibling != node && m.Nodes[sibling].Name == m.Nodes[node].Name }
		if slices.ContainsFunc(childrenOf(m, m.Nodes[node].Parent), isTwin) {
			return node
		}
	}
	return -1
}

func childrenOf(m *inspect.Message, parent int) []int {
	var children []int
	for i := parent + 1; i < m.Nodes[parent].End; i = m.Nodes[i].End {
		if kind := m.Nodes[i].Kind; kind == inspect.Record || kind == inspect.Field {
			children = append(children, i)
		}
	}
	return children
}

// GroupBy groups the messages in view by the selected field. A group holds whole messages, so if the field
// repeats inside one, it offers to make a message of each record first.
type GroupBy struct{}

// Intent implements scene.Undoable.
func (GroupBy) Intent() work.Intent { return work.Intent{Label: "the grouping"} }

// Do implements scene.Action.
func (GroupBy) Do(s *scene.Scene) error {
	by, found := selectedGrouping(s)
	switch {
	case !found:
		return nil
	case by.record >= 0:
		s.View.Passing.Dialog = regroupDialog
		return nil
	}
	return addGroup(s, by.step, by.message.XPath(by.field))
}

var maxOccurs = regexp.MustCompile(`\bmaxOccurs\s*=\s*["']([^"']*)["']`)

// schemaEdits returns the places in the input's schema at which a maxOccurs of 1 would make each record a message that
// the same schema can write. There are none unless a flat file's messages hold that record and nothing else.
func (by grouping) schemaEdits(s *scene.Scene) (file string, values []inspect.Span) {
	m := by.message
	root := m.Nodes[by.record].Parent
	isOther := func(child int) bool { return m.Nodes[child].Name != m.Nodes[by.record].Name }
	if by.step > 0 || !s.Load().Pipeline.IsFlat() || m.Nodes[root].Parent >= 0 || slices.ContainsFunc(childrenOf(m, root), isOther) {
		return "", nil
	}
	outer := m.Declarations()[root]
	if outer == nil || outer.Children() != 1 || s.IsLocked(outer.Location.File) {
		return "", nil
	}
	// The repetition is stated on the root's first inner element, or on a group around that.
	file, span := outer.Location.File, outer.Location.Span
	declaration := s.Document(file).Text[span.Start:span.End]
	tags := elementTag.FindAllStringIndex(declaration, 2)
	if len(tags) < 2 {
		return "", nil
	}
	for _, match := range maxOccurs.FindAllStringSubmatchIndex(declaration[:tags[1][1]], -1) {
		values = append(values, inspect.Span{Start: span.Start + match[2], End: span.Start + match[3]})
	}
	return file, values
}

var elementTag = regexp.MustCompile(`<(?:[\w.-]+:)?element\s[^>]*>`)

// GroupRecords makes a message of each record around the selected field, and groups those by it.
type GroupRecords struct {
	// InSchema changes the schema to do so, rather than adding a step that splits.
	InSchema bool `json:"inSchema,omitempty"`
}

// Intent implements scene.Undoable.
func (GroupRecords) Intent() work.Intent { return GroupBy{}.Intent() }

// Do implements scene.Action.
func (a GroupRecords) Do(s *scene.Scene) error {
	s.CloseDialog()
	by, found := selectedGrouping(s)
	if !found || by.record < 0 {
		return nil
	}
	field := by.message.XPath(by.field)
	record := by.message.XPath(by.record)
	if !a.InSchema {
		if err := addStep(s, by.step, "split.xpath", config.Scalar(record)); err != nil {
			return err
		}
		return addGroup(s, by.step+1, "/*"+strings.TrimPrefix(field, record))
	}
	file, values := by.schemaEdits(s)
	if len(values) == 0 {
		return nil
	}
	// The port comes first, while the run that shows the messages' type still stands.
	if s.IsBare() {
		s.Report(addPort(s))
	}
	if err := addGroup(s, 0, field); err != nil {
		return err
	}
	if work.IsDraft(file) && s.Draft != nil {
		s.Draft = s.Draft.Edited()
	}
	d := s.Document(file)
	schema := d.Text
	for _, value := range slices.Backward(values) {
		schema = schema[:value.Start] + "1" + schema[value.End:]
	}
	return s.Write(file, d.With(schema))
}

func regroupChoices(s *scene.Scene) g.Node {
	by, found := selectedGrouping(s)
	if !found || by.record < 0 {
		return nil
	}
	field := by.message.Nodes[by.field].LocalName()
	record := by.message.Nodes[by.record].LocalName()
	file, values := by.schemaEdits(s)
	inSchema := "Sets `maxOccurs=\"1\"` in `" + path.Base(file) + "`, and groups by `" + field + "`."
	if s.IsBare() {
		inSchema += " A port writes the groups back as a flat file."
	}
	return g.Group{
		h.P(ui.Prose("A group gathers whole messages, but `" + record + "` repeats inside one. So a message has no single `" + field + "` to be grouped by.")),
		ui.Box("tiles",
			g.If(len(values) > 0, ui.Tile("Make each "+record+" a message", inSchema, h.ID("regroup-in-schema"), ui.Does(GroupRecords{InSchema: true}))),
			ui.Tile("Split at each "+record, "Adds a step that makes an XML message of each, without what is around it, and groups those.",
				h.ID("regroup-by-split"), ui.Does(GroupRecords{}))),
	}
}
