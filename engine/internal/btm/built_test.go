package btm

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
)

// builtFile writes a .btm.cs whose template for S has a body, with some C#.
func builtFile(body, csharp string) string {
	stylesheet := `<?xml version="1.0" encoding="UTF-16"?>
<xsl:stylesheet version="1.0" xmlns:xsl="` + xsltNamespace + `" xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:var="urn:var"
 xmlns:userCSharp="` + csharpNamespace + `" xmlns:ScriptNS0="` + wellKnown("ScriptNS0") + `" exclude-result-prefixes="msxsl var userCSharp ScriptNS0">
<xsl:template match="/S">` + body + `</xsl:template>
<msxsl:script language="C#" implements-prefix="userCSharp"><![CDATA[` + csharp + `]]></msxsl:script></xsl:stylesheet>`
	objects := `<ExtensionObjects><ExtensionObject Namespace="` + wellKnown("ScriptNS0") + `" ClassName="Acme.Rates"/></ExtensionObjects>`
	constant := func(name, value string) string {
		return "  private const string " + name + ` = @"` + strings.ReplaceAll(value, `"`, `""`) + "\";\n"
	}
	text := "\uFEFFclass M {\n" + constant("_strMap", stylesheet) + constant("_strArgList", objects) +
		constant("_strSrcSchemasList0", "Acme.from") + constant("_strTrgSchemasList0", "Acme.to") + "}\n"
	return strings.ReplaceAll(text, "\n", "\r\n")
}

func calling(calls ...string) string {
	var body string
	for i, call := range calls {
		body += `<xsl:variable name="var:v` + string(rune('1'+i)) + `" select="` + call + `"/>`
	}
	return "<T>" + body + `<A><xsl:value-of select="$var:v` + string(rune('0'+len(calls))) + `"/></A></T>`
}

func builtSketch(grid, built string) sketch {
	return sketch{from: "S(Id Name)", to: "T(A)", grid: grid, files: map[string]string{"map.btm.cs": built}}
}

func wantOutput(t *testing.T, m *Map, want string) {
	t.Helper()
	got, err := apply(t, m, "<S><Id>7</Id><Name>ash</Name></S>")
	if err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

const padding = `public string Pad(string text, string with) { return Twice(with) + text; } string Twice(string s) { return s + s; }`

func TestABuiltMapRunsWithItsSchemas(t *testing.T) {
	m := mustLoad(t, "map.btm.cs", builtSketch("", builtFile(calling("userCSharp:Pad(string(Id/text()) , &quot;0&quot;)"), padding)).options(nil))
	wantOutput(t, m, "<T><A>007</A></T>")
	if len(m.Sources) != 1 || m.Sources[0].Name.Local != "S" || len(m.Targets) != 1 {
		t.Errorf("its schemas were not found: %v, %v", m.Sources, m.Targets)
	}
}

func TestErrorsInABuiltMapPointIntoItsFile(t *testing.T) {
	for built, want := range map[string]string{
		builtFile(`<T a="" b=""><xsl:value-of select="$lost"/></T>`, ""): "unknown-variable map.btm.cs:5:",
		builtFile(`<T></U>`, ""):                                              "map.btm.cs:5:",
		builtFile(calling("ScriptNS0:Of(string(Id))"), ""):                    "Acme.Rates.Of is in an external assembly",
		builtFile(calling("userCSharp:F()"), `string F() { return "" + x; }`): "map.btm.cs:6:",
		builtFile("<T/>", "")[:200]:                                           "holds no whole _strMap",
	} {
		_, err := Load("map.btm.cs", builtSketch("", built).options(nil))
		wantText(t, render(diag.From(err)), want)
	}
	built := builtFile(`<T a="" b=""><xsl:value-of select="$lost"/></T>`, "")
	_, err := Load("map.btm.cs", builtSketch("", built).options(nil))
	if at := diag.From(err)[0].Offset; !strings.HasPrefix(built[at:], "$lost") {
		t.Errorf("the error points at %.20q", built[at:])
	}
}

func TestThirdPartyFunctoidsTakeTheirCodeFromTheBuiltMap(t *testing.T) {
	const grid = "1 = Custom(S/Id, '0') > T/A"
	pad := "userCSharp:Pad(string(Id/text()) , &quot;0&quot;)"
	built := builtFile(calling("string(Id/text())", "userCSharp:StringConcat($var:v1 , &quot;0&quot;)", "userCSharp:Pad($var:v1 , &quot;0&quot;)"), padding)
	wantOutput(t, mustLoad(t, "map.btm", builtSketch(grid, built).options(nil)), "<T><A>007</A></T>")

	constant := func([]string) (string, error) { return "x", nil }
	wantOutput(t, mustLoad(t, "map.btm", builtSketch(grid, built).options(map[string]StandIn{"Functoid 9001": constant})), "<T><A>x</A></T>")

	external := builtSketch(grid, builtFile(calling("ScriptNS0:Of(string(Id/text()) , &quot;0&quot;)"), ""))
	if lacks := Lacking("map.btm", external.options(nil)); !slices.Equal(lacks, []Lack{{"Acme.Rates.Of", true}}) {
		t.Errorf("lacks %v", lacks)
	}
	for name, calls := range map[string][]string{
		"another constant":   {strings.Replace(pad, "0", "9", 1)},
		"another field":      {strings.Replace(pad, "Id", "Name", 1)},
		"a method left over": {pad, strings.NewReplacer("Pad", "Fill", "Id", "Name").Replace(pad)},
		"two methods":        {pad, strings.Replace(pad, "Pad", "Fill", 1)},
	} {
		_, err := Load("map.btm", builtSketch(grid, builtFile(calling(calls...), padding)).options(nil))
		if got := render(diag.From(err)); !strings.Contains(got, "the code of Functoid 9001 is not in the map") {
			t.Errorf("with %s: %s", name, got)
		}
	}
}

func TestThirdPartyCodeIsNotTakenFromAnOlderBuild(t *testing.T) {
	s := builtSketch("1 = Custom(S/Id, '0') > T/A", builtFile(calling("userCSharp:Pad(string(Id/text()) , &quot;0&quot;)"), padding))
	built := time.Date(2024, time.May, 1, 9, 0, 0, 0, time.UTC)
	s.times = map[string]time.Time{"map.btm.cs": built, "map.btm": built.Add(time.Minute)}
	wantOutput(t, mustLoad(t, "map.btm", s.options(nil)), "<T><A>007</A></T>")

	s.times["map.btm"] = built.Add(time.Hour)
	_, err := Load("map.btm", s.options(nil))
	wantText(t, render(diag.From(err)), "needs-stand-in", "map.btm.cs is older than the map")
}

func TestABuiltMapTakesTheDatabaseStandInsOfItsMap(t *testing.T) {
	lookup := "userCSharp:DBLookup(0 , string(Id/text()) , &quot;dsn&quot; , &quot;Trees&quot; , &quot;Key&quot;)"
	value, failure := "userCSharp:DBValueExtract(string($var:v1) , &quot;Name&quot;)", "userCSharp:DBErrorExtract(string($var:v1))"
	s := builtSketch("", builtFile(calling(lookup, "userCSharp:DBLookupShutdown()", value), ""))
	_, err := Load("map.btm.cs", s.options(nil))
	wantText(t, render(diag.From(err)), "Database Lookup/Trees/Name needs a database")

	echo := func(args []string) (string, error) { return strings.Join(args, " "), nil }
	wantOutput(t, mustLoad(t, "map.btm.cs", s.options(map[string]StandIn{"Database Lookup/Trees": echo})), "<T><A>7 dsn Trees Key Name</A></T>")

	failing := func([]string) (string, error) { return "", errors.New("no row") }
	s = builtSketch("", builtFile(calling(lookup, value, failure), ""))
	wantOutput(t, mustLoad(t, "map.btm.cs", s.options(map[string]StandIn{"Database Lookup": failing})), "<T><A>no row</A></T>")
}
