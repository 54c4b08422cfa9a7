package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/samples"
)

type initCommand struct {
	Dir    string   `arg:"" optional:"" help:"A new or empty folder. With --from it may hold files, and none is replaced."`
	More   []string `arg:"" optional:"" name:"files" help:"Further files for --from."`
	From   []string `placeholder:"FILES" sep:"none" xor:"source" help:"Work out the workspace from these files, folders or zips."`
	Sample string   `placeholder:"NAME" xor:"source" help:"The sample to copy. The default is composed-message."`
	Plain  bool     `help:"With --from, make one pipeline, even of files that have orchestrations or bindings."`
	List   bool     `help:"List the samples."`
}

func (*initCommand) Help() string {
	return `Examples:

    debatch init --list
    debatch init payroll --sample bank-batches
    debatch init orders --from Order.xsd OrderToInvoice.btm Invoice.xsd orders.txt
    debatch init orders --from Acme.Orders.zip
    debatch init orders --from src/Acme.Orders`
}

func sampleNames() (names []string) {
	for _, sample := range samples.List() {
		names = append(names, sample.Name)
	}
	return names
}

func (c *initCommand) Run(g *globals) error {
	names := sampleNames()
	if c.Sample == "" {
		c.Sample = samples.Default
	}
	// A folder that is not there yet is as good as empty.
	entries, _ := os.ReadDir(c.Dir)
	switch {
	case c.List && g.JSON:
		return printJSON(map[string]any{"samples": names})
	case c.List:
		for _, sample := range samples.List() {
			fmt.Printf("%-26s %s\n", sample.Name, sample.Title)
		}
		return nil
	case c.Dir == "":
		return usage("init needs a folder", "debatch init demo")
	case len(c.From) > 0:
		return c.deriveFrom(g, slices.Concat(c.From, c.More))
	case len(c.More) > 0:
		return usage("init takes one folder", "to start from files, put --from before them")
	case !slices.Contains(names, c.Sample):
		return usage("there is no sample named "+c.Sample, "the samples are "+strings.Join(names, ", "))
	case slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }):
		return usage(c.Dir+" is not empty", "name a new folder")
	}
	if err := c.copySample(); err != nil {
		return err
	}
	if g.JSON {
		return printJSON(map[string]any{"workspace": c.Dir, "sample": c.Sample})
	}
	_, err := fmt.Printf("Copied %s. Try:\n\n    debatch run %[2]s\n    debatch test %[2]s\n    debatch serve %[2]s\n", c.Sample, asArgument(c.Dir))
	return err
}

// asArgument quotes a path that a shell would take apart, in a way that cmd.exe and sh both read.
func asArgument(path string) string {
	if strings.ContainsAny(path, " &()';") {
		return `"` + path + `"`
	}
	return path
}

func (c *initCommand) copySample() error {
	sample, err := fs.Sub(samples.FS, c.Sample)
	if err != nil {
		return err
	}
	config, err := fs.ReadFile(sample, configName)
	if err != nil {
		return err
	}
	if err := os.CopyFS(c.Dir, sample); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(c.Dir, configName)); err != nil {
		return err
	}
	return c.writeConfig(config)
}

const configName = "debatch.yaml"

// writeConfig writes debatch.yaml, and the files that editors and Git need unless the folder has its own.
func (c *initCommand) writeConfig(config []byte) error {
	const schemaFile = ".debatch.schema.json"
	jsonSchema, err := author.ConfigSchema()
	if err != nil {
		return err
	}
	gitAttributes := []byte("# Interchanges are compared byte for byte, so Git must not rewrite their line ends.\n* -text\n")
	for name, data := range map[string][]byte{schemaFile: jsonSchema, ".gitattributes": gitAttributes} {
		if err := c.create(name, bytes.NewReader(data)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return c.create(configName, strings.NewReader("# yaml-language-server: $schema="+schemaFile+"\n"+string(config)))
}

// create writes a new file of the workspace. It fails if one of that name exists.
func (c *initCommand) create(name string, content io.Reader) error {
	target := filepath.Join(c.Dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
