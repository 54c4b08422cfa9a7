package design

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// propertySchemaName is what Visual Studio's Quick Promotion calls the property schema.
const propertySchemaName = "PropertySchema.xsd"

func (s *Schema) isPropertySchema() bool { return s.top.annotated("schema_type") == "property" }

// promotion returns the annotation that promotes or distinguishes the node, or nil.
func (n *Node) promotion(distinguished bool) *xmledit.Element {
	for _, p := range n.schema.tracedPaths() {
		if p.node == n && p.attribute != bodyXPath && (p.annotation.Get(Distinguished) == "true") == distinguished {
			return p.annotation
		}
	}
	return nil
}

// Property returns the local name of the property that the node is promoted to, or "".
func (n *Node) Property() string {
	name := n.promotion(false).Get("name")
	return name[strings.IndexByte(name, ':')+1:]
}

func removePromotion(property *xmledit.Element) {
	properties := property.Parent
	property.Remove()
	if len(properties.Children) == 0 {
		properties.Remove()
	}
}

func (n *Node) setPromoted(distinguished, isOn bool) error {
	if !isOn {
		if property := n.promotion(distinguished); property != nil {
			removePromotion(property)
		}
		return nil
	}
	if repeater := n.Repeater(); repeater != nil {
		return fmt.Errorf("a property has one value, but %s repeats; make one message of each %s first", repeater.Name(), repeater.Name())
	}
	attributes := []string{Distinguished, "true"}
	if !distinguished {
		name, err := n.declareProperty()
		if err != nil {
			return err
		}
		attributes = []string{"name", name}
	}
	addBizTalk(ensureAnnotation(n.Lineage()[0].declaration, "properties"), "property", append(attributes, "xpath", n.XPath())...)
	return nil
}

// declareProperty makes sure that the schema's property schema has a property for the node, and returns its prefixed name.
// A property of the same name and type serves, unless this root already gives it another field's value.
func (n *Node) declareProperty() (string, error) {
	properties, prefix, err := n.schema.propertySchema()
	if err != nil {
		return "", err
	}
	builtin := n.typeName()
	if !slices.Contains(commonTypes, builtin) || builtin == "base64Binary" || builtin == "long" {
		// BizTalk's properties have none of these types.
		builtin = "string"
	}
	promoted := slices.Collect(annotationOf(n.Lineage()[0].declaration, "properties").Named(bizTalk, "property"))
	name := numbered(n.Name(), func(name string) bool {
		existing := properties.top.Member(name)
		isUsed := slices.ContainsFunc(promoted, func(e *xmledit.Element) bool { return e.Get("name") == prefix+":"+name })
		return isUsed || existing != nil && existing.typeName() != builtin
	})
	if properties.top.Member(name) == nil {
		property, err := properties.top.Add(Field, name, len(properties.top.Children()))
		if err != nil {
			return "", err
		}
		property.setType(builtin)
		property.annotate("propertyGuid", guidOf(properties.main.space+"#"+name))
	}
	return prefix + ":" + name, nil
}

// guidOf returns a GUID that follows from a property's full name, so that the same edit gives the same bytes.
func guidOf(name string) string {
	hash := fnv.New128a()
	hash.Write([]byte(name))
	b := hash.Sum(nil)
	b[6] = b[6]&0x0F | 0x80
	b[8] = b[8]&0x3F | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// propertySchema returns the first property schema that the schema imports and that is at hand, with its prefix.
// Failing that it imports the PropertySchema.xsd beside the schema, which it makes if need be.
func (s *Schema) propertySchema() (properties *Schema, prefix string, err error) {
	root := s.main.Root
	for entry := range annotationOf(root, "imports").Named(bizTalk, "namespace") {
		file, _, err := s.files.LocateSchema(s.Path, entry.Get("location"), "")
		if err == nil && s.exists(file) && s.documents[file] == nil {
			properties, err = s.companion(file, nil)
			if err != nil || properties.isPropertySchema() && properties.main.space == entry.Get("uri") {
				return properties, s.ensurePrefix(entry.Get("prefix"), entry.Get("uri")), err
			}
		}
	}
	file := path.Join(path.Dir(s.Path), propertySchemaName)
	var data []byte
	if !s.exists(file) {
		data = newSchema(cmp.Or(s.main.space, "urn:schemas")+".PropertySchema", "schema_type", "property")
		s.notef("The property is declared in the new file %s.", propertySchemaName)
	}
	if properties, err = s.companion(file, data); err != nil {
		return nil, "", err
	}
	if !properties.isPropertySchema() || properties.main.space == "" {
		return nil, "", fmt.Errorf("%s is not a property schema with a namespace, so the property has no place", file)
	}
	prefix = s.ensurePrefix("", properties.main.space)
	addBizTalk(ensureAnnotation(root, "imports"), "namespace", "prefix", prefix, "uri", properties.main.space, "location", `.\`+propertySchemaName)
	return properties, prefix, nil
}

// ensurePrefix declares a namespace on xs:schema. Without a prefix, it takes the first of ns0, ns1 and so on that is free.
func (s *Schema) ensurePrefix(prefix, space string) string {
	root := s.main.Root
	imported := slices.Collect(annotationOf(root, "imports").Named(bizTalk, "namespace"))
	for number := 0; prefix == ""; number++ {
		candidate := fmt.Sprint("ns", number)
		_, isDeclared := root.SpaceOf(candidate)
		if !isDeclared && !slices.ContainsFunc(imported, func(e *xmledit.Element) bool { return e.Get("prefix") == candidate }) {
			prefix = candidate
		}
	}
	if _, isDeclared := root.SpaceOf(prefix); !isDeclared {
		root.Declare(prefix, space)
	}
	return prefix
}
