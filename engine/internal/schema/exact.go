package schema

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// exactBudget is the most steps that matching one element's children exactly may take.
const exactBudget = 5_000_000

// exactMatch follows every way through a content model at once, as sets of positions among the children.
// It decides when greedy matching fails, which that can do wrongly where counts nest, as in (a{2,3}){2}.
// It also finds the furthest point reached, and what could have come there.
type exactMatch struct {
	children []xmldoc.Node
	furthest int
	expected []*Particle
	steps    int
}

// ends returns the sorted positions at which a particle can end, having begun at any of starts.
func (m *exactMatch) ends(p *Particle, starts []int) []int {
	least := p.Min
	if p.mayBeEmpty {
		least = 0
	}
	var ends []int
	reached := map[int]bool{}
	for count := 0; len(starts) > 0 && m.steps < exactBudget; count++ {
		if count >= least {
			// A position that fewer occurrences reach has nothing to gain from more.
			starts = slices.DeleteFunc(slices.Clone(starts), func(at int) bool { return reached[at] })
			for _, at := range starts {
				reached[at] = true
			}
			ends = append(ends, starts...)
		}
		if count == p.Max {
			break
		}
		starts = m.once(p, starts)
	}
	slices.Sort(ends)
	return ends
}

// once is ends for exactly one occurrence.
func (m *exactMatch) once(p *Particle, starts []int) (ends []int) {
	m.steps += len(starts)
	hoststack.DescendBy(1, p.depth, unwindInterval)
	switch p.Kind {
	case Sequence:
		for _, part := range p.Children {
			starts = m.ends(part, starts)
		}
		return starts
	case Choice:
		for _, branch := range p.Children {
			ends = append(ends, m.ends(branch, starts)...)
		}
	default:
		for _, at := range starts {
			if p.Kind == All {
				ends = append(ends, m.all(p, at)...)
			} else if m.takes(p, at) {
				ends = append(ends, at+1)
			}
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

func (m *exactMatch) all(p *Particle, at int) []int {
	left := slices.Clone(p.Children)
	for {
		i := slices.IndexFunc(left, func(member *Particle) bool { return m.takes(member, at) })
		if i < 0 {
			break
		}
		left, at = slices.Delete(left, i, i+1), at+1
	}
	if slices.ContainsFunc(left, func(member *Particle) bool { return !member.optional() }) {
		return nil
	}
	return []int{at}
}

// takes reports whether an element or wildcard particle fits the child at a position. It keeps the furthest
// position reached, and the particles that failed there.
func (m *exactMatch) takes(leaf *Particle, at int) bool {
	if at < len(m.children) && leaf.starts(m.children[at].Name()) {
		if at >= m.furthest {
			m.furthest, m.expected = at+1, m.expected[:0]
		}
		return true
	}
	if at == m.furthest {
		m.expected = append(m.expected, leaf)
	}
	return false
}

// matchExactly settles an element whose children greedy matching gave up on at stuck, and validates the rest of them.
func (v *Validator) matchExactly(n xmldoc.Node, t *Type, e *Element, stuck xmldoc.Node) {
	if v.isFull() {
		return
	}
	m, ends := &exactMatch{children: slices.Collect(n.Elements())}, []int{0}
	if t.Content != nil {
		ends = m.ends(t.Content, ends)
	}
	switch {
	case slices.Contains(ends, len(m.children)):
	case m.steps >= exactBudget:
		v.misplaced(n, t, e, stuck, nil, false)
	case m.furthest < len(m.children):
		v.misplaced(n, t, e, m.children[m.furthest], m.expected, slices.Contains(ends, m.furthest))
	default:
		v.misplaced(n, t, e, xmldoc.Node{}, m.expected, false)
	}
	// Wherever they belong, the remaining children are checked against the declaration of their name.
	declared := map[xmldoc.ID]*Element{}
	var wildcards []*Particle
	t.Content.leaves(func(leaf *Particle) {
		if leaf.Kind == Any {
			wildcards = append(wildcards, leaf)
			return
		}
		for _, e := range leaf.Element.withSubstitutes() {
			declared[e.Name.ID] = e
		}
	})
	for child := stuck; child.Valid(); child = child.NextElement() {
		if e := declared[child.Name().ID]; e != nil {
			v.element(child, e)
		} else if i := slices.IndexFunc(wildcards, func(p *Particle) bool { return p.starts(child.Name()) }); i >= 0 {
			v.wildcardElement(child, wildcards[i].Wildcard.Process, wildcards[i].Location)
		}
	}
}
