package pipeline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// A multi-part message is one document: Root in this namespace, around one element for each part.
const aggregateSpace = "http://schemas.microsoft.com/BizTalk/2003/aggschema"

// mapping is a loaded map, and the step that applies it to single messages.
type mapping struct {
	*btm.Map
	name    string
	bizTalk bool
	// mayWriteNothing says that an empty result is delivered.
	mayWriteNothing bool
}

func (c *compiler) loadMap(name, key string, stage *Stage) (*mapping, error) {
	file := c.path(name)
	// Steps that name one map share its static fields, as they would in BizTalk.
	loaded := c.maps[file]
	if loaded == nil {
		var err error
		if loaded, err = btm.Load(file, MapOptions(&c.config, c.Options)); err != nil {
			return nil, c.config.Blame(err, key)
		}
		c.maps[file] = loaded
		c.warnings = append(c.warnings, loaded.Warnings...)
		c.keepsState = c.keepsState || loaded.Stylesheet.KeepsState()
	}
	stage.Maps, stage.Roots = append(stage.Maps, file), append(stage.Roots, loaded.Targets...)
	m := &mapping{Map: loaded, name: path.Base(file), bizTalk: c.config.BizTalk}
	m.mayWriteNothing = m.bizTalk || c.accepted().Has("map-no-document", m.name)
	return m, nil
}

func (c *compiler) compileMapStep(s workspace.Step, stage *Stage) (step, error) {
	m, err := c.loadMap(s.Map, stage.Key+".map", stage)
	if err != nil {
		return nil, err
	}
	stage.Kind, stage.Label = "map", m.name
	if m.MultiPartIn {
		return &groupStep{max: len(m.Sources), parts: m}, nil
	}
	return m, nil
}

// MapOptions returns how a configuration's maps are loaded, with its stand-ins. Those of the options come first.
func MapOptions(config *workspace.Config, o Options) btm.Options {
	return btm.Options{Files: o.Files, Schemas: o.Schemas, BizTalk: config.BizTalk, Accept: diag.Accepted(config.Accept), StandIn: func(name string) btm.StandIn {
		if function := o.StandIns[name]; function != nil {
			return function
		}
		if standIn, ok := config.StandIns[name]; ok {
			return func(args []string) (string, error) { return lookUp(name, standIn, args) }
		}
		return nil
	}}
}

func (c *compiler) checkStandIns() error {
	for _, name := range slices.Sorted(maps.Keys(c.config.StandIns)) {
		if s := c.config.StandIns[name]; (s.Value == nil) == (s.Table == nil) || s.Argument < 0 {
			return c.config.Blame(invalid("the stand-in for %s needs either a value or a table", name), "standIns."+name)
		}
	}
	return nil
}

func lookUp(name string, s workspace.StandIn, args []string) (string, error) {
	if s.Value != nil {
		return *s.Value, nil
	}
	argument := max(s.Argument, 1)
	if argument > len(args) {
		return "", fmt.Errorf("the stand-in for %s looks up argument %d, but the call has %d", name, argument, len(args))
	}
	if result, ok := s.Table[args[argument-1]]; ok {
		return result, nil
	}
	if s.Default == nil {
		return "", diag.Phrasef("the stand-in table for %s has no row %q and no default", name, diag.Value(args[argument-1]))
	}
	return *s.Default, nil
}

// mapper applies one map on one lane.
type mapper struct {
	*mapping
	lane         *lane
	stage        int
	runner       *xslt.Runner
	isText       bool
	tree, joined xmldoc.Tree
	result, part Message
}

func (m *mapping) newMapper(l *lane, stage int) *mapper {
	return &mapper{mapping: m, lane: l, stage: stage, runner: m.Stylesheet.NewRunnerWith(l.run.sink.Scripts), isText: m.Stylesheet.Output().Method == "text"}
}

func (m *mapping) bind(l *lane, stage int, next handler) handler {
	mapper := m.newMapper(l, stage)
	return func(message *Message) error {
		root, err := message.root()
		if err == nil {
			err = m.check(root, 0)
		}
		if err != nil {
			return l.fail(stage, message, err)
		}
		return mapper.send(message, message.Document, next)
	}
}

// check refuses a message that the map was not drawn for, of which it would copy only stray text.
func (m *mapping) check(root xmldoc.Node, part int) error {
	if part >= len(m.Sources) || m.Sources[part].Name.ID == root.Name().ID || m.bizTalk {
		return nil
	}
	consequence := "the map " + m.name + " does not apply to it"
	if m.MultiPartIn {
		consequence = fmt.Sprintf("it cannot be part %d of the map %s", part+1, m.name)
	}
	return unknownType(root, []string{m.Sources[part].Name.MessageType()}, consequence).Notef("source schema", m.Sources[part].Location, "")
}

// apply returns the map's result, which lasts until the next call.
func (p *mapper) apply(m *Message, document xmldoc.Node) (xmldoc.Node, error) {
	p.tree.Reset()
	p.lane.seedGUIDs(m, p.stage)
	result, warnings, err := p.runner.Run(&p.lane.env, document, &p.tree)
	p.lane.warn(m, warnings)
	return result, err
}

// send applies the map to a document that stands for m, and passes on the result or its parts.
func (p *mapper) send(m *Message, document xmldoc.Node, next handler) error {
	result, err := p.apply(m, document)
	if err != nil {
		return p.lane.fail(p.stage, m, err)
	}
	if !p.mayWriteNothing && p.isEmpty(result) {
		return p.lane.fail(p.stage, m, p.wroteNothing(m, result))
	}
	root := result.FirstElement()
	if !p.MultiPartOut || !root.Valid() {
		m.derive(&p.result, result, 0).isText = p.isText
		return next(&p.result)
	}
	index := 0
	for wrapper := range root.Elements() {
		for body := range wrapper.Elements() {
			if err := next(m.derive(&p.part, p.tree.CopyDocument(body, nil), index)); err != nil {
				return err
			}
			index++
		}
	}
	return nil
}

// isEmpty reports whether a result would deliver no message.
func (p *mapper) isEmpty(result xmldoc.Node) bool {
	root := result.FirstElement()
	switch {
	case !root.Valid():
		return p.Stylesheet.Output().Method == "xml" || result.Text() == ""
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

func (p *mapper) wroteNothing(m *Message, result xmldoc.Node) error {
	problem := diag.Errorf("map-no-document", "%s wrote nothing for this %s", p.name, m.Type()).Hintf(noDocumentHint).Acceptable(p.name)
	if !xmldoc.IsBlank(result.Text()) {
		problem.Restatef("%s wrote text but no element for this %s", p.name, m.Type()).
			Hintf(`%s; if text is what it should write, add <xsl:output method="text"/>`, noDocumentHint)
	}
	return problem
}

// join wraps root elements as the parts of one message, which lasts until the next call.
func (p *mapper) join(parts ...xmldoc.Node) (xmldoc.Node, error) {
	if len(p.Sources) > 0 && len(parts) != len(p.Sources) {
		var types []string
		for _, source := range p.Sources {
			types = append(types, source.Name.Local)
		}
		return xmldoc.Node{}, diag.Errorf("map-parts", "the map %s takes %d parts, but has %d", p.name, len(p.Sources), len(parts)).
			Hintf("give it %s, in that order", strings.Join(types, ", "))
	}
	t := &p.joined
	t.Reset()
	document := t.OpenDocument()
	t.Open(xmldoc.NewName(aggregateSpace, "agg", "Root"))
	for i, part := range parts {
		if err := p.check(part, i); err != nil {
			return xmldoc.Node{}, err
		}
		t.Open(xmldoc.NewName("", "", fmt.Sprint("InputMessagePart_", i)))
		t.Copy(part)
		t.Close()
	}
	t.Close()
	t.Close()
	return document, nil
}

// finalTextMap returns the last map if it writes text and only set steps follow it, and otherwise nil.
func (p *Plan) finalTextMap() *mapping {
	for _, s := range slices.Backward(p.steps) {
		if s.kind == "set" {
			continue
		}
		last, _ := s.step.(*mapping)
		if g, isGroup := s.step.(*groupStep); isGroup {
			last = g.parts
		}
		if last != nil && last.Stylesheet.Output().Method == "text" {
			return last
		}
		break
	}
	return nil
}
