package prove

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/prove/specimen"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Program maps one XML document elsewhere. An error that is a Rejection is its answer to that input; any other ends the comparison.
type Program func(ctx context.Context, input []byte) (output []byte, err error)

// Rejection is a program's failure on one input, in its own words.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// A program is slow to start, so it gets the set that covers the map and a few more, rather than every specimen.
const (
	extraInputs              = 24
	mostShrinkingProgramRuns = 150
)

// programTrial is the comparison of a map with a program.
type programTrial struct {
	*search
	program Program
	// broken is the error that has ended the comparison.
	broken error
	// answered says that the program has given an output for some input.
	answered bool
	// volatile holds the paths of the values that were left out because they follow the clock or a GUID.
	volatile []string
	// unsteady counts the inputs for which more than values followed them.
	unsteady int
}

// VerifyProgram compares a map with a program: on the samples and, unless onlySamples is set, on inputs that cover the map.
func VerifyProgram(ctx context.Context, file string, program Program, onlySamples bool, o Options) (*Finding, error) {
	ours, err := loadSide(file, o.Maps, false)
	if err != nil {
		return nil, err
	}
	if ours.dummies != nil {
		// The program has the real thing, which no made-up result can match.
		return nil, diag.Errorf("needs-stand-in", "%s needs stand-ins that give what the program gets for %s", ours.name(), strings.Join(ours.dummies, ", ")).
			Hintf("give each with --stand-in NAME=VALUE, or as a table under standIns in debatch.yaml")
	}
	p := &programTrial{search: newSearch(ctx, ours, nil, o), program: program}
	inputs, err := p.readSamples()
	if err != nil {
		return nil, err
	}
	f := new(Finding)
	var specimens []*specimen.Node
	if !onlySamples {
		var samples []*specimen.Node
		samples, f.Notes = p.adopt(inputs)
		p.explore(samples)
		specimens = p.selection()
	}
	p.compareAll(inputs, specimens, f)
	if p.broken != nil {
		return nil, p.broken
	}
	p.conclude(f)
	if f.Counterexample != nil && !p.answered {
		f.Doubt = diag.Errorf("verify-command", "the program failed on every input: %s", f.Counterexample.TheirFailure.Statement()).
			Hintf("it must read one XML document from standard input, or from {input}, and write the result to standard output, or to {output}")
		f.Counterexample = nil
	}
	if f.Compared == 0 && f.Counterexample == nil && p.unsteady > 0 {
		f.Doubt = diag.Errorf("verify-command", "the map's whole text, or which nodes it writes, follows the clock or a new GUID, and the program has its own").
			Hintf("compare with the program's stylesheet instead, by --against")
	}
	if p.volatile != nil {
		f.Notes = append(f.Notes, "not compared, as they follow the clock or a new GUID: "+strings.Join(p.volatile, ", "))
	}
	return f, ctx.Err()
}

// selection returns the set that covers the map, and some other specimens on which it succeeds.
func (p *programTrial) selection() (specimens []*specimen.Node) {
	chosen := p.choose()
	for _, t := range chosen {
		specimens = append(specimens, t.specimen)
	}
	var candidates []*specimen.Node
	const tellingStyles = 2
	for style := range tellingStyles {
		for _, t := range chosen {
			candidates = append(candidates, p.maker.Restyled(t.specimen, style))
		}
	}
	candidates = append(candidates, p.maker.Starters()...)
	wanted := len(chosen) + extraInputs*p.Effort
	for tries := 0; len(chosen) > 0 && len(specimens) < wanted && tries < 10*wanted; tries++ {
		if len(candidates) == 0 {
			candidates = append(candidates, p.maker.Vary(chosen[p.random.IntN(len(chosen))].specimen))
		}
		if p.search.try(candidates[0], 0).outcome == passed {
			specimens = append(specimens, candidates[0])
		}
		candidates = candidates[1:]
	}
	return specimens
}

// compareAll stops at the first outputs that differ. A failure on one side is kept until the end, since only a program
// that has answered some input can be said to fail on another.
func (p *programTrial) compareAll(inputs []given, specimens []*specimen.Node, f *Finding) {
	if len(inputs)+len(specimens) > 0 {
		p.tried, p.compared = 0, 0
		clear(p.ours.reached)
	}
	var shrink func() *Counterexample
	isSettled := func(t *trial, shrinkIt func() *Counterexample) bool {
		p.tried++
		switch {
		case t.outcome == passed:
			p.credit()
		case t.outcome == outputsDiffer, t.outcome == oneFailed && shrink == nil:
			shrink = shrinkIt
		}
		return p.broken != nil || shrink != nil && p.answered
	}
	for i := range len(inputs) + len(specimens) {
		var done bool
		if i < len(inputs) {
			t := p.compare(inputs[i].document)
			done = isSettled(t, func() *Counterexample { return p.shrinkGiven(inputs[i], t, p.try, p.shrinkingRuns()) })
		} else {
			t := p.try(specimens[i-len(inputs)], 0)
			done = isSettled(t, func() *Counterexample { return p.counterexample(p.shrink(t, p.try, p.shrinkingRuns())) })
		}
		if done {
			break
		}
	}
	if shrink != nil && p.broken == nil {
		f.Counterexample = shrink()
	}
}

func (p *programTrial) shrinkingRuns() int {
	if !p.answered {
		return 0
	}
	return mostShrinkingProgramRuns
}

func (p *programTrial) try(n *specimen.Node, mostFaults int) *trial {
	document := p.write(n)
	if p.maker.Faults(document) > mostFaults {
		return &trial{specimen: n}
	}
	t := p.compare(document)
	t.specimen = n
	return t
}

// compare runs the map and the program on a document.
//
// The program has a clock and GUIDs of its own. So the map is run in two worlds, and a value that differs between them is
// not compared. If they differ in which nodes they have, the input shows nothing.
func (p *programTrial) compare(document xmldoc.Node) *trial {
	t := &trial{outcome: void}
	if p.broken != nil {
		return t
	}
	elsewhere := p.ours.run(document, p.world.other(), p.pollWithoutLimit)
	if elsewhere.failure == nil {
		elsewhere.document = xmldoc.Clone(elsewhere.document)
	}
	ours := p.ours.run(document, p.world, p.pollWithoutLimit)
	if ours.isUnsure || (ours.failure == nil) != (elsewhere.failure == nil) {
		return t
	}
	t.ourFailure = ours.failure
	var theirs xmldoc.Node
	theirs, t.theirFailure = p.ask(document)
	switch {
	case p.broken != nil, t.ourFailure != nil && t.theirFailure != nil, p.ours.isBlank(ours):
	case t.ourFailure != nil, t.theirFailure != nil:
		t.outcome = oneFailed
	default:
		p.compareOutputs(t, ours.document, elsewhere.document, theirs)
	}
	return t
}

var position = regexp.MustCompile(`\[\d+\]`)

func (p *programTrial) compareOutputs(t *trial, ours, elsewhere, theirs xmldoc.Node) {
	volatile := map[string]bool{}
	worlds := comparison{excuses: func(d Difference) bool {
		volatile[d.Path] = true
		return d.Ours != nil && d.Theirs != nil && d.Path != "/"
	}}
	worlds.nodes(ours, elsewhere)
	if worlds.found != nil {
		p.unsteady++
		return
	}
	c := comparison{excuses: func(d Difference) bool { return volatile[d.Path] && d.Ours != nil && d.Theirs != nil }}
	c.nodes(ours, theirs)
	for path := range volatile {
		p.volatile = including(p.volatile, position.ReplaceAllString(path, ""))
	}
	slices.Sort(p.volatile)
	t.differences = c.found
	t.outcome = passed
	if c.found != nil {
		t.outcome = outputsDiffer
	}
}

// ask returns the program's output as a document, or else why it gave none.
func (p *programTrial) ask(document xmldoc.Node) (xmldoc.Node, *diag.Diagnostic) {
	output, err := p.program(p.ctx, xmldoc.Append(nil, document))
	if rejection, isRejection := errors.AsType[Rejection](err); isRejection {
		return xmldoc.Node{}, diag.Errorf("verify-command", "%s", diag.Value(rejection))
	}
	if err != nil {
		p.broken = err
		return xmldoc.Node{}, nil
	}
	if p.ours.Stylesheet.Output().Method != "xml" {
		p.answered = true
		return textDocument(output, p.ours.Stylesheet.Output().Encoding), nil
	}
	parsed, _, err := xmldoc.Parse("its output", output)
	if err != nil {
		cause := diag.From(err)[0]
		return xmldoc.Node{}, diag.Errorf("verify-command", "its output is not XML: %s", cause.Statement())
	}
	p.answered = true
	return parsed, nil
}

// textDocument reads an output by its byte order mark, or else in the encoding that the map names.
func textDocument(output []byte, named string) xmldoc.Node {
	encoding, mark := charset.SniffBOM(output)
	if encoding == nil {
		encoding = charset.UTF8
		if declared, err := charset.Lookup(named); err == nil && declared != nil {
			encoding = declared
		}
	}
	tree := new(xmldoc.Tree)
	document := tree.OpenDocument()
	tree.Text(encoding.Decode(output[mark:]))
	tree.Close()
	return document
}
