package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

// searchFlags say how inputs are found for a map.
type searchFlags struct {
	Seed   uint64   `default:"1" help:"Picks the values. The same seed gives the same result."`
	Effort int      `default:"1" placeholder:"N" help:"Search this many times as long for inputs."`
	Schema []string `sep:"none" placeholder:"XSD" help:"The source schema of a stylesheet, as F or F#Root. Repeats, for a multi-part map."`
	standInFlags
}

func (f *searchFlags) options(ctx context.Context, g *globals, inputs []string) (o author.SearchOptions, err error) {
	const mostEffort = 1000
	if f.Effort < 1 || f.Effort > mostEffort {
		return o, usage(fmt.Sprintf("--effort must be from 1 to %d", mostEffort), "")
	}
	o = author.SearchOptions{Seed: f.Seed, Effort: f.Effort}
	o.Config, err = f.config()
	if err != nil {
		return o, err
	}
	o.Config.BizTalk = g.BizTalk
	o.Config.Accept = append(o.Config.Accept, g.Accept...)
	for _, schema := range f.Schema {
		o.Schemas = append(o.Schemas, filepath.ToSlash(schema))
	}
	o.Samples, err = readSamples(ctx, inputs)
	return o, err
}

// writeInputs writes what a search has found. Even with force, it replaces none of the inputs that the search started from.
func writeInputs(dir string, files, samples []author.Document, force bool) error {
	for _, file := range files {
		for _, sample := range samples {
			if force && isSameFile(filepath.Join(dir, file.Name), sample.Name) {
				return usage("--out would replace your input "+sample.Name, "choose another folder, or give that input another name")
			}
		}
	}
	return author.WriteFolder(dir, files, force)
}

// readSamples reads files whole. A folder stands for its .xml files, in order of name.
func readSamples(ctx context.Context, names []string) (samples []author.Document, err error) {
	var files []string
	for _, name := range names {
		entries, err := os.ReadDir(name)
		if err != nil {
			files = append(files, name)
			continue
		}
		before := len(files)
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && strings.EqualFold(filepath.Ext(entry.Name()), ".xml") {
				files = append(files, filepath.Join(name, entry.Name()))
			}
		}
		if len(files) == before {
			return nil, usage("the folder "+name+" holds no .xml file", "")
		}
	}
	inputs, err := openInputs(ctx, files, false)
	if err != nil {
		return nil, err
	}
	defer inputs.close()
	for _, input := range inputs.list {
		data, err := io.ReadAll(input.Reader)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", input.Name, err)
		}
		samples = append(samples, author.Document{Name: input.Name, Text: string(data)})
	}
	return samples, nil
}

type verifyCommand struct {
	Map         string        `arg:"" help:"The .btm, or a stylesheet."`
	Inputs      []string      `arg:"" optional:"" name:"input" help:"Your own XML inputs, or folders of them. They are compared first, and more are made from them."`
	Against     string        `xor:"other" placeholder:"FILE" help:"A stylesheet, a .btm.cs or another map. The default is the .btm.cs beside the map."`
	Command     string        `xor:"other" placeholder:"LINE" help:"A program to compare with, run without a shell. It reads standard input or {input}, and writes standard output or {output}."`
	Timeout     time.Duration `default:"30s" help:"How long the program may take for one input."`
	NoGenerate  bool          `help:"Compare on the given inputs alone."`
	MinCoverage *float64      `placeholder:"PERCENT" help:"Exit with 2 if the inputs reach less than this of either side. The default is 50, or 0 with --no-generate."`
	Out         string        `short:"o" placeholder:"DIR" help:"Write the input that differs into this folder."`
	Force       bool          `help:"Replace files that the folder already has."`
	searchFlags
}

func (*verifyCommand) Help() string {
	return `The status is 0 if the two agree, 1 if they differ, and 2 if it cannot be told.

Examples:

    debatch verify PO2Invoice.btm
    debatch verify PO2Invoice.btm --against rewritten.xsl orders/
    debatch verify PO2Invoice.btm --command "java -jar mapper.jar {input}"`
}

// errUnsure ends a comparison whose report has said why it settles nothing.
var errUnsure = errors.New("it cannot be told")

func (c *verifyCommand) Run(ctx context.Context, g *globals) error {
	if least := c.MinCoverage; least != nil && (math.IsNaN(*least) || *least < 0 || *least > 100) {
		return usage("--min-coverage must be from 0 to 100", "")
	}
	search, err := c.options(ctx, g, c.Inputs)
	if err != nil {
		return err
	}
	options := author.VerifyOptions{SearchOptions: search, Against: filepath.ToSlash(c.Against), OnlySamples: c.NoGenerate, MinCoverage: c.MinCoverage}
	if c.Command != "" {
		other, err := newProgram(c.Command, c.Timeout)
		if err != nil {
			return err
		}
		defer other.close()
		options.Program = other.run
	}
	verdict, err := author.Verify(ctx, engine.Disk, filepath.ToSlash(c.Map), options)
	if err != nil {
		return err
	}
	if g.JSON {
		err = printJSON(verdict)
	} else {
		_, err = fmt.Print(verdict)
	}
	if err == nil && c.Out != "" && verdict.Input != nil {
		err = writeInputs(c.Out, verdict.Input, search.Samples, c.Force)
	}
	if err != nil {
		return err
	}
	return map[author.Outcome]error{author.Differ: errDataFailed, author.Unsure: errUnsure}[verdict.Outcome]
}
