package main

import (
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

// printArtefact writes a result as it is or, for --json, as the body of an object with other fields.
func (g *globals) printArtefact(body []byte, fields map[string]any) error {
	if !g.JSON {
		_, err := os.Stdout.Write(body)
		return err
	}
	if utf8.Valid(body) {
		fields["body"] = string(body)
	} else {
		fields["bodyBase64"] = body
	}
	return printJSON(fields)
}

type generateCommand struct {
	Schema string `arg:"" help:"The .xsd."`
	Root   string `placeholder:"NAME" help:"The root element, if the schema has several."`
	Seed   uint64 `default:"1" help:"Picks the values. The same seed gives the same sample."`
	Repeat int    `default:"2" help:"How often a repeating record occurs."`
	XML    bool   `name:"xml" help:"Write the XML of a flat-file schema, rather than its flat file."`
}

func (*generateCommand) Help() string {
	return `Example:

    debatch generate PO.xsd --seed 7 | debatch split --schema PO.xsd`
}

func (c *generateCommand) Run(g *globals) error {
	sample, err := author.Sample(engine.Disk, filepath.ToSlash(c.Schema), author.SampleOptions{
		Root: c.Root, Seed: c.Seed, Repeat: c.Repeat, XML: c.XML, Warn: func(d *engine.Diagnostic) { fmt.Fprint(os.Stderr, d.Render()) },
	})
	if err != nil {
		return err
	}
	return g.printArtefact(sample, map[string]any{})
}

type schemaCommand struct{}

func (schemaCommand) Run() error {
	text, err := author.ConfigSchema()
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}
