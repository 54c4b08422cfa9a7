package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

type inferCommand struct {
	Sample   string `arg:"" optional:"" help:"A flat file, XML, or with --layout a table of fields. The default is standard input."`
	Rows     bool   `help:"Make a message of each row, or of each outermost group of records. Otherwise the file is one message."`
	Layout   bool   `help:"The sample is a specification's table of fields: name, start, length and type."`
	Reading  int    `default:"1" placeholder:"N" help:"Which reading to write, where the sample has several."`
	Root     string `placeholder:"NAME" help:"The name of the root element. The default comes from the file's name."`
	Encoding string `placeholder:"NAME" help:"The flat file's encoding, by name or code page."`
	Out      string `placeholder:"DIR" help:"Write the schema into a folder, with those of any header, trailer and imports."`
}

func (*inferCommand) Help() string {
	return `Examples:

    debatch infer stock.csv > Stock.xsd
    debatch infer payments.ach --rows --out schemas
    debatch infer order.xml > Order.xsd
    debatch infer --layout fields.tsv --rows --root Payment --out schemas`
}

func (c *inferCommand) Run(ctx context.Context, g *globals) error {
	inputs, err := openInputs(ctx, []string{cmp.Or(c.Sample, stdinName)}, false)
	if err != nil {
		return err
	}
	defer inputs.close()
	sample := inputs.list[0]
	sample.Name = filepath.ToSlash(sample.Name)
	best, isXML, err := c.draft(sample)
	if err != nil {
		return err
	}
	readings := append([]author.Inferred{best}, best.Alternatives...)
	if c.Reading < 1 || c.Reading > len(readings) {
		return usage(fmt.Sprintf("the sample has no reading %d", c.Reading), fmt.Sprintf("give --reading a number from 1 to %d", len(readings)))
	}
	chosen := readings[c.Reading-1]
	report := c.report(chosen, readings)
	if !g.JSON {
		c.explain(sample.Name, chosen, readings)
	}
	if c.Out != "" {
		return c.save(g, chosen, isXML, report)
	}
	for name, schema := range map[string][]byte{"header": chosen.Header, "trailer": chosen.Trailer} {
		if schema != nil {
			report[name] = string(schema)
		}
	}
	if len(chosen.Imports) > 0 {
		return usage("the sample has several namespaces, and each needs a schema of its own", "--out DIR writes them all")
	}
	if (chosen.Header != nil || chosen.Trailer != nil) && !g.JSON {
		fmt.Fprintf(os.Stderr, "%s: warning: the lines before or after the rows need schemas of their own\n  hint: --out DIR writes them too\n", sample.Name)
	}
	return g.printArtefact(chosen.Schema, report)
}

// draft drafts from a table, from XML or from a flat file.
func (c *inferCommand) draft(sample engine.Input) (inferred author.Inferred, isXML bool, err error) {
	const headSize = 64 << 10
	head, err := io.ReadAll(io.LimitReader(sample.Reader, headSize))
	if err != nil {
		return inferred, false, err
	}
	sample.Reader = io.MultiReader(bytes.NewReader(head), sample.Reader)
	options := author.InferOptions{Root: c.Root, Rows: c.Rows, Encoding: c.Encoding}
	if cmp.Or(c.Sample, stdinName) == stdinName {
		options.Root = cmp.Or(c.Root, "Rows")
	}
	isXML = !c.Layout && author.IsXML(head)
	switch {
	case c.Layout:
		inferred, err = author.InferLayout(sample, options)
	case isXML && (c.Rows || c.Root != "" || c.Encoding != ""):
		err = usage("--rows, --root and --encoding are for flat files, and the sample is XML", "leave them out; to split XML, use debatch split --xpath")
	case isXML:
		inferred, err = author.InferXML(sample)
	default:
		inferred, err = author.Infer(sample, options)
		if err == nil && author.IsLayoutTable(string(head)) {
			inferred.Notes = append(inferred.Notes, "The sample looks like a table of fields. To draft the file that it describes, add --layout.")
		}
	}
	return inferred, isXML, err
}

// report returns what --json says of a draft, beside its schemas.
func (c *inferCommand) report(chosen author.Inferred, readings []author.Inferred) map[string]any {
	report := map[string]any{"summary": chosen.Summary}
	if len(chosen.Notes) > 0 {
		report["notes"] = chosen.Notes
	}
	if len(chosen.Accept) > 0 {
		report["accept"] = chosen.Accept
	}
	var others []map[string]any
	for i, other := range readings {
		if i+1 != c.Reading {
			others = append(others, map[string]any{"reading": i + 1, "summary": other.Summary, "difference": other.Difference})
		}
	}
	if others != nil {
		report["alternatives"] = others
	}
	return report
}

// explain says on standard error how the sample was read, and how else it could be.
func (c *inferCommand) explain(name string, chosen author.Inferred, readings []author.Inferred) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", name, chosen.Summary)
	for _, note := range chosen.Notes {
		fmt.Fprintf(os.Stderr, "  note: %s\n", note)
	}
	for i, other := range readings {
		if i+1 != c.Reading {
			fmt.Fprintf(os.Stderr, "  also likely, with --reading %d: %s\n", i+1, cmp.Or(other.Difference, other.Summary))
		}
	}
}

// save writes the schemas, none of which may replace a file, and says how to use them.
func (c *inferCommand) save(g *globals, inferred author.Inferred, isXML bool, report map[string]any) error {
	sample := cmp.Or(c.Sample, stdinName)
	if c.Layout {
		sample = "FILE"
	}
	schemas, command := map[string][]byte{}, []string{"debatch split", sample}
	for _, part := range [...]struct {
		flag, suffix string
		schema       []byte
	}{{"header", "Header", inferred.Header}, {"schema", "", inferred.Schema}, {"trailer", "Trailer", inferred.Trailer}} {
		if part.schema == nil {
			continue
		}
		path := filepath.Join(c.Out, inferred.Root+part.suffix+".xsd")
		schemas[path] = part.schema
		report[part.flag] = path
		command = append(command, "--"+part.flag, path)
	}
	for name, schema := range inferred.Imports {
		schemas[filepath.Join(c.Out, name)] = schema
	}
	for _, entry := range inferred.Accept {
		command = append(command, "--accept", entry)
	}
	if isXML {
		command = append(command, "--validate")
	}
	if err := writeNewFiles(c.Out, schemas); err != nil {
		return err
	}
	if g.JSON {
		return printJSON(report)
	}
	_, err := fmt.Printf("Try:\n\n    %s\n", strings.Join(command, " "))
	return err
}

// writeNewFiles writes files in a folder, unless one of them exists.
func writeNewFiles(folder string, files map[string][]byte) error {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(path); err == nil {
			return usage(path+" already exists", "remove it, or give another --out or --root")
		}
	}
	err := os.MkdirAll(folder, 0o777)
	for path, data := range files {
		err = errors.Join(err, os.WriteFile(path, data, 0o666))
	}
	return err
}
