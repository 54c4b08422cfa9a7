package csharp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

// samples gives expressions of a type: ordinary ones, and the odd ones that scripts meet.
func samples(t *typ) []string {
	switch {
	case t == tString || t == tText:
		return []string{`"a1"`, `""`, `(string)null`, `"😀{0}"`}
	case t.kind == floatKind:
		return []string{"(" + t.name + ")1.5", t.name + ".NaN", t.name + ".MinValue", t.name + ".PositiveInfinity"}
	case t.isNumeric() || t == tDateTime || t == tDateTimeOffset || t == tTimeSpan:
		return []string{"default(" + t.name + ")", t.name + ".MaxValue", t.name + ".MinValue"}
	case t.kind == enumKind:
		return []string{"(" + t.name + ")1", "(" + t.name + ")(-1)"}
	case t.isValue():
		return []string{"default(" + t.name + ")"}
	case t.rank > 0:
		return []string{"new " + t.element.name + "[2]", "(" + t.name + ")null", "new " + t.element.name + "[0]"}
	}
	made, ok := map[string]string{
		"object": `(object)1`, "Array": `(Array)new int[1, 1]`, "Type": `typeof(int)`, "IFormatProvider": `new CultureInfo("de")`,
		"CultureInfo": `new CultureInfo("de")`, "TextInfo": `new CultureInfo("de").TextInfo`, "Encoding": `Encoding.UTF8`,
		"StringComparer": `StringComparer.Ordinal`, "TimeZoneInfo": `TimeZoneInfo.Local`, "Regex": `new Regex("(a)|")`,
		"Match": `Regex.Match("a", "b")`, "Group": `Regex.Match("a", "a").Groups[1]`, "GroupCollection": `Regex.Match("a", "b").Groups`,
		"MatchCollection": `Regex.Matches("a", "a")`, "XPathNavigator": `new XmlDocument().CreateNavigator()`,
		"XPathNodeIterator": `new XmlDocument().CreateNavigator().Select(".")`, "XmlNode": `new XmlDocument()`,
		"XmlElement": `new XmlDocument().CreateElement("a")`, "XmlAttribute": `new XmlDocument().CreateAttribute("a")`,
		"XmlAttributeCollection": `new XmlDocument().CreateElement("a").Attributes`, "Stream": `new MemoryStream(new byte[3])`,
		"TextReader": `new StringReader("<a/>")`, "TextWriter": `new StringWriter()`, "XmlWriter": `XmlWriter.Create(new MemoryStream())`,
		"XmlReader": `XmlReader.Create(new StringReader("<a/>"))`, "XmlTextWriter": `new XmlTextWriter(new StringWriter())`,
		"StreamReader": `new StreamReader(new MemoryStream())`, "StreamWriter": `new StreamWriter(new MemoryStream())`,
		"Uri": `new Uri("http://a/b")`, "XName": `XName.Get("a")`, "XNamespace": `XNamespace.Xmlns`, "XElement": `XElement.Parse("<a><b/></a>")`, "XContainer": `new XDocument()`,
		"XNode": `new XText("a")`, "XAttribute": `new XAttribute("a", 1)`, "XDocument": `XDocument.Parse("<a/>")`,
		"XmlSerializer": `new XmlSerializer(typeof(int))`, "XmlNamespaceManager": `new XmlNamespaceManager(null)`,
		"XmlNodeList": `new XmlDocument().ChildNodes`, "IEnumerator": `new Hashtable().GetEnumerator()`,
	}[t.name]
	switch {
	case ok:
	case t.abstract:
		made = "new " + t.element.name + "[1]"
	case slices.ContainsFunc(newTypeSet().lookup(t, "new"), func(f *callable) bool { return len(f.params) == 0 || f.params[0].optional }):
		made = "new " + t.name + "()"
	default:
		made = "null"
	}
	return []string{"((" + t.name + ")" + made + ")", "((" + t.name + ")null)"}
}

// use writes a statement that calls a member, with the sample of each argument that pick chooses.
func use(f *callable, pick func(samples []string) string) string {
	target, setup := f.owner.name, ""
	if !f.static {
		target = "(" + pick(samples(f.owner)) + ")"
	}
	var args []string
	for _, p := range f.params {
		if args = append(args, pick(samples(p.t))); p.mode == "ref" || p.mode == "out" {
			setup, args[len(args)-1] = fmt.Sprintf("var v = %s; ", args[len(args)-1]), p.mode+" v"
		}
	}
	switch list := strings.Join(args, ", "); {
	case f.name == "+" || f.name == "-":
		return args[0] + f.name + args[1]
	case f.name == "new":
		return "new " + target + "(" + list + ")"
	case f.name == "this":
		return target + "[" + list + "]"
	case f.name == "this=":
		return target + "[" + args[0] + "] = " + args[1]
	case f.property:
		return target + "." + f.name + list
	default:
		return setup + target + "." + f.name + "(" + list + ")"
	}
}

func TestEveryMemberCompilesAndSurvivesOddArguments(t *testing.T) {
	types := newTypeSet()
	for _, owner := range libraryTypes() {
		if owner.args != nil {
			owner = types.instantiate(owner, []*typ{tString, tDecimal}[:len(owner.args)]...)
		}
		for _, m := range owner.table() {
			if types.bind(owner, m).isOutside {
				continue
			}
			for round := range 12 {
				position := 0
				code := use(types.bind(owner, m), func(samples []string) string {
					position++
					return samples[(round>>(2*(position%2)))%len(samples)]
				})
				_, err := run("void F() { "+code+"; }", Options{}, "F")
				for _, d := range diag.From(err) {
					// A culture, an encoding or a time zone may be refused by name.
					if d.Code != "script-exception" && d.Code != "script-limit" && (d.Code != "script-unsupported" || !strings.HasPrefix(d.Message, "the ")) {
						t.Errorf("%s: %v", code, err)
					}
				}
			}
		}
	}
}

func TestManualListsTheTypes(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/csharp.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Types\n")
	section, _, _ = strings.Cut(section, "\n## ")
	listed := map[string]bool{}
	for row := range strings.Lines(section) {
		if cells := strings.Split(row, "|"); len(cells) > 2 {
			for i, name := range strings.Split(cells[1], "`") {
				if name, args, generic := strings.Cut(name, "<"); i%2 == 1 {
					found := findType(name, strings.Count(args, ",")+ofBool(generic).int())
					if found == nil {
						t.Fatalf("the manual lists %s, which is not in the library", name)
					}
					listed[fmt.Sprint(found.full, len(found.args))] = true
				}
			}
		}
	}
	for _, known := range libraryTypes() {
		if !listed[fmt.Sprint(known.full, len(known.args))] {
			t.Errorf("the manual does not list %s", known.full)
		}
	}
}

func TestConstructedTypesBelongToTheirClass(t *testing.T) {
	const script = `List<int[]> a, b; List<int[]> c;`
	one, _ := mustCompile(t, script)
	another, _ := mustCompile(t, script)
	if one.fields[0].t != one.fields[2].t || one.fields[0].t == another.fields[0].t {
		t.Error("a class must have one type for each spelling, and share none")
	}
}
