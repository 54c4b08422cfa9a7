package inspect

import (
	"context"
	"io"
	"math/rand/v2"
	"time"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
)

// loadApplication fixes the clock and the GUIDs, so that every run of the plan gives the same events.
func (p *Pipeline) loadApplication(options pipeline.Options) {
	now := time.Now()
	options.Now = func() time.Time { return now }
	options.Seed = new(rand.Int64())
	plan, err := application.Compile(p.Config, options)
	p.Problems = diag.From(err)
	if err == nil {
		p.Application = newApplication(plan)
	}
}

// doApplication is Do for an application.
func (r *Run) doApplication(poll func() error) {
	r.Summary = r.runApplication(outcome.Sink{Create: r.createAtPort, Report: r.report, Interrupt: poll}, r.Journal.note)
	for _, output := range r.Outputs {
		output.Encoding = SniffEncoding(output.Data)
	}
	for i, instance := range r.Journal.Instances {
		instance.Awaits = r.Summary.Instances[i].Awaits
	}
}

// runApplication feeds the application the inputs of its configuration.
func (r *Run) runApplication(sink outcome.Sink, trace func(*host.Event)) Summary {
	plan := r.pipeline.Application.plan
	arrivals, err := plan.Arrivals()
	if err != nil {
		for _, d := range diag.From(err) {
			r.report(d)
		}
		return Summary{Failed: true}
	}
	return plan.Run(context.Background(), sink, trace, arrivals)
}

// createAtPort keeps what a port sends as an output, and a suspended message for Rejected.
func (r *Run) createAtPort(file outcome.File) (io.WriteCloser, error) {
	output := &Output{Name: file.Name, Port: file.Port, Encoding: charset.UTF8}
	if file.Explanation != "" {
		r.kept = append(r.kept, output)
		r.suspended.add(file.Seq)
		return outputWriter{output}, nil
	}
	output.index = r.Files()
	if activity := r.Journal.At(r.Journal.portNamed(file.Port)); !activity.HasOutput {
		activity.HasOutput = true
		activity.FirstOutput = output.index
	}
	if output.index >= r.sizes.heldFiles {
		return laterWriter{outputWriter{output}, &r.later}, nil
	}
	r.Outputs = append(r.Outputs, output)
	return outputWriter{output}, nil
}
