package promote

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
)

// Validators are the XML validators of a receive or send pipeline.
type Validators []validator

// validator has schemas of its own, and its own idea of what a bad message costs.
type validator struct {
	types *Types
	cost  lane.Cost
}

// CompileValidators compiles those of a stage's pipeline. One that names no schemas takes those at hand, then the deployed ones.
func CompileValidators(l *load.Loader, at *stage.Stage, btp *components.Pipeline, atHand []*schema.Element) (Validators, error) {
	var all Validators
	for _, component := range btp.Validators {
		roots, err := l.Roots(btp.Path, component.Schema, at.Key("pipeline"))
		if err != nil {
			return nil, err
		}
		v := validator{types: newTypes(roots, true)}
		if len(component.Schema) == 0 {
			found := l.DeployedAround(btp.Path)
			for _, root := range atHand {
				delete(found.Ambiguous, root.Name.ID)
			}
			v.types = newTypes(slices.Concat(atHand, found.Documents, found.Envelopes), true)
			v.types.Ambiguous = found.Ambiguous
		}
		switch {
		case component.Recoverable || l.Config.Receive.Recoverable:
			v.cost = lane.OnlyItself
		case !btp.IsSend:
			v.cost = lane.TheInterchange
		}
		all = append(all, v)
	}
	return all, nil
}

// Isolate reports whether some validator suspends a bad message alone.
func (all Validators) Isolate() bool {
	return slices.ContainsFunc(all, func(v validator) bool { return v.cost == lane.OnlyItself })
}

// Bind returns what validates messages on one lane, and tells the lane what a failure costs. It is nil if there are no validators.
func (all Validators) Bind(l *lane.Lane) lane.Handler {
	if len(all) == 0 {
		return nil
	}
	checkers := make([]*Promoter, len(all))
	for i, v := range all {
		checkers[i] = v.types.Bind(l)
	}
	return func(m *message.Lent) error {
		root, err := m.Root()
		if err != nil {
			return err
		}
		for i, checker := range checkers {
			if err := checker.Check(root); err != nil {
				l.Cost = all[i].cost
				return err
			}
		}
		return nil
	}
}
