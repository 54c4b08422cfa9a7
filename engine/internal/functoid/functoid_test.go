package functoid

import (
	"strings"
	"testing"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

var env = &dotnet.Env{Now: func() time.Time { return time.Date(2024, 5, 1, 9, 30, 5, 0, time.UTC) }}

// results holds cases written as inputs, separated by semicolons, then > and the result.
var results = map[string][]string{
	"StringFind":      {"abcb;b>2", "abc;x>0", "abc;>0", "😀b;b>3"},
	"StringLeft":      {"abc;2>ab", "abc;2.9>ab", "abc;9>abc", "abc;0>", "abc;x>", "abc;1e10>", "😀b;2>😀", "😀b;1>"},
	"StringRight":     {"abc;2>bc", "abc;9>abc", "abc;-1>", "abc;>", "a😀;1>"},
	"StringSubstring": {"abcd;2;3>bc", "abcd;2;9>bcd", "abcd;0;2>", "abcd;3;2>", "abcd;5;6>", "abcd;1;x>"},
	"StringSize":      {">0", "é😀>3"},
	"StringConcat":    {"a; ;b>a b", "a>a"},
	"StringTrimLeft":  {"\u00a0 a >a "},
	"StringTrimRight": {" a\t\n> a"},
	"StringUpperCase": {"aéßı>AÉßı", "𐐨>𐐨"},
	"StringLowerCase": {"AÉİ>aéİ"},

	"MathAbs":      {"-1.50>1.5", "x>"},
	"MathInt":      {"1.9>1", "-1.1>-2", "3000000000>", "-0.0>0"},
	"MathMax":      {"1;10;9>10", "1;x>"},
	"MathMin":      {"1;-1>-1"},
	"MathMod":      {"-7;3>-1", "7;0>"},
	"MathRound":    {"2.5>2", "3.5>4", "1.255;2>1.25", "1.5;16>", "1.5;-1>", "1.5;x>", "-0.2>0"},
	"MathSqrt":     {"2>1.4142135623731", "-1>"},
	"MathAdd":      {"0.1;0.2>0.3", " 1,000 ;1e2>1100", "1;>", "1e15;0>1E+15"},
	"MathSubtract": {"10;1;2>7"},
	"MathMultiply": {"0.00001;0.1>1E-06"},
	"MathDivide":   {"1;3>0.333333333333333", "1;0>"},

	"DateAddDays":         {"2024-02-28;1.9>2024-02-29", "2024-03-01T10:00:00;-1>2024-02-29", "x;1>", "2024-01-01;x>", "9999-12-31;1>"},
	"DateCurrentDate":     {">2024-05-01"},
	"DateCurrentTime":     {">09:30:05"},
	"DateCurrentDateTime": {">2024-05-01T09:30:05"},

	"ConvertAsc": {"AB>65", ">"},
	"ConvertChr": {"65>A", "0>", "200>"},
	"ConvertHex": {"255>FF", "-1>FFFFFFFF", "x>"},
	"ConvertOct": {"8>10"},

	"SciArcTan": {"1>0.785398163397448"},
	"SciCos":    {"0>1"},
	"SciSin":    {"1>0.841470984807897"},
	"SciTan":    {"1>1.5574077246549"},
	"SciExp":    {"1>2.71828182845905"},
	"SciLog":    {"1>0", "0>"},
	"SciExp10":  {"3>1000"},
	"SciLog10":  {"1000>3"},
	"SciPow":    {"2;10>1024", ".1;50>1E-50", "NaN;0>", "-1;0.5>"},
	"SciLogn":   {"8;2>3", "8;1>", "8;0>"},

	"LogicalGt":        {"10;9>true", "10;9x>false", "\uff21;😀>true"},
	"LogicalGte":       {"1;1.0>true", "1;2>false"},
	"LogicalLt":        {"B;a>true", "2;2>false"},
	"LogicalLte":       {"2;1>false", "2;2>true"},
	"LogicalEq":        {"01;1.0>true", "a;A>false", ";0>false", "a;a>true", "2;2>true"},
	"LogicalNe":        {"01;1>false", "a;b>true"},
	"LogicalIsString":  {" >true", ">false"},
	"LogicalIsDate":    {"5/1/2024>true", "2024-02-30>false", ">false"},
	"LogicalIsNumeric": {"1,000.5>true", ">false"},
	"LogicalOr":        {"junk;-1; TRUE >true", "junk;0>false"},
	"LogicalAnd":       {"true;0.1>true", "true;yes>false"},
	"LogicalNot":       {"junk>true", "true>false"},
	"LogicalExistence": {"true>true"},

	"CumulativeSum": {"1|x||2.5|>3.5", "x|>"},
	"CumulativeAvg": {"1|x|2|>1.5"},
	"CumulativeMin": {"3|-1|>-1"},
	"CumulativeMax": {"-3|-1|>-1"},
	"Assert":        {"true;why;value>value"},
}

func TestEveryFunction(t *testing.T) {
	for i := range table {
		f := &table[i]
		if f.Function != "" && len(results[f.Function]) == 0 {
			t.Errorf("%s has no cases", f.Name)
		}
		for _, c := range results[f.Function] {
			inputs, want, _ := strings.Cut(c, ">")
			texts := strings.Split(inputs, ";")
			texts = texts[:min(len(texts), f.Max)]
			var values []xpath.Value
			for _, text := range texts {
				values = append(values, xpath.Value{Text: text})
			}
			context := new(xpath.Context)
			if got, err := ByFunction(f.Function, len(values)).Call(env, context, values, nil); got.AsString(context) != want || err != nil {
				t.Errorf("%s(%q) = %q, %v; want %q", f.Name, inputs, got.AsString(context), err, want)
			}
			if len(texts) > 0 && !strings.Contains(inputs, "😀") {
				checkPlain(t, f, texts, want)
			}
		}
	}
}

// checkPlain hides the first input's value, and checks that any XPath form still gives the same result.
func checkPlain(t *testing.T, f *Functoid, texts []string, want string) {
	t.Helper()
	var args []Operand
	for _, text := range texts {
		args = append(args, Constant(text))
	}
	if number, ok := args[0].whole(); ok && number == 2 {
		args[0] = Operand{XPath: "1 + 1", Type: Integer, Infix: true}
	} else if texts[0] == "true" {
		args[0] = Infix("=", "1", "1")
	}
	args[0].Value = nil
	if plain, ok := f.Plain(args, true); ok {
		if got := evaluate(t, plain); got != want {
			t.Errorf("%s = %q, want %q", plain.XPath, got, want)
		}
	}
}

func evaluate(t *testing.T, o Operand) string {
	t.Helper()
	expression, err := xpath.Compile(o.XPath, xpath.Env{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := expression.String(new(xpath.Context), new(xmldoc.Tree).OpenDocument())
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestConstantsKeepTheirQuotes(t *testing.T) {
	for _, text := range []string{"", "it's", `"so"`, `'it's "so"'`} {
		if got := evaluate(t, Constant(text)); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func TestANameSettlesAScientificFunctoid(t *testing.T) {
	if got := Lookup(131, "Sine").Name; got != "Sine" {
		t.Errorf("got %s", got)
	}
	if got := Lookup(107, "Sine").Name; got != "String Concatenate" {
		t.Errorf("got %s", got)
	}
}
