package flatfile

import "sync"

// Annotation describes one attribute that a flat-file schema may carry.
type Annotation struct {
	// Element is schemaInfo, recordInfo, fieldInfo or groupInfo.
	Element, Name string
	// Values lists the words allowed, separated by spaces. It is empty for numbers and free text.
	Values  string
	Summary string
}

// Annotations returns every annotation that is known. Any other is refused when a schema is compiled.
func Annotations() []Annotation { return annotations[:] }

// LookupAnnotation finds an annotation by the local name of its element and its own name.
func LookupAnnotation(element, name string) (Annotation, bool) {
	for _, a := range annotationsByName()[name] {
		if a.Element == element {
			return *a, true
		}
	}
	return Annotation{}, false
}

var annotationsByName = sync.OnceValue(func() map[string][]*Annotation {
	byName := map[string][]*Annotation{}
	for i := range annotations {
		byName[annotations[i].Name] = append(byName[annotations[i].Name], &annotations[i])
	}
	return byName
})

const (
	schemaInfo = "schemaInfo"
	recordInfo = "recordInfo"
	fieldInfo  = "fieldInfo"
	groupInfo  = "groupInfo"

	booleans    = "true false"
	schemaTypes = "char hex none"
	ownTypes    = "char hex default none"
	noEffect    = "Has no effect on reading or writing."
)

var annotations = [...]Annotation{
	{schemaInfo, "standard", "", "Marks a flat-file schema when it is Flat File."},
	{schemaInfo, "root_reference", "", "Names the global element that is the root of each message."},
	{schemaInfo, "codepage", "", "The file's code page, such as 65001 (UTF-8, the default), 1252 or 37 (EBCDIC). A byte order mark wins over it."},
	{schemaInfo, "culture", "", "The locale for the month and day names of datetime_format, and for case."},
	{schemaInfo, "case", "upper lower default none", "Folds the letters of every value that is written."},
	{schemaInfo, "default_child_delimiter", "", "The delimiter of records whose child_delimiter_type is default."},
	{schemaInfo, "child_delimiter_type", schemaTypes, "Says whether default_child_delimiter is literal text or hex codes."},
	{schemaInfo, "default_repeating_delimiter", "", "The repeating delimiter of records whose repeating_delimiter_type is default."},
	{schemaInfo, "repeating_delimiter_type", schemaTypes, "Says whether default_repeating_delimiter is literal text or hex codes."},
	{schemaInfo, "default_escape_char", "", "The escape character of records whose escape_char_type is default."},
	{schemaInfo, "escape_char_type", schemaTypes, "Says whether default_escape_char is literal text or a hex code."},
	{schemaInfo, "default_wrap_char", "", "The wrap character, such as a quotation mark, of fields that state none."},
	{schemaInfo, "wrap_char_type", schemaTypes, "Says whether default_wrap_char is literal text or a hex code."},
	{schemaInfo, "default_pad_char", "", "The pad character of fields that state none. The default is a space."},
	{schemaInfo, "pad_char_type", schemaTypes, "Says whether default_pad_char is literal text or a hex code."},
	{schemaInfo, "default_child_order", "prefix infix postfix conditional default", "The child order of records whose child_order is default."},
	{schemaInfo, "count_positions_by_byte", booleans, "Makes widths and offsets count bytes of the code page instead of characters."},
	{schemaInfo, "count_positions_by_bytes", booleans, "Another spelling of count_positions_by_byte."},
	{schemaInfo, "parser_optimization", "speed complexity", "With speed, optional nodes take whatever fits them. With complexity, they leave what later required nodes need."},
	{schemaInfo, "lookahead_depth", "", "How far BizTalk looks ahead. Debatch looks as far as it needs to."},
	{schemaInfo, "suppress_empty_nodes", booleans, "Leaves empty fields and records out of the XML."},
	{schemaInfo, "generate_empty_nodes", booleans, "Writes a field that the XML lacks as its fixed or default value, or empty. The default is true."},
	{schemaInfo, "allow_early_termination", booleans, "Lets the last field of a positional record be short or empty."},
	{schemaInfo, "early_terminate_optional_fields", booleans, "With allow_early_termination, lets a positional record end before its optional last fields."},
	{schemaInfo, "allow_message_breakup_of_infix_root", booleans, "Lets an infix root repeat, so that its delimiter also separates messages."},
	{schemaInfo, "compile_parse_tables", "", noEffect},
	{schemaInfo, "document_type", "", noEffect},
	{schemaInfo, "schema_name", "", noEffect},
	{schemaInfo, "schema_type", "", noEffect},
	{schemaInfo, "standards_version", "", noEffect},
	{schemaInfo, "version", "", noEffect},
	{schemaInfo, "displayroot_reference", "", noEffect},
	{schemaInfo, "is_envelope", "", "Marks an XML envelope. It has no effect on a flat file."},
	{schemaInfo, "is_receipt", "", noEffect},
	{schemaInfo, "notes", "", noEffect},

	{recordInfo, "structure", "delimited positional", "Says whether the record's children are set apart by a delimiter (the default) or have fixed widths."},
	{recordInfo, "child_delimiter", "", "The text between the record's children, such as a comma or 0x0D 0x0A."},
	{recordInfo, "child_delimiter_type", ownTypes, "Says whether child_delimiter is literal text or hex codes, or that the schema's default applies."},
	{recordInfo, "child_order", "prefix infix postfix default conditional", "Puts the delimiter before each child, between children or after each. Unstated, it is prefix with a tag and infix without."},
	{recordInfo, "repeating_delimiter", "", "The text between the occurrences of one repeating child. The default is the child delimiter."},
	{recordInfo, "repeating_delimiter_type", ownTypes, "Says whether repeating_delimiter is literal text or hex codes, or that the schema's default applies."},
	{recordInfo, "escape_char", "", "Makes the next character of a field plain data, even if it is a delimiter."},
	{recordInfo, "escape_char_type", ownTypes, "Says whether escape_char is literal text or a hex code, or that the schema's default applies."},
	{recordInfo, "tag_name", "", "The text that identifies the record. A delimited record starts with it; in a positional one, fields overlap it unless pos_offset skips it."},
	{recordInfo, "tag_offset", "", "Where the tag stands in a positional record, counting from 0. It has no effect on a delimited one."},
	{recordInfo, "preserve_delimiter_for_empty_data", booleans, "Writes the delimiters of empty children. The default is true."},
	{recordInfo, "suppress_trailing_delimiters", booleans, "Leaves out the delimiters after the last child that has data."},
	{recordInfo, "sequence_number", "", "The record's place among its siblings, which decides where attributes fall."},
	{recordInfo, "max_seq_number", "", noEffect},
	{recordInfo, "body_xpath", "", "Locates the body of an XML envelope. It has no effect on a flat file."},
	{recordInfo, "rootTypeName", "", noEffect},
	{recordInfo, "notes", "", noEffect},

	{fieldInfo, "pos_length", "", "The field's width in a positional record."},
	{fieldInfo, "pos_offset", "", "The gap before the field in a positional record: skipped when reading, spaces when writing."},
	{fieldInfo, "justification", "left right", "Left (the default) pads the value at its end, and right at its start. Reading strips the same side."},
	{fieldInfo, "pad_char", "", "The character that fills the field to its width, and is stripped when reading."},
	{fieldInfo, "pad_char_type", ownTypes, "Says whether pad_char is literal text or a hex code. With none, nothing is stripped."},
	{fieldInfo, "min_length_with_pad", "", "Pads a delimited field to this width when writing."},
	{fieldInfo, "wrap_char", "", "Encloses a delimited field, as quotation marks do in CSV, so that it may hold delimiters."},
	{fieldInfo, "wrap_char_type", ownTypes, "Says whether wrap_char is literal text or a hex code. With none, the schema's default does not apply."},
	{fieldInfo, "datetime_format", "", "The .NET pattern of a date or time in the file, such as dd.MM.yyyy. The XML holds ISO 8601."},
	{fieldInfo, "sequence_number", "", "The field's place among its siblings, which decides where attributes fall."},
	{fieldInfo, "rootTypeName", "", noEffect},
	{fieldInfo, "notes", "", noEffect},

	{groupInfo, "sequence_number", "", "The group's place among its siblings, normally 0."},
	{groupInfo, "notes", "", noEffect},
}
