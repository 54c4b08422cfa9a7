package xslt

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/trace/tracetest"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// traceOf runs a stylesheet, and holds its trace against what changing each value of the input does.
func traceOf(t *testing.T, body, text string) (*trace.Trace, xmldoc.Node) {
	t.Helper()
	input := parse(t, text)
	r := mustCompile(t, sheet(body), Options{Watch: Watch{Level: trace.Tracing, Points: new(trace.Points)}}).NewRunner()
	result, _, err := r.Run(new(dotnet.Env), input, new(xmldoc.Tree))
	if err != nil {
		t.Fatal(err)
	}
	plain := mustCompile(t, sheet(body), Options{})
	for _, fault := range tracetest.Check(r.Trace(), input, result, func(changed xmldoc.Node) xmldoc.Node {
		result, _, _ := plain.NewRunner().Run(new(dotnet.Env), changed, new(xmldoc.Tree))
		return result
	}) {
		t.Error(fault)
	}
	return r.Trace(), result
}

func TestTracesOfStylesheets(t *testing.T) {
	const input = `<r><i k="b">1</i><i k="a">2</i><n>a</n><e/></r>`
	// Each stylesheet is judged by the sources of its root's last child. A source that decides has a question mark.
	for name, c := range map[string]struct{ body, want string }{
		"a predicate":    {root(`<o><v><x:value-of select="r/i[@k = ../n]"/></v></o>`), "?b 2 ?a ?a "},
		"a sum":          {root(`<o><v><x:value-of select="sum(r/i)"/></v></o>`), "1 2 "},
		"the whole text": {root(`<o><v><x:value-of select="r"/></v></o>`), "1 2 a  "},
		"a sort":         {root(`<o><x:for-each select="r/i"><x:sort select="@k"/><v><x:value-of select="."/></v></x:for-each></o>`), "1 ?b ?a "},
		"a key": {`<x:key name="k" match="i" use="@k"/>` +
			root(`<o><u><x:value-of select="key('k', 'b')"/></u><v><x:value-of select="key('k', 'a')"/></v></o>`), "?b 2 ?a "},
		"a choice": {root(`<o><v><x:choose><x:when test="r/e/text()">x</x:when><x:otherwise><x:value-of select="r/n"/></x:otherwise></x:choose></v></o>`), "a ? "},
		"variables and parameters": {`<x:variable name="g" select="string(r/n)"/><x:template name="t"><x:param name="p"/><x:param name="q" select="$g"/>` +
			`<v><x:value-of select="concat($p, $q)"/></v></x:template>` +
			root(`<x:variable name="other" select="string(r/i)"/><o><x:call-template name="t"><x:with-param name="p" select="r/i[2] + 1"/></x:call-template></o>`), "2 a "},
		"a second pass": {root(`<x:variable name="f"><a><x:value-of select="r/n"/></a><b><x:value-of select="r/i"/></b></x:variable>` +
			`<o xmlns:e="http://exslt.org/common"><v><x:value-of select="e:node-set($f)/b"/></v></o>`), "1 "},
		"a copy":            {root(`<o><x:copy-of select="r/i"/></o>`), "2 "},
		"built-in rules":    {root(`<o><v><x:apply-templates select="r/n"/></v></o>`), "a "},
		"identity":          {`<x:strip-space elements="*"/><x:template match="@*|node()"><x:copy><x:apply-templates select="@*|node()[not(self::e)]"/></x:copy></x:template>`, "a "},
		"markup as text":    {root(`<o><u><x:value-of select="r/i"/></u><x:value-of select="concat('&lt;u>', r/n, '&lt;/u>')" disable-output-escaping="yes"/></o>`), "a "},
		"after such markup": {root(`<o><x:value-of select="concat('&lt;u>', r/n, '&lt;/u>')" disable-output-escaping="yes"/><u><x:value-of select="r/i"/></u></o>`), "1 "},
		"elements in CDATA": {root(`<o><v><x:text disable-output-escaping="yes">&lt;![CDATA[</x:text><u k="{r/i}"><x:value-of select="r/n"/></u>` +
			`<x:text disable-output-escaping="yes">]]&gt;</x:text></v></o>`), "1 a "},
		"a rule's choice": {`<x:template match="i[@k='a']"><v>A</v></x:template><x:template match="i"><v>B</v></x:template>` + root(`<o><x:apply-templates select="r/i"/></o>`), "?b ?a "},
	} {
		t.Run(name, func(t *testing.T) {
			tr, result := traceOf(t, c.body, input)
			var last xmldoc.Node
			for last = range result.FirstElement().Elements() {
				continue
			}
			got := ""
			for _, s := range trace.Sources(tr.Making(last)) {
				if !s.IsPresence {
					got += map[trace.Role]string{trace.Decides: "?"}[s.Role] + s.Node.Text() + " "
				}
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// piecesOf lists the pieces of a result that is text, each after the name of its source.
func piecesOf(tr *trace.Trace, result xmldoc.Node) (pieces string) {
	for _, step := range tr.Making(result) {
		for _, s := range trace.Sources([]*trace.Step{step}) {
			if !s.IsPresence {
				pieces += s.Node.Name().Local + "=" + result.Text()[step.Start:step.End] + " "
			}
		}
	}
	return pieces
}

func TestTextIsTracedPieceByPiece(t *testing.T) {
	tr, result := traceOf(t, `<x:output method="text"/>`+root(`<a>é,<x:value-of select="r/a"/></a>;<x:copy-of select="r/b"/>`), "<r><a>one</a><b>two</b></r>")
	if got := piecesOf(tr, result); got != "a=one b=two " {
		t.Errorf("got %q", got)
	}
}

func TestHTMLIsTracedPieceByPiece(t *testing.T) {
	tr, result := traceOf(t, `<x:output method="html" encoding="us-ascii"/>`+root(`<html><head/><p title="{r/a}">é&lt;<x:value-of select="r/e"/><x:value-of select="r/a"/>,`+
		`<x:value-of select="r/b" disable-output-escaping="yes"/><br/><x:copy-of select="r/c"/><x:if test="r/gone"><hr/></x:if>`+
		`<x:choose><x:when test="r/gone"><i/></x:when><x:otherwise><i/></x:otherwise></x:choose></p></html>`),
		"<r><a>1&amp;2</a><b>&lt;b></b><c>ü</c><e/></r>")
	if got := piecesOf(tr, result); got != `a=title="1&amp;2" e= a=1&amp;2 b=<b> c=&#xFC; ` {
		t.Errorf("got %q of %s", got, result.Text())
	}
	if omitted := tr.Omissions(); len(omitted) != 1 || omitted[0].Name != "html/p/hr" {
		t.Errorf("left out %+v", omitted)
	}
}

func TestConditionsInsideOneLineAreCountedApart(t *testing.T) {
	const input = `<r><i k="a">1</i><i k="a">2</i></r>`
	calling := func(code string) string {
		return `<ms:script xmlns:ms="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s" language="C#" implements-prefix="s"><![CDATA[public string F(string k) { ` +
			code + ` }]]></ms:script>` + root(`<o xmlns:s="urn:s"><x:value-of select="s:F(string(r/i/@k))"/></o>`)
	}
	for name, c := range map[string]struct{ body, missed string }{
		"operands of or":        {root(`<o v="{r/i/@k = 'b' or r/i &lt; 2 or r/n}"/>`), "r/i/@k = 'b' true; r/i < 2 false; r/n true; r/n false"},
		"a predicate":           {root(`<o v="{sum(r/i[@k = 'a'][. > 1])}"/>`), "@k = 'a' false"},
		"a pattern":             {`<x:template match="i[@k = 'a']"/>` + root(`<o><x:apply-templates select="r/i"/></o>`), "@k = 'a' false"},
		"names and positions":   {root(`<o v="{*[local-name() = 'r' and namespace-uri() = '']/*[name() = 'i'][position() &lt; 3][1]}"/>`), ""},
		"an if without an else": {calling(`if (k == "a") k = "b"; return k;`), `k == "a" false`},
		"a choice of values":    {calling(`return k == null || k == "" ? "none" : k;`), `k == "" true`},
		"a variable":            {calling(`bool b = k == "a"; return b && k != "" ? "x" : "y";`), `b false; k != "" false`},
		"cases and a catch":     {calling(`try { switch (k) { case "a": return "1"; default: return "2"; } } catch { return "3"; }`), `return "2"; ; return "3"; `},
	} {
		t.Run(name, func(t *testing.T) {
			for _, level := range []trace.Level{trace.Counting, trace.Tracing} {
				s := mustCompile(t, sheet(c.body), Options{Watch: Watch{Level: level, Points: new(trace.Points)}})
				r := s.NewRunner()
				if _, _, err := r.Run(new(dotnet.Env), parse(t, input), new(xmldoc.Tree)); err != nil {
					t.Fatal(err)
				}
				var missed []string
				for i, p := range s.Points() {
					if p.Counts() && r.Counts()[i] == 0 {
						missed = append(missed, p.Text+" "+string(p.Outcome))
					}
				}
				if got := strings.Join(missed, "; "); got != c.missed {
					t.Errorf("missed %q, want %q", got, c.missed)
				}
			}
		})
	}
}
