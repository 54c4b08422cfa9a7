package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/debatch/debatch/engine"
)

// runApplication is run for a workspace that is an application.
func (c *runCommand) runApplication(ctx context.Context, g *globals, config engine.Config) error {
	switch {
	case c.Recoverable || c.Encoding != "":
		return usage("--recoverable and --encoding are not for an application", "its bindings say how each port reads")
	case c.Port != "" && len(c.Input) == 0:
		return usage("--port says where --input arrives, and there is none", "")
	}
	app, err := engine.NewApplication(engine.Disk, g.applyTo(config), engine.Options{})
	if err != nil {
		return err
	}
	out, stdout := g.output(c.output())
	inputs, err := openInputs(ctx, c.Input, false)
	if err != nil {
		return err
	}
	var arrivals []engine.Arrival
	for _, input := range inputs.list {
		arrivals = append(arrivals, engine.Arrival{Port: c.Port, Name: input.Name, Reader: input.Reader})
	}
	reporter := &reporter{isSilent: func() bool { return g.JSON || stdout.isClosed || ctx.Err() != nil }}
	out.Report = reporter.report
	if c.Trace {
		out.Trace = g.printEvent
	}
	summary, err := app.Write(ctx, out, arrivals...)
	inputs.close()
	switch {
	case stdout.isClosed:
		return syscall.EPIPE
	case err != nil && !summary.Failed:
		return err
	}
	reporter.end(summary, out)
	if !reporter.isSilent() && !summary.Failed {
		printInstances(summary.Instances)
	}
	if summary.Failed || summary.HasSuspended() {
		return errDataFailed
	}
	return nil
}

// printEvent writes to standard error, so that a trace changes nothing in the results.
func (g *globals) printEvent(e engine.Event) {
	if !g.JSON {
		fmt.Fprintln(os.Stderr, e)
		return
	}
	line := struct {
		engine.Event
		Seq  int    `json:"seq,omitempty"`
		Type string `json:"type,omitempty"`
	}{Event: e}
	if e.Message != nil {
		line.Seq = e.Message.Seq
		line.Type = e.Message.Type
	}
	_ = writeJSON(os.Stderr, line) // A trace that nobody reads must not stop the run.
}

// printInstances says how many instances ended in each way, and what the first few that still wait are waiting for.
func printInstances(instances []*engine.Instance) {
	const mostExplained = 10
	counts := map[string]int{}
	for i, instance := range instances {
		counts[instance.State]++
		if counts[instance.State] > mostExplained {
			continue
		}
		for _, wait := range instance.Awaits {
			fmt.Fprintf(os.Stderr, "#%d %s waits at %s\n", i+1, instance.Orchestration, visible(wait))
		}
	}
	var parts []string
	for _, state := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[state], " ", state))
	}
	if len(parts) > 0 {
		fmt.Fprintln(os.Stderr, "instances:", strings.Join(parts, ", "))
	}
}
