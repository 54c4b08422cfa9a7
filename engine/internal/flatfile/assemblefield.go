package flatfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const maxOutput = interchange.MaxMessage

// hazards are the pieces of text that would end a field early if its value held them.
type hazards struct {
	delimiters []string
	stops      stops
	// endsLines says that any line end is one of them.
	endsLines bool
	// converts says that a value needs more than copying, even if it holds none of them.
	converts bool
	// bare is nil if even a value that holds none of them needs more than copying, and spaces after it.
	bare *bareField
	// padsVisibly says that the padding could be taken for part of a value, or the other way round.
	padsVisibly bool
	// form is the one that a value must have, or nil.
	form *schema.Form
}

func (a *Assembler) hazardsOf(n *node) *hazards {
	if h := a.hazards[n.index]; h != nil {
		return h
	}
	return a.newHazards(n)
}

// enclosure is a record and the delimiters around its fields.
type enclosure struct {
	record     *node
	delimiters []string
}

func (a *Assembler) newHazards(n *node) *hazards {
	if a.enclosure.record != n.owner {
		a.enclosure = enclosure{n.owner, delimitersAround(n.owner)}
	}
	h := &hazards{delimiters: a.enclosure.delimiters}
	// A last field that is read with its delimiters is written with them too, as is the value of a line key=value.
	isValueOfKey := n.owner.tag != "" && len(n.owner.members) == 1
	if n.owner.escape == "" && a.takesSurplus(n) && (isValueOfKey || n.isAccepted("extra-fields", a.options.Accept)) {
		h.delimiters = slices.DeleteFunc(slices.Clone(h.delimiters), func(d string) bool { return d == n.owner.delimiter })
	}
	h.stops = newStops(n.owner.escape, n.wrap)
	h.stops.add(h.delimiters...)
	h.endsLines = slices.ContainsFunc(h.delimiters, func(d string) bool { return lineEndAt(d) != "" }) ||
		len(h.delimiters) > 0 && a.root.bounded && n.endsMessage() || len(h.delimiters) == 0 && n.owner.positional && n.max == 1
	h.converts = n.date != nil || n.numeric && a.options.DecimalComma || a.fold != nil || a.restricted != nil || !a.ruler.asciiIsOne
	h.padsVisibly = n.padsVisibly()
	// A date with a format is checked as it is converted.
	if n.date == nil && !n.isAccepted("invalid-value", a.options.Accept) {
		h.form = n.form
	}
	if !h.converts && n.isOnlyPadded() {
		h.bare = newBareField(n, h)
	}
	a.hazards[n.index] = h
	return h
}

// writeField checks a value, converts it, fits it to its column, and writes it with its padding and wrap characters.
func (a *Assembler) writeField(n *node, source xmldoc.Node) {
	value, isLeaf := "", false
	if source.Valid() {
		value, isLeaf = source.LeafText()
	}
	if !isLeaf {
		value = a.unusualValue(n, source)
	}
	h := a.hazardsOf(n)
	if h.bare != nil && len(a.out) < maxOutput && h.bare.takes(value) {
		start := len(a.out)
		a.out = h.bare.append(a.out, value)
		a.report(source, start)
		return
	}
	if h.form != nil && !h.form.Fits(value) && !xmldoc.IsBlank(value) {
		a.refuseUnreadable(notOfItsType(n, value), n, source)
	}
	plain := !h.converts && h.stops.plain(value)
	if !plain {
		value = a.convert(n, source, value)
	}
	if h.padsVisibly {
		value = a.readyForPadding(n, source, value)
	}
	width := len(value)
	if !plain {
		width = a.ruler.width(value)
	}
	if n.offset > 0 {
		a.out = appendPadding(a.out, " ", n.offset)
	}
	start, padding := len(a.out), n.minWidth-width
	if n.owner.positional {
		if width > n.width {
			value, width = a.shorten(n, source, value, width)
		}
		// Spaces after a value that has no pad character would be read back as part of it.
		padding = n.width - width
		if n.pad == "" && n.last && n.mayFallShort && n.owner.bounded && !a.options.BizTalk {
			padding = 0
		}
	}
	wraps := n.wrap != "" && (source.Valid() || value != "")
	if wraps {
		a.appendMarker(n.wrap)
	}
	if padding > 0 && n.right {
		a.pad(n, padding)
	}
	if plain {
		a.out = append(a.out, value...)
	} else {
		a.appendShielded(n, h, source, value)
	}
	if padding > 0 && !n.right {
		a.pad(n, padding)
	}
	if wraps {
		a.appendMarker(n.wrap)
	}
	a.report(source, start)
	if len(a.out) >= maxOutput && padding > 0 && a.failure == nil {
		a.failure = interchange.TooLarge()
	}
}

// unusualValue returns the value of a field that the XML lacks, or whose element holds more than text.
func (a *Assembler) unusualValue(n *node, source xmldoc.Node) string {
	if !source.Valid() {
		if a.generateEmpty {
			return n.fallback
		}
		return ""
	}
	if child := source.FirstElement(); child.Valid() {
		a.refuseNode(n, child)
	}
	a.refuseAttributes(n, source)
	return source.Text()
}

func (a *Assembler) pad(n *node, positions int) {
	switch {
	case a.failure != nil:
	case len(n.pad) == 1 && a.ruler.asciiIsOne:
		a.out = appendPadding(a.out, n.pad, positions)
	default:
		pad := n.pad
		if pad == "" || positions%a.ruler.width(pad) != 0 {
			pad = " "
		}
		a.out = appendPadding(a.out, pad, positions/a.ruler.width(pad))
	}
}

func appendPadding(dst []byte, pad string, times int) []byte {
	const spaces = "                                                                "
	if times > 0 && times <= len(spaces) && pad == " " {
		return append(dst, spaces[:times]...)
	}
	for range times {
		dst = append(dst, pad...)
	}
	return dst
}

// convert turns a value into its form in the file, and checks that the file can hold its characters.
func (a *Assembler) convert(n *node, source xmldoc.Node, value string) string {
	switch {
	case n.date != nil && !xmldoc.IsBlank(value):
		var ok bool
		a.scratch, ok = n.date.appendFormatted(a.scratch[:0], value)
		if ok {
			value = xmldoc.String(a.scratch)
		} else if !n.isAccepted("invalid-value", a.options.Accept) {
			a.fail(diag.Errorf("bad-date", "%s holds %s, which is no xs:%s", n.label(), quoteValue(value), n.date.builtin).
				Hintf("the XML must hold the ISO 8601 form, such as 2024-05-31; datetime_format then writes it as %s", n.date.pattern), n, source)
		}
	case n.numeric && a.options.DecimalComma:
		if dot := strings.IndexByte(value, '.'); dot >= 0 {
			a.scratch = append(a.scratch[:0], value...)
			a.scratch[dot] = ','
			value = xmldoc.String(a.scratch)
		}
	}
	if a.fold != nil {
		value = strings.Map(a.fold, value)
	}
	// Unicode holds every character, so most files skip this pass.
	if encoding := a.options.Encoding; a.restricted != nil || !encoding.IsUnicode() {
		for _, char := range value {
			if slices.ContainsFunc(a.restricted, func(r [2]rune) bool { return r[0] <= char && char <= r[1] }) {
				a.fail(diag.Errorf("restricted-character", "%s holds %s, which the schema restricts", n.label(), describeCharacter(char)).
					Hintf("replace it in the map, or take it out of restrictedCharacterRanges"), n, source)
			} else if !encoding.Has(char) {
				a.refuseUnreadable(diag.Errorf("character-not-in-encoding", "%s holds %s, which %s lacks", n.label(), describeCharacter(char), encoding.Name()).
					Hintf("it would be written as a question mark; replace it in the map, or write the file with --encoding utf-8"), n, source)
			}
		}
	}
	return value
}

func notOfItsType(n *node, value string) *diag.Diagnostic {
	d := diag.Errorf("invalid-value", "%s holds %s, which is not %s", n.label(), quoteValue(value), n.form.String()).Acceptable(n.name.Local)
	switch {
	case n.isDated():
		return d.Hintf("have the map write the ISO 8601 form, and give the field a datetime_format for the file's own; or make its type xs:string")
	case n.numeric && strings.Contains(value, ","):
		return d.Hintf("a number in XML has a dot and no grouping; --decimal-comma then writes the dot as a comma")
	case value == "NaN":
		return d.Hintf("a map has computed it from a value that is missing or is no number")
	}
	return d.Hintf("correct it in the map; if the column holds such text on purpose, make its type xs:string")
}

func describeCharacter(char rune) diag.Phrase {
	return diag.Phrasef("%s (U+%s)", quoteValue(string(char)), diag.Value(fmt.Sprintf("%04X", char)))
}

// shorten fits a value to its column. Only its own padding may be lost without a word.
func (a *Assembler) shorten(n *node, source xmldoc.Node, value string, width int) (string, int) {
	if needed := a.ruler.width(n.unpad(value)); needed > n.width {
		d := diag.Errorf("value-too-long", "%s has %s, but its column has only %d", n.label(), count(needed, a.ruler.unit()), n.width).
			Hintf("BizTalk would cut it without a word; shorten it in the map, or widen pos_length")
		a.refuseUnreadable(offer(d, n.info, "pos_length", strconv.Itoa(needed)), n, source)
	}
	if !n.right {
		size, positions := a.ruler.cut(value, n.width)
		return value[:size], positions
	}
	for width > n.width {
		positions, size := a.ruler.first(value)
		value, width = value[size:], width-positions
	}
	return value, width
}

// appendShielded writes a value, escaping or doubling whatever would end its field.
func (a *Assembler) appendShielded(n *node, h *hazards, source xmldoc.Node, value string) {
	escape := n.owner.escape
	for {
		next := h.stops.next(value, 0)
		a.out, value = append(a.out, value[:next]...), value[next:]
		if value == "" {
			return
		}
		hazard := h.at(n, value)
		switch {
		case hazard == "":
			a.out, value = append(a.out, value[0]), value[1:]
			continue
		case escape != "" && (escape != n.wrap || hazard == n.wrap):
			a.out = append(a.out, escape...)
		case hazard == n.wrap && !a.options.BizTalk:
			a.out = append(a.out, n.wrap...)
		default:
			a.refuseUnreadable(unshielded(n, hazard), n, source)
		}
		_, size := utf8.DecodeRuneInString(value)
		if h.endsLines && strings.HasPrefix(value, crlf) {
			size = len(crlf)
		}
		a.out, value = append(a.out, value[:size]...), value[size:]
	}
}

// at returns the hazard that the rest of a value starts with, or "".
func (h *hazards) at(n *node, rest string) string {
	for _, marker := range [...]string{n.wrap, n.owner.escape} {
		if marker != "" && strings.HasPrefix(rest, marker) {
			return marker
		}
	}
	if n.wrap != "" {
		return ""
	}
	for _, d := range h.delimiters {
		// The end of the value may also form a delimiter with the start of the one that follows it.
		if strings.HasPrefix(rest, d) || len(rest) < len(d) && strings.HasPrefix(d, rest) &&
			slices.ContainsFunc(h.delimiters, func(next string) bool { return strings.HasPrefix(next, d[len(rest):]) }) {
			return d
		}
	}
	// A positional field may be there to hold its record's line end.
	if lineEnd := lineEndAt(rest); h.endsLines && (len(h.delimiters) > 0 || lineEnd != rest) {
		return lineEnd
	}
	return ""
}

func unshielded(n *node, hazard string) *diag.Diagnostic {
	d := diag.Errorf("unshielded-delimiter", "%s holds %s, which would end it early when the file is read", n.label(), nameOf(hazard))
	switch {
	case n.owner.positional:
		return d.Hintf("a positional field has no wrap or escape character; remove it in the map")
	case n.wrap != "":
		return d.Hintf("give %s an escape_char; without --biztalk, the wrap character is written twice", n.owner.label())
	}
	return offer(d.Hintf("give the field a wrap_char or its record an escape_char, or remove it in the map"), n.info, "wrap_char_type", "char", "wrap_char", `"`)
}
