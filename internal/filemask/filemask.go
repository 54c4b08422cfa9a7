// Package filemask matches file names against masks such as *.csv, as Windows does.
package filemask

import (
	"regexp"
	"strconv"
	"strings"
)

// Compile returns the expression that matches the same names as a mask.
func Compile(mask string) (*regexp.Regexp, error) {
	return regexp.Compile("(?is)^" + pattern(strings.ToValidUTF8(mask, "?")) + "$")
}

// pattern translates a mask to a regular expression. Letter case aside, Windows departs from a shell in four ways:
//
//   - Brackets stand for themselves.
//   - A dot before wildcards also matches the end of a name, so *.* takes every name.
//   - A final *. matches a name without a dot.
//   - A ? never matches a dot, and matches nothing at all before a dot or the end.
func pattern(mask string) string {
	afterMarks := strings.TrimLeft(mask, "?")
	switch {
	case mask == "" || mask == ".":
		return ""
	case mask == "*.":
		return `[^.]*`
	case mask[0] == '*':
		return ".*" + pattern(mask[1:])
	case mask[0] == '?':
		count := strconv.Itoa(len(mask) - len(afterMarks))
		if strings.TrimLeft(afterMarks, "*") == "" || afterMarks[0] == '.' {
			count = "0," + count
		}
		return "[^.]{" + count + "}" + pattern(afterMarks)
	case mask[0] == '.' && strings.Trim(mask, ".*?") == "":
		return `(?:\.` + pattern(mask[1:]) + ")?"
	}
	literalLength := strings.IndexAny(mask[1:]+"*", ".*?") + 1
	return regexp.QuoteMeta(mask[:literalLength]) + pattern(mask[literalLength:])
}
