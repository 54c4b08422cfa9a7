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
package btm

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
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

// Load compiles a .btm file, or a stylesheet. Whatever is wrong or unsupported is listed at once.
func Load(path string, o Options) (*Map, error) {
	p, err := prepare(path, o, false)
	if err != nil {
		return nil, err
	}
	m := &p.Map
	m.Stylesheet, err = p.linker.compile(p.path, p.text, p.relocate)
	problems := slices.Concat(m.Warnings, diag.From(err))
	if problems.Err() != nil {
		return nil, errorsIn(problems)
	}
	return m, nil
}

// Portable returns a map's stylesheet in UTF-8, and a line for each thing beyond XSLT 1.0 that a processor
// must supply to run it.
func Portable(path string, o Options) (xsl []byte, needs []string, err error) {
	p, err := prepare(path, o, true)
	if err != nil {
		return nil, nil, err
	}
	if p.Warnings.Err() != nil {
		return nil, nil, errorsIn(p.Warnings)
	}
	return p.text, p.needs(), nil
}

// program is a stylesheet that waits to be compiled. Its Warnings may still hold errors.
type program struct {
	Map
	path     string
	text     []byte
	linker   *linker
	relocate func(*diag.Diagnostic)
}

func prepare(file string, o Options, portable bool) (*program, error) {
	p := &program{linker: newLinker(o)}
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

// doWithoutSchemas is for custom XSLT, which needs no schema to be printed or run. But a message of another type would
// then be mapped to stray text, and the result routed without its promoted properties, so the user must accept that.
func (p *program) doWithoutSchemas(d *document, customXSLT xmldoc.Node, schemaErr error, portable bool) {
	p.MultiPartIn = p.MultiPartIn || d.wraps("SrcTree")
	p.MultiPartOut = p.MultiPartOut || d.wraps("TrgTree")
	name := path.Base(d.path)
	if portable || p.linker.options.Accept.Has("map-schema", name) {
		return
	}
	for _, cause := range diag.From(schemaErr) {
		problem := diag.Errorf("map-schema", "without its schemas the map cannot check its input or promote from its output: %s", cause.Statement()).
			Hintf("%s", cause.Advice()).Acceptable(name)
		p.Warnings = append(p.Warnings, d.place(customXSLT, problem))
	}
}

func (p *program) generate(d *document, source, target side, portable bool) error {
	c, err := d.generate(source, target, p.linker, portable)
	if err == nil {
		p.path, p.text, p.relocate, p.Warnings = d.path, c.text, c.relocate, d.problems
	}
	return err
}

func (p *program) readCustomXSLT(d *document, reference string, element xmldoc.Node, portable bool) error {
	file, err := p.linker.options.Files.Locate(d.path, reference)
	if err != nil {
		return d.placeUnplaced(element, err)
	}
	return p.readStylesheet(file, portable)
}

// wraps reports whether a side of the map has the inline schema of a multi-part message.
func (d *document) wraps(tag string) bool {
	return slices.ContainsFunc(descend(d.root, tag, "schema"), func(s xmldoc.Node) bool { return s.AttrText("targetNamespace") == aggregateNamespace })
}

// custom returns an attribute of the CustomXSLT element, or "".
func (d *document) custom(attribute string) (string, xmldoc.Node) {
	for _, element := range descend(d.root, "CustomXSLT") {
		return strings.TrimSpace(element.AttrText(attribute)), element
	}
	return "", xmldoc.Node{}
}

func (p *program) readStylesheet(file string, portable bool) error {
	root, source, err := parseFile(p.linker.options.Files, file)
	if err != nil {
		return err
	}
	if portable && root.Name().Space != xsltNamespace && !hasXSLTVersion(root) {
		return diag.Errorf("invalid-map", "%s is neither a .btm file nor a stylesheet: its root element is %s", path.Base(file), root.Name().Qualified).At(root.Span()).In(source)
	}
	p.path = file
	p.MultiPartIn = strings.Contains(source.Text, aggregateNamespace) && strings.Contains(source.Text, "InputMessagePart_")
	p.MultiPartOut = strings.Contains(source.Text, aggregateNamespace) && strings.Contains(source.Text, "OutputMessagePart_")
	if portable {
		p.text = append(xmldoc.AppendWith(nil, root.Document(), xmldoc.WriteOptions{Declaration: true, Encoding: "UTF-8"}), '\n')
		return nil
	}
	p.text, err = p.linker.options.Files.Read(file)
	return err
}

// hasXSLTVersion knows the root of a simplified stylesheet.
func hasXSLTVersion(root xmldoc.Node) bool {
	for attribute := range root.Attributes() {
		if attribute.Name().Space == xsltNamespace {
			return true
		}
	}
	return false
}

// needs compiles the stylesheet to learn which functions it calls. Errors are for its processor to find.
func (p *program) needs() []string {
	var needs []string
	if bytes.Contains(p.text, []byte("implements-prefix")) {
		needs = append(needs, "msxsl:script, as on .NET Framework")
	}
	record := func(space, local string, arity int) xslt.Function {
		if f := p.linker.builtIn(space, local, arity); f != nil {
			needs = union(needs, []string{fmt.Sprintf("{%s}%s, the %s functoid", space, local, f.Name)})
		} else if space != csharpNamespace {
			needs = union(needs, []string{fmt.Sprintf("{%s}%s, for %s", space, local, p.linker.nameOf(space, local))})
		}
		return nil
	}
	_, _ = xslt.Compile(p.path, p.text, xslt.Options{Files: p.linker.options.Files, Extension: record})
	return needs
}

// errorsIn returns each error once, in the order of the files.
func errorsIn(problems diag.List) diag.List {
	problems = slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
	slices.SortStableFunc(problems, func(a, b *diag.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Span.Start-b.Span.Start)
	})
	return slices.CompactFunc(problems, func(a, b *diag.Diagnostic) bool { return a.Location == b.Location && a.Message == b.Message })
}
