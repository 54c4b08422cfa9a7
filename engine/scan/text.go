package scan

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Text returns the report for people: a line for each artefact, a line for each of its diagnostics, and
// a table of totals. With verbose set, diagnostics have their source lines, notes and hints.
func (r *Report) Text(verbose bool) string {
	var out strings.Builder
	for _, a := range r.Artefacts {
		fmt.Fprintf(&out, "%-16s  %-13s  %s\n", a.Status.label(), a.Kind, diag.Visible(a.Path))
		for i, d := range a.Diagnostics {
			const mostShown = 3
			if verbose {
				for line := range strings.Lines(d.Render()) {
					out.WriteString("    " + line)
				}
			} else if i < mostShown {
				fmt.Fprintf(&out, "    %s\n", diag.Visible(brief(d, a.Path)))
			} else if i == mostShown {
				fmt.Fprintf(&out, "    and %d more\n", len(a.Diagnostics)-mostShown)
			}
		}
	}
	const row = "%-14s %6v %17v %12v %6v\n"
	fmt.Fprintf(&out, "\n"+row, "", Runs.label(), NeedsStandIn.label(), Unsupported.label(), "total")
	for _, kind := range []Kind{Schema, Map, Pipeline, Orchestration} {
		if c, ok := r.Totals.Kinds[kind]; ok {
			fmt.Fprintf(&out, row, kind+"s", c.Runs, c.NeedsStandIn, c.Unsupported, c.Total)
		}
	}
	fmt.Fprintf(&out, row, "all", r.Totals.Runs, r.Totals.NeedsStandIn, r.Totals.Unsupported, r.Totals.Total)
	if r.Totals.Warnings > 0 {
		fmt.Fprintf(&out, "\nwarnings: %d\n", r.Totals.Warnings)
	}
	return out.String()
}

func (s Status) label() string {
	if s == NeedsStandIn {
		return "needs a stand-in"
	}
	return string(s)
}

// brief writes a diagnostic on one line, naming its file only if that is not the artefact's own.
func brief(d *diag.Diagnostic, own string) string {
	text := d.Message
	if statusOf(d) == Runs {
		text = "warning: " + text
	}
	switch isOwn := d.File == own || d.File == ""; {
	case isOwn && d.Line > 0:
		return fmt.Sprintf("line %d: %s", d.Line, text)
	case isOwn:
		return text
	}
	return diag.Note{Location: d.Location}.String() + ": " + text
}
