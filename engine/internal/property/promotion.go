package property

import (
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// MaxPromoted is the length of the longest value that can be promoted, in UTF-16 units.
const MaxPromoted = 256

// Field ties a property to a node of a document, for promotion and demotion.
type Field struct {
	*Definition
	catalog *Catalog
	path    Path
	// promoted is false for a distinguished field.
	promoted bool
	// takesFirst says that several values are no error: the first counts, and a group that has several has none.
	takesFirst bool
	// schemaDefault is promoted for an element written <a/>, though not for <a></a>.
	schemaDefault string
	location      diag.Location
}

// Fields are the promoted and distinguished fields of one root element.
type Fields []Field

// Fields compiles a root element's promotions and adds their properties to the catalog.
func (c *Catalog) Fields(root *schema.Element) (Fields, error) {
	return c.compileFields(root, c.add)
}

// DemotedFields compiles the promotions of a root element that a port writes, and records that the port reads them.
func (c *Catalog) DemotedFields(root *schema.Element) (Fields, error) {
	fields, err := c.compileFields(root, c.addDemoted)
	for _, field := range fields {
		c.MarkRead(field.Definition)
	}
	return fields, err
}

func (c *Catalog) compileFields(root *schema.Element, define func(space, name, builtin string, sensitive bool) *Definition) (Fields, error) {
	var fields Fields
	for _, p := range root.Promotions {
		path, err := compilePromotion(p)
		if err != nil {
			return nil, err
		}
		definition := define(p.Space, p.Name, p.Builtin, p.Sensitive)
		fields = append(fields, Field{
			Definition:    definition,
			catalog:       c,
			path:          NewPath(path),
			promoted:      !p.Distinguished,
			takesFirst:    c.TakesFirst(definition.Name),
			schemaDefault: p.Default,
			location:      p.Location,
		})
	}
	return fields, nil
}

func compilePromotion(p schema.Promotion) (*xpath.Expr, error) {
	path, err := xpath.Compile(p.XPath, xpath.Env{})
	if err != nil || !path.IsNodeSet() {
		problem := diag.Errorf("promotion-invalid", "the XPath of a promoted field does not select a node: %s", p.XPath)
		problem.Location = p.Location
		return nil, problem
	}
	return path, nil
}

// CheckPromotions returns the error that compiling a root element's fields would, and adds nothing to any catalog.
func CheckPromotions(root *schema.Element) error {
	for _, p := range root.Promotions {
		if _, err := compilePromotion(p); err != nil {
			return err
		}
	}
	return nil
}

// Only returns the fields whose property is wanted.
func (fields Fields) Only(wanted func(*Definition) bool) Fields {
	var kept Fields
	for _, f := range fields {
		if wanted(f.Definition) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Promote copies the fields' values from a document into a context. An empty value does not replace an inherited one.
func (fields Fields) Promote(s *Selecting, document xmldoc.Node, origin string, into *List) error {
	for i := range fields {
		if err := fields[i].promote(s, document, origin, into); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) promote(s *Selecting, document xmldoc.Node, origin string, into *List) error {
	node, other, err := s.Single(&f.path, document)
	if err != nil || !node.Valid() {
		return err
	}
	if other.Valid() && !f.takesFirst {
		if !f.catalog.IsRead(f.Definition) {
			// No result depends on it, so the message is right without it.
			into.Remove(f.ID)
			return nil
		}
		return SeveralError("the property "+f.Label(), node, other).Notef("schema", f.location, "").
			Hintf(`make each occurrence a message, with maxOccurs="1" on the record that repeats, or end its step in the promotion's path with [1]`).
			Acceptable(f.Name)
	}
	value := node.Text()
	if value == "" && node.Flags()&xmldoc.SelfClosed != 0 {
		value = f.schemaDefault
	}
	if value == "" && into.Get(f.ID) != nil {
		return nil
	}
	if f.promoted {
		if tooLong := CheckLength(f.Definition, value); tooLong != nil {
			return tooLong.At(node.Span()).Notef("schema", f.location, "")
		}
	}
	if f.Type == "dateTime" {
		value = inUTC(value, f.catalog.localZone())
	}
	into.Put(f.Definition, value, origin, f.promoted)
	return nil
}

// CheckLength returns an error if a value is too long to promote.
func CheckLength(d *Definition, value string) *diag.Diagnostic {
	if len(value) <= MaxPromoted {
		return nil
	}
	units := len(utf16.Encode([]rune(value)))
	if units <= MaxPromoted {
		return nil
	}
	return diag.Errorf("property-too-long", "the value of %s has %d characters, and a promoted property holds at most %d", d.Label(), units, MaxPromoted).
		Hintf("make it a distinguished field, which has no limit, or promote a shorter value")
}
