package flatfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
)

const (
	maxWidth     = 1 << 24
	maxDelimiter = 100
)

type checkedAttribute struct {
	element string
	schema.Attr
}

// check refuses the attributes of an annotation that are unknown or hold an unknown word.
func (c *compiler) check(element string, a *schema.Annotation) {
	if a == nil {
		return
	}
	var refused []string
	for i, attribute := range a.Attrs {
		// Most fields are annotated much as the one before.
		this, last := checkedAttribute{element, attribute}, &c.passed[i%len(c.passed)]
		if this == *last {
			continue
		}
		name := attribute.Name
		known, isKnown := LookupAnnotation(element, name)
		if !isKnown || known.Values != "" && !known.allows(wordOf(a, name)) {
			refused = append(refused, name)
		} else {
			*last = this
		}
	}
	slices.Sort(refused)
	for _, name := range refused {
		if known, isKnown := LookupAnnotation(element, name); isKnown {
			c.refuseValue(a, name, "one of: "+strings.ReplaceAll(known.Values, " ", ", "))
		} else {
			c.refuseUnknown(element, name, a)
		}
	}
}

// allows reports whether a word is one of the Values, or empty.
func (a Annotation) allows(word string) bool {
	for value := range strings.SplitSeq(a.Values, " ") {
		if value == word {
			return true
		}
	}
	return word == ""
}

func (c *compiler) refuseUnknown(element, name string, a *schema.Annotation) {
	d := diag.Errorf("unknown-annotation", "%s has an annotation that Debatch does not know: %s", element, name)
	c.report(a.Location(), d)
	var names []string
	for _, known := range annotations {
		if known.Element == element {
			names = append(names, known.Name)
		} else if known.Name == name {
			d.Hintf("%s belongs on %s", name, known.Element)
		}
	}
	if nearest := diag.Nearest(name, names); nearest != "" {
		d.Hintf("did you mean %s?", nearest)
	} else if d.Hint == "" {
		d.Hintf("if it has no effect on the file, remove it or move it to a namespace of your own")
	}
}

func (c *compiler) refuseValue(a *schema.Annotation, name, wanted string) {
	value, _ := a.Get(name)
	c.report(a.Location(), diag.Errorf("bad-annotation", "%s is %s, but must be %s", name, quote(value), wanted))
}

// wordOf returns a keyword in lower case, with XSD's other spellings of the booleans made plain.
func wordOf(a *schema.Annotation, name string) string {
	value, _ := a.Get(name)
	if value == "" {
		return ""
	}
	switch word := strings.ToLower(strings.TrimSpace(value)); word {
	case "1", "yes":
		return "true"
	case "0", "no":
		return "false"
	case "character":
		return "char"
	case "hexadecimal":
		return "hex"
	default:
		return word
	}
}

func (c *compiler) number(a *schema.Annotation, name string) int {
	value, _ := a.Get(name)
	value = strings.TrimSpace(value)
	if value == "" {
		return 0
	}
	number, err := strconv.Atoi(value)
	if err != nil || number < 0 || number > maxWidth {
		c.refuseValue(a, name, "a whole number from 0 to "+strconv.Itoa(maxWidth))
		return 0
	}
	return number
}

// spelled returns the text of an attribute, read as its type says.
func (c *compiler) spelled(a *schema.Annotation, name, kind string, limit int) string {
	text, _ := a.Get(name)
	switch {
	case kind == "none":
		return ""
	// The editor leaves the type out of a schema's default, even when it is in hex.
	case kind == "hex" || kind == "" && len(text) > 2 && strings.HasPrefix(text, "0x"):
		decoded, ok := decodeHex(text)
		if !ok {
			c.refuseValue(a, name, "hex codes such as 0x0D 0x0A")
		}
		text = decoded
	}
	if utf8.RuneCountInString(text) > limit {
		c.refuseValue(a, name, "at most "+count(limit, "character")+"; for codes such as 0x09, set its type to hex")
	}
	return text
}

// marker returns a delimiter or special character. Unstated, it is the schema's default only if it is inherited.
func (c *compiler) marker(a *schema.Annotation, name string, limit int, inherited bool) string {
	typeName := name + "_type"
	kind := wordOf(a, typeName)
	if own := c.spelled(a, name, kind, limit); kind == "none" || kind != "default" && (own != "" || !inherited) {
		return own
	}
	schemaKind := wordOf(c.info, typeName)
	fallback := c.spelled(c.info, "default_"+name, schemaKind, limit)
	switch {
	case fallback != "" || schemaKind == "none":
	case name == "pad_char":
		return " "
	case kind == "default" && name == "child_delimiter":
		c.report(a.Location(), diag.Errorf("bad-annotation", `%s_type is "default", but schemaInfo has no default_%s`, name, name))
	}
	return fallback
}

// decodeHex reads codes such as "0xD 0xA" or "0x0D0A".
func decodeHex(codes string) (string, bool) {
	var text []rune
	for _, digits := range strings.Fields(strings.ReplaceAll(strings.ToLower(codes), "0x", " ")) {
		// A run of digits is one character, unless it is too long for one or is plainly bytes that end a line.
		size := len(digits)
		if size%2 == 0 && (size > 4 || strings.HasSuffix(digits, "0a") || digits == "0a0d") && !strings.HasPrefix(digits, "00") {
			size = 2
		}
		for ; digits != ""; digits = digits[size:] {
			code, err := strconv.ParseUint(digits[:size], 16, 21)
			if err != nil || !utf8.ValidRune(rune(code)) {
				return "", false
			}
			text = append(text, rune(code))
		}
	}
	return string(text), true
}

// readSettings reads schemaInfo.
func (c *compiler) readSettings() {
	c.check(schemaInfo, c.info)
	on := func(name string) bool { return wordOf(c.info, name) == "true" }
	c.settings = settings{
		byByte:        on("count_positions_by_byte") || on("count_positions_by_bytes"),
		complexity:    wordOf(c.info, "parser_optimization") == "complexity",
		breakup:       on("allow_message_breakup_of_infix_root"),
		suppressEmpty: on("suppress_empty_nodes"),
		generateEmpty: wordOf(c.info, "generate_empty_nodes") != "false",
		earlyEnd:      on("allow_early_termination"),
	}
	c.earlyEndOptional = c.earlyEnd && on("early_terminate_optional_fields")
	if page, _ := c.info.Get("codepage"); page != "" && page != "0" {
		var err error
		if c.encoding, err = charset.Lookup(page); err != nil {
			c.report(c.info.Location(), diag.From(err)[0])
		}
	}
	var special unicode.SpecialCase
	if culture := wordOf(c.info, "culture"); strings.HasPrefix(culture, "tr") || strings.HasPrefix(culture, "az") {
		special = unicode.TurkishCase
	}
	switch wordOf(c.info, "case") {
	case "upper":
		c.fold = special.ToUpper
	case "lower":
		c.fold = special.ToLower
	}
	c.readRestrictedCharacters()
}

// culture returns the schema's culture. Only a schema with dates needs one that is known.
func (c *compiler) culture() *dotnet.Culture {
	name, _ := c.info.Get("culture")
	if name == "" {
		return dotnet.Invariant
	}
	culture, ok := dotnet.LookupCulture(name)
	if !ok {
		c.refuseValue(c.info, "culture", "a culture that Debatch knows, such as en-US")
		return dotnet.Invariant
	}
	return culture
}

func (c *compiler) readRestrictedCharacters() {
	if c.info == nil {
		return
	}
	for ranges := range c.info.Node.Elements() {
		if ranges.Name().Local != "restrictedCharacterRanges" {
			if ranges.Name().Space == schema.BizTalkNamespace {
				c.refuseUnknown(schemaInfo, ranges.Name().Local, c.info)
			}
			continue
		}
		for interval := range ranges.Elements() {
			first, firstOK := intervalEnd(interval.AttrText("start"))
			last, lastOK := intervalEnd(interval.AttrText("end"))
			if !firstOK || !lastOK {
				c.report(c.info.Location(), diag.Errorf("bad-annotation", "the start and end of a restricted interval must each be one character, or a hex code such as 0x1F"))
			}
			c.restricted = append(c.restricted, [2]rune{first, last})
		}
	}
}

func intervalEnd(text string) (rune, bool) {
	if utf8.RuneCountInString(text) > 1 {
		text, _ = decodeHex(text)
	}
	r, size := utf8.DecodeRuneInString(text)
	return r, size > 0 && size == len(text)
}
