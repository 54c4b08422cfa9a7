// Package xlang runs orchestrations from their XLANG/s text.
//
// Loading compiles each statement to an action, with package csharp for the expressions. Nothing is refused then:
// what is missing or invalid compiles to an action that fails the instance which reaches it, and is listed by Check.
//
// An instance is data, not a goroutine. Each of its tasks has a stack of frames that say how far it has come, and it
// runs until it must wait. A message or a timer then schedules it again. A parallel shape gives each branch a task.
package xlang

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/charset"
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
			encoding, mark := charset.SniffBOM(data)
			if encoding == nil {
				encoding = charset.UTF8
			}
			files = append(files, csharp.File{Name: path, Text: encoding.Decode(data[mark:])})
		}
	}
	return files
}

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

// meanings returns the full names that a name may stand for in a module: the designer leaves out as much of a namespace
// as it shares with the module's.
func (u *unit) meanings(name string) (names []string) {
	for space := u.Name.Text; space != ""; space = space[:max(strings.LastIndexByte(space, '.'), 0)] {
		names = append(names, space+"."+name)
	}
	return append(names, name)
}

// resolve returns the first meaning of a name that can be found. Failing all, it returns the name and its error.
func resolve[T any](from *unit, name string, find func(string) (T, error)) (fullName string, found T, err error) {
	for _, fullName = range from.meanings(name) {
		if found, err = find(fullName); err == nil {
			break
		}
	}
	return fullName, found, err
}

// findType looks for a type that a module declares. Those of the module that asks come first.
func findType[T any](p *Program, from *unit, name string, list func(*unit) []T, declared func(T) syntax.Name) (T, *unit) {
	for _, fullName := range from.meanings(name) {
		for _, u := range append([]*unit{from}, p.units...) {
			own, isInside := strings.CutPrefix(fullName, u.Name.Text+".")
			index := slices.IndexFunc(list(u), func(candidate T) bool { return declared(candidate).Text == own })
			if isInside && index >= 0 {
				return list(u)[index], u
			}
		}
	}
	var none T
	return none, nil
}

// findArtefact returns the full name of a map or a pipeline. A project's word for it counts before a file's name does.
func (c *compiler) findArtefact(kind catalogue.Kind, name string) (string, error) {
	items := c.catalogue.Items(kind)
	for _, fullName := range c.service.unit.meanings(name) {
		if slices.ContainsFunc(items, func(item artefact.Item) bool { return item.TypeName == fullName }) {
			name = fullName
			break
		}
	}
	_, err := c.catalogue.Find(kind, name)
	return name, err
}
