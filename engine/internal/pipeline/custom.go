package pipeline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// CustomStep is a step written in Go. It is lent a message and returns the bodies and properties of its results.
type CustomStep func(*Record) ([]Record, error)

func (c *compiler) compileCustom(name string, stage *Stage) (step, error) {
	stage.Kind, stage.Label = "use", name
	if c.Steps[name] == nil {
		return nil, notRegistered("step", name)
	}
	c.catalog.MarkAllRead()
	return c.Steps[name], nil
}

func (s CustomStep) bind(l *lane, stage int, next handler) handler {
	var (
		tree xmldoc.Tree
		part Message
	)
	return func(m *Message) error {
		results, err := s(&Record{Seq: m.Seq, Status: Delivered, Type: m.Type(), Body: m.AppendBody(nil), Properties: m.Properties.Agreed(), Group: m.Group})
		if err != nil {
			return l.fail(stage, m, diag.Errorf("custom-step", "%s", diag.Value(err.Error())))
		}
		for i, result := range results {
			tree.Reset()
			document, err := xmldoc.ParseText(&tree, string(result.Body))
			if err != nil {
				return l.fail(stage, m, diag.Errorf("custom-step", "a result of the custom step is not XML: %s", diag.From(err)[0].Statement()))
			}
			m.derive(&part, document, i).Properties = append(property.List(nil), result.Properties...)
			if err := next(&part); err != nil {
				return err
			}
		}
		return nil
	}
}
