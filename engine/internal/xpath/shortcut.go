package xpath

import "github.com/debatch/debatch/engine/internal/xmldoc"

// A map that searches a large message again for each of its records would take time with the square of its size. So what
// is searched again and again gets a shortcut, which lasts until the next Try:
//
//   - where the children of each name are, in this file;
//   - a list of the nodes that a step can select, in list.go;
//   - an index of such a list, or of a variable, by the value that a predicate compares, in lookup.go;
//   - the answer of a path that is the same from every record, in answer.go.
//
// A shortcut is made only after the searches have cost as much as making it will, so none makes a map much slower.
type shortcuts struct {
	families map[xmldoc.Node]*family
	lists    map[listName]*list
	answers  map[answerName]*answer
	// kept is the size of all that, in nodes.
	kept int
	// nodeSets counts the node-sets that were given an identity.
	nodeSets uint32
}

// These are variables so that a test can take every shortcut on a small document.
var (
	// largeScope is how many descendants a node must have to get any shortcut, and manyNodes the same for a node-set.
	largeScope, manyNodes = 512, 32
	// costlySearch is the fewest steps worth saving.
	costlySearch = 48
)

const (
	baseKeptNodes    = 1_000_000
	keptNodesPerUnit = 1
	// recordSize is about what one entry of a map takes, in nodes.
	recordSize = 8
)

func isLarge(scope xmldoc.Node) bool { return scope.Descendants() >= largeScope }

// makeRoom counts what a shortcut will keep. If that is too much, the older ones are dropped.
func (c *Context) makeRoom(nodes int) {
	c.Charge(nodes)
	c.kept += nodes
	if c.kept > baseKeptNodes && c.kept > c.Allowance(baseKeptNodes, keptNodesPerUnit) {
		c.shortcuts = shortcuts{kept: nodes, nodeSets: c.nodeSets}
	}
}

// recordIn returns what a map of shortcuts has under a name, which it adds if it is new.
func recordIn[K comparable, V any](c *Context, records *map[K]*V, name K) *V {
	if known := (*records)[name]; known != nil {
		return known
	}
	c.makeRoom(recordSize)
	if *records == nil {
		*records = map[K]*V{}
	}
	record := new(V)
	(*records)[name] = record
	return record
}

// family says where among the children of a large element those of each name are.
type family struct {
	searches int
	byName   map[xmldoc.ID]namesakes
}

// namesakes are the first and the last child with one name. Either may be no node: there is none, or the last is not known.
type namesakes struct{ first, last xmldoc.Node }

// childrenNamed serves a large parent.
func (c *Context) childrenNamed(parent xmldoc.Node, id xmldoc.ID) namesakes {
	// Filing a child takes as long as passing it this many times.
	const searchesBeforeFiling = 16
	f := recordIn(c, &c.families, parent)
	if f.searches++; f.searches <= searchesBeforeFiling {
		return namesakes{first: parent.Child(id)}
	}
	if f.byName == nil {
		f.byName = fileChildren(parent)
		c.makeRoom(len(f.byName) * recordSize / 2)
	}
	return f.byName[id]
}

func fileChildren(parent xmldoc.Node) map[xmldoc.ID]namesakes {
	byName := map[xmldoc.ID]namesakes{}
	for n := parent.FirstElement(); n.Valid(); {
		id := n.Name().ID
		found, isKnown := byName[id]
		if !isKnown {
			found.first = n
		}
		for ; n.Valid() && n.Name().ID == id; n = n.NextElement() {
			found.last = n
		}
		byName[id] = found
	}
	return byName
}
