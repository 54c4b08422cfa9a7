package xpath

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const shop = `<?first a?><shop xmlns:t="urn:tax" xml:lang="en-GB"><!--open-->` +
	`<order id="1" t:rate="0.2"><line n="2">tea</line><line n="3">jam</line><t:due>5</t:due></order>` +
	`<order id="2">loose<box><line n="10">ink</line><box><line n="x">pen</line></box></box><line n="1">tea</line></order>` +
	`<note/></shop>`

var taxEnv = Env{Namespaces: func(prefix string) (string, bool) { return "urn:tax", prefix == "t" }}

func parseDocument(t testing.TB, text string) xmldoc.Node {
	t.Helper()
	document, _, err := xmldoc.Parse("in.xml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func mustCompile(t testing.TB, expr string) *Expr {
	t.Helper()
	e, err := Compile(expr, taxEnv)
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return e
}

// label names an element by its first attribute too, and any other node by its text.
func label(n xmldoc.Node) string {
	switch n.Kind() {
	case xmldoc.Document:
		return "/"
	case xmldoc.Element:
		return n.Name().Local + n.AttrText("id") + n.AttrText("n")
	}
	return n.Text()
}

func TestSelect(t *testing.T) {
	document := parseDocument(t, shop)
	for expr, want := range map[string]string{
		"/":                                    "/",
		"node()":                               "a shop",
		"shop/node()":                          "open order1 order2 note",
		"//line":                               "line2 line3 line10 linex line1",
		"//line[1]":                            "line2 line10 linex line1",
		"(//line)[1]":                          "line2",
		"(//line)[last()]":                     "line1",
		"(//line)[position() > 3]":             "linex line1",
		"(//line)[position() < 2.5]":           "line2 line3",
		"(//line)[position() = '2']":           "line3",
		"(//line)[position() = true()]":        "line2 line3 line10 linex line1",
		"(//line)[1.5]":                        "",
		"//line[last()]":                       "line3 line10 linex line1",
		"//line[position() != 1]":              "line3",
		"//line[@n > 1][2]":                    "line3",
		"//line[2][@n = 2]":                    "",
		"//line[. = 'tea']/..":                 "order1 order2",
		"//*/line/text()":                      "tea jam ink pen tea",
		"//box//line":                          "line10 linex",
		"//order/text()":                       "loose",
		"//t:*|//@t:rate":                      "0.2 due",
		"//due":                                "",
		"//comment()|processing-instruction()": "a open",
		"processing-instruction('other')":      "",
		"//line[@n='x']/ancestor::*":           "shop order2 box box",
		"//line[@n='x']/ancestor::*[3]":        "order2",
		"//note/ancestor-or-self::node()":      "/ shop note",
		"//note/preceding-sibling::*[1]":       "order2",
		"//note/preceding-sibling::*[last()]":  "order1",
		"//line[@n=10]/preceding::*":           "order1 line2 line3 due",
		"//line[@n=10]/preceding::node()[1]":   "loose",
		"//line[@n=10]/following::*":           "box linex line1 note",
		"//line/following-sibling::*":          "line3 due box",
		"//order[1]/@id/following::line[1]":    "line2",
		"//order[2]/@id/preceding::order":      "order1",
		"//@id/following-sibling::node()":      "",
		"//@n/self::*":                         "",
		"//line/text()/@*":                     "",
		"//note/namespace::*":                  xmldoc.XMLNamespace + " urn:tax",
		"//order/namespace::t/..":              "order1 order2",
		"//order/namespace::t|//order/@id":     "urn:tax 1 urn:tax 2",
		"//note/namespace::t/ancestor::*":      "shop note",
		"//*[lang('en')][not(node())]":         "note",
		"//*[lang('e')]":                       "",

		"//*[local-name()='due' and namespace-uri()='urn:tax']":    "due",
		"//*[local-name()='due'][namespace-uri()='']":              "",
		"//*['line'=local-name(.) and @n=3]":                       "line3",
		"//*[local-name()='line' and position()=2]":                "line3 line1",
		"//*[local-name()='order' and 2]":                          "order1 order2",
		"//@*[local-name()='rate']":                                "0.2",
		"//*[local-name()='line' and local-name()='box']":          "",
		"//order[line[@n = ../following-sibling::*/@id]][line[2]]": "order1",
	} {
		nodes, err := mustCompile(t, expr).Select(new(Context), document, nil)
		var labels []string
		for _, n := range nodes {
			labels = append(labels, label(n))
		}
		if got := strings.Join(labels, " "); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %q", expr, got, err, want)
		}
	}
}

func TestString(t *testing.T) {
	document := parseDocument(t, shop)
	for expr, want := range map[string]string{
		"1 + 2 * 3 - -1":                    "8",
		"7 div 2":                           "3.5",
		"-7 mod 2":                          "-1",
		"5.5 mod 2":                         "1.5",
		"1 div 0":                           "Infinity",
		"1 div round(-0.2)":                 "-Infinity",
		"0 div 0":                           "NaN",
		"-0":                                "0",
		"0.1 + 0.2":                         "0.30000000000000004",
		"1000000000000 * 1000000000000":     "1000000000000000000000000",
		"number(' -.5 ')":                   "-0.5",
		"number('1e3')":                     "NaN",
		"number('+1')":                      "NaN",
		"number('0.1234567890123456789')":   "0.12345678901234568",
		"round(2.5) + round(-2.5)":          "1",
		"floor(-1.5) * ceiling(1.5)":        "-4",
		"div div div":                       "NaN",
		"count(*) * count(*/*)":             "3",
		"sum(//order[1]/line/@n)":           "5",
		"sum(//@n)":                         "NaN",
		"//order[2]":                        "looseinkpentea",
		"name(//t:due)":                     "t:due",
		"local-name(//t:due)":               "due",
		"namespace-uri(//@t:rate)":          "urn:tax",
		"name(//none)":                      "",
		"concat('a', 1, true(), //line)":    "a1truetea",
		"substring('12345', 1.5, 2.6)":      "234",
		"substring('12345', 0, 3)":          "12",
		"substring('12345', 0 div 0)":       "",
		"substring('12345', -9, 1 div 0)":   "12345",
		"substring('åä😀ö', 3, 1)":           "😀",
		"string-length('å😀')":               "3",
		"substring-before('a-b-c', '-')":    "a",
		"substring-after('a-b-c', '-')":     "b-c",
		"substring-after('abc', '')":        "abc",
		"normalize-space(' a \t b\n c ')":   "a b c",
		"translate('bär-a', 'aä-a', 'Aö')":  "börA",
		"translate('tea', //line, 'TE€')":   "TE€",
		"starts-with('ab', '')":             "true",
		"contains(//order, 'aj')":           "true",
		"//@n = 10 and //@n != 10":          "true",
		"//none != 1 or //none = //none":    "false",
		"//none = false()":                  "true",
		"//@n < //@id":                      "true",
		"//@n[. > 2] <= //@id":              "false",
		"3 < //@n":                          "true",
		"//line[. = 'tea'] != //line[@n=1]": "false",
		"//node() = //text()|//@*":          "true",
		"'1.0' = 1 and '1.0' != '1'":        "true",
		"true() = 'x' and '2' < '10'":       "true",
		"1 < 2 < 1":                         "false",
	} {
		if got, err := mustCompile(t, expr).String(new(Context), document); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %q", expr, got, err, want)
		}
	}
}

func TestID(t *testing.T) {
	document := parseDocument(t, `<!DOCTYPE r [<!ATTLIST a k ID #IMPLIED>]><r to="y x"><a k="x">1</a><a k="y">2</a><b k="z"/></r>`)
	got, err := mustCompile(t, "concat(id(r/@to), count(id('x y z')))").String(new(Context), document)
	if got != "12" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ expr, code, says string }{
		{"", "xpath-syntax", "empty"},
		{"a[1", "xpath-syntax", "ends where ]"},
		{"a == 1", "xpath-syntax", "single ="},
		{"a AND b", "xpath-syntax", "lower case"},
		{"'a", "xpath-syntax", "no closing"},
		{"1e3", "xpath-syntax", "exponent"},
		{"{a}", "xpath-syntax", "braces"},
		{"descendent::a", "xpath-syntax", "did you mean descendant?"},
		{"p:a", "unknown-prefix", "prefix p"},
		{"$a", "unknown-variable", "$a"},
		{"cout(a)", "unknown-function", "did you mean count?"},
		{"count(1)", "xpath-type", "is a number"},
		{"'a'/b", "xpath-type", "is a string"},
		{"concat(a)", "xpath-type", "at least 2"},
		{"upper-case(a)", "xslt-version", "translate()"},
		{"if (a) then b else c", "xslt-version", "xsl:choose"},
		{"for $a in b return c", "xslt-version", "for $a"},
		{"a eq b", "xslt-version", "operator eq"},
		{"*:a", "xslt-version", "local-name()"},
		{"a/string()", "xslt-version", "as a step"},
		{"(1, 2)", "xslt-version", "sequence"},
		{strings.Repeat("(", 100_000), "xpath-too-deep", "nests"},
		{strings.Repeat("1+", 100_000) + "1", "xpath-too-deep", "chains"},
		{strings.Repeat("-", 100_000) + "1", "xpath-too-deep", "chains"},
	} {
		_, err := Compile(test.expr, taxEnv)
		if list := diag.From(err); len(list) != 1 || list[0].Code != test.code || !strings.Contains(list[0].Message+list[0].Hint, test.says) {
			t.Errorf("%.40s: got %v; want %s with %q", test.expr, err, test.code, test.says)
		}
	}
}

func TestSteps(t *testing.T) {
	steps, ok := mustCompile(t, "/*[local-name()='shop']//order[line='tea']/@t:*").Steps()
	if !ok || len(steps) != 3 {
		t.Fatalf("got %v, %v", steps, ok)
	}
	if !steps[0].Matches(xmldoc.NewName("any", "", "shop")) || steps[0].Filter != nil || steps[0].Descendant {
		t.Errorf("first step: %+v", steps[0])
	}
	if passes, err := steps[1].Filter.Bool(new(Context), parseDocument(t, shop).FirstElement().FirstElement()); !steps[1].Descendant || !passes || err != nil {
		t.Errorf("second step: %+v gives %v, %v", steps[1], passes, err)
	}
	if !steps[2].Attribute || !steps[2].AnyLocal || steps[2].Space != "urn:tax" {
		t.Errorf("third step: %+v", steps[2])
	}
	for _, expr := range []string{"a/b", "/", "/a[1]", "/a[../b]", "/a[/b]", "/a/text()", "/a|/b", "/@a/b", "/a/.."} {
		if _, ok := mustCompile(t, expr).Steps(); ok {
			t.Errorf("%s cannot be streamed", expr)
		}
	}
}

func TestExplainEmpty(t *testing.T) {
	document := parseDocument(t, shop)
	for expr, want := range map[string]string{
		"/shop/order/due":     "the step due matches nothing: it asks for no namespace, but due is in the namespace urn:tax",
		"/shop/orders/line":   "the step orders matches nothing: it asks for orders (in no namespace), but shop has order (in no namespace), note (in no namespace)",
		"/shop/order[@id=3]":  "the step order[@id=3] matches nothing: order is there, but the predicate is never true",
		"/shop/note/anything": "the step anything matches nothing: note has no such node on its child axis",
		"/shop/order":         "",
	} {
		if got := mustCompile(t, expr).ExplainEmpty(document); got != want {
			t.Errorf("%s:\n got %s\nwant %s", expr, got, want)
		}
	}
}

func TestPlainPathsAllocateNothing(t *testing.T) {
	document, c := parseDocument(t, shop), new(Context)
	for _, expr := range []string{"/shop/order[@id=2]/line/text()", "count(//line[. = 'tea']) > 1", "//note/preceding-sibling::*[1]/@id"} {
		e := mustCompile(t, expr)
		if allocations := testing.AllocsPerRun(10, func() { _, _ = e.String(c, document) }); allocations > 0 {
			t.Errorf("%s allocates %v times", expr, allocations)
		}
	}
}

func TestInterrupt(t *testing.T) {
	stop := errors.New("stop")
	c := &Context{Interrupt: func() error { return stop }}
	_, err := mustCompile(t, strings.Repeat("//*[", 12)+"0"+strings.Repeat("]", 12)).Bool(c, parseDocument(t, shop))
	if !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

// checkViews holds the ways of evaluating a node-set to one answer.
func checkViews(t interface{ Fatalf(string, ...any) }, e *Expr, c *Context, n xmldoc.Node) []xmldoc.Node {
	nodes, err := e.Select(c, n, nil)
	if err != nil {
		return nil
	}
	if first, err := e.First(c, n); err == nil && first.Valid() != (len(nodes) > 0) || first.Valid() && first.Kind() != xmldoc.Namespace && first != nodes[0] {
		t.Fatalf("First disagrees with Select")
	}
	if exists, err := e.Bool(c, n); err == nil && exists != (len(nodes) > 0) {
		t.Fatalf("Bool disagrees with Select")
	}
	plain := slices.DeleteFunc(slices.Clone(nodes), func(n xmldoc.Node) bool { return n.Kind() == xmldoc.Namespace })
	for i := 1; i < len(plain); i++ {
		if plain[i-1].Order() >= plain[i].Order() {
			t.Fatalf("the nodes are not in document order")
		}
	}
	return nodes
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"//line[@n > 1][last()]/preceding::*[2] | //t:due", "(//*)[position() mod 2 = 0]/namespace::*/..",
		"translate(substring(normalize-space(.), 2, 1 div 0), 'aé', 'é')", "-sum(//@n) <= count(id('a'))", "/*[local-name()='shop' and 1]//@*",
	} {
		f.Add(seed)
	}
	document := parseDocument(f, shop)
	f.Fuzz(func(t *testing.T, expr string) {
		polls := 0
		c := &Context{Interrupt: func() error {
			if polls++; polls > 20 {
				return errors.New("enough")
			}
			return nil
		}}
		if patterns, err := CompilePattern(expr, taxEnv); err == nil {
			_ = c.Try(document, func() {
				for n := document; n.Valid(); n = nextWithin(document, n) {
					if p := patterns[0]; p.Matches(c, n) && p.Kinds&(1<<n.Kind()) == 0 {
						t.Fatal("a pattern matches a kind of node that it rules out")
					}
				}
			})
		}
		if e, err := Compile(expr, taxEnv); err == nil && e.IsNodeSet() {
			checkViews(t, e, c, document)
		} else if err == nil {
			_, _ = e.String(c, document)
		}
	})
}
