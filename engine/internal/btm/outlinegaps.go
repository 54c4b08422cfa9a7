package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/outline"
	"github.com/debatch/debatch/engine/internal/schema"
)

// read notes that a source node is used, and with it the records above it.
func (out *outliner) read(source *node, withContent bool) {
	for _, n := range source.lineage() {
		path := n.outlined()
		out.reads[path] = out.reads[path] || withContent && n == source.real()
	}
}

// outlineGaps lists what the map leaves out, once all is written.
func (g *generator) outlineGaps() {
	out := g.linker.options.outliner
	if out == nil {
		return
	}
	for _, t := range out.written {
		if t.kind != groupNode && !out.isFilled[t] {
			out.findUnmapped(t)
		}
	}
	if !out.isWritten[g.to] {
		out.Unmapped = append(out.Unmapped, g.to.gap())
	}
	out.findUnused(g.from, map[string]bool{})
}

func (n *node) gap() outline.Gap {
	return outline.Gap{Path: n.outlined(), IsRecord: n.isRecord() && len(n.childNodes()) > 0}
}

// findUnmapped lists the required children that a record or group is written without.
func (out *outliner) findUnmapped(t *node) {
	children := t.childNodes()
	isWritten := func(n *node) bool { return out.isWritten[n] }
	isChoice := t.kind == groupNode && t.particle.Kind == schema.Choice && len(children) > 1
	if isChoice && !slices.ContainsFunc(children, isWritten) {
		if !slices.ContainsFunc(children, func(member *node) bool { return member.particle.Min == 0 }) {
			gap := outline.Gap{Path: t.outlined()}
			for _, member := range children {
				gap.Choices = append(gap.Choices, member.label)
			}
			out.Unmapped = append(out.Unmapped, gap)
		}
		return
	}
	// The members of a substitution group share a particle, and any one of them settles it.
	settled := map[*schema.Particle]bool{}
	for _, child := range children {
		if child.kind == elementNode && isWritten(child) {
			settled[child.particle] = true
		}
	}
	for _, child := range children {
		isRequired := !isChoice && child.isRequired()
		switch {
		case child.kind == groupNode && (isRequired || isWritten(child)):
			out.findUnmapped(child)
		case child.kind == attributeNode && isRequired && !isWritten(child):
			out.Unmapped = append(out.Unmapped, child.gap())
		case child.kind == elementNode && isRequired && !settled[child.particle]:
			settled[child.particle] = true
			out.Unmapped = append(out.Unmapped, child.gap())
		}
	}
}

// isRequired reports whether a node must be in its record or group, whenever that is there.
func (n *node) isRequired() bool {
	if n.particle != nil {
		return n.particle.Min > 0
	}
	return !n.optional
}

// findUnused lists the highest nodes below a source node in which nothing is read. It descends only along paths that are
// read, and so ends even in a recursive schema.
func (out *outliner) findUnused(n *node, listed map[string]bool) {
	children := n.childNodes()
	if n.equivalent != nil {
		children = slices.Concat(children, slices.DeleteFunc(slices.Clone(n.equivalent.childNodes()), func(variant *node) bool { return !variant.linked }))
	}
	if out.reads[n.outlined()] {
		return
	}
	for _, child := range children {
		path := child.outlined()
		_, isRead := out.reads[path]
		switch {
		case child.kind == wildcardNode:
		case child.kind > attributeNode || isRead:
			out.findUnused(child, listed)
		case !listed[path]:
			listed[path] = true
			out.Unused = append(out.Unused, child.gap())
		}
	}
}
