package inspect

import (
	"bytes"
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The XML envelopes of a file, be it the input or one that a port wrote, are one frame. A run does not observe them, so they
// are read back when they are first wanted: the file is parsed with spaces in place of its messages, which keeps every offset.

const envelopeRole = "envelope"

// maxEnveloped is the size of the largest file whose envelopes are read back.
const maxEnveloped = 2 << 20

// EnvelopeRow returns the row of the input's envelopes at the receive stage. It is -1 if there are none to show.
func (s *Stage) EnvelopeRow() int {
	if s.Kind() != ReceiveKind || !s.Has(s.length) {
		return -1
	}
	return s.length
}

// envelopeRoots returns the envelopes that the stage may read or write.
func (s *Stage) envelopeRoots() []*schema.Element {
	roots := s.plan.Roots
	if s.Kind() == GroupKind {
		l := s.run.pipeline.loader()
		roots, _ = l.Roots(l.Config.Path, s.plan.Step.Group.Envelope, s.plan.Key("group.envelope")) // they loaded for the run
	}
	return slices.DeleteFunc(slices.Clone(roots), func(root *schema.Element) bool { return root.BodyXPath == "" })
}

// readInputEnvelopes returns nil if there are none.
func (s *Stage) readInputEnvelopes() *record {
	if len(s.run.input.Data) > maxEnveloped || len(s.envelopeRoots()) == 0 {
		return nil
	}
	messages := make([]Span, s.length)
	for row := range messages {
		messages[row] = s.Row(row).Source
	}
	return s.readEnvelopes(s.run.text(), messages)
}

// readEnvelopes returns nil if there are none.
func (o *Output) readEnvelopes() *record {
	if len(o.Data) > maxEnveloped || !o.IsHeld() {
		return nil
	}
	var messages []Span
	for _, placement := range o.textPlacements() {
		messages = append(messages, pieceAt(0, placement).Span)
	}
	return o.Stage.readEnvelopes(o.Text(), messages)
}

func (s *Stage) readEnvelopes(text string, messages []Span) *record {
	blanked := []byte(text)
	for _, span := range messages {
		if span.End > len(text) {
			return nil
		}
		copy(blanked[span.Start:], bytes.Repeat([]byte{' '}, span.End-span.Start))
	}
	var reader xmldoc.Reader
	reader.Reset(xmldoc.String(blanked), true)
	envelopes := new(xmldoc.Tree)
	document := envelopes.OpenDocument()
	// A file may hold several documents. The search ends with the file, or at the first that does not parse.
	for {
		reader.SkipSpace()
		reader.StartMessage()
		tree := new(xmldoc.Tree)
		parsed, err := reader.Document(tree)
		if err != nil {
			break
		}
		tree.Close()
		copyWithoutBlanks(envelopes, parsed.FirstElement())
	}
	envelopes.Close()
	if !document.FirstElement().Valid() || len(messages) == 0 {
		return nil
	}
	return s.frameOf(envelopeRole, document, Span{End: len(text)}, 0)
}

// copyWithoutBlanks copies an element with its spans. Of its text, it keeps only the values of fields.
func copyWithoutBlanks(to *xmldoc.Tree, element xmldoc.Node) {
	to.Open(element.Name()).SetSpan(element.Span().Start, element.Span().End)
	for attribute := range element.Attributes() {
		to.Attribute(attribute.Name(), attribute.Text()).SetSpan(attribute.Span().Start, attribute.Span().End)
	}
	if !element.FirstElement().Valid() && !xmldoc.IsBlank(element.Text()) {
		to.Text(element.Text())
	}
	for child := range element.Elements() {
		copyWithoutBlanks(to, child)
	}
	to.Close()
}

// envelopes returns those of a message, each before any inside it. It looks only into the nodes whose spans pass a test.
func (m *Message) envelopes(isWanted func(Span) bool) (found []promoter) {
	roots := m.stage.envelopeRoots()
	for i := 0; i < len(m.Nodes); i++ {
		n := &m.Nodes[i]
		if n.Kind > Field || !isWanted(n.Source) {
			i = n.End - 1
			continue
		}
		if at := slices.IndexFunc(roots, func(root *schema.Element) bool { return root.Name.ID == n.node.Name().ID }); at >= 0 {
			found = append(found, promoter{i, roots[at].Promotions})
		}
	}
	return found
}

// envelopeAround returns the span of the innermost envelope that holds a node of a frame.
func (m *Message) envelopeAround(node int) Span {
	start := m.Nodes[node].Source.Start
	around := m.envelopes(func(span Span) bool { return span.Start <= start && start < span.End })
	if len(around) == 0 {
		return m.Source
	}
	return m.Nodes[around[len(around)-1].node].Source
}

// pathFrom is a path, and the element that it takes for the root.
type pathFrom struct {
	root int
	path string
}

// firstUnder returns the first node that a path selects if an element is taken for the root of its document, or -1.
func (m *Message) firstUnder(root int, path string) int {
	if first, isKnown := m.firsts[pathFrom{root, path}]; isKnown {
		return first
	}
	first := -1
	if element := m.Nodes[root].node; element == m.document.FirstElement() && !element.NextElement().Valid() {
		first = append(m.selectIn(m.document, path), -1)[0]
	} else if expression, err := m.stage.run.pipeline.replayedXPath(path); err == nil && expression.IsNodeSet() {
		alone := xmldoc.Clone(element)
		originals := map[xmldoc.Node]xmldoc.Node{}
		pair(element, alone.FirstElement(), always, originals)
		// A path that fails selects nothing.
		if selected, _ := expression.First(&m.stage.run.xpaths, alone); originals[selected].Valid() {
			first = m.indexOf(originals[selected])
		}
	}
	if m.firsts == nil {
		m.firsts = map[pathFrom]int{}
	}
	m.firsts[pathFrom{root, path}] = first
	return first
}
