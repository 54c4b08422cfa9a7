package functoid

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

//go:embed functoids.cs
var library string

// helperPrefix starts the name of every method in the library that is not a functoid's own.
const helperPrefix = "Functoid"

// Use is a functoid's function, called with a number of arguments.
type Use struct {
	*Functoid
	Arity int
}

// ScriptOptions vary the methods of CSharp.
type ScriptOptions struct {
	// ReadsAnyComma reads 6,90 as 690, as BizTalk does, where the script would otherwise throw.
	ReadsAnyComma bool
	// Beside is other code in the same class. The helpers take names that it does not have.
	Beside string
}

// CSharp returns C# methods that compute as Call does, one for each use, followed by the helpers that they need.
func CSharp(uses []Use, o ScriptOptions) string {
	code := library
	if o.ReadsAnyComma {
		code = regexp.MustCompile(`(?m)^ +FunctoidCheckComma\(.*\n`).ReplaceAllString(code, "")
	}
	// A method calls only those that come after it, or its own overloads, so one pass finds all that are needed.
	var methods []string
	called := map[string]bool{}
	for _, use := range uses {
		called[use.Function] = true
	}
	heading := regexp.MustCompile(`(?m)^\w[\w ]* (\w+)\(`)
	helper := regexp.MustCompile(helperPrefix + `\w+`)
	for method := range strings.SplitSeq(strings.TrimSpace(code), "\n\n") {
		match := heading.FindStringSubmatch(method)
		if match == nil || !called[match[1]] {
			continue
		}
		methods = append(methods, overloads(match[1], uses)...)
		methods = append(methods, method)
		for _, name := range helper.FindAllString(method, -1) {
			called[name] = true
		}
	}
	prefix := helperPrefix
	for strings.Contains(o.Beside, prefix) {
		prefix += "_"
	}
	return strings.ReplaceAll(strings.Join(methods, "\n\n"), helperPrefix, prefix)
}

// overloads returns the public methods of a function that takes any number of inputs. XSLT cannot fill an array, so
// each number needs a method of its own.
func overloads(function string, uses []Use) []string {
	var methods []string
	for _, use := range uses {
		if use.Function != function || use.Max != Many {
			continue
		}
		result := "string"
		if use.Category == Logical {
			result = "bool"
		}
		var names, parameters []string
		for i := range use.Arity {
			names = append(names, fmt.Sprint("input", i+1))
			parameters = append(parameters, "string "+names[i])
		}
		method := fmt.Sprintf("public %s %s(%s) {\n  return %[2]s(new string[] { %[4]s });\n}",
			result, function, strings.Join(parameters, ", "), strings.Join(names, ", "))
		if !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	return methods
}
