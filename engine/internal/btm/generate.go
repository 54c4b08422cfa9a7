package btm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/trace"
)

// Limits on what a map may expand to, since a small file can describe an enormous stylesheet.
const (
	maxStylesheetSize = 32 << 20
	maxSteps          = 1_000_000
)

// generator turns a map into XSLT by walking its target tree.
type generator struct {
	*document
	writer
	prefixes *prefixes
	linker   *linker
	// portable prefers XPath's functions to ours, and keeps scripts that have a stand-in.
	portable   bool
	overflowed bool

	// variables numbers the XSLT variables, and steps counts the work done against maxSteps.
	variables, steps int
	totals           []total
	// These remember the answers of usageOfShape, hasPresets and typeHasPresets.
	usages      map[*shape]usage
	presets     map[*node]bool
	presetTypes map[*schema.Type]bool
	// unreadable scripts have an error of their own, so calling them needs none.
	unreadable map[*shape]bool
	// thirdParty is nil until such a functoid is called.
	thirdParty *thirdParty
	// points is nil unless the map is watched. constantInputs are for watchedResult.
	points         *trace.Points
	constantInputs []string
}

// compiled is a map's stylesheet, with the way back to the map.
type compiled struct {
	*document
	text []byte
	// The offsets of marks count from the end of the head.
	marks    []mark
	headSize int
}

func (d *document) generate(source, target side, k *linker, portable bool) (*compiled, error) {
	d.attach(source, target)
	d.pairLevels()
	k.methods = map[string]bool{}
	g := &generator{
		document: d, prefixes: choosePrefixes(source, target, d.prefixesInScripts()), linker: k, portable: portable,
		usages: map[*shape]usage{}, presets: map[*node]bool{}, presetTypes: map[*schema.Type]bool{}, unreadable: map[*shape]bool{},
	}
	g.origin = origin{element: d.root}
	// A stylesheet is seldom longer than its map.
	g.text = make([]byte, 0, len(d.source.Text))
	g.marks = make([]mark, 0, len(d.links)+1)
	g.points = k.watch.Points
	g.listPoints()
	g.checkPrefixes()
	g.readScripts()
	g.outlineScripts()
	g.writeOutput()
	g.writeTemplates()
	g.writeTotals()
	if g.overflowed {
		return nil, errorsIn(d.problems)
	}
	g.outlineGaps()
	g.writeScripts()
	g.writeThirdParty()
	// The head comes last, when it is known which prefixes the rest uses.
	head := `<?xml version="1.0" encoding="UTF-8"?>` + "\n" +
		`<xsl:stylesheet version="1.0" xmlns:xsl="` + xsltNamespace + `"` + g.prefixes.declarations() + ">"
	text := slices.Concat([]byte(head), g.text, []byte("\n</xsl:stylesheet>\n"))
	return &compiled{document: d, text: text, marks: g.marks, headSize: len(head)}, nil
}

// writeOutput turns the map's settings into xsl:output. The mapper spells Yes, No and None with capitals.
func (g *generator) writeOutput() {
	var attributes []string
	for _, names := range [...]struct{ inMap, inXSLT string }{
		{"method", "method"}, {"xmlVersion", "version"}, {"OmitXmlDeclaration", "omit-xml-declaration"}, {"XsltEncoding", "encoding"},
		{"indent", "indent"}, {"cdata-section-elements", "cdata-section-elements"}, {"media-type", "media-type"},
		{"doctype-public", "doctype-public"}, {"doctype-system", "doctype-system"}, {"standalone", "standalone"},
	} {
		value := g.root.AttrText(names.inMap)
		if strings.EqualFold(value, "yes") || strings.EqualFold(value, "no") || names.inMap == "method" {
			value = strings.ToLower(value)
		}
		if value != "" && !strings.EqualFold(value, "none") {
			attributes = append(attributes, names.inXSLT, value)
		}
	}
	g.empty("xsl:output", attributes...)
}

// writeTemplates writes the two templates of every map: one for the document, and one for its root that does all the work.
func (g *generator) writeTemplates() {
	root := g.absolutePath(g.from)
	g.open("xsl:template", "match", "/")
	if g.setting("CopyPIs", "Yes") {
		g.empty("xsl:copy-of", "select", "processing-instruction()")
	}
	g.empty("xsl:apply-templates", "select", root)
	g.closeTo(0)
	g.open("xsl:template", "match", root)
	if start := (scope{at: g.from}); g.isLive(g.to, start) {
		g.write(g.to, start)
	}
	g.closeTo(0)
}

// overflows counts one step of work, and reports whether the map has passed a limit.
func (g *generator) overflows() bool {
	g.steps++
	if g.steps <= maxSteps && len(g.text) <= maxStylesheetSize {
		return false
	}
	if !g.overflowed {
		g.overflowed = true
		g.report(g.place(g.root, diag.Errorf("map-too-large", "the map expands to more than %d nodes or %d MB of XSLT", maxSteps, maxStylesheetSize>>20).
			Hintf(`if the target schema is large and has many defaults, set GenerateDefaultFixedNodes="RequiredDefaults"`)))
	}
	return true
}

// bindClasses learns the classes behind the namespaces that inline and custom XSLT may call: those of the
// external assemblies, which BizTalk numbers, and those in the map's extension XML.
func (d *document) bindClasses(k *linker) {
	var classes []string
	k.assemblies = map[string]string{}
	for _, s := range d.shapes {
		if s.isWrittenIn(externalAssembly) {
			classes = union(classes, []string{s.script.element.AttrText("Class")})
			k.assemblies[s.script.element.AttrText("Class")] = s.script.element.AttrText("Assembly")
		}
	}
	for i, class := range classes {
		k.classes[wellKnown("ScriptNS"+strconv.Itoa(i))] = class
	}
	// The extension XML only names stand-ins, so a map does without it if it is missing.
	if reference, _ := d.custom("ExtObjXmlPath"); reference != "" {
		path, _ := k.options.Files.Locate(d.path, reference)
		if root, _, err := parseFile(k.options.Files, path); err == nil {
			for _, object := range descend(root, "ExtensionObject") {
				k.classes[object.AttrText("Namespace")] = object.AttrText("ClassName")
			}
		}
	}
}
