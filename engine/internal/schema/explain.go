package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func invalidContent(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("invalid-content", format, args...)
}

func invalidAttribute(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("invalid-attribute", format, args...)
}

// pathOf names a node by its ancestors, as in Order/Line[2]/@sku.
func pathOf(n xmldoc.Node) string {
	var steps []string
	for ; n.Valid() && n.Kind() != xmldoc.Document; n = n.Parent() {
		step := n.Name().Local
		if n.Kind() == xmldoc.Attribute {
			steps = append(steps, "@"+step)
			continue
		}
		position, count := 0, 0
		for sibling := range n.Parent().Elements() {
			if sibling.Name().ID == n.Name().ID {
				count++
			}
			if sibling == n {
				position = count
			}
		}
		if count > 1 {
			step += "[" + strconv.Itoa(position) + "]"
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

// maxShown is the most bytes of a value that a message quotes.
const maxShown = 80

// shown quotes a node's text.
func shown(text string) diag.Phrase {
	if text == "" {
		return diag.Phrasef("empty")
	}
	if len(text) > maxShown {
		text = strings.ToValidUTF8(text[:maxShown], "") + "…"
	}
	return diag.Phrasef("%q", diag.Value(text))
}

func (v *Validator) badValue(n xmldoc.Node, text string, s *simple, result verdict, declared diag.Location) {
	if v.isFull() {
		return
	}
	problem := diag.Errorf("invalid-value", "%s is %s, which %s", pathOf(n), shown(text), v.explain(s, text, result))
	// The hint is the first small correction that makes the value valid.
	accepts := func(changed string) bool {
		_, result := v.check(s, changed, n)
		return result == accepted
	}
	switch nearest := diag.Nearest(text[:min(len(text), maxShown)], s.enumeration); {
	case trimSpace(text) == "":
		problem.Hintf("an empty value is not an absent one; supply a value, leave the node out if it is optional, or use a type that allows it")
	case accepts(trimSpace(text)):
		problem.Hintf("it would be valid without the white space around it")
	case s.kind != stringKind && accepts(strings.Replace(text, ",", ".", 1)):
		problem.Hintf("XML numbers have a decimal point and no grouping; for a flat file with decimal commas, use --decimal-comma")
	case s.kind == dateKind && result == malformed && accepts(strings.Replace(text, " ", "T", 1)):
		problem.Hintf("put a T between the date and the time")
	case s.kind == dateKind && result == malformed && v.schema.FlatFile:
		problem.Hintf("give the field a datetime_format that says how the file writes it")
	case accepts(strings.ToLower(text)) || accepts(strings.ToUpper(text)):
		problem.Hintf("letter case matters")
	case result == notListed && nearest != "" && utf8.RuneCountInString(text) > 2:
		problem.Hintf("did you mean %q?", diag.Value(nearest))
	}
	v.report(n, declared, problem)
}

func (v *Validator) strayText(text xmldoc.Node, e *Element) {
	n := text.Parent()
	if trimSpace(text.Text()) == "" {
		v.report(n, e.Location, invalidContent("%s holds white space, but must be empty", pathOf(n)).Hintf("write it as <%s/>", n.Name().Qualified))
		return
	}
	v.report(text, e.Location, invalidContent("%s holds the text %s, but its type allows no text", pathOf(n), shown(trimSpace(text.Text()))))
}

func (v *Validator) unknownRoot(root xmldoc.Node) {
	name := root.Name()
	problem := diag.Errorf("invalid-root", "the root element is %s in %s, which the schema does not declare", name.Local, describeSpace(name.Space))
	var names []string
	for _, e := range v.schema.Roots {
		names = append(names, e.Name.Local)
	}
	switch {
	case v.schema.elements[xmldoc.IDOf(v.schema.Namespace, name.Local)] != nil:
		problem.Hintf("the schema's %s is in %s; %s", name.Local, describeSpace(v.schema.Namespace), moveTo(v.schema.Namespace))
	case len(names) == 0:
		problem.Hintf("the schema has no global element; use one that imports it")
	default:
		problem.Hintf("its root is %s, in %s", alternatives(names), describeSpace(v.schema.Namespace))
	}
	v.report(root, diag.Location{File: v.schema.Path}, problem)
}

func moveTo(space string) string {
	return fmt.Sprintf("give the element xmlns=%q and no prefix", space)
}

// misplaced reports the child that has no place, or the end of n if that came too soon.
func (v *Validator) misplaced(n xmldoc.Node, t *Type, e *Element, child xmldoc.Node, expected []*Particle, mayEnd bool) {
	wanted, declared := describeExpected(expected), e.Location
	if len(expected) > 0 {
		declared = expected[len(expected)-1].Location
	}
	if mayEnd {
		wanted = append(wanted, "the end of "+n.Name().Local)
	}
	if len(wanted) == 0 {
		wanted = []string{"what its content model says"}
	}
	if !child.Valid() {
		problem := invalidContent("%s ends too soon: expected %s", pathOf(n), alternatives(wanted))
		if v.schema.FlatFile && isTrue(v.schema.Info.text("suppress_empty_nodes")) {
			problem.Hintf(`suppress_empty_nodes drops empty fields, even required ones; give the field minOccurs="0"`)
		}
		v.report(n, declared, problem)
		return
	}
	name := child.Name()
	// The cause depends on whether the content model has the name at all, or has it in another namespace.
	var exact, namesake *Particle
	var names []string
	t.Content.leaves(func(leaf *Particle) {
		if leaf.Kind == Any {
			return
		}
		names = append(names, leaf.Element.Name.Local)
		if leaf.starts(name) {
			exact = leaf
		} else if leaf.Element.Name.Local == name.Local {
			namesake = leaf
		}
	})
	problem := invalidContent("%s is not allowed here: expected %s", pathOf(child), alternatives(wanted))
	switch {
	case exact == nil && namesake != nil:
		problem = wrongNamespace(child, namesake.Element.Name)
		declared = namesake.Location
	case exact == nil:
		suggest(problem, name.Local, names)
	case n.Child(name.ID) != child && exact.Max != Unbounded && (mayEnd || previousElement(child).Name().ID == name.ID):
		problem.Hintf("it occurs more often than its maxOccurs, %d, allows", exact.Max)
		declared = exact.Location
	default:
		problem.Hintf("%s belongs in %s, but not at this point: an element before it is missing, or the order is wrong", name.Local, n.Name().Local)
	}
	v.report(child, declared, problem)
}

func previousElement(n xmldoc.Node) xmldoc.Node {
	for n = n.PreviousSibling(); n.Kind() != xmldoc.Element; {
		n = n.PreviousSibling()
	}
	return n
}

func describeExpected(leaves []*Particle) (words []string) {
	for _, leaf := range leaves {
		if leaf.Kind == Any {
			words = append(words, leaf.Wildcard.describe())
			continue
		}
		for _, e := range leaf.Element.withSubstitutes() {
			if !e.Abstract && len(words) <= maxListed && !slices.Contains(words, e.Name.Local) {
				words = append(words, e.Name.Local)
			}
		}
	}
	return slices.Compact(words)
}

func wrongNamespace(n xmldoc.Node, declared *xmldoc.Name) *diag.Diagnostic {
	problem := invalidContent("%s is in %s, but the schema has it in %s", pathOf(n), describeSpace(n.Name().Space), describeSpace(declared.Space))
	switch {
	case declared.Space == "":
		return problem.Hintf(`the schema lacks elementFormDefault="qualified", so only its global elements are in its namespace; give the root a prefix in place of a default namespace, or give this element xmlns=""`)
	case n.Name().Space == "":
		return problem.Hintf("a prefix on the root does not pass to its children; %s", moveTo(declared.Space))
	}
	return problem.Hintf("%s", moveTo(declared.Space))
}

func (v *Validator) strayAttribute(attribute xmldoc.Node, t *Type, e *Element) {
	name := attribute.Name()
	problem := invalidAttribute("%s cannot have the attribute %s", pathOf(attribute.Parent()), name.Qualified)
	var names []string
	for _, a := range t.Attributes {
		names = append(names, a.Name.Local)
	}
	if i := slices.Index(names, name.Local); i >= 0 {
		problem.Hintf("it is in %s, but the schema has it in %s; only a prefix puts an attribute in a namespace",
			describeSpace(name.Space), describeSpace(t.Attributes[i].Name.Space))
	} else if !suggest(problem, name.Local, names) && len(names) > 0 {
		problem.Hintf("it can have %s", alternatives(names))
	}
	v.report(attribute, e.Location, problem)
}

// unusable reports an element that is abstract, or whose type is abstract or could not be built.
func (v *Validator) unusable(n xmldoc.Node, e *Element, t *Type) {
	switch {
	case t.fault != nil:
		v.report(n, t.fault.Location, invalidContent("%s cannot be checked, because its type did not load: %s", pathOf(n), t.fault.Message).Hintf("%s", t.fault.Hint))
	case e.Abstract:
		problem := invalidContent("%s is abstract, and so cannot appear itself", pathOf(n))
		if members := describeExpected([]*Particle{{Element: e}}); len(members) > 0 {
			problem.Hintf("write %s in its place", alternatives(members))
		}
		v.report(n, e.Location, problem)
	default:
		v.report(n, e.Location, invalidContent("%s has an abstract type, and so needs an xsi:type", pathOf(n)).Hintf("%s", typeChoices(t)))
	}
}

func typeChoices(t *Type) string {
	var names []string
	space := ""
	for _, choice := range t.concrete() {
		if choice.Name != nil {
			names = append(names, choice.Name.Local)
			space = choice.Name.Space
		}
	}
	if len(names) == 0 {
		return "the schema has no named type that can stand here"
	}
	return "it can be " + alternatives(names) + ", with a prefix for " + describeSpace(space)
}
