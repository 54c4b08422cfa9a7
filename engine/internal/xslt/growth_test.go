package xslt

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func forEachItem(body string) string {
	return root(`<r><x:for-each select="po/items/item">` + body + `</x:for-each></r>`)
}

// numbered repeats a text, with each number below count in the place of #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}

// longMessages are stylesheets whose time should grow in step with the items of the message.
var longMessages = map[string]string{
	"header":              forEachItem(values("../none", "../../date", "//zip", "/po/items/none/id")),
	"totals":              forEachItem(values("count(../item)", "price div sum(//price)", "position() = last()", "../item[last()]/part")),
	"by position":         forEachItem(`<x:variable name="i" select="position()"/>` + values("../item[$i + 1]/part", "(//item)[$i]/part", "/po/items/item[position() = $i]/part")),
	"join":                forEachItem(values("../item[part = current()/part]/price", "//item[part = current()/part]/price")),
	"join in a variable":  `<x:variable name="all" select="//item"/>` + forEachItem(values("$all[part = current()/part]/price", "part = $all/part", "count($all/part)", "sum($all/price)")),
	"distinct":            root(`<x:for-each select="//item[not(part = preceding-sibling::item/part)]">` + values("part") + `</x:for-each>`),
	"distinct preceding":  root(values("count(//part[not(. = preceding::part)])")),
	"earlier siblings":    forEachItem(values("count(preceding-sibling::item)", "preceding-sibling::none[1]", "preceding-sibling::item[part = current()/part]", "boolean(following-sibling::item)")),
	"earlier anywhere":    forEachItem(values("count(preceding::item)")),
	"number":              forEachItem(`<x:number/><x:number level="any"/><x:number level="multiple" count="*"/>`),
	"union":               root(values("count(//part | //price | //item)")) + `<x:template match="item">` + values("count(. | ../item[1])") + `</x:template>`,
	"key of few values":   `<x:key name="k" match="item" use="quantity"/>` + forEachItem(values("count(. | key('k', quantity)[1])", "key('k', quantity)[last()]/part", "key('k', quantity)/part")),
	"positional pattern":  `<x:template match="item[1]|item[last()]|item/*[2]">a</x:template>`,
	"one string":          `<x:variable name="s"><x:for-each select="//part">` + values(".") + `</x:for-each></x:variable>` + root(values("string-length($s)")),
	"strings in a string": root(`<r><x:for-each select="//item"><x:variable name="v">` + values("part", "price") + `</x:variable>` + values("$v") + `</x:for-each></r>`),
	"recursion": root(`<x:call-template name="t"><x:with-param name="l" select="//item"/></x:call-template>`) + `<x:template name="t"><x:param name="l"/><x:if test="$l">` +
		values("$l[1]/part") + `<x:call-template name="t"><x:with-param name="l" select="$l[position() > 1]"/></x:call-template></x:if></x:template>`,
	"tokens": `<x:variable name="s"><x:for-each select="//part">` + values(".") + `,</x:for-each></x:variable>` + root(`<x:call-template name="t"><x:with-param name="s" select="$s"/></x:call-template>`) +
		`<x:template name="t"><x:param name="s"/><x:if test="contains($s, ',')">` + values("substring-before($s, ',')") +
		`<x:call-template name="t"><x:with-param name="s" select="substring-after($s, ',')"/></x:call-template></x:if></x:template>`,
	"copies": forEachItem(`<x:copy-of select="."/><x:copy-of select="../../ship"/>`),
}

// longStylesheets have a part that is repeated, between a start and an end.
var longStylesheets = map[string][3]string{
	"templates by name": {"", `<x:template match="e#">a</x:template>`},
	"templates by mode": {"", `<x:template match="*" mode="m#">a</x:template>`},
	"named templates":   {"", `<x:template name="t#"><x:call-template name="t0"/></x:template>`},
	"global variables":  {"", `<x:variable name="v#" select="/all/e#"/>`},
	"keys":              {"", `<x:key name="k#" match="e#" use="."/>`},
	"local variables":   {`<x:template match="all">`, `<x:variable name="v#" select="string(e#)"/><e#><x:value-of select="$v#"/></e#>`, `</x:template>`},
	"attributes":        {`<x:template match="all"><r>`, `<x:attribute name="a#">b</x:attribute>`, `</r></x:template>`},
	"branches":          {`<x:template match="all"><x:choose>`, `<x:when test="e# = 'b'"/>`, `</x:choose></x:template>`},
}

// BenchmarkGrowth reports the time for each unit of work at two sizes. It should be about the same at both.
func BenchmarkGrowth(b *testing.B) {
	measure := func(name string, size int, prepare func(b *testing.B) func()) {
		b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
			once := prepare(b)
			for b.Loop() {
				once()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/unit")
		})
	}
	for name, body := range longMessages {
		for _, size := range []int{1000, 10_000} {
			measure(name, size, func(b *testing.B) func() { return repeatable(b, body, size) })
		}
	}
	for name, parts := range longStylesheets {
		for _, size := range []int{1000, 10_000} {
			measure(name, size, func(b *testing.B) func() {
				text, document := sheet(parts[0]+numbered(size, parts[1])+parts[2]), parse(b, "<all>"+numbered(size, "<e#>a</e#>")+"</all>")
				return func() {
					if _, _, err := mustCompile(b, text, Options{}).NewRunner().Run(new(dotnet.Env), document, new(xmldoc.Tree)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
