package xpath

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// lookup is a condition such as Id = $id, whose key depends only on the node that is tested, and whose wanted value is
// the same for all of them. It is served as xsl:key would serve it.
type lookup struct{ key, wanted *Expr }

func lookupOf(a, b *Expr) *lookup {
	if a.isSameForAllNodes() {
		a, b = b, a
	}
	if !a.isFixed() || a.Uses&UsesNode == 0 || a.Type == Boolean || a.Type == Any || !b.isSameForAllNodes() {
		return nil
	}
	return &lookup{a, b}
}

// lookupAmong returns the lookup, if any, of the first that is not fixed among conditions that must all hold.
func lookupAmong(conditions []*Expr) *lookup {
	for _, condition := range conditions {
		if !condition.isFixed() {
			return condition.lookup
		}
	}
	return nil
}

// usableLookup returns the predicate's lookup, unless narrowing the nodes would change a position or size that it asks for.
func (p *predicate) usableLookup() *lookup {
	if p.isPositional() {
		return nil
	}
	return p.lookup
}

// candidates returns the nodes of a list for which the condition may hold.
func (k *lookup) candidates(c *Context, l *list) []xmldoc.Node {
	index := c.indexOf(l, k.key)
	defer c.Release(c.Mark())
	wanted := k.wanted.AsValue(c, l.nodes[0])
	return index.candidates(c, &wanted)
}

// valueIndex files the nodes of a list by the hashes of their keys. It only narrows a search: whoever asks must still
// compare. So one index serves strings and numbers, although "1.0" equals 1 and not "1".
type valueIndex struct {
	all []xmldoc.Node
	// hashes is sorted, and nodes has the node of each, in document order among equals.
	hashes []uint32
	nodes  []xmldoc.Node
}

func hashOfNumber(number float64) uint32 {
	const spread = 0x9E3779B97F4A7C15
	if number == 0 {
		return 0 // of either sign
	}
	pattern := math.Float64bits(number)
	return uint32((pattern ^ pattern>>32) * spread >> 32)
}

// hashOfText is FNV-1a, unless the text is a number.
func (c *Context) hashOfText(text string) uint32 {
	if number := c.parseNumber(text); !math.IsNaN(number) {
		return hashOfNumber(number)
	}
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

// appendHashes adds the hash of a value, or of each of its nodes.
func (c *Context) appendHashes(hashes []uint32, v *Value) []uint32 {
	if v.Type == Number {
		return append(hashes, hashOfNumber(v.Number))
	}
	for text := range v.Strings(c) {
		hashes = append(hashes, c.hashOfText(text))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (c *Context) indexOf(l *list, key *Expr) *valueIndex {
	if index := l.indexes[key]; index != nil {
		return index
	}
	type filed struct {
		hash  uint32
		place int32
	}
	var hashes []uint32
	entries := make([]filed, 0, len(l.nodes))
	for place, n := range l.nodes {
		mark := c.Mark()
		value := key.AsValue(c, n)
		hashes = c.appendHashes(hashes[:0], &value)
		c.Release(mark)
		for _, hash := range hashes {
			entries = append(entries, filed{hash, int32(place)})
		}
		c.Charge(recordSize * len(hashes))
	}
	c.Spend(len(entries) * bits.Len(uint(len(entries))))
	c.makeRoom(2 * len(entries))
	slices.SortFunc(entries, func(a, b filed) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.place, b.place)) })
	index := &valueIndex{all: l.nodes, hashes: make([]uint32, len(entries)), nodes: make([]xmldoc.Node, len(entries))}
	for i, entry := range entries {
		index.hashes[i] = entry.hash
		index.nodes[i] = l.nodes[entry.place]
	}
	if l.indexes == nil {
		l.indexes = map[*Expr]*valueIndex{}
	}
	l.indexes[key] = index
	return index
}

// candidates returns, in document order and off the stack, the nodes whose key may equal a value.
func (index *valueIndex) candidates(c *Context, wanted *Value) []xmldoc.Node {
	if wanted.Type == Boolean {
		return index.all
	}
	hashes := c.appendHashes(make([]uint32, 0, 4), wanted)
	if len(hashes) == 1 {
		return index.withHash(hashes[0])
	}
	mark := c.Mark()
	defer c.Release(mark)
	for _, hash := range hashes {
		c.Push(index.withHash(hash)...)
	}
	return slices.Clone(c.Sorted(mark))
}

func (index *valueIndex) withHash(hash uint32) []xmldoc.Node {
	start, _ := slices.BinarySearch(index.hashes, hash)
	end, _ := slices.BinarySearchFunc(index.hashes, uint64(hash)+1, func(a uint32, b uint64) int { return cmp.Compare(uint64(a), b) })
	return index.nodes[start:end]
}

// valueOf gives a large node-set an identity. Copies of the value share it, which shows that a variable is searched again.
func (c *Context) valueOf(nodes []xmldoc.Node) Value {
	v := Value{Type: NodeSet, Nodes: nodes}
	if len(nodes) >= manyNodes && c.nodeSets < math.MaxUint32 {
		c.nodeSets++
		v.identity = c.nodeSets
	}
	return v
}

// mayRecur reports whether an expression can give one node-set again, with the same identity.
func (e *Expr) mayRecur() bool { return e.variable || e.anchor != nil }

// listOfValue returns the list for a node-set that has been searched several times, or nil.
func (c *Context) listOfValue(v *Value) *list {
	// Indexing a node takes as long as testing it this many times.
	const searchesBeforeIndexing = 8
	if v.identity == 0 || v.Type != NodeSet {
		return nil
	}
	l := recordIn(c, &c.lists, listName{identity: v.identity})
	if l.spent += len(v.Nodes); l.spent <= searchesBeforeIndexing*len(v.Nodes) {
		return nil
	}
	if !l.isMade {
		c.makeRoom(len(v.Nodes))
		l.isMade = true
		l.nodes = slices.Clone(v.Nodes)
	}
	return l
}

// narrowing returns the nodes of an expression for which a lookup may hold.
func narrowing(origin *Expr, k *lookup) func(*Context, xmldoc.Node) []xmldoc.Node {
	if k == nil || !origin.mayRecur() {
		return origin.AsNodes
	}
	return func(c *Context, n xmldoc.Node) []xmldoc.Node {
		value := origin.AsValue(c, n)
		if l := c.listOfValue(&value); l != nil {
			return k.candidates(c, l)
		}
		return value.asNodes(c)
	}
}

var ownText = Self()

// narrow leaves in a node-set that is searched again and again only the nodes that may equal a value.
func (c *Context) narrow(nodes, wanted *Value) {
	if l := c.listOfValue(nodes); l != nil {
		*nodes = Value{Type: NodeSet, Nodes: c.indexOf(l, ownText).candidates(c, wanted)}
	}
}

// amongNeighbours serves Id = preceding-sibling::Line/Id, by which stylesheets group without a key, and its like on the
// other axes that go sideways. It returns the plain comparison if the path is not of that kind.
func amongNeighbours(wanted, neighbours *Expr, plain func(*Context, xmldoc.Node) bool) func(*Context, xmldoc.Node) bool {
	p := neighbours.path
	if p == nil || p.absolute || p.origin != nil || !neighbours.isFixed() || wanted.Type == Boolean {
		return plain
	}
	s, key := p.steps[0], ownText
	if !s.isListable || s.axis < followingSiblingAxis || s.fixed < len(s.predicates) {
		return plain
	}
	if len(p.steps) > 1 {
		key = (&path{steps: p.steps[1:]}).compile()
	}
	search := func(c *Context, origin xmldoc.Node, l *list) bool {
		defer c.Release(c.Mark())
		value := wanted.AsValue(c, origin)
		if value.Type == Boolean {
			return value.asBool() == neighbours.AsBool(c, origin)
		}
		nodes := s.inReach(origin, c.indexOf(l, key).candidates(c, &value))
		return s.visitListed(c, origin, nodes, where(func(c *Context, n xmldoc.Node) bool {
			defer c.Release(c.Mark())
			found := key.AsValue(c, n)
			return equal.ofValues(c, &found, &value)
		}, nil)).Valid()
	}
	return func(c *Context, origin xmldoc.Node) bool {
		if scope := s.largeScopeOf(origin); scope.Valid() {
			if l := c.listOf(s, scope); l != nil {
				return search(c, origin, l)
			}
		}
		return plain(c, origin)
	}
}
