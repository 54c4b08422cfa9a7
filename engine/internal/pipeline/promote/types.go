// Package promote gives messages their type and their promoted properties, and validates them.
package promote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Types are the root elements that one stage knows, with their promotions.
type Types struct {
	// Ambiguous lists the schemas of each type that several describe.
	Ambiguous map[xmldoc.ID][]string
	// AllowsUnknown lets a type with no schema pass without validation.
	AllowsUnknown bool

	byRoot   map[xmldoc.ID]messageType
	validate bool
	// schemas serve the wildcards of each other.
	schemas []*schema.Schema
}

type messageType struct {
	root   *schema.Element
	fields property.Fields
}

// newTypes returns types that promote nothing. Of two roots with one name, the first counts.
func newTypes(roots []*schema.Element, validate bool) *Types {
	types := &Types{byRoot: map[xmldoc.ID]messageType{}, validate: validate, schemas: format.SchemasOf(roots)}
	for _, root := range slices.Backward(roots) {
		types.byRoot[root.Name.ID] = messageType{root: root}
	}
	return types
}

// Compile compiles the promotions of some roots, and adds their properties to the catalog.
func Compile(catalog *property.Catalog, roots []*schema.Element, validate bool) (*Types, error) {
	types := newTypes(roots, validate)
	for _, root := range roots {
		if types.byRoot[root.Name.ID].root != root {
			continue
		}
		fields, err := catalog.Fields(root)
		if err != nil {
			return nil, err
		}
		types.byRoot[root.Name.ID] = messageType{root, fields}
	}
	return types, nil
}

// IsEmpty reports whether no type is known.
func (t *Types) IsEmpty() bool { return len(t.byRoot) == 0 }

// Fields returns the promoted fields of a header or an envelope.
func (t *Types) Fields(root xmldoc.Node) (property.Fields, error) {
	return t.byRoot[root.Name().ID].fields, t.checkUnambiguous(root)
}

func (t *Types) checkUnambiguous(root xmldoc.Node) error {
	if len(t.Ambiguous) == 0 || t.Ambiguous[root.Name().ID] == nil {
		return nil
	}
	return diag.Errorf("message-type-ambiguous", "the message is %s, which several schemas describe", root.Name().MessageType()).
		Hintf("name the right one, %s, with schema beside pipeline", listOf(t.Ambiguous[root.Name().ID]))
}

// Unexpected is the error for a message that is of none of some types. The consequence completes its sentence.
func Unexpected(root xmldoc.Node, known []*schema.Element, consequence string) *diag.Diagnostic {
	var names []string
	for _, element := range known {
		names = append(names, element.Name.MessageType())
	}
	return diag.Errorf("message-type-unexpected", "the message is %s, so %s", root.Name().MessageType(), consequence).
		At(root.Span()).Hintf("expected %s; both the namespace and the root element's name must match", listOf(names))
}

// listOf names a few things in a sentence.
func listOf(names []string) string {
	const most = 8
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(names, " or ")
}
