package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/debatch/debatch/engine"
)

type watchCommand struct {
	workspaceArgument
	In     string        `required:"" placeholder:"DIR" help:"The folder that files are dropped into."`
	Out    string        `required:"" placeholder:"DIR" help:"The folder for outputs. Failures go to suspended/ inside it."`
	Mask   string        `default:"*" help:"Read only the files whose names match, as on Windows."`
	Settle time.Duration `default:"1s" help:"How long a file must stay unchanged before it is read."`
	Once   bool          `help:"Stop when the folder is empty, closing every group."`
}

func (*watchCommand) Help() string {
	return `Examples:

    debatch watch demo --in In --out Out
    debatch watch demo --in In --out Out --mask '*.csv' --once`
}

func (c *watchCommand) Run(ctx context.Context, g *globals) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	if config.Application != nil {
		return config.Blame(&engine.Diagnostic{
			Code:     "application-unsupported",
			Severity: engine.SeverityError,
			Message:  "watch does not run an application, whose instances could not outlive the process",
			Hint:     "run it with debatch run, or describe the one interface that you need with receive and send",
		}, "application")
	}
	pipeline, err := g.compile(config)
	if err != nil {
		return err
	}
	if !c.Once && isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "watching %s; Ctrl-C stops\n", c.In)
	}
	anyFailed := false
	reports := &reporter{config: config.Path, isSilent: func() bool { return false }}
	err = pipeline.Watch(ctx, engine.WatchOptions{
		In: c.In, Out: c.Out, Mask: c.Mask, Settle: c.Settle, Once: c.Once,
		Report: func(d *engine.Diagnostic) {
			anyFailed = anyFailed || d.Severity == engine.SeverityError
			reports.report(d)
		},
		Done: func(name string, summary engine.Summary) {
			reports.counts = nil
			g.logFile(name, summary)
		},
	})
	if err != nil {
		if engine.Diagnostics(err)[0].Code == "usage" {
			return err
		}
		g.explain(err)
	}
	if err != nil || c.Once && anyFailed {
		return errDataFailed
	}
	return nil
}

// logFile ignores errors, because a log that nobody reads must not stop the files.
func (g *globals) logFile(name string, summary engine.Summary) {
	if g.JSON {
		_ = printJSON(map[string]any{"file": name, "summary": summary, "diagnostics": append([]*engine.Diagnostic{}, summary.Diagnostics...)})
		return
	}
	outcome := describe(summary)
	switch {
	case name == "":
		outcome = "closed"
	case summary.Failed:
		outcome = "failed, and moved to suspended"
	}
	fmt.Printf("%s %s: %s\n", time.Now().Format(time.TimeOnly), visible(cmp.Or(name, "groups")), outcome)
}
