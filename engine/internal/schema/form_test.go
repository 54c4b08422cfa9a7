package schema

import (
	"strings"
	"testing"
)

func TestFormIgnoresFacets(t *testing.T) {
	form := mustLoad(t, xsd(restricted("int", `<xs:maxInclusive value="5"/>`))).Roots[0].Type.Form()
	if !form.Fits(" 12 ") || form.Fits("1,2") || form.String() != "a whole number (int)" {
		t.Errorf("the form of a restricted int is %s", form)
	}
	if form := builtinType("token").Form(); form != nil {
		t.Errorf("a token has the form %s", form)
	}
}

func TestShortcutsAgreeWithTheValidator(t *testing.T) {
	texts := append(strings.Fields(`0 00 9 99 127 128 255 256 99999 999999999 2147483648 999999999999999999 9999999999999999999 1.5 1. .5 . 1.2.3 1,5 -1 1e3
		2024-02-28 2024-01-31 2024-04-31 2024-04-30 2024-12-32 0999-01-01 20a4-01-01 2023-02-29 2024-02-29 2024-13-01 2024-00-10 2024-01-00 0000-01-01 0001-01-01 2024-1a-01 2024/01/01 2024-01-01Z`), "")
	for builtin := range strings.FieldsSeq("decimal double float integer long int short byte unsignedByte positiveInteger nonPositiveInteger negativeInteger date dateTime gYear boolean") {
		form := builtinType(builtin).Form()
		for _, text := range texts {
			if form.Fits(text) != form.parses(text) {
				t.Errorf("%q as %s: %t", text, builtin, form.Fits(text))
			}
		}
	}
}
