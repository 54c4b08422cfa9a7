package designer

import "github.com/debatch/debatch/engine/design"

// Package annotation explains BizTalk's annotations. These are the grid's other words.

var kindHelp = map[design.Kind]string{
	design.Top:       "The settings of the whole schema.",
	design.Type:      "A named type. Every record that has this type has these children.",
	design.Record:    "A record holds other records and fields.",
	design.Field:     "A field is an element with one value. Beside it in the tree are its first values in the input.",
	design.Attribute: "A field that is an attribute of its record in the XML.",
	design.Sequence:  "A sequence has its children in this order. It leaves no element in the XML.",
	design.Choice:    "A choice has one of its children each time that it occurs. It leaves no element in the XML.",
	design.All:       "Each child occurs once at the most, in any order.",
	design.Any:       "Stands for nodes that this schema does not declare.",
}

var settingHelp = map[string]string{
	design.Name:            "The name in the XML. The schema's own paths follow a new name, and maps and settings can too.",
	design.DataType:        "What a value must look like. A flat file's value that does not fit fails its message.",
	design.Compositor:      "Whether all the children occur, in order, or just one of them.",
	design.TargetNamespace: "With the root's name, this is the message type by which BizTalk knows these messages.",
	design.Promoted:        "Makes the value a property, which filters, groups and file names can use.",
	design.Distinguished:   "Lets an orchestration read the value by its path. It cannot be routed on.",
	design.Default:         "The value that an empty or missing field has.",
	design.AsAttribute:     "Whether the XML has the value as an attribute of its record, rather than as an element.",
	"use":                  "Whether every message must have the attribute.",
	"fixed":                "The only value that the field may have.",
	"maxLength":            "The most characters that a value may have. It is checked when messages are validated.",
	"pattern":              "A regular expression that the whole value must match. It is checked when messages are validated.",
	"nillable":             "Whether the element may say xsi:nil=\"true\" in place of a value.",
}

// meanings follow the words in a list of choices.
var meanings = map[string]string{
	"string": "any text", "int": "whole, to 2 billion", "long": "whole, to 18 digits", "integer": "any whole number", "decimal": "exact, as 12.50",
	"double": "approximate", "boolean": "true or false", "date": "a day", "time": "a time of day", "dateTime": "a day and a time",
	"gYear": "a year", "gYearMonth": "a month", "base64Binary": "bytes",

	"sequence": "all, in order", "choice": "one of them", "0": "optional", "1": "once", "unbounded": "any number",
	"delimited": "a,b,c", "positional": "fixed widths", "infix": "a,b", "prefix": ",a,b", "postfix": "a,b,", "default": "the schema's",
	"left": "padded after", "right": "padded before", "speed": "first come", "complexity": "looks ahead",

	"yyyyMMdd": "20240531", "yyMMdd": "240531", "dd.MM.yyyy": "31.05.2024", "dd/MM/yyyy": "31/05/2024", "MM/dd/yyyy": "05/31/2024",
	"HHmmss": "173000", "yyyyMMddHHmmss": "20240531173000",
}

var characterNames = map[string]string{
	",": "Comma", ";": "Semicolon", "|": "Bar", "0x9": "Tab", "0x20": "Space", "0xD 0xA": "CR LF", "0xA": "LF", "0xD": "CR",
	`"`: "Quote", "'": "Apostrophe", "0": "Zero", `\`: "Backslash", "?": "Question mark", "none": "None", "default": "Schema's",
}
