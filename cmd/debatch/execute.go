package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/debatch/debatch/engine"
)

// applyTo returns a configuration with the global flags added.
func (g *globals) applyTo(config engine.Config) engine.Config {
	config.BizTalk = config.BizTalk || g.BizTalk
	config.Accept = slices.Concat(config.Accept, g.Accept)
	return config
}

func (g *globals) compile(config engine.Config) (*engine.Pipeline, error) {
	return engine.New(engine.Disk, g.applyTo(config), engine.Options{})
}

// output sends to standard output whatever has no other place.
func (g *globals) output(out engine.Output) (engine.Output, *pipeWriter) {
	if out.Folder == stdinName || out.File == stdinName {
		out.Folder, out.File = "", ""
	}
	stdout := &pipeWriter{}
	if g.JSON {
		out.JSON = stdout
	} else if out.Folder == "" && out.File == "" && out.Stream == nil && out.Create == nil {
		out.Stream = stdout
	}
	return out, stdout
}

// execute runs a configuration on files.
func (g *globals) execute(ctx context.Context, config engine.Config, out engine.Output, names []string) error {
	out, stdout := g.output(out)
	pipeline, err := g.compile(config)
	if err != nil {
		return err
	}
	stdoutIsFree := out.Stream != stdout && !g.JSON
	inputs, err := openInputs(ctx, names, stdoutIsFree)
	if err != nil {
		return err
	}
	isSilent := func() bool { return g.JSON || stdout.isClosed || ctx.Err() != nil }
	reporter := &reporter{config: config.Path, progress: inputs.progress, isSilent: isSilent}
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

// stdinName is standard input or, for --out, standard output.
const stdinName = "-"

func orStdin(names ...string) []string {
	if len(names) == 0 || slices.Equal(names, []string{""}) {
		return []string{stdinName}
	}
	return names
}
