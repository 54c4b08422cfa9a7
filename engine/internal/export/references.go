package export

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Debatch knows its types without their namespaces, and takes some C# that is newer than the compiler of .NET Framework.
// This file finds what a script therefore needs on .NET, and what it needs from other assemblies.

// namespaces lists the types that msxsl:script does not see by their short names.
var namespaces = [...]struct{ name, types string }{
	{"System.Collections.Generic", "List Dictionary HashSet SortedSet SortedDictionary KeyValuePair KeyNotFoundException " +
		"Queue< Stack< SortedList< IEnumerable< ICollection< IList< IDictionary<"},
	{"System.Globalization", "CultureInfo NumberFormatInfo DateTimeFormatInfo TextInfo Calendar GregorianCalendar " +
		"DateTimeStyles NumberStyles CalendarWeekRule CultureNotFoundException"},
	{"System.IO", "StringReader Path File FileInfo FileStream Directory DirectoryInfo StreamReader StreamWriter"},
	{"System.Threading", "Thread"},
	{"System.Net", "WebUtility WebClient WebRequest HttpWebRequest Dns"},
	{"System.Security", "SecurityElement"},
	{"System.Diagnostics", "Debug Trace Process EventLog"},
	{"Microsoft.VisualBasic", "Information"},
}

// assemblies lists those of .NET Framework that msxsl:script does not reference, by what a script names in them.
var assemblies = [...]struct{ name, key, mentions string }{
	{"System.Core", "b77a5c561934e089", `\bHashSet\b|\bSystem\.Linq\b`},
	{"System.Data", "b77a5c561934e089", `\bSystem\.Data\b`},
	{"System.Xml.Linq", "b77a5c561934e089", `\bSystem\.Xml\.Linq\b`},
	{"System.Configuration", "b03f5f7f11d50a3a", `\bSystem\.Configuration\b`},
	{"System.Web", "b03f5f7f11d50a3a", `\bSystem\.Web\b`},
}

// addReferences gives a block the assemblies and namespaces that it uses. A using directive cannot stand inside a
// class, so it becomes a reference too.
func (b *block) addReferences() {
	for _, assembly := range assemblies {
		if pattern(assembly.mentions).MatchString(b.bare) {
			name := assembly.name + ", Version=4.0.0.0, Culture=neutral, PublicKeyToken=" + assembly.key
			b.references = append(b.references, reference{"assembly", "name", name})
		}
	}
	use := func(namespace string) {
		b.references = appendNew(b.references, reference{"using", "namespace", namespace})
	}
	for _, at := range pattern(`\busing\s+([\w.]+)\s*;`).FindAllStringSubmatchIndex(b.bare, -1) {
		use(b.bare[at[2]:at[3]])
		b.edits = append(b.edits, edit{Span: diag.Span{Start: at[0], End: at[1]}})
	}
	// A word after a point is part of a full name. A type that is also not generic is listed with its bracket.
	words := map[string]bool{}
	for _, word := range pattern(`\.?\w+<?`).FindAllString(b.bare, -1) {
		words[word] = true
		words[strings.TrimSuffix(word, "<")] = true
	}
	for _, namespace := range namespaces {
		if slices.ContainsFunc(strings.Fields(namespace.types), func(name string) bool { return words[name] }) {
			use(namespace.name)
		}
	}
}

// newerSyntax finds what came after C# 5.
func (b *block) newerSyntax() (needs []Need) {
	for _, feature := range [...]struct{ pattern, name, instead string }{
		{`\$"`, "an interpolated string", "string.Format"},
		{`\?\.[\pL_]`, "the operator ?.", "a test for null"},
		{`\bnameof\s*\(`, "nameof", "a string"},
		{`\bout\s+[\w.]+\s+\w+\s*\)\s*[^\s{=]|\bout\s+var\b`, "a variable declared after out", "one declared before the call"},
		{`\bcatch\b[^{]*\bwhen\b`, "catch … when", "an if inside the catch"},
		{`\w\s+\w+\s*\([^()]*\)\s*=>`, "a method with a => body", "a block that returns"},
	} {
		at := pattern(feature.pattern).FindStringIndex(b.bare)
		if at == nil {
			continue
		}
		line, _, _ := strings.Cut(b.code[strings.LastIndexByte(b.code[:at[0]], '\n')+1:], "\n")
		needs = append(needs, Need{
			What: "a compiler newer than C# 5, for " + feature.name,
			How:  ".NET Framework has none, so use " + feature.instead + " in the script: " + strings.TrimSpace(line),
		})
	}
	return needs
}

// outsideCalls finds the calls into other assemblies that the stylesheet can reach through its scripts.
func (c *class) outsideCalls(calls []Call) (needs []Need) {
	var names []string
	for _, b := range c.blocks {
		for _, match := range pattern(`\bnew\s+(\w+(?:\.\w+)+)`).FindAllStringSubmatch(b.bare, -1) {
			names = append(names, match[1])
		}
	}
	code := c.code()
	whole := csharp.Source{Text: code, Locate: func(span diag.Span) diag.Location { return diag.Location{Span: span} }}
	// A class that does not compile here may do so on .NET, and tells us nothing.
	if compiled, _ := csharp.Compile([]csharp.Source{whole}, csharp.Options{}); compiled != nil {
		for _, call := range calls {
			if m := compiled.Method(call.Local, call.Arity); m != nil {
				names = append(names, refusedNames(code, m.Faults())...)
			}
		}
	}
	for _, name := range names {
		if !isOfFramework(name) {
			needs = appendNew(needs, Need{
				What: "the assembly that has " + name + ", which a script calls",
				How:  `Put <msxsl:assembly href="PATH.dll"/> first inside that msxsl:script.`,
			})
		}
	}
	return needs
}

func refusedNames(code string, faults diag.List) (names []string) {
	for _, fault := range faults {
		if fault.Code == "needs-stand-in" {
			name, _, _ := strings.Cut(code[fault.Span.Start:fault.Span.End], "(")
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func isOfFramework(name string) bool {
	first, _, _ := strings.Cut(name, ".")
	for _, namespace := range namespaces {
		if slices.Contains(strings.Fields(namespace.types), first) {
			return true
		}
	}
	return first == "System" || strings.HasPrefix(name, "Microsoft.VisualBasic.") || strings.HasPrefix(name, "Microsoft.Win32.")
}
