package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/pipeline/send"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

// parts loads pipelines and maps, to learn what they lack and which messages they are for.
type parts struct {
	// loader takes all custom components as skipped, so that it finds what else is wrong with a pipeline.
	// accepted is what the workspace itself accepts.
	loader   *load.Loader
	accepted diag.Accepted
	maps     map[string]*mapPart
	// pipelines are known by their direction, name and settings. XMLReceive alone compiles every schema of the source.
	pipelines map[string]*pipelinePart
}

func newParts(loader *load.Loader) *parts {
	p := &parts{loader: loader, accepted: loader.Accept, maps: map[string]*mapPart{}, pipelines: map[string]*pipelinePart{}}
	loader.Accept = slices.Concat(loader.Accept, diag.Accepted{"component-not-run"})
	return p
}

type pipelinePart struct {
	*Step
	// givesType says that its messages have a type, and types lists those if its disassemblers name their schemas.
	givesType bool
	types     []string
	// isCustom says that a component of it may do anything.
	isCustom bool
}

type mapPart struct {
	*Step
	// source and target are message types, or "" if the map does not load.
	source, target string
}

func stepOf(kind Kind, name string) *Step {
	typeName, _ := artefact.SplitTypeName(name)
	return &Step{Kind: kind, Name: typeName}
}

// pipeline loads one as a port uses it.
func (p *parts) pipeline(use components.Use, direction stage.Kind) *pipelinePart {
	key := fmt.Sprintf("%v %#v", direction, use)
	if p.pipelines[key] == nil {
		p.pipelines[key] = p.loadPipeline(use, direction)
	}
	return p.pipelines[key]
}

func (p *parts) loadPipeline(use components.Use, direction stage.Kind) *pipelinePart {
	part := &pipelinePart{Step: stepOf(Pipeline, use.Name)}
	if standard := components.DefaultNamed(use.Name); standard != "" {
		part.Name = standard[strings.LastIndexByte(standard, '.')+1:]
	} else {
		part.File, _ = p.loader.Artefact(catalogue.Pipeline, use.Name) // Loading says why there is none.
	}
	for _, name := range (components.Options{Declared: p.loader.Config.Components}).Undeclared(p.loader.Files, part.File) {
		if !p.accepted.Covers(diag.Errorf("component-not-run", "").Acceptable(name)) {
			part.lacks.Needs = append(part.lacks.Needs, Need{NeedsComponent, name})
		}
	}
	at := &stage.Stage{Kind: direction, Overrides: use.Overrides}
	btp, err := p.loader.Pipeline(use.Name, at)
	if err != nil {
		part.lacks.Blockers = diag.From(err)
		part.isCustom = true
		return part
	}
	part.isCustom = len(btp.NotRun)+len(btp.Setters) > 0
	part.givesType = len(btp.Disassemblers)+len(btp.Validators) > 0
	part.types = p.documentTypes(btp)
	part.readsFlatFiles = slices.ContainsFunc(btp.Disassemblers, func(d components.Disassembler) bool { return d.IsFlatFile })
	if direction == stage.Port {
		err = p.compileSender(use, btp)
	} else {
		_, err = receive.Compile(p.loader, at, workspace.Receive{Pipeline: use.Name})
	}
	part.lacks.add(Lacks{Blockers: diag.From(err)})
	return part
}

// documentTypes returns the types of a pipeline's messages, or nil unless each of its disassemblers is held to a list.
func (p *parts) documentTypes(btp *components.Pipeline) []string {
	var types []string
	for _, d := range btp.Disassemblers {
		if len(d.Schema) == 0 || d.AllowUnrecognized || d.Key != "" {
			return nil
		}
		for _, name := range d.Schema {
			root, err := p.loader.Application.Root(name)
			if err != nil {
				return nil
			}
			types = append(types, root.Name.MessageType())
		}
	}
	return types
}

// compileSender tries an assembler that names its schemas. Any other is compiled for each message that reaches it.
func (p *parts) compileSender(use components.Use, btp *components.Pipeline) error {
	if btp.Assembler == nil || len(btp.Assembler.Schema) == 0 {
		return nil
	}
	source := &stage.Stage{Kind: stage.Receive, Loaded: stage.Loaded{TakesContext: true}}
	_, err := send.Compile(p.loader, &stage.Stage{Kind: stage.Port, From: source, Port: &workspace.Port{Pipeline: use.Name}, Overrides: use.Overrides})
	return err
}

// calledPipeline loads one that an orchestration runs, in whichever direction it is for.
func (p *parts) calledPipeline(name string) *pipelinePart {
	use := components.Use{Name: name}
	if standard := components.DefaultNamed(name); standard == components.XMLTransmit || standard == components.PassThruTransmit {
		return p.pipeline(use, stage.Port)
	}
	file, _ := p.loader.Artefact(catalogue.Pipeline, name) // Loading says why there is none.
	if btp, err := components.Read(p.loader.Files, file); err == nil && btp.IsSend {
		return p.pipeline(use, stage.Port)
	}
	return p.pipeline(use, stage.Receive)
}

func (p *parts) loadMap(name string) *mapPart {
	if known := p.maps[name]; known != nil {
		return known
	}
	part := &mapPart{Step: stepOf(Map, name)}
	p.maps[name] = part
	part.File, _ = p.loader.Artefact(catalogue.Map, name) // Loading says why there is none.
	loaded, err := step.LoadMap(p.loader, &stage.Stage{Kind: stage.Map, Label: name}, "map", name)
	if err == nil {
		part.source, part.target = soleType(loaded.Sources), soleType(loaded.Targets)
		return part
	}
	for _, d := range diag.From(err) {
		if d.StandIn != "" {
			part.lacks.add(Lacks{Needs: []Need{{NeedsStandIn, d.StandIn}}})
		} else {
			part.lacks.Blockers = append(part.lacks.Blockers, d)
		}
	}
	return part
}

func soleType(roots []*schema.Element) string {
	if len(roots) != 1 {
		return ""
	}
	return roots[0].Name.MessageType()
}
