package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// These tests use a value after the buffer that it came in has been released.
// Most can fail only with the build tag lifetime, which overwrites such buffers.

// repeated joins what a function gives for the numbers below count.
func repeated(count int, text func(n int) string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(text(n))
	}
	return all.String()
}

func TestWhatAScriptKeepsOutlivesItsMessage(t *testing.T) {
	const node = "XPathNodeIterator i"
	cases := enginetest.Cases{}
	for name, c := range map[string]struct{ parameter, value string }{
		"an argument":    {"string s", "s"},
		"a node's value": {node, "i.Current.Value"},
		"a node as text": {node, "i.Current.ToString()"},
		"an attribute":   {node, `i.Current.GetAttribute("a", "")`},
		"an XPath":       {node, `(string)i.Current.Evaluate("string(.)")`},
	} {
		start := ""
		if c.parameter == node {
			start = "i.MoveNext();"
		}
		script := fmt.Sprintf(`<msxsl:script language="C#" implements-prefix="s">static string first;
			public string First(%s) { %s if (first == null) first = %s; return first; }</msxsl:script>`, c.parameter, start, c.value)
		cases[name] = enginetest.Case{
			Config: "steps: [map: keep.xsl]",
			Extra:  map[string]string{"keep.xsl": enginetest.Stylesheet(`<r><xsl:value-of select="s:First(*)"/></r>`, script)},
			Inputs: []string{`<m a="one">one</m>`, `<m a="two">two</m>`},
			Stream: "<r>one</r>\n<r>one</r>\n",
		}
	}
	cases.Check(t)
}

// A cache that borrowed its key would take a later text in the same memory for the one that it has.
func TestCachesDoNotBorrowTheirKeys(t *testing.T) {
	const count = 400
	// The first map puts each message's text together at one and the same address.
	rebuild := enginetest.Stylesheet(`<m><xsl:value-of select="substring(., 1, 1)"/><xsl:value-of select="substring(., 2)"/></m>`)
	const script = `<msxsl:script language="C#" implements-prefix="s">
		public string Evaluate(XPathNodeIterator i, string path) { i.MoveNext(); return (string)i.Current.Evaluate(path); }
		public string Find(string pattern) { return Regex.Replace("#", "#", pattern) + Regex.IsMatch("7", pattern); }</msxsl:script>`
	digits := func(n int) string { return fmt.Sprintf("%03d", n) }
	cases := enginetest.Cases{}
	for name, c := range map[string]struct {
		expression string
		text, want func(n int) string
	}{
		"translate": {"translate('abc', 'abc', .)", digits, digits},
		"document":  {"document(string(.))", func(n int) string { return digits(n) + ".xml" }, digits},
		"format-number": {
			"format-number(0, .)",
			func(n int) string { return pad(n/20+1, "#", "") + "." + pad(n%20+1, "", "#") },
			func(n int) string { return pad(n/20+1, "", "") + "." + pad(n%20+1, "", "") },
		},
		"a script's XPath": {"s:Evaluate(., .)", func(n int) string { return "'" + digits(n) + "'" }, digits},
		"a script's pattern": {
			"s:Find(.)",
			func(n int) string { return "[" + digits(n) + "]" },
			func(n int) string {
				return "[" + digits(n) + "]" + map[bool]string{true: "True", false: "False"}[strings.Contains(digits(n), "7")]
			},
		},
	} {
		extra := map[string]string{"rebuild.xsl": rebuild, "use.xsl": enginetest.Stylesheet(`<r><xsl:value-of select="`+c.expression+`"/></r>`, script)}
		for n := range count {
			extra[digits(n)+".xml"] = "<d>" + digits(n) + "</d>"
		}
		cases[name] = enginetest.Case{
			Config: "steps: [map: rebuild.xsl, map: use.xsl]",
			Extra:  extra,
			Inputs: []string{repeated(count, func(n int) string { return "<m>" + c.text(n) + "</m>" })},
			Stream: repeated(count, func(n int) string { return "<r>" + c.want(n) + "</r>\n" }),
		}
	}
	cases.Check(t)
}

// pad returns some zeros, made up to twenty by what stands before or after them.
func pad(zeros int, before, after string) string {
	return strings.Repeat(before, 20-zeros) + strings.Repeat("0", zeros) + strings.Repeat(after, 20-zeros)
}

func TestWhatAnInputSaysFirstHoldsToItsEnd(t *testing.T) {
	const count = 40
	enginetest.Cases{
		"a DOCTYPE": {
			Config: "receive: {xpath: /*/*}",
			Inputs: []string{`<!DOCTYPE all [<!ENTITY e "text"><!ATTLIST m a CDATA "usual">]><all>` + strings.Repeat("<m>&e;</m>", count) + "</all>"},
			Stream: strings.Repeat(`<m a="usual">text</m>`+"\n", count),
		},
		"a namespace": {
			Config: "receive: {xpath: /*/*}",
			Inputs: []string{`<all xmlns:p="urn:p">` + strings.Repeat("<p:m>text</p:m>", count) + "</all>"},
			Stream: strings.Repeat(`<p:m xmlns:p="urn:p">text</p:m>`+"\n", count),
		},
		"a group's key": {
			Config: "steps: [group: {by: {xpath: /*/k}}]",
			Inputs: []string{strings.Repeat("<m><k>key</k></m>", count)},
			Stream: "<m>" + strings.Repeat("<k>key</k>", count) + "</m>\n",
		},
		"the sample that explains an XPath": {
			Config: "receive: {xpath: /all/n}",
			Inputs: []string{`<all xmlns="urn:unsaid">` + strings.Repeat("<n>some text to pass the sample</n>", 5000) + "</all>"},
			Fails:  true, Says: "urn:unsaid",
		},
	}.Check(t)
}

func TestALateSuspensionHasItsEnvelope(t *testing.T) {
	const opening, closing = `<all n="1"><in>`, "</in></all>"
	got := enginetest.Files(t, "receive: {xpath: /*/*/*, recoverable: true}\nsend: [{filter: BTS.MessageType = 'm', batch: true}]",
		opening+strings.Repeat("<m>text</m>", 40)+"<odd/>"+closing)
	if file := got.Files["suspended/in.000041.txt"]; file != opening+"<odd/>"+closing {
		t.Errorf("got %q", file)
	}
}

func TestAStandInMayKeepItsArguments(t *testing.T) {
	var kept []string
	keep := func(args []string) (string, error) {
		kept = append(kept, args...)
		return "", nil
	}
	enginetest.Cases{"one message": {
		Config:  "steps: [map: call.xsl]",
		Extra:   map[string]string{"call.xsl": enginetest.Stylesheet(`<r><xsl:value-of select="s:Keep(.)"/></r>`)},
		Options: engine.Options{StandIns: map[string]func([]string) (string, error){"s.Keep": keep}},
		Inputs:  []string{"<m>text</m>"},
		Stream:  "<r/>\n",
	}}.Check(t)
	if len(kept) != 1 || kept[0] != "text" {
		t.Errorf("it has %q", kept)
	}
}
