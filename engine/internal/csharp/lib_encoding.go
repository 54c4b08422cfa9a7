package csharp

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

func (in *Instance) bytes(array, index, count value) []byte {
	items := in.section(in.items(array), index, count)
	in.spend(len(items))
	data := make([]byte, len(items))
	for i, item := range items {
		data[i] = byte(item.n)
	}
	return data
}

func (in *Instance) ofBytes(data []byte) value {
	in.allocate(len(data) * valueSize)
	items := make([]value, len(data))
	for i, b := range data {
		items[i].n = int64(b)
	}
	return ofItems(items)
}

func toBase64(in *Instance, a []value) value {
	text := base64.StdEncoding.EncodeToString(in.bytes(a[0], a[1], a[2]))
	var lines []string
	for ; a[3].bool() && len(text) > 76; text = text[76:] {
		lines = append(lines, text[:76])
	}
	return ofString(strings.Join(append(lines, text), "\r\n"))
}

func fromBase64(in *Instance, a []value) value {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(in.notNull(a[0], "s").string()), ""))
	if err != nil {
		panic(in.exception("FormatException", "The input is not a valid Base-64 string as it contains a non-base 64 character, "+
			"more than two padding characters, or an illegal character among the padding characters. "))
	}
	return in.ofBytes(data)
}

func bitConverterMembers() []member {
	return []member{{"static string ToString(byte[], [int], [int])", func(in *Instance, a []value) value {
		var pairs []string
		for _, b := range in.bytes(a[0], a[1], a[2]) {
			pairs = append(pairs, strings.ToUpper(hex.EncodeToString([]byte{b})))
		}
		return ofString(strings.Join(pairs, "-"))
	}}}
}

func (in *Instance) encoding(name string) value {
	e, err := charset.Lookup(name)
	if err != nil {
		in.refuse(unsupportedValue("encoding", name))
	}
	return ofData(e)
}

// encode is Encoding.GetBytes. For a character that a code page lacks, Windows may write a similar one, from
// tables that we do not have. Only ASCII always writes a question mark, one for each UTF-16 unit.
func (in *Instance) encode(e *charset.Encoding, text string) []byte {
	const ascii = 20127
	data, lacking := e.Append(nil, text)
	if lacking < 0 {
		return data
	}
	if e.CodePage() != ascii {
		character, _ := utf8.DecodeRuneInString(text[lacking:])
		in.refuseUnlessAccepted(diag.Errorf("script-unsupported", "%s lacks the character %q, and Windows's choice of a similar one is not supported in scripts",
			e.Name(), diag.Value(character)).Hintf("replace such characters first, with Replace or a table, or accept a question mark for each"))
	}
	var replaced []rune
	for _, r := range text {
		if e.Has(r) {
			replaced = append(replaced, r)
		} else {
			replaced = append(replaced, slices.Repeat([]rune{'?'}, utf16.RuneLen(r))...)
		}
	}
	data, _ = e.Append(data[:0], string(replaced))
	return data
}

func encodingClass(name string) func() []member {
	return func() []member {
		return []member{{"new([bool], [bool])", func(in *Instance, a []value) value {
			made, hasPreamble := in.encoding(name), a[0].bool()
			if name == "utf-16" { // whose first argument is the byte order
				hasPreamble = a[1].or(1) != 0
				if a[0].bool() {
					made = in.encoding("utf-16be")
				}
			}
			if !hasPreamble {
				made.object().version = withoutPreamble
			}
			return made
		}}}
	}
}

func encodingMembers() []member {
	named := func(property, name string) member {
		return member{"const Encoding " + property, func(in *Instance, _ []value) value { return in.encoding(name) }}
	}
	of := func(v value) *charset.Encoding { return v.object().data.(*charset.Encoding) }
	encode := func(in *Instance, a []value) []byte {
		text := in.notNull(a[1], "s").string()
		if !a[1].isString() {
			text = charsText(in.items(a[1]))
		}
		return in.encode(of(a[0]), strings.ToValidUTF8(text, "\uFFFD"))
	}
	decode := func(in *Instance, a []value) string {
		replacement := unicode.ReplacementChar
		if !of(a[0]).IsUnicode() {
			replacement = '?'
		}
		var text strings.Builder
		for _, r := range of(a[0]).Decode(in.bytes(a[1], a[2], a[3])) {
			if r == unicode.ReplacementChar {
				r = replacement
			}
			text.WriteRune(r)
		}
		return text.String()
	}
	getBytes := func(in *Instance, a []value) value { return in.ofBytes(encode(in, a)) }
	return []member{
		named("UTF8", "utf-8"), named("ASCII", "ascii"), named("Unicode", "utf-16"), named("BigEndianUnicode", "utf-16be"), named("Default", "1252"),
		{"early static Encoding GetEncoding(string)", func(in *Instance, a []value) value { return in.encoding(a[0].string()) }},
		{"early static Encoding GetEncoding(int)", func(in *Instance, a []value) value { return in.encoding(strconv.Itoa(a[0].int())) }},
		{"byte[] GetPreamble()", func(in *Instance, a []value) value { return in.ofBytes([]byte(in.preambleOf(a[0]))) }},
		{"string WebName", func(_ *Instance, a []value) value { return ofString(webName(of(a[0]))) }},
		{"byte[] GetBytes(string)", getBytes}, {"byte[] GetBytes(char[])", getBytes},
		{"int GetByteCount(string)", func(in *Instance, a []value) value { return ofInt(len(encode(in, a))) }},
		{"string GetString(byte[], [int], [int])", func(in *Instance, a []value) value { return ofString(decode(in, a)) }},
		{"char[] GetChars(byte[], [int], [int])", func(in *Instance, a []value) value { return ofItems(in.chars(decode(in, a))) }},
		{"static byte[] Convert(Encoding, Encoding, byte[])", func(in *Instance, a []value) value {
			text := decode(in, []value{in.notNull(a[0], "srcEncoding"), a[2], {}, {ref: omitted{}}})
			return getBytes(in, []value{in.notNull(a[1], "dstEncoding"), ofString(text)})
		}},
	}
}

func guidOf(v value) [16]byte {
	id, _ := v.ref.([16]byte)
	return id
}

func (in *Instance) formatGUID(id [16]byte, format string) string {
	digits := hex.EncodeToString(id[:])
	dashed := digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
	switch strings.ToUpper(format) {
	case "", "D":
		return dashed
	case "N":
		return digits
	case "B":
		return "{" + dashed + "}"
	case "P":
		return "(" + dashed + ")"
	}
	panic(in.exception("FormatException", `Format String can be only "D", "d", "N", "n", "P", "p", "B" or "b".`))
}

func parseGUID(s string) (value, parseOutcome) {
	s = strings.TrimSpace(s)
	if len(s) == 38 && (s[0] == '{' && s[37] == '}' || s[0] == '(' && s[37] == ')') {
		s = s[1:37]
	}
	if len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' {
		s = strings.ReplaceAll(s, "-", "")
	}
	data, err := hex.DecodeString(s)
	if err != nil || len(data) != 16 {
		return value{}, malformed
	}
	return value{ref: [16]byte(data)}, parsed
}

func guidMembers() []member {
	return append(scalarMembers(tGUID)(), []member{
		constant("Self Empty", value{}),
		{"static Self NewGuid()", func(in *Instance, _ []value) value { return value{ref: in.env.NewGUID()} }},
		{"new(string)", func(in *Instance, a []value) value { return in.mustParse(tGUID, a[0], value{}, nil) }},
		{"byte[] ToByteArray()", func(in *Instance, a []value) value {
			id := guidOf(a[0]) // its first three fields are little-endian
			return in.ofBytes(append([]byte{id[3], id[2], id[1], id[0], id[5], id[4], id[7], id[6]}, id[8:]...))
		}},
	}...)
}
