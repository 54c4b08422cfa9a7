package numeral

import (
	"strconv"
	"testing"
)

func TestSpellAgreesWithStrconv(t *testing.T) {
	var c Counter
	for _, first := range []int{1, -12, 95, 95, 7, 999_990} {
		for number := first; number < first+25; number++ {
			if got := string(c.Spell(number)); got != strconv.Itoa(number) {
				t.Fatalf("%d is spelt %s", number, got)
			}
		}
	}
}
