//go:build !js

package dropfolder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// isPassedOver is true of hidden files, the names that uploads have until they are whole, and our own explanations.
func isPassedOver(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, explanationSuffix) ||
		slices.Contains([]string{".tmp", ".part", ".partial", ".filepart", ".crdownload"}, filepath.Ext(name))
}

// compileMask reads a mask as Windows does, which is how BizTalk's FILE adapter reads it. It refuses one that
// could never take a file.
func compileMask(mask string) (*regexp.Regexp, error) {
	switch {
	case strings.ContainsAny(mask, `<>:/\|";`):
		return nil, diag.Errorf("usage", "%s is not a mask of file names", mask).Hintf("give one mask, without a folder, such as *.csv")
	case isPassedOver(mask):
		return nil, diag.Errorf("usage", "%s matches only names that are passed over", mask).
			Hintf("hidden files and unfinished uploads are never read; have the sender rename each file once it is whole")
	}
	return regexp.Compile("(?is)^" + maskPattern(strings.ToValidUTF8(mask, "?")) + "$")
}

// maskPattern translates a mask to a regular expression. Letter case aside, Windows departs from a shell in four ways:
//
//   - Brackets stand for themselves.
//   - A dot before wildcards also matches the end of a name, so *.* takes every name.
//   - A final *. matches a name without a dot.
//   - A ? never matches a dot, and matches nothing at all before a dot or the end.
func maskPattern(mask string) string {
	afterMarks := strings.TrimLeft(mask, "?")
	switch {
	case mask == "" || mask == ".":
		return ""
	case mask == "*.":
		return `[^.]*`
	case mask[0] == '*':
		return ".*" + maskPattern(mask[1:])
	case mask[0] == '?':
		count := strconv.Itoa(len(mask) - len(afterMarks))
		if strings.TrimLeft(afterMarks, "*") == "" || afterMarks[0] == '.' {
			count = "0," + count
		}
		return "[^.]{" + count + "}" + maskPattern(afterMarks)
	case mask[0] == '.' && strings.Trim(mask, ".*?") == "":
		return `(?:\.` + maskPattern(mask[1:]) + ")?"
	}
	literalLength := strings.IndexAny(mask[1:]+"*", ".*?") + 1
	return regexp.QuoteMeta(mask[:literalLength]) + maskPattern(mask[literalLength:])
}
