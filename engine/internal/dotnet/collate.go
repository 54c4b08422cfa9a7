package dotnet

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Collation orders text as Windows does for European scripts: by letters, then accents, then case, and
// last by the hyphens and apostrophes that it passed over. Other scripts go by code point.
type Collation struct {
	// UpperFirst puts A before a, and IgnoreCase makes them equal.
	UpperFirst, IgnoreCase bool
	// ownLetters are accented letters that the language counts as letters of their own. Each comes after
	// the plain letter that is written before it here.
	ownLetters string
}

const (
	// asciiOrder lists the characters that count in the first comparison.
	asciiOrder = " \t\n\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>0123456789abcdefghijklmnopqrstuvwxyz"
	// latinBases gives the plain letter of each character from U+00C0 to U+017F, or a dot.
	latinBases = "aaaaaa.ceeeeiiiidnooooo.ouuuuy..aaaaaa.ceeeeiiiidnooooo.ouuuuy.y" +
		"aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkkklllllll" +
		"lllnnnnnnnnnoooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs"
	// accentOrder puts the commonest accented letters in the order acute, grave, circumflex, diaeresis, tilde, ring.
	accentOrder = "áéíóúýàèìòùâêîôûäëïöüÿãñõå"

	levelEnd = 1
	plain    = 2 // the least weight
)

var asciiWeights = func() (weights [utf8.RuneSelf]byte) {
	for i := range len(asciiOrder) {
		weights[asciiOrder[i]] = byte(2 * (plain + i)) // odd weights are for other symbols
	}
	return weights
}()

// NewCollation returns the order of a language, or of a culture such as sv-SE.
func NewCollation(language string) Collation {
	switch code, _, _ := strings.Cut(language, "-"); strings.ToLower(code) {
	case "sv", "fi":
		return Collation{ownLetters: "zåäö"}
	case "da", "no", "nb", "nn":
		return Collation{ownLetters: "zæøå"}
	case "es":
		return Collation{ownLetters: "nñ"}
	case "pl":
		return Collation{ownLetters: "aącćeęlłnńoósśzźż"}
	}
	return Collation{}
}

// Compare returns -1, 0 or 1.
func (c Collation) Compare(a, b string) int {
	return bytes.Compare(c.AppendKey(nil, a), c.AppendKey(nil, b))
}

// accentedLetters lists, after each plain letter, the forms of it that latinBases does not reach.
const accentedLetters = "aǎạảấầẩẫậắằẳẵặ eẹẻẽếềểễệ iǐỉị oơǒọỏốồổỗộớờởỡợ sș tț uưǔụủứừửữự yỳỵỷỹ αά εέ ηή ιίϊΐ οό σς υύϋΰ ωώ её гґ"

func withoutAccent(r rune) rune {
	at := strings.IndexRune(accentedLetters, r)
	if at < 0 || r == ' ' {
		return r
	}
	base, _ := utf8.DecodeRuneInString(accentedLetters[strings.LastIndexByte(accentedLetters[:at], ' ')+1:])
	return base
}

func isPassedOver(r rune) bool {
	return r == '-' || r == '\'' || r == '\u00ad' || '\u2010' <= r && r <= '\u2015' || unicode.IsControl(r) && !unicode.IsSpace(r)
}

// IsCombiningAccent reports whether a character puts an accent on the letter before it.
func IsCombiningAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

// Ligature returns the two letters that a lower-case character stands for, or "".
func Ligature(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'þ':
		return "th"
	case 'ĳ':
		return "ij"
	}
	return ""
}

// AppendKey appends bytes that compare as the text should. They are a weight for each letter, then one for each accent,
// then one for each case, and last the places of what was passed over. Each level ends in a byte below any weight, so a
// later level decides only if the earlier ones are equal.
func (c Collation) AppendKey(key []byte, text string) []byte {
	var accented, passed bool
	cased := c.UpperFirst
	for _, r := range text {
		lower := unicode.ToLower(r)
		accented = accented || r >= utf8.RuneSelf
		cased = cased || lower != r
		if r < utf8.RuneSelf && asciiWeights[lower] != 0 {
			key = append(key, asciiWeights[lower])
		} else if isPassedOver(r) {
			passed = true
		} else {
			key = c.appendLetter(key, lower)
		}
	}
	key = appendLevel(key, text, accented, accentWeight)
	key = appendLevel(key, text, cased && !c.IgnoreCase, func(r rune) byte {
		if unicode.IsUpper(r) != c.UpperFirst {
			return plain + 1
		}
		return plain
	})
	if passed {
		for at, r := range text {
			if isPassedOver(r) {
				key = utf8.AppendRune(append(key, levelEnd, byte(at>>8), byte(at)), r)
			}
		}
	}
	return key
}

func (c Collation) appendLetter(key []byte, r rune) []byte {
	last := asciiWeights['z']
	if at := strings.IndexRune(c.ownLetters, r); at >= 0 {
		before := strings.TrimRightFunc(c.ownLetters[:at], func(r rune) bool { return r >= utf8.RuneSelf })
		return append(key, asciiWeights[before[len(before)-1]]+1, byte(plain+at))
	}
	r = withoutAccent(r)
	switch pair := Ligature(r); {
	case pair != "":
		return append(key, asciiWeights[pair[0]], asciiWeights[pair[1]])
	case IsCombiningAccent(r):
		return key
	case r < utf8.RuneSelf && asciiWeights[r] != 0: // the lower case of İ and of the Kelvin sign
		return append(key, asciiWeights[r])
	case 0xC0 <= r && int(r) < 0xC0+len(latinBases) && latinBases[r-0xC0] != '.':
		return append(key, asciiWeights[latinBases[r-0xC0]])
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return utf8.AppendRune(append(key, last+2), r)
	}
	return utf8.AppendRune(append(key, asciiWeights['0']-1), r)
}

func accentWeight(r rune) byte {
	r = unicode.ToLower(r)
	if r < utf8.RuneSelf || Ligature(r) != "" || unicode.In(r, unicode.Greek, unicode.Cyrillic) && withoutAccent(r) == r {
		return plain
	}
	if at := strings.IndexRune(accentOrder, r); at >= 0 {
		return byte(plain + 1 + at)
	}
	return 0x80 | byte(r)
}

// appendLevel appends a weight for each character, without the plain ones at the end.
func appendLevel(key []byte, text string, needed bool, weight func(rune) byte) []byte {
	key = append(key, levelEnd)
	if !needed {
		return key
	}
	for _, r := range text {
		if isPassedOver(r) {
			continue
		}
		key = append(key, weight(r))
		if r >= utf8.RuneSelf && Ligature(unicode.ToLower(r)) != "" {
			key = append(key, weight(r))
		}
	}
	return bytes.TrimRight(key, string(rune(plain)))
}
