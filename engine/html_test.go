package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestHTMLIsInTheEncodingThatItNames(t *testing.T) {
	const head = `<html><head><META http-equiv="Content-Type" content="text/html; charset=`
	for _, c := range []struct{ output, port, want string }{
		{"", "{}", head + "utf-8\"></head>é€</html>\n"},
		{`encoding="iso-8859-1"`, "{}", head + "iso-8859-1\"></head>\xe9&#x20AC;</html>\n"},
		{`encoding="windows-1252"`, "{encoding: 1252}", head + "windows-1252\"></head>\xe9\x80</html>\n"},
		{"", "{encoding: 1252}", "the port writes windows-1252, but the map's HTML says that it is utf-8"},
	} {
		page := enginetest.Stylesheet(`<html><head/><xsl:value-of select="."/></html>`, `<xsl:output method="html" `+c.output+"/>")
		files := enginetest.Workspace("steps: [map: page.xsl]\nsend: [" + c.port + "]")
		files["page.xsl"] = &fstest.MapFile{Data: []byte(page)}
		var got strings.Builder
		p, err := engine.Load(files, ".", engine.Options{})
		if err == nil {
			_, err = p.Write(t.Context(), engine.Output{Stream: &got}, enginetest.Input("<a>é€</a>"))
		}
		if err != nil {
			got.WriteString(engine.Diagnostics(err)[0].Message)
		}
		if got.String() != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.output, c.port, got.String(), c.want)
		}
	}
}
