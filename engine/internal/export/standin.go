package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/workspace"
)

// standInMethod writes the C# that answers a call from a constant or a table.
func standInMethod(call Call, name string, s workspace.StandIn) string {
	succeed := func(result string) string {
		if call.Outcome == FailureOrEmpty {
			result = ""
		}
		return "return " + quote(result) + ";"
	}
	fail := func(message string) string {
		return [...]string{
			ResultOrFailure: "throw new System.InvalidOperationException(" + message + ");",
			ResultOrEmpty:   `return "";`,
			FailureOrEmpty:  "return " + message + ";",
		}[call.Outcome]
	}
	var parameters, body []string
	for i := range call.Arity {
		parameters = append(parameters, fmt.Sprint("string input", i+1))
	}
	switch argument := max(s.Argument, 1); {
	case s.Value != nil:
		body = append(body, succeed(*s.Value))
	case argument > call.Arity:
		body = append(body, fail(quote(fmt.Sprintf("the stand-in for %s looks up argument %d, but the call has %d", name, argument, call.Arity))))
	default:
		sought := fmt.Sprint("input", argument)
		body = append(body, "switch ("+sought+") {")
		for _, key := range slices.Sorted(maps.Keys(s.Table)) {
			body = append(body, "  case "+quote(key)+": "+succeed(s.Table[key]))
		}
		otherwise := fail(quote("the stand-in table for "+name+` has no row "`) + " + " + sought + " + " + quote(`" and no default`))
		if s.Default != nil {
			otherwise = succeed(*s.Default)
		}
		body = append(body, "  default: "+otherwise, "}")
	}
	// The at sign lets a method have the name of a keyword.
	return fmt.Sprintf("public string @%s(%s) {\n  %s\n}", call.Local, strings.Join(parameters, ", "), strings.Join(body, "\n  "))
}

// quote returns a C# string literal, which holds no character that XML forbids.
func quote(text string) string {
	var literal strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			literal.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			literal.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&literal, `\u%04X`, unit)
			}
		}
	}
	return `"` + literal.String() + `"`
}
