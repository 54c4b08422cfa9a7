package design

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// XPath returns the path of an element or attribute as BizTalk writes it, which needs no prefix.
func (n *Node) XPath() string {
	var path strings.Builder
	for _, each := range n.Lineage() {
		path.WriteString(each.xpathStep())
	}
	return path.String()
}

func (n *Node) xpathStep() string {
	if !n.IsMember() {
		return ""
	}
	axis := "/"
	if n.Kind == Attribute {
		axis = "/@"
	}
	return axis + "*[local-name()='" + n.Name() + "' and namespace-uri()='" + n.Namespace() + "']"
}

// ownPath is a promotion's or an envelope's path. It follows its node through a change.
type ownPath struct {
	annotation *xmledit.Element
	attribute  string
	node       *Node
	steps      map[*Node]writtenStep
	// before is the node's XPath before the change.
	before string
}

// writtenStep is a step as the file has it, with what xpathStep gave for it before the change.
type writtenStep struct{ test, predicates, before string }

// pathStep matches the first step of a plain path, with any predicates. Its groups are the @, the name in
// either of its forms, and the predicates.
var pathStep = regexp.MustCompile(`^/(@?)(?:\*\[local-name\(\)\s*=\s*'([^']+)'[^\]]*\]|(?:[\w.-]+:)?([\pL_][\pL\pN_.-]*))((?:\[[^\]]*\])*)`)

// tracedPaths returns the paths of the schema's roots that lead to a node, as they were before the change under way.
func (s *Schema) tracedPaths() []*ownPath {
	if s.paths != nil {
		return s.paths
	}
	paths := []*ownPath{}
	for _, root := range s.top.Members() {
		paths = append(paths, s.trace(annotationOf(root.declaration, recordInfo), bodyXPath))
		for property := range annotationOf(root.declaration, "properties").Named(bizTalk, "property") {
			paths = append(paths, s.trace(property, "xpath"))
		}
	}
	s.paths = slices.DeleteFunc(paths, func(p *ownPath) bool { return p == nil })
	return s.paths
}

// trace follows the path in an attribute. It returns nil if that leads to no node.
func (s *Schema) trace(annotation *xmledit.Element, attribute string) *ownPath {
	p := &ownPath{annotation: annotation, attribute: attribute, node: s.top, steps: map[*Node]writtenStep{}}
	for rest := strings.TrimSpace(annotation.Get(attribute)); rest != "" || p.node == s.top; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			return nil
		}
		p.node = p.node.Member(step[1] + step[2] + step[3])
		if p.node == nil {
			return nil
		}
		p.steps[p.node] = writtenStep{strings.TrimSuffix(step[0], step[4]), step[4], p.node.xpathStep()}
		rest = rest[len(step[0]):]
	}
	p.before = p.node.XPath()
	return p
}

// repairPaths rewrites the steps that a change has outdated, and removes a path whose node is gone.
func (s *Schema) repairPaths() {
	for _, p := range s.paths {
		lineage := p.node.Lineage()
		switch {
		case !isInFile(p.annotation):
		case slices.ContainsFunc(lineage, func(n *Node) bool { return !isInFile(n.use) }):
			s.removePath(p)
		case p.node.XPath() != p.before:
			var path strings.Builder
			for _, n := range lineage {
				step := p.steps[n]
				if step.before != n.xpathStep() {
					step.test = n.xpathStep()
				}
				path.WriteString(step.test + step.predicates)
			}
			p.annotation.Set(p.attribute, path.String())
		}
	}
}

func isInFile(e *xmledit.Element) bool { return e.File.Root.Holds(e) }

func (s *Schema) removePath(p *ownPath) {
	if p.attribute == bodyXPath {
		p.annotation.Unset(bodyXPath)
		s.top.annotate(isEnvelope, "")
		s.notef("%s held the messages, so the schema is no longer an envelope.", p.node.Name())
		return
	}
	removePromotion(p.annotation)
	if !s.sharesPromotions {
		s.notef("The promotion of %s went with it.", p.node.Name())
	}
}
