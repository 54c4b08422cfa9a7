package specimen

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Maker makes the specimens for one map. It is for one goroutine, and what it makes follows from its source of chance.
type Maker struct {
	// TriesOddities allows what is valid, but what XML readers treat in different ways: a value that is only white space,
	// other white space than spaces around a value, and xsi:nil as 1 or false. It is for inputs that only Debatch will read.
	TriesOddities bool

	random *rand.Rand
	book   *clue.Book
	now    time.Time
	drawer *schema.Drawer
	// roots holds the place of each part. It is empty if the map names no schema.
	roots       []*place
	validators  []*schema.Validator
	isMultiPart bool
	// prefixes holds the prefix of each namespace, and names each name with that prefix.
	prefixes map[string]string
	names    map[xmldoc.ID]*xmldoc.Name
	// globals holds the places of the global elements that open content has been given.
	globals map[*schema.Element]*place
	// leadsToRead remembers the answers of holdsRead.
	leadsToRead map[*schema.Type]bool
	// places holds all that have been made, and so is in the order of their traits.
	places []*place
	// traits is how many have been given a number, and shown which of them a specimen that was run has had.
	traits int
	shown  map[int]bool
}

// NewMaker returns a maker of messages with some roots, one for each part.
func NewMaker(roots []*schema.Element, isMultiPart bool, book *clue.Book, now time.Time, random *rand.Rand) *Maker {
	m := &Maker{
		random: random, book: book, now: now, drawer: schema.NewDrawer(random, roots...), isMultiPart: isMultiPart,
		prefixes:    map[string]string{"": "", xmldoc.XMLNamespace: "xml", xmldoc.InstanceNamespace: "xsi"},
		names:       map[xmldoc.ID]*xmldoc.Name{},
		leadsToRead: map[*schema.Type]bool{}, shown: map[int]bool{}, globals: map[*schema.Element]*place{},
	}
	for _, root := range roots {
		at := m.elementPlace(nil, root)
		at.isRead = true
		m.roots = append(m.roots, at)
		m.validators = append(m.validators, root.Schema.NewValidator())
	}
	return m
}

// prefixed returns a name with the prefix that all specimens use for its namespace: ns0 and so on, as BizTalk writes.
func (m *Maker) prefixed(name *xmldoc.Name) *xmldoc.Name {
	if m.names[name.ID] == nil {
		const predeclared = 3
		if _, isKnown := m.prefixes[name.Space]; !isKnown {
			m.prefixes[name.Space] = fmt.Sprint("ns", len(m.prefixes)-predeclared)
		}
		m.names[name.ID] = xmldoc.NewName(name.Space, m.prefixes[name.Space], name.Local)
	}
	return m.names[name.ID]
}

// place is an element or an attribute as reached by one path. Schemas can be recursive, so places are made when asked for.
type place struct {
	parent *place
	name   *xmldoc.Name
	// One of element and attribute is set. The type is the declared one; types holds all that an element may have.
	element   *schema.Element
	attribute *schema.Attribute
	typ       *schema.Type
	types     []*schema.Type
	fixed     *string
	// particle is the one that admits an element. The flags take in the groups around it.
	particle            *schema.Particle
	isOptional, repeats bool
	// isRead says that the stylesheets name it and each of its ancestors, or may get to it in some other way.
	isRead bool
	field  *clue.Field
	// usual is the form in which its value is drawn, unless another is being tried.
	usual     form
	isSettled bool
	// children holds the places inside it under each of its types, and admitted those inside each particle.
	children   map[*schema.Type][]*place
	admitted   map[admitter][]*place
	firstTrait int
	// tally is where countChildren counts.
	tally int
}

type admitter struct {
	typ      *schema.Type
	particle *schema.Particle
}

var unread = new(clue.Field)

func (m *Maker) newPlace(parent *place, name *xmldoc.Name, t *schema.Type) *place {
	p := &place{parent: parent, name: m.prefixed(name), typ: t, field: cmp.Or(m.book.Fields[name.Local], unread), firstTrait: m.traits}
	isNamed := p.field != unread
	p.isRead = isNamed && (parent == nil || parent.isRead) || m.book.Roams && (isNamed || m.holdsRead(t))
	p.usual = usualForm(p.field, t)
	m.traits += fixedTraits + len(p.field.Compared)
	m.places = append(m.places, p)
	return p
}

func (m *Maker) elementPlace(parent *place, e *schema.Element) *place {
	p := m.newPlace(parent, e.Name, e.Type)
	p.element = e
	p.fixed = e.Fixed
	for _, variant := range m.drawer.Variants(e) {
		if variant.Element == e {
			p.types = append(p.types, variant.Type)
		}
	}
	return p
}

// holdsRead reports whether an element of a type can hold, at any depth, a node whose name the stylesheets have.
func (m *Maker) holdsRead(t *schema.Type) bool {
	if holds, isKnown := m.leadsToRead[t]; isKnown {
		return holds
	}
	m.leadsToRead[t] = false // for a type that holds itself
	var inside func(p *schema.Particle) bool
	inside = func(p *schema.Particle) bool {
		if p != nil && p.Element != nil {
			return m.book.Fields[p.Element.Name.Local] != nil || m.holdsRead(p.Element.Type)
		}
		return p != nil && slices.ContainsFunc(p.Children, inside)
	}
	isNamed := func(a *schema.Attribute) bool { return m.book.Fields[a.Name.Local] != nil }
	m.leadsToRead[t] = slices.ContainsFunc(t.Attributes, isNamed) || inside(t.Content) || slices.ContainsFunc(t.Derived, m.holdsRead)
	return m.leadsToRead[t]
}

// placesIn returns the places of all that a node may hold: the attributes, and then the elements in the schema's order.
func (m *Maker) placesIn(n *Node) []*place {
	if n.typ == nil || n.isAttribute || !n.typ.Complex {
		return nil
	}
	parent := n.place
	if places, isKnown := parent.children[n.typ]; isKnown {
		return places
	}
	var places []*place
	for _, a := range n.typ.Attributes {
		p := m.newPlace(parent, a.Name, a.Type)
		p.attribute = a
		p.fixed = a.Fixed
		p.isOptional = !a.Required
		places = append(places, p)
	}
	if parent.children == nil {
		parent.children = map[*schema.Type][]*place{}
		parent.admitted = map[admitter][]*place{}
	}
	if n.typ.Content != nil {
		places = append(places, m.placesOf(n, n.typ.Content, false, false)...)
	}
	parent.children[n.typ] = places
	return places
}

// placesOf makes the places that a particle of a node's type admits. The flags are those of the groups around it.
func (m *Maker) placesOf(n *Node, p *schema.Particle, isOptional, repeats bool) (places []*place) {
	isOptional = isOptional || p.Min == 0
	repeats = repeats || p.Max > 1
	for _, child := range p.Children {
		places = append(places, m.placesOf(n, child, isOptional || p.Kind == schema.Choice && len(p.Children) > 1, repeats)...)
	}
	var elements []*schema.Element
	if p.Element != nil {
		elements = append([]*schema.Element{p.Element}, p.Element.Substitutes...)
	}
	for _, e := range elements {
		if at := m.elementPlace(n.place, e); !e.Abstract && len(at.types) > 0 {
			at.particle = p
			at.isOptional = isOptional || len(elements) > 1
			at.repeats = repeats
			places = append(places, at)
		}
	}
	// A named group that is used twice has the same particles both times, and the first use stands for both.
	if key := (admitter{n.typ, p}); n.place.admitted[key] == nil {
		n.place.admitted[key] = places
	}
	return places
}

// typeNamed returns the type that an xsi:type attribute names, or else the declared one. The attribute may be no node.
func (p *place) typeNamed(attribute xmldoc.Node) *schema.Type {
	for _, t := range p.types {
		if attribute.Valid() && t.Name != nil && strings.HasSuffix(":"+attribute.Text(), ":"+t.Name.Local) {
			return t
		}
	}
	return p.typ
}

// nesting counts the ancestors of the same type, and those that repeat.
func (p *place) nesting() (recursions, loops int) {
	for above := p.parent; above != nil; above = above.parent {
		if above.typ == p.typ {
			recursions++
		}
		if above.repeats {
			loops++
		}
	}
	return recursions, loops
}
