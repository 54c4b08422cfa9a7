package trace

import (
	"errors"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// MaxSteps is the most steps that a trace holds.
const MaxSteps = 2_000_000

// ErrTooLarge ends a traced run that has taken more than MaxSteps.
var ErrTooLarge = errors.New("the message is too large to trace")

// Action is what a step did.
type Action uint8

// The actions.
const (
	ReadText    Action = iota // took the text of Node, without that of the elements inside it
	ReadAllText               // took all the text inside Node
	FoundNode                 // noticed that Node is there, or took its name
	Computed                  // passed Value along the link or out of the functoid at Point; without one, kept a variable
	Selected                  // chose nodes, as a predicate does: its inputs decide the result but are no part of it
	Remembered                // called a script with fields, which the calls among its inputs may have changed
	Decided                   // found the condition at Point to have that point's outcome
	Looped                    // selected Size nodes for the loop at Point, or for xsl:apply-templates
	Turned                    // began a turn on Node, number Position of Size. Within is the Looped step
	WentInto                  // went on by way of its inputs: the link from a Looping functoid, say, or what was read to sort a loop
	WroteNode                 // wrote the element Node
	WroteText                 // wrote the attribute Node, or text into the element or document Node
	LeftOut                   // did not write Names into Node, because of the step that it is Within
)

// Step is one thing that happened in a run. Steps form a graph without circles, which leads from the result back to the input.
type Step struct {
	Action Action
	// Point is nil for a step that is none of the map's points.
	Point *Point
	// Node is an element, an attribute or a document: of the input for what is read, and of the result for what is written.
	// It is no node if that was in a variable.
	Node xmldoc.Node
	// Value is cut to MaxValue bytes. HasValue is false for a link whose source is absent, or that carries no value.
	Value    string
	HasValue bool
	// Inputs are the steps whose results this one used.
	Inputs []*Step
	// Within is the innermost condition, loop or link around the step, or nil.
	Within         *Step
	Position, Size int
	// Names are local names of elements, @name for attributes, text() for text, and * for what only a run would tell.
	Names []string
	// Start and End are where what was written lies in a result whose method is text or html.
	Start, End int
}

// MaxValue is the length beyond which a step's value is cut.
const MaxValue = 4096

// Turns returns the turns of the loops around a step, outermost first.
func (s *Step) Turns() []*Step {
	var turns []*Step
	for around := s.Within; around != nil; around = around.Within {
		if around.Action == Turned {
			turns = append(turns, around)
		}
	}
	slices.Reverse(turns)
	return turns
}

// Trace is the record of one run. Its nodes are valid as long as that run's input and result are.
type Trace struct {
	// Steps are in the order in which they ended, so each comes after its inputs and what it is within.
	Steps []*Step
	// Written holds the steps that wrote each node of the result or its text, or left something out of it.
	// A result that is text or HTML has one node, its document.
	Written map[xmldoc.Node][]*Step
}
