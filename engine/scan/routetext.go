package scan

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/inventory"
)

// write adds an application to a report: each interface as a tree of steps, and then what it lacks.
func (a *Application) write(out *strings.Builder, verbose bool) {
	fmt.Fprintf(out, "\napplication %s\n", diag.Visible(a.Source[0]))
	for _, folder := range a.Source[1:] {
		fmt.Fprintf(out, "uses        %s\n", diag.Visible(folder))
	}
	for _, file := range a.Bindings {
		fmt.Fprintf(out, "bindings    %s\n", diag.Visible(file))
	}
	for _, i := range a.Interfaces {
		fmt.Fprintf(out, "\n%-16s  %-13s  %s\n", i.Status.label(), "interface", diag.Visible(i.Name))
		writeStep(out, i.Route, "    ", "")
		if len(i.Route.Next) == 0 {
			out.WriteString("    nothing in this application subscribes to it\n")
		}
		for _, need := range i.Needs {
			fmt.Fprintf(out, "    needs a %s: %s\n", need.Kind, diag.Visible(need.Name))
		}
		writeDiagnostics(out, i.Blockers, verbose, func(d *diag.Diagnostic) string { return "blocked: " + brief(d, "") })
	}
}

func writeStep(out *strings.Builder, step *Step, indent, arrow string) {
	line := headingOf(step)
	if place := strings.TrimSpace(step.Adapter + " " + step.Address); place != "" {
		line += " (" + place + ")"
	}
	if step.When != "" {
		line += ", if " + step.When
	}
	if step.IsRepeat {
		line += ", as above"
	}
	fmt.Fprintf(out, "%s%s%s\n", indent, arrow, diag.Visible(line))
	if arrow != "" {
		indent += "  "
	}
	for _, used := range step.Uses {
		fmt.Fprintf(out, "%s  %s\n", indent, diag.Visible(headingOf(used)))
	}
	for _, next := range step.Next {
		writeStep(out, next, indent+"  ", "→ ")
	}
}

func headingOf(step *Step) string {
	switch step.Kind {
	case inventory.Location:
		return "arrives at " + step.Name
	case inventory.MessageBox:
		return "arrives in the message box"
	case inventory.Reply:
		return "its reply"
	case inventory.Response:
		return "the response"
	case inventory.Failure:
		return "its failed messages"
	}
	return string(step.Kind) + " " + step.Name
}
