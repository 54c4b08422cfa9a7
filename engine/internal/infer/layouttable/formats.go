package layouttable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

var (
	// picture is COBOL's way to state a format, such as X(10) or S9(7)V99.
	picture     = regexp.MustCompile(`(?i)\bS?[X9A] ?\(\d{1,7}\)(V9\(\d{1,2}\)|V9+)?`)
	pictureRun  = regexp.MustCompile(`(?i)[X9A](?: ?\((\d+)\))?`)
	datePattern = regexp.MustCompile(`(?i)\b(?:(?:YYYY|CCYY|JJJJ|AAAA)[-./]?MM[-./]?(?:DD|TT)|(?:DD|TT)[-./]?MM[-./]?(?:YYYY|CCYY|JJJJ|AAAA)|MM[-./]?DD[-./]?(?:YYYY|CCYY))\b`)
	dateLetters = strings.NewReplacer("Y", "y", "C", "y", "J", "y", "A", "y", "D", "d", "T", "d")
)

// pictureLength returns the number of columns that a picture describes, or -1.
func pictureLength(format string) int {
	found := picture.FindString(format)
	if found == "" {
		return -1
	}
	length := 0
	for _, run := range pictureRun.FindAllStringSubmatch(found, -1) {
		count, err := strconv.Atoi(run[1])
		if err != nil {
			count = 1
		}
		length += count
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

// typeField gives a field the type that its entry states. It reports whether the field is digits that were left as text:
// those may be a code with leading zeros, or an amount whose decimal point is implied.
func typeField(f *model.Field, e entry) (isDigits bool) {
	word := firstWord(e.format)
	date := datePattern.FindString(e.format + " " + e.constant + " " + e.description + " " + e.name)
	switch {
	case date != "" && len(date) == f.Width:
		f.Type, f.DateFormat = "date", dateLetters.Replace(strings.ToUpper(date))
	case slices.Contains(integerWords, word):
		f.Type, f.Right = "long", true
	case slices.Contains(decimalWords, word) && !strings.Contains(strings.ToLower(e.format+e.description), "implied"):
		f.Type, f.Right = "decimal", true
	case slices.Contains(digitWords, word), slices.Contains(decimalWords, word):
		f.Right = true
		return true
	}
	return false
}
