package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

type describeCommand struct {
	Map    string `arg:"" help:"The .btm, or a stylesheet."`
	Format string `placeholder:"html|md|csv" help:"The extension of --out unless stated, and otherwise md."`
	Out    string `short:"o" placeholder:"FILE" help:"Write this file, rather than standard output."`
	Config string `placeholder:"YAML" help:"Take what is accepted from this debatch.yaml."`
}

func (*describeCommand) Help() string {
	return `Examples:

    debatch describe PO2Invoice.btm --out PO2Invoice.html
    debatch describe PO2Invoice.btm --format csv > PO2Invoice.csv`
}

func (c *describeCommand) Run(g *globals) error {
	formats := map[string]author.SheetFormat{
		"html": author.SheetHTML, "htm": author.SheetHTML, "md": author.SheetMarkdown, "markdown": author.SheetMarkdown, "csv": author.SheetCSV,
	}
	name := cmp.Or(c.Format, strings.TrimPrefix(filepath.Ext(c.Out), "."), "md")
	format, isKnown := formats[strings.ToLower(name)]
	if !isKnown {
		return usage("a mapping sheet cannot be written as "+name, "choose html, md or csv with --format; Excel opens the csv")
	}
	config, err := (&standInFlags{Config: c.Config}).config()
	if err != nil {
		return err
	}
	config.BizTalk = g.BizTalk
	config.Accept = append(config.Accept, g.Accept...)
	sheet, err := author.Describe(engine.Disk, filepath.ToSlash(c.Map), config)
	if err != nil {
		return err
	}
	text, err := sheet.Render(format)
	switch {
	case err != nil:
		return err
	case c.Out != "":
		return c.write(text)
	case g.JSON:
		return printJSON(sheet)
	}
	_, err = os.Stdout.Write(text)
	return err
}

func (c *describeCommand) write(text []byte) error {
	if isSameFile(c.Out, c.Map) {
		return usage("the sheet would replace the map "+c.Map, "give --out another name")
	}
	artefacts := []string{".btm", ".btp", ".cs", ".xsd", ".xsl", ".xslt", ".xml", ".yaml"}
	if _, err := os.Stat(c.Out); err == nil && slices.Contains(artefacts, strings.ToLower(filepath.Ext(c.Out))) {
		return usage("the sheet would replace "+c.Out+", which is no sheet", "give --out another name")
	}
	return os.WriteFile(c.Out, text, 0o666)
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
