package xslt

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A refusal has a code, says something, and points at the text that starts with at.
type refusal struct{ body, code, says, at string }

func (want refusal) check(t *testing.T, err error) {
	t.Helper()
	list := diag.From(err)
	if len(list) != 1 || list[0].Code != want.code || !strings.Contains(list[0].Message+"; "+list[0].Hint, want.says) {
		t.Errorf("%s\ngot %v\nwant %s with %q", want.body, err, want.code, want.says)
	} else if d := list[0]; d.File == "maps/main.xsl" && !strings.HasPrefix(sheet(want.body)[d.Span.Start:], want.at) {
		t.Errorf("%v\npoints at %.30q, want %q", err, sheet(want.body)[d.Span.Start:], want.at)
	}
}

func TestRefusedAtLoad(t *testing.T) {
	for _, test := range []refusal{
		{root(values("a[b =]")), "xpath-syntax", "should be", `]"`},
		{root(`<a b="x{1 +}"/>`), "xpath-syntax", "ends where", `}"`},
		{root(`<a b="{1"/>`), "xslt-invalid", "unmatched {", `b=`},
		{`<x:template match="a/.."/>`, "xpath-syntax", "not a pattern", "a/.."},
		{root(`<x:if test="1"><x:variable name="total"/></x:if>` + values("$total")), "unknown-variable", "only within", "$total"},
		{`<x:param name="total"/>` + root(values("$totl")), "unknown-variable", "did you mean $total?", "$totl"},
		{root(`<x:variable name="a"/><b><x:variable name="a" /></b>`), "xslt-invalid", "already declared", `<x:variable name="a" />`},
		{root(`<x:valueof select="."/>`), "xslt-invalid", "did you mean value-of?", "<x:valueof"},
		{root(`<x:if/>`), "xslt-invalid", "needs the attribute test", "<x:if"},
		{root(`<x:apply-templates selct="a"/>`), "xslt-invalid", "did you mean select?", "selct"},
		{root(`a<x:param name="p"/>`), "xslt-invalid", "before everything else", "<x:param"},
		{root(`<x:call-template name="dwon"/>`) + countdown, "xslt-invalid", "did you mean down?", `name="dwon"`},
		{countdown + countdown, "xslt-invalid", "declared twice", "<x:template"},
		{root(values("key('k', 1)")), "xslt-invalid", "no xsl:key named k", "key("},
		{root(`<x:for-each select="1"/>`), "xpath-type", "is a number", "select"},
		{root(`<x:element name="1a"/>`), "invalid-name", "not an XML name", "name"},
		{root(`<a><x:attribute name="xmlns:p"/></a>`), "invalid-name", "namespace declaration", "name"},
		{root(`<x:processing-instruction name="xml"/>`), "invalid-name", "xsl:output", "name"},
		{`<x:attribute-set name="a" use-attribute-sets="a"/>`, "xslt-invalid", "uses itself", "<x:attribute-set"},
		{`<x:import href="loop.xsl"/>`, "xslt-import-cycle", "maps/main.xsl → maps/loop.xsl → maps/main.xsl", ""},
		{root(`<x:for-each-group select="a" group-by="b"/>`), "xslt-version", "xsl:key", "<x:for-each-group"},
		{`<x:function name="u:f"/>`, "xslt-version", "named template", "<x:function"},
		{root(`<x:value-of select="a" separator=","/>`), "xslt-version", "separator", "separator"},
		{root(`<a x:version="2.0"/>`), "xslt-version", "XSLT 2.0", "x:version"},
		{root(values("concat(1, u:Lookup(.))")), "unknown-function", "urn:user", "u:Lookup"},
		{root(`<u:run x:extension-element-prefixes="u"/>`), "unknown-function", "extension element", "<u:run"},
		{`<ms:script language="VB" implements-prefix="u"/>` + root(values("u:F()")), "script-language", "written in VB", "u:F"},
		{cSharp(`public int Half(int n) { return n / 2; }`) + root(values("u:half(1)")), "unknown-function", "did you mean Half?", "u:half"},
		{cSharp(`public int Half(int n) { return n / 2; }`) + root(values("u:Half()")), "unknown-function", "takes 1", "u:Half"},
	} {
		_, err := compile(sheet(test.body), Options{})
		test.check(t, err)
	}
}

func TestEverythingIsListedAtOnce(t *testing.T) {
	var relocated []int
	_, err := compile(sheet(root("\n"+values("u:a(upper-case(.))")+"\n<x:sequence/>\n"+values("u:b()"))), Options{
		Unknown:  func(_, local string) *diag.Diagnostic { return diag.Errorf("needs-stand-in", "%s", local) },
		Relocate: func(d *diag.Diagnostic) { relocated = append(relocated, d.Line) },
	})
	var codes []string
	for _, d := range diag.From(err) {
		codes = append(codes, d.Code)
	}
	if got := strings.Join(codes, " "); got != "needs-stand-in xslt-version xslt-version needs-stand-in" || !slices.Equal(relocated, []int{2, 2, 3, 4}) {
		t.Errorf("got %s at lines %v", got, relocated)
	}
}

func TestBizTalkRunsLaterVersionsAsTheFirst(t *testing.T) {
	text := strings.Replace(sheet(root(`<x:value-of select="//line" separator=","/>`)), "1.0", "2.0", 1)
	if got, err := run(mustCompile(t, text, Options{BizTalk: true}).NewRunner(), parse(t, orders)); got != "tea" {
		t.Errorf("got %s, %v", got, err)
	}
}

func recursion(param, body string) string {
	return root(`<x:call-template name="r"><x:with-param name="p" select="`+param+`"/></x:call-template>`) + `<x:template name="r"><x:param name="p"/>` + body + `</x:template>`
}

func again(value string) string {
	return `<x:call-template name="r"><x:with-param name="p"` + value + `</x:with-param></x:call-template>`
}

func TestFailsAtRunTime(t *testing.T) {
	for _, test := range []refusal{
		{root(`<a>b<x:attribute name="c"/></a>`), "map-output", "after the content of a", `name="c"`},
		{root(`<x:copy-of select="//@id"/>`), "map-output", "no element", "select"},
		{root(`<a><x:attribute name="c"><b/></x:attribute></a>`), "map-output", "only text", "<x:attribute"},
		{root(`<x:element name="{//@id}"/>`), "invalid-name", `"1" is not`, "name"},
		{root(`<a><x:text disable-output-escaping="yes">&lt;b></x:text></a>`), "map-output", "ill-formed", "<x:text"},
		{cSharp(`public string Bell() { return "\u0007"; }`) + root(`<a>`+values("u:Bell()")+`</a>`), "map-output", "U+0007", "select"},
		{root(`<x:variable name="f"><a/></x:variable>` + values("$f/a")), "xpath-type", "msxsl:node-set", `select="$f`},
		{root(values("format-number(1, '0#')")), "map-failed", "optional digit", "select"},
		{`<x:variable name="a" select="$a"/>` + root(values("$a")), "map-failed", "by way of itself", "select"},
		{`<x:key name="k" match="*" use="key('k', .)"/>` + root(values("key('k', 1)")), "map-failed", "by way of itself", "use"},
		{root(`<x:message terminate="yes">order ` + values("//@id") + `</x:message>`), "map-terminated", "order 1", "<x:message"},
		{root(values("document(concat('..', '/shared.xml'))")), "map-document", "outside", "select"},
		{root(values("document(concat('data/%2e%2e', '\\..\\shared.xml'))")), "map-document", "outside", "select"},
		{root(values("document(concat('/', 'shared.xml'))")), "map-document", "outside", "select"},
		{root(values("document(concat('file:', 'shared.xml'))")), "map-document", "no URL", "select"},
		{root(values("document(concat('maps/', 'shared.xml'), document('../shared.xml'))")), "map-document", "outside", "select"},
		{root(values("document(concat('shared', '.xml'), document('../shared.xml'))")), "map-document", "outside", "select"},
	} {
		_, err := run(mustCompile(t, sheet(test.body), Options{}).NewRunner(), parse(t, orders))
		test.check(t, err)
	}
}

func TestBudgets(t *testing.T) {
	for _, test := range []refusal{
		{recursion("1", again(`>`)), "map-depth-limit", "50000 deep", "<x:call-template"},
		{root(`<x:apply-templates select="."/>`), "map-depth-limit", "50000 deep", "select"},
		{root(`<a><x:apply-templates select="."/></a>`), "map-depth-limit", "nests elements", "<a"},
		{recursion("60", `<x:if test="$p">`+strings.Repeat(again(` select="$p - 1">`), 2)+`</x:if>`), "map-step-limit", "steps", ""},
		{cSharp(`public void F() { for (int i = 0; i < 100; i++) "".PadLeft(4000); }`) +
			recursion("60", `<x:variable name="v" select="u:F()"/><x:if test="$p">`+strings.Repeat(again(` select="$p - 1">`), 2)+`</x:if>`), "map-step-limit", "steps", ""},
		{recursion("'ab'", again(` select="concat($p, $p)">`)), "map-memory-limit", "doubles", "select"},
		{recursion("'ab'", again(`>`+values("$p", "$p"))), "map-memory-limit", "doubles", "select"},
		{recursion("/", again(`><x:copy-of select="$p"/><x:copy-of select="$p"/>`)), "map-memory-limit", "doubles", "select"},
	} {
		r := mustCompile(t, sheet(test.body), Options{}).NewRunner()
		_, err := run(r, parse(t, orders))
		test.check(t, err)
	}
}

func TestRunnerRecoversFromFailure(t *testing.T) {
	r := mustCompile(t, sheet(root(`<a><x:variable name="v"><x:element name="{*}"/></x:variable><x:copy-of select="$v"/></a>`)), Options{}).NewRunner()
	var out xmldoc.Tree
	if _, _, err := r.Run(nil, parse(t, "<n>1</n>"), &out); err == nil || out.Len() > 0 {
		t.Fatalf("got %v, with %d nodes left", err, out.Len())
	}
	if got, err := run(r, parse(t, "<n>b</n>")); got != "<a><b/></a>" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMessagesAreWarnings(t *testing.T) {
	r := mustCompile(t, sheet(root("\n<x:message>at "+values("//@town")+"</x:message>")), Options{}).NewRunner()
	_, warnings, err := r.Run(nil, parse(t, orders), new(xmldoc.Tree))
	if err != nil || len(warnings) != 1 || warnings[0].Message != "at Ås" || warnings[0].Line != 2 || warnings[0].Severity != diag.Warning {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestScriptFailurePointsAtItsLine(t *testing.T) {
	text := sheet("<ms:script language='C#' implements-prefix='u'>\r\n// &lt;&#229;\r\n<![CDATA[public int F(string s) {\r\nreturn int.Parse(s); }]]></ms:script>\r\n" + root(values("u:F('x')")))
	_, err := run(mustCompile(t, text, Options{}).NewRunner(), parse(t, orders))
	list := diag.From(err)
	if len(list) != 1 || list[0].Line != 4 || !slices.ContainsFunc(list[0].Notes, func(n diag.Note) bool { return n.Label == "called from" && n.Line == 5 }) {
		t.Errorf("got %v", err)
	}
}

func TestInterrupt(t *testing.T) {
	stop := errors.New("stop")
	r := mustCompile(t, sheet(recursion("1", again(`>`))), Options{}).NewRunner()
	if _, _, err := r.Run(&dotnet.Env{Interrupt: func() error { return stop }}, parse(t, orders), new(xmldoc.Tree)); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

// Whatever loads must run without a panic, and write well-formed XML.
func FuzzCompile(f *testing.F) {
	for _, test := range results {
		if !strings.Contains(test.body, "ms:script") {
			f.Add(test.body)
		}
	}
	document := parse(f, orders)
	f.Fuzz(func(t *testing.T, body string) {
		s, err := compile(sheet(body), Options{})
		if err != nil {
			return
		}
		polls := 0
		env := &dotnet.Env{Interrupt: func() error {
			if polls++; polls > 20 {
				return errors.New("enough")
			}
			return nil
		}}
		result, _, err := s.NewRunner().Run(env, document, new(xmldoc.Tree))
		if err != nil || s.output.Method != "xml" {
			return
		}
		written := string(xmldoc.Append(nil, result))
		if strings.Contains(written, "<!DOCTYPE") || xmldoc.HasDeclaration(written) {
			return
		}
		if _, err := xmldoc.ParseText(new(xmldoc.Tree), "<w>"+written+"</w>"); err != nil {
			t.Errorf("%s: %v", written, err)
		}
	})
}

func TestTheCallerLearnsAnUnknownVariablesName(t *testing.T) {
	_, err := compile(sheet(root(values("$u:v1"))), Options{UnknownVariable: func(name string, d *diag.Diagnostic) { d.Hintf("about %s", name) }})
	if list := diag.From(err); len(list) != 1 || list[0].Hint != "about u:v1" {
		t.Errorf("got %v", err)
	}
}

func TestHTMLRefersToCharactersThatItsEncodingLacks(t *testing.T) {
	s := mustCompile(t, sheet(`<x:output method="html" encoding="iso-8859-1"/><x:template match="/"><p title="é€">é€</p></x:template>`), Options{})
	if got, err := run(s.NewRunner(), parse(t, orders)); got != `<p title="é&#x20AC;">é&#x20AC;</p>` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestHTMLThatOnlyTheResultShowsNeedsAMethod(t *testing.T) {
	const body = `<x:template match="/*"><html><br/></html></x:template>`
	_, err := run(mustCompile(t, sheet(body), Options{}).NewRunner(), parse(t, orders))
	if list := diag.From(err); len(list) != 1 || list[0].Code != "map-output" {
		t.Errorf("got %v", err)
	}
	if got, err := run(mustCompile(t, sheet(`<x:output method="xml"/>`+body), Options{}).NewRunner(), parse(t, orders)); got != "<html><br/></html>" {
		t.Errorf("got %s, %v", got, err)
	}
}
