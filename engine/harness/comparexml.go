package harness

import (
	"fmt"
	"strings"
)

func (it *item) isAttribute() bool { return strings.HasPrefix(it.label, "@") }

// pathBelow returns the item's path, given its parent's.
func (it *item) pathBelow(parent string) string {
	if it.position > 1 {
		return fmt.Sprintf("%s/%s[%d]", parent, it.label, it.position)
	}
	return parent + "/" + it.label
}

// compareContent reports every difference between what two elements, or two files, hold. It first sets aside the items
// that are the same in both. Between those, items of one name are compared, and the rest are missing or not expected.
func compareContent(parent string, want, got []*item, report func(difference)) {
	compareNamesakes := func(want, got *item) { compareItems(want.pathBelow(parent), want, got, report) }
	reportUnmatched := func(want, got []*item) {
		if len(want) == 1 && len(got) == 1 && !want[0].isAttribute() && !got[0].isAttribute() {
			report(differs("%s is expected where the output has %s", want[0].pathBelow(parent), got[0].label))
			return
		}
		for _, missing := range want {
			report(differs("%s is missing", missing.pathBelow(parent)))
		}
		for _, extra := range got {
			report(differs("%s is not expected", extra.pathBelow(parent)))
		}
	}
	align(want, got, func(it *item) digest { return it.digest }, nil, func(want, got []*item) {
		align(want, got, func(it *item) string { return it.label }, compareNamesakes, reportUnmatched)
	})
}

func compareItems(path string, want, got *item, report func(difference)) {
	if want.space != got.space {
		report(differs("%s is expected in the namespace %q, but is in %q", path, want.space, got.space))
	}
	if want.value != got.value {
		report(differs("%s differs", path).between(want.value, got.value))
	} else if want.valueSpace != got.valueSpace {
		report(differs("%s is expected to name something in the namespace %q, but names it in %q", path, want.valueSpace, got.valueSpace))
	}
	compareContent(path, want.content, got.content, report)
}
