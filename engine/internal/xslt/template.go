package xslt

import (
	"cmp"
	"math"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

const (
	maxDepth = 50_000
	// maxHeight bounds the stack when each of those templates nests many instructions.
	maxHeight = 8 * maxDepth
	// unwindHeight is how many nested instructions the browser's stack may hold.
	unwindHeight = 128
)

// template is anything that runs with variables of its own.
type template struct {
	body instruction
	// params are the names of the first slots.
	params                     []xmldoc.ID
	slots, height, cost        int
	site                       int
	name                       string
	precedence, lowestImported int
}

type rule struct {
	xpath.Pattern
	*template
	mode *mode
}

// mode holds rules, best first. The rules for a name include those for any name.
type mode struct {
	rules  []*rule
	byName map[xmldoc.ID][]*rule
	byKind [xmldoc.Namespace + 1][]*rule
}

func (c *compiler) modeNamed(id xmldoc.ID) *mode {
	if c.modes[id] == nil {
		c.modes[id] = &mode{byName: map[xmldoc.ID][]*rule{}}
	}
	return c.modes[id]
}

// index sorts the rules, best first, and files them so that a node meets only those that could match it. A rule for any
// name goes into the list of every name: those that exist, and by way of general those still to come.
func (m *mode) index() {
	slices.Reverse(m.rules) // of equals, the last wins
	slices.SortStableFunc(m.rules, func(a, b *rule) int { return cmp.Or(b.precedence-a.precedence, cmp.Compare(b.Priority, a.Priority)) })
	var general []*rule
	for _, r := range m.rules {
		if r.Name != (xmldoc.ID{}) {
			if m.byName[r.Name] == nil {
				m.byName[r.Name] = slices.Clone(general)
			}
			m.byName[r.Name] = append(m.byName[r.Name], r)
			continue
		}
		general = append(general, r)
		for name, rules := range m.byName {
			m.byName[name] = append(rules, r)
		}
		for kind := range m.byKind {
			if r.Kinds&(1<<kind) != 0 {
				m.byKind[kind] = append(m.byKind[kind], r)
			}
		}
	}
}

func (c *compiler) declareTemplate(d declaration) func() {
	t := &template{site: c.siteOf(d.element, xmldoc.Node{}), precedence: d.precedence, lowestImported: d.lowestImported}
	switch {
	case d.attr("name").Valid():
		name := c.nameIn(d.element, "name")
		if other := c.templates[name.ID]; other != nil && other.precedence == d.precedence {
			c.report(d.element, c.duplicate("template", name, other.site))
		}
		t.name = name.Qualified
		c.templates[name.ID] = t
	case !d.attr("match").Valid():
		c.report(d.element, invalid("%s needs the attribute match or name", d.Name().Qualified))
	}
	return func() {
		c.frame = frame{}
		m := c.modeNamed(c.nameIn(d.element, "mode").ID)
		for _, pattern := range c.patterns(d.element, "match") {
			if priority := d.attr("priority"); priority.Valid() {
				if number := xpath.ParseNumber(priority.Text()); !math.IsNaN(number) {
					pattern.Priority = number
				} else if !d.isForwardsCompatible {
					c.reportAttr(d.element, priority, invalid("the priority %q is not a number", priority.Text()))
				}
			}
			m.rules = append(m.rules, &rule{pattern, t, m})
		}
		c.enterUnit(t, d.attr("match"))
		c.define(t, func() instruction { return c.templateBody(t, d.element) })
		c.enterUnit(nil, xmldoc.Node{})
		if d.attr("match").Valid() {
			t.body = c.watchTurn(t.body)
		}
	}
}

func (c *compiler) duplicate(what string, name *xmldoc.Name, first int) *diag.Diagnostic {
	at := c.sites[first]
	return invalid("the %s %s is declared twice", what, name.Qualified).Notef("first", at.source.Locate(at.span), "")
}

// declareLiteralStylesheet serves a stylesheet that is nothing but a literal result element.
func (c *compiler) declareLiteralStylesheet(d declaration) func() {
	t := &template{site: c.siteOf(d.element, xmldoc.Node{}), precedence: d.precedence, lowestImported: d.lowestImported}
	return func() {
		m := c.modeNamed(xmldoc.IDOf("", ""))
		root := xpath.Pattern{Priority: 0.5, Kinds: 1 << xmldoc.Document, Matches: func(_ *xpath.Context, n xmldoc.Node) bool { return n.Kind() == xmldoc.Document }}
		m.rules = append(m.rules, &rule{root, t, m})
		c.define(t, func() instruction { return c.sequence(d.element, []element{d.element}) })
	}
}

// define compiles a template's body in a frame of its own.
func (c *compiler) define(t *template, body func() instruction) {
	c.frame = frame{}
	t.body = body()
	t.slots = c.frame.slots
	t.height = c.frame.height + 1
	t.cost = c.frame.cost + 2
}

func (c *compiler) templateBody(t *template, e element) instruction {
	params, rest := leading(c.children(e), "param")
	c.frame.next = len(params)
	c.frame.slots = len(params)
	var steps []instruction
	for slot, param := range params {
		c.check(param)
		name, value := c.nameIn(param, "name"), c.watchBinding(c.binding(param), keepLocal(slot))
		c.bind(param, name, c.local(slot, xpath.Any))
		if c.isTracing() {
			steps = append(steps, takeArgument(slot, name.ID))
		}
		t.params = append(t.params, name.ID)
		steps = append(steps, func(r *Runner, n xmldoc.Node) {
			if r.Locals[r.Frame+slot].Type == unset {
				r.assign(slot, value, n)
			}
		})
	}
	body := c.sequence(e, rest)
	if steps == nil {
		return body
	}
	return releasing(inOrder(append(steps, body)))
}

// leading splits off the children of one name that come first.
func leading(children []element, local string) (found, rest []element) {
	count := 0
	for count < len(children) && children[count].is(local) {
		count++
	}
	return children[:count], children[count:]
}

// descend counts a template, whose instructions nest to a height, against the limits on recursion.
func (r *Runner) descend(height int) {
	r.depth++
	r.height += height
	if r.depth > maxDepth || r.height > maxHeight {
		r.Fail(diag.Errorf("map-depth-limit", "templates call each other more than %d deep", r.depth-1).
			Hintf("a recursion probably never reaches its end: check the test that should stop it, and that apply-templates does not select the same node again"))
	}
	hoststack.DescendBy(height, r.height, unwindHeight)
}

func (r *Runner) ascend(height int) {
	r.depth--
	r.height -= height
}

// invoke runs a template in a new frame of variables. A parameter that is given no argument stays unset, for the
// template's body to give it its default.
func (r *Runner) invoke(t *template, n xmldoc.Node, arguments []argument) {
	r.Spend(t.cost)
	r.descend(t.height)
	if t.slots == 0 {
		t.body(r, n)
	} else {
		outer, frame := r.Frame, len(r.Locals)
		if cap(r.Locals)-frame < t.slots {
			r.Charge(2 * nodeBytes * max(frame, t.slots))
			r.Locals = slices.Grow(r.Locals, max(frame, t.slots))
		}
		r.Locals = r.Locals[:frame+t.slots]
		r.Frame = frame
		for slot, name := range t.params {
			r.Locals[frame+slot].Type = unset
			for i := range arguments {
				if arguments[i].name == name {
					r.Locals[frame+slot] = arguments[i].value
				}
			}
		}
		t.body(r, n)
		r.Locals, r.Frame = r.Locals[:frame], outer
	}
	r.ascend(t.height)
}

func (r *Runner) apply(m *mode, n xmldoc.Node, arguments []argument) {
	r.applyAmong(m, n, arguments, 0, math.MaxInt)
}

// applyAmong applies the best rule whose precedence is at least lowest and less than above.
func (r *Runner) applyAmong(m *mode, n xmldoc.Node, arguments []argument, lowest, above int) {
	kind := n.Kind()
	rules := m.byKind[kind]
	if kind != xmldoc.Text && kind != xmldoc.Document {
		if named := m.byName[n.Name().ID]; named != nil {
			rules = named
		}
	}
	outer, site := r.rule, r.site
	r.current = n
	for _, candidate := range rules {
		r.Spend(1)
		r.site = candidate.site
		if lowest <= candidate.precedence && candidate.precedence < above && candidate.Matches(&r.Context, n) {
			r.rule, r.site = candidate, site
			r.invoke(candidate.template, n, arguments)
			r.rule = outer
			return
		}
	}

	// No rule matches, so the built-in one applies.
	r.site = site
	r.Spend(2)
	switch kind {
	case xmldoc.Document, xmldoc.Element:
		mark := r.Mark()
		for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
			r.Push(child)
		}
		r.descend(1)
		r.applyToAll(m, r.Since(mark), nil)
		r.ascend(1)
		r.Release(mark)
	case xmldoc.Text, xmldoc.Attribute:
		if r.watcher != nil && r.watcher.isTracing() {
			r.watcher.Read(n)
			r.watcher.writeText(noPoint, func() { r.text(n.Text()) })
			return
		}
		r.text(n.Text())
	}
}

func (r *Runner) applyToAll(m *mode, nodes []xmldoc.Node, arguments []argument) {
	position := r.Position
	size := r.Size
	current := r.current
	site := r.site
	r.Size = len(nodes)
	isLong := r.beginLoop(len(nodes))
	for i, n := range nodes {
		if isLong {
			r.loop.done = i
		}
		r.Position, r.site = i+1, site
		r.apply(m, n, arguments)
	}
	if isLong {
		r.loop.end()
	}
	r.Position = position
	r.Size = size
	r.current = current
}

func (c *compiler) applyTemplates(e element) instruction {
	selection := c.watchedSelection(e, c.nodeSet(e, "select", "node()"))
	m := c.modeNamed(c.nameIn(e, "mode").ID)
	var sorts, others []element
	for _, child := range c.children(e) {
		if child.is("sort") {
			sorts = append(sorts, child)
		} else {
			others = append(others, child)
		}
	}
	keys, params := c.sortKeys(sorts), c.withParams(e, others)
	return func(r *Runner, n xmldoc.Node) {
		mark, first := r.Mark(), len(r.arguments)
		nodes := r.selectSorted(selection, keys, n)
		arguments := r.pass(params, n)
		r.site = selection.site
		r.applyToAll(m, nodes, arguments)
		r.arguments = r.arguments[:first]
		r.Release(mark)
	}
}

func (c *compiler) applyImports(e element) instruction {
	site := c.siteOf(e, xmldoc.Node{})
	return func(r *Runner, n xmldoc.Node) {
		r.site = site
		if r.rule == nil {
			r.Fail(failed("xsl:apply-imports needs a template rule, and there is none inside xsl:for-each or a global variable"))
		}
		r.applyAmong(r.rule.mode, n, nil, r.rule.lowestImported, r.rule.precedence)
	}
}

func (c *compiler) callTemplate(e element) instruction {
	name := c.nameIn(e, "name")
	params := c.withParams(e, c.children(e))
	site := c.siteOf(e, xmldoc.Node{})
	t := c.templates[name.ID]
	c.mayCall(t)
	if t == nil && e.attr("name").Valid() {
		var known []string
		for _, other := range c.templates {
			known = append(known, other.name)
		}
		c.reportAttr(e, e.attr("name"), suggest(invalid("there is no template named %s", name.Qualified), name.Qualified, known))
	}
	return func(r *Runner, n xmldoc.Node) {
		mark, first := r.Mark(), len(r.arguments)
		arguments := r.pass(params, n)
		r.site = site
		r.invoke(t, n, arguments)
		r.arguments = r.arguments[:first]
		r.Release(mark)
	}
}
