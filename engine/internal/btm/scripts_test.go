package btm

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
)

func TestScripts(t *testing.T) {
	const counter = "int n = 0;\npublic int Next() { return ++n; }"
	checkRules(t, []ruleCase{
		{"a script runs once for each link", sketch{
			from: lines, to: "T(A B)", grid: "1 = Script() > T/B T/A", inside: map[string]string{"1": scriptIn("CSharp", counter)},
		}, twoLines, "<T><A>1</A><B>2</B></T>"},
		{"a heading reuses another functoid's method", sketch{
			from: lines, to: "T(A)", grid: "1 = Script(S/Id) > T/A; 2 = Script('')",
			inside: map[string]string{"1": scriptIn("CSharp", "public string F(string s)"), "2": scriptIn("CSharp", `public string F(string s) { return s + "]]" + ">"; }`)},
		}, twoLines, "<T><A>7]]&gt;</A></T>"},
		{"scripts may use the helpers of built-in functoids", sketch{
			from: lines, to: "T(A)", grid: "1 = Script(S/Id) > T/A",
			inside: map[string]string{"1": scriptIn("CSharp", "public bool F(string s) { return IsNumeric(s); }")},
		}, twoLines, "<T><A>true</A></T>"},
		{"precedence", sketch{
			from: lines, to: "T(A)", grid: "1 = Script() > T/A",
			extra:  `<ScriptTypePrecedence><VbNet Enabled="No"/><Xslt Enabled="Yes"/><CSharp Enabled="Yes"/></ScriptTypePrecedence>`,
			inside: map[string]string{"1": scriptIn("VbNet", "x") + scriptIn("CSharp", counter) + scriptIn("Xslt", "<Own/>")},
		}, twoLines, "<T><Own/></T>"},
		{"inline XSLT runs in its record's loop and sees all C#", sketch{
			from: lines, to: "T(R*(K N))", grid: "S/L/K > T/R/K; 1 = Script() > T/R/N; 2 = Script()",
			inside: map[string]string{"1": scriptIn("Xslt", `<N><xsl:value-of select="concat(V, '#', userCSharp:Next())"/></N>`), "2": scriptIn("CSharp", counter)},
		}, twoLines, "<T><R><K>a</K><N>1#1</N></R><R><K>b</K><N>2.5#2</N></R></T>"},
		{"call template", sketch{
			from: lines, to: "T(K*)", grid: "1 = Script(S/L/K, '!') > T/K",
			inside: map[string]string{"1": scriptIn("XsltCallTemplate",
				`<xsl:template name="Say"><xsl:param name="a"/><xsl:param name="b"/><K><xsl:value-of select="concat($a, $b)"/></K></xsl:template>`)},
		}, twoLines, "<T><K>a!</K><K>b!</K></T>"},
		{"the XPath functoid and the clock", sketch{from: lines, to: "T(A B)", grid: "1 = XPath('L[last()]/K') > T/A; 2 = Date() > T/B"},
			twoLines, "<T><A>b</A><B>2024-05-01</B></T>"},
		{"custom XSLT replaces even stale links", sketch{
			from: lines, to: "T(A)", grid: "S/Id > T/Gone", extra: `<CustomXSLT XsltPath=".\OWN.xsl"/>`,
			files: map[string]string{"own.xsl": `<T xsl:version="1.0" xmlns:xsl="` + xsltNamespace + `"><xsl:value-of select="S/Id"/></T>`},
		}, twoLines, "<T>7</T>"},
	})
}

func TestInlineXSLTMayCallBuiltInHelpers(t *testing.T) {
	s := sketch{
		from: lines, to: "T(A)", grid: "1 = Script() > T/A",
		inside: map[string]string{"1": scriptIn("Xslt", `<xsl:value-of select="userCSharp:MathAdd(Id, 0.1, '0.2')"/>`)},
	}
	if got, err := apply(t, mustLoad(t, "map.btm", s.options(nil)), twoLines); got != "<T>7.3</T>" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMultiPartMapWithPrefixesInEitherOrder(t *testing.T) {
	part := func(name string) string {
		return strings.Replace(xsd(name+"(V)"), "<schema ", `<schema targetNamespace="urn:`+name+`" `, 1)
	}
	wrapper := func(stem string) string {
		text := `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:ns1="urn:A" xmlns:ns2="urn:B" targetNamespace="` + artefact.AggregateNamespace + `">
			<import namespace="urn:A" schemaLocation="a.xsd"/><import namespace="urn:B" schemaLocation="b.xsd"/>
			<element name="Root"><complexType><sequence>`
		for _, p := range [][2]string{{"0", "ns1:A"}, {"1", "ns2:B"}} {
			text += `<element name="` + stem + p[0] + `"><complexType><sequence><element ref="` + p[1] + `"/></sequence></complexType></element>`
		}
		return text + "</sequence></complexType></element></schema>"
	}
	files := map[string]string{"a.xsd": part("A"), "b.xsd": part("B")}
	const input = `<p:Root xmlns:p="` + artefact.AggregateNamespace + `"><InputMessagePart_0><a:A xmlns:a="urn:A"><V>1</V></a:A></InputMessagePart_0>` +
		`<InputMessagePart_1><b:B xmlns:b="urn:B"><V>2</V></b:B></InputMessagePart_1></p:Root>`
	for _, prefix := range []string{"s0", "s1"} {
		s := sketch{
			from: wrapper("InputMessagePart_"), to: "T(X Y)", files: files, grid: "Root/InputMessagePart_0/A/V > T/X; 1 = Script() > T/Y",
			inside: map[string]string{"1": scriptIn("Xslt", `<Y><xsl:value-of select="*/`+prefix+`:B/V"/></Y>`)},
		}
		m := mustLoad(t, "map.btm", s.options(nil))
		if got, err := apply(t, m, input); got != "<T><X>1</X><Y>2</Y></T>" {
			t.Errorf("%s: got %s, %v", prefix, got, err)
		}
		if !m.MultiPartIn || m.MultiPartOut || len(m.Sources) != 2 || m.Sources[1].Name.Local != "B" {
			t.Errorf("parts: %+v", m)
		}
	}

	s := sketch{from: lines, to: wrapper("OutputMessagePart_"), files: files, grid: "S/Id > Root/OutputMessagePart_1/B/V"}
	m := mustLoad(t, "map.btm", s.options(nil))
	got, _ := apply(t, m, twoLines)
	wantText(t, got, "<ns0:Root ", "<OutputMessagePart_1><ns2:B><V>7</V></ns2:B></OutputMessagePart_1>")
	if !m.MultiPartOut || len(m.Targets) != 2 {
		t.Errorf("parts: %+v", m)
	}
}

func TestScriptsPastedFromGeneratedXSLT(t *testing.T) {
	inline := func(text string) sketch {
		return sketch{from: lines, to: "T(A)", grid: "1 = Script() > T/A", inside: map[string]string{"1": scriptIn("Xslt", text)}}
	}
	var cases []ruleCase
	for kind, want := range map[string]string{"Sum": "3.5", "Avg": "1.75", "Min": "1", "Max": "2.5", "Concat": "a1b2.5"} {
		cases = append(cases, ruleCase{kind, inline(strings.ReplaceAll(`<xsl:variable name="var:v1" select="userCSharp:InitCumulativeKind(0)"/>
			<xsl:for-each select="L/*"><xsl:variable name="var:v2" select="userCSharp:AddToCumulativeKind(0, string(.), '1000')"/></xsl:for-each>
			<xsl:value-of select="userCSharp:GetCumulativeKind(0)"/>`, "Kind", kind)), twoLines, "<T>" + want + "</T>"})
	}
	checkRules(t, append(cases, ruleCase{
		"tests", inline(`<xsl:value-of select="concat(userCSharp:ValToBool(Id), userCSharp:IsDate('x'))"/>`), twoLines, "<T>truefalse</T>",
	}))

	_, err := apply(t, mustLoad(t, "map.btm", inline(`<xsl:value-of select="userCSharp:GetCumulativeSum(0)"/>`).options(nil)), twoLines)
	wantText(t, render(diag.From(err)), "call InitCumulativeSum(0) first")
	_, err = Load("map.btm", inline(`<xsl:value-of select="$var:v3"/>`).options(nil))
	wantText(t, render(diag.From(err)), "$var:v3", "BizTalk numbers such variables", "line 1 of its script")
}

func TestAScriptThatIsAllCommentGivesWay(t *testing.T) {
	checkRules(t, []ruleCase{{"to XSLT", sketch{from: lines, to: "T(A)", grid: "1 = Script() > T/A", inside: map[string]string{
		"1": scriptIn("CSharp", "// a sample\n/* of C# */") + scriptIn("XsltCallTemplate", "<!-- a\nsample -->") + scriptIn("Xslt", "<Own/>"),
	}}, twoLines, "<T><Own/></T>"}})
}

func TestOnlyCSharpThatIsCalledNeedsAStandIn(t *testing.T) {
	s := sketch{from: lines, to: "T(A)", files: map[string]string{"own.xsl": `<xsl:stylesheet version="1.0" xmlns:xsl="` + xsltNamespace +
		`" xmlns:ms="` + microsoftNamespace + `" xmlns:u="urn:tools"><xsl:template match="/"><xsl:value-of select="concat(u:Good(), u:Read())"/></xsl:template>
		<ms:script language="C#" implements-prefix="u">public int Good() { return 1; }
		public string Read() { return Helper(); } string Helper() { return Environment.MachineName; }
		public string Unused() { return Environment.UserName; }</ms:script></xsl:stylesheet>`}}
	_, err := Load("own.xsl", s.options(nil))
	if wantText(t, render(diag.From(err)), "needs-stand-in own.xsl:3:", `standIns: {"tools.Read"`); len(diag.From(err)) != 1 {
		t.Error(err)
	}
	standIns := map[string]StandIn{"tools.Read": func([]string) (string, error) { return "x", nil }}
	if got, err := apply(t, mustLoad(t, "own.xsl", s.options(standIns)), twoLines); got != "1x" {
		t.Errorf("got %s, %v", got, err)
	}
}

// The SQL adapter's schemas have rows and their wrapper of one name, in two namespaces.
func TestPrefixesOfANameInTwoNamespaces(t *testing.T) {
	const response = `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:r="urn:rows" targetNamespace="urn:call" elementFormDefault="qualified">
		<import namespace="urn:rows" schemaLocation="rows.xsd"/>
		<element name="S"><complexType><sequence><element name="Set" type="r:Rows"/></sequence></complexType></element></schema>`
	const rows = `<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:rows" elementFormDefault="qualified"><complexType name="Rows"><sequence>
		<element name="Set"><complexType><sequence><element name="V" type="string"/></sequence></complexType></element></sequence></complexType></schema>`
	for _, path := range []string{"s1:Set/s0:Set/s0:V", "s0:Set/s1:Set/s1:V"} {
		checkRules(t, []ruleCase{{path, sketch{
			from: response, to: "T(A)", grid: "1 = Script() > T/A", files: map[string]string{"rows.xsd": rows},
			inside: map[string]string{"1": scriptIn("Xslt", `<xsl:value-of select="`+path+`"/>`)},
		}, `<S xmlns="urn:call"><Set><Set xmlns="urn:rows"><V>1</V></Set></Set></S>`, "<T>1</T>"}})
	}
}
