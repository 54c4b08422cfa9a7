// Package shapes gives an orchestration as its designer draws it: a tree of named shapes.
//
// The XLANG/s text decides the tree, since that is what runs. The designer's data adds names, and the IDs of branches.
// Trace events name a shape by the ID that it has here.
package shapes

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// Kind is a kind of shape.
type Kind string

// The kinds.
const (
	Receive    Kind = "receive"
	Send       Kind = "send"
	Expression Kind = "expression"
	Rules      Kind = "rules"
	Assignment Kind = "assignment"
	Transform  Kind = "transform"
	Delay      Kind = "delay"
	Call       Kind = "call"
	Start      Kind = "start"
	Throw      Kind = "throw"
	Compensate Kind = "compensate"
	Suspend    Kind = "suspend"
	Terminate  Kind = "terminate"

	// Construct, Loop and Scope hold shapes in order. Those of a Scope end with any Catch and Compensation.
	Construct    Kind = "construct"
	Loop         Kind = "loop"
	Scope        Kind = "scope"
	Catch        Kind = "catch"
	Compensation Kind = "compensation"

	// Decide, Listen and Parallel hold only branches. The last of a Decide is its else, and the first shape in one of
	// a Listen is the receive or the delay that it waits for.
	Decide   Kind = "decide"
	Listen   Kind = "listen"
	Parallel Kind = "parallel"
	Branch   Kind = "branch"
)

// Shape is one shape, or one branch.
type Shape struct {
	// ID is the designer's OID. Where there is none it is made up, and is still unique in its file.
	ID   string
	Kind Kind
	Name string
	// Detail is its code, condition, filter, map, orchestration, exception type or kind of transaction.
	Detail string
	// Port and Operation are those of a send or a receive.
	Port, Operation string
	// Messages are those that it sends, receives or constructs.
	Messages  []string
	Activates bool
	// Span is where it starts in the text of the .odx.
	Span     diag.Span
	Children []*Shape
}

// Walk calls visit for some shapes and all inside them, in the order of the text.
func Walk(list []*Shape, visit func(*Shape)) {
	for _, shape := range list {
		visit(shape)
		Walk(shape.Children, visit)
	}
}

// Outline is the drawing of one orchestration.
type Outline struct {
	// Name is Module.Service.
	Name   string
	Source *diag.Source
	Shapes []*Shape
	// Variables are the orchestration's parameters, ports, messages, correlation sets and variables, without those of inner scopes.
	Variables []*syntax.Variable

	starts map[*syntax.Shape]*Shape
}

// At returns the shape that starts with a statement, a handler or a compensation block.
// It returns nil for a statement that only continues a shape, as the second line of an expression does.
func (o *Outline) At(place *syntax.Shape) *Shape { return o.starts[place] }
