package schema

import (
	"errors"
	"strconv"
	"sync"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxParticles bounds a content model with its groups written out, which a few doubling groups could make astronomical.
const maxParticles = 100_000

// particle builds one term of a content model. It returns nil for maxOccurs="0", and after an error.
func (b *builder) particle(u unit, n xmldoc.Node) *Particle {
	p := &Particle{Min: b.occurs(u, n, "minOccurs"), Max: b.occurs(u, n, "maxOccurs"), Location: u.locate(n.Span())}
	if p.Max == 0 {
		return nil
	}
	if p.Min > p.Max {
		b.fail(u, n, invalid("minOccurs is %d, more than maxOccurs, which is %d", p.Min, p.Max).Hintf("raise maxOccurs, whose default is 1"))
	}
	switch local := n.Name().Local; local {
	case "element":
		p.Element = b.localElement(u, n, p.Location)
		if p.Element == nil {
			return nil
		}
	case "any":
		p.Kind, p.Wildcard = Any, b.wildcard(u, n)
	case "group":
		def := b.refer(u, n, groupSymbol)
		if def == nil {
			return nil
		}
		group := b.group(def)
		if group == nil {
			return nil
		}
		p.Kind = group.Kind
		p.Children = group.Children
		p.GroupName = def.name.Local
		p.Group = u.annotation(n, "groupInfo").over(group.Group)
	default:
		p.Kind = compositor(local)
		p.Group = u.annotation(n, "groupInfo")
		p.Children = b.particles(u, n)
	}
	return b.measured(u, n, p)
}

func compositor(local string) ParticleKind {
	switch local {
	case "choice":
		return Choice
	case "all":
		return All
	}
	return Sequence
}

func (b *builder) particles(u unit, parent xmldoc.Node) (children []*Particle) {
	if !b.descend(u, parent) {
		return nil
	}
	for n := range parent.Elements() {
		if isXSD(n, "annotation") {
			continue
		}
		if p := b.particle(u, n); p != nil {
			children = append(children, p)
		}
	}
	b.depth--
	return children
}

func (b *builder) group(def *definition) *Particle {
	b.once(def, func() {
		if n := firstChild(def.node, groupWords); n.Valid() {
			def.built.group = b.particle(def.unit, n)
		}
	})
	return def.built.group
}

func (b *builder) occurs(u unit, n xmldoc.Node, name string) int {
	text := token(n, name)
	if text == "" {
		return 1
	}
	count, err := strconv.ParseInt(text, 10, 32)
	if text == "unbounded" && name == "maxOccurs" || count > 0 && errors.Is(err, strconv.ErrRange) {
		return Unbounded
	}
	if err != nil || count < 0 {
		b.fail(u, n, invalid("%s cannot be %q", name, text).Hintf("write a whole number or, for maxOccurs, unbounded"))
		return 1
	}
	return int(count)
}

// measured records a particle's size and whether it can match nothing, and refuses one past the limits.
func (b *builder) measured(u unit, n xmldoc.Node, p *Particle) *Particle {
	p.size, p.depth = 1, 1
	// XSD says that nothing satisfies a choice without branches, but .NET passes over it.
	p.mayBeEmpty = p.Kind == Sequence || p.Kind == All || p.Kind == Choice && len(p.Children) == 0
	for _, child := range p.Children {
		p.size += child.size
		p.depth = max(p.depth, child.depth+1)
		if p.Kind == Choice {
			p.mayBeEmpty = p.mayBeEmpty || child.optional()
		} else {
			p.mayBeEmpty = p.mayBeEmpty && child.optional()
		}
	}
	if p.size > maxParticles || p.depth > maxNesting {
		b.fail(u, n, tooLarge("with its groups written out, this content model has more than %d terms or %d levels", maxParticles, maxNesting))
		return nil
	}
	if !p.isLeaf() {
		p.start = sync.OnceValue(func() *startSet { return newStartSet(p) })
	}
	return p
}

// optional reports whether the particle is content with no element at all.
func (p *Particle) optional() bool { return p.Min == 0 || p.mayBeEmpty }

// anyContent returns the content of anyType.
func anyContent() *Particle {
	return &Particle{Kind: Any, Max: Unbounded, Wildcard: &Wildcard{Except: true, Process: "lax"}, size: 1, depth: 1}
}

// startSet holds the element and wildcard particles with which a group can begin.
type startSet struct {
	leaves    []*Particle
	wildcards []*Particle
	// branch gives, for each element's name, the index of the first child that can begin with it.
	branch map[xmldoc.ID]int
}

func newStartSet(p *Particle) *startSet {
	set := &startSet{branch: map[xmldoc.ID]int{}}
	for i, child := range p.Children {
		for _, leaf := range child.firstLeaves() {
			set.leaves = append(set.leaves, leaf)
			if leaf.Kind == Any {
				set.wildcards = append(set.wildcards, leaf)
				continue
			}
			for _, e := range leaf.Element.withSubstitutes() {
				if _, taken := set.branch[e.Name.ID]; !taken {
					set.branch[e.Name.ID] = i
				}
			}
		}
		if p.Kind == Sequence && !child.optional() {
			break
		}
	}
	return set
}

func (p *Particle) isLeaf() bool { return p.Kind == ElementParticle || p.Kind == Any }

func (p *Particle) firstLeaves() []*Particle {
	if p.isLeaf() {
		return []*Particle{p}
	}
	return p.start().leaves
}

// starts reports whether an occurrence of the particle can begin with an element of this name.
func (p *Particle) starts(name *xmldoc.Name) bool {
	switch p.Kind {
	case ElementParticle:
		return p.Element.standIn(name) != nil
	case Any:
		return p.Wildcard.Allows(name.Space)
	}
	if len(p.Children) > 0 && p.Children[0].Kind == ElementParticle && p.Children[0].Element.Name.ID == name.ID {
		return true
	}
	return p.branchFor(name) >= 0
}

// branchFor returns the index of the child of a group that an element of this name would begin, or -1.
func (p *Particle) branchFor(name *xmldoc.Name) int {
	set := p.start()
	if i, ok := set.branch[name.ID]; ok {
		return i
	}
	for _, leaf := range set.wildcards {
		if leaf.Wildcard.Allows(name.Space) {
			for i, child := range p.Children {
				if child.starts(name) {
					return i
				}
			}
		}
	}
	return -1
}

// standIn returns the element itself or its substitute, whichever has the name, or nil.
func (e *Element) standIn(name *xmldoc.Name) *Element {
	if e.Name.ID == name.ID {
		return e
	}
	for _, substitute := range e.Substitutes {
		if substitute.Name.ID == name.ID {
			return substitute
		}
	}
	return nil
}

// leaves calls visit for each element and wildcard particle in p, which may be nil, in order.
func (p *Particle) leaves(visit func(*Particle)) {
	switch {
	case p == nil:
	case p.isLeaf():
		visit(p)
	default:
		for _, child := range p.Children {
			child.leaves(visit)
		}
	}
}

func (e *Element) withSubstitutes() []*Element { return append([]*Element{e}, e.Substitutes...) }
