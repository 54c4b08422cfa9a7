package specimen

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/prove/clue"
)

const (
	// usualTurns takes a position or a counter to three digits.
	usualTurns = 101
	// Other specimens have up to fewTurns anyway.
	fewTurns, mostTurns = 4, 10_000
	// mostLengthened is the most nodes that the turns of one loop may have together.
	mostLengthened = 50_000
)

// loop is a node that may repeat, in one specimen.
type loop struct {
	member
	root *Node
	// models holds the nodes of its name and place in all the specimens, which between them go every way through the loop.
	models []*Node
}

// Lengthened yields specimens in which one loop turns many times: usualTurns, and then about as often as each number in the
// stylesheets, since that may be a limit or the size of a batch. Each loop is lengthened in the first of the originals that has it.
func (m *Maker) Lengthened(originals []*Node) iter.Seq[*Node] {
	loops := m.loopsIn(originals)
	return func(yield func(*Node) bool) {
		for _, turns := range m.tellingTurns() {
			for _, l := range loops {
				if longer := m.lengthen(l, turns); longer != nil && !yield(longer) {
					return
				}
			}
		}
	}
}

func (m *Maker) loopsIn(originals []*Node) (loops []*loop) {
	found := map[spot]*loop{}
	for _, root := range originals {
		for _, part := range m.Parts(root) {
			for n, parent := range part.all() {
				if !(member{n, parent}).mayLoop() {
					continue
				}
				if found[n.spot()] == nil {
					found[n.spot()] = &loop{member: member{n, parent}, root: root}
					loops = append(loops, found[n.spot()])
				}
				found[n.spot()].models = append(found[n.spot()].models, n)
			}
		}
	}
	return loops
}

// mayLoop goes by the schema or, where that says nothing, by whether the node has a twin already.
func (n member) mayLoop() bool {
	if n.place != nil {
		return n.place.isRead && n.place.repeats
	}
	return n.parent != nil && !n.isAttribute && n.parent.countNamed(n.Node) > 1
}

func (m *Maker) tellingTurns() []int {
	turns := map[int]bool{}
	for _, constant := range m.book.AllConstants() {
		if number, err := strconv.Atoi(constant); err == nil && number >= fewTurns && number <= mostTurns {
			turns[number] = true
			turns[number+1] = true
			turns[min(4*number, mostTurns)] = true // for a loop that passes over some turns
		}
	}
	delete(turns, usualTurns)
	return append([]int{usualTurns}, slices.Sorted(maps.Keys(turns))...)
}

func (n *Node) countNamed(like *Node) (count int) {
	for _, child := range n.children {
		if child.name.ID == like.name.ID {
			count++
		}
	}
	return count
}

// lengthen returns a copy of a specimen in which one node has twins up to some number, or nil if that cannot be.
func (m *Maker) lengthen(n *loop, turns int) *Node {
	if n.place != nil && n.place.particle.Max > 1 && turns > n.place.particle.Max {
		if turns != usualTurns {
			return nil
		}
		turns = n.place.particle.Max
	}
	missing := turns - n.parent.countNamed(n.Node)
	if missing <= 0 || missing*n.Size() > mostLengthened {
		return nil
	}
	twins := make([]*Node, missing)
	for i := range twins {
		twins[i] = m.twin(pick(m, n.models), 1)
		m.distinguish(twins[i])
	}
	// The twins stand in the original only while it is copied.
	before := n.parent.children
	n.parent.children = slices.Insert(slices.Clone(before), slices.Index(before, n.Node)+1, twins...)
	longer := n.root.Clone()
	n.parent.children = before
	m.Mend(longer) // some twins may share a key
	return longer
}

// distinguish gives values of their own to the fields inside a node that no clue speaks of, since a loop may pass over duplicates.
func (m *Maker) distinguish(n *Node) {
	for inside := range n.all() {
		field := m.fieldOf(inside)
		isFree := len(field.Compared) == 0 && field.Form == clue.Unknown
		if isFree && inside.holdsText() && !inside.form.isOwn() && !inside.isID() {
			m.draw(inside, m.usualFormOf(inside))
		}
	}
}

func (n *Node) isID() bool { return n.typ != nil && n.typ.Builtin == "ID" }

// twin returns a copy of a node in which a share of the values that are its own are drawn again, and every ID.
func (m *Maker) twin(n *Node, share float64) *Node {
	twin := n.Clone()
	for inside := range twin.all() {
		switch {
		case !inside.holdsText():
		case inside.isID():
			m.set(inside, m.code(9), drawn)
		case inside.form.isOwn() && m.chance(share):
			m.draw(inside, inside.form)
		}
	}
	return twin
}
