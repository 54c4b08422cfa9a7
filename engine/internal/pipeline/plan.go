// Package pipeline runs a workspace. It only puts the parts together:
//
//	receive port → steps → message box → send ports
//
// Compile turns a configuration into an immutable Plan. A Run takes any number of inputs through it, on the lanes of
// package lane. A debatch.yaml describes one receive port.
package pipeline

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/pipeline/send"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

type (
	// Options are what a plan takes from outside its configuration.
	Options = load.Options
	// Input is one interchange.
	Input = receive.Input
)

// Plan is a compiled workspace. It is safe for concurrent use.
type Plan struct {
	config workspace.Config
	// options have the configuration's own clock and seed, if it states them.
	options  Options
	graph    stage.Graph
	catalog  *property.Catalog
	warnings diag.List
	// keepsState says that messages must be mapped one by one, in order.
	keepsState bool

	receivePort *receive.Port
	steps       []plannedStep
	sendPorts   []*send.Port
}

// plannedStep has an action that every run can share, or the rule for a gathering that each run starts.
type plannedStep struct {
	*step.Step
	action step.Action
	rule   *group.Rule
}

// Compile loads everything that a configuration names. It reports every problem that it finds.
func Compile(config workspace.Config, o Options) (*Plan, error) {
	if err := refuseApplication(&config); err != nil {
		return nil, err
	}
	p := &Plan{config: config}
	p.graph = stage.Outline(&p.config)
	var problems diag.List
	keep := func(key string, err error) {
		failedBefore := len(problems) > 0
		for _, d := range diag.From(p.config.Blame(err, key)) {
			// A schema that failed to load has promoted nothing, which says nothing about its users.
			if !failedBefore || d.Code != "property-unknown" {
				problems = append(problems, d)
			}
		}
	}
	l, err := NewLoader(&p.config, o)
	keep("clock", err)
	p.options = l.Options
	keep("projects", l.CheckProjects())
	keep("standIns", l.CheckStandIns())
	for _, at := range p.graph {
		keep(string(at.ID), p.compileStage(l, at))
	}
	if len(problems) > 0 {
		return nil, problems
	}
	p.catalog = l.Catalog
	p.warnings = l.Warnings
	p.keepsState = l.KeepsState
	return p, nil
}

func refuseApplication(config *workspace.Config) error {
	switch {
	case config.Application != nil:
		problem := diag.Errorf("application-unsupported", "this workspace is an application, and only a plain pipeline will do here").
			Hintf("debatch run runs an application, as engine.LoadApplication does in Go")
		return config.Blame(problem, "application")
	case len(config.Inputs) > 0:
		return config.Blame(load.Invalid("inputs are for an application").Hintf("a pipeline has one, under input"), "inputs")
	case len(config.Replies) > 0:
		return config.Blame(load.Invalid("replies are for an application"), "replies")
	}
	return nil
}

// NewLoader returns a loader that knows every format, and has the configuration's own clock and seed if it states them.
// The error is about that clock, and the loader serves all the same.
func NewLoader(config *workspace.Config, o Options) (*load.Loader, error) {
	if o.Schemas == nil {
		o.Schemas = schema.NewLoader(o.Files)
	}
	o.Seed = cmp.Or(config.Seed, o.Seed)
	if o.Now == nil {
		o.Now = time.Now
	}
	if config.Clock == "" {
		return load.New(config, o, formats), nil
	}
	fixed, err := time.Parse(time.RFC3339, config.Clock)
	if err != nil {
		return load.New(config, o, formats), load.Invalid("clock must be a time with its zone, such as 2024-05-01T09:30:00Z")
	}
	_, offset := fixed.Zone()
	fixed = fixed.In(time.FixedZone("", offset))
	o.Now = func() time.Time { return fixed }
	return load.New(config, o, formats), nil
}

func (p *Plan) compileStage(l *load.Loader, at *stage.Stage) (err error) {
	switch at.Kind {
	case stage.Receive:
		p.receivePort, err = receive.Compile(l, at, p.config.Receive)
		return err
	case stage.Port:
		if p.graph.SendPort(at.PortName()) != at {
			return load.Invalid("two ports are named %s", at.Label)
		}
		port, err := send.Compile(l, at)
		p.sendPorts = append(p.sendPorts, port)
		return err
	}
	var planned plannedStep
	planned.Step, err = step.Compile(l, at, func() error { return planned.compileAction(l, at) })
	p.steps = append(p.steps, planned)
	return err
}

func (s *plannedStep) compileAction(l *load.Loader, at *stage.Stage) (err error) {
	switch at.Kind {
	case stage.Set:
		s.action, err = step.CompileSet(l, at)
	case stage.Split:
		s.action, err = step.CompileSplit(l, at)
	case stage.Use:
		s.action, err = step.CompileCustom(l, at)
	case stage.Group:
		s.rule, err = group.Compile(l, at)
	default:
		m, err := step.LoadMap(l, at, "map", at.Step.Map)
		if err != nil {
			return err
		}
		if m.MultiPartIn {
			s.rule = group.OfParts(at, m)
		} else {
			s.action = m
		}
	}
	return err
}

// NewLoader returns a loader like the one that compiled the plan.
func (p *Plan) NewLoader() *load.Loader { return load.New(&p.config, p.options, formats) }

// Config returns the configuration that the plan was compiled from.
func (p *Plan) Config() *workspace.Config { return &p.config }

// Graph returns the stages, with what was loaded for each.
func (p *Plan) Graph() stage.Graph { return p.graph }

// Warnings returns what was noticed while loading.
func (p *Plan) Warnings() diag.List { return p.warnings }

// HasSensitive reports whether any property is sensitive.
func (p *Plan) HasSensitive() bool { return p.catalog.HasSensitive() }

// Open opens a file of the workspace as an input, or with "" the one that the configuration names.
func (p *Plan) Open(name string) (Input, io.Closer, error) {
	if name == "" && p.config.Input == "" {
		return Input{}, nil, load.Invalid("the configuration names no input").Hintf("add input: FILE").In(&diag.Source{Name: p.config.Path})
	}
	name = cmp.Or(name, p.config.InputPath())
	file, err := p.options.FS.Open(name)
	if err != nil {
		return Input{}, nil, p.config.Blame(err, "input")
	}
	return Input{Name: name, Reader: file}, file, nil
}

// Encoding returns the encoding in which an input would be read.
func (p *Plan) Encoding(input []byte) *charset.Encoding {
	opened, err := p.receivePort.Open(Input{Reader: bytes.NewReader(input)})
	if err != nil {
		return charset.UTF8
	}
	return opened.Encoding
}

// isOneToOne reports whether each message that is read reaches the ports as exactly one.
func (p *Plan) isOneToOne() bool {
	for _, s := range p.steps {
		m, isMap := s.action.(*step.Map)
		keepsCount := s.Stage.Kind == stage.Set || isMap && !m.MultiPartOut
		if !keepsCount {
			return false
		}
	}
	return true
}
