package flatfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxNodes bounds a layout, whose named types are written out wherever they are used.
const maxNodes = 200_000

type compiler struct {
	*Layout
	info   *schema.Annotation
	errors diag.List
	said   map[string]bool
	open   []*schema.Type // of the nodes being compiled; nil for a group
	// passed has, for each place in a list of attributes, the last that check found right there.
	passed [8]checkedAttribute
}

// Compile reads the annotations of a root element and all below it. It reports every fault at once.
// The layout is kept with the schema, and so is compiled only once.
func Compile(root *schema.Element) (*Layout, error) {
	if known, isKnown := root.Schema.Layouts.Load(root); isKnown {
		return known.(*Layout), nil
	}
	c := &compiler{
		Layout: &Layout{element: root}, info: root.Schema.Info,
		said: map[string]bool{},
	}
	c.readSettings()
	c.root = c.compileElement(root, nil, 1, 1)
	if c.root.kind == fieldNode {
		c.report(root.Location, diag.Errorf("unsupported-layout", "the root %s is a field, but a flat file's root must be a record", root.Name.Local).
			Hintf("give it a complex type that holds the field, or name another root in root_reference"))
	}
	if len(c.errors) == 0 {
		c.analyse()
	}
	if len(c.errors) > 0 {
		return nil, c.errors
	}
	root.Schema.Layouts.Store(root, c.Layout)
	return c.Layout, nil
}

// report adds an error or warning about the schema, once for each place.
func (c *compiler) report(at diag.Location, d *diag.Diagnostic) {
	d.Location = at
	switch key := d.Error(); {
	case c.said[key]:
	case d.Severity == diag.Warning:
		c.said[key], c.warnings = true, append(c.warnings, d)
	default:
		c.said[key], c.errors = true, append(c.errors, d)
	}
}

func (c *compiler) newNode(kind nodeKind, parent *node, at diag.Location) *node {
	n := &node{kind: kind, min: 1, max: 1, parent: parent, owner: parent, location: at, index: len(c.nodes)}
	if parent != nil && parent.isGroup() {
		n.owner = parent.owner
	}
	c.nodes = append(c.nodes, n)
	return n
}

func (c *compiler) compileElement(e *schema.Element, parent *node, least, most int) *node {
	n := c.newNode(recordNode, parent, e.Location)
	n.name = e.Name
	n.min = least
	n.max = most
	c.check(recordInfo, e.Record)
	t := e.Type
	if !t.Complex || t.SimpleContent && len(t.Attributes) == 0 || t.Builtin == "anyType" && e.Record == nil {
		n.kind = fieldNode
		c.readField(n, e.Field, t, cmp.Or(e.Fixed, e.Default))
		return n
	}
	c.check(fieldInfo, e.Field)
	c.readRecord(n, e.Record)
	switch {
	case t.SimpleContent:
		c.unsupported(e.Location, "record "+e.Name.Local+", which holds both text and attributes", "move its text into a field of its own")
	case slices.Contains(c.open, t):
		c.unsupported(e.Location, "record "+e.Name.Local+", which contains itself", "write out the levels that the file really has")
	case t.Builtin != "anyType" && c.enter(t):
		c.compileContent(n, t)
		n.members = membersOf(n)
		c.leave()
	}
	return n
}

func (c *compiler) unsupported(at diag.Location, what, cure string) {
	c.report(at, diag.Errorf("unsupported-layout", "a flat file cannot be laid out with %s", what).Hintf("%s", cure))
}

func (c *compiler) enter(t *schema.Type) bool {
	if len(c.open) >= xmldoc.MaxDepth || len(c.nodes) > maxNodes {
		c.report(c.element.Location, diag.Errorf("layout-too-large",
			"the layout passes the limit of %d records and fields, or of %d levels of nesting", maxNodes, xmldoc.MaxDepth))
		return false
	}
	c.open = append(c.open, t)
	return true
}

func (c *compiler) leave() { c.open = c.open[:len(c.open)-1] }

func (c *compiler) compileContent(n *node, t *schema.Type) {
	if t.Content != nil {
		c.compileParticle(t.Content, n)
	}
	var attributes []*node
	for _, a := range t.Attributes {
		f := c.newNode(fieldNode, n, a.Location)
		f.name, f.attribute = a.Name, true
		if !a.Required {
			f.min = 0
		}
		c.readField(f, a.Field, a.Type, cmp.Or(a.Fixed, a.Default))
		attributes = append(attributes, f)
	}
	// XSD lists attributes apart from elements. In the file, their sequence numbers place them among those.
	slices.SortStableFunc(attributes, func(a, b *node) int { return cmp.Compare(c.place(a), c.place(b)) })
	for _, a := range attributes {
		at := slices.IndexFunc(n.children, func(child *node) bool { return c.place(child) > c.place(a) })
		if at < 0 {
			at = len(n.children)
		}
		n.children = slices.Insert(n.children, at, a)
		if slices.ContainsFunc(n.children[:at], func(child *node) bool { return !child.attribute }) {
			c.markLate(a)
		}
	}
}

// place returns a node's sequence number. A group without one takes its first child's, and the rest go last.
func (c *compiler) place(n *node) int {
	number := c.number(n.info, "sequence_number")
	if number == 0 && n.isGroup() && len(n.children) > 0 {
		return c.place(n.children[0])
	}
	if _, stated := n.info.Get("sequence_number"); !stated {
		return unbounded
	}
	return number
}

func (c *compiler) markLate(a *node) {
	if c.lateAttributes == nil {
		c.lateAttributes = map[*xmldoc.Name]*xmldoc.Name{}
	}
	a.standIn = xmldoc.NewName(a.name.Space, a.name.Prefix, lateMark+a.name.Local)
	c.lateAttributes[a.standIn] = a.name
}

// compileParticle adds a particle to parent. A sequence that occurs once dissolves into what holds it.
func (c *compiler) compileParticle(p *schema.Particle, parent *node) {
	c.check(groupInfo, p.Group)
	switch {
	case p.Kind == schema.ElementParticle && len(p.Element.Substitutes) > 0:
		c.unsupported(p.Location, "a substitution group", "list its members in an xs:choice")
		return
	case p.Kind == schema.ElementParticle:
		parent.children = append(parent.children, c.compileElement(p.Element, parent, p.Min, p.Max))
		return
	case p.Kind == schema.Any:
		c.unsupported(p.Location, "xs:any", "declare the records and fields that the file holds here")
		return
	case p.Kind == schema.All:
		c.unsupported(p.Location, "xs:all", `use xs:sequence, or xs:choice with maxOccurs="unbounded" for records in any order`)
		return
	case len(p.Children) == 0 || !c.enter(nil):
		return
	}
	group := parent
	if p.Kind == schema.Choice || p.Min != 1 || p.Max != 1 || parent.kind == choiceNode {
		group = c.newNode(sequenceNode, parent, p.Location)
		group.min = p.Min
		group.max = p.Max
		group.info = p.Group
		if p.Kind == schema.Choice {
			group.kind = choiceNode
		}
		parent.children = append(parent.children, group)
	}
	for _, child := range p.Children {
		c.compileParticle(child, group)
	}
	c.leave()
}

func (c *compiler) readRecord(n *node, a *schema.Annotation) {
	n.info = a
	n.tag, _ = a.Get("tag_name")
	structure := wordOf(a, "structure")
	insidePositional := n.owner != nil && n.owner.positional
	if insidePositional && structure == "delimited" {
		c.unsupported(n.location, "delimited "+n.label()+" inside positional "+n.owner.label(), "make the outer record delimited, or the inner one positional")
	}
	n.positional = structure == "positional" || insidePositional && structure == ""
	if n.positional {
		n.tagOffset = c.number(a, "tag_offset")
		return
	}
	n.delimiter = c.marker(a, "child_delimiter", maxDelimiter, false)
	n.escape = c.marker(a, "escape_char", 1, false)
	n.repeating = c.marker(a, "repeating_delimiter", maxDelimiter, false)
	if n.repeating == n.delimiter {
		n.repeating = ""
	}
	n.dropEmpty = wordOf(a, "preserve_delimiter_for_empty_data") == "false"
	n.dropTrailing = wordOf(a, "suppress_trailing_delimiters") == "true"
	order := wordOf(a, "child_order")
	if order == "default" {
		order = wordOf(c.info, "default_child_order")
	}
	switch {
	case order == "postfix":
		n.order = postfix
	case order == "prefix" || order != "infix" && n.tag != "":
		n.order = prefix
	}
}

func (c *compiler) readField(n *node, a *schema.Annotation, t *schema.Type, fallback *string) {
	c.check(fieldInfo, a)
	n.info, n.numeric = a, t.IsNumeric()
	n.form, n.builtin = t.Form(), t.Builtin
	n.whole = n.numeric && t.Builtin != "decimal" && t.Builtin != "float" && t.Builtin != "double"
	if fallback != nil {
		n.fallback = *fallback
	}
	n.right = wordOf(a, "justification") == "right"
	n.pad = c.marker(a, "pad_char", 1, true)
	if pattern, _ := a.Get("datetime_format"); pattern != "" {
		c.readDateFormat(n, pattern, t.Builtin)
	}
	switch {
	case n.owner == nil:
	case n.owner.positional:
		n.offset = c.number(a, "pos_offset")
		n.width = c.number(a, "pos_length")
		if length, _ := a.Get("pos_length"); strings.TrimSpace(length) == "" {
			c.report(n.location, diag.Errorf("bad-annotation", "%s is in positional %s, but has no pos_length", n.label(), n.owner.label()).
				Hintf("give its fieldInfo the width of its column"))
		}
	default:
		n.minWidth = c.number(a, "min_length_with_pad")
		n.wrap = c.marker(a, "wrap_char", 1, true)
		if n.wrap == n.owner.delimiter {
			n.wrap = ""
		}
		if own, _ := a.Get("wrap_char"); n.wrap != "" && own == "" && wordOf(a, "wrap_char_type") == "" {
			c.report(c.info.Location(), diag.Warnf("inherited-wrap", "fields that state no wrap_char_type take default_wrap_char, which BizTalk may not do").
				Hintf(`set wrap_char_type="default" or "none" on each field`))
		}
	}
}
