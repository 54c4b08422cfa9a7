// Package btm compiles BizTalk maps to XSLT 1.0.
//
// A .btm file holds two schema trees, functoids, and links between them. The compiler walks the target tree
// and writes each node that has a link, a constant or a default at or below it. What makes this more than
// copying is that a map does not say where its loops are:
//
//   - A source record loops if it repeats or is optional, and a source field if it repeats.
//   - A target record loops on the sources of its own links and of its fields' links, the root never.
//   - A field is written once for each link that has a value for it, a record once with the text of them all.
//   - Looping and Table Looping replace that inference for the node that they are linked to.
//   - A logical functoid linked to a node gates it, inside its loops. A value mapping gates whatever it feeds.
//
// Functoids become XPath where that gives the same result, and otherwise extension functions from package
// functoid. Inline C# becomes msxsl:script. Every line remembers its link or functoid, so that a failure in the
// stylesheet is reported in the map.
//
// A map is compiled in these steps:
//
//  1. document.go reads the pages, and shape.go has the functoids and links that it finds.
//  2. schemas.go loads both schemas, which tree.go shows as the mapper does.
//  3. attach.go ties each link to its nodes, by the paths that linkpath.go reads.
//  4. target.go walks the target tree. For each node it asks infer.go for the loops and values.go for the text.
//  5. linker.go compiles the stylesheet, and relocate.go moves its errors back into the map.
//
// The words, and the letters that stand for them throughout:
//
//   - A shape (sh) is one functoid on a page. Its kind is the entry in package functoid.
//   - A record is an element of a complex type. A field is any other element, or an attribute. A target node is t.
//   - A feed (f) is the links (l) into one target node. A gate is one that comes from a logical functoid.
//   - A scope (s) is the loops that are open at one point of the stylesheet.
//   - A pass is the turn of one input of a Looping functoid.
//   - A source node drives a target if it asks for a loop around it.
//   - A preset is a constant, a default or a fixed value. A target node is live if a link or a preset makes it appear.
package btm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// StandIn gives the result of a call that cannot run here.
type StandIn func(args []string) (string, error)

// Options say where a map's files are, and what replaces the parts of it that cannot run.
type Options struct {
	Files   *artefact.Files
	Schemas *schema.Loader
	BizTalk bool
	Accept  diag.Accepted
	// StandIn returns the stand-in with the name that a refusal prints, or nil. It may be nil itself.
	StandIn func(name string) StandIn
	// WithoutHelpers leaves external assemblies to stand-ins, even if the solution has their source.
	WithoutHelpers bool
	// DefersHelperFaults loads a map whose helper classes could reach something that is unsupported or has no stand-in.
	// Only a message that does reach it then fails.
	DefersHelperFaults bool
	// outliner is set only by Outline.
	outliner *outliner
	// Watch makes the map count the points that it reaches, or trace its steps too; see xslt.Runner.Counts and Trace.
	Watch trace.Level
	// Count, if set, makes the map count, and is called as it is loaded. The function that it returns is given the
	// counts of each run, perhaps on several goroutines at once.
	Count func(path string, points []trace.Point) func(counts []uint32)
}

// Map is a map that is ready to run.
type Map struct {
	Stylesheet *xslt.Stylesheet
	// Sources and Targets hold the root of each part. They are empty for a bare stylesheet.
	Sources, Targets []*schema.Element
	// A multi-part side is one document that wraps the parts.
	MultiPartIn, MultiPartOut bool
	Warnings                  diag.List
}

// Load compiles a .btm, a .btm.cs or a stylesheet. Whatever is wrong or unsupported is listed at once.
func Load(path string, o Options) (*Map, error) {
	p, err := prepare(path, o, false)
	if err != nil {
		return nil, err
	}
	m := &p.Map
	var tally func(counts []uint32)
	if o.Count != nil {
		p.linker.watch.Ran = func(counts []uint32) { tally(counts) }
	}
	m.Stylesheet, err = p.linker.compile(p.path, p.text, p.relocate)
	problems := slices.Concat(m.Warnings, diag.From(err))
	if problems.Err() != nil {
		return nil, errorsIn(problems)
	}
	if o.Count != nil {
		tally = o.Count(path, m.Stylesheet.Points())
	}
	return m, nil
}

// program is a stylesheet that waits to be compiled. Its Warnings may still hold errors.
type program struct {
	Map
	path     string
	text     []byte
	linker   *linker
	relocate func(*diag.Diagnostic)
}

// prepare reads a stylesheet, or a map's custom XSLT, or else generates XSLT from the map's links and functoids.
func prepare(file string, o Options, portable bool) (*program, error) {
	p := &program{linker: newLinker(file, o)}
	if btmcs.Is(file) {
		return p, p.takeBuilt(file, portable)
	}
	if !strings.EqualFold(path.Ext(file), ".btm") {
		return p, p.readStylesheet(file, portable)
	}
	d, err := readDocument(o.Files, file)
	if err != nil {
		return nil, err
	}
	d.bindClasses(p.linker)
	source, target, schemaErr := d.loadSides(o)
	reference, element := d.custom("XsltPath")
	switch {
	case reference != "" && schemaErr != nil:
		err = p.readCustomXSLT(d, reference, element, portable)
		p.doWithoutSchemas(d, element, schemaErr, portable)
		return p, err
	case reference != "":
		err = p.readCustomXSLT(d, reference, element, portable)
	case schemaErr != nil:
		return nil, schemaErr
	default:
		err = p.generate(d, source, target, portable)
	}
	p.Sources, p.MultiPartIn = source.parts()
	p.Targets, p.MultiPartOut = target.parts()
	return p, err
}

func (p *program) generate(d *document, source, target side, portable bool) error {
	c, err := d.generate(source, target, p.linker, portable)
	if err != nil {
		return err
	}
	p.path = d.path
	p.text = c.text
	p.relocate = c.relocate
	p.linker.watch.IsGenerated = c.isGenerated
	p.linker.watch.Place = c.placePoint
	p.Warnings = d.problems
	return nil
}

// errorsIn returns each error once, in the order of the files.
func errorsIn(problems diag.List) diag.List {
	problems = slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
	slices.SortStableFunc(problems, func(a, b *diag.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Span.Start-b.Span.Start)
	})
	return slices.CompactFunc(problems, func(a, b *diag.Diagnostic) bool { return a.Location == b.Location && a.Message == b.Message })
}
