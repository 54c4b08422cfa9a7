package flatfile

import (
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// explainFlaw returns the error for a doubt or a fault in a message that matched its layout.
func (p *parser) explainFlaw(program *program, kind remarkKind, r remark) *diag.Diagnostic {
	text := p.text[r.span.Start:r.span.End]
	var d *diag.Diagnostic
	switch kind {
	case repeatedHeader, titleRow, movedTitles, fillerRow, foreignSeparator, emptyRow, totalRow, spacedRow:
		d = program.explainRow(kind, r, text)
	case lostZeros, wrongType, badDate, ambiguousNumber:
		d = explainValue(kind, r.node, strings.TrimSpace(text))
	default:
		d = p.explainReading(program, kind, r)
	}
	if doubts.has(kind) {
		d.Acceptable(r.node.name.Local)
	}
	return inSchema(d.At(r.span), r.node)
}

// explainRow explains a line that fits its record, but is probably no record at all.
func (p *program) explainRow(kind remarkKind, r remark, line string) *diag.Diagnostic {
	n := r.node
	switch kind {
	case repeatedHeader:
		return explainRepeatedHeader()
	case titleRow:
		return diag.Errorf("header-row", "%s is a row of column titles, and not data", quoteValue(line)).
			Hintf("to leave it out, give a header schema (--header) that takes every line before the data; if two files were joined, remove it")
	case movedTitles:
		return p.explainMovedTitle(r.other, line)
	case fillerRow:
		d := diag.Errorf("probable-filler", "a line of %d times %s stands where %s should be", len(line), quoteValue(line[:1]), n.label())
		if !unicode.IsDigit(rune(line[0])) {
			d.Restatef("a line of nothing but %s stands where %s should be", quoteValue(line[:1]), n.label())
			return d.Hintf("it is probably a rule under the titles or above a total; remove it, or read it with the header or trailer schema")
		}
		return explainFiller(d, line)
	case foreignSeparator:
		other, _ := otherSeparator(n, line)
		return explainSeparator(n, other)
	case emptyRow:
		what := "empty"
		if values := p.valuesOf(nil, n, line); values[0] != "" {
			what = "empty after its first field"
		}
		return diag.Errorf("empty-row", "this row is %s, so it is probably no record", what).
			Hintf("a spreadsheet saves titles, footnotes and empty rows this way; remove it, or read it with --header or --trailer")
	case totalRow:
		return diag.Errorf("total-row", "%s looks like a row of totals, and not like data", quoteValue(line)).
			Hintf("as a record it would be counted twice; remove it, or read it with a trailer schema (--trailer)")
	}
	if n.kind == fieldNode {
		n = n.owner
	}
	d := diag.Errorf("space-after-delimiter", "a space follows %s, and would become part of the next value", nameOf(n.delimiter)).
		Hintf("remove the spaces, or make the space part of child_delimiter")
	return offerDelimiter(d, n, n.delimiter+" ")
}

// explainReading explains a message that may have been cut into its fields at the wrong places.
func (p *parser) explainReading(program *program, kind remarkKind, r remark) *diag.Diagnostic {
	n, text := r.node, p.text[r.span.Start:r.span.End]
	switch kind {
	case splitQuotes:
		held := nameOf(n.owner.delimiter)
		if hasLineEnd(text) {
			held = "a line end"
		}
		return program.offerWrap(diag.Errorf("quotes-without-wrap", "the quoted value %s holds %s, which would split it", quoteValue(text), held), n)
	case keptQuotes:
		return program.offerWrap(diag.Errorf("quotes-without-wrap", "%s would keep the quotation marks around %s", n.label(), quoteValue(text)), n)
	case outerEscape:
		escape := r.other.escape
		d := diag.Errorf("escape-not-inherited", "%s holds %s, the escape character of %s, which has no effect inside %s", n.label(), quote(escape), r.other.label(), n.owner.label()).
			Hintf("an inner record does not inherit escape_char; set it on %s too", n.owner.label())
		return offer(d, n.owner.info, spell("escape_char", escape)...)
	case surplusDelimiter:
		return p.explainSurplus(n, r.span)
	case lineTaken:
		return diag.Errorf("line-fits-two-records", "this line fits both %s, which has no tag, and %s, whose tag %s it starts with", n.label(), r.other.label(), quote(r.other.tag)).
			Hintf("give %s a tag_name or a maxOccurs, or make the tag of %s longer", n.name.Local, r.other.name.Local)
	case valuesTaken:
		return program.offerComplexity(diag.Errorf("record-starved", "required %s is missing, as the optional fields before it took its values", n.label()))
	case countedInBytes:
		return program.offerCounting(diag.Errorf("counted-in-bytes", "%s ends early in characters, but is exactly whole in bytes, so its columns may be shifted", n.label()))
	case cutShort:
		return diag.Errorf("no-final-line-end", "the file ends inside %s, with no line end, although its first line is padded to the full width", n.label()).
			Hintf("the file was probably cut short; if it is whole, end its last line")
	case cutValue:
		return diag.Errorf("no-final-line-end", "the file ends with no line end, and %s holds only %s, although the first rows write it in full", n.label(), quoteValue(text)).
			Hintf("the file was probably cut short; if it is whole, end its last line")
	case splitValue:
		return diag.Errorf("line-end-in-field", "this line ends in %s and not in CRLF, and is one %s with what follows, so %s probably holds the line end", nameOf(lineEndAt(text)), n.owner.label(), n.label()).
			Hintf("if it is part of the value, wrap the value and give its field a wrap_char; if it ends a record, give all lines one line end")
	case lineEndInField:
		d := diag.Errorf("line-end-in-field", "%s holds a line end", n.label()).
			Hintf("a line end is no delimiter here; if it ends a record, add it to the child_delimiter, and if it is part of the value, wrap the value")
		if lineEnd := lineEndAt(p.text[r.span.Start:]); program.lineEnd != "" && lineEnd != program.lineEnd {
			d.Restatef("%s: %s, where the schema says %s", d.Statement(), nameOf(lineEnd), nameOf(program.lineEnd))
			return program.offerLineEnd(d, lineEnd)
		}
		return d
	}
	return diag.Errorf("no-delimiter", "%s has several fields but no delimiter, so %s would take all its text", n.owner.label(), n.label()).
		Hintf(`give the record a child_delimiter, or child_delimiter_type="default" for the schema's, or make it positional`)
}

// explainSurplus explains the delimiter at span, which follows the last field of its record.
func (p *parser) explainSurplus(last *node, span diag.Span) *diag.Diagnostic {
	record := last.owner
	d := diag.Errorf("extra-fields", "%s has more than its %s: %s follows %s, the last", record.label(), count(len(record.members), "field"), nameOf(record.delimiter), last.label())
	if rest := p.text[span.End:]; record.order == infix && (rest == "" || lineEndAt(rest) != "") {
		d.Hintf(`either a value holds %s and needs a wrap_char, or the line ends with one; if all lines do, set child_order="postfix"`, nameOf(record.delimiter))
		return offer(d, record.info, "child_order", "postfix")
	}
	return d.Hintf("if a value holds %s, wrap it and give its field a wrap_char; if a column was added, add it to the schema", nameOf(record.delimiter))
}

// explainValue explains a value that cannot be given the XML form of its field's type.
func explainValue(kind remarkKind, n *node, value string) *diag.Diagnostic {
	if n.wrap != "" && len(value) >= 2*len(n.wrap) && strings.HasPrefix(value, n.wrap) {
		value = strings.TrimSuffix(value[len(n.wrap):], n.wrap)
	}
	switch kind {
	case lostZeros:
		d := diag.Errorf("ambiguous-number", "%s holds %s and is padded with zeros at its end, so it would be read as %s", n.label(), quoteValue(value), quoteValue(n.unpad(value))).
			Hintf(`numbers are padded at their start; set justification="right"`)
		return offer(d, n.info, "justification", "right")
	case badDate:
		d := diag.Errorf("bad-date", "%s holds %s, which is no date in the format %s", n.label(), quoteValue(value), n.date.pattern).
			Hintf("correct the value, or the field's datetime_format")
		return suggestDateFormat(d, n, value)
	case ambiguousNumber:
		d := diag.Errorf("ambiguous-number", "%s holds %s, but numbers are being read with a decimal comma", n.label(), quoteValue(value))
		if n.whole {
			return d.Hintf("its type is an integer, so this can only mark thousands; write the number without it")
		}
		return d.Hintf("a dot or a second comma could mark decimals or thousands; write the number with one comma at most, or leave out --decimal-comma")
	}
	return explainWrongType(n, value)
}

func explainWrongType(n *node, value string) *diag.Diagnostic {
	d := diag.Errorf("invalid-value", "%s holds %s, which is not %s", n.label(), quoteValue(value), n.form.String()).
		Hintf("correct the value; if the column holds such text on purpose, make its type xs:string")
	_, decimals, hasComma := strings.Cut(value, ",")
	switch {
	case n.builtin == "boolean":
	case !strings.ContainsFunc(value, unicode.IsDigit):
		d.Hintf("the line may be a title or a total, or its columns may be in another order; if the column holds such text on purpose, make its type xs:string")
	case !n.numeric:
		return suggestDateFormat(d.Hintf("correct the value, or give the field a datetime_format"), n, value)
	case hasComma && !n.whole && n.form.Fits(strings.Replace(value, ",", ".", 1)):
		d.Hintf("if the comma marks decimals, pass --decimal-comma (decimalComma: true under receive); if it marks thousands, remove it")
		if len(decimals) != len("000") {
			d.WithFix(diag.Fix{Title: "Read numbers with a decimal comma", Option: "decimalComma", Value: "true"})
		}
	case strings.HasSuffix(value, "-"):
		d.Hintf("a number has its sign in front; if this file puts it last, make the field's type xs:string and move the sign in a map")
	case n.whole && strings.Trim(value, "+-0123456789") == "":
		d.Hintf("it is outside the range of xs:%s; correct the value, or give the field a wider type such as xs:integer", n.builtin)
	}
	return d
}

// suggestDateFormat says which common patterns a value would fit. It offers one only if there is no other.
func suggestDateFormat(d *diag.Diagnostic, n *node, value string) *diag.Diagnostic {
	if strings.Trim(value, "0/.-: ") == "" {
		return d.Hintf("zeros are no date; leave the field blank, or make it a string")
	}
	var fitting []string
	for _, pattern := range [...]string{
		"yyyy-MM-dd", "yyyyMMdd", "d.M.yyyy", "d/M/yyyy", "M/d/yyyy", "yyyy/M/d", "d-M-yyyy", "M-d-yyyy", "yyMMdd", "yyyy-MM-dd HH:mm:ss", "yyyyMMddHHmmss", "HH:mm",
	} {
		format, _ := dotnet.CompileCustomDateFormat(pattern, dotnet.Invariant) // our own patterns are valid
		if _, ok := format.Parse(value); ok {
			fitting = append(fitting, pattern)
		}
	}
	if len(fitting) == 0 {
		return d
	}
	d.Hintf("it would fit the datetime_format %s; Excel rewrites dates when it saves a file", alternatives(fitting))
	if len(fitting) > 1 {
		return d
	}
	return offer(d, n.info, "datetime_format", fitting[0])
}
