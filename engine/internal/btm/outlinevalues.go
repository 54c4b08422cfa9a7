package btm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/outline"
)

// valueOutliner outlines the values of one scope. It may meet a faulty functoid, which the generator reports, and for which
// any value will do.
type valueOutliner struct {
	g   *generator
	out *outliner
	scope
	known map[*shape]*outline.Value
}

func (v valueOutliner) ofInput(in input) *outline.Value {
	if in.link == nil {
		return &outline.Value{Constant: &in.constant}
	}
	return v.ofLink(in.link)
}

func (v valueOutliner) ofLink(l *link) *outline.Value {
	value := &outline.Value{Constant: new("")}
	switch {
	case v.g.overflows():
	case l.fromShape != nil:
		value = v.ofShape(l.fromShape)
	case l.source != nil:
		value = &outline.Value{Source: &outline.Source{
			Path: l.source.outlined(), IsFirst: v.readsFirst(l.source), IsName: l.copies() == copyName, IsAllText: l.copies() == copyAllText,
			HoldsElements: slices.ContainsFunc(l.source.childNodes(), isContent),
		}}
		v.out.read(l.source, value.Source.IsAllText || l.toShape.is(functoid.MassCopy))
	}
	value.Labels = withLabel(value.Labels, l.element.AttrText("Label"))
	return value
}

func withLabel(labels []string, label string) []string {
	if strings.TrimSpace(label) == "" {
		return labels
	}
	return union(labels, []string{strings.TrimSpace(label)})
}

// readsFirst reports whether the path from the context node to a source descends through a node that repeats.
func (s scope) readsFirst(source *node) bool {
	return slices.ContainsFunc(source.lineage(), func(n *node) bool { return n.repeats && n.ordinal == 0 && !n.holds(s.at) })
}

func (v valueOutliner) ofShape(sh *shape) *outline.Value {
	if v.known[sh] == nil {
		v.known[sh] = v.describe(sh)
		v.known[sh].Labels = withLabel(v.known[sh].Labels, sh.element.AttrText("Label"))
	}
	return v.known[sh]
}

func (v valueOutliner) describe(sh *shape) *outline.Value {
	value := &outline.Value{Functoid: sh.kind, Name: sh.name(), Script: v.out.scripts[sh]}
	inputs := sh.inputs
	switch {
	case sh.is(functoid.TableExtractor):
		return v.ofCell(v.cellOf(sh))
	case sh.is(functoid.Cumulative):
		inputs = inputs[:min(len(inputs), 1)]
		if item, anchor := v.g.itemOf(sh), v.g.anchorOf(sh); item != nil && !item.holds(anchor) {
			value.Over = item.outlined()
			if anchor != nil {
				value.Within = anchor.outlined()
			}
			v = valueOutliner{v.g, v.out, v.inside(item), map[*shape]*outline.Value{}}
		}
	case sh.is(functoid.Iteration):
		// It counts in the innermost loop, whatever it is linked to.
		inputs = nil
		if len(v.open) > 0 && v.at.repeats {
			value.Over = v.at.outlined()
		}
	case sh.is(functoid.Index) && sh.first().node() != nil:
		levels := indexedLevels(sh)
		for _, level := range levels {
			value.Levels = append(value.Levels, level.outlined())
		}
	case sh.is(functoid.XPath):
		inputs = nil
		value.Expression = sh.expression()
	case sh.isWrittenIn(inlineXSLT):
		// Its links give it nothing but loops.
		inputs = nil
	}
	for _, in := range inputs {
		value.Inputs = append(value.Inputs, v.ofInput(in))
	}
	if sh.is(functoid.Compute) && v.g.checkArity(sh) {
		return folded(value)
	}
	return value
}

// folded returns the result of a functoid whose inputs are constants, as the stylesheet has it, or else the functoid.
func folded(value *outline.Value) *outline.Value {
	var operands []functoid.Operand
	for _, in := range value.Inputs {
		if in.Constant == nil {
			return value
		}
		operands = append(operands, functoid.Constant(*in.Constant))
	}
	if result, _ := value.Functoid.Plain(operands, false); result.Value != nil {
		return &outline.Value{Constant: result.Value}
	}
	return value
}

// cellOf returns the input that a Table Extractor gives in the present row.
func (v valueOutliner) cellOf(extractor *shape) input {
	r := v.rowOf(extractor.first().shape())
	if r == nil || len(extractor.inputs) < 2 {
		return input{}
	}
	column, _ := strconv.Atoi(strings.TrimSpace(extractor.inputs[1].constant))
	if column < 1 || column > len(r.cells) {
		return input{}
	}
	return r.cells[column-1]
}

// ofCell follows cellValue, which reads all the text of a record.
func (v valueOutliner) ofCell(cell input) *outline.Value {
	value := v.ofInput(cell)
	if source := cell.node(); source != nil && value.Source != nil && !value.Source.IsName && value.Source.HoldsElements {
		value.Source.IsAllText = true
		v.out.read(source, true)
	}
	return value
}

func isContent(n *node) bool { return n.kind != attributeNode }
