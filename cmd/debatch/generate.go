package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

type generateCommand struct {
	Files  []string `arg:"" optional:"" name:"file" help:"The .xsd; or with --for, your own inputs to start from, or folders of them."`
	Root   string   `placeholder:"NAME" help:"The root element, if the schema has several."`
	Repeat int      `default:"2" help:"How often a repeating record occurs."`
	XML    bool     `name:"xml" help:"Write the XML of a flat-file schema, rather than its flat file."`
	For    string   `placeholder:"MAP" help:"Write a few inputs that together cover this map."`
	folderFlags
	searchFlags
}

func (*generateCommand) Help() string {
	return `Examples:

    debatch generate PO.xsd --seed 7 | debatch split --schema PO.xsd
    debatch generate --for PO2Invoice.btm --out inputs
    debatch generate --for PO2Invoice.btm --out inputs real-order.xml`
}

func (c *generateCommand) Run(ctx context.Context, g *globals) error {
	switch {
	case c.For != "":
		return c.cover(ctx, g)
	case len(c.Files) != 1:
		return usage("generate needs one schema, or --for and a map", "see debatch generate --help")
	case author.KindOf(filepath.Base(c.Files[0])) == author.MapFile:
		return usage(c.Files[0]+" is a map, not a schema", "for inputs that cover it: debatch generate --for "+c.Files[0]+" --out DIR")
	case c.Out != "":
		return usage("--out goes with --for", "one sample is written to standard output; redirect that to a file")
	}
	sample, err := author.Sample(engine.Disk, filepath.ToSlash(c.Files[0]), author.SampleOptions{
		Root: c.Root, Seed: c.Seed, Repeat: c.Repeat, XML: c.XML, Warn: func(d *engine.Diagnostic) { fmt.Fprint(os.Stderr, d.Render()) },
	})
	if err != nil {
		return err
	}
	return g.printArtefact(sample, map[string]any{})
}

func (c *generateCommand) cover(ctx context.Context, g *globals) error {
	if c.Root != "" {
		return usage("--root does not go with --for, since a map names its root", "for a stylesheet, write --schema FILE#Root")
	}
	options, err := c.options(ctx, g, c.Files)
	if err != nil {
		return err
	}
	set, err := author.Cover(ctx, engine.Disk, filepath.ToSlash(c.For), options)
	if err != nil {
		return err
	}
	if c.Out != "" {
		if err := writeInputs(c.Out, set.Files, options.Samples, c.Force); err != nil {
			return err
		}
	}
	if g.JSON {
		return printJSON(set)
	}
	if c.Out != "" {
		_, err = fmt.Printf("Inputs written to %s: %d\n%s", c.Out, set.Inputs, set)
		return err
	}
	for _, file := range set.Files {
		if _, err := fmt.Print(file.Text); err != nil {
			return err
		}
	}
	fmt.Fprint(os.Stderr, set)
	return nil
}
