package author

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/prove"
)

// VerifyOptions say what a map is compared with. With neither Against nor Program, it is the .btm.cs beside the map.
type VerifyOptions struct {
	SearchOptions
	// Against is the path of a stylesheet, a .btm.cs or another .btm.
	Against string
	// Program maps one XML document elsewhere. If it fails on that input it returns a Rejection. Any other error ends the comparison.
	Program func(ctx context.Context, input []byte) (output []byte, err error)
	// OnlySamples compares on the samples alone.
	OnlySamples bool
	// MinCoverage is the percentage of each side that must be reached, or else the verdict is Unsure.
	// If it is nil, that is 50, or with OnlySamples 0.
	MinCoverage *float64
}

// Rejection is the error of a Program that has failed on one input.
type Rejection = prove.Rejection

// Outcome is the answer of Verify.
type Outcome string

// The outcomes.
const (
	Agree  Outcome = "agree"
	Differ Outcome = "differ"
	Unsure Outcome = "unsure"
)

// Verdict is what comparing a map with another has shown.
type Verdict struct {
	Outcome Outcome `json:"verdict"`
	Map     string  `json:"map"`
	// Against is the path of the other side, or "" for a program.
	Against string `json:"against,omitempty"`
	// Compared counts the inputs on which both gave the same output. Void counts those that showed nothing, as when both failed.
	Compared int `json:"compared"`
	Void     int `json:"void"`
	// Coverage is what the inputs that were compared reached: of the map and then, unless it is a program, of the other side.
	Coverage []*MapCoverage `json:"coverage"`

	// Input holds each part of the smallest input on which the sides differ, and Sample names the one that it was cut down from, if any.
	Input  []Document `json:"input,omitempty"`
	Sample string     `json:"sample,omitempty"`
	// Differences lists the first ten between the outputs. It is empty if one side has failed instead.
	Differences  []Difference       `json:"differences,omitempty"`
	MapFailure   *engine.Diagnostic `json:"mapFailure,omitempty"`
	OtherFailure *engine.Diagnostic `json:"otherFailure,omitempty"`

	// Doubt says why the verdict is Unsure.
	Doubt *engine.Diagnostic `json:"doubt,omitempty"`
	// Stale lists the signs that a .btm.cs is older than its map.
	Stale []string `json:"stale,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// Difference is one place where two outputs are not the same.
type Difference struct {
	// Path is that of a node, such as /Invoice/Line[2]/@id.
	Path string `json:"path"`
	// Map and Other are the node's text on each side, or nil where there is no such node.
	Map   *string `json:"map"`
	Other *string `json:"other"`
}

// Verify runs a map and another on the same inputs, and compares their outputs as XML. The error says that one
// of them could not be loaded or started.
func Verify(ctx context.Context, fsys fs.FS, mapPath string, o VerifyOptions) (*Verdict, error) {
	if o.Program != nil {
		// The program reads the real clock.
		o.Config.Clock = cmp.Or(o.Config.Clock, time.Now().Format(time.RFC3339))
	}
	options, err := o.resolve(fsys)
	if err != nil {
		return nil, err
	}
	if o.OnlySamples && len(o.Samples) == 0 {
		return nil, diag.Errorf("usage", "there is no input to compare on").Hintf("name some inputs, or let them be generated")
	}
	v := &Verdict{Map: mapPath, Against: o.Against}
	var found *prove.Finding
	if o.Program != nil {
		found, err = prove.VerifyProgram(ctx, mapPath, o.Program, o.OnlySamples, options)
	} else {
		v.Against, err = otherSide(mapPath, o.Against, options)
		if err != nil {
			return nil, err
		}
		found, err = prove.Verify(ctx, mapPath, v.Against, o.OnlySamples, options)
	}
	if err != nil {
		return nil, err
	}
	v.take(found)
	switch {
	case o.MinCoverage != nil:
		v.demand(*o.MinCoverage)
	case !o.OnlySamples:
		v.demand(usualMinCoverage)
	}
	if btmcs.Is(v.Against) && strings.EqualFold(path.Ext(mapPath), ".btm") {
		v.Stale = signsOfAge(options.Maps.Files, v, found)
	}
	return v, nil
}

func otherSide(mapPath, against string, o prove.Options) (string, error) {
	if against != "" {
		return against, nil
	}
	if _, err := o.Maps.Files.Read(mapPath); err != nil {
		return "", err
	}
	built, err := o.Maps.Files.Locate(mapPath, path.Base(mapPath)+".cs")
	if err != nil {
		return "", diag.Errorf("verify-nothing", "there is no %s.cs beside the map to compare it with", path.Base(mapPath)).
			Hintf("Visual Studio writes that file when it builds the project; or name the XSLT from its Validate Map with --against, or a program with --command")
	}
	return built, nil
}

func (v *Verdict) take(f *prove.Finding) {
	v.Outcome = Agree
	v.Compared = f.Compared
	v.Void = f.Void
	v.Notes = f.Notes
	v.Coverage = []*MapCoverage{f.Ours}
	if f.Theirs != nil {
		v.Coverage = append(v.Coverage, f.Theirs)
	}
	if c := f.Counterexample; c != nil {
		v.Outcome = Differ
		v.Input = named("differs", c.Parts)
		v.Sample = c.Sample
		v.MapFailure = c.OurFailure
		v.OtherFailure = c.TheirFailure
		for _, d := range c.Differences {
			v.Differences = append(v.Differences, Difference{d.Path, d.Ours, d.Theirs})
		}
	}
	if f.Doubt != nil {
		v.Outcome = Unsure
		v.Doubt = f.Doubt
	}
}

const usualMinCoverage = 50

func (v *Verdict) demand(percent float64) {
	for _, c := range v.Coverage {
		if v.Outcome == Agree && c.Percent() < percent {
			v.Outcome = Unsure
			v.Doubt = diag.Errorf("verify-coverage", "no difference was found, but the inputs reach %g%% of %s, where %g%% is wanted", c.Percent(), path.Base(c.File), percent).
				Hintf("give inputs of your own that reach the rest, raise --effort, or lower --min-coverage")
		}
	}
}

// signsOfAge looks at the files' times, and at the names that only one of a differing pair has.
func signsOfAge(files *artefact.Files, v *Verdict, f *prove.Finding) (signs []string) {
	built, saved := files.ModTime(v.Against), files.ModTime(v.Map)
	if btmcs.IsOlder(built, saved) {
		const layout = "2006-01-02 15:04"
		signs = append(signs, fmt.Sprintf("it was written at %s, and the map at %s", built.Format(layout), saved.Format(layout)))
	}
	const mostNames = 6
	for i, names := range [][]string{f.Unmatched, f.Surplus} {
		list := strings.Join(names[:min(len(names), mostNames)], ", ")
		if len(names) > mostNames {
			list += fmt.Sprintf(" and %d more", len(names)-mostNames)
		}
		if list != "" {
			signs = append(signs, []string{"only the map ", "only the .btm.cs "}[i]+list)
		}
	}
	return signs
}

// OtherName returns the name of the other side's file, or "the program".
func (v *Verdict) OtherName() string { return cmp.Or(baseName(v.Against), "the program") }

// Headline gives the verdict in one sentence.
func (v *Verdict) Headline() string {
	both := baseName(v.Map) + " and " + v.OtherName()
	switch {
	case v.Outcome == Differ:
		return both + " differ."
	case v.Outcome == Unsure:
		return "Cannot tell whether " + both + " agree."
	case v.Compared == 1:
		return both + " agree on 1 input."
	}
	return fmt.Sprintf("%s agree on %d inputs.", both, v.Compared)
}

// String returns the report that debatch verify prints.
func (v *Verdict) String() string {
	var text strings.Builder
	text.WriteString(v.Headline() + "\n")
	if v.Doubt != nil {
		text.WriteString(v.Doubt.Render())
	}
	if v.Input != nil {
		v.writeCounterexample(&text)
	}
	if v.Outcome != Differ {
		for _, c := range v.Coverage {
			writeCoverage(&text, c)
		}
	}
	if v.Void > 0 && v.Outcome != Differ {
		fmt.Fprintf(&text, "Not counted: %d inputs on which nothing could be compared, as when both fail.\n", v.Void)
	}
	if v.Stale != nil {
		fmt.Fprintf(&text, "%s looks older than the map; build the project again:\n  %s\n", v.OtherName(), strings.Join(v.Stale, "\n  "))
	}
	writeNotes(&text, v.Notes)
	return text.String()
}

func (v *Verdict) writeCounterexample(text *strings.Builder) {
	origin := ""
	if v.Sample != "" {
		origin = ", cut down from " + diag.Visible(v.Sample)
	}
	if v.Outcome == Differ {
		fmt.Fprintf(text, "\nThe smallest input that shows it%s:\n", origin)
	} else {
		fmt.Fprintf(text, "\nThe input%s:\n", origin)
	}
	for _, part := range v.Input {
		for line := range strings.Lines(part.Text) {
			text.WriteString("  " + diag.Visible(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	text.WriteString("\n")
	for _, d := range v.Differences {
		fmt.Fprintf(text, "%s\n  the map:   %s\n  the other: %s\n", d.Path, Quoted(d.Map), Quoted(d.Other))
	}
	if v.MapFailure != nil {
		text.WriteString("Only the map fails on it:\n" + v.MapFailure.Render())
	}
	if v.OtherFailure != nil {
		text.WriteString("Only " + v.OtherName() + " fails on it:\n" + v.OtherFailure.Render())
	}
	text.WriteString("\n")
}

// Quoted returns one side of a Difference as a report shows it.
func Quoted(value *string) string {
	if value == nil {
		return "no such node"
	}
	const longest = 200
	if len(*value) > longest {
		return `"` + diag.Visible(strings.ToValidUTF8((*value)[:longest], "")) + `…"`
	}
	return `"` + diag.Visible(*value) + `"`
}
