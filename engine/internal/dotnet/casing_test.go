package dotnet

import (
	"strings"
	"testing"
)

func TestCaseChangesAsInDotNet(t *testing.T) {
	english := &Culture{Name: "en-US"}
	for _, c := range []struct {
		culture            *Culture
		text, upper, lower string
	}{
		{Invariant, "aZéÑß", "AZÉÑß", "azéñß"},
		{Invariant, "µıİſς\u212aǅ", "µıİſς\u212aǅ", "µıİſς\u212aǅ"},
		{Invariant, "თბილისი𐐨", "თბილისი𐐨", "თბილისი𐐨"},
		{english, "µıİ", "\u039cIİ", "µıi"},
	} {
		if got := strings.Map(c.culture.Upper, c.text); got != c.upper {
			t.Errorf("the capitals of %q in %q are %q, want %q", c.text, c.culture.Name, got, c.upper)
		}
		if got := strings.Map(c.culture.Lower, c.text); got != c.lower {
			t.Errorf("the small letters of %q in %q are %q, want %q", c.text, c.culture.Name, got, c.lower)
		}
	}
}
