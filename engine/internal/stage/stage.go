// Package stage is the graph of a workspace: where messages enter, what happens to them, and where they leave.
// The engine runs it, and tools draw it.
package stage

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// ID names a stage by its path in the configuration, such as receive, steps[0] or send[1].
type ID string

// Kind says what a stage does.
type Kind string

// The kinds. A step that is none of them, or several, is Invalid.
const (
	Receive Kind = "receive"
	Map     Kind = "map"
	Set     Kind = "set"
	Group   Kind = "group"
	Split   Kind = "split"
	Use     Kind = "use"
	Port    Kind = "port"
	Invalid Kind = ""
)

// Stage is one receive port, step or send port.
type Stage struct {
	ID    ID
	Kind  Kind
	Label string
	// Index is the stage's place in its Graph.
	Index int
	// From is the stage whose messages this one takes. It is nil for a receive port.
	From *Stage

	// The configuration of a step or of a send port. The port that stands in for a missing send has an empty one.
	Step *workspace.Step
	Port *workspace.Port
	// Overrides are the per-instance settings of a port's pipeline.
	Overrides []components.Override

	Loaded
}

// Loaded is what is known of a stage once its artefacts have been loaded.
type Loaded struct {
	// Maps are the paths of the maps that the stage applies.
	Maps []string
	// Roots are the root elements that the stage knows: what it reads, makes or writes.
	Roots []*schema.Element
	// Layouts are the flat-file layouts among them.
	Layouts []*flatfile.Layout
	// Encoding is what a send port writes. For a receive port it is what its settings or schemas state, or nil.
	Encoding *charset.Encoding
	// StatesEncoding says that a send port names its encoding, itself or in its pipeline's assembler.
	StatesEncoding bool
	// Assemble says how a send port writes flat files, or how to write back what a receive port read.
	Assemble flatfile.AssembleOptions
	// Disassemble says how to read back the flat files of a send port. It is nil for any other format.
	Disassemble *flatfile.Options

	// MarksFailure says that a send port ends its stream with a mark if the run fails. Any other stream must be held back.
	MarksFailure bool

	// PassThrough names the format of a receive port whose messages are not XML. Only that format can write them.
	PassThrough string
	// Preserved are the headers that a receive port keeps with its messages.
	Preserved []*flatfile.Layout
	// TakesContext says that a receive port's input can bring properties of any kind with it.
	TakesContext bool
	// WritesText says that a step's results are text, in TextEncoding if that is not empty.
	WritesText   bool
	TextEncoding string
	// WritesHTML says that the text is HTML, whose head names that encoding, or else UTF-8.
	WritesHTML bool
}

// Key returns the path in the configuration of one of the stage's keys, such as steps[0].map.
func (s *Stage) Key(name string) string { return string(s.ID) + "." + name }

// IsStep reports whether the stage is neither a receive port nor a send port.
func (s *Stage) IsStep() bool { return s.Step != nil }

// Merges reports whether the stage's messages are whole groups, and no longer the members of any.
func (s *Stage) Merges() bool {
	for ; s != nil; s = s.From {
		if s.Kind == Group {
			return !s.Step.Group.Separate
		}
	}
	return false
}

// Upstream returns the stages that a message passes before this one, the nearest first.
func (s *Stage) Upstream() []*Stage {
	var stages []*Stage
	for before := s.From; before != nil; before = before.From {
		stages = append(stages, before)
	}
	return stages
}

// BodySource returns the nearest stage before this one that makes or changes bodies.
func (s *Stage) BodySource() *Stage {
	source := s.From
	for source.Kind == Set {
		source = source.From
	}
	return source
}

// UpstreamRoots returns the root elements that those stages know, the nearest first.
func (s *Stage) UpstreamRoots() []*schema.Element {
	var roots []*schema.Element
	for _, before := range s.Upstream() {
		roots = append(roots, before.Roots...)
	}
	return roots
}

// Graph is every stage, each after the one that it takes its messages from.
type Graph []*Stage

// Outline returns the graph of a configuration, without loading anything. It points into the configuration.
func Outline(config *workspace.Config) Graph {
	var g Graph
	last := g.add(&Stage{ID: "receive", Kind: Receive, Label: "debatch"})
	for i := range config.Steps {
		step := &config.Steps[i]
		kind, label := describe(step)
		last = g.add(&Stage{ID: indexed("steps", i), Kind: kind, Label: label, From: last, Step: step})
	}
	for i := range config.Send {
		port := &config.Send[i]
		label := cmp.Or(port.Name, fmt.Sprint("port", i+1))
		g.add(&Stage{ID: indexed("send", i), Kind: Port, Label: label, From: last, Port: port})
	}
	if len(config.Send) == 0 {
		g.add(&Stage{ID: DefaultPort, Kind: Port, Label: "XML", From: last, Port: &workspace.Port{}})
	}
	return g
}

// DefaultPort is the ID of the port that writes XML where the configuration has no send.
const DefaultPort ID = "send"

func indexed(list string, index int) ID { return ID(fmt.Sprintf("%s[%d]", list, index)) }

func (g *Graph) add(s *Stage) *Stage {
	s.Index = len(*g)
	*g = append(*g, s)
	return s
}

func describe(s *workspace.Step) (kind Kind, label string) {
	kinds := 0
	is := func(chosen Kind, name string) {
		kinds++
		kind, label = chosen, name
	}
	if s.Map != "" {
		is(Map, path.Base(workspace.Resolve("", s.Map)))
	}
	if s.Set != nil {
		is(Set, strings.Join(slices.Sorted(maps.Keys(s.Set)), ", "))
	}
	if s.Group != nil {
		is(Group, cmp.Or(strings.Join(s.Group.By.Properties, ", "), s.Group.By.XPath, "all"))
	}
	if s.Split != nil {
		is(Split, s.Split.XPath)
	}
	if s.Use != "" {
		is(Use, s.Use)
	}
	if kinds != 1 {
		return Invalid, ""
	}
	return kind, label
}

// Find returns the stage with an ID, or nil.
func (g Graph) Find(id ID) *Stage {
	for _, s := range g {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// SendPort returns the send port with a name, or nil. The default port has none.
func (g Graph) SendPort(name string) *Stage {
	for _, s := range g {
		if s.Kind == Port && s.PortName() == name {
			return s
		}
	}
	return nil
}

// PortName returns what reports call a send port. It is empty for the default port.
func (s *Stage) PortName() string {
	if s.ID == DefaultPort {
		return ""
	}
	return s.Label
}
