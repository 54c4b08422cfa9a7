package scan

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Text returns the report for people: a line for each artefact, a line for each of its diagnostics, the interfaces,
// and a table of totals. With verbose set, diagnostics have their source lines, notes and hints.
func (r *Report) Text(verbose bool) string {
	var out strings.Builder
	for _, a := range r.Artefacts {
		fmt.Fprintf(&out, "%-16s  %-13s  %s\n", a.Status.label(), a.Kind, diag.Visible(a.Path))
		writeDiagnostics(&out, a.Diagnostics, verbose, func(d *diag.Diagnostic) string { return brief(d, a.Path) })
	}
	for i := range r.Applications {
		r.Applications[i].write(&out, verbose)
	}
	const row = "%-14s %6v %17v %12v %6v\n"
	fmt.Fprintf(&out, "\n"+row, "", Runs.label(), NeedsStandIn.label(), Unsupported.label(), "total")
	for _, kind := range []Kind{Schema, Map, Pipeline, Orchestration, Bindings} {
		if c, ok := r.Totals.Kinds[kind]; ok {
			fmt.Fprintf(&out, row, strings.TrimSuffix(string(kind), "s")+"s", c.Runs, c.NeedsStandIn, c.Unsupported, c.Total)
		}
	}
	fmt.Fprintf(&out, row, "all", r.Totals.Runs, r.Totals.NeedsStandIn, r.Totals.Unsupported, r.Totals.Total)
	if c := r.Totals.Interfaces; c.Total > 0 {
		fmt.Fprintf(&out, "\n"+row, "interfaces", c.Runs, c.NeedsStandIn, c.Unsupported, c.Total)
	}
	if r.Totals.Warnings > 0 {
		fmt.Fprintf(&out, "\nwarnings: %d\n", r.Totals.Warnings)
	}
	return out.String()
}

// writeDiagnostics writes all of them in full, or else the first few on a line each.
func writeDiagnostics(out *strings.Builder, list []*diag.Diagnostic, verbose bool, inBrief func(*diag.Diagnostic) string) {
	const mostShown = 3
	for i, d := range list {
		switch {
		case verbose:
			for line := range strings.Lines(d.Render()) {
				out.WriteString("    " + line)
			}
		case i < mostShown:
			fmt.Fprintf(out, "    %s\n", diag.Visible(inBrief(d)))
		case i == mostShown:
			fmt.Fprintf(out, "    and %d more\n", len(list)-mostShown)
		}
	}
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
