package envelope

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func (p *parser) splitRoot(document, root xmldoc.Node) (err error) {
	if p.split == nil {
		if p.split, err = p.compileSplit(root.LookupPrefix); err != nil {
			return diag.Errorf("undeclared-prefix", "%s", diag.From(err)[0].Statement()).At(root.Span()).
				Hintf("a prefix in the XPath must be declared on the root element or under namespaces in debatch.yaml; or write *[local-name()='…']")
		}
	}
	if p.split.steps != nil {
		return p.splitElement(document, root, beforeRoot)
	}
	if err := p.reader.Finish(&p.window.Tree); err != nil {
		return err
	}
	p.window.Tree.Close()
	if p.found, err = p.split.selectIn(&p.xpath, document, p.found[:0]); err != nil {
		return err
	}
	return p.addCopies(root)
}

// splitElement takes an element whose start tag was just read: whole if it may be a message, else as a level.
func (p *parser) splitElement(document, element xmldoc.Node, from progress) (err error) {
	next, undecided := p.split.advance(from, element.Name())
	if next&p.split.selected() == 0 && undecided == 0 {
		p.push(element, next)
		return nil
	}
	if err := p.readWhole(); err != nil {
		return err
	}
	p.message = element.Name()
	// The element is the only message unless a predicate has yet to decide, or the path can also match inside it.
	if next != p.split.selected() || undecided != 0 {
		if p.found, err = p.split.collect(&p.xpath, from, element, p.found[:0]); err != nil {
			return err
		}
		if len(p.found) != 1 || p.found[0] != element {
			p.window.Tree.Close()
			return p.addCopies(element)
		}
	}
	p.matched, p.sample = true, ""
	p.addBody(document, element, p.within(len(p.levels)), false)
	if len(p.levels) == 0 {
		p.window.Items[len(p.window.Items)-1].Span.Start = 0
	}
	return nil
}

// Messages that lie inside each other repeat their text. They may come to this many times the
// element that they were found in, and a fixed amount more.
const (
	maxRepetition     = 8
	repetitionAllowed = 16 << 20
)

// addCopies makes a message of each element that was found in one read whole.
func (p *parser) addCopies(whole xmldoc.Node) error {
	t, contexts := &p.window.Tree, map[xmldoc.Node]*interchange.Context{}
	budget := repetitionAllowed + maxRepetition*(whole.Span().End-whole.Span().Start)
	for _, element := range p.found {
		budget -= element.Span().End - element.Span().Start
		if budget < 0 {
			return diag.Errorf("message-too-large", "the selected elements lie inside each other, and come to more than %d times the input", maxRepetition).
				At(element.Span()).Hintf("select only the outermost or the innermost, as in //Item[not(.//Item)]")
		}
		preservesSpace := false
		for n := element.Parent(); n.Valid(); n = n.Parent() {
			preservesSpace = preservesSpace || n.PreservesSpace()
		}
		document := t.OpenDocument()
		p.addBody(document, t.Copy(element), p.contextOf(element.Parent(), contexts), preservesSpace)
		p.matched, p.sample = true, ""
	}
	return nil
}

// contextOf returns the context of the children of a node that was read whole.
func (p *parser) contextOf(n xmldoc.Node, known map[xmldoc.Node]*interchange.Context) *interchange.Context {
	if n.Kind() == xmldoc.Document {
		return p.within(len(p.levels))
	}
	if known[n] == nil {
		parent, span := p.contextOf(n.Parent(), known), n.Span()
		end := span.Start + startTagLength(p.window.Text[span.Start:span.End])
		if parent == nil {
			span.Start = 0
		}
		known[n] = newContext(parent, p.window.Text[span.Start:end], n.Name())
	}
	return known[n]
}

func startTagLength(element string) int {
	var quote byte
	for i := range len(element) {
		switch b := element[i]; {
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case b == '>':
			return i + 1
		}
	}
	return len(element)
}
