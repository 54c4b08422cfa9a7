// Package call runs pipelines and maps on owned messages, one call at a time, as an application needs them.
//
// It has no logic of its own. Each pipeline becomes a receive port or a send port, and each map a step, exactly as in
// a plain workspace. They are compiled when first called, so what cannot be loaded fails only its callers, with a host.Lack.
package call

import (
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Caller serves one run, on one goroutine. Its loader must have an Application.
type Caller struct {
	loader *load.Loader
	// owner is the application's run. It hears every warning; errors are returned instead.
	owner *lane.Run
	// checkMemory is asked for each message that a pipeline gives or refuses.
	checkMemory func() error
	// lane is for maps and promotion.
	lane *lane.Lane
	// lent is the message at hand. Its number counts the calls, and a map's GUIDs are made from that.
	lent message.Lent

	receivers     cache[receiverKey, *receive.Port]
	sendPipelines cache[*components.Use, *sendPipeline]
	senders       cache[senderKey, *sender]
	mappers       cache[string, *step.Mapper]
	promoters     cache[*schema.Element, *promote.Promoter]
	portMaps      map[string]*portMaps
	setups        receive.Setups
	untyped       *promote.Promoter
	// disassembling is the call of a receive pipeline that is in progress, or nil.
	disassembling *disassembling
	// interchanges counts those calls.
	interchanges int

	// results are those of the latest Transform, and resultMemory is where their bodies are.
	results      []message.Part
	resultMemory message.Compactor
}

// New returns a caller that shares the clock, the seed and the static fields of a run.
func New(loader *load.Loader, owner *lane.Run, checkMemory func() error) *Caller {
	// Any property may be read by an orchestration.
	loader.Catalog.MarkAllRead()
	c := &Caller{loader: loader, owner: owner, checkMemory: checkMemory, portMaps: map[string]*portMaps{}, setups: receive.Setups{}}
	c.lane = c.newRun(outcome.Sink{Report: c.warn}).New()
	c.untyped = new(promote.Types).Bind(c.lane)
	return c
}

// newRun returns a run like the owner, with a sink of its own.
func (c *Caller) newRun(sink outcome.Sink) *lane.Run {
	options := c.owner.Options
	sink.Interrupt = options.Sink.Interrupt
	sink.Scripts = options.Sink.Scripts
	options.Sink = sink
	run := lane.NewRun(options)
	// A fix is tried, and applied, on the keys of a plain workspace.
	run.TryFix = func(d *diag.Diagnostic, _ *diag.Source, _ *interchange.Batch) { d.Fix = nil }
	return run
}

func (c *Caller) warn(d *diag.Diagnostic) {
	c.owner.HasSensitive = c.loader.Catalog.HasSensitive()
	c.owner.Note(d)
}

// cache keeps what has been compiled, or why it could not be.
type cache[K comparable, V any] map[K]compiled[V]

type compiled[V any] struct {
	value V
	err   error
}

func (from *cache[K, V]) get(c *Caller, key K, compile func() (V, error)) (V, error) {
	if known, isKnown := (*from)[key]; isKnown {
		return known.value, known.err
	}
	value, err := compile()
	err = c.afterLoading(err)
	if *from == nil {
		*from = cache[K, V]{}
	}
	(*from)[key] = compiled[V]{value, err}
	return value, err
}

// afterLoading reports the loader's warnings, and makes a lack of its error.
func (c *Caller) afterLoading(err error) error {
	for _, warning := range c.loader.Warnings {
		c.warn(warning)
	}
	c.loader.Warnings = nil
	c.owner.HasSensitive = c.loader.Catalog.HasSensitive()
	if err != nil {
		return host.Lack{List: diag.From(err)}
	}
	return nil
}

// lend returns a document and a copy of a context as the stages take them. It lasts until the next call.
func (c *Caller) lend(document xmldoc.Node, context property.Layers) *message.Lent {
	c.lent = message.Lent{Seq: c.lent.Seq + 1, Document: document, Properties: context.Into(c.lent.Properties)}
	return &c.lent
}

// settle ends a call on a lane: its events are carried out unless it has failed, and its warnings are reported.
func settle(l *lane.Lane, err error) error {
	defer l.Reset()
	if err != nil {
		l.Rewind(lane.Mark{})
	}
	l.ReportWarnings()
	if failure := l.Commit(); err == nil {
		return failure
	}
	return err
}

// Promote gives a context the type of a document, and the fields that its schema promotes.
func (c *Caller) Promote(document xmldoc.Node, context property.List) (property.List, error) {
	root := document.FirstElement()
	if !root.Valid() {
		return context, nil
	}
	if err := c.brokenSchemaOf(root); err != nil {
		return nil, err
	}
	promoter := c.untyped
	if declared := c.loader.Application.RootOf(root.Name().ID); declared != nil {
		var err error
		if promoter, err = c.promoters.get(c, declared, func() (*promote.Promoter, error) { return c.newPromoter(declared) }); err != nil {
			return nil, err
		}
	}
	m := message.Lent{Document: document, Properties: context}
	err := promoter.Promote(&m, property.FromBody)
	return m.Properties, err
}

func (c *Caller) newPromoter(root *schema.Element) (*promote.Promoter, error) {
	types, err := promote.Compile(c.loader.Catalog, []*schema.Element{root}, false)
	if err != nil {
		return nil, err
	}
	return types.Bind(c.lane), nil
}

// brokenSchemaOf returns a lack if the schema for a root element is in the source, but does not load.
func (c *Caller) brokenSchemaOf(root xmldoc.Node) error {
	if err := c.loader.Application.Broken(root.Name().ID); err != nil {
		return host.Lack{List: diag.From(err)}
	}
	return nil
}
