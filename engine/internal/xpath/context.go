package xpath

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Context is the memory of one goroutine's evaluations. The zero value is ready to use.
type Context struct {
	// Position and Size are what position() and last() return.
	Position, Size int
	// Locals holds the variables of all running templates; Frame is where the innermost one's begin.
	Locals []Value
	Frame  int
	// Host is for the functions that an Env supplies.
	Host any
	// Watcher must be set for an expression that was compiled with Env.IsWatched.
	Watcher Watcher
	// Interrupt, if set, is polled every few thousand steps.
	Interrupt func() error

	budget
	shortcuts
	stack        []xmldoc.Node
	arena        []byte
	countdown    int // nodes to pass before a positional predicate is met
	trees        []*xmldoc.Tree
	namespaces   *namespaceNodes
	selections   map[*step]selection
	identifiers  map[xmldoc.Node]map[string]xmldoc.Node
	translations [4]*translation
}

type failure struct{ err error }

// Fail ends the evaluation: Try returns err.
func (c *Context) Fail(err error) { panic(failure{err}) }

// Try runs closures on the document that holds n, with fresh budgets.
func (c *Context) Try(n xmldoc.Node, run func()) (err error) {
	c.Position = 1
	c.Size = 1
	c.Frame = 0
	c.stack, c.trees = c.stack[:0], c.trees[:0]
	c.budget = budget{input: n, stepsToPoll: pollInterval, bytesToCheck: memory.Large}
	c.shortcuts = shortcuts{}
	c.namespaces = nil
	c.selections = nil
	c.identifiers = nil
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			c.stack, err = nil, cause.err
		default:
			refusal := memory.Refusal(cause)
			if refusal == nil {
				panic(cause)
			}
			c.stack, err = nil, refusal
		}
	}()
	run()
	return nil
}

// Mark returns the height of the node stack. Node-sets made after it are valid until Release.
func (c *Context) Mark() int { return len(c.stack) }

// Release frees the node-sets made since the mark.
func (c *Context) Release(mark int) { c.stack = c.stack[:mark] }

// Push puts nodes on the stack.
func (c *Context) Push(nodes ...xmldoc.Node) {
	c.Spend(len(nodes) / 4)
	c.reserve(len(nodes))
	c.stack = append(c.stack, nodes...)
}

// Since returns the nodes pushed since the mark.
func (c *Context) Since(mark int) []xmldoc.Node { return c.stack[mark:] }

// Single returns a node-set of one node, or of none if n is not valid.
func (c *Context) Single(n xmldoc.Node) []xmldoc.Node {
	mark := len(c.stack)
	if n.Valid() {
		c.push(n)
	}
	return c.stack[mark:]
}

func (c *Context) push(n xmldoc.Node) {
	if len(c.stack) == cap(c.stack) {
		c.reserve(1)
	}
	c.stack = append(c.stack, n)
}

// reserve doubles the stack, since node-sets in use keep its earlier copies alive.
func (c *Context) reserve(count int) {
	if cap(c.stack)-len(c.stack) >= count {
		return
	}
	if limit := baseHeldNodes; len(c.stack)+count > limit && len(c.stack)+count > c.Allowance(limit, heldNodesPerUnit) {
		c.Fail(diag.Errorf("map-memory-limit", "node-sets hold more than %d nodes at once", c.Allowance(limit, heldNodesPerUnit)).
			Hintf("a recursion probably keeps a large node-set at every level; pass a position instead"))
	}
	c.stack = memory.Resize(c.stack, len(c.stack)+count, max(2*len(c.stack), 64))
}

const (
	arenaBlock  = 8 << 10
	largeString = arenaBlock / 8
)

// buffer returns empty space for a string of up to size bytes. Pass it to keep before evaluating
// anything else. Blocks are never reused, so the strings last as long as anyone holds them.
func (c *Context) buffer(size int) []byte {
	if size > largeString {
		c.Charge(size)
		return memory.Make[byte](size)
	}
	if cap(c.arena) < size {
		c.arena = make([]byte, 0, arenaBlock)
	}
	return c.arena
}

// keep makes a string of what was written in a buffer. If that is still in the arena, the arena moves past it.
func (c *Context) keep(text []byte) string {
	if len(text) > 0 && len(text) <= cap(c.arena) && &text[0] == &c.arena[:1][0] {
		c.arena = text[len(text):]
	}
	c.Spend(len(text) / bytesPerStep)
	return xmldoc.String(text)
}

// Keep returns a copy of text as a string.
func (c *Context) Keep(text []byte) string { return c.keep(append(c.buffer(len(text)), text...)) }

// Text returns a node's string value, and pays for reading it.
func (c *Context) Text(n xmldoc.Node) string {
	text := n.Text()
	c.stepsToPoll -= len(text) / bytesPerStep
	return text
}
