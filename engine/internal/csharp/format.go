package csharp

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func (in *Instance) toString(v value) string { return in.format(v, "", in.cultureOf(value{})) }

func (in *Instance) badFormat() *object {
	return in.exception("FormatException", "Input string was not in a correct format.")
}

// format is ToString for any boxed value. Null is empty.
func (in *Instance) format(v value, format string, c *dotnet.Culture) string {
	var text string
	var ok bool
	in.spend(4 * len(format))
	switch t := v.typ(); {
	case t == tString || t == tNull:
		return v.string()
	case t == tBool && v.bool():
		return "True"
	case t == tBool:
		return "False"
	case t == tChar:
		return charString(v).string()
	case t.kind == integerKind && format == "" && t.signed:
		return strconv.FormatInt(v.n, 10)
	case t.kind == integerKind || t.kind == enumKind && strings.EqualFold(format, "D"):
		text, ok = dotnet.FormatInteger(v.n, t.bits, t.signed, format, c)
	case t.kind == enumKind && strings.EqualFold(format, "X"):
		text, ok = dotnet.FormatInteger(v.n, t.bits, t.signed, "X8", c)
	case t.kind == enumKind:
		return enumName(t, v.n)
	case t == tDouble && format == "" && c.Decimal == ".":
		return dotnet.FormatDouble(v.float())
	case t.kind == floatKind:
		text, ok = dotnet.FormatFloat(v.float(), t.bits, format, c)
	case t == tDecimal:
		text, ok = dotnet.FormatDecimal(v.decimal(), format, c)
	case t == tDateTime || t == tDateTimeOffset:
		return in.formatDate(v, format, c)
	case t == tTimeSpan:
		text, ok = dotnet.FormatTimeSpan(v.n, format, c)
		if !ok {
			panic(in.badFormat())
		}
	case t == tGUID:
		return in.formatGUID(guidOf(v), format)
	default:
		return in.objectText(v.object(), t)
	}
	if !ok {
		panic(in.exception("FormatException", "Format specifier was invalid."))
	}
	return text
}

func (in *Instance) objectText(o *object, t *typ) string {
	if o == nil && t.isOwnStruct() {
		o = in.blankObject(t).object()
	}
	if o == nil {
		return t.full
	}
	if m := overrideOf(value{ref: o}, "ToString"); m != nil {
		return in.callMethod(m, value{ref: o}).string()
	}
	return in.plainText(o, t)
}

// plainText is the ToString of an object that does not override it.
func (in *Instance) plainText(o *object, t *typ) string {
	switch data := o.data.(type) {
	case keptProperties:
		return in.askFor(t.full + ".ToString")
	case Printable:
		return data.Text()
	case writerText:
		o = o.items[0].object()
	case anonymous:
		return data.describe(in, o)
	case xmlNode:
		if data.Owner.IsLinq {
			return in.linqMarkup(data.Node, value{})
		}
	}
	if printer, ok := o.data.(interface{ text() string }); ok {
		text := printer.text()
		in.allocate(len(text))
		return text
	}
	switch {
	case t.isA(tException):
		return in.join(t.full, ": ", in.Message(value{ref: o})).string()
	case t.kind == structKind && t.args != nil:
		part := func(v value) string {
			if inner := v.object(); inner != nil && inner.t.kind == structKind { // pairs of objects can nest without end
				return inner.t.full
			}
			return in.toString(v)
		}
		return in.join("[", part(o.items[0]), ", ", part(o.items[1]), "]").string()
	}
	return t.full
}

func (t *typ) text() string { return t.full }

func enumName(t *typ, n int64) string {
	var names []string
	var numbers []int64
	for name, number := range t.enumValues {
		if number == n {
			return name
		}
		names = append(names, name)
		numbers = append(numbers, number)
	}
	// Flags are taken away from the largest down, and named from the smallest up.
	text, rest := "", n
	for i := len(names) - 1; i > 0 && t.flags; i-- {
		if rest&numbers[i] == numbers[i] {
			text = ", " + names[i] + text
			rest &^= numbers[i]
		}
	}
	if rest != 0 {
		return strconv.FormatInt(n, 10)
	}
	return strings.TrimPrefix(text, ", ")
}

// composite is String.Format. Each item is {index,alignment:format}, and a doubled brace stands for itself.
func (in *Instance) composite(provider, format, list value) value {
	rest := in.notNull(format, "format").string()
	culture := in.cultureOf(provider)
	args := in.notNull(list, "args").object()
	text := make([]byte, 0, len(rest)+32)
	for {
		at := strings.IndexAny(rest, "{}")
		if at < 0 {
			return ofBuffer(dotnet.AppendText(text, rest))
		}
		text = dotnet.AppendText(text, rest[:at])
		rest = rest[at:]
		if len(rest) > 1 && rest[1] == rest[0] {
			text = append(text, rest[0])
			rest = rest[2:]
			continue
		}
		item, after, closed := strings.Cut(rest[1:], "}")
		item, spec, _ := strings.Cut(item, ":")
		item, alignment, aligned := strings.Cut(item, ",")
		index, err := strconv.ParseUint(strings.TrimRight(item, " "), 10, 20)
		width := int64(0)
		if aligned && err == nil {
			width, err = strconv.ParseInt(strings.Trim(alignment, " "), 10, 21)
		}
		if rest[0] == '}' || !closed || err != nil {
			panic(in.badFormat())
		}
		if int(index) >= len(args.items) {
			panic(in.exception("FormatException", "Index (zero based) must be greater than or equal to zero and less than the size of the argument list."))
		}
		piece := in.pad(in.format(args.items[index], spec, culture), int(max(width, -width)), " ", width > 0)
		in.spend(2 * callCost)
		in.allocateInBuffer(len(text), len(piece))
		text = dotnet.AppendText(text, piece)
		rest = after
	}
}

// allocateInBuffer accounts for adding to a buffer that the script cannot reach yet.
func (in *Instance) allocateInBuffer(size, more int) {
	if size+more > maxMemory/2 {
		in.allocate(2 * (size + more))
	}
	in.allocate(more)
}

func (in *Instance) pad(s string, width int, fill string, left bool) string {
	if width == 0 || width <= dotnet.UnitCount(s) {
		return s
	}
	count := width - dotnet.UnitCount(s)
	in.allocate(count * len(fill))
	if left {
		return strings.Repeat(fill, count) + s
	}
	return s + strings.Repeat(fill, count)
}
