package pipeline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// splitStep makes a message of each element that a path selects.
type splitStep struct {
	text string
	path *xpath.Expr
}

func (c *compiler) compileSplit(s *workspace.Split, stage *Stage) (step, error) {
	stage.Kind, stage.Label = "split", s.XPath
	path, err := c.compileXPath(s.XPath)
	if err == nil && !path.IsNodeSet() {
		err = invalid("a split's xpath must select elements")
	}
	return &splitStep{s.XPath, path}, c.config.Blame(err, stage.Key+".split.xpath")
}

func (s *splitStep) bind(l *lane, stage int, next handler) handler {
	var (
		selected []xmldoc.Node
		tree     xmldoc.Tree
		part     Message
	)
	return func(m *Message) (err error) {
		if selected, err = s.selectElements(l, m, selected[:0]); err != nil {
			return l.fail(stage, m, err)
		}
		for i, element := range selected {
			tree.Reset()
			m.derive(&part, tree.CopyDocument(element, nil), i).markAsPart()
			part.located = m.located
			if m.located {
				part.Span = element.Span()
			}
			if err := l.sendPart(&part, next); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *splitStep) selectElements(l *lane, m *Message, into []xmldoc.Node) ([]xmldoc.Node, error) {
	selected, err := s.path.Select(&l.xpath, m.Document, into)
	if err != nil {
		return nil, err
	}
	if len(selected) == 0 {
		return nil, diag.Errorf("nothing-selected", "the split %s selects nothing, which would lose the message", s.text).Hintf("%s", s.path.ExplainEmpty(m.Document))
	}
	for _, node := range selected {
		if node.Kind() != xmldoc.Element {
			return nil, diag.Errorf("nothing-selected", "the split %s selects something other than an element, which cannot be a message", s.text)
		}
	}
	return selected, nil
}
