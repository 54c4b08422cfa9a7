package specimen

import (
	"iter"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/prove/clue"
)

// Styles is how many specimens Restyled can make of one.
const Styles = len(styles)

var styles = [...]form{padded, long, words, fraction, marked, empty, tie, signed, short, blank, extreme}

// Restyled returns a specimen with its values in one of the Styles, less those that are delicate. So whatever is written
// on its way through the map is seen in every form.
func (m *Maker) Restyled(original *Node, style int) *Node {
	root := original.Clone()
	for n := range root.all() {
		if n.holdsText() && !m.isDelicate(n) {
			m.draw(n, styles[style])
		}
	}
	return root
}

// isDelicate reports whether another value might send the map another way or make it fail, and so hide all the rest.
func (m *Maker) isDelicate(n *Node) bool {
	field := m.fieldOf(n)
	mayDecide := len(field.Compared) > 0 || n.form == nearConstant && len(field.Near) > 0 || n.form == present
	// A function that wants a number or a date would fail on most styles.
	mayFail := field.Form != clue.Unknown || n.place != nil && n.place.usual != words && !n.typ.IsNumeric()
	return mayDecide || mayFail
}

// OneByOne yields specimens that differ from an original in one delicate field. It is empty, blank, padded, zero, the time
// on the clock, or a constant that it is compared with.
func (m *Maker) OneByOne(original *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		isDone := map[spot]bool{}
		for n := range original.all() {
			if !n.holdsText() || !m.isDelicate(n) || isDone[n.spot()] || n.place != nil && !n.place.isRead {
				continue
			}
			isDone[n.spot()] = true
			own := []string{"", " ", " " + n.text + " ", "0", m.now.Format(time.DateOnly), m.now.Format("2006-01-02T15:04:05")}
			for _, text := range append(own, m.fieldOf(n).Compared...) {
				if changed := m.withValue(original, n.spot(), text); changed != nil && !yield(changed) {
					return
				}
			}
		}
	}
}

// Completed yields specimens that each have one more node than an original: one that is read, and that a record lacks.
// It takes the place of any other branch of its choice. Its values are padded, which shows most of what is done to them.
func (m *Maker) Completed(original *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, lacked := range m.lackedBy(original) {
			root := original.Clone()
			g := &growth{Maker: m, read: 1, turns: 1, room: m.Room() / 2, style: padded, share: 1}
			for n := range root.all() {
				if n.place == lacked.parent && !n.isNil && n.count(lacked) == 0 && slices.Contains(m.placesIn(n), lacked) {
					g.fill(n, lacked, 0)
				}
			}
			if !yield(root) {
				return
			}
		}
	}
}

// lackedBy returns the places that are read, and at which some record of a specimen has no node.
func (m *Maker) lackedBy(root *Node) (lacked []*place) {
	for n := range root.all() {
		m.countChildren(n, func(at *place, count int) {
			if recursions, _ := at.nesting(); count == 0 && recursions == 0 && !slices.Contains(lacked, at) {
				lacked = append(lacked, at)
			}
		})
	}
	return lacked
}

// withValue returns a specimen in which all the nodes of one spot have a value, or nil if their type does not allow it.
func (m *Maker) withValue(original *Node, at spot, text string) *Node {
	root := original.Clone()
	for n := range root.all() {
		if n.spot() == at && n.holdsText() && !m.set(n, text, given) {
			return nil
		}
	}
	return root
}
