package ui

import "testing"

func TestASentenceMayStartWithAnyLetter(t *testing.T) {
	if got := Sentence("élan is no field"); got != "Élan is no field." {
		t.Error(got)
	}
}
