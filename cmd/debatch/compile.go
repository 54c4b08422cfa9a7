package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

type compileCommand struct {
	Map string `arg:"" help:"The .btm, or a stylesheet."`
	standInFlags
	WithStandIns bool `help:"Write the stand-ins of --config into the stylesheet. Those of --stand-in always are."`
	NoScripts    bool `help:"Leave the functoids as extension functions, for a processor that cannot run C#."`
}

func (*compileCommand) Help() string {
	return `Examples:

    debatch compile PO2Invoice.btm > PO2Invoice.xsl
    debatch compile Enrich.btm --stand-in Acme.Config.Get=EU > Enrich.xsl`
}

func (c *compileCommand) Run(g *globals) error {
	if c.WithStandIns && c.Config == "" && len(c.StandIn) == 0 {
		return usage("--with-stand-ins has no stand-ins to write", "name their debatch.yaml with --config")
	}
	config, err := c.config()
	if err != nil {
		return err
	}
	config.BizTalk = g.BizTalk
	config.Accept = append(config.Accept, g.Accept...)
	// The stand-ins of a workspace are mostly there for its tests, so they leave with the map only if the user says so.
	maps.DeleteFunc(config.StandIns, func(name string, _ engine.StandInConfig) bool {
		_, isTyped := c.StandIn[name]
		return !isTyped && !c.WithStandIns
	})
	exported, err := author.Export(engine.Disk, filepath.ToSlash(c.Map), config, author.ExportOptions{NoScripts: c.NoScripts, WithStandIns: true})
	if err != nil {
		return err
	}
	if !g.JSON {
		c.report(exported)
	}
	return g.printArtefact(exported.XSLT, map[string]any{
		"needs": append([]string{}, exported.Summary()...), "supply": append([]author.Need{}, exported.Needs...),
		"standIns": append([]string{}, exported.StandIns...),
	})
}

func (c *compileCommand) report(exported *author.Exported) {
	for _, name := range exported.StandIns {
		fmt.Fprintf(os.Stderr, "%s: note: a stand-in takes the place of %s\n", c.Map, name)
	}
	if len(exported.Needs) > 0 {
		fmt.Fprintf(os.Stderr, "%s: warning: another processor must supply:\n", c.Map)
	}
	for _, need := range exported.Needs {
		fmt.Fprintf(os.Stderr, "    %s\n        %s\n", need.What, need.How)
	}
}
