package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
)

// deriveFrom works out a workspace from loose files, and copies those that it reads.
// Whatever can stop it is found before the first file is written.
func (c *initCommand) deriveFrom(g *globals, sources []string) error {
	files, err := gatherLooseFiles(sources)
	if err != nil {
		return err
	}
	if _, err := fs.Stat(files, configName); err == nil {
		return usage("those files have a "+configName+", so they are a workspace already", "run their folder as it is, or name only the files to start from")
	}
	derived, err := author.Derive(files, author.DeriveOptions{Plain: c.Plain})
	if err != nil {
		return err
	}
	if len(derived.Used) == 0 {
		describeLeftOut(os.Stderr, derived.LeftOut)
		return usage("none of those files can start a workspace", "it takes an input, or a schema or map that loads")
	}
	var sample []byte
	if derived.LacksInput {
		// A schema that gives no sample leaves the input empty, for the user to fill.
		sample, _ = sampleInput(files, derived.SampleFrom)
	}
	missing, err := c.missingOf(files, derived)
	if err != nil {
		return err
	}
	for _, name := range missing {
		if err := c.copyIn(files, name, derived.Replaced[name]); err != nil {
			return err
		}
	}
	if derived.LacksInput {
		if err := c.create(derived.InputName(), bytes.NewReader(sample)); err != nil {
			return err
		}
	}
	if err := c.writeConfig(derived.Text); err != nil {
		return err
	}
	// The copies of binding files always differ, and say so themselves.
	masked := slices.DeleteFunc(slices.Clone(missing), func(name string) bool {
		return derived.Replaced[name] == nil || author.IsBindings(derived.Replaced[name])
	})
	if g.JSON {
		return printJSON(map[string]any{
			"masked":    append([]string{}, masked...),
			"workspace": c.Dir, "input": derived.InputName(), "generated": len(sample) > 0, "problem": derived.Problem,
			"used": derived.Used, "leftOut": append([]author.LeftOut{}, derived.LeftOut...),
			"application": derived.Config.Application != nil, "needs": append([]author.Blank{}, derived.Needs...),
		})
	}
	return c.describe(derived, len(sample) > 0, masked)
}

// sampleInput generates an interchange of one message.
func sampleInput(files fs.FS, receive engine.ReceiveConfig) ([]byte, error) {
	var input []byte
	for _, name := range slices.Concat([]string{receive.Header}, receive.Schema[:min(len(receive.Schema), 1)], []string{receive.Trailer}) {
		if name == "" {
			continue
		}
		file, root, _ := strings.Cut(name, "#")
		part, err := author.Sample(files, file, author.SampleOptions{Root: root})
		if err != nil {
			return nil, err
		}
		input = append(input, part...)
	}
	return input, nil
}

// missingOf returns the files of a workspace that the folder does not hold yet. It fails if any other file is in the way.
func (c *initCommand) missingOf(files fs.FS, derived author.Derived) ([]string, error) {
	fresh := []string{configName}
	if derived.LacksInput {
		fresh = append(fresh, derived.InputName())
	}
	var missing []string
	for _, name := range slices.Concat(fresh, derived.Used) {
		target := filepath.Join(c.Dir, name)
		_, err := os.Lstat(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if !slices.Contains(fresh, name) {
				missing = append(missing, name)
			}
		case err != nil:
			return nil, err
		case slices.Contains(fresh, name) || !isSameContent(files, os.DirFS(c.Dir), name):
			return nil, usage(target+" exists, and init replaces no file", "name a new folder")
		}
	}
	return missing, nil
}

func isSameContent(a, b fs.FS, name string) bool {
	digestIn := func(fsys fs.FS) (string, error) {
		file, err := fsys.Open(name)
		if err != nil {
			return "", err
		}
		digest := sha256.New()
		_, err = io.Copy(digest, file)
		return string(digest.Sum(nil)), errors.Join(err, file.Close())
	}
	inA, errA := digestIn(a)
	inB, errB := digestIn(b)
	return errA == nil && errB == nil && inA == inB
}

// copyIn writes a file into the workspace, or else the text that replaces it.
func (c *initCommand) copyIn(files fs.FS, name string, replacement []byte) error {
	if replacement != nil {
		return c.create(name, bytes.NewReader(replacement))
	}
	source, err := files.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(c.create(name, source), source.Close())
}

// describe prints what was chosen and what was left out.
func (c *initCommand) describe(derived author.Derived, isGenerated bool, masked []string) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(role string, names ...string) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		if len(names) > 0 {
			fmt.Fprintf(out, "    %s\t%s\n", role, inspect.Visible(strings.Join(names, ", ")))
		}
	}
	config, input := derived.Config, derived.InputName()
	if isGenerated {
		input += " (generated from the schema, as no file is an input)"
	} else if derived.LacksInput {
		input += " (empty: put an input in its place)"
	}
	fmt.Fprintf(out, "Made %s:\n\n", inspect.Visible(c.Dir))
	if config.Application != nil {
		describeApplication(row, derived, input)
	} else {
		row("input", input)
	}
	row("pipeline", config.Receive.Pipeline)
	row("header", config.Receive.Header)
	row("schema", config.Receive.Schema...)
	row("trailer", config.Receive.Trailer)
	for _, step := range config.Steps {
		row("map", step.Map)
	}
	for _, port := range config.Send {
		row("output", slices.Concat([]string{port.Header}, port.Schema, []string{port.Trailer})...)
	}
	describeLeftOut(out, derived.LeftOut)
	if len(masked) > 0 {
		fmt.Fprint(out, "\nThese copies have *** for passwords and connection strings, and so will any output that holds one:\n\n")
	}
	for _, name := range masked {
		fmt.Fprintf(out, "    %s\n", inspect.Visible(name))
	}
	if len(derived.Needs) > 0 {
		fmt.Fprintf(out, "\nTo fill in %s, which has each as a comment:\n\n", configName)
	}
	for _, need := range derived.Needs {
		row(string(need.Kind), need.Name)
	}
	if derived.Problem != "" {
		fmt.Fprintf(out, "\nIt does not run yet: %s\n", inspect.Visible(derived.Problem))
	}
	fmt.Fprint(out, "\nTry:\n\n")
	if derived.Problem != "" && config.Application == nil && len(config.Receive.Schema) == 0 && config.Receive.Pipeline == "" && len(config.Steps) == 0 {
		fmt.Fprintf(out, "    debatch infer %s    # drafts the schema that a flat file needs\n", inspect.Visible(asArgument(filepath.Join(c.Dir, config.Input))))
	}
	fmt.Fprintf(out, "    debatch run %[1]s\n    debatch serve %[1]s\n", inspect.Visible(asArgument(c.Dir)))
	return out.Flush()
}

// describeApplication prints the rows of an application. firstInput is its first input's name, with any remark.
func describeApplication(row func(role string, names ...string), derived author.Derived, firstInput string) {
	config := derived.Config
	row("bindings", slices.Clone(config.Application.Bindings)...)
	for i, arrival := range config.Inputs {
		if i == 0 {
			arrival.File = firstInput
		}
		row("input", arrival.Port+" takes "+arrival.File)
	}
	for _, port := range slices.Sorted(maps.Keys(config.Replies)) {
		row("reply", port+" is answered with "+strings.Join(config.Replies[port], ", "))
	}
}

func describeLeftOut(out io.Writer, leftOut []author.LeftOut) {
	if len(leftOut) > 0 {
		fmt.Fprint(out, "\nLeft out:\n\n")
	}
	clutter := 0
	for _, file := range leftOut {
		if file.Kind == author.Clutter || isCode(file.Path) {
			clutter++
		} else {
			fmt.Fprintf(out, "    %s\n", inspect.Visible(file.Path+": "+file.Reason))
		}
	}
	if clutter > 0 {
		fmt.Fprintf(out, "    code, build output, hidden files and the like: %d (--json lists them)\n", clutter)
	}
}

func isCode(name string) bool {
	return slices.Contains([]string{".cs", ".csproj", ".sln"}, strings.ToLower(filepath.Ext(name))) && author.KindOf(name) == author.SupportFile
}
