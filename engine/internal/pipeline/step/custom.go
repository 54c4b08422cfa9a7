package step

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// custom is a step written in Go.
type custom struct {
	stage *stage.Stage
	apply load.CustomStep
}

// CompileCustom finds the step that a stage uses.
func CompileCustom(l *load.Loader, at *stage.Stage) (Action, error) {
	apply := l.Steps[at.Step.Use]
	if apply == nil {
		return nil, load.NotRegistered("step", at.Step.Use)
	}
	l.Catalog.MarkAllRead()
	return &custom{at, apply}, nil
}

func (c *custom) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	var (
		tree xmldoc.Tree
		part message.Lent
	)
	return func(m *message.Lent) error {
		results, err := c.apply(&outcome.Record{
			Seq:        m.Seq,
			Status:     outcome.Delivered,
			Type:       m.Type(),
			Body:       m.AppendBody(nil),
			Properties: m.Properties.Agreed(),
			Group:      m.Group,
		})
		if err != nil {
			return l.Fail(c.stage, m, diag.Errorf("custom-step", "%s", diag.Value(err.Error())))
		}
		m.Discard()
		if len(results) == 0 {
			// The message ends here, and its warnings must not go to the next.
			l.ReportWarnings()
		}
		for i, result := range results {
			tree.Reset()
			document, err := result.Part("").Document(&tree)
			if err != nil {
				return l.Fail(c.stage, m, diag.Errorf("custom-step", "a result of the custom step is not XML: %s", diag.From(err)[0].Statement()))
			}
			m.Derive(&part, document, i)
			part.Properties = result.Context
			if err := next(&part); err != nil {
				return err
			}
		}
		return nil
	}
}
