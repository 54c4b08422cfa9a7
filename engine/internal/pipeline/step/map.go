package step

import (
	"fmt"
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// AggregateSpace is that of a multi-part message, which is one document: Root, around one element for each part.
const AggregateSpace = "http://schemas.microsoft.com/BizTalk/2003/aggschema"

// Map is a loaded map, and the action that applies it to single messages.
type Map struct {
	*btm.Map
	stage   *stage.Stage
	name    string
	bizTalk bool
	// mayWriteNothing says that an empty result is delivered.
	mayWriteNothing bool
}

// LoadMap loads the map that one of a stage's keys names.
func LoadMap(l *load.Loader, at *stage.Stage, key, name string) (*Map, error) {
	loaded, err := l.Map(name, at)
	if err != nil {
		return nil, l.Blame(err, at.Key(key))
	}
	m := &Map{Map: loaded, stage: at, name: path.Base(at.Maps[len(at.Maps)-1]), bizTalk: l.Config.BizTalk}
	m.mayWriteNothing = m.bizTalk || l.Accept.Has("map-no-document", m.name)
	if output := loaded.Stylesheet.Output(); at.Kind == stage.Map && output.Method != "xml" {
		at.WritesText = true
		at.TextEncoding = output.Encoding
		at.WritesHTML = output.Method == "html"
	}
	return m, nil
}

// Bind implements Action.
func (m *Map) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	mapper := m.NewMapper(l)
	return func(in *message.Lent) error {
		root, err := in.Root()
		if err == nil {
			err = m.Check(root, 0)
		}
		if err != nil {
			return l.Fail(m.stage, in, err)
		}
		return mapper.Send(in, in.Document, next)
	}
}

// Check refuses a part that the map was not drawn for, of which it would copy only stray text.
func (m *Map) Check(root xmldoc.Node, part int) error {
	if part >= len(m.Sources) || m.Sources[part].Name.ID == root.Name().ID || m.bizTalk {
		return nil
	}
	consequence := "the map " + m.name + " does not apply to it"
	if m.MultiPartIn {
		consequence = fmt.Sprintf("it cannot be part %d of the map %s", part+1, m.name)
	}
	return promote.Unexpected(root, m.Sources[part:part+1], consequence).Notef("source schema", m.Sources[part].Location, "")
}

// Mapper applies one map on one lane.
type Mapper struct {
	*Map
	lane   *lane.Lane
	runner *xslt.Runner
	method string
	// tree holds the latest result, and joined the latest multi-part input.
	tree, joined xmldoc.Tree
	result       message.Lent
	freeTree     func()
	// input is the message that Send is mapping, or nil.
	input *message.Lent
}

// NewMapper returns a mapper for one lane.
func (m *Map) NewMapper(l *lane.Lane) *Mapper {
	p := &Mapper{Map: m, lane: l, runner: m.Stylesheet.NewRunnerWith(l.Run.Sink.Scripts), method: m.Stylesheet.Output().Method}
	p.freeTree = p.tree.Free
	// The map may still fail, and an observer would then be shown its input.
	if !l.Run.IsObserved() {
		p.runner.DiscardInput = p.discardInput
	}
	return p
}

func (p *Mapper) discardInput() {
	if p.input != nil {
		p.input.Discard()
	}
}

// Apply maps a document that stands for a message. The result lasts until the next call.
func (p *Mapper) Apply(m *message.Lent, document xmldoc.Node) (xmldoc.Node, error) {
	p.tree.Reset()
	p.lane.SeedGUIDs(m, p.stage)
	result, warnings, err := p.runner.Run(&p.lane.Env, document, &p.tree)
	p.lane.Warn(m, warnings)
	return result, err
}

// Send maps a document that stands for a message, and passes on the result or each of its parts.
func (p *Mapper) Send(m *message.Lent, document xmldoc.Node, next lane.Handler) error {
	p.input = m
	result, err := p.Apply(m, document)
	p.input = nil
	if err != nil {
		return p.lane.Fail(p.stage, m, err)
	}
	if !p.mayWriteNothing && p.isEmpty(result) {
		return p.lane.Fail(p.stage, m, p.wroteNothing(m, result))
	}
	m.Discard()
	root := result.FirstElement()
	if !p.MultiPartOut || !root.Valid() {
		m.Derive(&p.result, result, 0)
		if m.Free != nil {
			p.result.Free = p.freeTree
		}
		if p.method != "xml" {
			p.result.Form = message.Text
		}
		return next(&p.result)
	}
	index := 0
	for wrapper := range root.Elements() {
		for body := range wrapper.Elements() {
			if err := next(m.Derive(&p.result, p.tree.CopyDocument(body, nil), index)); err != nil {
				return err
			}
			index++
		}
	}
	return nil
}

// isEmpty reports whether a result would deliver no message.
func (p *Mapper) isEmpty(result xmldoc.Node) bool {
	root := result.FirstElement()
	switch {
	case !root.Valid():
		return p.method == "xml" || result.Text() == ""
	case !p.MultiPartOut:
		return false
	}
	for wrapper := range root.Elements() {
		if wrapper.FirstElement().Valid() {
			return false
		}
	}
	return true
}

func (p *Mapper) wroteNothing(m *message.Lent, result xmldoc.Node) error {
	problem := diag.Errorf("map-no-document", "%s wrote nothing for this %s", p.name, m.Type()).Hintf(message.NoDocumentHint).Acceptable(p.name)
	if len(p.Sources) > 0 && !p.bizTalk {
		// Check has matched the root, so no namespace is at fault.
		problem.Hintf("the map has no link or constant yet, or a condition or loop keeps its root out")
	}
	if !xmldoc.IsBlank(result.Text()) {
		problem.Restatef("%s wrote text but no element for this %s", p.name, m.Type()).
			Hintf(`%s; if text is what it should write, add <xsl:output method="text"/>`, message.NoDocumentHint)
	}
	return problem
}

// Join wraps root elements as the parts of one message, which lasts until the next call.
func (p *Mapper) Join(parts ...xmldoc.Node) (xmldoc.Node, error) {
	if len(p.Sources) > 0 && len(parts) != len(p.Sources) {
		var types []string
		for _, source := range p.Sources {
			types = append(types, source.Name.Local)
		}
		return xmldoc.Node{}, diag.Errorf("map-parts", "the map %s takes %d parts, but has %d", p.name, len(p.Sources), len(parts)).
			Hintf("give it %s, in that order", strings.Join(types, ", "))
	}
	for i, part := range parts {
		if err := p.Check(part, i); err != nil {
			return xmldoc.Node{}, err
		}
	}
	p.joined.Reset()
	return JoinParts(&p.joined, parts), nil
}

// JoinParts adds to a tree the multi-part message that holds some root elements.
func JoinParts(t *xmldoc.Tree, parts []xmldoc.Node) xmldoc.Node {
	document := t.OpenDocument()
	t.Open(xmldoc.NewName(AggregateSpace, "agg", "Root"))
	for i, part := range parts {
		t.Open(xmldoc.NewName("", "", fmt.Sprint("InputMessagePart_", i)))
		t.Copy(part)
		t.Close()
	}
	t.Close()
	t.Close()
	return document
}
