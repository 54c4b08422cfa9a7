// Package trace holds what can be learnt by watching a map run: the points of it that were reached, and the steps
// by which each node of the result was made. Package xslt does the watching, if a map is compiled for it.
//
//   - A point is something in a map that a run may reach: a link, one outcome of a condition, a loop or a line.
//   - A step is one thing that happened in a run, such as reading a node or computing a functoid.
package trace

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Level is how closely a map is watched. It is chosen when the map is compiled.
type Level uint8

// The levels. Each does all that the one before does.
const (
	Off      Level = iota
	Counting       // counts how often each point is reached
	Tracing        // records the steps
)

// Kind is the sort of a point.
type Kind string

// The kinds of point.
const (
	// A Link is reached when it is used and, if it comes from the source schema, its node is there.
	Link Kind = "link"
	// A Functoid is reached when its result is used.
	Functoid Kind = "functoid"
	// A Condition has a point for True, followed by one for False.
	Condition Kind = "condition"
	// A Loop has a point for Entered, followed by one for Repeated and one for Empty.
	Loop Kind = "loop"
	// A Line is a statement of C#, or a line of XSLT on which an instruction starts. The user must have written it.
	Line Kind = "line"
)

// Outcome tells apart the points of one condition or loop.
type Outcome string

// The outcomes.
const (
	True     Outcome = "true"
	False    Outcome = "false"
	Entered  Outcome = "entered"
	Repeated Outcome = "repeated"
	Empty    Outcome = "empty"
)

// Point is something in a map that a run may reach.
type Point struct {
	Kind    Kind
	Outcome Outcome
	// LinkID and FunctoidID are those that the .btm gives the link or functoid that the point belongs to, or "".
	LinkID, FunctoidID string
	// Text describes the point without its outcome, such as "Order/Note is present".
	Text string
	// Holds and Fails, if set, word the outcomes of a condition better than its Text with "is true" or "is false" would.
	Holds, Fails string
	// SourcePath is the source node that a link of a .btm reads or that a loop turns on, such as Order/Line/@id.
	SourcePath string
	// ScriptLine counts from 1 in the script of the functoid. It is 0 outside one.
	ScriptLine int
	// Row counts from 1 among the Rows of a Table Looping grid, for the point that starts one. It is 0 for any other.
	Row, Rows int
	// Source and Span are where the point is written.
	Source *diag.Source
	Span   diag.Span
	// Unreachable says why no input can reach the point, as far as compiling can tell. It is "" otherwise.
	Unreachable string
	// IsExtra keeps a point out of coverage, because others imply it or a schema may rule it out.
	IsExtra bool
}

// Counts reports whether the point is part of what coverage measures.
func (p *Point) Counts() bool { return !p.IsExtra && p.Unreachable == "" }

// Event words the reaching of the point, as in "Order/Note is absent".
func (p *Point) Event() string {
	switch p.Outcome {
	case True:
		return cmp.Or(p.Holds, p.Text+" is true")
	case False:
		return cmp.Or(p.Fails, p.Text+" is false")
	case Entered:
		return "the loop on " + p.Text + " has a turn"
	case Repeated:
		return "the loop on " + p.Text + " has several turns"
	case Empty:
		return "the loop on " + p.Text + " has no turn"
	}
	return "the " + string(p.Kind) + " " + p.Text
}

// Location returns the point's file, line and column. It costs a pass over the file.
func (p *Point) Location() diag.Location { return p.Source.Locate(p.Span) }

// Points lists the points of one map. A point's index is its place in a run's counts.
type Points struct {
	All     []Point
	indexes map[identity]int
}

// identity is what makes a point one, however often its part of the map is compiled.
type identity struct {
	kind       Kind
	file, text string
	start      int
}

// Grow makes room for some points.
func (ps *Points) Grow(count int) {
	ps.All = slices.Grow(ps.All, count)
	if ps.indexes == nil {
		ps.indexes = make(map[identity]int, count)
	}
}

// Add lists a point, with one for each outcome of its kind, unless it is listed. It returns the index of the first.
func (ps *Points) Add(p Point) int {
	id := identity{p.Kind, p.Source.Name, p.Text, p.Span.Start}
	if index, isListed := ps.indexes[id]; isListed {
		return index
	}
	ps.Grow(1)
	first := len(ps.All)
	ps.indexes[id] = first
	for _, outcome := range outcomesOf(p.Kind) {
		each := p
		each.Outcome = outcome
		each.IsExtra = p.IsExtra || p.Kind == Functoid || outcome == Repeated || outcome == Empty
		ps.All = append(ps.All, each)
	}
	return first
}

func outcomesOf(kind Kind) []Outcome {
	switch kind {
	case Condition:
		return []Outcome{True, False}
	case Loop:
		return []Outcome{Entered, Repeated, Empty}
	}
	return []Outcome{""}
}
