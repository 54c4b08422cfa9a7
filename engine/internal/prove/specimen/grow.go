package specimen

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// growth is the making of one specimen, or of one part of it, from the root down.
type growth struct {
	*Maker
	// read and unread are how likely an optional node is to be there, by whether the map reads it.
	read, unread float64
	// turns is how often a node that is read repeats, or 0 to leave it to chance.
	turns int
	// style is the form that a share of the values have. The rest have their place's usual one.
	style form
	share float64
	// room is how many more nodes there may be. When it has run out, only what is required is added.
	room int
}

// Room returns the size that specimens should keep near. It grows with what the map reads.
func (m *Maker) Room() int { return 300 + 8*len(m.book.Fields) }

func (m *Maker) fullGrowth() *growth { return &growth{Maker: m, read: 1, turns: 2, room: m.Room()} }

func (m *Maker) anyGrowth() *growth {
	return &growth{
		Maker: m, read: pick(m, []float64{0.5, 0.8, 1, 1}), unread: pick(m, []float64{0, 0, 0.3, 1}), room: m.Room() >> m.random.IntN(3),
		style: m.anyForm(), share: pick(m, []float64{0, 0, 0.1, 0.5}),
	}
}

// CanMake reports whether there is a schema to make specimens from, or else a root that the stylesheets name.
// If not, samples can still be changed.
func (m *Maker) CanMake() bool { return m.HasSchema() || !m.isMultiPart && m.namedRoots() != nil }

// HasSchema reports whether specimens are checked against a schema.
func (m *Maker) HasSchema() bool { return len(m.roots) > 0 }

// Starters returns the specimens to try first: all that is read with values of its own, the least that is valid, every
// node of the schema, and then all that is read in each of the plainer forms. The first comes again with asides, if they are read.
func (m *Maker) Starters() (starters []*Node) {
	if !m.CanMake() {
		return nil
	}
	growths := []*growth{m.fullGrowth(), {Maker: m, turns: 1, room: m.Room()}, {Maker: m, read: 1, unread: 1, turns: 1, room: 2 * m.Room()}}
	for _, style := range []form{integer, digits, moment, padded, empty, fraction, long, nearConstant, small, truth} {
		growths = append(growths, &growth{Maker: m, read: 1, turns: 1, room: m.Room(), style: style, share: 1})
	}
	for _, g := range growths {
		starters = append(starters, g.specimen())
	}
	if m.book.NamesAsides {
		starters = append(starters, m.Annotated(starters[0]))
	}
	return starters
}

// Plain returns a specimen from the generator of samples, which can satisfy keys and their references, or nil.
func (m *Maker) Plain() *Node {
	var parts []*Node
	for i, root := range m.roots {
		document, err := schema.Generate(new(xmldoc.Tree), root.element, schema.GenerateOptions{Seed: m.random.Uint64()})
		if err != nil {
			return nil
		}
		parts = append(parts, m.adoptPart(document.FirstElement(), i))
	}
	return m.Join(parts)
}

func (g *growth) specimen() *Node {
	if !g.HasSchema() {
		return g.improvise(g.namedRoots()[0], 0)
	}
	var parts []*Node
	room := g.room
	for _, root := range g.roots {
		g.room = room
		parts = append(parts, g.node(root, 0))
	}
	return g.Join(parts)
}

// mostDepth and mostRequired end what a schema requires without end. The specimen is then invalid, and is dropped.
const (
	mostDepth    = 64
	mostRequired = 20_000
)

func (g *growth) node(at *place, depth int) *Node {
	g.room--
	n := &Node{name: at.name, place: at, typ: at.typ, isAttribute: at.attribute != nil}
	if len(at.types) > 0 {
		n.typ = at.types[0]
		if len(at.types) > 1 && g.room > 0 && g.read > 0 && at.isRead {
			n.typ = pick(g.Maker, at.types)
		}
	}
	switch {
	case at.fixed != nil:
		n.text = *at.fixed
	case n.holdsText():
		g.drawInStyle(n)
	}
	if depth < mostDepth && g.room > -mostRequired {
		g.fill(n, nil, depth)
	}
	return n
}

func (g *growth) drawInStyle(n *Node) {
	if g.chance(g.share) {
		g.draw(n, g.style)
	} else {
		g.draw(n, g.usualFormOf(n))
	}
}

// filling is the making of one element's content. It walks the content model, and at each particle takes first the
// children that the element had, then the one that is wanted, and then what chance gives, unless one is wanted.
type filling struct {
	*growth
	parent *Node
	places []*place
	depth  int
	old    []*Node
	// wanted is nil once it has been added.
	wanted   *place
	isAdding bool
}

// fill gives a new element its content or, if a place is wanted, adds one child there to the content that it has.
func (g *growth) fill(n *Node, wanted *place, depth int) {
	if !n.isAttribute && n.typ.Builtin == "anyType" && wanted == nil {
		g.improviseInside(n, depth)
		return
	}
	if n.isAttribute || !n.typ.Complex {
		return
	}
	f := &filling{growth: g, parent: n, places: g.placesIn(n), depth: depth + 1, old: n.children, wanted: wanted, isAdding: wanted != nil}
	n.children = nil
	for _, at := range f.places {
		if at.attribute != nil && (f.oldAt(at) >= 0 || at == wanted || !at.isOptional || f.welcomes(at)) {
			f.add(at)
		}
	}
	if n.typ.Content != nil {
		f.particle(n.typ.Content)
	}
}

func (f *filling) oldAt(at *place) int {
	return slices.IndexFunc(f.old, func(n *Node) bool { return n.place == at })
}

func (f *filling) add(at *place) {
	if i := f.oldAt(at); i >= 0 {
		f.parent.children = append(f.parent.children, f.old[i])
		f.old = slices.Delete(f.old, i, i+1)
		return
	}
	if at == f.wanted {
		f.wanted = nil
	}
	f.parent.children = append(f.parent.children, f.node(at, f.depth))
}

// welcomes decides whether an optional node is there.
func (f *filling) welcomes(at *place) bool {
	const deepestUnread = 8
	if recursions, _ := at.nesting(); f.isAdding || f.room <= 0 || recursions > 1 {
		return false
	}
	if at.isRead {
		return f.chance(f.read)
	}
	// What is not read leaves half of the room to what is.
	return f.depth < deepestUnread && f.room > f.Room()/2 && f.chance(f.unread)
}

// within returns the places that a particle admits.
func (f *filling) within(p *schema.Particle) []*place {
	return f.parent.place.admitted[admitter{f.parent.typ, p}]
}

// owes reports whether one of some places has a child that must still be added.
func (f *filling) owes(places []*place) bool {
	return f.isAdding && slices.ContainsFunc(places, func(at *place) bool { return at == f.wanted || f.oldAt(at) >= 0 })
}

func isRead(at *place) bool { return at.isRead }

// count decides how often a particle occurs.
func (f *filling) count(p *schema.Particle, places []*place) int {
	if _, isFinite := f.drawer.Height(p); !isFinite || f.isAdding {
		return p.Min
	}
	if p.Kind == schema.Any {
		if named := len(f.undeclared(p.Wildcard)); f.room > 0 && (f.book.Roams || named > 0) && f.chance(f.read) {
			return max(p.Min, min(p.Max, 1+f.random.IntN(2*named+1)))
		}
		return p.Min
	}
	if len(places) == 0 {
		return max(p.Min, 1)
	}
	first := places[max(slices.IndexFunc(places, isRead), 0)]
	if p.Min == 0 && !f.welcomes(first) {
		return 0
	}
	// Repeats multiply, so the deeper loops turn twice less often.
	recursions, loops := first.nesting()
	turns := f.turns
	switch {
	case f.room <= 0 || !first.isRead || recursions > 0 || loops > 1 && f.chance(0.6):
		turns = 1
	case p.Kind == schema.Choice && f.read > 0:
		turns = len(p.Children) + f.random.IntN(2)
	case turns == 0:
		turns = pick(f.Maker, []int{1, 1, 2, 2, 3, 4})
	}
	return max(p.Min, min(p.Max, turns))
}

func (f *filling) particle(p *schema.Particle) {
	places := f.within(p)
	count := f.count(p, places)
	for turn := 0; turn < p.Max && (turn < count || f.owes(places) || p.Kind == schema.Any && f.oldInOpenContent() >= 0) && f.room > -mostRequired; turn++ {
		before := len(f.parent.children)
		switch p.Kind {
		case schema.ElementParticle:
			if len(places) > 0 {
				f.add(places[f.choose(len(places), func(i int) []*place { return places[i : i+1] })])
			}
		case schema.Any:
			f.wildcard(p.Wildcard)
		case schema.Choice:
			f.branch(p)
		default:
			for _, part := range p.Children {
				f.particle(part)
			}
		}
		if len(f.parent.children) == before {
			return
		}
	}
}

// choose returns one of some alternatives, given the places in each: the one that is wanted, else one that the element
// had, else by chance, and then mostly one that is read and not yet there.
func (f *filling) choose(alternatives int, placesOf func(i int) []*place) int {
	isNew := func(at *place) bool { return at.isRead && f.parent.count(at) == 0 }
	preferences := []func(at *place) bool{func(at *place) bool { return at == f.wanted }, func(at *place) bool { return f.oldAt(at) >= 0 }, isNew, isRead}
	if f.chance(0.15) {
		preferences = preferences[:2]
	}
	order := f.random.Perm(alternatives)
	for _, isPreferred := range preferences {
		for _, i := range order {
			if slices.ContainsFunc(placesOf(i), isPreferred) {
				return i
			}
		}
	}
	return order[0]
}

// branch adds one branch of a choice. Without room it takes one of the shallowest, so that a recursive schema ends.
func (f *filling) branch(p *schema.Particle) {
	const deep = 12
	least, _ := f.drawer.Height(p)
	branches := slices.DeleteFunc(slices.Clone(p.Children), func(branch *schema.Particle) bool {
		height, isFinite := f.drawer.Height(branch)
		return !isFinite || (f.room <= 0 || f.depth > deep) && height > least && branch.Min > 0 && !f.owes(f.within(branch))
	})
	if len(branches) > 0 {
		f.particle(branches[f.choose(len(branches), func(i int) []*place { return f.within(branches[i]) })])
	}
}
