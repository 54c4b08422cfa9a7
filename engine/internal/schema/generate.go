package schema

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// GenerateOptions shape a sample. The zero value gives one with every optional node.
type GenerateOptions struct {
	// Seed picks the values and the branches of choices. The same seed gives the same sample.
	Seed uint64
	// Repeat is how often a repeating node occurs, as far as the schema allows. Zero means 2.
	Repeat int
	// Minimal leaves out every optional node.
	Minimal bool
	// Room is what the file format asks of the root.
	Room Room
}

const (
	// Optional nodes stop at this depth and after this many nodes, which keeps samples of large standards readable.
	optionalDepth = 12
	optionalNodes = 3000
	maxSpent      = 32 << 20
	// endless is the height of a type that has no finite instance.
	endless = xmldoc.MaxDepth
)

// generator writes a sample from the root down. So that a recursive schema ends, it first finds each type's height,
// the depth of its shallowest instance. While there is room it then writes optional nodes and takes any branch
// of a choice; after that only what is required, and the shallowest branch.
type generator struct {
	GenerateOptions
	checker

	schema *Schema
	tree   *xmldoc.Tree
	random *rand.Rand
	// heights holds, for each type with element content, the depth of its shallowest instance.
	heights map[*Type]int
	open    []*Element
	nodes   int
	spent   int // bytes of the values that were tried
	keys    keyPools
	// suitable holds the answers of valuesFor.
	suitable map[string][]string
	// room is that of the innermost open element.
	room Room
	// failure is about the first node for which nothing valid was found.
	failure *diag.Diagnostic
}

// Generate adds to t a valid document with plausible values, or fails. Values are drawn by chance,
// so another seed or a minimal sample may succeed where one has failed.
func Generate(t *xmldoc.Tree, root *Element, o GenerateOptions) (xmldoc.Node, error) {
	o.Repeat = cmp.Or(o.Repeat, 2)
	g := &generator{
		GenerateOptions: o, schema: root.Schema, tree: t, random: rand.New(rand.NewPCG(o.Seed, 0)),
		keys: keyPools{}, suitable: map[string][]string{},
	}
	g.measure(root)
	if g.elementHeight(root) >= endless {
		return xmldoc.Node{}, unsatisfiable(root, "no document can satisfy %s", root.Name.Local).
			Hintf(`an element requires itself without end, or is abstract with nothing to stand for it; give it minOccurs="0"`)
	}
	document := t.OpenDocument()
	g.element(root)
	t.Close()
	if g.isTooLarge() {
		return xmldoc.Node{}, unsatisfiable(root, "a sample of %s would have more than %d elements or %d MB", root.Name.Local, maxNodes, maxSpent>>20).Hintf("lower minOccurs, or the number of repeats")
	}
	if g.failure != nil {
		return xmldoc.Node{}, g.failure
	}
	if problems := root.Schema.NewValidator().Validate(document); problems != nil {
		g.fail(root.Location, diag.Errorf("generate-invalid", "no valid sample of %s was found: %s", root.Name.Local, problems[0].Statement()).
			Hintf("check that the schema's keys, fixed values and facets agree"))
		return xmldoc.Node{}, g.failure
	}
	return document, nil
}

func (g *generator) isTooLarge() bool { return g.nodes > maxNodes || g.spent > maxSpent }

func unsatisfiable(e *Element, format string, args ...any) *diag.Diagnostic {
	problem := diag.Errorf("generate-impossible", format, args...)
	problem.Location = e.Location
	return problem
}

// measure finds the heights by lowering them from endless until none changes.
func (g *generator) measure(root *Element) {
	g.heights = map[*Type]int{}
	var types []*Type
	add := func(e *Element) {
		if e.isPlainField() {
			return
		}
		for _, e := range e.withSubstitutes() {
			for _, t := range e.Type.concrete() {
				if _, known := g.heights[t]; !known && t.Content != nil {
					g.heights[t] = endless
					types = append(types, t)
				}
			}
		}
	}
	add(root)
	for _, global := range g.schema.Globals {
		add(global)
	}
	// The list grows as it is walked, until it has every type that the roots can reach.
	for i := 0; i < len(types); i++ {
		types[i].Content.leaves(func(leaf *Particle) {
			if leaf.Kind == ElementParticle {
				add(leaf.Element)
			}
		})
	}
	// Types were found from the top down, so going backwards settles most in one pass.
	for changed := true; changed; {
		changed = false
		for _, t := range slices.Backward(types) {
			if height := g.requiredHeight(t.Content); height < g.heights[t] {
				g.heights[t], changed = height, true
			}
		}
	}
}

// isPlainField reports whether an element has a simple type, and nothing that may stand for it.
func (e *Element) isPlainField() bool {
	return !e.Type.Complex && e.Type.Derived == nil && e.Substitutes == nil
}

// variant is an element that can appear for a declaration, with the type that it then has.
type variant struct {
	*Element
	typ *Type
}

// shallowest prefers the declared element and type to those that can stand for them.
func (g *generator) shallowest(declared *Element) (best variant, height int) {
	if declared.Type.Content == nil && !declared.Abstract && !declared.Type.Abstract {
		return variant{declared, declared.Type}, 1
	}
	height = endless
	for _, e := range declared.withSubstitutes() {
		for _, t := range e.Type.concrete() {
			if h := g.heights[t] + 1; h < height && !e.Abstract && t.derivesFrom(e.Type, e.blocked|e.Type.block) {
				best, height = (variant{e, t}), h
				if e == declared && t == e.Type {
					return best, height
				}
			}
		}
	}
	return best, height
}

func (g *generator) elementHeight(e *Element) int {
	_, height := g.shallowest(e)
	return height
}

func (g *generator) requiredHeight(p *Particle) int {
	if p.optional() {
		return 0
	}
	return g.height(p)
}

// height is the least depth of one occurrence of a particle.
func (g *generator) height(p *Particle) (height int) {
	switch p.Kind {
	case ElementParticle:
		return g.elementHeight(p.Element)
	case Any:
		return 1
	case Choice:
		height = endless
		for _, branch := range p.Children {
			height = min(height, g.requiredHeight(branch))
		}
	default:
		for _, part := range p.Children {
			height = max(height, g.requiredHeight(part))
		}
	}
	return height
}

func (g *generator) element(declared *Element) {
	e, _ := g.shallowest(declared)
	g.nodes++
	if e.Element == nil || len(g.open) >= xmldoc.MaxDepth {
		g.nodes = maxNodes + 1
		return
	}
	g.open = append(g.open, e.Element)
	hoststack.DescendBy(1, len(g.open), unwindInterval)
	g.tree.Open(e.Name)
	if e.typ != e.Type {
		g.writeType(e.typ.Name)
	}
	outer := g.room
	g.room = outer.inside(e.Name, e.Location)
	if len(g.open) == 1 {
		g.room = g.Room
	}
	for _, a := range e.typ.Attributes {
		g.attribute(a)
	}
	if e.typ.Content != nil {
		g.particle(e.typ.Content)
	} else if e.typ.text != nil || e.typ.isAnyType() {
		g.tree.Text(g.requiredText(g.elementField(e)))
	}
	g.tree.Close()
	g.room = outer
	g.open = g.open[:len(g.open)-1]
}

func (g *generator) writeType(name *xmldoc.Name) {
	written := name.Local
	if name.Space != "" {
		written = "t:" + written
		g.tree.Declare(xmldoc.NewName("", "", "t"), name.Space)
	}
	g.tree.Attribute(xmldoc.NewName(xmldoc.InstanceNamespace, "xsi", "type"), written)
}

func (g *generator) attribute(a *Attribute) {
	f := field{
		name: a.Name.Local, owner: g.open[len(g.open)-1].Name.Local, rules: a.Type.text, fixed: a.Fixed, preferred: a.Default,
		location: a.Location, room: g.room.inside(a.Name, a.Location),
	}
	// A key is written even if optional, since a reference may need it. An optional reference is left out.
	pool, isReference := g.keys.of(f, g.open)
	if a.Required || pool != nil && !isReference {
		g.tree.Attribute(a.Name, g.requiredText(f))
	} else if !g.Minimal && !f.isReference() || f.room.HoldsTag {
		if text, ok := g.text(f); ok {
			g.tree.Attribute(a.Name, text)
		}
	}
}

func (g *generator) elementField(e variant) field {
	f := field{
		name: e.Name.Local, rules: cmp.Or(e.typ.text, builtinType("string").text), fixed: e.Fixed, preferred: e.Default,
		location: e.Location, room: g.room,
	}
	if len(g.open) > 1 {
		f.owner = g.open[len(g.open)-2].Name.Local
	}
	return f
}

// takesOptional reports whether there is still room for what is optional.
func (g *generator) takesOptional() bool {
	return !g.Minimal && len(g.open) < optionalDepth && g.nodes < optionalNodes*g.Repeat
}

// recurs reports whether a particle would start an element of a type that is already open twice.
func (g *generator) recurs(p *Particle) bool {
	return slices.ContainsFunc(p.firstLeaves(), func(leaf *Particle) bool {
		open := 0
		for _, e := range g.open {
			if leaf.Kind == ElementParticle && e.Type == leaf.Element.Type {
				open++
			}
		}
		return open >= 2
	})
}

// count returns how often to write a particle. Only the outer levels repeat, or the size would multiply at each.
func (g *generator) count(p *Particle) int {
	switch {
	case g.room.Positional && p.Max != Unbounded && p.Max <= optionalNodes && g.height(p) < optionalDepth:
		return p.Max // columns that are left out would move the ones after them
	case p.Kind == Any, !g.takesOptional(), g.recurs(p), g.height(p) >= optionalDepth:
		return p.Min
	case len(g.open) > 3:
		return max(p.Min, 1)
	}
	return max(p.Min, min(p.Max, g.Repeat))
}

func (g *generator) particle(p *Particle) {
	for i, count := 0, g.count(p); i < count && !g.isTooLarge(); i++ {
		before := g.nodes
		switch p.Kind {
		case ElementParticle:
			g.element(p.Element)
		case Any:
			g.wildcard(p)
		case Choice:
			g.choose(p)
		default:
			for _, part := range p.Children {
				g.particle(part)
			}
		}
		if g.nodes == before {
			return
		}
	}
}

// choose writes one branch of a choice, at random among those that there is room for.
func (g *generator) choose(p *Particle) {
	least := g.height(p)
	branches := slices.DeleteFunc(slices.Clone(p.Children), func(branch *Particle) bool {
		height := g.requiredHeight(branch)
		return height > least && (!g.takesOptional() || height >= optionalDepth || g.recurs(branch))
	})
	if len(branches) > 0 {
		g.particle(branches[g.random.IntN(len(branches))])
	}
}

// wildcard writes an empty element. A strict one gets a declared element or, failing that, one that names its own type.
func (g *generator) wildcard(p *Particle) {
	w := p.Wildcard
	if w.Process == "strict" {
		globals := slices.SortedFunc(maps.Values(g.schema.elements), func(a, b *Element) int {
			return cmp.Or(g.elementHeight(a)-g.elementHeight(b), cmp.Compare(a.Name.MessageType(), b.Name.MessageType()))
		})
		for _, e := range globals {
			if w.Allows(e.Name.Space) && !slices.Contains(g.open, e) && g.elementHeight(e) < optionalDepth {
				g.element(e)
				return
			}
		}
	}
	space := "urn:example:any"
	if !w.Except && len(w.Namespaces) > 0 {
		space = w.Namespaces[0]
	}
	g.tree.Open(xmldoc.NewName(space, "", "Anything"))
	if w.Process == "strict" {
		g.writeType(xmldoc.NewName(XSDNamespace, "", "string"))
	}
	g.tree.Close()
	g.nodes++
}

func (g *generator) fail(at diag.Location, problem *diag.Diagnostic) {
	if g.failure == nil {
		problem.Location = at
		g.failure = problem
	}
}
