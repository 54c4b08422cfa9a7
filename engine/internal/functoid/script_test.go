package functoid

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// anyInput draws what a functoid may be given, with most weight on the edges of numbers, dates and UTF-16.
var anyInput = rapid.OneOf(
	rapid.SampledFrom([]string{"", " ", "0", "-0", "1", "-1", "2", "15", "16", "127", "0.5", "2.5", "1e308", "1e999", "2147483647", "2147483648",
		"-2147483649", "NaN", "Infinity", "-Infinity", "true", " TRUE ", "false", "6,90", "0,500", "1,234", "0,0", "9999-12-31", "5/1/2024"}),
	rapid.StringMatching(`-?[0-9]{1,2}`),
	rapid.StringMatching(` ?[-+]?[0-9,]{0,6}(\.[0-9]{0,17})?(e-?[0-9]{1,2})? ?`),
	rapid.StringMatching(`(-?[0-9]{0,3}[.,x]?[0-9]{0,3}\|){0,4}`),
	rapid.StringMatching(`20[0-9]{2}-[01][0-9]-[0-3][0-9](T[0-2][0-9]:30:00(Z|\+02:00)?)?`),
	rapid.StringMatching(`[abiI1 \t\x{a0}éßµςǅთıİſ\x{212a}\x{ff21}😀𐐨]{0,6}`),
	rapid.String(),
)

func usesOf(f *Functoid) (uses []Use) {
	for arity := f.Min; arity <= min(f.mostArguments(), 4); arity++ {
		uses = append(uses, Use{f, arity})
	}
	return uses
}

// outcome returns the result of a call with its type, or else that it failed.
func outcome(call func(*xpath.Context) (xpath.Value, error)) (result string) {
	context := new(xpath.Context)
	err := context.Try(new(xmldoc.Tree).OpenDocument(), func() {
		value, err := call(context)
		if err != nil {
			context.Fail(err)
		}
		result = fmt.Sprintf("%q, boolean: %t", value.AsString(context), value.Type == xpath.Boolean)
	})
	if err != nil {
		return "a failure"
	}
	return result
}

func TestScriptsEqualTheFunctoids(t *testing.T) {
	refuse := func(string, string) error { return errors.New("a decimal comma") }
	for i := range table {
		if f := &table[i]; f.Function != "" {
			t.Run(f.Function, func(t *testing.T) { checkScript(t, f, refuse) })
			t.Run(f.Function+" with any comma", func(t *testing.T) { checkScript(t, f, nil) })
		}
	}
}

// checkScript compiles one functoid alone, so that a helper which CSharp leaves out is missed. The thread has a culture
// with a decimal comma and other dates, as a user's script may leave it.
func checkScript(t *testing.T, f *Functoid, rule CommaRule) {
	const beside = `string FunctoidPrint(double number) { return "the user's own"; }
		public void Emigrate() { Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE"); }`
	uses := usesOf(f)
	code := CSharp(uses, ScriptOptions{ReadsAnyComma: rule == nil, Beside: beside})
	class, err := csharp.Compile([]csharp.Source{{Text: beside}, {Text: code}}, csharp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	compare := func(fatalf func(string, ...any), texts []string) {
		var values []xpath.Value
		for _, text := range texts {
			values = append(values, xpath.Value{Text: text})
		}
		method := class.Method(f.Function, len(values))
		if method == nil {
			fatalf("there is no method for %d inputs in:\n%s", len(values), code)
		}
		if faults := method.Faults(); faults != nil {
			fatalf("%v", faults.Err())
		}
		want := outcome(func(c *xpath.Context) (xpath.Value, error) { return f.Call(env, c, values, rule) })
		got := outcome(func(*xpath.Context) (xpath.Value, error) {
			instance, _ := class.NewInstance(env)
			_, _ = class.Method("Emigrate", 0).Call(instance, nil)
			return method.Call(instance, values)
		})
		if got != want {
			fatalf("for %q the script gives %s, and the functoid %s", texts, got, want)
		}
	}
	for _, c := range results[f.Function] {
		inputs, _, _ := strings.Cut(c, ">")
		texts := strings.Split(inputs, ";")
		compare(t.Fatalf, texts[:min(len(texts), f.Max)])
	}
	rapid.Check(t, func(t *rapid.T) {
		compare(t.Fatalf, rapid.SliceOfN(anyInput, f.Min, uses[len(uses)-1].Arity).Draw(t, "inputs"))
	})
}
