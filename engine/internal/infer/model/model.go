// Package model is a flat-file layout as plain data. It writes the layout as schemas, and tries them on a sample.
package model

// Model is the layout of a file.
type Model struct {
	// Root is the name of the messages' root element.
	Root     string
	CodePage int
	// Terminator is what ends each record. It is empty for fixed-length records with nothing between them.
	Terminator string
	// OpenEnded says that the last record has no Terminator.
	OpenEnded bool
	// ByByte says that widths count bytes.
	ByByte bool
	// PerRow makes a message of each occurrence of Body, and gives the header and trailer schemas of their own.
	// Otherwise the file is one message.
	PerRow          bool
	Header, Trailer []*Node
	Body            *Node
}

// Node is a record, or a group of nodes, in its place in the file.
type Node struct {
	Name              string
	Optional, Repeats bool
	// Record is nil in a group.
	Record   *Record
	Children []*Node
	// IsChoice says that each occurrence of a group is one of its children. Otherwise it is all of them, in order.
	IsChoice bool
}

// Record is one kind of line.
type Record struct {
	Tag       string
	TagOffset int
	// Positional records have widths. The others have a Delimiter, unless they hold one field.
	Positional bool
	Delimiter  string
	// Prefix says that the delimiter also follows the tag, and Postfix that it also ends the line.
	Prefix, Postfix bool
	// Closing is text that ends the line, after its last value and in place of a delimiter.
	Closing string
	Escape  string
	// EndsEarly says that some lines are shorter than the fields.
	EndsEarly bool
	Fields    []Field
}

// Field is one value of a record.
type Field struct {
	Name string
	// Type is a built-in type of XSD, such as int or date. Empty means string.
	Type       string
	DateFormat string
	// Gap is the number of columns to skip before a positional field.
	Gap, Width int
	Right      bool
	// MinWidth is the length to which a delimited value is padded.
	MinWidth int
	// Wrap is the character that may enclose a delimited value.
	Wrap string
	// KeepsSpaces says that spaces at the end of a delimited value are data.
	KeepsSpaces       bool
	Optional, Repeats bool
	// Times, unless it is 0, is how often the field always occurs.
	Times int
	// Default is the value to write where a message has none, such as a column's title.
	Default string
	// Description tells people what the field holds.
	Description string
	// Parts, if set, divides the value into fields of its own.
	Parts *Record
}

// Records returns the nodes that are records, among these nodes and below them.
func Records(nodes ...*Node) (records []*Node) {
	for _, n := range nodes {
		if n.Record != nil {
			records = append(records, n)
		}
		records = append(records, Records(n.Children...)...)
	}
	return records
}
