package xpath

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Each budget is a base, which stops a runaway on a small message within seconds, plus a share for
// every unit of input. A unit is a node or 32 bytes of text.
const (
	baseSteps        = 100_000_000
	stepsPerUnit     = 4000
	baseBytes        = 256 << 20
	bytesPerUnit     = 2048
	baseHeldNodes    = 8_000_000
	heldNodesPerUnit = 8

	unitBytes    = 32
	bytesPerStep = 16
	pollInterval = 8192
	// Garbage is not charged, but making it takes steps.
	stepsPerMemoryPoll = 1 << 18
)

type budget struct {
	input       xmldoc.Node
	units       int // the input's size, measured when a base first runs out
	stepsToPoll int // steps until the next poll
	steps       int
	bytes       int
	// bytesToCheck is the count of bytes at which memory is next looked at.
	bytesToCheck int
}

// Spend counts steps of work.
func (c *Context) Spend(steps int) {
	c.stepsToPoll -= steps
	if c.stepsToPoll < 0 {
		c.poll()
	}
}

// spent returns the steps so far.
func (c *Context) spent() int { return c.steps + pollInterval - c.stepsToPoll }

// poll settles the steps spent since the last time against the budget, and asks whether the run has been cancelled.
func (c *Context) poll() {
	before := c.steps
	c.steps += pollInterval - c.stepsToPoll
	if c.steps/stepsPerMemoryPoll > before/stepsPerMemoryPoll {
		memory.Poll()
	}
	c.stepsToPoll = pollInterval
	if c.Interrupt != nil {
		if err := c.Interrupt(); err != nil {
			c.Fail(err)
		}
	}
	if c.steps > baseSteps && c.steps > c.Allowance(baseSteps, stepsPerUnit) {
		c.Fail(diag.Errorf("map-step-limit", "evaluation takes more than %d steps on this message", c.Allowance(baseSteps, stepsPerUnit)).
			Hintf("look for a recursion that branches without end, or nested loops over the whole message; xsl:key makes lookups fast"))
	}
}

// Charge counts bytes of text or output that were made.
func (c *Context) Charge(size int) {
	c.bytes += size
	if c.bytes > c.bytesToCheck {
		c.checkBytes(size)
	}
}

func (c *Context) checkBytes(latest int) {
	xmldoc.CheckLength(latest)
	c.bytesToCheck = c.bytes + memory.Large
	memory.Poll()
	if c.bytes <= baseBytes {
		return
	}
	if limit := c.Allowance(baseBytes, bytesPerUnit); c.bytes > limit {
		c.Fail(diag.Errorf("map-memory-limit", "the strings and output made from this message pass %d MB", limit>>20).
			Hintf("look for a string, variable or output that doubles in a recursion"))
	}
}

// Allowance returns a budget for the input: base, plus perUnit for each node and each 32 bytes of text.
func (c *Context) Allowance(base, perUnit int) int {
	if c.units == 0 {
		root := c.input.Document()
		for n := root; n.Valid(); n = nextWithin(root, n) {
			c.units++
			if n.Kind() > xmldoc.Element {
				c.units += len(n.Text()) / unitBytes
			}
			for attribute := range n.Attributes() {
				c.units += 1 + len(attribute.Text())/unitBytes
			}
		}
	}
	return base + perUnit*c.units
}
