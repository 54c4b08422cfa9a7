package design

import "slices"

// The keys of the settings that callers name. Any other has the name of its attribute for its key, as most of these do.
const (
	Name            = "name"
	DataType        = "type"
	MinOccurs       = "minOccurs"
	MaxOccurs       = "maxOccurs"
	Default         = "default"
	Compositor      = "compositor"
	AsAttribute     = "attribute"
	Promoted        = "promoted"
	Distinguished   = "distinguished"
	TargetNamespace = "targetNamespace"
	RootReference   = "root_reference"
	Structure       = "structure"
	ChildDelimiter  = "child_delimiter"
	ChildOrder      = "child_order"
	Tag             = "tag_name"
	TagOffset       = "tag_offset"
	Length          = "pos_length"
	Offset          = "pos_offset"
	Justification   = "justification"
	WrapCharacter   = "wrap_char"
	DateFormat      = "datetime_format"
)

const (
	bodyXPath  = "body_xpath"
	isEnvelope = "is_envelope"
	delimited  = "delimited"
	positional = "positional"
)

// Form is the sort of value that a setting takes.
type Form uint8

// The forms. A Flag is true or false.
//
// Characters are a delimiter or the like: the text itself, codes such as 0xD 0xA, or the words none or default.
const (
	Text Form = iota
	Number
	Flag
	Word
	Characters
)

// Setting is one row of a node's property grid. The empty value leaves it unstated.
type Setting struct {
	Key, Label, Section string
	Form                Form
	// Words are the choices of a Word, or the usual values of another form.
	Words []string
	// Implied is the value of an unstated setting, if one word says it.
	Implied string
	// Annotation is the element of BizTalk's that has the setting as an attribute, or "" if none does.
	Annotation string
}

// The sections of the grid.
const (
	general    = "General"
	layout     = "In the file"
	defaults   = "Defaults"
	reading    = "Reading and writing"
	limits     = "Limits"
	routing    = "Properties"
	onlyOutput = "On output"
)

var (
	commonTypes = []string{"string", "int", "long", "integer", "decimal", "double", "boolean", "date", "time", "dateTime", "gYear", "gYearMonth", "base64Binary"}
	delimiters  = []string{",", ";", "0x9", "|", "0x20", "0xD 0xA", "0xA", "0xD"}
	pads        = []string{"0x20", "0", "none"}
	wraps       = []string{`"`, "'", "none"}
	orders      = []string{"infix", "prefix", "postfix"}
)

// Settings returns the settings that the node has, in the order in which to show them.
func (n *Node) Settings() []Setting {
	isFlat := n.schema.IsFlat()
	switch {
	case n.Kind == Top && isFlat:
		return slices.Concat(n.schemaSettings(), within(schemaInfo, flatSchemaSettings))
	case n.Kind == Top:
		return n.schemaSettings()
	case n.Kind == Type || n.use.Is(xsd, "anyAttribute"):
		return nil
	case n.Kind == Record && isFlat:
		return slices.Concat(n.generalSettings(), n.occurrence(general), within(recordInfo, n.recordSettings()))
	case n.IsLeaf() && isFlat:
		// A flat file's field has a width or a format far more often than it is optional.
		return slices.Concat(n.generalSettings(), within(fieldInfo, n.fieldSettings()), n.occurrence(layout), n.valueSettings())
	case n.IsLeaf():
		return slices.Concat(n.generalSettings(), n.occurrence(general), n.valueSettings())
	}
	return slices.Concat(n.generalSettings(), n.occurrence(general))
}

func within(annotation string, settings []Setting) []Setting {
	settings = slices.Clone(settings)
	for i := range settings {
		settings[i].Annotation = annotation
	}
	return settings
}

func (n *Node) schemaSettings() []Setting {
	var roots []string
	for _, root := range n.Members() {
		roots = append(roots, root.Name())
	}
	return []Setting{
		{Key: TargetNamespace, Label: "Target namespace", Section: general},
		{Key: RootReference, Label: "Root", Section: general, Form: Word, Words: roots, Annotation: schemaInfo},
	}
}

var flatSchemaSettings = []Setting{
	{Key: "codepage", Label: "Code page", Section: reading, Form: Number, Implied: "65001"},
	{Key: "culture", Label: "Culture", Section: reading},
	{Key: "parser_optimization", Label: "Parser optimization", Section: reading, Form: Word, Words: []string{"speed", "complexity"}, Implied: "speed"},
	{Key: "count_positions_by_byte", Label: "Count in bytes", Section: reading, Form: Flag},
	{Key: "allow_early_termination", Label: "Lines may end early", Section: reading, Form: Flag},
	{Key: "early_terminate_optional_fields", Label: "…before optional fields", Section: reading, Form: Flag},
	{Key: "allow_message_breakup_of_infix_root", Label: "Split an infix root", Section: reading, Form: Flag},
	{Key: "suppress_empty_nodes", Label: "Suppress empty nodes", Section: reading, Form: Flag},
	{Key: "generate_empty_nodes", Label: "Generate empty nodes", Section: reading, Form: Flag, Implied: "true"},
	{Key: "case", Label: "Case", Section: reading, Form: Word, Words: []string{"upper", "lower"}},
	{Key: "default_child_delimiter", Label: "Child delimiter", Section: defaults, Form: Characters, Words: delimiters},
	{Key: "default_child_order", Label: "Child order", Section: defaults, Form: Word, Words: orders},
	{Key: "default_repeating_delimiter", Label: "Repeating delimiter", Section: defaults, Form: Characters, Words: delimiters},
	{Key: "default_escape_char", Label: "Escape character", Section: defaults, Form: Characters, Words: []string{`\`, "?"}},
	{Key: "default_wrap_char", Label: "Wrap character", Section: defaults, Form: Characters, Words: wraps},
	{Key: "default_pad_char", Label: "Pad character", Section: defaults, Form: Characters, Words: pads},
}

func (n *Node) generalSettings() []Setting {
	var settings []Setting
	if n.IsMember() {
		settings = append(settings, Setting{Key: Name, Label: "Name", Section: general})
	}
	if n.IsLeaf() {
		settings = append(settings, Setting{Key: DataType, Label: "Type", Section: general, Form: Word, Words: commonTypes, Implied: "string"})
	}
	if n.Kind == Sequence || n.Kind == Choice {
		words := []string{string(Sequence), string(Choice)}
		settings = append(settings, Setting{Key: Compositor, Label: "Group", Section: general, Form: Word, Words: words, Implied: string(Sequence)})
	}
	return settings
}

func (n *Node) occurrence(section string) []Setting {
	switch {
	case n.Kind == Attribute:
		return []Setting{{Key: "use", Label: "Use", Section: section, Form: Word, Words: []string{"optional", "required"}, Implied: "optional"}}
	case n.IsRoot():
		return nil
	}
	return []Setting{
		{Key: MinOccurs, Label: "Min occurs", Section: section, Words: []string{"0", "1"}, Implied: "1"},
		{Key: MaxOccurs, Label: "Max occurs", Section: section, Words: []string{"1", "unbounded"}, Implied: "1"},
	}
}

func (n *Node) recordSettings() []Setting {
	settings := []Setting{
		{Key: Structure, Label: "Structure", Section: layout, Form: Word, Words: []string{delimited, positional}, Implied: delimited},
		{Key: Tag, Label: "Tag", Section: layout},
	}
	if n.IsPositional() {
		return append(settings, Setting{Key: TagOffset, Label: "Tag offset", Section: layout, Form: Number, Implied: "0"})
	}
	return append(settings,
		Setting{Key: ChildDelimiter, Label: "Child delimiter", Section: layout, Form: Characters, Words: orDefault(delimiters)},
		Setting{Key: ChildOrder, Label: "Child order", Section: layout, Form: Word, Words: orDefault(orders)},
		Setting{Key: "repeating_delimiter", Label: "Repeating delimiter", Section: layout, Form: Characters, Words: orDefault(delimiters)},
		Setting{Key: "escape_char", Label: "Escape character", Section: layout, Form: Characters, Words: []string{`\`, "?", Default}},
		Setting{Key: "preserve_delimiter_for_empty_data", Label: "Delimit empty data", Section: onlyOutput, Form: Flag, Implied: "true"},
		Setting{Key: "suppress_trailing_delimiters", Label: "Drop trailing delimiters", Section: onlyOutput, Form: Flag})
}

func orDefault(words []string) []string { return append(slices.Clip(words), Default) }

func (n *Node) fieldSettings() []Setting {
	var settings []Setting
	if n.isDate() || n.annotated(DateFormat) != "" {
		formats := []string{"yyyyMMdd", "yyMMdd", "dd.MM.yyyy", "dd/MM/yyyy", "MM/dd/yyyy", "HHmmss", "yyyyMMddHHmmss"}
		settings = append(settings, Setting{Key: DateFormat, Label: "Date format", Section: layout, Words: formats})
	}
	if n.Owner().IsPositional() {
		settings = append(settings,
			Setting{Key: Length, Label: "Length", Section: layout, Form: Number},
			Setting{Key: Offset, Label: "Gap before", Section: layout, Form: Number, Implied: "0"})
	} else {
		settings = append(settings,
			Setting{Key: WrapCharacter, Label: "Wrap character", Section: layout, Form: Characters, Words: orDefault(wraps)},
			Setting{Key: "min_length_with_pad", Label: "Pad to length", Section: layout, Form: Number})
	}
	return append(settings,
		Setting{Key: Justification, Label: "Justification", Section: layout, Form: Word, Words: []string{"left", "right"}, Implied: "left"},
		Setting{Key: "pad_char", Label: "Pad character", Section: layout, Form: Characters, Words: orDefault(pads)})
}

func (n *Node) valueSettings() []Setting {
	var settings []Setting
	if n.Lineage()[0].Kind != Type && !n.schema.isPropertySchema() {
		settings = append(settings,
			Setting{Key: Promoted, Label: "Promoted", Section: routing, Form: Flag},
			Setting{Key: Distinguished, Label: "Distinguished", Section: routing, Form: Flag})
	}
	settings = append(settings,
		Setting{Key: Default, Label: "Default value", Section: limits},
		Setting{Key: "fixed", Label: "Fixed value", Section: limits})
	if n.Get(DataType) == "string" || n.facet("maxLength") != "" {
		settings = append(settings, Setting{Key: "maxLength", Label: "Longest value", Section: limits, Form: Number})
	}
	settings = append(settings, Setting{Key: "pattern", Label: "Pattern", Section: limits})
	if n.Kind == Field {
		settings = append(settings, Setting{Key: "nillable", Label: "Nillable", Section: limits, Form: Flag})
	}
	if !n.IsRoot() {
		settings = append(settings, Setting{Key: AsAttribute, Label: "Is an attribute", Section: limits, Form: Flag})
	}
	return settings
}
