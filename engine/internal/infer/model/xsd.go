package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// The namespaces of a BizTalk schema.
const (
	XSDNamespace     = "http://www.w3.org/2001/XMLSchema"
	BizTalkNamespace = "http://schemas.microsoft.com/BizTalk/2003"
)

// Schemas are the files that read one layout, in UTF-8. Header and Trailer may be nil.
type Schemas struct{ Header, Body, Trailer []byte }

// Schemas writes the model with the annotations that Visual Studio gives a flat-file schema.
func (m *Model) Schemas() Schemas {
	if !m.PerRow {
		body := []*Node{m.Body}
		if m.Body.Record == nil && !m.Body.Repeats && !m.Body.IsChoice {
			body = m.Body.Children
		}
		return Schemas{Body: m.schema(m.Root, slices.Concat(m.Header, body, m.Trailer), m.OpenEnded)}
	}
	message := m.Body.Children
	if m.Body.Record != nil || m.Body.IsChoice {
		once := *m.Body
		once.Repeats = false
		message = []*Node{&once}
	}
	// Only the last part of a file can do without its terminator.
	return Schemas{
		Header:  m.schema(m.Root+"Header", m.Header, false),
		Body:    m.schema(m.Root, message, m.OpenEnded && len(m.Trailer) == 0),
		Trailer: m.schema(m.Root+"Trailer", m.Trailer, m.OpenEnded),
	}
}

// NewSchema starts a schema document, and returns its xs:schema element.
func NewSchema(namespace string) (*etree.Document, *etree.Element) {
	document := etree.NewDocument()
	document.CreateProcInst("xml", `version="1.0" encoding="utf-8"`)
	return document, Add(&document.Element, "xs:schema",
		"xmlns", namespace, "xmlns:b", BizTalkNamespace, "targetNamespace", namespace, "xmlns:xs", XSDNamespace)
}

// Bytes returns a document, indented.
func Bytes(document *etree.Document) []byte {
	document.WriteSettings.CanonicalAttrVal = true // or tabs and line ends in values would be read back as spaces
	document.Indent(2)
	data, _ := document.WriteToBytes() // writing to memory cannot fail
	return data
}

// Add appends an element. Its attributes are pairs of a name and a value, and one with no value is left out.
func Add(parent *etree.Element, name string, attributes ...string) *etree.Element {
	element := parent.CreateElement(name)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			element.CreateAttr(pair[0], pair[1])
		}
	}
	return element
}

// AppInfo gives an element an annotation, and returns the place in it for BizTalk's elements.
func AppInfo(parent *etree.Element) *etree.Element {
	return Add(Add(parent, "xs:annotation"), "xs:appinfo")
}

// When returns the value if the condition holds, and otherwise none.
func When(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}

func (m *Model) schema(root string, nodes []*Node, isOpenEnded bool) []byte {
	if len(nodes) == 0 {
		return nil
	}
	var endsEarly, hasOptionalColumns, hasOptionalValues, hasUntagged bool
	records := Records(nodes...)
	for _, n := range records {
		hasOptional := slices.ContainsFunc(n.Record.Fields, func(f Field) bool { return f.Optional })
		endsEarly = endsEarly || n.Record.EndsEarly
		hasOptionalColumns = hasOptionalColumns || hasOptional && n.Record.Positional
		hasOptionalValues = hasOptionalValues || hasOptional && !n.Record.Positional
		hasUntagged = hasUntagged || n.Record.Tag == "" && n.Repeats
	}
	// Rows without a tag would take the trailer's line too, unless the parser may go back.
	optimization := "speed"
	if hasUntagged && !m.PerRow && len(m.Trailer) > 0 && m.Trailer[0].Record != nil && m.Trailer[0].Record.Tag == "" {
		optimization = "complexity"
	}

	document, schema := NewSchema("urn:flat-file:" + m.Root)
	info := AppInfo(schema)
	Add(info, "schemaEditorExtension:schemaInfo", "namespaceAlias", "b",
		"extensionClass", "Microsoft.BizTalk.FlatFileExtension.FlatFileExtension", "standardName", "Flat File",
		"xmlns:schemaEditorExtension", BizTalkNamespace+"/SchemaEditorExtensions")
	Add(info, "b:schemaInfo", "standard", "Flat File", "root_reference", root, "codepage", strconv.Itoa(m.CodePage),
		"default_pad_char", " ", "pad_char_type", "char",
		"count_positions_by_byte", strconv.FormatBool(m.ByByte),
		"parser_optimization", optimization, "lookahead_depth", "3",
		"suppress_empty_nodes", "false",
		"generate_empty_nodes", strconv.FormatBool(!hasOptionalValues),
		"allow_early_termination", strconv.FormatBool(endsEarly),
		"early_terminate_optional_fields", strconv.FormatBool(hasOptionalColumns),
		"allow_message_breakup_of_infix_root", strconv.FormatBool(isOpenEnded && m.PerRow && root == m.Root),
		"compile_parse_tables", "false")
	end := lineEnd{closing: sharedClosing(records), terminator: m.Terminator}
	order := "postfix"
	if isOpenEnded {
		// The last line has its closing but no terminator, so the two cannot be one delimiter.
		order, end.closing = "infix", ""
	}
	content := addRecord(Add(schema, "xs:element", "name", root), 1, end.info(order))
	end.addNodes(content, nodes, Names{})
	return Bytes(document)
}

// lineEnd is what ends each line of one schema. A record has only one delimiter, so a closing that all records have
// is best stated as the start of their terminator.
type lineEnd struct{ closing, terminator string }

func (e lineEnd) info(order string) []string { return delimitedBy(e.closing+e.terminator, order) }

func sharedClosing(records []*Node) string {
	closing := records[0].Record.Closing
	isOther := func(n *Node) bool { return n.Record.Closing != closing }
	return When(!slices.ContainsFunc(records, isOther), closing)
}

// enclose returns a record as it is declared. If the line end leaves out its closing, that is the delimiter of a record around its values.
func (e lineEnd) enclose(r *Record) *Record {
	if r.Closing == e.closing {
		return r
	}
	cells := *r
	cells.Tag = ""
	outer := &Record{Tag: r.Tag, Delimiter: r.Closing, Postfix: true, Fields: r.Fields}
	if len(r.Fields) > 1 {
		outer.Fields = []Field{{Name: "Cells", Parts: &cells}}
	}
	return outer
}

// addNodes declares records and groups. A group becomes a record that holds lines, so that the XML nests as the file does.
func (e lineEnd) addNodes(parent *etree.Element, nodes []*Node, taken Names) {
	for i, n := range nodes {
		occurs := occurrence(n.Optional, n.Repeats)
		if n.IsChoice {
			choice := Add(parent, "xs:choice", occurs...)
			addGroupInfo(choice, i+1)
			e.addNodes(choice, n.Children, taken)
			continue
		}
		element := Add(parent, "xs:element", append([]string{"name", taken.Unique(n.Name)}, occurs...)...)
		if n.Record != nil {
			addFields(element, i+1, e.enclose(n.Record))
			continue
		}
		e.addNodes(addRecord(element, i+1, e.info("infix")), n.Children, Names{})
	}
}

func occurrence(isOptional, repeats bool) []string {
	return []string{"minOccurs", When(isOptional, "0"), "maxOccurs", When(repeats, "unbounded")}
}

func addGroupInfo(group *etree.Element, number int) {
	Add(AppInfo(group), "groupInfo", "sequence_number", strconv.Itoa(number), "xmlns", BizTalkNamespace)
}

// addRecord makes a record of an element, and returns the sequence for its children.
func addRecord(element *etree.Element, number int, info []string) *etree.Element {
	Add(AppInfo(element), "b:recordInfo", append(info, "sequence_number", strconv.Itoa(number),
		"preserve_delimiter_for_empty_data", "true", "suppress_trailing_delimiters", "false")...)
	sequence := Add(Add(element, "xs:complexType"), "xs:sequence")
	addGroupInfo(sequence, 0)
	return sequence
}

func delimitedBy(delimiter, order string) []string {
	return slices.Concat([]string{"structure", "delimited"}, spell("child_delimiter", delimiter), []string{"child_order", order})
}

// spell returns the pair of attributes that state some characters, as codes if any cannot be seen.
func spell(name, text string) []string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' }) {
		return []string{name + "_type", When(text != "", "char"), name, text}
	}
	var codes []string
	for _, r := range text {
		codes = append(codes, fmt.Sprintf("0x%X", r))
	}
	return []string{name + "_type", "hex", name, strings.Join(codes, " ")}
}

func addFields(element *etree.Element, number int, r *Record) {
	info := delimitedBy(r.Delimiter, "infix")
	switch {
	case r.Positional:
		info = []string{"structure", "positional", "tag_offset", When(r.Tag != "", strconv.Itoa(r.TagOffset))}
	case r.Prefix:
		info = delimitedBy(r.Delimiter, "prefix")
	case r.Postfix:
		info = delimitedBy(r.Delimiter, "postfix")
	}
	sequence := addRecord(element, number, slices.Concat([]string{"tag_name", r.Tag}, info, spell("escape_char", r.Escape)))
	taken := Names{}
	for i, f := range r.Fields {
		occurs := occurrence(f.Optional, f.Repeats)
		if f.Times > 0 {
			occurs = []string{"minOccurs", strconv.Itoa(f.Times), "maxOccurs", strconv.Itoa(f.Times)}
		}
		declaration := append([]string{"name", taken.Unique(f.Name)}, occurs...)
		if f.Parts != nil {
			addFields(Add(sequence, "xs:element", declaration...), i+1, f.Parts)
			continue
		}
		field := Add(sequence, "xs:element", append(declaration, "type", "xs:"+cmp.Or(f.Type, "string"), "default", f.Default)...)
		Add(AppInfo(field), "b:fieldInfo", append(spell("wrap_char", f.Wrap),
			"justification", cmp.Or(When(f.Right, "right"), "left"),
			"pos_offset", When(r.Positional, strconv.Itoa(f.Gap)),
			"pos_length", When(r.Positional, strconv.Itoa(f.Width)),
			"pad_char_type", When(f.KeepsSpaces, "none"),
			"min_length_with_pad", When(f.MinWidth > 0, strconv.Itoa(f.MinWidth)),
			"datetime_format", f.DateFormat,
			"notes", f.Description,
			"sequence_number", strconv.Itoa(i+1))...)
	}
}
