package layouttable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

var (
	// picture finds COBOL's way to state a format, such as X(10) or S9(7)V99, among other words.
	picture = regexp.MustCompile(`(?i)\bS?[X9A] ?\(\d{1,7}\)`)
	// wholePicture is a cell that holds a picture. Its groups are the picture and the clauses after it.
	wholePicture = regexp.MustCompile(`(?i)^(?:PIC(?:TURE)? +)?(S?(?:[-+$*.,/B]*[X9AZV](?: ?\(\d{1,7}\))?)+(?:[-+]|CR|DB)?)\.?( .*)?$`)
	// pictureRun is a sign that takes a column, and how often. The S and V of a picture take none.
	pictureRun = regexp.MustCompile(`(?i)[-+$*.,/X9AZBCDR](?: ?\((\d+)\))?`)
	// sizedFormat is a type with a length, such as CHAR(10), NUMBER(9.2), AN10 or 3!a.
	sizedFormat = regexp.MustCompile(`(?i)^(?:[a-z]+2? ?\((\d{1,7})(?:\.\d{1,3})?\)|(?:an|a|n) ?(\d{1,7})|(\d{1,7})![acnx])$`)
	// scaledFormat is a number with its digits, and how many of those are decimals, such as NUMBER(9,2). Its group is the digits.
	scaledFormat = regexp.MustCompile(`(?i)\b(?:n|num|number|numeric|dec|decimal) ?\((\d{1,7})[,.] ?\d{1,2}\)`)
	// countedLength is a length with its unit or its kind, such as "8 bytes" or "10 AN".
	countedLength = regexp.MustCompile(`(?i)^(\d{1,8}) ?(?:bytes?|chars?|characters?|digits?|an|a|n)?$`)
	binaryUsage   = regexp.MustCompile(`(?i)\b(?:COMP(?:UTATIONAL)?(?:-\d)?|PACKED(?:-DECIMAL)?|BINARY)\b`)
	datePattern   = regexp.MustCompile(`(?i)\b(?:(?:YYYY|CCYY|JJJJ|AAAA)[-./]?MM[-./]?(?:DD|TT)|(?:DD|TT)[-./]?MM[-./]?(?:YYYY|CCYY|JJJJ|AAAA)|MM[-./]?DD[-./]?(?:YYYY|CCYY))\b`)
	dateLetters   = strings.NewReplacer("Y", "y", "C", "y", "J", "y", "A", "y", "D", "d", "T", "d")
)

// joinScales rewrites NUMBER(9, 2) as NUMBER(9.02), which no separator cuts. Offsets stay as they are.
func joinScales(text string) string {
	joiner := strings.NewReplacer(", ", ".0", ". ", ".0", ",", ".")
	return scaledFormat.ReplaceAllStringFunc(text, joiner.Replace)
}

// leavesNoRoomForPoint reports whether a format has decimals, and as many digits as its field has columns.
func leavesNoRoomForPoint(format string, width int) bool {
	match := scaledFormat.FindStringSubmatch(format)
	return match != nil && match[1] == strconv.Itoa(width)
}

// statedLength returns the number of columns that a cell of lengths gives, or -1.
func statedLength(cell string) int {
	if match := countedLength.FindStringSubmatch(cell); match != nil {
		length, _ := strconv.Atoi(match[1]) // the pattern allows only digits
		return length
	}
	if !strings.Contains(cell, "(") {
		return -1
	}
	return formatLength(cell)
}

// formatLength returns the number of columns that a format describes, or -1.
func formatLength(format string) int {
	if isPicture(format) {
		return pictureLength(format)
	}
	if match := sizedFormat.FindStringSubmatch(format); match != nil {
		length, _ := strconv.Atoi(match[1] + match[2] + match[3]) // one of them is digits, and the others empty
		return length
	}
	// A picture may follow another word, as in "Numeric 9(5)".
	if _, rest, hasMore := strings.Cut(format, " "); hasMore && picture.MatchString(rest) {
		return formatLength(rest)
	}
	return -1
}

// isPicture reports whether a format is a picture. A lone A is not, since it more often means letters of any length.
func isPicture(format string) bool {
	match := wholePicture.FindStringSubmatch(format)
	return match != nil && strings.ContainsAny(match[1], "Xx9(") && !isLetterAndLength(match[1])
}

// isLetterAndLength tells A9, which is nine letters, from a picture.
func isLetterAndLength(format string) bool {
	return sizedFormat.MatchString(format) && !strings.Contains(format, "(")
}

func pictureLength(format string) (length int) {
	match := wholePicture.FindStringSubmatch(format)
	for _, run := range pictureRun.FindAllStringSubmatch(match[1], -1) {
		count, err := strconv.Atoi(run[1])
		if err != nil {
			count = 1
		}
		length += count
	}
	if strings.Contains(strings.ToUpper(match[2]), "SEPARATE") {
		length++ // the sign has a column of its own
	}
	return length
}

// The first words of formats, by what they mean.
var (
	textWords    = strings.Fields("a an x c char character string text alpha alphanumeric alphanum alphameric varchar alfa date time datetime d yymmdd ddmmyy hhmm hhmmss")
	digitWords   = strings.Fields("n num numeric numerisch number digits 9 s9")
	integerWords = strings.Fields("int integer long")
	decimalWords = strings.Fields("decimal dec float double money currency amount")
)

func firstWord(format string) string {
	word, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(format, "PIC ")), "(")
	word, _, _ = strings.Cut(word, " ")
	word, _, _ = strings.Cut(word, "/")
	if stem := strings.TrimRight(word, "0123456789.,"); stem == "a" || stem == "n" || stem == "an" {
		return stem
	}
	return word
}

func isFormat(text string) bool {
	word := firstWord(text)
	isWord := slices.ContainsFunc([][]string{textWords, digitWords, integerWords, decimalWords}, func(words []string) bool { return slices.Contains(words, word) })
	return isWord && strings.Count(text, " ") < 2 || picture.MatchString(text) || datePattern.FindString(text) == text && text != ""
}

var (
	impliedPoint = regexp.MustCompile(`(?i)\b(?:implied|implicit|assumed|cents|pence|(?:no|without) (?:a )?decimal)\b`)
	// noDate speaks of what a date's field holds when there is no date.
	noDate         = regexp.MustCompile(`(?i)\b(?:zeroe?s|blanks?|spaces|empty|optional|0{8}|9{8})\b`)
	rightJustified = regexp.MustCompile(`(?i)\bright[- ](?:justif|align)|rechtsbündig|\bJUST(?:IFIED)? RIGHT`)
)

// typeField gives a field the type that its entry states. It reports whether the field is digits that were left as text:
// those may be a code with leading zeros, or an amount whose decimal point is implied.
func typeField(f *model.Field, e entry) (isDigits bool) {
	word := firstWord(e.format)
	words := strings.Join([]string{e.format, e.constant, e.description, e.name}, " ")
	if date := datePattern.FindString(words); date != "" && len(date) == f.Width {
		// A line without the date would fail under a type.
		if !e.isOptional && !noDate.MatchString(words) {
			f.Type = "date"
			f.DateFormat = dateLetters.Replace(strings.ToUpper(date))
		}
		return false
	}
	isNumber := slices.Contains(slices.Concat(integerWords, decimalWords, digitWords), word)
	f.Right = isNumber || rightJustified.MatchString(words)
	switch {
	case e.isOptional:
		return false
	case slices.Contains(integerWords, word):
		f.Type = "long"
	case slices.Contains(decimalWords, word) && !impliedPoint.MatchString(words) && !leavesNoRoomForPoint(e.format, f.Width):
		f.Type = "decimal"
	}
	return isNumber && f.Type == ""
}
