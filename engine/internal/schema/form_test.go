package schema

import "testing"

func TestFormIgnoresFacets(t *testing.T) {
	form := mustLoad(t, xsd(restricted("int", `<xs:maxInclusive value="5"/>`))).Roots[0].Type.Form()
	if !form.Fits(" 12 ") || form.Fits("1,2") || form.String() != "a whole number (int)" {
		t.Errorf("the form of a restricted int is %s", form)
	}
	if form := builtinType("token").Form(); form != nil {
		t.Errorf("a token has the form %s", form)
	}
}
