package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
)

// A preset is a value that a target node has without a link: a constant of the map, or its schema's default
// or fixed value. GenerateDefaultFixedNodes says which are written.

// presetOf returns the text that a node has when no link gives it any, or nil.
func (g *generator) presetOf(t *node) *string {
	switch {
	case g.setting("GenerateDefaultFixedNodes", "No"):
		return nil
	case t.constant != nil:
		return t.constant
	}
	return t.preset
}

// hasPresets reports whether a node is written for the sake of a preset at or below it.
func (g *generator) hasPresets(t *node) bool {
	has, known := g.presets[t]
	if !known {
		has = g.findPresets(t)
		g.presets[t] = has
	}
	return has
}

func (g *generator) findPresets(t *node) bool {
	switch {
	case g.setting("GenerateDefaultFixedNodes", "No"), g.overflows():
		return false
	case g.setting("GenerateDefaultFixedNodes", "RequiredDefaults") && t.optional && !t.linked:
		return false
	case g.presetOf(t) != nil:
		return true
	case t.equivalent != nil && g.hasPresets(t.equivalent):
		return true
	case t.kind == variantNode && !t.linked:
		return false
	case t.kind == elementNode && !t.linked && (t.recurs() || !g.typeHasPresets(t.typ)):
		return false
	}
	// The cases above keep this search out of recursive types, and out of types that have no preset.
	return slices.ContainsFunc(t.childNodes(), g.hasPresets)
}

// typeHasPresets saves walking the parts of a large schema that have none.
func (g *generator) typeHasPresets(start *schema.Type) bool {
	has, known := g.presetTypes[start]
	if known {
		return has
	}
	for t := range typesBelow(start) {
		has = slices.ContainsFunc(t.Attributes, func(a *schema.Attribute) bool { return fixedOrDefault(a.Default, a.Fixed) != nil }) ||
			slices.ContainsFunc(elementsIn(t.Content), func(e *schema.Element) bool { return fixedOrDefault(e.Default, e.Fixed) != nil })
		if has {
			break
		}
	}
	g.presetTypes[start] = has
	return has
}
