package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/scan"
)

type scanCommand struct {
	Dir     string `arg:"" optional:"" default:"." help:"A BizTalk source tree, or one artefact."`
	Verbose bool   `short:"v" help:"Show every diagnostic, with its source line and hint."`
}

func (*scanCommand) Help() string {
	return `Loads every .xsd, .btm, .xsl, .xslt, .btp, .odx and binding file, and lints the schemas. Then it lists the interfaces:
what arrives where, what it crosses, where it goes, and what blocks it. The exit status is 0 whatever the verdicts.
With --json there is a line for each artefact, then one line with the summary and the applications.

Examples:

    debatch scan src/Integrations
    debatch scan src/Integrations/Orders/OrderToInvoice.btm --verbose
    debatch scan . --json | jq -r 'select(.status == "unsupported") | .reason' | sort | uniq -c`
}

func (c *scanCommand) Run(ctx context.Context, g *globals) error {
	report, err := scan.Tree(ctx, engine.Disk, filepath.ToSlash(c.Dir), scan.Options{BizTalk: g.BizTalk, Accept: g.Accept})
	if err != nil {
		return err
	}
	if !g.JSON {
		_, err := fmt.Print(report.Text(c.Verbose))
		return err
	}
	for _, artefact := range report.Artefacts {
		if err := printJSON(artefact); err != nil {
			return err
		}
	}
	return printJSON(map[string]any{"summary": report.Totals, "applications": report.Applications})
}
