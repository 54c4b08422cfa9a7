package author

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/prove"
	"github.com/debatch/debatch/engine/internal/schema"
)

// MapCoverage is how much of a map some inputs reach. It is the type that package harness has under this name.
type MapCoverage = coverage.Map

// Document is an XML file.
type Document struct {
	Name string `json:"name"`
	Text string `json:"body"`
}

// SearchOptions say how inputs are found for a map.
type SearchOptions struct {
	// Config gives the stand-ins, the errors that are accepted and the clock.
	Config engine.Config
	// Samples are the user's own inputs, to start from. Each may hold several XML documents, in any encoding.
	// A multi-part map takes the documents as its parts, in order.
	Samples []Document
	// Schemas names the source schema of each part, as PATH or PATH#Root, for a stylesheet that names none.
	Schemas []string
	// Seed picks the values. The same seed gives the same result.
	Seed uint64
	// Effort multiplies how long the search goes on. Zero means 1.
	Effort int
	// Progress, if set, is called often with the number of inputs tried so far.
	Progress func(tried int)
}

// usualClock is the time in a search, unless the configuration has one. No two of its parts are equal.
var usualClock = time.Date(2024, time.May, 17, 15, 38, 46, 729_000_000, time.UTC)

func (o *SearchOptions) resolve(fsys fs.FS) (prove.Options, error) {
	files := artefact.NewFiles(fsys)
	schemas := schema.NewLoader(files)
	resolved := prove.Options{
		Maps: load.MapOptions(&o.Config, pipeline.Options{Files: files, Schemas: schemas}),
		Seed: o.Seed, Effort: o.Effort, Now: usualClock, Progress: o.Progress,
	}
	if o.Config.Clock != "" {
		var err error
		resolved.Now, err = time.Parse(time.RFC3339, o.Config.Clock)
		if err != nil {
			return resolved, load.Invalid("clock must be a time with its zone, such as 2024-05-01T09:30:00Z")
		}
	}
	for _, sample := range o.Samples {
		resolved.Samples = append(resolved.Samples, prove.Sample{Name: sample.Name, Data: []byte(sample.Text)})
	}
	for _, reference := range o.Schemas {
		file, rootName, _ := strings.Cut(reference, "#")
		loaded, err := schemas.Load(file)
		if err != nil {
			return resolved, err
		}
		root, err := pickRoot(loaded, rootName)
		if err != nil {
			return resolved, err
		}
		resolved.Sources = append(resolved.Sources, root)
	}
	return resolved, nil
}

// CoveringSet is a few inputs that together reach as much of a map as was found possible.
type CoveringSet struct {
	// Files holds the inputs, named 01.xml and so on. Those of a multi-part map are 01-part1.xml, 01-part2.xml and so on.
	Files []Document `json:"files"`
	// Inputs is how many inputs the files make.
	Inputs   int          `json:"inputs"`
	Coverage *MapCoverage `json:"coverage"`
	// Obstacle, if set, is a failure of the map that no input got past.
	Obstacle *engine.Diagnostic `json:"obstacle,omitempty"`
	Notes    []string           `json:"notes,omitempty"`
}

// Cover searches for inputs that cover a .btm, a .btm.cs or a stylesheet. Each is valid against the source schema,
// and the map succeeds on it.
func Cover(ctx context.Context, fsys fs.FS, path string, o SearchOptions) (*CoveringSet, error) {
	options, err := o.resolve(fsys)
	if err != nil {
		return nil, err
	}
	found, err := prove.Cover(ctx, path, options)
	if err != nil {
		return nil, err
	}
	set := &CoveringSet{Inputs: len(found.Inputs), Coverage: found.Coverage, Obstacle: found.Obstacle, Notes: found.Notes}
	width := max(len(fmt.Sprint(set.Inputs)), 2)
	for i, parts := range found.Inputs {
		set.Files = append(set.Files, named(fmt.Sprintf("%0*d", width, i+1), parts)...)
	}
	return set, nil
}

func named(stem string, parts [][]byte) (files []Document) {
	for i, part := range parts {
		name := stem
		if len(parts) > 1 {
			name += fmt.Sprint("-part", i+1)
		}
		files = append(files, Document{name + ".xml", string(part)})
	}
	return files
}

// String says what the set reaches, and what it does not.
func (set *CoveringSet) String() string {
	var text strings.Builder
	writeCoverage(&text, set.Coverage)
	if set.Obstacle != nil {
		text.WriteString("Inputs that went further made the map fail, and were left out:\n" + set.Obstacle.Render())
	}
	writeNotes(&text, set.Notes)
	return text.String()
}

// mostListed is how many of the items that were not reached a report names.
const mostListed = 20

func writeCoverage(text *strings.Builder, c *MapCoverage) {
	fmt.Fprintf(text, "Coverage of %s: %s\n", baseName(c.File), c.Summary())
	missed := c.Missed()
	for _, item := range missed[:min(len(missed), mostListed)] {
		fmt.Fprintf(text, "  %s:%d: %s: %s\n", baseName(item.File), item.Line, item.Gap(), diag.Visible(item.Text))
	}
	if len(missed) > mostListed {
		fmt.Fprintf(text, "  and %d more\n", len(missed)-mostListed)
	}
}

func writeNotes(text *strings.Builder, notes []string) {
	for _, note := range notes {
		text.WriteString("Note: " + diag.Visible(note) + ".\n")
	}
}

func baseName(file string) string { return diag.Visible(file[strings.LastIndex(file, "/")+1:]) }
