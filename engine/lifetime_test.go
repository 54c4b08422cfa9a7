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
		public bool Find(string pattern) { return Regex.IsMatch("7", pattern); }</msxsl:script>`
	digits := func(n int) string { return fmt.Sprintf("%03d", n) }
	cases := enginetest.Cases{}
	for name, c := range map[string]struct {
		expression string
		text, want func(n int) string
	}{
		"translate from": {
			"translate('7', ., 'yyy')",
			digits,
			func(n int) string { return either(strings.Contains(digits(n), "7"), "y", "7") },
		},
		"translate to": {"translate('abc', 'abc', .)", digits, digits},
		"document":     {"document(string(.))", func(n int) string { return digits(n) + ".xml" }, digits},
		"format-number": {
			"format-number(0, .)",
			func(n int) string { return pad(n/20+1, "#", "") + "." + pad(n%20+1, "", "#") },
			func(n int) string { return pad(n/20+1, "", "") + "." + pad(n%20+1, "", "") },
		},
		"a script's XPath": {"s:Evaluate(., .)", func(n int) string { return "'" + digits(n) + "'" }, digits},
		"a script's pattern": {
			"s:Find(.)",
			func(n int) string { return "[" + digits(n) + "]" },
			func(n int) string { return either(strings.Contains(digits(n), "7"), "true", "false") },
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

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func TestWhatAScriptLooksUpOutlivesItsMessage(t *testing.T) {
	using := func(fields, body string, inputs ...string) enginetest.Case {
		script := `<msxsl:script language="C#" implements-prefix="s">` + fields + `
			public string Use(XPathNodeIterator i, string s) { i.MoveNext(); ` + body + " }</msxsl:script>"
		return enginetest.Case{
			Config: "steps: [map: use.xsl]",
			Extra:  map[string]string{"use.xsl": enginetest.Stylesheet(`<r><xsl:value-of select="s:Use(*, .)"/></r>`, script)},
			Inputs: inputs,
		}
	}
	path := using("", "return (string)i.Current.Evaluate(s);", "<m>'text'</m>", "<m>'text'</m>")
	path.Stream = "<r>text</r>\n<r>text</r>\n"

	zone := using("", `return TimeZoneInfo.ConvertTimeFromUtc(new DateTime(int.Parse(i.Current.GetAttribute("year", "")), 1, 1),
		TimeZoneInfo.FindSystemTimeZoneById(s)).ToString();`,
		`<m year="2020">Eastern Standard Time</m>`, `<m year="2000">Eastern Standard Time</m>`)
	zone.Fails = true
	zone.Says = "the rules of Eastern Standard Time before 2007"

	culture := using("static readonly System.Globalization.NumberFormatInfo format = new System.Globalization.NumberFormatInfo();",
		`if (format.NumberDecimalSeparator == ".") format.NumberDecimalSeparator = s; return 1.5.ToString(format);`,
		"<m>,</m>", "<m>;</m>")
	culture.Stream = "<r>1,5</r>\n<r>1,5</r>\n"
	enginetest.Cases{"an XPath": path, "a zone": zone, "a culture": culture}.Check(t)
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
		"an entity's address": {
			Config: "receive: {xpath: /*/*}",
			Inputs: []string{`<!DOCTYPE all [<!ENTITY e SYSTEM "other.txt">]><all>` + strings.Repeat("<m>text</m>", count) + "<m>&e;</m></all>"},
			Fails:  true, Says: "other.txt",
		},
		"the form of a last column": {
			Config: "receive: {schema: Note.xsd}",
			Inputs: []string{strings.Repeat("N,a,99999999\n", count) + "N,a,9999"},
			Fails:  true, Says: "9999",
		},
		"the header that lets a fix be tried": {
			Config: "receive: {schema: Pay.xsd, header: Head.xsd}",
			Inputs: []string{"H,Acme,1\n" + strings.Repeat("P,1,east,1\n", count) + "p,1,east,1\n"},
			Fails:  true, Says: "correct this line",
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
