package harness

// align walks two lists side by side. It calls match for each two items that have the same key, and gap for each
// two stretches between such items, of which one may be empty. Either function may be nil.
//
// After a mismatch it looks ever further ahead in both lists, and goes on from the first key that turns up in both.
// That takes linear time, and one missing or added item does not make all those after it differ.
func align[Item any, Key comparable](want, got []Item, keyOf func(Item) Key, match func(want, got Item), gap func(want, got []Item)) {
	for len(want) > 0 || len(got) > 0 {
		if len(want) > 0 && len(got) > 0 && keyOf(want[0]) == keyOf(got[0]) {
			if match != nil {
				match(want[0], got[0])
			}
			want, got = want[1:], got[1:]
			continue
		}
		wantSkip, gotSkip := nextMatch(want, got, keyOf)
		if gap != nil {
			gap(want[:wantSkip], got[:gotSkip])
		}
		want, got = want[wantSkip:], got[gotSkip:]
	}
}

// nextMatch returns the nearest places at which two lists have the same key, or else their lengths.
func nextMatch[Item any, Key comparable](want, got []Item, keyOf func(Item) Key) (inWant, inGot int) {
	// Advance through both lists in step. The first key that the other list has already shown is the nearest match.
	firstInWant, firstInGot := map[Key]int{}, map[Key]int{}
	for ahead := range max(len(want), len(got)) {
		if ahead < len(want) && ahead < len(got) && keyOf(want[ahead]) == keyOf(got[ahead]) {
			return ahead, ahead
		}
		if ahead < len(want) {
			key := keyOf(want[ahead])
			if at, isInBoth := firstInGot[key]; isInBoth {
				return ahead, at
			}
			if _, isKnown := firstInWant[key]; !isKnown {
				firstInWant[key] = ahead
			}
		}
		if ahead < len(got) {
			key := keyOf(got[ahead])
			if at, isInBoth := firstInWant[key]; isInBoth {
				return at, ahead
			}
			if _, isKnown := firstInGot[key]; !isKnown {
				firstInGot[key] = ahead
			}
		}
	}
	return len(want), len(got)
}
