package search

import (
	"cmp"
	"slices"
	"strings"
)

// A first column of data may take two values in turn too, so groups need a further sign: the line that opens one
// has another layout than the next, or is called a header, or brings a key that the lines below it repeat, or is written
// in another way. Without such a sign the groups are only offered, unless there are too many for chance.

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

// headDetails reports whether the openers head details of their own layout, as their names, their keys or their writing show.
func (c *cutting) headDetails(openers []int) bool {
	if len(openers) == 0 || c.openOtherLayouts(openers) {
		return false
	}
	nameOf := func(i int) string { return c.unquoted(c.leadingValue(c.scored[i])) }
	if slices.Contains(headerWords, nameOf(openers[0])) && slices.Contains(detailWords, nameOf(openers[0]+1)) {
		return true
	}
	const fewest, tooManyForChance = 3, 16
	heads, details := c.headsAndDetails(openers)
	if len(heads) >= fewest && len(details) > len(heads) && (len(heads) >= tooManyForChance || areWrittenApart(heads, details)) {
		return true
	}
	return c.bringKeys(openers)
}

// headsAndDetails returns the openers and the lines between them, if those all start with one code.
func (c *cutting) headsAndDetails(openers []int) (heads, details []line) {
	codeOf := func(l line) string { return cmp.Or(c.leadingValue(l), l.text[:min(len(l.text), 2)]) }
	code := codeOf(c.scored[openers[0]+1])
	for i := openers[0]; i < len(c.scored); i++ {
		switch l := c.scored[i]; {
		case slices.Contains(openers, i):
			heads = append(heads, l)
		case codeOf(l) == code:
			details = append(details, l)
		case i < openers[len(openers)-1]:
			return nil, nil
		}
	}
	return heads, details
}

// areWrittenApart reports whether some value, after the first, has other sorts of character in all of some lines than in all of others.
func areWrittenApart(some, others []line) bool {
	for place := 1; place < len(some[0].values); place++ {
		stylesOf := func(lines []line) (styles uint64) {
			for _, l := range lines {
				if place < len(l.values) {
					styles |= 1 << styleOf(l.values[place])
				}
			}
			return styles
		}
		if stylesOf(some)&stylesOf(others) == 0 {
			return true
		}
	}
	return false
}

// offerGroups adds a sorting close behind the best, if the codes that start the lines come in groups and only their order shows that.
func (c *cutting) offerGroups(sortings []sorting) []sorting {
	best := slices.MinFunc(sortings, byBits)
	at := slices.IndexFunc(sortings, func(s sorting) bool { return s.tags != nil && s.tags.start == 0 && s.head == 0 })
	if at < 0 || best.titles > 0 || !c.takeTurnsLikeGroups(sortings[at].tags) {
		return sortings
	}
	grouped := sortings[at]
	openers := groupOpeners(c.kindNumbers(grouped.tags))
	if best.tags != nil && (c.openOtherLayouts(openers) || c.headDetails(openers)) {
		return sortings
	}
	grouped.nestsTwins = true
	grouped.bits = min(grouped.bits+1, best.bits+closeBits-1)
	return append(sortings, grouped)
}

// takeTurnsLikeGroups reports whether a few codes come in groups: two in which some line repeats, or more.
// Numbers that only count the lines of each group are no codes.
func (c *cutting) takeTurnsLikeGroups(rule *tagRule) bool {
	const mostKinds = 6
	sequence := c.kindNumbers(rule)
	openers := groupOpeners(sequence)
	isCoded := func(l line) bool {
		text := c.tagOf(rule, l).text
		return text != "" && text == strings.ToUpper(text)
	}
	if len(openers) == 0 || openers[0] > 1 || slices.Max(sequence) >= mostKinds || !all(c.scored, isCoded) {
		return false
	}
	repeats := len(slices.Compact(slices.Clone(sequence))) < len(sequence)
	return repeats || len(openers) > 2 && c.startsWithCode(c.scored[0])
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
