package design

import (
	"testing/fstest"

	"github.com/beevik/etree"
)

// newSchema returns a schema that declares nothing yet. The attributes of its schemaInfo are pairs of a name and a value.
func newSchema(space string, info ...string) []byte {
	root := fragment("xs:schema", "xmlns:b", bizTalk, "xmlns:xs", xsd)
	if space != "" {
		root.CreateAttr("xmlns", space)
		root.CreateAttr(TargetNamespace, space)
	}
	appInfo := root.CreateElement("xs:annotation").CreateElement("xs:appinfo")
	annotation := fragment("b:"+schemaInfo, info...)
	if annotation.SelectAttr("standard") != nil {
		// Without this, Visual Studio opens a flat-file schema as one of plain XML.
		appInfo.AddChild(fragment("schemaEditorExtension:schemaInfo",
			"namespaceAlias", "b", "extensionClass", "Microsoft.BizTalk.FlatFileExtension.FlatFileExtension", "standardName", "Flat File",
			"xmlns:schemaEditorExtension", bizTalk+"/SchemaEditorExtensions"))
	}
	appInfo.AddChild(annotation)

	document := etree.NewDocument()
	document.CreateProcInst("xml", `version="1.0" encoding="utf-8"`)
	document.AddChild(root)
	document.Indent(2)
	// Nothing fails in writing to memory.
	data, _ := document.WriteToBytes()
	return data
}

// Blank returns a new schema whose root holds one record of one field. With a line end it is of a flat file, and without, of XML.
func Blank(rootName, lineEnd string) ([]byte, error) {
	const file = "blank.xsd"
	info := []string{RootReference, rootName}
	if lineEnd != "" {
		info = append(info, "standard", "Flat File", "codepage", "65001")
	}
	s, err := Open(fstest.MapFS{file: {Data: newSchema("urn:example:"+rootName, info...)}}, file)
	if err != nil {
		return nil, err
	}
	changed, err := s.Change(func() (*Node, error) {
		root, err := s.addRoot(rootName, lineEnd)
		if err != nil {
			return nil, err
		}
		return root.AddLine(Line{Name: "Record", Delimiter: ","}, 0)
	})
	return changed.Files[file], err
}

// addRoot adds a root record. In a flat file, each of its children is a line.
func (s *Schema) addRoot(name, lineEnd string) (*Node, error) {
	root, err := s.top.Add(Record, name, 0)
	if err == nil && s.IsFlat() {
		root.setCharacters(ChildDelimiter, Spell(lineEnd))
		root.annotate(ChildOrder, "postfix")
	}
	return root, err
}
