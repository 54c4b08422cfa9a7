// Package step is what happens to messages between a receive port and the message box: maps, sets, splits and steps
// written in Go. Groups span messages, and have a package of their own.
package step

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
)

// Action is the work of one kind of step.
type Action interface {
	// Bind returns that work for one lane. It passes each result to next.
	Bind(l *lane.Lane, next lane.Handler) lane.Handler
}

// Chain is actions, one after another. An empty one costs nothing.
type Chain []Action

// Bind implements Action.
func (c Chain) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	for _, action := range slices.Backward(c) {
		next = action.Bind(l, next)
	}
	return next
}

// Step is what all kinds share: the when filter before the action, and the promotion of its results.
type Step struct {
	Stage *stage.Stage
	when  *property.Filter
	types *promote.Types
}

// Compile compiles the keys beside a step. In between, compileAction compiles its own, and may add to the stage's roots.
func Compile(l *load.Loader, at *stage.Stage, compileAction func() error) (_ *Step, err error) {
	given := at.Step
	if at.Kind == stage.Invalid {
		return nil, load.Invalid("a step is exactly one of map, set, group, split and use").Hintf(`start each step with "- "`)
	}
	if at.Kind == stage.Set && (given.Schema != nil || given.Validate) {
		return nil, load.Invalid("set makes no new message, so it takes no schema or validate")
	}
	s := &Step{Stage: at}
	if s.when, err = l.Filter(given.When, at.Key("when")); err != nil {
		return nil, err
	}
	if at.Roots, err = l.Roots(l.Config.Path, given.Schema, at.Key("schema")); err != nil {
		return nil, err
	}
	if err := compileAction(); err != nil {
		return nil, err
	}
	if given.Validate && len(at.Roots) == 0 {
		return nil, load.Invalid("validate needs a schema beside it")
	}
	s.types, err = promote.Compile(l.Catalog, at.Roots, given.Validate)
	if at.Kind == stage.Group && given.Group.Separate {
		// Its messages are those of the stages before. Promoting them again would undo a set.
		at.Roots = append(at.Roots, at.UpstreamRoots()...)
	}
	return s, err
}

// NeedsTrees reports whether the step promotes or validates its results.
func (s *Step) NeedsTrees() bool { return !s.types.IsEmpty() }

// Bind returns the whole step for one lane.
func (s *Step) Bind(l *lane.Lane, action Action, next lane.Handler) lane.Handler {
	apply := action.Bind(l, s.Results(l, next))
	if s.when == nil {
		return apply
	}
	return func(m *message.Lent) error {
		matches, err := s.when.Matches(&l.Filtering, m.Properties)
		if err != nil {
			return l.Fail(s.Stage, m, err)
		}
		if matches {
			return apply(m)
		}
		l.ObserveSkipped(s.Stage, m)
		return next(m)
	}
}

// Results returns what promotes the action's results and passes them on.
func (s *Step) Results(l *lane.Lane, next lane.Handler) lane.Handler {
	promoter := s.types.Bind(l)
	makesMessages := s.Stage.Kind != stage.Set
	origin := property.FromBody
	if s.Stage.Kind == stage.Map {
		origin = property.FromMap
	}
	return func(m *message.Lent) error {
		if makesMessages && m.Spooled == nil {
			if err := promoter.Promote(m, origin); err != nil {
				return l.Fail(s.Stage, m, err)
			}
		}
		l.Observe(s.Stage, m)
		return next(m)
	}
}
