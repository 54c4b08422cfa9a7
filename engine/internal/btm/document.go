package btm

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxChain is the longest run of functoids that feed one another.
const maxChain = 200

// document is a .btm file: what it says, and the problems found with it so far.
type document struct {
	path   string
	source *diag.Source
	root   xmldoc.Node
	pages  []string
	links  []*link
	shapes []*shape

	// The roots of the schema trees.
	from, to *node
	// labelled indexes a tree by the names of its nodes, once a link into it is found to be stale.
	labelled map[*node]map[string][]*node

	problems diag.List
	reported map[problemKey]bool
}

// problemKey tells one problem from another.
type problemKey struct {
	at      diag.Span
	message string
}

type parsedFile struct {
	data   []byte
	root   xmldoc.Node
	source diag.Source
}

// lastParsed spares an editor two parses of three, as it draws a map, compiles it, and compiles it for tracing.
var lastParsed atomic.Pointer[parsedFile]

// parseFile returns a tree that others may share, and a source that is the caller's own.
func parseFile(files *artefact.Files, path string) (root xmldoc.Node, source *diag.Source, err error) {
	data, err := files.Read(path)
	if err != nil {
		return root, nil, err
	}
	if last := lastParsed.Load(); last != nil && last.source.Name == path && bytes.Equal(last.data, data) {
		return last.root, new(last.source), nil
	}
	parsed, source, err := xmldoc.Parse(path, data)
	if err != nil {
		return root, nil, err
	}
	lastParsed.Store(&parsedFile{data, parsed.FirstElement(), *source})
	return parsed.FirstElement(), source, nil
}

func readDocument(files *artefact.Files, path string) (*document, error) {
	root, source, err := parseFile(files, path)
	if err != nil {
		return nil, err
	}
	d := &document{path: path, source: source, root: root, labelled: map[*node]map[string][]*node{}, reported: map[problemKey]bool{}}
	if name := d.root.Name().Local; name != "mapsource" {
		return nil, d.place(d.root, diag.Errorf("invalid-map", "the root element is %s, where a BizTalk map has mapsource", name))
	}
	d.readPages()
	d.connect()
	return d, nil
}

func (d *document) readPages() {
	for number, page := range descend(d.root, "Pages", "Page") {
		d.pages = append(d.pages, page.AttrText("Name"))
		for _, element := range descend(page, "Links", "Link") {
			d.links = append(d.links, &link{element: element, id: element.AttrText("LinkID"), page: number})
		}
		for _, element := range descend(page, "Functoids", "Functoid") {
			s := &shape{element: element, id: element.AttrText("FunctoidID"), page: number}
			s.kind = functoid.Lookup(attrInt(element, "Functoid-FID"), element.AttrText("Functoid-Name"))
			if s.is(functoid.Script) {
				s.script = d.chooseScript(s)
			}
			d.shapes = append(d.shapes, s)
		}
	}
}

// connect joins functoids to their links. The ends that lie in a schema wait for attach.
func (d *document) connect() {
	shapes, links := make(map[string]*shape, len(d.shapes)), make(map[string]*link, len(d.links))
	for _, s := range d.shapes {
		shapes[s.id] = s
	}
	for _, l := range d.links {
		links[l.id] = l
		l.fromShape = shapes[l.element.AttrText("LinkFrom")]
		l.toShape = shapes[l.element.AttrText("LinkTo")]
		if l.fromShape != nil {
			l.fromShape.outputs = append(l.fromShape.outputs, l)
		}
	}
	for _, s := range d.shapes {
		for _, element := range descend(s.element, "Input-Parameters", "Parameter") {
			in := input{element: element, constant: element.AttrText("Value")}
			if !strings.EqualFold(element.AttrText("Type"), "constant") {
				// The value of any other parameter is the ID of its link.
				in.link = links[in.constant]
				if in.link == nil {
					in.link = &link{element: element, stale: d.blame(s, element,
						diag.Errorf("invalid-map", "input %d of %s is not connected", len(s.inputs)+1, s))}
				}
			}
			s.inputs = append(s.inputs, in)
		}
	}
	for _, s := range d.shapes {
		d.measure(s, 0)
	}
}

// The heights that are not lengths.
const (
	unmeasured    = 0
	beingMeasured = -1
)

// measure cuts circles and overlong chains, so that nothing after it need watch for them. It searches depth first
// through the inputs. A feeder that is still being measured closes a circle, and one that the search was too deep to
// visit ends an overlong chain.
func (d *document) measure(s *shape, depth int) {
	if s.height != unmeasured {
		return
	}
	s.height = beingMeasured
	height := 1
	for _, in := range s.inputs {
		feeder := in.shape()
		if feeder == nil {
			continue
		}
		if depth < maxChain {
			d.measure(feeder, depth+1)
		}
		switch {
		case feeder.height == beingMeasured:
			in.link.cut(d.blame(s, s.element, diag.Errorf("invalid-map", "%s depends on its own result", s)))
		case feeder.height == unmeasured || feeder.height >= maxChain:
			in.link.cut(d.blame(s, s.element, diag.Errorf("map-too-large", "more than %d functoids feed one another in a row", maxChain)))
		default:
			height = max(height, feeder.height+1)
		}
	}
	s.height = height
}

// setting reports whether an attribute of the root has the value.
func (d *document) setting(name, value string) bool {
	return strings.EqualFold(d.root.AttrText(name), value)
}

func (d *document) place(at xmldoc.Node, problem *diag.Diagnostic) *diag.Diagnostic {
	return problem.At(at.Span()).In(d.source)
}

// blame places a problem and says where in the mapper its functoid is.
func (d *document) blame(s *shape, at xmldoc.Node, problem *diag.Diagnostic) *diag.Diagnostic {
	return d.place(at, problem).Notef("functoid", diag.Location{}, "%s", d.whereIs(s))
}

func (d *document) whereIs(s *shape) string {
	label := s.element.AttrText("Label")
	if label != "" {
		label = fmt.Sprintf(" %q", label)
	}
	return fmt.Sprintf("%s%s, ID %s, on page %q", s.name(), label, s.id, d.pages[s.page])
}

// report records a problem once, however often its functoid is compiled.
func (d *document) report(problem *diag.Diagnostic) {
	key := problemKey{problem.Span, problem.Message}
	if !d.reported[key] {
		d.reported[key] = true
		d.problems = append(d.problems, problem)
	}
}

// reject reports a functoid that BizTalk would not compile either.
func (d *document) reject(s *shape, format string, args ...any) {
	d.report(d.blame(s, s.element, diag.Errorf("invalid-map", "%s %s", s, fmt.Sprintf(format, args...))))
}

// descend returns the elements at the end of a path of local names.
func descend(from xmldoc.Node, names ...string) []xmldoc.Node {
	return appendDescended(nil, from, names)
}

func appendDescended(found []xmldoc.Node, from xmldoc.Node, names []string) []xmldoc.Node {
	if len(names) == 0 {
		return append(found, from)
	}
	for child := range from.Elements() {
		if child.Name().Local == names[0] {
			found = appendDescended(found, child, names[1:])
		}
	}
	return found
}

// attrInt returns the number in an attribute, or 0.
func attrInt(element xmldoc.Node, name string) int {
	number, _ := strconv.Atoi(element.AttrText(name))
	return number
}
