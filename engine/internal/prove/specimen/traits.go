package specimen

import "slices"

// The traits that every place can have. Each constant that the place is compared with adds one after these.
const (
	isPresent = iota
	isAbsent
	isRepeated
	isNil
	isEmpty
	// hasOwnValue is a value that tells the node from all others. The next three show case, trimming and rounding.
	hasOwnValue
	hasWords
	isPadded
	hasFraction
	fixedTraits
)

// Traits tells of each trait that a specimen has at a place that is read. Numbers are small, and may come more than once.
func (m *Maker) Traits(root *Node, has func(trait int)) {
	for n := range root.all() {
		if n.place == nil || !n.place.isRead {
			continue
		}
		first := n.place.firstTrait
		has(first + isPresent)
		switch {
		case n.isNil:
			has(first + isNil)
			continue
		case n.holdsText():
			valueTraits(n, has)
		}
		for _, at := range m.placesIn(n) {
			if !at.isRead || !at.isOptional && !at.repeats {
				continue
			}
			if count := n.count(at); count == 0 {
				has(at.firstTrait + isAbsent)
			} else if count > 1 {
				has(at.firstTrait + isRepeated)
			}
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
