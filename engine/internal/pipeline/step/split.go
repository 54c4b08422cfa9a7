package step

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// split makes a message of each element that a path selects.
type split struct {
	stage *stage.Stage
	path  *xpath.Expr
}

// CompileSplit compiles the split of a stage.
func CompileSplit(l *load.Loader, at *stage.Stage) (Action, error) {
	path, err := l.XPath(at.Step.Split.XPath)
	if err == nil && !path.IsNodeSet() {
		err = load.Invalid("a split's xpath must select elements")
	}
	return &split{at, path}, l.Blame(err, at.Key("split.xpath"))
}

func (s *split) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	var (
		selected []xmldoc.Node
		tree     xmldoc.Tree
		part     message.Lent
	)
	return func(m *message.Lent) (err error) {
		if selected, err = s.selectElements(l, m, selected[:0]); err != nil {
			return l.Fail(s.stage, m, err)
		}
		var pace memory.Pace
		for i, element := range selected {
			pace.Step()
			// Each part fails alone or with the interchange, and no earlier stage has more to do for such a message.
			if m.Free != nil && !l.CommitEarly() {
				return nil
			}
			tree.Reset()
			m.Derive(&part, tree.CopyDocument(element, nil), i)
			part.MarkAsPart()
			if m.Located {
				part.Located = true
				part.Span = element.Span()
			}
			if err := l.SendPart(&part, next); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *split) selectElements(l *lane.Lane, m *message.Lent, into []xmldoc.Node) ([]xmldoc.Node, error) {
	if m.Form == message.Bytes {
		return nil, message.NotXML()
	}
	text := s.stage.Step.Split.XPath
	selected, err := s.path.Select(&l.XPath, m.Document, into)
	if err != nil {
		return nil, err
	}
	if len(selected) == 0 {
		return nil, diag.Errorf("nothing-selected", "the split %s selects nothing, which would lose the message", text).
			Hintf("%s", s.path.ExplainEmpty(m.Document))
	}
	for _, node := range selected {
		if node.Kind() != xmldoc.Element {
			return nil, diag.Errorf("nothing-selected", "the split %s selects something other than an element, which cannot be a message", text)
		}
	}
	return selected, nil
}
