package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/debatch/debatch/engine"
)

func (g *globals) compile(config engine.Config) (*engine.Pipeline, error) {
	config.BizTalk = config.BizTalk || g.BizTalk
	config.Accept = slices.Concat(config.Accept, g.Accept)
	return engine.New(engine.Disk, config, engine.Options{})
}

// execute runs a configuration on files. Whatever has no other place goes to standard output.
func (g *globals) execute(ctx context.Context, config engine.Config, out engine.Output, names []string) error {
	if out.Folder == stdinName || out.File == stdinName {
		out.Folder, out.File = "", ""
	}
	stdout := &pipeWriter{}
	if g.JSON {
		out.JSON = stdout
	} else if out.Folder == "" && out.File == "" && out.Stream == nil && out.Create == nil {
		out.Stream = stdout
	}
	pipeline, err := g.compile(config)
	var inputs *inputSet
	if err == nil {
		inputs, err = openInputs(ctx, names, out.Stream != stdout && !g.JSON)
	}
	if err != nil {
		return err
	}
	reporter := &reporter{config: config.Path, progress: inputs.progress, isSilent: func() bool { return g.JSON || stdout.isClosed || ctx.Err() != nil }}
	out.Report = reporter.report
	summary, err := pipeline.Write(ctx, out, inputs.list...)
	inputs.close()
	switch {
	case stdout.isClosed:
		return syscall.EPIPE
	case err != nil && !summary.Failed:
		return err
	}
	reporter.end(summary, out)
	if summary.Failed || summary.Suspended > 0 {
		return errDataFailed
	}
	return nil
}

func (g *globals) validate(ctx context.Context, config engine.Config, names []string) error {
	if err := g.execute(ctx, config, engine.Output{Stream: io.Discard}, names); err != nil || g.JSON {
		return err
	}
	_, err := fmt.Println("valid")
	return err
}

// pipeWriter is standard output, and notices when its reader has gone.
type pipeWriter struct{ isClosed bool }

func (w *pipeWriter) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	w.isClosed = w.isClosed || errors.Is(err, syscall.EPIPE)
	return n, err
}

// reporter prints diagnostics on standard error.
type reporter struct {
	// config is the path of the debatch.yaml in use, if any.
	config   string
	progress *progress
	isSilent func() bool
	// counts is by code, so that a flood of one kind does not hide another.
	counts map[string]int
	hidden int
}

func (r *reporter) report(d *engine.Diagnostic) {
	const mostOfOneCode = 50
	if r.counts == nil {
		r.counts = map[string]int{}
	}
	if r.counts[d.Code]++; r.counts[d.Code] > mostOfOneCode {
		r.hidden++
	} else if !r.isSilent() {
		r.progress.clear()
		fmt.Fprint(os.Stderr, d.Render())
		// Hints name the flags of split, which a workspace has as keys.
		if r.config != "" && d.Fix != nil && d.Fix.Option != "" {
			fmt.Fprintf(os.Stderr, "  in %s, under receive: %s: %s\n", r.config, d.Fix.Option, d.Fix.Value)
		}
	}
}

func (r *reporter) end(s engine.Summary, out engine.Output) {
	if r.isSilent() {
		return
	}
	if r.hidden > 0 {
		fmt.Fprintf(os.Stderr, "%d more like these are not shown; --json lists them all\n", r.hidden)
	}
	switch wasStaged := out.Folder != "" || out.File != ""; {
	case out.Stream == io.Discard && !s.Failed && s.Suspended > 0:
		fmt.Fprintf(os.Stderr, "%d of %d messages are invalid\n", s.Suspended, s.Read)
	case s.Failed && wasStaged:
		fmt.Fprintln(os.Stderr, "the interchange failed, so nothing was written")
	case !s.Failed && (wasStaged || s.Suspended > 0):
		fmt.Fprintln(os.Stderr, describe(s))
	}
}

func describe(s engine.Summary) string {
	return fmt.Sprintf("%d read, %d delivered, %d suspended", s.Read, s.Delivered, s.Suspended)
}

// explain shows why a command could not start.
func (g *globals) explain(err error) {
	diagnostics := engine.Diagnostics(err)
	for _, d := range diagnostics {
		fmt.Fprint(os.Stderr, d.Render())
	}
	if g.JSON {
		_ = printJSON(map[string]any{"summary": engine.Summary{Failed: true}, "diagnostics": diagnostics}) // It has been said above.
	}
}

func printJSON(value any) error {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

func usage(message, hint string) error {
	return &engine.Diagnostic{Code: "usage", Severity: engine.SeverityError, Message: message, Hint: hint}
}

// stdinName is standard input or, for --out, standard output.
const stdinName = "-"

func orStdin(names ...string) []string {
	if len(names) == 0 || slices.Equal(names, []string{""}) {
		return []string{stdinName}
	}
	return names
}
