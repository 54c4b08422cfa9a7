// Package xlang runs orchestrations from their XLANG/s text.
//
// Loading compiles each statement to an action, with package csharp for the expressions. Nothing is refused then:
// what is missing or invalid compiles to an action that fails the instance which reaches it, and is listed by Check.
//
// An instance is data, not a goroutine. Each of its tasks has a stack of frames that say how far it has come, and it
// runs until it must wait. A message or a timer then schedules it again. A parallel shape gives each branch a task.
package xlang

import (
	_ "embed"
	"slices"

	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// Options are what a workspace says to orchestrations.
type Options struct {
	// StandIn returns the stand-in for a call that reaches outside, or nil.
	StandIn func(name string) func(args []string) (string, error)
	Accept  diag.Accepted
}

// Program is the orchestrations of a source tree. It implements host.Program, and never changes once it is loaded.
type Program struct {
	catalogue *catalogue.Catalogue
	code      *csharp.Program
	library   library
	warnings  diag.List

	services []*service
	byName   map[string]*service
	// units are the modules of all files, in which types are looked for.
	units     []*unit
	partTypes map[string]*partType
}

// unit is one module of one file.
type unit struct {
	*syntax.Module
	file *syntax.File
	// nearestFirst are all units, starting with those in its own folder, since two projects may declare the same name.
	nearestFirst []*unit
}

// Load compiles all the orchestrations of a catalogue.
func Load(c *catalogue.Catalogue, o Options) *Program {
	p := &Program{catalogue: c, byName: map[string]*service{}, partTypes: map[string]*partType{}}
	paths := c.Paths(catalogue.Orchestration)
	if len(paths) == 0 {
		return p
	}
	p.code = csharp.NewProgram(classesOf(c), csharp.Options{Extern: o.StandIn, Accept: o.Accept})
	p.library.define(p.code)
	for _, path := range paths {
		p.read(path)
	}
	for _, u := range p.units {
		u.nearestFirst = slices.Clone(p.units)
		slices.SortStableFunc(u.nearestFirst, func(a, b *unit) int { return u.nearness(b) - u.nearness(a) })
	}
	// All parameters are declared before any body is compiled, since orchestrations call each other.
	compilers := make([]*compiler, len(p.services))
	for i, s := range p.services {
		compilers[i] = p.newCompiler(s)
	}
	for _, c := range compilers {
		c.compileBody()
	}
	return p
}

func classesOf(c *catalogue.Catalogue) (files []csharp.File) {
	for _, path := range c.Paths(catalogue.Class) {
		// A class whose file cannot be read is missing like any other.
		if data, err := c.Files.Read(path); err == nil {
			files = append(files, csharp.NewFile(path, data))
		}
	}
	return append(files, csharp.File{Name: "(built in) engine.cs", Text: engineClasses})
}

//go:embed engine.cs
var engineClasses string

func (p *Program) read(path string) {
	data, err := p.catalogue.Files.Read(path)
	var file *syntax.File
	if err == nil {
		file, err = syntax.Parse(path, data)
	}
	if err != nil {
		for _, problem := range diag.From(err) {
			problem.Severity = diag.Warning
			p.warnings = append(p.warnings, problem)
		}
		return
	}
	for _, module := range file.Modules {
		u := &unit{Module: module, file: file}
		p.units = append(p.units, u)
		for _, declared := range module.Services {
			p.add(&service{unit: u, syntax: declared, outline: shapes.Of(file, module, declared)})
		}
	}
}

func (p *Program) add(s *service) {
	s.Orchestration = &host.Orchestration{Name: s.outline.Name, File: s.unit.file.Source.Name}
	if first := p.byName[s.Name]; first != nil {
		first.twin = s.File
		return
	}
	p.byName[s.Name] = s
	p.services = append(p.services, s)
}

// Warnings name the files that cannot be read at all.
func (p *Program) Warnings() diag.List { return p.warnings }

// Orchestrations implements host.Program.
func (p *Program) Orchestrations() []*host.Orchestration {
	list := make([]*host.Orchestration, len(p.services))
	for i, s := range p.services {
		list[i] = s.Orchestration
	}
	return list
}

// Outline returns the shapes of the orchestration Module.Service, or nil.
func (p *Program) Outline(name string) *shapes.Outline {
	if s := p.byName[name]; s != nil {
		return s.outline
	}
	return nil
}
