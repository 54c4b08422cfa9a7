package dotnet

import "testing"

func TestCollation(t *testing.T) {
	for language, words := range map[string][]string{
		"": {
			"", "(", ".5", "_x", "+", "€", "1", "10", "2", "-2", "a", "A", "á", "à", "a b", "aa", "ab", "a-b", "Ab-", "a-c", "e", "é", "ệa", "f",
			"ø", "p", "ß", "st", "Șu", "Ž", "α", "άλ", "αμ", "еж", "ёж", "жа", "я",
		},
		"sv-SE": {"a", "zz", "å", "ä", "ö"},
		"es":    {"na", "nz", "ña", "o"},
		"pl-PL": {"lz", "ła", "m", "zz", "ź", "ż"},
	} {
		for i := 1; i < len(words); i++ {
			if NewCollation(language).Compare(words[i-1], words[i]) >= 0 {
				t.Errorf("%q should come before %q in %q", words[i-1], words[i], language)
			}
		}
	}
	if (Collation{UpperFirst: true}).Compare("Ab", "ab") >= 0 {
		t.Error("UpperFirst puts Ab before ab")
	}
	if (Collation{IgnoreCase: true}).Compare("STRASSE", "straße") != 0 {
		t.Error("a ligature equals its letters")
	}
}
