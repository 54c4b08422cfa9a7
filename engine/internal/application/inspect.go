package application

import (
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/workspace"
)

// NewLoader returns a loader that finds pipelines and maps as a run does, for checking them without one.
func (p *Plan) NewLoader() *load.Loader {
	loader, _ := pipeline.NewLoader(&p.config, p.options) // Compile has checked the clock.
	loader.Application = p.Catalogue
	loader.Catalog.Resolve = p.propertyNamed
	return loader
}

// PredicateOf returns the subscription that a run makes of a port's filter.
func (p *Plan) PredicateOf(filter bindings.Filter) property.Predicate { return p.predicateOf(filter) }

// Absent returns the orchestrations that the bindings name and the source lacks.
func (p *Plan) Absent() []string { return p.absent }

// WithInputs returns the plan as if its configuration had other inputs.
func (p *Plan) WithInputs(inputs []workspace.Arrival) *Plan {
	other := *p
	other.config.Inputs = inputs
	return &other
}
