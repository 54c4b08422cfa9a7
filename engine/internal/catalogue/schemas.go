package catalogue

import (
	"cmp"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// LocateSchema returns the file of a schema's type, and the root element that the name picks, or "".
// A root is written Schema+Root in bindings and pipelines, and Schema.Root in orchestrations.
func (c *Catalogue) LocateSchema(name string) (file, root string, err error) {
	typeName, _, _ := strings.Cut(name, ",")
	_, root, _ = strings.Cut(strings.TrimSpace(typeName), "+")
	file, err = c.Find(Schema, name)
	if err == nil {
		return file, cmp.Or(c.Files.RootNamed(file, root), root), nil
	}
	if own := artefact.BuiltIn(name); own != "" {
		return own, root, nil
	}
	dot := strings.LastIndexByte(typeName, '.')
	if dot < 0 || root != "" {
		return "", "", err
	}
	outer, inner := typeName[:dot], strings.TrimSpace(typeName[dot+1:])
	file = artefact.BuiltIn(outer)
	if file == "" {
		// If this fails too, the first error names the type as it was asked for.
		file, _ = c.Find(Schema, outer)
	}
	root = c.Files.RootNamed(file, inner)
	if root == "" {
		return "", "", err
	}
	return file, root, nil
}

// Root returns the root element that a schema's .NET type stands for. Of several, it is the first.
func (c *Catalogue) Root(name string) (*schema.Element, error) {
	file, root, err := c.LocateSchema(name)
	if err != nil {
		return nil, err
	}
	loaded, err := c.Schemas.Load(file)
	if err != nil {
		return nil, err
	}
	for _, global := range loaded.Globals {
		if global.Name.Local == root {
			return global, nil
		}
	}
	if root != "" || len(loaded.Roots) == 0 {
		return nil, diag.Errorf("schema-no-root", "%s has no root element for the type %s", file, name)
	}
	return loaded.Roots[0], nil
}

// messageTypes is the root element of each type of message.
type messageTypes struct {
	byID map[xmldoc.ID]*schema.Element
	// broken has the error of each type whose only schemas do not load.
	broken map[xmldoc.ID]error
}

// RootOf returns the root element of the messages whose root has some name, or nil if no schema that loads has it.
func (c *Catalogue) RootOf(name xmldoc.ID) *schema.Element { return c.messageTypes().byID[name] }

// Broken returns why the schema for the messages whose root has some name does not load, or nil.
func (c *Catalogue) Broken(name xmldoc.ID) error {
	if c.RootOf(name) != nil {
		return nil
	}
	return c.messageTypes().broken[name]
}

func (c *Catalogue) findMessageTypes() *messageTypes {
	types := &messageTypes{byID: map[xmldoc.ID]*schema.Element{}, broken: map[xmldoc.ID]error{}}
	for _, file := range c.Paths(Schema) {
		loaded, err := c.Schemas.Load(file)
		if err != nil {
			for _, name := range c.Files.GlobalElements(file) {
				types.broken[name] = err
			}
			continue
		}
		if loaded.PropertySchema {
			continue
		}
		for _, root := range loaded.Roots {
			if err := property.CheckPromotions(root); err != nil {
				types.broken[root.Name.ID] = err
				continue
			}
			// A schema that includes another has its roots too, but not their promotions.
			known := types.byID[root.Name.ID]
			if known == nil || known.Location.File != known.Schema.Path && root.Location.File == loaded.Path {
				types.byID[root.Name.ID] = root
			}
		}
	}
	return types
}

// Property is a context property as its schema declares it.
type Property struct {
	*property.Definition
	// IsContextOnly says that no field of a message's body stands for it, as with BizTalk's own properties.
	IsContextOnly bool
}

// Property returns a property by its .NET name, such as BTS.MessageType or Acme.Schemas.OrderID.
func (c *Catalogue) Property(name string) (*Property, error) {
	declared := c.properties()
	if found := declared[name]; found != nil {
		return found, nil
	}
	if own := property.OfBizTalk(name); own != nil {
		return &Property{Definition: own, IsContextOnly: true}, nil
	}
	// The .NET namespace of a property schema that no project names is unknown, so any will do.
	// So it is for a property whose schema is missing, and that another schema promotes.
	if found := declared["."+name[strings.LastIndexByte(name, '.')+1:]]; found != nil {
		return found, nil
	}
	return nil, diag.Errorf("property-unknown", "no property schema of the application has the property %s", name).
		Hintf("add the folder of its project to source")
}

// SensitiveProperties returns those that a property schema marks as such.
func (c *Catalogue) SensitiveProperties() []*property.Definition {
	var sensitive []*property.Definition
	for _, p := range c.properties() {
		if p.Sensitive {
			sensitive = append(sensitive, p.Definition)
		}
	}
	return sensitive
}

// findProperties names each property by its schema's .NET namespace, and its rootTypeName or else its element's name.
func (c *Catalogue) findProperties() map[string]*Property {
	properties := map[string]*Property{}
	for _, item := range c.Items(Schema) {
		loaded, err := c.Schemas.Load(item.Path)
		if err != nil || !loaded.PropertySchema {
			continue
		}
		space := item.TypeName[:max(strings.LastIndexByte(item.TypeName, '.'), 0)]
		for _, element := range loaded.Globals {
			rootTypeName, _ := element.Field.Get("rootTypeName")
			name := space + "." + cmp.Or(rootTypeName, element.Name.Local)
			if properties[name] == nil {
				properties[name] = propertyOf(element)
			}
		}
	}
	c.addUndeclared(properties)
	return properties
}

// addUndeclared adds the properties that schemas promote and that none of those found so far stands for.
func (c *Catalogue) addUndeclared(properties map[string]*Property) {
	isDeclared := map[xmldoc.ID]bool{}
	for _, p := range properties {
		isDeclared[p.ID] = true
	}
	for _, file := range c.Paths(Schema) {
		loaded, err := c.Schemas.Load(file)
		if err != nil {
			continue
		}
		for _, root := range loaded.Roots {
			for _, promotion := range root.Promotions {
				d := property.Define(promotion.Space, promotion.Name)
				d.Type = promotion.Builtin
				d.Sensitive = promotion.Sensitive
				if !promotion.Distinguished && !isDeclared[d.ID] && properties["."+d.Name] == nil {
					properties["."+d.Name] = &Property{Definition: d}
				}
			}
		}
	}
}

func propertyOf(element *schema.Element) *Property {
	d := property.Define(element.Name.Space, element.Name.Local)
	d.Type = element.Type.Builtin
	sensitive, _ := element.Field.Get("isSensitive")
	d.Sensitive = strings.EqualFold(sensitive, "yes") || strings.EqualFold(sensitive, "true")
	base, _ := element.Field.Get("propSchFieldBase")
	return &Property{Definition: d, IsContextOnly: base == "MessageContextPropertyBase" || base == "PartContextPropertyBase"}
}
