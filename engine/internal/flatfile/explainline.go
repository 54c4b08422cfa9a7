package flatfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// separators are the ones that a file most often has in place of the schema's.
var separators = [...]string{";", "\t", ",", "|"}

// otherSeparator returns the separator that cuts text into as many parts as the record has, or failing that into the most.
func otherSeparator(record *node, text string) (separator string, exact bool) {
	wanted, most := len(record.members)-1, 0
	if record.order != infix {
		wanted++
	}
	for _, other := range separators {
		found := strings.Count(text, other)
		switch {
		case found == 0 || other == record.delimiter || record.shares(other) || usesDelimiter(record, other):
		case found == wanted:
			return other, true
		case found > most:
			separator, most = other, found
		}
	}
	return separator, false
}

func usesDelimiter(n *node, delimiter string) bool {
	return n.delimiter == delimiter || n.repeating == delimiter ||
		slices.ContainsFunc(n.children, func(child *node) bool { return usesDelimiter(child, delimiter) })
}

func explainSeparator(record *node, other string) *diag.Diagnostic {
	d := diag.Errorf("wrong-separator", "the fields of this line are separated by %s, but %s expects %s", nameOf(other), record.label(), nameOf(record.delimiter)).
		Hintf("save the file with %s between its fields, or change child_delimiter", nameOf(record.delimiter))
	if other == ";" || record.delimiter == ";" {
		d.Hintf("Excel picks a comma or a semicolon by the computer's region; %s", d.Advice())
	}
	return offerDelimiter(d, record, other)
}

func wrongSeparator(record *node, other string, pos int) *diag.Diagnostic {
	return inSchema(explainSeparator(record, other).At(at(pos, pos+len(other))), record)
}

func (f *failure) missingField() *diag.Diagnostic {
	n, record := f.node, f.node.owner
	from := max(f.open.Span().Start, f.line)
	text := f.lineText()[min(from-f.line, len(f.lineText())):]
	have := 0
	for range f.open.Elements() {
		have++
	}
	for range f.open.Attributes() {
		have++
	}
	// The likelier causes come first: another separator, then text where a delimiter belongs, then a line that just ends.
	if other, exact := otherSeparator(record, text); exact || other != "" && strings.Count(text, other) > strings.Count(text, record.delimiter) {
		return wrongSeparator(record, other, from+strings.Index(text, other))
	}
	if rest := text[min(f.pos-from, len(text)):]; rest != "" && f.beginProbe(f.program).anyDelimiterAt(f.program.scopes[record.index], f.pos) == nil {
		d := diag.Errorf("missing-delimiter", "found %s where %s should come before %s", quoteValue(rest), nameOf(record.delimiter), n.label()).At(at(f.pos, f.pos+1))
		if have == 0 && record.order == prefix {
			d = offer(d.Hintf(`%s is prefix, so a delimiter comes before its first child too; if the file has none there, set child_order="infix"`, record.label()),
				record.info, "child_order", "infix")
		}
		return inSchema(d, n)
	}
	d := diag.Errorf("missing-field", "%s ends after %d of its %s, before %s", record.label(), have, count(max(len(record.members), have+1), "field"), n.label()).
		At(at(f.pos, f.pos)).Hintf(`the line needs %s for each field, even an empty one; if the last fields may be left out, set minOccurs="0" on them`, nameOf(record.delimiter))
	switch {
	case f.pos == len(f.text) && f.program.terminator != "":
		d.Hintf("the file ends here, so it was probably cut short")
	case strings.Count(text, `"`)%2 == 1 && n.wrap == "":
		d = f.program.offerWrap(d, n)
		d.Hintf("a quoted value seems to go on in the next line, but %s", d.Advice())
		d.Fix = nil
	case f.program.looseLineEnds && lineEndAt(f.text[f.pos:]) != "" && !strings.HasPrefix(f.text[f.pos:], f.program.fileLineEnd):
		d.Hintf("this line ends in %s and the file's first does not, so a value may hold that line end and need a wrap_char. Otherwise, %s", nameOf(lineEndAt(f.text[f.pos:])), d.Advice())
	}
	return inSchema(d, n)
}

// positionalLine returns the outermost positional record around n that is within one line.
func positionalLine(n *node) (record *node, levels int) {
	for record = n.owner; record.owner != nil && record.owner.positional && !record.owner.holdsLines; record = record.owner {
		levels++
	}
	return record, levels
}

// columnOf returns how many positions of a record come before n, or -1 if that varies.
func columnOf(n, record *node) int {
	column := n.offset
	for ; n != record; n = n.parent {
		for _, sibling := range n.parent.children {
			if sibling == n || n.parent.kind == choiceNode {
				break
			}
			if sibling.fixedWidth < 0 || sibling.max > 1 && sibling.min != sibling.max {
				return -1
			}
			column += sibling.fixedWidth * sibling.max
		}
	}
	return column
}

func (f *failure) shortRecord() *diag.Diagnostic {
	n, program := f.node, f.program
	// Columns count from the outermost positional record, so climb to its element.
	record, levels := positionalLine(n)
	element := f.open
	for range levels {
		element = element.Parent()
	}
	text := f.text[element.Span().Start:f.pos]
	have, column := program.width(text), columnOf(n, record)
	where, length := "inside", count(have, program.unit())
	if have <= column {
		where = "before"
	}
	if record.fixedWidth > 0 {
		length = fmt.Sprintf("%d of its %s", have, count(record.fixedWidth, program.unit()))
	}
	d := diag.Errorf("record-too-short", "%s ends after %s, %s %s", record.label(), length, where, n.label()).At(at(f.pos, f.pos))
	if column < 0 {
		d = inSchema(d, n)
	} else {
		d.Notef("schema", n.location, "%s, columns %d-%d", n.path(), column+1, column+n.width)
	}
	members := record.members
	later := members[slices.IndexFunc(members, func(member *node) bool { return member == n || member.index > n.index })+1:]
	info := program.element.Schema.Info
	switch outer := f.beginProbe(program).anyDelimiterAt(program.scopes[n.owner.index], f.pos); {
	case f.countedOtherwise(record, text):
		return program.offerCounting(d)
	case outer != nil && outer.bare != "" && outer.text != program.terminator:
		return d.Hintf("the record ends at %s, the delimiter of a record around it; a positional field cannot hold it", nameOf(outer.text))
	case strings.Contains(text, "\t"):
		return d.Hintf("the line holds a tab, so an editor probably replaced its padding; put the spaces back")
	case f.pos == len(f.text) && program.terminator == "":
		return d.Hintf("the file ends here: it was cut short, or an earlier record has the wrong length")
	case n.last && n.owner == record && !program.earlyEnd:
		return offer(d.Hintf(`trailing spaces were probably trimmed; pad the line, or set allow_early_termination="true"`), info, "allow_early_termination", "true")
	case levels == 0 && !slices.ContainsFunc(later, func(member *node) bool { return member.min > 0 }):
		return offer(d.Hintf(`trailing spaces were probably trimmed; pad the line, or set allow_early_termination and early_terminate_optional_fields to "true"`),
			info, "allow_early_termination", "true", "early_terminate_optional_fields", "true")
	}
	return d.Hintf(`if trailing spaces were trimmed, pad the line; or set minOccurs="0" on the fields after %s, and allow_early_termination and early_terminate_optional_fields to "true"`, n.name.Local)
}

// countedOtherwise reports whether text would be exactly a record if positions were counted the other way.
func (f *failure) countedOtherwise(record *node, text string) bool {
	other := ruler{}
	if !f.program.byByte {
		other.bytesOf = f.Encoding
	}
	return !isASCII(text) && other.width(text) == record.fixedWidth
}

func (f *failure) leftoverText() *diag.Diagnostic {
	n, line := f.node, f.lineText()
	rest := line[min(f.pos-f.line, len(line)):]
	// A root that only wraps one record would make a poor culprit: blame that record.
	for n.owner == nil && n.holdsLines && len(n.members) == 1 && n.members[0].kind == recordNode && f.line < f.pos {
		n = n.members[0]
	}
	switch {
	case f.pos == len(f.text) && n.owner != nil:
		d := diag.Errorf("missing-delimiter", "the file ends without the %s that should follow %s", nameOf(n.owner.delimiter), n.label()).At(at(f.pos, f.pos)).
			Hintf(`the file was probably cut short; if its last record never has this delimiter, set child_order="infix" on %s`, n.owner.label())
		return inSchema(d, n)
	case n.positional && f.line < f.pos:
		return f.longRecord(n, line, rest)
	case n.kind == recordNode && n.delimiter != "" && !n.holdsLines:
		if other, exact := otherSeparator(n, line); exact || other != "" && strings.HasPrefix(rest, other) {
			return wrongSeparator(n, other, f.line+strings.Index(line, other))
		}
	}
	d := diag.Errorf("leftover-text", "%s is left over after %s", quoteValue(rest), n.label()).At(at(f.pos, f.pos+len(rest))).
		Hintf("the schema has no place for it; remove it, or add a field or record that takes it")
	switch {
	case rest == "" && n.owner != nil:
		d.Restatef("%s should be followed by %s", n.label(), nameOf(n.owner.delimiter))
		d.Hintf(`%s is postfix, so a delimiter follows its last child too; if the file has none there, set child_order="infix"`, n.owner.label())
		d = offer(d, n.owner.info, "child_order", "infix")
	case n.owner == nil && f.pos == f.line:
		d.Hintf(`the message is whole before this line; if its record repeats, set maxOccurs="unbounded" on it`)
	case n.order == prefix && f.pos == f.line+len(n.tag):
		d = offer(d.Hintf(`%s is prefix, so a delimiter follows its tag; if the file has none there, set child_order="infix"`, n.label()), n.info, "child_order", "infix")
	}
	return inSchema(d, n)
}

func (f *failure) longRecord(record *node, line, rest string) *diag.Diagnostic {
	program := f.program
	width := program.width(line[:len(line)-len(rest)])
	d := diag.Errorf("record-too-long", "%s is %s long, but the line has %d: %s is left over", record.label(), count(width, program.unit()), program.width(line), quoteValue(rest)).
		At(at(f.pos, f.pos+len(rest))).Hintf("a value has probably outgrown its column and pushed the others along, or the schema lacks a field")
	d = inSchema(d, record)
	members := record.members
	switch {
	case f.countedOtherwise(record, line):
		d = program.offerCounting(d)
	case !isASCII(line) && f.Encoding.Suggest(d, f.text, f.line):
	case len(rest) >= longestLine || width > 0 && len(rest) >= width && program.width(rest)%width == 0:
		d.Restatef("%s should end here after %s, but no line end follows", record.label(), count(width, program.unit()))
		d.Hintf("the records seem to follow each other without line ends, as after a binary transfer from a mainframe; transfer the file in text mode, or remove the child_delimiter around the record")
	case strings.TrimSpace(rest) == "" && len(members) > 0 && members[len(members)-1].kind == fieldNode:
		last := members[len(members)-1]
		d = offer(d.Hintf("the line has trailing spaces; trim them, or widen %s", last.label()), last.info, "pos_length", strconv.Itoa(last.width+len(rest)))
	}
	return d
}

func (f *failure) brokenWrap() *diag.Diagnostic {
	n := f.node
	d := diag.Errorf("unpaired-wrap", "the %s that opens %s is never closed", quote(n.wrap), n.label()).
		Hintf("close the value with %s; inside it, write that character twice", quote(n.wrap))
	if f.reason != unclosedWrap {
		d.Restatef("text follows the %s that closes %s", quote(n.wrap), n.label())
		switch line := f.lineText(); {
		case f.BizTalk && strings.HasPrefix(f.text[f.pos:], n.wrap):
			d.Hintf("BizTalk ends a field at a doubled wrap character, and needs an escape_char instead; without --biztalk, the two are read as one")
		case slices.Contains(separators[:], f.text[f.pos:f.pos+1]) && n.owner.delimiter != "" && !strings.Contains(line, n.wrap+n.owner.delimiter):
			return wrongSeparator(n.owner, f.text[f.pos:f.pos+1], f.pos)
		case strings.HasSuffix(f.text[:f.pos], `\`+n.wrap):
			d = offer(d.Hintf(`the file seems to escape this character with a backslash; set escape_char="\" on %s`, n.owner.label()),
				n.owner.info, "escape_char_type", "char", "escape_char", `\`)
		default:
			d.Hintf("a %s inside a wrapped value must be written twice", quote(n.wrap))
		}
	}
	return inSchema(d.At(at(f.pos, f.pos+1)), n)
}

func countValues(element xmldoc.Node) (values int) {
	eachValue(element, func(xmldoc.Node) bool {
		values++
		return true
	})
	return values
}
