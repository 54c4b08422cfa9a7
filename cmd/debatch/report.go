package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/debatch/debatch/engine"
)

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
	r.counts[d.Code]++
	if r.counts[d.Code] > mostOfOneCode {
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

// visible keeps text from a file or a message from acting on the terminal.
func visible(text string) string {
	quoted := strconv.QuoteToGraphic(text)
	return quoted[1 : len(quoted)-1]
}

func printJSON(value any) error { return writeJSON(os.Stdout, value) }

func writeJSON(to io.Writer, value any) error {
	out := json.NewEncoder(to)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

func usage(message, hint string) error {
	return &engine.Diagnostic{Code: "usage", Severity: engine.SeverityError, Message: message, Hint: hint}
}
