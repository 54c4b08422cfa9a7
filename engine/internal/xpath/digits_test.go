package xpath

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestLastDigitIsThatOfDotNet(t *testing.T) {
	product := func(a, b float64) float64 { return a * b }
	for want, number := range map[string]float64{
		"2145.3300000000004":  product(99, 21.67),
		"273.59999999999996":  product(60, 4.56),
		"-10766.519999999998": product(-81, 132.92),
		"0.30000000000000004": product(3, 0.1),
		"0.3333333333333333":  1.0 / 3,
		"1000000000000000000": 1e18,
		"0.25":                0.25,
	} {
		if got := FormatNumber(number); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCharactersBeyondFFFFCountAsTwo(t *testing.T) {
	for expr, want := range map[string]string{
		`substring('a😀bc', 4)`:        "bc",
		`substring('a😀bc', 1, 2)`:     "a😀",
		`substring('a😀bc', 3, 2)`:     "b",
		`translate('a😀', '😀', '?')`:   "a?",
		`translate('a😀', '😀a', 'xy')`: "",
	} {
		e, err := Compile(expr, Env{})
		if err != nil {
			t.Fatal(err)
		}
		document, _ := xmldoc.ParseText(new(xmldoc.Tree), "<a/>")
		if got, err := e.String(new(Context), document); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", expr, got, err)
		}
	}
}
