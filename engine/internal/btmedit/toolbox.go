package btmedit

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// Kind is a functoid that can be added to a map, as a user needs to know it.
type Kind struct {
	FID            int
	Name, Category string
	// Sign stands for the name where there is room for only three or four letters.
	Sign  string
	About string
	// Min and Max bound the number of inputs.
	Min, Max int

	inputs []string
}

// InputName says what an input is for, counting from 0. The last name serves for all further inputs.
func (k Kind) InputName(index int) string {
	if index >= k.Max || len(k.inputs) == 0 {
		return ""
	}
	return k.inputs[min(index, len(k.inputs)-1)]
}

// Toolbox returns every functoid that comes with BizTalk, a category at a time.
func Toolbox() []Kind {
	kinds := make([]Kind, len(toolbox))
	for i, entry := range toolbox {
		f := functoid.Lookup(entry.fid, "")
		kinds[i] = Kind{
			FID: f.FID, Name: f.Name, Category: string(f.Category), Sign: entry.sign, About: entry.about,
			Min: f.Min, Max: f.Max, inputs: strings.Split(entry.inputs, ", "),
		}
	}
	return kinds
}

var toolbox = [...]struct {
	fid                 int
	sign, inputs, about string
}{
	{107, "a+b", "text", "Joins texts"},
	{106, "mid", "text, first position, last position", "The substring between two positions"},
	{101, "find", "text, text sought", "The position of one text in another, or 0"},
	{102, "left", "text, count", "The first characters of a text"},
	{104, "right", "text, count", "The last characters of a text"},
	{108, "⇤a", "text", "Drops white space from the start"},
	{109, "a⇥", "text", "Drops white space from the end"},
	{110, "ABC", "text", "A text in capitals"},
	{103, "abc", "text", "A text in small letters"},
	{105, "len", "text", "The length of a text"},

	{118, "+", "number", "Adds numbers"},
	{119, "−", "number, less", "Takes the other numbers from the first"},
	{120, "×", "number", "Multiplies numbers"},
	{121, "÷", "dividend, divisor", "Divides one number by another"},
	{115, "mod", "dividend, divisor", "The remainder of a division"},
	{116, "≈", "number, places", "Rounds, half to even"},
	{112, "int", "number", "Rounds down to a whole number"},
	{111, "|x|", "number", "A number without its sign"},
	{113, "max", "number", "The largest of its inputs"},
	{114, "min", "number", "The smallest of its inputs"},
	{117, "√", "number", "The square root of a number"},

	{315, "=", "value, compared with", "True if two values are the same"},
	{316, "≠", "value, compared with", "True if two values differ"},
	{311, ">", "value, compared with", "True if the first value is larger"},
	{312, "≥", "value, compared with", "True unless the first value is smaller"},
	{313, "<", "value, compared with", "True if the first value is smaller"},
	{314, "≤", "value, compared with", "True unless the first value is larger"},
	{321, "and", "condition", "True if all its inputs are"},
	{320, "or", "condition", "True if any of its inputs is"},
	{705, "not", "condition", "True if its input is false"},
	{701, "∃", "node", "True if a node exists in the message"},
	{706, "nil?", "node", "True if a node has xsi:nil"},
	{317, "a?", "value", "True if a value is not empty"},
	{319, "1?", "value", "True if a value is a number"},
	{318, "date?", "value", "True if a value is a date"},

	{375, "if", "condition, value", "Passes a value on if a condition is true"},
	{374, "if⇉", "condition, value", "The same, from many source records into one"},
	{260, "{ }", "parameter", "Runs C#, XSLT or an external method"},
	{424, "loop", "record", "Writes its target for each occurrence of each input"},
	{703, "table", "scope, columns, value", "Writes its target for each row of a grid"},
	{704, "cell", "table, column", "One column of a Table Looping grid"},
	{323, "[n]", "node, index", "One occurrence of a repeating node"},
	{474, "i", "record", "The number of the loop's turn"},
	{322, "#", "record", "Counts the occurrences of a record"},
	{802, "copy", "record", "Copies a record with all that it holds"},
	{376, "nil", "condition", "Gives its target xsi:nil"},
	{702, "path", "expression", "Evaluates an XPath expression"},
	{707, "!", "condition, message, value", "Fails the message unless a condition is true"},

	{324, "Σ", "value, scope", "The total of a repeating value"},
	{325, "Σ÷", "value, scope", "The mean of a repeating value"},
	{326, "Σmin", "value, scope", "The smallest of a repeating value"},
	{327, "Σmax", "value, scope", "The largest of a repeating value"},
	{328, "Σab", "value, scope", "Joins the texts of a repeating value"},

	{123, "date", "", "Today"},
	{124, "time", "", "The time of day"},
	{125, "now", "", "Today, with the time of day"},
	{122, "+d", "date, days", "A date some days later"},

	{126, "asc", "character", "The code of a character"},
	{127, "chr", "code", "The character with a code"},
	{128, "hex", "number", "A number in base 16"},
	{129, "oct", "number", "A number in base 8"},

	{138, "xʸ", "number, power", "A number raised to a power"},
	{136, "10ⁿ", "power", "Ten raised to a power"},
	{134, "eˣ", "power", "The number e raised to a power"},
	{135, "ln", "number", "The logarithm in base e"},
	{137, "log", "number", "The logarithm in base 10"},
	{139, "logₙ", "number, base", "The logarithm in any base"},
	{132, "sin", "radians", "The sine of an angle"},
	{131, "cos", "radians", "The cosine of an angle"},
	{133, "tan", "radians", "The tangent of an angle"},
	{130, "atan", "number", "The angle with a tangent"},

	{524, "db", "value sought, connection, table, column", "Finds a row; needs a stand-in"},
	{574, "col", "lookup, column", "One column of the row that was found"},
	{575, "err", "lookup", "Why a lookup failed"},
}
