// Package btmedit changes a BizTalk map as Visual Studio's mapper would, and leaves every other byte of the file as it was.
//
// It speaks the file's own terms. A functoid is named by its FunctoidID, and a link by its LinkID. An end of a link is
// a FunctoidID or the path of a schema node; btm.Graph has both. A page is named by its index.
//
// A link into a functoid stands in the file twice: among its page's links, and among the functoid's inputs, which
// give the order. Every edit keeps the two in step. After an error, the Map must not be used.
package btmedit

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/beevik/etree"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Map is a .btm that is being edited.
type Map struct {
	file *xmledit.File
	root *xmledit.Element
}

// Open reads a map in any encoding.
func Open(name string, data []byte) (*Map, error) {
	file, err := xmledit.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if file.Root.Local != "mapsource" {
		return nil, fmt.Errorf("%s is not a BizTalk map", name)
	}
	return &Map{file: file, root: file.Root}, nil
}

// blank is what Visual Studio saves for a map with nothing in it. It writes no line ends.
const blank = `<?xml version="1.0" encoding="utf-16"?>` +
	`<mapsource Name="BizTalk Map" Version="2" BizTalkServerMapperTool_Version="3.0" XRange="100" YRange="420"` +
	` OmitXmlDeclaration="Yes" TreatElementsAsRecords="No" OptimizeValueMapping="Yes" GenerateDefaultFixedNodes="Yes"` +
	` PreserveSequenceOrder="No" IgnoreNamespacesForLinks="Yes" method="xml" CopyPIs="No" xmlVersion="1.0">` +
	`<SrcTree /><TrgTree /><ScriptTypePrecedence><CSharp Enabled="Yes" /><ExternalAssembly Enabled="Yes" /><VbNet Enabled="Yes" />` +
	`<JScript Enabled="Yes" /><XsltCallTemplate Enabled="Yes" /><Xslt Enabled="Yes" /></ScriptTypePrecedence>` +
	`<TreeValues><TestValues /><ConstantValues /></TreeValues><Pages><Page Name="Page 1"><Links /><Functoids /></Page></Pages></mapsource>`

// New returns a map with one empty page and no schemas, in UTF-16. Its name is its path in the workspace.
func New(name string) (*Map, error) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + blank)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return Open(name, data)
}

// Bytes returns the file as it is now.
func (m *Map) Bytes() []byte { return m.file.Bytes() }

// Side is the source or the target of a map.
type Side string

// The sides, by the names of their elements.
const (
	Source Side = "SrcTree"
	Target Side = "TrgTree"
)

// SetSchema makes a root element of a schema one side of the map. The schema is named by its path in the workspace.
// The links stay, as they do when Visual Studio replaces a schema.
func (m *Map) SetSchema(side Side, schema, root string) {
	tree := ensure(m.root, string(side))
	tree.Set("RootNode_Name", root)
	for _, content := range slices.Clone(tree.Children) {
		if content.Local != "Reference" {
			content.Remove()
		}
	}
	ensure(tree, "Reference").Set("Location", windowsPath(path.Dir(m.file.Name), schema))
}

// windowsPath returns the way from a folder to a file, such as .\Order.xsd or ..\Schemas\Order.xsd.
func windowsPath(folder, file string) string {
	up := ""
	for folder != "." && !strings.HasPrefix(file, folder+"/") {
		up += "../"
		folder = path.Dir(folder)
	}
	if up == "" {
		up = "./"
	}
	return strings.ReplaceAll(up+strings.TrimPrefix(file, folder+"/"), "/", `\`)
}

// SetSetting sets one of the map's properties, which are the attributes of its root.
func (m *Map) SetSetting(name, value string) { m.root.Set(name, value) }

// SetNodeValue gives a target node a constant. The text <empty> gives an empty node, and no text removes the constant.
func (m *Map) SetNodeValue(nodePath, value string) error {
	if err := checkText(value); err != nil {
		return err
	}
	entries := withAttribute(descend(m.root, "TreeValues", "ConstantValues", "Value"), "Query", nodePath)
	for _, entry := range entries {
		if value == "" {
			remove(entry)
		} else {
			entry.Set("value", value)
		}
	}
	if len(entries) > 0 || value == "" {
		return nil
	}
	values := child(m.root, "TreeValues")
	if values == nil {
		values = m.root.Build(tag("TreeValues"), child(m.root, "Pages"))
		ensure(values, "TestValues")
	}
	ensure(values, "ConstantValues").Build(tag("Value", "value", value, "Query", nodePath), nil)
	return nil
}

// checkText refuses a text that no XML file can hold.
func checkText(texts ...string) error {
	for _, r := range strings.Join(texts, "") {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf("a map is XML, which cannot hold the character U+%04X", r)
		}
	}
	return nil
}

// setOptional sets an attribute that a new element lacks. An empty text removes it.
func setOptional(e *xmledit.Element, name, value string) error {
	if err := checkText(value); err != nil {
		return err
	}
	if value != "" {
		e.Set(name, value)
	} else if e.Get(name) != "" {
		e.Unset(name)
	}
	return nil
}

// tag returns a new element. Its attributes are given as a name and a value in turn.
func tag(name string, attributes ...string) *etree.Element {
	e := etree.NewElement(name)
	for pair := range slices.Chunk(attributes, 2) {
		e.CreateAttr(pair[0], pair[1])
	}
	return e
}

// descend returns the elements at the end of a path of local names.
func descend(from *xmledit.Element, names ...string) []*xmledit.Element {
	if len(names) == 0 {
		return []*xmledit.Element{from}
	}
	var found []*xmledit.Element
	for inner := range from.Named(from.Space, names[0]) {
		found = append(found, descend(inner, names[1:]...)...)
	}
	return found
}

func child(parent *xmledit.Element, name string) *xmledit.Element {
	return parent.Child(parent.Space, name)
}

// ensure returns a child, which it adds last if there is none.
func ensure(parent *xmledit.Element, name string) *xmledit.Element {
	if found := child(parent, name); found != nil {
		return found
	}
	return appendChild(parent, name)
}

// appendChild adds an empty element in its parent's namespace.
func appendChild(parent *xmledit.Element, name string) *xmledit.Element {
	return parent.Build(tag(xmledit.Qualify(parent.Prefix, name)), nil)
}

// remove takes out an element. A parent that it leaves empty becomes one tag, as Visual Studio writes it.
func remove(e *xmledit.Element) {
	parent := e.Parent
	e.Remove()
	parent.Collapse()
}

// withAttribute narrows a list to the elements whose attribute has a value.
func withAttribute(elements []*xmledit.Element, name, value string) []*xmledit.Element {
	return slices.DeleteFunc(elements, func(e *xmledit.Element) bool { return e.Get(name) != value })
}

func number(e *xmledit.Element, attribute string) int {
	n, _ := strconv.Atoi(e.Get(attribute))
	return n
}

// highest returns the largest number that some elements have in an attribute, or 0.
func highest(elements []*xmledit.Element, attribute string) int {
	most := 0
	for _, e := range elements {
		most = max(most, number(e, attribute))
	}
	return most
}
