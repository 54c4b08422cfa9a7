// Package tracetest checks a trace against what a map really does.
package tracetest

import (
	"fmt"
	"slices"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Check changes each value of an input in turn, and maps it again. It returns a line for each change to the result that the
// trace does not allow, and for each tie on which its two directions disagree.
//
// The trace is of the run that made result from input. Apply must map another document without touching those, and returns no
// node if the map fails.
func Check(t *trace.Trace, input, result xmldoc.Node, apply func(xmldoc.Node) xmldoc.Node) (faults []string) {
	outputs := nodesOf(result)
	sources := map[xmldoc.Node][]trace.Source{}
	for _, output := range outputs {
		sources[output] = trace.Sources(t.Making(output))
	}
	for _, source := range nodesOf(input)[1:] {
		if source.FirstElement().Valid() {
			continue
		}
		affected, decidesShape := affectedBy(t, source)
		for _, output := range outputs {
			isSource := slices.ContainsFunc(sources[output], func(s trace.Source) bool { return s.Node == source })
			if isSource != affected[output] {
				faults = append(faults, fmt.Sprintf("%s and %s are tied in one direction only", trace.PathOf(source), trace.PathOf(output)))
			}
		}
		for _, value := range []string{source.Text() + "7", "", "true", "-3"} {
			changed := apply(new(xmldoc.Tree).CopyDocument(input, func(n xmldoc.Node) (string, bool) { return value, n == source }))
			if !changed.Valid() {
				continue
			}
			for _, what := range unexplained(outputs, nodesOf(changed), affected, decidesShape) {
				faults = append(faults, fmt.Sprintf("%s = %q changes %s, which does not trace to it", trace.PathOf(source), value, what))
			}
		}
	}
	return faults
}

// affectedBy returns the nodes of the result that trace to a source, and whether it decides which nodes there are.
func affectedBy(t *trace.Trace, source xmldoc.Node) (affected map[xmldoc.Node]bool, decidesShape bool) {
	affected = map[xmldoc.Node]bool{}
	for step, role := range t.Effects(source) {
		if t.Makes(step) {
			affected[step.Node] = true
		}
		isAttribute := step.Action == trace.WroteText && step.Node.Valid() && step.Node.Kind() == xmldoc.Attribute
		decidesShape = decidesShape || step.Action == trace.WroteNode || step.Action == trace.LeftOut || isAttribute && role == trace.Decides
	}
	return affected, decidesShape
}

// unexplained names what differs between two results, other than in the nodes that may.
func unexplained(before, after []xmldoc.Node, mayChange map[xmldoc.Node]bool, mayReshape bool) (changes []string) {
	if !slices.EqualFunc(before, after, func(a, b xmldoc.Node) bool { return trace.PathOf(a) == trace.PathOf(b) }) {
		if mayReshape {
			return nil
		}
		return []string{"which nodes there are"}
	}
	for i, n := range before {
		if ownText(n) != ownText(after[i]) && !mayChange[n] {
			changes = append(changes, "/"+trace.PathOf(n))
		}
	}
	return changes
}

// nodesOf returns a document or an element, and all the attributes and elements inside it.
func nodesOf(n xmldoc.Node) []xmldoc.Node {
	nodes := slices.AppendSeq([]xmldoc.Node{n}, n.Attributes())
	for child := range n.Elements() {
		nodes = append(nodes, nodesOf(child)...)
	}
	return nodes
}

func ownText(n xmldoc.Node) (text string) {
	if n.Kind() == xmldoc.Attribute {
		return n.Text()
	}
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		if child.Kind() == xmldoc.Text {
			text += child.Text()
		}
	}
	return text
}
