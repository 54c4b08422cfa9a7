package xslt

import (
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

const orders = `<orders xmlns:t="urn:tax"><order id="1" town="Ås"><line n="2">tea</line> <line n="10">Jam</line></order>` +
	`<!--late--><order id="2" town="Bo" t:free="yes"><line n="3">tea</line></order></orders>`

// sheet wraps top-level elements. The prefix x stands for XSLT, to keep the tests short.
func sheet(body string) string {
	return `<x:stylesheet version="1.0" xmlns:x="` + xslSpace + `" xmlns:ms="` + msxslSpace + `" xmlns:u="urn:user" exclude-result-prefixes="ms u">` +
		body + `</x:stylesheet>`
}

func root(body string) string { return `<x:template match="/">` + body + `</x:template>` }

// values writes each expression and a bar.
func values(exprs ...string) string {
	return `<x:value-of select="` + strings.Join(exprs, `"/>|<x:value-of select="`) + `"/>`
}

func cSharp(code string) string {
	return `<ms:script language="C#" implements-prefix="u"><![CDATA[` + code + `]]></ms:script>`
}

var folder = fstest.MapFS{
	"maps/base.xsl":       {Data: []byte(sheet(`<x:variable name="v" select="'base'"/><x:template match="line" priority="9">[base]</x:template>`))},
	"maps/loop.xsl":       {Data: []byte(sheet(`<x:include href="main.xsl"/>`))},
	"maps/main.xsl":       {},
	"maps/data/codes.xml": {Data: []byte(`<codes next="more.xml"> <code for="tea">T</code></codes>`)},
	"maps/data/more.xml":  {Data: []byte(`<more>M</more>`)},
	"shared.xml":          {Data: []byte(`<shared>S</shared>`)},
}

func compile(text string, o Options) (*Stylesheet, error) {
	o.Files = artefact.NewFiles(folder)
	return Compile("maps/main.xsl", []byte(text), o)
}

func mustCompile(t testing.TB, text string, o Options) *Stylesheet {
	t.Helper()
	s, err := compile(text, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func parse(t testing.TB, text string) xmldoc.Node {
	t.Helper()
	document, _, err := xmldoc.Parse("in.xml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func run(r *Runner, document xmldoc.Node) (string, error) {
	result, _, err := r.Run(new(dotnet.Env), document, new(xmldoc.Tree))
	switch {
	case err != nil:
		return "", err
	case r.sheet.Output().Method == "text":
		return result.Text(), nil
	}
	return string(xmldoc.Append(nil, result)), nil
}

const countdown = `<x:template name="down"><x:param name="n"/><x:if test="$n > 0">` +
	`<x:call-template name="down"><x:with-param name="n" select="$n - 1"/></x:call-template></x:if><x:if test="$n = 3">ok</x:if></x:template>`

var results = []struct{ name, body, want string }{
	{"built-in rules", ``, `tea Jamtea`},
	{"literal elements", root(`<a b="{1+1}{{}}{'}'}"><c>d</c><e/></a>`), `<a b="2{}}"><c>d</c><e/></a>`},
	{"text is escaped", root(`<a b="{'&lt;&quot;'}">&amp;<x:text> </x:text></a>`), `<a b="&lt;&quot;">&amp; </a>`},
	{"xml:space", root(`<a> </a><b xml:space="preserve"> </b>`), `<a/><b xml:space="preserve"> </b>`},
	{"namespaces", root(`<a xmlns="urn:a" xmlns:p="urn:p"><p:b/><c xmlns=""/></a>`), `<a xmlns="urn:a" xmlns:p="urn:p"><p:b/><c xmlns=""/></a>`},
	{"computed names", root(`<x:element name="p:{name(*)}" namespace="urn:p"><x:attribute name="a">1</x:attribute><x:attribute name="{'a'}">2<x:if test="*">3</x:if></x:attribute></x:element>`),
		`<p:orders xmlns:p="urn:p" a="23"/>`},
	{"comments and instructions", root(`<x:comment>a---b-</x:comment><x:processing-instruction name="p">a?>b</x:processing-instruction>`), `<!--a- - -b- --><?p a? >b?>`},
	{"identity", `<x:template match="@*|node()"><x:copy><x:apply-templates select="@*|node()"/></x:copy></x:template>`, orders},
	{"a copy brings its namespaces", root(`<x:copy-of select="//line[@n=3]"/><x:for-each select="//order[1]"><x:copy/></x:for-each>`),
		`<line xmlns:t="urn:tax" n="3">tea</line><order xmlns:t="urn:tax"/>`},
	{"priorities", root(`<x:apply-templates select="//line|//@town|//comment()"/>`) + `<x:template match="order/line[2]">A</x:template><x:template match="line">B</x:template>` +
		`<x:template match="line">C</x:template><x:template match="node()|@*">D</x:template>`, `DCADDC`},
	{"modes and parameters", root(`<x:apply-templates select="//order" mode="m"><x:with-param name="b" select="'!'"/></x:apply-templates>`) +
		`<x:template match="order" mode="m"><x:param name="a" select="@id"/><x:param name="b"/>` + values("concat($a, $b, position(), last())") + `</x:template>`, `1!122!22`},
	{"imports", `<x:import href="BASE.xsl"/><x:variable name="v" select="'main'"/><x:template match="line[@n=3]">` + values("$v") + `<x:apply-imports/></x:template>`, `[base] [base]main[base]`},
	{"choose", root(`<x:for-each select="//line"><x:choose><x:when test="@n=2">a</x:when><x:when test="@n&lt;5">b</x:when><x:otherwise>c</x:otherwise></x:choose></x:for-each>`), `acb`},
	{"globals in any order", `<x:variable name="a" select="count($b)"/><x:param name="b" select="//line"/>` + root(values("$a", "$b[$a]/@n")), `3|3`},
	{"positions from parameters", `<x:param name="i" select="2"/><x:param name="ids" select="//@id"/>` + root(values("(//line)[position() = $i]", "(//line)[$i]", "count((//line)[position() = $ids])")), `Jam|Jam|2`},
	{"fragments", root(`<x:variable name="e"><x:if test="0"/></x:variable><x:variable name="f"><a>1</a><a>2</a></x:variable>` +
		values("boolean($e)", "$f + 1", "ms:node-set($f)/a[2]", "count(ms:node-set('s')/text())") + `<x:copy-of select="$f"/>`), `true|13|2|1<a>1</a><a>2</a>`},
	{"current", root(`<x:for-each select="//line">` + values("count(//line[. = current()])") + `</x:for-each>`), `212`},
	{"grouping by key", `<x:key name="k" match="line" use="."/>` + root(`<x:for-each select="//line[generate-id() = generate-id(key('k', .)[1])]">`+
		values(".", "sum(key('k', .)/@n)")+`;</x:for-each>`+values("count(key('k', //line))")), `tea|5;Jam|10;3`},
	{"sorting by two keys", root(`<x:for-each select="//line"><x:sort/><x:sort select="@n" data-type="number" order="descending"/>` + values("@n") + `,</x:for-each>`), `10,3,2,`},
	{"sorting by language", root(`<x:apply-templates select="//@town"><x:sort/></x:apply-templates><x:apply-templates select="//@town"><x:sort lang="sv"/></x:apply-templates>`), `ÅsBoBoÅs`},
	{"numbering", root(`<x:for-each select="//line"><x:number/><x:number level="any" format="i"/><x:number level="multiple" count="order|line" format="(A-01)"/></x:for-each>`),
		`1i(A-01)2ii(A-02)1iii(B-01)`},
	{"numbering from", root(`<x:for-each select="//*"><x:number level="any" count="line" from="order"/>,</x:for-each>`), `,,1,2,2,1,`},
	{"numbers by value", root(`<x:number value="1234567" grouping-separator="." grouping-size="3"/>|<x:number value="28" format="a"/>|<x:number value="1994" format="I"/>|<x:number value="-1.5"/>|<x:number value="12" format="١"/>`),
		`1.234.567|ab|MCMXCIV|-1.5|١٢`},
	{"format-number", root(values("format-number(1234.567, '#,##0.00')", "format-number(1.005, '0.00')", "format-number(2.5, '0')", "format-number(0, '#')", "format-number(-5, '0.0;(0)')",
		"format-number(-0.001, '0.0')", "format-number(0.256, '#%')", "format-number(123456, '00-00-00')", "format-number(0.995, '.##')", "format-number('x', '0')")),
		`1,234.57|1.01|3||(5)|0.0|26%|12-34-56|1|NaN`},
	{"decimal formats", `<x:decimal-format name="de" decimal-separator="," grouping-separator="." NaN="?"/>` + root(values("format-number(-1234.5, '#.##0,00', 'de')", "format-number('', '0', 'de')")), `-1.234,50|?`},
	{"attribute sets", `<x:attribute-set name="a" use-attribute-sets="b"><x:attribute name="p">a</x:attribute></x:attribute-set>` +
		`<x:attribute-set name="b"><x:attribute name="p">b</x:attribute><x:attribute name="q">b</x:attribute></x:attribute-set>` + root(`<e x:use-attribute-sets="a" q="e"/>`), `<e p="a" q="e"/>`},
	{"namespace alias", `<x:namespace-alias stylesheet-prefix="u" result-prefix="x"/>` + root(`<u:text/>`), `<x:text xmlns:x="` + xslSpace + `"/>`},
	{"strip-space", `<x:strip-space elements="*"/>`, `teaJamtea`},
	{"preserve-space", `<x:preserve-space elements="order"/><x:strip-space elements="*"/>`, `tea Jamtea`},
	{"documents", `<u:table>own</u:table>` + root(values("document('data/codes.xml')//code", "document(document('data/codes.xml')/*/@next)", "document('')/*/u:table",
		"document('../shared.xml')", "count(document('data/more.xml')|document(concat('data\\', 'more.xml')))")), `T|M|own|S|1`},
	{"fallback", root(`<a x:version="1.5"><x:novelty><x:fallback>old</x:fallback></x:novelty></a>`), `<a>old</a>`},
	{"guarded function", root(`<x:if test="function-available('u:f')">` + values("u:f()") + `</x:if>` + values("function-available('key')", "element-available('x:when')")), `true|false`},
	{"text method", `<x:output method="text"/>` + root(`<a>&lt;<x:comment>no</x:comment></a>&amp;`), `<&`},
	{"html method", root(`<html><head/><br/><script>a&lt;b</script><a href="é" checked="checked">&lt;</a></html>`),
		`<html><head><META http-equiv="Content-Type" content="text/html; charset=utf-8"></head><br><script>a<b</script><a href="%C3%A9" checked>&lt;</a></html>`},
	{"CDATA and doctype", `<x:output cdata-section-elements="a" doctype-system="a.dtd"/>` + root(`<a>&lt;<b>&lt;</b></a>`), `<!DOCTYPE a SYSTEM "a.dtd"><a><![CDATA[<]]><b>&lt;</b></a>`},
	{"unescaped markup becomes nodes", root(`<a><x:value-of select="'&lt;b  c=&quot;1&quot;>&lt;/b>'" disable-output-escaping="yes"/></a>`), `<a><b c="1"/></a>`},
	{"msxsl functions", root(values("ms:format-date('2024-03-05T23:00:00-02:00', 'dd MMM yyyy')", "ms:format-time('10:11:12', 'HH.mm')", "ms:utc('2024-03')", "ms:number('1e3')",
		"ms:string-compare('a', 'B')", "ms:string-compare('a', 'A', '', 'i')", "ms:local-name('a:b')")), `06 Mar 2024|10.11|2024-03---T00:00:00.000|1000|-1|0|b`},
	{"deep recursion", countdown + root(`<x:call-template name="down"><x:with-param name="n" select="40000"/></x:call-template>`), `ok`},
	{"scripts run in order, with fresh fields", cSharp(`int count; public int Next() { return ++count; }`) + `<x:variable name="unused" select="u:Next()"/><x:variable name="g" select="u:Next()"/>` +
		root(`<x:variable name="idle" select="u:Next()"/>`+values("u:Next()", "$g")), `4|2`},
	{"script arguments", cSharp(`public string Join(string a, double b, bool c) { return a + b + c; }`) + root(values("u:Join(//line, '2', //none)")), `tea2False`},
}

// Each stylesheet runs twice on one runner, which must keep nothing from the first message.
func TestResults(t *testing.T) {
	for _, test := range results {
		t.Run(test.name, func(t *testing.T) {
			for _, level := range []trace.Level{trace.Off, trace.Counting, trace.Tracing} {
				r := mustCompile(t, sheet(test.body), Options{Watch: Watch{Level: level, Points: new(trace.Points)}}).NewRunner()
				for range 2 {
					if got, err := run(r, parse(t, orders)); got != test.want || err != nil {
						t.Fatalf("at level %d\ngot  %s, %v\nwant %s", level, got, err, test.want)
					}
				}
			}
		})
	}
}

func TestRunnersShareAStylesheet(t *testing.T) {
	document := parse(t, orders)
	for _, test := range results {
		s := mustCompile(t, sheet(test.body), Options{})
		var running sync.WaitGroup
		for range 3 {
			running.Go(func() {
				if got, err := run(s.NewRunner(), document); got != test.want {
					t.Errorf("%s: got %s, %v", test.name, got, err)
				}
			})
		}
		running.Wait()
	}
}

func TestLiteralResultElementAsStylesheet(t *testing.T) {
	s := mustCompile(t, `<n x:version="1.0" xmlns:x="`+xslSpace+`">`+values("count(//line)")+`</n>`, Options{})
	if got, err := run(s.NewRunner(), parse(t, orders)); got != "<n>3</n>" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestExtensionsComeBeforeScripts(t *testing.T) {
	count := func(_ *Call, args []xpath.Value) (xpath.Value, error) {
		return xpath.Value{Type: xpath.Number, Number: float64(len(args[0].Nodes))}, nil
	}
	s := mustCompile(t, sheet(`<ms:script language="VB" implements-prefix="u">Function Add(n)</ms:script>`+root(values("u:Add(//line)", "u:Add(/)"))),
		Options{Extension: func(string, string, int) Function { return count }})
	r := s.NewRunner()
	for range 2 {
		if got, err := run(r, parse(t, orders)); got != "3|1" {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestEarlierResultsOutliveLaterRuns(t *testing.T) {
	r := mustCompile(t, sheet(root(`<x:variable name="v">`+values("*", "*")+`</x:variable><a b="{*}!">`+values("$v")+`</a>`)), Options{}).NewRunner()
	var out xmldoc.Tree
	first, _, _ := r.Run(nil, parse(t, "<a>one</a>"), &out)
	if _, _, err := r.Run(nil, parse(t, "<a>two</a>"), &out); err != nil {
		t.Fatal(err)
	}
	if got := string(xmldoc.Append(nil, first)); got != `<a b="one!">one|one</a>` {
		t.Errorf("got %s", got)
	}
}

func TestTextOutputKeepsItsEncoding(t *testing.T) {
	if got := mustCompile(t, sheet(`<x:output method="text" encoding="iso-8859-1"/>`), Options{}).Output(); got.Encoding != "iso-8859-1" {
		t.Errorf("got %+v", got)
	}
}
