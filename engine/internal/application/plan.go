// Package application runs a whole BizTalk application from its source tree and its binding files.
//
//	input → receive location → pipeline → map → message box → send port → map → pipeline → output
//	                                                ↕
//	                                         orchestrations
//
// Compile reads what must be known at once: the bindings, the orchestrations' ports, and the workspace's inputs. Pipelines,
// maps and schemas are loaded when a message first needs them. A run is the host.Host of the orchestrations.
package application

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/workspace"
)

// Plan is a compiled application. It is safe for concurrent use.
type Plan struct {
	Catalogue *catalogue.Catalogue
	// Bindings have a port for each logical port that the files leave unbound, too.
	Bindings bindings.Bindings
	Program  host.Program
	// Enlisted are the orchestrations that messages may activate.
	Enlisted []*host.Orchestration

	config   workspace.Config
	options  pipeline.Options
	warnings diag.List
	// bound has the physical side of each logical port that is not direct.
	bound map[*host.Port]bindings.Bound
	// enlisted has the parties of each port of a role link that sends to any. Such a port is not in bound.
	enlisted map[*host.Port][]bindings.Enlistment
	// absent are the enlisted orchestrations that the bindings name and the source lacks.
	absent []string
	// until is how long the clock runs after the last input, or nil for as long as timers are set.
	until *time.Duration
}

// Compile loads the application of a configuration. It reports every problem that it finds in that and in the bindings.
func Compile(config workspace.Config, o pipeline.Options) (*Plan, error) {
	if config.Application == nil {
		return nil, load.Invalid("this workspace is not an application").Hintf("add application: {source: FOLDER}").In(&diag.Source{Name: config.Path})
	}
	p := &Plan{config: config, bound: map[*host.Port]bindings.Bound{}, enlisted: map[*host.Port][]bindings.Enlistment{}}
	var problems diag.List
	keep := func(key string, err error) { problems = append(problems, diag.From(config.Blame(err, key))...) }
	l, err := pipeline.NewLoader(&p.config, o)
	keep("clock", err)
	p.options = l.Options
	keep("standIns", l.CheckStandIns())
	keep("application", p.refusePlainKeys())
	keep("application.source", p.openSource(l))
	keep("application.bindings", p.readBindings(l))
	keep("application.until", p.readUntil())
	if len(problems) > 0 {
		return nil, problems
	}
	p.Program, p.warnings = loadProgram(p.Catalogue, l)
	keep("application.orchestrations", p.enlist())
	p.bindLogicalPorts()
	keep("replies", p.checkReplies())
	if len(problems) > 0 {
		return nil, problems
	}
	return p, nil
}

// Config returns the configuration that the plan was compiled from.
func (p *Plan) Config() *workspace.Config { return &p.config }

// Warnings returns what was noticed while loading.
func (p *Plan) Warnings() diag.List { return p.warnings }

func (p *Plan) refusePlainKeys() error {
	c := &p.config
	for _, key := range []string{"input", "receive", "steps", "send", "projects"} {
		if c.States(key) {
			return c.Blame(load.Invalid("an application takes no %s", key).
				Hintf("its ports are in its bindings, its projects under source, and what arrives under inputs"), key)
		}
	}
	return nil
}

func (p *Plan) openSource(l *load.Loader) error {
	var folders []string
	for _, name := range p.config.Application.Source {
		folder := l.Path(name)
		if info, err := fs.Stat(p.options.FS, folder); err != nil || !info.IsDir() {
			return diag.Errorf("file-not-found", "cannot find the folder %s", folder).Hintf("source names the folders of the projects, from the folder of this file")
		}
		folders = append(folders, folder)
	}
	if len(folders) == 0 {
		return load.Invalid("an application needs a source").Hintf("name the folder of its projects, as in source: .")
	}
	p.Catalogue = catalogue.Open(l.Files, l.Schemas, folders...)
	return nil
}

func (p *Plan) readBindings(l *load.Loader) error {
	for _, name := range p.config.Application.Bindings {
		data, err := l.Files.Read(l.Path(name))
		if err != nil {
			return err
		}
		file, err := bindings.Parse(l.Path(name), data)
		if err != nil {
			return err
		}
		p.Bindings.Merge(file)
	}
	return nil
}

func (p *Plan) readUntil() error {
	if p.config.Application.Until == "" {
		return nil
	}
	until, err := parseWait(p.config.Application.Until)
	p.until = &until
	return err
}

// enlist chooses the orchestrations that messages may activate.
func (p *Plan) enlist() error {
	wanted := p.config.Application.Orchestrations
	isWanted := func(name string) bool { return wanted == nil || slices.Contains(*wanted, name) }
	var names []string
	for _, o := range p.Program.Orchestrations() {
		names = append(names, o.Name)
		if isWanted(o.Name) {
			p.Enlisted = append(p.Enlisted, o)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Bindings.Orchestrations)) {
		if isWanted(name) && !slices.Contains(names, name) {
			p.absent = append(p.absent, name)
		}
	}
	if wanted == nil {
		return nil
	}
	for _, name := range *wanted {
		if !slices.Contains(names, name) {
			return unknown("orchestration", name, names)
		}
	}
	return nil
}
