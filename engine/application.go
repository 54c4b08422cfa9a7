package engine

import (
	"context"
	"io/fs"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// Application is a compiled workspace that has the key application: a whole BizTalk application, with its bindings
// and orchestrations. It is safe for concurrent use, and each run starts with no instances.
type Application application.Plan

// Arrival is one thing that happens to an application. Either the interchange in Reader, which diagnostics call Name,
// arrives at Port with some Properties; or there is no Reader, and Wait passes on the virtual clock.
// Port may be empty if the application has one receive location.
type Arrival = application.Input

// Instance is how one orchestration ended: its Orchestration and State, what it Awaits, and the Diagnostics that say why it stopped.
type Instance = outcome.Instance

// LoadApplication is [Load] for an application. Only the configuration and the bindings must be right:
// a schema, map or pipeline that is missing fails just the messages that reach it.
func LoadApplication(fsys fs.FS, path string, o Options) (*Application, error) {
	config, err := ReadConfig(fsys, path)
	if err != nil {
		return nil, err
	}
	return NewApplication(fsys, config, o)
}

// NewApplication is [New] for a configuration whose Application is set.
func NewApplication(fsys fs.FS, config Config, o Options) (*Application, error) {
	plan, err := application.Compile(config, o.internal(fsys))
	return (*Application)(plan), err
}

// Write runs the application on some arrivals or, with none, on the inputs of its configuration.
// The error is nil unless the run could not start or was stopped. [Summary] says whether anything was suspended.
func (a *Application) Write(ctx context.Context, out Output, arrivals ...Arrival) (Summary, error) {
	plan := (*application.Plan)(a)
	checked, err := plan.Arrivals(arrivals...)
	if err != nil {
		return Summary{}, err
	}
	w := &writing{Output: out, listsOutputs: out.JSON != nil}
	if err := w.start(); err != nil {
		return Summary{}, err
	}
	var trace func(*host.Event)
	if out.Trace != nil {
		trace = func(e *host.Event) { out.Trace(eventOf(e)) }
	}
	return w.end(ctx, plan.Run(ctx, w.sink, trace, checked))
}
