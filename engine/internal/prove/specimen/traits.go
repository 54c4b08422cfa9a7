package specimen

import (
	"slices"
	"sort"
	"strconv"
)

// The traits that every place can have. Each constant that the place is compared with adds one after these.
const (
	isPresent = iota
	isAbsent
	isRepeated
	isNil
	isEmpty
	hasAsides
	// hasOwnValue is a value that tells the node from all others. The next three show case, trimming and rounding.
	hasOwnValue
	hasWords
	isPadded
	hasFraction
	fixedTraits
)

var traitWords = [fixedTraits]string{
	isPresent: "is present", isAbsent: "is absent", isRepeated: "is repeated", isNil: "is nil", isEmpty: "is empty",
	hasAsides:   "has comments and instructions",
	hasOwnValue: "has a value of its own", hasWords: "has words in mixed case", isPadded: "has spaces around it", hasFraction: "has decimals",
}

// Describe returns the path of a trait's node, and what the trait says of it, such as "is absent".
func (m *Maker) Describe(trait int) (path, says string) {
	at := m.places[sort.Search(len(m.places), func(i int) bool { return m.places[i].firstTrait > trait })-1]
	path = at.name.Local
	if at.attribute != nil {
		path = "@" + path
	}
	for above := at.parent; above != nil; above = above.parent {
		path = above.name.Local + "/" + path
	}
	own := trait - at.firstTrait
	if own < fixedTraits {
		return path, traitWords[own]
	}
	return path, "is " + strconv.Quote(at.field.Compared[own-fixedTraits])
}

// Traits tells of each trait that a specimen has at a place that is read. Numbers are small, and may come more than once.
func (m *Maker) Traits(root *Node, has func(trait int)) {
	for n := range root.all() {
		if n.place == nil || !n.place.isRead {
			continue
		}
		first := n.place.firstTrait
		has(first + isPresent)
		if len(n.asides) > 0 {
			has(first + hasAsides)
		}
		switch {
		case n.isNil:
			has(first + isNil)
			continue
		case n.holdsText():
			valueTraits(n, has)
		}
		m.countChildren(n, func(at *place, count int) {
			if count == 0 && at.isOptional {
				has(at.firstTrait + isAbsent)
			} else if count > 1 {
				has(at.firstTrait + isRepeated)
			}
		})
	}
}

// countChildren tells how many children a node has at each place that is read.
func (m *Maker) countChildren(n *Node, tell func(at *place, count int)) {
	places := m.placesIn(n)
	for _, at := range places {
		at.tally = 0
	}
	for _, child := range n.children {
		if child.place != nil {
			child.place.tally++
		}
	}
	for _, at := range places {
		if at.isRead {
			tell(at, at.tally)
		}
	}
}

func valueTraits(n *Node, has func(trait int)) {
	first := n.place.firstTrait
	switch {
	case n.text == "":
		has(first + isEmpty)
	case n.form == padded:
		has(first + isPadded)
	case n.form == n.place.usual || n.form == drawn:
		has(first + hasOwnValue)
	}
	if n.form == words {
		has(first + hasWords)
	}
	if n.form == fraction && (n.place.usual == fraction || n.typ.IsNumeric()) {
		has(first + hasFraction)
	}
	if i := slices.Index(n.place.field.Compared, n.text); i >= 0 {
		has(first + fixedTraits + i)
	}
}

func (n *Node) count(at *place) (count int) {
	for _, child := range n.children {
		if child.place == at {
			count++
		}
	}
	return count
}

// Learn takes note of a specimen that the map has accepted. Later changes then favour the places that no such specimen
// has had, and each place is from then on drawn in the first form that was accepted there.
func (m *Maker) Learn(root *Node) {
	for n := range root.all() {
		if n.place == nil {
			continue
		}
		m.shown[n.place.firstTrait+isPresent] = true
		if !n.place.isSettled && n.form.isOwn() && n.text != "" {
			n.place.usual = n.form
			n.place.isSettled = true
		}
	}
}
