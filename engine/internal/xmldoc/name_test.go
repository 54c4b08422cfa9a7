package xmldoc

import (
	"strconv"
	"testing"
)

func TestANameIsNeverTakenForARecentOneOfTheSameHash(t *testing.T) {
	for i := range 3 * len(recentNames) {
		local := "n" + strconv.Itoa(i)
		// Spaces and prefixes of one length share a slot.
		for _, parts := range [][2]string{{"urn:a", "p"}, {"urn:b", "p"}, {"urn:b", "q"}, {"urn:b", "q"}} {
			if got, want := NewName(parts[0], parts[1], local), makeName(parts[0], parts[1], local); *got != *want {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	}
}
