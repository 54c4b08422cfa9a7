package pipeline

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/workspace"
)

// validator is the XML validator of a receive or send pipeline. It has schemas of its own, and its own idea of what a bad message costs.
type validator struct {
	types *messageTypes
	cost  failureCost
}

// failureCost says what one failure takes with it.
type failureCost uint8

const (
	// costsAsUsual leaves it to the receive port's recoverable setting.
	costsAsUsual failureCost = iota
	costsOnlyItself
	costsTheInterchange
)

// compileValidators compiles a pipeline's validators. One that names no schemas takes those at hand, then the deployed ones.
func (c *compiler) compileValidators(btp *workspace.Pipeline, atHand []*schema.Element, allRecoverable bool, key string) ([]*validator, error) {
	var validators []*validator
	for _, component := range btp.Validators {
		roots, err := c.allRoots(btp.Path, component.Schema, key)
		if err != nil {
			return nil, err
		}
		v := &validator{types: newMessageTypes(roots, true)}
		if len(component.Schema) == 0 {
			found := c.deployedAround(btp.Path)
			for _, root := range atHand {
				delete(found.ambiguous, root.Name.ID)
			}
			v.types = newMessageTypes(slices.Concat(atHand, found.documents, found.envelopes), true)
			v.types.ambiguous = found.ambiguous
		}
		switch {
		case component.Recoverable || allRecoverable:
			v.cost = costsOnlyItself
		case !btp.IsSend:
			v.cost = costsTheInterchange
		}
		validators = append(validators, v)
	}
	return validators, nil
}

// validating is a pipeline's validators on one lane.
type validating struct {
	lane       *lane
	validators []*validator
	checkers   []*promoter
}

func (l *lane) newValidating(validators []*validator) *validating {
	if len(validators) == 0 {
		return nil
	}
	v := &validating{lane: l, validators: validators}
	for _, each := range validators {
		v.checkers = append(v.checkers, l.newPromoter(each.types))
	}
	return v
}

// check validates a message, and tells the lane what a failure costs.
func (v *validating) check(m *Message) error {
	root, err := m.root()
	if err != nil {
		return err
	}
	for i, checker := range v.checkers {
		if err := checker.check(root); err != nil {
			v.lane.failureCost = v.validators[i].cost
			return err
		}
	}
	return nil
}
