package coverage

import (
	"cmp"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/xlang/shapes"
)

// The kinds of item in an orchestration. A branch is one of a decision or a listen, an exception handler or a compensation block.
const (
	shapeKind  = "shape"
	branchKind = "branch"
)

// Orchestration is the tally of one orchestration's shapes. The zero value counts nothing.
type Orchestration struct {
	tally *Tally
	// items has those of its file by their IDs.
	items map[string]*Item
}

// CountShapes lists the shapes and branches of an orchestration, with those of any other in its file.
func (t *Tally) CountShapes(outline *shapes.Outline) Orchestration {
	t.lock.Lock()
	defer t.lock.Unlock()
	file := outline.Source.Name
	if t.shapesByFile == nil {
		t.shapesByFile = map[string]map[string]*Item{}
	}
	if t.shapesByFile[file] == nil {
		t.shapesByFile[file] = map[string]*Item{}
	}
	items := t.shapesByFile[file]
	add := func(kind, text string, shape *shapes.Shape) {
		if items[shape.ID] == nil {
			items[shape.ID] = &Item{Kind: kind, Text: text, File: file, Line: outline.Source.Locate(shape.Span).Line, ShapeID: shape.ID, order: len(items)}
		}
	}
	shapes.Walk(outline.Shapes, func(shape *shapes.Shape) {
		switch shape.Kind {
		case shapes.Branch:
			// Its parent has listed it, unless that is a parallel, whose branches always run.
		case shapes.Catch, shapes.Compensation:
			add(branchKind, labelOf(shape), shape)
		default:
			add(shapeKind, labelOf(shape), shape)
		}
		if shape.Kind == shapes.Decide || shape.Kind == shapes.Listen {
			for _, branch := range shape.Children {
				add(branchKind, branch.Name+", of "+labelOf(shape), branch)
			}
		}
	})
	return Orchestration{t, items}
}

func labelOf(shape *shapes.Shape) string {
	if shape.Name == "" || shape.Name == string(shape.Kind) {
		return string(shape.Kind)
	}
	return string(shape.Kind) + " " + shape.Name
}

// Reach notes that an instance has entered a shape, or taken a branch.
func (o Orchestration) Reach(id string) {
	if o.tally == nil {
		return
	}
	o.tally.lock.Lock()
	defer o.tally.lock.Unlock()
	if item := o.items[id]; item != nil {
		item.IsReached = true
	}
}

func ofShapes(file string, items map[string]*Item) *Map {
	m := &Map{File: file, Items: make([]Item, len(items))}
	inOrder := func(a, b *Item) int { return cmp.Or(a.Line-b.Line, a.order-b.order) }
	for i, item := range slices.SortedFunc(maps.Values(items), inOrder) {
		m.Items[i] = *item
		m.add(&m.Items[i])
	}
	return m
}
