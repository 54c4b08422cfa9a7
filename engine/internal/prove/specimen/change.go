package specimen

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// member is a node with its parent.
type member struct {
	*Node
	parent *Node
}

// change is one round of changes to a specimen. Its lists are those of the specimen before the round, so a later
// change may fall on a node that an earlier one removed, and then does nothing.
type change struct {
	*Maker
	root *Node
	// nodes holds those below the roots of the parts, and values those with a value. Most that are not read are left out.
	nodes, values []member
	records       []*Node
	named         map[string][]*Node
}

func (m *Maker) newChange(root *Node) *change {
	c := &change{Maker: m, root: root, named: map[string][]*Node{}}
	takesUnread := m.chance(0.1)
	for _, part := range m.Parts(root) {
		for n, parent := range part.all() {
			if !takesUnread && n.place != nil && !n.place.isRead {
				continue
			}
			if parent != nil {
				c.nodes = append(c.nodes, member{n, parent})
			}
			if n.holdsText() {
				c.values = append(c.values, member{n, parent})
				c.named[n.name.Local] = append(c.named[n.name.Local], n)
			}
			if len(m.placesIn(n)) > 0 {
				c.records = append(c.records, n)
			}
		}
	}
	return c
}

// Vary returns a specimen that differs from another in a few ways. It may be invalid.
func (m *Maker) Vary(original *Node) *Node {
	if m.CanMake() && m.chance(0.05) {
		return m.anyGrowth().specimen()
	}
	c := m.newChange(original.Clone())
	// A way is listed as often as it should be taken.
	ways := []func(){
		c.follow, c.follow, c.follow, c.follow, c.follow, c.redraw, c.redraw, c.redrawNamesakes, c.restyle, c.equate,
		c.drop, c.drop, c.thin, c.nullify, c.reorder, c.regrow,
	}
	if len(c.nodes) < 2*m.Room() {
		ways = append(ways, c.extend, c.extend, c.extend, c.duplicate)
	}
	if m.book.NamesAsides {
		ways = append(ways, func() { m.annotate(c.root, m.random.Float64()) })
	}
	for range 1 + m.random.IntN(3) {
		pick(m, ways)()
	}
	return c.root
}

// Revalue returns a specimen in which the nodes of one name have values of another form. It is the way forward from
// a specimen on which the map fails, since a script has probably refused a value.
func (m *Maker) Revalue(original *Node) *Node {
	c := m.newChange(original.Clone())
	c.redrawNamesakes()
	return c.root
}

// Cross returns a specimen with some values or records of another, so that one may come to show what both do.
func (m *Maker) Cross(original, donor *Node) *Node {
	c := m.newChange(original.Clone())
	given := map[*place][]*Node{}
	for n := range donor.all() {
		given[n.place] = append(given[n.place], n)
	}
	for range min(len(c.nodes), 1+m.random.IntN(3)) {
		if n := pick(m, c.nodes); n.place != nil && given[n.place] != nil {
			c.graft(n, pick(m, given[n.place]).Clone())
		}
	}
	return c.root
}

// graft puts a node in the place of another or, where that repeats, perhaps after it.
func (c *change) graft(n member, scion *Node) {
	if at := slices.Index(n.parent.children, n.Node); at >= 0 && n.place.repeats && c.chance(0.5) {
		n.parent.children = slices.Insert(n.parent.children, at+1, scion)
	} else {
		*n.Node = *scion
	}
}

// follow acts on one clue: it gives its fields the constants that they are tested against, or values near them.
func (c *change) follow() {
	if len(c.book.Clues) == 0 {
		return
	}
	// Most clues are plain links, so a few draws look for one with more to say.
	found := pick(c.Maker, c.book.Clues)
	for range 8 {
		if len(found.Constants) == 0 && len(found.Fields) < 2 {
			found = pick(c.Maker, c.book.Clues)
		}
	}
	// An exact change gives every field its very constant, which is how a test of several fields comes true.
	isExact := c.chance(0.5)
	takesAll := c.chance(0.6)
	shared := c.anyForm()
	for _, name := range fieldsOf(found) {
		if !isExact && c.chance(0.25) {
			continue
		}
		for _, n := range c.named[name] {
			if takesAll || c.chance(0.5) {
				c.suit(n, found, isExact, shared)
			}
		}
	}
}

func fieldsOf(found *clue.Clue) []string {
	fields := slices.Clone(found.Fields)
	for _, pair := range found.Pairs {
		if !slices.Contains(fields, pair.Field) {
			fields = append(fields, pair.Field)
		}
	}
	return fields
}

// suit gives a node a value that a clue suggests: a constant that it is tested against, one near that, or one of a shared form.
func (c *change) suit(n *Node, found *clue.Clue, isExact bool, shared form) {
	var paired []string
	for _, pair := range found.Pairs {
		if pair.Field == n.name.Local {
			paired = append(paired, pair.Constant)
		}
	}
	switch {
	case len(paired) > 0 && isExact:
		c.set(n, pick(c.Maker, paired), nearConstant)
	case len(paired) > 0 && c.chance(0.7):
		c.set(n, c.near(pick(c.Maker, paired)), nearConstant)
	case len(found.Constants) > 0 && c.chance(0.5):
		c.set(n, c.near(pick(c.Maker, found.Constants)), nearConstant)
	case len(found.Pairs) == 0 || c.chance(0.5):
		c.draw(n, shared)
	}
}

func (c *change) redraw() {
	if len(c.values) > 0 {
		c.draw(pick(c.Maker, c.values).Node, c.anyForm())
	}
}

func (c *change) redrawNamesakes() {
	if len(c.values) == 0 {
		return
	}
	// A field that a function takes is likelier to matter than one that is copied.
	chosen := pick(c.Maker, c.values)
	for range 4 {
		if field := c.fieldOf(chosen.Node); len(field.Near) == 0 && field.Form == clue.Unknown {
			chosen = pick(c.Maker, c.values)
		}
	}
	f := pick(c.Maker, []form{c.anyForm(), c.anyForm(), nearConstant})
	for _, n := range c.named[chosen.name.Local] {
		c.draw(n, f)
	}
}

// restyle draws many values again: all in one form, each in a form of its own, or each in its usual one.
func (c *change) restyle() {
	style := c.anyForm()
	share := c.random.Float64()
	manner := c.random.IntN(3)
	for _, n := range c.values {
		if c.chance(share) {
			c.draw(n.Node, [...]form{style, c.anyForm(), c.usualFormOf(n.Node)}[manner])
		}
	}
}

// equate gives nodes one value, as a join or a group needs: those of a clue's fields, or else of one name.
func (c *change) equate() {
	if len(c.values) == 0 {
		return
	}
	alike := c.named[pick(c.Maker, c.values).name.Local]
	for range min(len(c.book.Clues), 6) {
		if found := pick(c.Maker, c.book.Clues); len(found.Fields) > 1 {
			alike = slices.Concat(c.named[pick(c.Maker, found.Fields)], c.named[pick(c.Maker, found.Fields)])
			break
		}
	}
	if len(alike) == 0 {
		return
	}
	text, share := pick(c.Maker, alike).text, pick(c.Maker, []float64{0.6, 1})
	for _, n := range alike {
		if c.chance(share) {
			c.set(n, text, given)
		}
	}
}

// mayGo reports whether a node's parent is likely to be valid without it.
func (n member) mayGo() bool {
	return n.place == nil || n.place.isOptional || n.place.repeats && n.parent.count(n.place) > 1
}

func (c *change) some(fits func(member) bool) (member, bool) {
	fitting := slices.DeleteFunc(slices.Clone(c.nodes), func(n member) bool { return !fits(n) })
	if len(fitting) == 0 {
		return member{}, false
	}
	return pick(c.Maker, fitting), true
}

// drop removes a node, or all of its name and place.
func (c *change) drop() {
	chosen, ok := c.some(member.mayGo)
	if !ok {
		return
	}
	chosen.parent.remove(chosen.Node)
	if c.chance(0.5) {
		return
	}
	for _, n := range c.nodes {
		if n.place == chosen.place && n.name.ID == chosen.name.ID && n.mayGo() {
			n.parent.remove(n.Node)
		}
	}
}

// thin removes many optional fields, and leaves the records that they were in.
func (c *change) thin() {
	share := pick(c.Maker, []float64{0.3, 1})
	for _, n := range c.values {
		if n.place != nil && n.parent != nil && n.place.isOptional && (n.isAttribute || n.place.particle.Min == 0) && c.chance(share) {
			n.parent.remove(n.Node)
		}
	}
}

// nullify makes some of the nillable elements nil, and the others not.
func (c *change) nullify() {
	share := c.random.Float64()
	for _, n := range c.nodes {
		if n.place != nil && n.place.element != nil && n.place.element.Nillable && n.place.fixed == nil {
			n.isNil = c.chance(share)
			n.spellsNilOddly = c.TriesOddities && c.chance(0.3)
			if !n.isNil && n.text == "" && n.holdsText() {
				c.draw(n.Node, n.place.usual)
			}
		}
	}
}

func repeats(n member) bool { return !n.isAttribute && (n.place == nil || n.place.repeats) }

// reorder swaps a node with the one after it, which a repeating choice allows.
func (c *change) reorder() {
	if n, ok := c.some(repeats); ok {
		siblings := n.parent.children
		if at := slices.Index(siblings, n.Node); at >= 0 && at+1 < len(siblings) {
			siblings[at], siblings[at+1] = siblings[at+1], siblings[at]
		}
	}
}

// duplicate adds copies of a node, in which some values stay the same and the others do not.
func (c *change) duplicate() {
	n, ok := c.some(repeats)
	if !ok {
		return
	}
	for range min(pick(c.Maker, []int{1, 1, 2, 5, 11}), max(c.Room()/n.Size(), 1)) {
		twin := c.twin(n.Node, c.random.Float64())
		if at := slices.Index(n.parent.children, n.Node); at >= 0 {
			n.parent.children = slices.Insert(n.parent.children, at+1, twin)
		}
	}
}

func (c *change) regrow() {
	if n, ok := c.some(func(n member) bool { return n.place != nil && n.place.element != nil && n.typ.Complex }); ok {
		*n.Node = *c.anyGrowth().node(n.place, 0)
	}
}

// extend adds a node that is read. It prefers a place that no accepted specimen has had.
func (c *change) extend() {
	type gap struct {
		record *Node
		at     *place
	}
	var gaps, unseen []gap
	for _, record := range c.records {
		c.countChildren(record, func(at *place, count int) {
			if !at.repeats && (!at.isOptional || count > 0) {
				return
			}
			gaps = append(gaps, gap{record, at})
			if recursions, _ := at.nesting(); !c.shown[at.firstTrait+isPresent] && recursions < 3 {
				unseen = append(unseen, gap{record, at})
			}
		})
	}
	if len(unseen) > 0 && c.chance(0.8) {
		gaps = unseen
	}
	if len(gaps) > 0 {
		chosen := pick(c.Maker, gaps)
		g := pick(c.Maker, []*growth{c.fullGrowth(), c.anyGrowth()})
		g.room /= 2
		chosen.record.isNil = false
		g.fill(chosen.record, chosen.at, 0)
	}
}

// Faults returns how many errors the schemas find in the document of a specimen.
func (m *Maker) Faults(document xmldoc.Node) int { return len(m.faultsIn(document)) }

// faultsIn returns the number of each node that has an error, as Write gave it.
func (m *Maker) faultsIn(document xmldoc.Node) (numbers []int) {
	roots := []xmldoc.Node{document.FirstElement()}
	if m.isMultiPart {
		roots = nil
		for wrapper := range document.FirstElement().Elements() {
			roots = append(roots, wrapper.FirstElement())
		}
	}
	for i, root := range roots[:min(len(roots), len(m.validators))] {
		if !root.Valid() {
			numbers = append(numbers, 0)
			continue
		}
		for _, problem := range m.validators[i].Validate(root) {
			numbers = append(numbers, problem.Span.Start)
		}
	}
	return numbers
}

// Mend tries to make a specimen valid by taking out the nodes that have errors, or the nearest around them that may go.
// Keys, references and strict wildcards can ask for more than growing a specimen sees to.
func (m *Maker) Mend(root *Node) {
	const rounds = 6
	for range rounds {
		faults := m.faultsIn(m.Write(new(xmldoc.Tree), root))
		if len(faults) == 0 {
			return
		}
		// Write numbers the nodes from 1, in document order.
		inOrder := []*Node{nil}
		parents := map[*Node]*Node{}
		for _, part := range m.Parts(root) {
			for n, parent := range part.all() {
				parents[n] = parent
			}
		}
		for n := range root.all() {
			inOrder = append(inOrder, n)
		}
		for _, number := range faults {
			n := inOrder[min(number, len(inOrder)-1)]
			for parents[n] != nil && !(member{n, parents[n]}).mayGo() {
				n = parents[n]
			}
			if parents[n] != nil {
				parents[n].remove(n)
			}
		}
	}
}
