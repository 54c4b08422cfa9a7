package xslt

import (
	"errors"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

func TestMaskingLeavesNoValue(t *testing.T) {
	const secret = "4111222233334444"
	failing := func(c *Call, args []xpath.Value) (xpath.Value, error) {
		return xpath.Value{}, errors.New("no row " + args[0].AsString(c.Context))
	}
	o := Options{Extension: func(string, string, int) Function { return failing }}
	for _, body := range []string{
		`<x:message>` + values("a") + `</x:message>`,
		`<x:message terminate="yes">` + values("a") + `</x:message>`,
		`<x:element name="{a}"/>`,
		`<x:element name="p{a}:b"/>`,
		`<x:attribute name="n{a}"/>`,
		`<x:element name="n{a}">b<x:attribute name="c"/></x:element>`,
		`<x:comment><x:element name="n{a}"/></x:comment>`,
		`<x:processing-instruction name="{a}"/>`,
		`<x:for-each select="a|."><x:sort order="{a}"/></x:for-each>`,
		`<x:number value="1" grouping-separator="{a}"/>`,
		`<b><x:value-of select="concat('&lt;', a)" disable-output-escaping="yes"/></b>`,
		values("u:Find(a)"),
		values("document(a)"),
		values("document(concat('../', a))"),
		values("key(concat('k', a), 1)"),
		values("format-number(1, concat('0;0;', a))"),
		values("format-number(1, '0', concat('f', a))"),
		values("ms:format-date('2024-01-01', 'd', a)"),
	} {
		r := mustCompile(t, sheet(root(body)), o).NewRunner()
		_, warnings, err := r.Run(new(dotnet.Env), parse(t, "<a>"+secret+"</a>"), new(xmldoc.Tree))
		list := append(warnings, diag.From(err)...)
		if len(list) != 1 || !strings.Contains(list[0].Render(), secret) {
			t.Errorf("%s: the value is not shown: %v", body, list)
			continue
		}
		list[0].Mask()
		if strings.Contains(list[0].Render(), secret[:4]) {
			t.Errorf("%s: %s", body, list[0].Render())
		}
	}
}
