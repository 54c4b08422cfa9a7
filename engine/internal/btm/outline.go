package btm

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A map is outlined by compiling it. The generator calls outlineWrite at each target node, once it has opened the node's
// loops, so the outline has the loops, passes and rows that the stylesheet has.

// outliner gathers the outline of one map.
type outliner struct {
	outline.Map
	// enclosing holds the nodes that are being written, from the root down.
	enclosing []enclosure
	scripts   map[*shape]*outline.Script
	// written lists the target nodes that were written. One that isFilled needs no children: a copy or XSLT gives it
	// its content whole, or it is nil.
	written             []*node
	isWritten, isFilled map[*node]bool
	// reads holds the paths of the source nodes that are read, and says whether all that is inside them is too.
	reads map[string]bool
}

// enclosure is a target node with the scope inside it.
type enclosure struct {
	target *node
	scope
}

// Outline returns what a map does. It needs no stand-ins, but refuses a map that does not compile.
func Outline(file string, o Options) (*outline.Map, error) {
	out := &outliner{scripts: map[*shape]*outline.Script{}, isWritten: map[*node]bool{}, isFilled: map[*node]bool{}, reads: map[string]bool{}}
	o.outliner = out
	p, err := prepare(file, o, true)
	if err != nil {
		return nil, err
	}
	if p.Warnings.Err() != nil {
		return nil, errorsIn(p.Warnings)
	}
	out.Sources, out.Targets = rootsOf(p.Sources), rootsOf(p.Targets)
	out.Warnings = p.Warnings
	if isGenerated := p.linker.methods != nil; !isGenerated {
		parsed, source, err := xmldoc.Parse(p.path, p.text)
		if err != nil {
			return nil, err
		}
		out.Stylesheet = &outline.Stylesheet{Path: p.path, Text: source.Text, Root: parsed.FirstElement()}
	}
	return &out.Map, nil
}

func rootsOf(elements []*schema.Element) (roots []outline.Root) {
	for _, e := range elements {
		root := outline.Root{Name: e.Name.Local, Namespace: e.Name.Space}
		// The parts of a multi-part message are referred to by a schema inside the map.
		if e.Schema != nil && !strings.EqualFold(path.Ext(e.Schema.Path), ".btm") {
			root.Schema = path.Base(e.Schema.Path)
		}
		roots = append(roots, root)
	}
	return roots
}

// outlineScripts records the scripts, before anything refers to them.
func (g *generator) outlineScripts() {
	out := g.linker.options.outliner
	if out == nil {
		return
	}
	running := map[[3]string]*outline.Script{}
	keyOf := func(s *shape) [3]string {
		return [3]string{s.script.language, out.scripts[s].Entry, strconv.Itoa(len(s.script.parameters))}
	}
	for _, s := range g.shapes {
		if s.script == nil {
			continue
		}
		script := &outline.Script{Language: s.script.language, Entry: s.script.entry, Text: s.script.text, Place: g.whereIs(s)}
		switch element := s.script.element; {
		case s.isWrittenIn(externalAssembly):
			script.Entry = element.AttrText("Class") + "." + element.AttrText("Function")
			script.Assembly = element.AttrText("Assembly")
		case s.isWrittenIn(inlineVB), s.isWrittenIn(inlineJScript):
			script.Entry = foreignEntry(s)
		}
		out.scripts[s] = script
		out.Scripts = append(out.Scripts, script)
		if s.script.included {
			running[keyOf(s)] = script
		}
	}
	for s, script := range out.scripts {
		if !s.script.included && script.Entry != "" {
			script.Instead = running[keyOf(s)]
		}
	}
}

// outlineWrite records that a node is written here: for one link, or else as a whole if that is nil.
func (g *generator) outlineWrite(t *node, leaf *link, f feed, s scope) {
	out := g.linker.options.outliner
	if out == nil {
		return
	}
	w := &outline.Write{Path: t.outlined(), IsRecord: t.isRecord(), IsGroup: t.kind == groupNode}
	if t.kind == variantNode && t.typ != t.real().typ {
		w.Type = t.typ.Name.Local
	}
	values := valueOutliner{g, out, s, map[*shape]*outline.Value{}}
	values.placeInLoops(w, t)
	if len(f.gates) > 0 {
		w.Gate = values.ofLink(f.gates[0])
	}
	contents := f.contents
	if leaf != nil {
		contents = []*link{leaf}
		w.IsForOneLink = true
		values.guardLeaf(w, leaf, f)
	}
	for _, l := range contents {
		w.Contents = append(w.Contents, values.ofLink(l))
		w.CarriesNil = w.CarriesNil || carriesNil(l, t)
		if l.isXSLT() || l.from(functoid.MassCopy) || l.from(functoid.NilValue) && leaf != nil {
			out.isFilled[t] = true
		}
	}
	if givesText := slices.ContainsFunc(contents, func(l *link) bool { return !l.from(functoid.NilValue) }); leaf == nil && !givesText {
		w.Preset = g.presetOf(t)
		w.IsDefault = w.Preset != nil && t.constant == nil
	}
	if !out.isWritten[t] {
		out.written = append(out.written, t)
	}
	for n := t; n != nil; n = n.parent {
		out.isWritten[n] = true
	}
	out.Writes = append(out.Writes, w)
}

// outlineOnce runs a step that writes nodes which are written again later, and keeps them out of the outline.
func (g *generator) outlineOnce(step func()) {
	out := g.linker.options.outliner
	g.linker.options.outliner = nil
	step()
	g.linker.options.outliner = out
}

// placeInLoops gives a write what its scope has beyond that of the node around it.
func (v valueOutliner) placeInLoops(w *outline.Write, t *node) {
	out := v.out
	out.enclosing = slices.DeleteFunc(out.enclosing, func(e enclosure) bool { return e.target == t || !e.target.holds(t) })
	var outer scope
	if len(out.enclosing) > 0 {
		outer = out.enclosing[len(out.enclosing)-1].scope
	}
	out.enclosing = append(out.enclosing, enclosure{t, v.scope})
	for _, n := range v.open[len(outer.open):] {
		w.Loops = append(w.Loops, outline.Loop{Path: n.outlined(), Repeats: n.repeats})
		out.read(n, false)
	}
	w.IsInterleaved = v.isInterleaved && !outer.isInterleaved
	if len(v.passes) > len(outer.passes) {
		p := v.passes[len(v.passes)-1]
		w.Pass = outline.Turn{Number: p.number, Of: len(p.looping.inputs)}
		w.PassOn = p.current.outlined()
	}
	if len(v.rows) > len(outer.rows) {
		r := v.rows[len(v.rows)-1]
		grid := descend(r.table.element, "TableLoopingData")[0]
		w.Row = outline.Turn{Number: r.number, Of: len(descend(grid, "Row"))}
		if strings.EqualFold(grid.AttrText("Gated"), "Yes") && len(r.cells) > 0 {
			w.RowGate = v.ofCell(r.cells[0])
		}
	}
}

// guardLeaf records the conditions that writeLeaf opens around a plain value.
func (v valueOutliner) guardLeaf(w *outline.Write, l *link, f feed) {
	if l.isXSLT() || l.from(functoid.NilValue) || l.from(functoid.MassCopy) {
		return
	}
	for _, nilValue := range v.g.nilsInsteadOf(l, f) {
		w.UnlessNil = append(w.UnlessNil, v.ofLink(nilValue))
	}
	if v.mayLack(l.source) {
		w.Optional = l.source.outlined()
	}
}

// outlined returns the node's path, in which a position or a namespace tells apart siblings of one name. In a multi-part
// message it starts with the number of the part, rather than with BizTalk's wrapper.
func (n *node) outlined() string {
	var steps []string
	line := n.lineage()
	if line[0].name.Space == artefact.AggregateNamespace {
		if len(line) == 1 {
			return "All parts"
		}
		steps = []string{"Part " + strconv.Itoa(slices.Index(line[0].childNodes(), line[1])+1)}
		line = line[2:]
	}
	for _, step := range line {
		name := step.sigil() + step.label
		if step.hasNamesake && step.name.Space != "" {
			// A slash would read as the end of the step.
			name += "{" + strings.ReplaceAll(strings.TrimPrefix(step.name.Space, "http://"), "/", "∕") + "}"
		}
		if step.ordinal > 0 {
			name += "[" + strconv.Itoa(step.ordinal) + "]"
		}
		steps = append(steps, name)
	}
	return strings.Join(steps, "/")
}
