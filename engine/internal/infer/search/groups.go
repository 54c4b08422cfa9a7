package search

import (
	"slices"
	"strings"
)

// A first column of data may take two values in turn too, so groups need a further sign: the line that opens one
// has another layout than the next, or is called a header, or brings a key that the lines below it repeat.

// groupOpeners returns the places of the first kind that recurs, if the same other kind follows it each time.
func groupOpeners(sequence []int) (places []int) {
	counts := countKinds(sequence)
	first := slices.IndexFunc(sequence, func(kind int) bool { return counts[kind] > 1 })
	if first < 0 || sequence[first+1] == sequence[first] {
		return nil
	}
	for i, kind := range sequence {
		if kind != sequence[first] {
			continue
		}
		if i+1 == len(sequence) || sequence[i+1] != sequence[first+1] {
			return nil
		}
		places = append(places, i)
	}
	return places
}

// openOtherLayouts reports whether each opener has plainly another layout than the line after it.
func (c *cutting) openOtherLayouts(openers []int) bool {
	return len(openers) > 0 && all(openers, func(i int) bool {
		return c.differ(c.scored[i], c.scored[i+1]) || c.fillOtherPlaces(c.scored[i], c.scored[i+1])
	})
}

var (
	headerWords = strings.Fields("H HD HDR HEAD HEADER")
	detailWords = strings.Fields("D DT DTL DET DETAIL L LN LIN LINE I ITM ITEM")
)

// headDetails reports whether the openers head details of their own layout, as their names or their keys show.
func (c *cutting) headDetails(openers []int) bool {
	if len(openers) == 0 || c.openOtherLayouts(openers) {
		return false
	}
	nameOf := func(i int) string { return c.unquoted(c.leadingValue(c.scored[i])) }
	if slices.Contains(headerWords, nameOf(openers[0])) && slices.Contains(detailWords, nameOf(openers[0]+1)) {
		return true
	}
	return c.bringKeys(openers)
}

// bringKeys reports whether the key of a line changes at each opener, and the lines between them are all of one kind and repeat it.
// Groups of one length do not count, since rows that come in pairs, as a debit and its credit do, share a key too.
func (c *cutting) bringKeys(openers []int) bool {
	const fewest = 3
	keyOf := func(l line) string {
		if len(l.values) > 1 {
			return l.values[1]
		}
		return longNumber.FindString(l.cells)
	}
	lengths := map[int]bool{}
	for group, end := range openers[1:] {
		start := openers[group]
		key := keyOf(c.scored[start])
		isDetail := func(l line) bool { return keyOf(l) == key && c.leadingValue(l) == c.leadingValue(c.scored[start+1]) }
		if key == keyOf(c.scored[end]) || !all(c.scored[start+1:end], isDetail) {
			return false
		}
		lengths[end-start] = true
	}
	return len(openers) >= fewest && len(lengths) > 1
}
