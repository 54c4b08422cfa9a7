package xslt

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// A probe is a function by which a generated stylesheet ties an expression to a point of its map. It exists only in a
// stylesheet that is watched. Its first argument is the point's index, and it returns its second unchanged.
const (
	// ProbeValue counts a link or a functoid. It evaluates any further arguments first, for the probes in them.
	ProbeValue = xpath.ProbePrefix + "value"
	// ProbeRead counts a link if its third argument, the source node, is there.
	ProbeRead = xpath.ProbePrefix + "read"
	// ProbeNode counts a link if its second argument is there, and carries no value.
	ProbeNode = xpath.ProbePrefix + "node"
	// ProbePass counts a link or a functoid that carries no value. It evaluates its other arguments, and returns true.
	ProbePass = xpath.ProbePrefix + "pass"
	// ProbeLogic counts the outcome of a boolean. A third argument gives the outcome if there can be only one.
	ProbeLogic = xpath.ProbePrefix + "logic"
	// ProbeIf is ProbeLogic for the whole test of xsl:if or xsl:when.
	ProbeIf = xpath.ProbePrefix + "if"
	// ProbeLoop is the whole selection of xsl:for-each.
	ProbeLoop = xpath.ProbePrefix + "loop"
)

// probe compiles the call of a probe. It returns nil for any other function.
func (c *compiler) probe(e element, name *xmldoc.Name, args []*xpath.Expr) *xpath.Expr {
	if c.watch == nil || name.Space != "" || len(args) < 2 || !strings.HasPrefix(name.Local, xpath.ProbePrefix) {
		return nil
	}
	index, _ := args[0].Constant()
	point, err := strconv.Atoi(index)
	if err != nil || point < 0 || point >= len(c.watch.Points.All) {
		return nil
	}
	value, rest := args[1], args[2:]
	switch name.Local {
	case ProbeValue:
		return c.probeValue(point, value, rest)
	case ProbeRead:
		return c.probeRead(point, value, rest[0])
	case ProbeNode:
		return c.probeNode(point, value)
	case ProbePass:
		return c.probePass(point, args[1:])
	case ProbeLogic:
		c.mayDecide(point, rest)
		return countOutcome(point, value)
	case ProbeIf:
		c.watch.neverHolds = !c.mayDecide(point, rest)
		return c.watchTest(e, point, value)
	case ProbeLoop:
		return c.watchSelection(e, point, value)
	}
	return nil
}

// mayDecide notes which outcomes of a condition can be reached, and reports whether it can hold.
func (c *compiler) mayDecide(point int, only []*xpath.Expr) bool {
	outcome := ""
	if len(only) > 0 {
		outcome, _ = only[0].Constant()
	}
	if outcome != "true" {
		c.mayReach(point + 1)
	}
	if outcome != "false" {
		c.mayReach(point)
	}
	return outcome != "false"
}

func (c *compiler) probeValue(point int, value *xpath.Expr, others []*xpath.Expr) *xpath.Expr {
	c.mayReach(point)
	return c.recordValue(point, value, func(c *xpath.Context, n xmldoc.Node) bool {
		evaluateAll(c, others, n)
		return true
	})
}

func (c *compiler) probeRead(point int, value, source *xpath.Expr) *xpath.Expr {
	c.mayReach(point)
	return c.recordValue(point, value, source.AsBool)
}

// recordValue counts a point if isThere, which runs first. When tracing, it also makes a step of the value.
func (c *compiler) recordValue(point int, value *xpath.Expr, isThere func(*xpath.Context, xmldoc.Node) bool) *xpath.Expr {
	if !c.isTracing() {
		return xpath.Before(value, func(c *xpath.Context, n xmldoc.Node) {
			if isThere(c, n) {
				runnerOf(c).watcher.reach(point)
			}
		})
	}
	recorded := xpath.Derive(xpath.Expr{Type: xpath.Any, AsValue: func(c *xpath.Context, n xmldoc.Node) xpath.Value {
		w := runnerOf(c).watcher
		first := len(w.pending)
		hasValue := isThere(c, n)
		result := value.AsValue(c, n)
		w.readAll(result.Nodes[:min(len(result.Nodes), 1)])
		step := trace.Step{Action: trace.Computed, Point: w.point(point), Inputs: w.takeFrom(first), HasValue: hasValue}
		if hasValue {
			w.reach(point)
			step.Value = kept(result.AsString(c))
		}
		w.use(w.record(step))
		return result
	}}, value)
	recorded.Type = value.Type
	return recorded
}

func (c *compiler) probeNode(point int, source *xpath.Expr) *xpath.Expr {
	c.mayReach(point)
	return c.recordPassage(point, source.AsBool)
}

func (c *compiler) probePass(point int, others []*xpath.Expr) *xpath.Expr {
	c.mayReach(point)
	return c.recordPassage(point, func(c *xpath.Context, n xmldoc.Node) bool {
		evaluateAll(c, others, n)
		return true
	})
}

// recordPassage returns an expression that is always true, and counts a point if isThere.
func (c *compiler) recordPassage(point int, isThere func(*xpath.Context, xmldoc.Node) bool) *xpath.Expr {
	isTracing := c.isTracing()
	return xpath.Derive(xpath.Expr{Type: xpath.Boolean, Uses: xpath.UsesNode | xpath.UsesState, AsBool: func(c *xpath.Context, n xmldoc.Node) bool {
		w := runnerOf(c).watcher
		first := len(w.pending)
		if isThere(c, n) {
			w.reach(point)
		}
		if isTracing {
			w.use(w.record(trace.Step{Action: trace.Computed, Point: w.point(point), Inputs: w.takeFrom(first)}))
		}
		return true
	}})
}

func evaluateAll(c *xpath.Context, all []*xpath.Expr, n xmldoc.Node) {
	for _, e := range all {
		e.AsBool(c, n)
	}
}

// outcomeOf returns the point for one outcome of a condition, given its first.
func outcomeOf(condition int, holds bool) int {
	if holds {
		return condition
	}
	return condition + 1
}

func countOutcome(point int, test *xpath.Expr) *xpath.Expr {
	return xpath.Derive(xpath.Expr{Type: xpath.Boolean, AsBool: func(c *xpath.Context, n xmldoc.Node) bool {
		holds := test.AsBool(c, n)
		runnerOf(c).watcher.reach(outcomeOf(point, holds))
		return holds
	}}, test)
}

// kept returns a value as a step holds it: in memory of its own, and no longer than the limit.
func kept(value string) string {
	if len(value) > trace.MaxValue {
		return strings.ToValidUTF8(value[:trace.MaxValue], "") + "…"
	}
	return strings.Clone(value)
}
