package harness

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xlang"
	"github.com/debatch/debatch/engine/workspace"
)

// applicationSubject is a workspace that is an application.
type applicationSubject struct {
	*application.Plan
	// shapes has the tally of each orchestration that counts, by Module.Service. It is empty unless coverage is measured.
	shapes map[string]coverage.Orchestration
}

func loadApplication(fsys fs.FS, config workspace.Config, o engine.Options) (*applicationSubject, error) {
	compiled, err := engine.NewApplication(fsys, config, o)
	if err != nil {
		return nil, err
	}
	a := &applicationSubject{Plan: (*application.Plan)(compiled), shapes: map[string]coverage.Orchestration{}}
	if o.Coverage != nil {
		a.listForCoverage(o.Coverage)
	}
	return a, nil
}

// listForCoverage makes every enlisted orchestration count, with those that it calls, and every map on a route.
// A run loads only what its messages reach, so otherwise what no test reaches at all would be missing from the report.
func (a *applicationSubject) listForCoverage(tally *coverage.Tally) {
	inventory.Take(a.Plan)
	program, hasAny := a.Program.(*xlang.Program)
	if !hasAny {
		return
	}
	for _, enlisted := range a.Enlisted {
		for _, name := range append(program.Check(enlisted.Name).Invokes, enlisted.Name) {
			if outline := program.Outline(name); outline != nil {
				a.shapes[name] = tally.CountShapes(outline)
			}
		}
	}
}

func (a *applicationSubject) HasSensitive() bool { return a.Catalogue.HasSensitive() }

func (a *applicationSubject) run(ctx context.Context, t *test) error {
	plan, arrivals, err := a.prepare(t)
	if err != nil {
		return err
	}
	sink := outcome.Sink{Report: t.report, Create: func(f outcome.File) (io.WriteCloser, error) { return t.create(f.Name, f.Port) }}
	if t.needsMessages() {
		sink.Record = t.keepMessage
	}
	var trace func(*host.Event)
	if len(a.shapes) > 0 {
		trace = a.noteShape
	}
	t.summary = plan.Run(ctx, sink, trace, arrivals)
	// What only this run lacks says nothing of the application, so no test may expect it.
	if lacks := slices.DeleteFunc(slices.Clone(t.diagnostics), func(d *diag.Diagnostic) bool { return !isLack(d) }); len(lacks) > 0 {
		return slices.CompactFunc(lacks, func(a, b *diag.Diagnostic) bool { return a.Message == b.Message })
	}
	return nil
}

func isLack(d *diag.Diagnostic) bool {
	isMissing := d.Code == "file-not-found" || d.Code == "file-ambiguous" || strings.HasSuffix(d.Code, "-unsupported")
	return d.Severity == diag.Error && (inventory.IsNeed(d) || isMissing)
}

func (t *test) keepMessage(r *outcome.Record) error {
	t.messages = append(t.messages, engine.Message{
		Seq:        r.Seq,
		Suspended:  r.Status == outcome.Suspended,
		Body:       slices.Clone(r.Body),
		Properties: r.Properties.Export(),
	})
	return nil
}

func (a *applicationSubject) noteShape(e *host.Event) {
	if e.Kind == host.Entered || e.Kind == host.Chose {
		a.shapes[e.Orchestration.Name].Reach(e.Shape)
	}
}

func (a *applicationSubject) sendPorts() map[string]string {
	ports := map[string]string{}
	for _, port := range a.Bindings.SendPorts {
		ports[port.Name] = ""
		if strings.Contains(port.Address, "%") {
			ports[port.Name] = port.Address
		}
	}
	for _, port := range a.Bindings.ReceivePorts {
		if port.IsTwoWay {
			ports[port.Name] = ""
		}
	}
	return ports
}

// flatPort knows of none, since an application chooses a port's schema for each message.
func (*applicationSubject) flatPort(string) *stage.Stage { return nil }

func (a *applicationSubject) statesEncoding(name string) bool {
	for _, port := range a.Bindings.SendPorts {
		if port.Name == name {
			btp, err := a.NewLoader().Pipeline(port.SendPipeline.Name, &stage.Stage{Kind: stage.Port, Overrides: port.SendPipeline.Overrides})
			return err == nil && btp.Assembler != nil && btp.Assembler.Encoding != ""
		}
	}
	return false
}
