//go:build !js

package dropfolder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/internal/filemask"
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
	return filemask.Compile(mask)
}
