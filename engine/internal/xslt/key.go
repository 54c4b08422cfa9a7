package xslt

import (
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// key is all the xsl:key elements of one name.
type key struct {
	name        string
	definitions []keyDefinition
	uses        xpath.Uses
	kinds       uint8
}

type keyDefinition struct {
	match []xpath.Pattern
	use   expression
}

type indexName struct {
	key      *key
	document xmldoc.Node
}

func (c *compiler) declareKey(e element) func() {
	name := c.nameIn(e, "name")
	if c.keys[name.ID] == nil {
		c.keys[name.ID] = &key{name: name.Qualified}
	}
	return func() {
		c.frame = frame{}
		k := c.keys[name.ID]
		definition := keyDefinition{c.patterns(e, "match"), c.expression(e, "use", ".")}
		k.definitions = append(k.definitions, definition)
		k.uses |= definition.use.Uses
		for _, pattern := range definition.match {
			k.uses |= pattern.Uses
			k.kinds |= pattern.Kinds
		}
	}
}

func (c *compiler) keyCall(e element, args []*xpath.Expr) (xpath.Expr, error) {
	find, err := named(e, args[0], func(name *xmldoc.Name) (*key, error) {
		if k := c.keys[name.ID]; k != nil {
			return k, nil
		}
		var known []string
		for _, other := range c.keys {
			known = append(known, other.name)
		}
		return nil, suggest(invalid("there is no xsl:key named %s", name.Qualified), name.Qualified, known)
	})
	wanted := args[1].AsValue
	indexOf := (*Runner).indexOf
	if c.isTracing() {
		indexOf = (*Runner).watchedIndexOf
	}
	return xpath.Expr{Type: xpath.NodeSet, Uses: xpath.UsesNode | xpath.UsesState, AsNodes: func(c *xpath.Context, n xmldoc.Node) []xmldoc.Node {
		index := indexOf(runnerOf(c), find(c, n), c.Root(n))
		value := wanted(c, n)
		if value.Type != xpath.NodeSet || len(value.Nodes) == 1 {
			return index.find(value.AsString(c))
		}
		mark, seen := c.Mark(), map[string]bool{}
		for text := range value.Strings(c) {
			c.Spend(2)
			if !seen[text] {
				seen[text] = true
				c.Push(index.find(text)...)
			}
		}
		return c.Sorted(mark)
	}}, err
}

func (r *Runner) indexOf(k *key, document xmldoc.Node) *keyIndex {
	indexes, name := r.indexes, indexName{k, document}
	// A lookup table that document() reads is indexed once, not for each message.
	if k.uses&(xpath.UsesState|xpath.UsesEffects) == 0 && document.Tree() != r.document.Tree() && r.paths[document.Tree()] != "" {
		indexes = r.lastingIndexes
	}
	index, known := indexes[name]
	if !known {
		// An index is nil while it is being built.
		indexes[name] = nil
		index = r.buildIndex(k, document)
		indexes[name] = index
	}
	if index == nil {
		r.Fail(failed("the key %s is defined by way of itself", k.name))
	}
	return index
}

// buildIndex walks a whole document once, and files each node that matches under each of its values, in document order.
func (r *Runner) buildIndex(k *key, document xmldoc.Node) *keyIndex {
	filing, outer := newKeyFiling(), r.refocus(document)
	r.descend(unwindHeight / 4)
	add := func(n xmldoc.Node) {
		r.Spend(1)
		if k.kinds&(1<<n.Kind()) == 0 {
			return
		}
		for _, d := range k.definitions {
			r.current, r.site = n, d.use.site
			if !r.matchesAny(d.match, n) {
				continue
			}
			mark := r.Mark()
			value := d.use.AsValue(&r.Context, n)
			if r.watcher != nil {
				r.watcher.readAll(value.Nodes)
			}
			for text := range value.Strings(&r.Context) {
				isNew := filing.add(text, n)
				if isNew {
					r.Spend(4)
					r.Charge(nodeBytes)
				}
			}
			r.Release(mark)
		}
	}
	add(document)
	walk(document, func(n xmldoc.Node) {
		add(n)
		if k.kinds&(1<<xmldoc.Attribute) != 0 {
			for attribute := range n.Attributes() {
				add(attribute)
			}
		}
	}, nil)
	r.ascend(unwindHeight / 4)
	r.restore(outer)
	return filing.index()
}
