package xslt

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type sortKey struct{ value, dataType, order, caseOrder, language expression }

// sortValue is a node's key. Of its two parts, the data type leaves one zero.
type sortValue struct {
	text   string
	number float64
}

// sortBuffers are kept from one sort to the next, unless they are large.
type sortBuffers struct {
	values []sortValue
	order  []int32
	sorted []xmldoc.Node
}

func (c *compiler) sortKeys(elements []element) (keys []sortKey) {
	for _, e := range elements {
		c.check(e)
		keys = append(keys, sortKey{
			value:     c.expression(e, "select", "."),
			dataType:  c.choice(e, "data-type", "text", "number"),
			order:     c.choice(e, "order", "ascending", "descending"),
			caseOrder: c.choice(e, "case-order", "lower-first", "upper-first"),
			language:  c.optionalTemplate(e, "lang", ""),
		})
	}
	return keys
}

func checkChoice(value, usual, other string) error {
	if value != usual && value != other && !strings.Contains(value, ":") {
		return invalid("xsl:sort takes %s or %s here, not %.40q", usual, other, diag.Value(value))
	}
	return nil
}

// choice compiles an attribute that has one of two values.
func (c *compiler) choice(e element, local, usual, other string) expression {
	value := c.optionalTemplate(e, local, usual)
	if text, fixed := value.Constant(); fixed {
		c.reportAttr(e, e.attr(local), checkChoice(text, usual, other))
	}
	return value
}

func (r *Runner) chooses(e expression, n xmldoc.Node, usual, other string) bool {
	value := r.stringOf(e, n)
	if err := checkChoice(value, usual, other); err != nil {
		r.Fail(err)
	}
	return value == other
}

// selectSorted returns the selected nodes, which the caller releases. Each key is evaluated once for each node, into a
// table with a row for each node. It is the rows' indexes that are sorted, and they break ties, so the sort is stable.
func (r *Runner) selectSorted(selection expression, keys []sortKey, n xmldoc.Node) []xmldoc.Node {
	r.site = selection.site
	mark := r.Mark()
	nodes := selection.AsNodes(&r.Context, n)
	if len(keys) == 0 || len(nodes) < 2 {
		return nodes
	}
	// A key may evaluate a global variable that sorts, so the buffers are taken out of the runner.
	buffers := r.sorting
	r.sorting = sortBuffers{}
	size, width := len(nodes), len(keys)
	if more := size*width - cap(buffers.values); more > 0 {
		r.Charge(more * nodeBytes / 2)
	}
	values := memory.Grow(buffers.values[:0], size*width)[:size*width]
	signs := make([]int, 0, 4)
	for k := range keys {
		sign := 1
		if r.chooses(keys[k].order, n, "ascending", "descending") {
			sign = -1
		}
		signs = append(signs, sign)
		r.evaluateKey(&keys[k], n, nodes, values[k:], width)
	}
	order := memory.Grow(buffers.order[:0], size)
	for i := range size {
		order = append(order, int32(i))
	}
	r.Spend(size * bits.Len(uint(size)))
	slices.SortFunc(order, func(i, j int32) int {
		for k, sign := range signs {
			a, b := &values[int(i)*width+k], &values[int(j)*width+k]
			// cmp.Compare puts NaN first, as XSLT does.
			if difference := strings.Compare(a.text, b.text) + cmp.Compare(a.number, b.number); difference != 0 {
				return sign * difference
			}
		}
		return int(i - j)
	})
	sorted := memory.Grow(buffers.sorted[:0], size)
	for _, i := range order {
		sorted = append(sorted, nodes[i])
	}
	r.Release(mark)
	r.Push(sorted...)
	if !memory.IsLarge(values) {
		r.sorting = sortBuffers{values, order, sorted}
	}
	return r.Since(mark)
}

// evaluateKey stores the key of each node in every stride-th value.
func (r *Runner) evaluateKey(key *sortKey, n xmldoc.Node, nodes []xmldoc.Node, values []sortValue, stride int) {
	isNumber := r.chooses(key.dataType, n, "text", "number")
	order := dotnet.NewCollation(r.stringOf(key.language, n))
	order.UpperFirst = r.chooses(key.caseOrder, n, "lower-first", "upper-first")
	outer := r.refocus(n)
	r.Size = len(nodes)
	r.site = key.value.site
	for i, each := range nodes {
		r.Position = i + 1
		r.current = each
		r.Spend(2)
		if isNumber {
			values[i*stride] = sortValue{number: key.value.AsNumber(&r.Context, each)}
			continue
		}
		text := key.value.AsString(&r.Context, each)
		r.Spend(len(text))
		r.scratch = order.AppendKey(r.scratch[:0], text)
		values[i*stride] = sortValue{text: r.Keep(r.scratch)}
	}
	r.restore(outer)
}
