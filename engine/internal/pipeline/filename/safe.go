package filename

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func isUnsafe(r rune) bool {
	return strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar
}

// SafeValue keeps text from a message from being anything but text in a file name.
func SafeValue(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnsafe(r) {
			return '_'
		}
		return r
	}, text)
}

// SafeSegment makes one folder or file name visible, short enough, and legal on Windows.
func SafeSegment(name string) string {
	const longest = 200
	if extension := path.Ext(name); len(name) > longest && len(extension) < longest/2 {
		name = strings.ToValidUTF8(name[:longest-len(extension)], "") + extension
	} else if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "")
	}
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	isPort := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && unicode.IsDigit(rune(stem[3]))
	if isPort || slices.Contains([]string{"", "CON", "PRN", "AUX", "NUL"}, stem) {
		name = "_" + name
	}
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "_"
	}
	return name
}

// Used numbers repeated file names. It ignores letter case, as some file systems do.
//
// It keeps only hashes, as there may be millions of names. If two names had one hash, the second would merely get a number.
type Used struct {
	// taken has a bit for each name. Names that differ only in their last digits share an entry, as millions may be numbered so.
	taken map[uint64]uint64
	// tried has the last number tried for each name that was wanted twice, so that no search starts again from 2.
	tried map[string]int
}

// Take returns the first number with which Numbered gives a name that has not been used, and marks that name as used.
func (u *Used) Take(name string) (number int) {
	if u.taken == nil {
		u.taken = map[uint64]uint64{}
		u.tried = map[string]int{}
	}
	name = strings.ToLower(name)
	if u.mark(name) {
		return 1
	}
	number = max(u.tried[name], 1) + 1
	for !u.mark(Numbered(name, number)) {
		number++
	}
	u.tried[strings.Clone(name)] = number
	return number
}

// mark takes a name, and reports whether it was free.
func (u *Used) mark(name string) bool {
	// Two digits before the extension choose one of fifty bits in one of two entries. Any other name has a bit that those lack.
	const namesInEntry = 50
	spelt, bit := []byte(name), namesInEntry
	if end := len(name) - len(path.Ext(name)); end >= 2 {
		if tens, ones := name[end-2]-'0', name[end-1]-'0'; tens <= 9 && ones <= 9 {
			last := 10*tens + ones
			spelt[end-2], spelt[end-1] = 0, last/namesInEntry
			bit = int(last % namesInEntry)
		}
	}
	hash := fnv.New64a()
	_, _ = hash.Write(spelt) // A hash takes everything.
	key := hash.Sum64()
	entry := u.taken[key]
	u.taken[key] = entry | 1<<bit
	return entry&(1<<bit) == 0
}

// Unique returns the name, or the first numbered form of it that has not been used.
func (u *Used) Unique(name string) string { return Numbered(name, u.Take(name)) }

// Numbered returns the name of the nth file to want a name: orders.txt, orders-2.txt.
func Numbered(name string, n int) string {
	if n <= 1 {
		return name
	}
	extension := path.Ext(name)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
}

// Suspended returns the name under which a message of an input is kept when it fails: orders.000012.txt.
func Suspended(source string, seq int) string { return SuspendedFrom(source).Name(seq) }

// SuspendedNames is Suspended for many messages of one input.
type SuspendedNames struct{ stem, extension string }

// SuspendedFrom returns the names for an input.
func SuspendedFrom(source string) SuspendedNames {
	source = SafeSegment(SafeValue(source))
	extension := path.Ext(source)
	return SuspendedNames{stem: strings.TrimSuffix(source, extension), extension: cmp.Or(extension, ".txt")}
}

// Name returns that of one message.
func (s SuspendedNames) Name(seq int) string {
	const zeros = "000000"
	number := strconv.Itoa(seq)
	return s.stem + "." + zeros[min(len(number), len(zeros)):] + number + s.extension
}

// SuspendedPart is Suspended for XML that was split from the message.
func SuspendedPart(source string, seq int) string {
	name := Suspended(source, seq)
	return strings.TrimSuffix(name, path.Ext(name)) + ".part.xml"
}
