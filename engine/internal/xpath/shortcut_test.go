package xpath

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// eachNode evaluates an expression from every node of a document in one Try, as a loop of a stylesheet does.
// $here is that node, $text and $number are its first attribute, $flag alternates, and $all is every line.
func eachNode(t rapid.TB, document xmldoc.Node, expr string) (results []string, steps int) {
	slots := []string{"here", "text", "number", "flag", "all"}
	env := Env{Variable: func(name *xmldoc.Name) (*Expr, error) { return Local(slices.Index(slots, name.Local), Any), nil }}
	compile := func(expr string) *Expr {
		e, err := Compile(expr, env)
		if err != nil {
			t.Fatalf("%s: %v", expr, err)
		}
		return e
	}
	e, c := compile(expr), &Context{Locals: make([]Value, len(slots))}
	err := c.Try(document, func() {
		c.Locals[4] = compile("//line").AsValue(c, document)
		for i, n := range compile("/|//node()|//@*").AsNodes(c, document) {
			mark, text := c.Mark(), n.AttrText("n")
			copy(c.Locals, []Value{{Type: NodeSet, Nodes: c.Single(n)}, {Text: text}, {Type: Number, Number: ParseNumber(text)}, BoolValue(i%2 == 0)})
			result := fmt.Sprint(e.AsString(c, n), e.AsBool(c, n))
			for _, found := range e.AsValue(c, n).Nodes {
				result += fmt.Sprint(" ", found.Order())
			}
			results = append(results, result)
			c.Release(mark)
		}
	})
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return results, c.spent()
}

func withThresholds(least int, run func()) {
	defer func(scope, nodes, steps int) { largeScope, manyNodes, costlySearch = scope, nodes, steps }(largeScope, manyNodes, costlySearch)
	largeScope, manyNodes, costlySearch = least, least, least
	run()
}

func TestShortcutsChangeNoResult(t *testing.T) {
	one := func(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	var content func(t *rapid.T, depth int) string
	content = func(t *rapid.T, depth int) (xml string) {
		for range rapid.IntRange(depth*3, depth*6).Draw(t, "") {
			name, values := one(t, "line", "line", "box", "id"), []string{"1", "1.0", "2", "-0", "0", "x", ""}
			xml += fmt.Sprintf(`<%s n="%s">%s%s</%[1]s>%[5]s`, name, one(t, values...), one(t, values...), content(t, rapid.IntRange(0, depth-1).Draw(t, "depth")), one(t, "", "", "x"))
		}
		return xml
	}
	wanted := []string{"$text", "$number", "$flag", "$here/@n", "$here/*", "$all", "'x'", "1"}
	predicate := func(t *rapid.T) string {
		lookup := one(t, "@n", ".", "id", "*/@n", "string(@n)", "number(@n)", "boolean(id)") + " = " + one(t, wanted...)
		return one(t, "", "", "[1]", "[$number]", "[last()]", "[position() < last()]", "[id]", "[@n > 0]",
			"["+lookup+"]", "["+lookup+"]", "[node() and "+lookup+"]", "[id or "+lookup+"]", "["+lookup+" and position() > 1]", "["+lookup+" and last() > 2]")
	}
	rapid.Check(t, func(r *rapid.T) {
		document := parseDocument(t, "<top>"+content(r, 2)+"</top>")
		path := one(r, "", "", "", "../", "../../", "/top/", "//", "$here/../", "$all"+predicate(r)+"/")
		path += one(r, "child", "descendant", "following-sibling", "preceding-sibling", "following", "preceding") + "::"
		path += one(r, "line", "line", "*", "node()", "text()", "none") + predicate(r) + predicate(r) + one(r, "", "", "/@n", "/id", "/..")
		expr := fmt.Sprintf(one(r, "%s", "%s", "count(%s)", "sum(%s)", "(%s)"+predicate(r), "@n = %s", "%s = "+one(r, wanted...)), path)
		var want, got []string
		withThresholds(math.MaxInt, func() { want, _ = eachNode(r, document, expr) })
		withThresholds(1, func() { got, _ = eachNode(r, document, expr) })
		if !slices.Equal(got, want) {
			r.Fatalf("%s:\ngot  %q\nwant %q", expr, got, want)
		}
	})
}

func TestSearchesForEachRecordTakeStepsInProportion(t *testing.T) {
	lines := func(count int) xmldoc.Node {
		var xml strings.Builder
		for i := range count {
			fmt.Fprintf(&xml, `<line n="%d"><id>%d</id></line>`, i+1, i/2)
		}
		return parseDocument(t, "<top><head><id>1</id></head>"+xml.String()+"<tail><id>9</id></tail></top>")
	}
	few, many := lines(300), lines(3000)
	for _, expr := range []string{
		"../head/none", "../tail/id", "//tail", "../*[local-name() = 'tail']/id", "ancestor::top/head/none",
		"count(../line)", "sum(/top/line/id)", "../line/id = 'none'", "count($here/../line)",
		"../line[$number]", "../line[last()]", "../line[@n = $text]", "//line[id and id = $number]", "$all[id = $here/id]", "id = $all", "id = ../line/id",
		"preceding-sibling::head[1]", "following-sibling::tail", "count(preceding-sibling::line)", "preceding::head", "following::tail",
		"self::line and count(preceding::line)", "sum($all/id)", "count($all/id)", "id = $all/id",
		"id = preceding-sibling::line/id", "preceding::id = .", "preceding-sibling::line[id = $here/id]",
	} {
		_, small := eachNode(t, few, expr)
		if _, large := eachNode(t, many, expr); large > 15*small {
			t.Errorf("%s takes %d steps, and %d for ten times the records", expr, small, large)
		}
	}
}

func TestLookupBesideAPositionCountsAllTheNodes(t *testing.T) {
	document := parseDocument(t, "<top>"+strings.Repeat(`<line n="1"/><line n="2"/>`, 20)+"</top>")
	for _, expr := range []string{"$all[@n = $text and position() > 20]", "preceding-sibling::line[@n = $text and position() = 2]", "$all[@n = $text and last() = 40]"} {
		var want, got []string
		withThresholds(math.MaxInt, func() { want, _ = eachNode(t, document, expr) })
		withThresholds(1, func() { got, _ = eachNode(t, document, expr) })
		if !slices.Equal(got, want) {
			t.Errorf("%s selects other nodes with shortcuts", expr)
		}
	}
}
