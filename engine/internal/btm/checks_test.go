package btm

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

// twoNamespaces is a source schema whose root holds an Id from each of two namespaces.
const twoNamespaces = `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:a="urn:a" xmlns:b="urn:b">
	<import namespace="urn:a" schemaLocation="a.xsd"/><import namespace="urn:b" schemaLocation="b.xsd"/>
	<element name="S"><complexType><sequence><element ref="a:Id"/><element ref="b:Id"/></sequence></complexType></element></schema>`

func TestWhatIsUncertainIsRefusedUntilAccepted(t *testing.T) {
	inline := func(text string) map[string]string { return map[string]string{"1": scriptIn("Xslt", text)} }
	const fields = "<S><A>1</A><P><B>2</B></P></S>"
	for _, c := range []struct {
		sketch
		cause, accept, input, want string
	}{
		{sketch{from: "S(A)", to: "T(R(X))", grid: "1 = Script() > T/R; S/A > T/R/X", inside: inline("<R/>")},
			"btm1063", "map-uncertain:R", fields, "<T><R/></T>"},
		{sketch{from: "S(A P(B))", to: "T(R(X))", grid: "1 = Copy(S/P) > T/R; S/A > T/R/X"},
			"btm1068", "map-uncertain:R", fields, "<T><R><X>1</X><B>2</B></R></T>"},
		{sketch{from: "S(A)", to: "T(R~(X))", grid: "1 = Nil('false') > T/R; S/A > T/R/X"},
			"btm1081", "map-uncertain:R", fields, "<T><R><X>1</X></R></T>"},
		{sketch{from: "S(A)", to: "T(@x)", grid: "1 = Equal(S/A, '2') > T/@x"},
			"linked alone to the attribute", "map-uncertain:x", fields, `<T x="false"/>`},
		{sketch{from: "S(A P(B))", to: "T(R*(X))", grid: "1 = Loop(S/A, S/P) > T/R; 2 = Concat(S/A, S/P/B) > T/R/X"},
			"several inputs of a Looping functoid", "map-uncertain:X", fields, "<T><R><X>12</X></R><R><X>12</X></R></T>"},
		{sketch{from: "S(A)", to: "T(X)", grid: "1 = Exp10(S/A) > T/X"},
			"functoid 136 is probably 10^n", "map-uncertain:SciExp10", fields, "<T><X>10</X></T>"},
		{sketch{from: twoNamespaces, to: "T(X)", grid: "1 = Script() > T/X", inside: inline(`<X><xsl:value-of select="s0:Id"/></X>`),
			files: map[string]string{"a.xsd": inNamespace("urn:a", "Id"), "b.xsd": inNamespace("urn:b", "Id")}},
			"s0 could mean any of urn:b, urn:a", "map-uncertain:s0", `<S><Id xmlns="urn:a">1</Id><Id xmlns="urn:b">2</Id></S>`, "<T><X>2</X></T>"},
		{sketch{from: "S(A)", to: "T(X)", grid: "S/A > S/A", files: map[string]string{}}.referring(`..\v1\from.xsd`, `..\v2\from.xsd`),
			"only from.xsd was found for both", "file-ambiguous:map.btm", fields, "<S><A>1</A></S>"},
		{sketch{from: "S(A)", to: "T(X)", extra: `<CustomXSLT XsltPath="own.xsl"/>`, files: map[string]string{
			"own.xsl": `<T xsl:version="1.0" xmlns:xsl="` + xsltNamespace + `"/>`,
		}}.referring("from.xsd", "gone.xsd"), "cannot find gone.xsd", "map-schema:map.btm", fields, "<T/>"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			options := c.options(nil)
			_, err := Load("map.btm", options)
			problems := diag.From(err)
			if len(problems) != 1 || problems[0].Accept != c.accept {
				t.Fatalf("want one error that offers %s, got:\n%s", c.accept, render(problems))
			}
			wantText(t, render(problems), c.cause)

			options.Accept = diag.Accepted{c.accept}
			m := mustLoad(t, "map.btm", options)
			if got, err := apply(t, m, c.input); got != c.want || len(m.Warnings) > 0 {
				t.Errorf("got %s, %v, %s; want %s", got, err, render(m.Warnings), c.want)
			}
		})
	}
}

func TestLikeNamesOnBothSidesLeaveNoPrefixInDoubt(t *testing.T) {
	checkRules(t, []ruleCase{{"two versions of a message", sketch{
		from: inNamespace("urn:v1", "R(A)"), to: inNamespace("urn:v2", "R(A)"), grid: "1 = Script() > R/A",
		inside: map[string]string{"1": scriptIn("Xslt", `<ns0:R><xsl:value-of select="/s0:R/A"/></ns0:R>`)},
	}, `<p:R xmlns:p="urn:v1"><A>1</A></p:R>`, `<ns0:R xmlns:ns0="urn:v2"><ns0:R>1</ns0:R></ns0:R>`}})
}

func TestADecimalCommaFailsTheMessageUnlessAccepted(t *testing.T) {
	for _, c := range []struct {
		functoid, value, want string
		isRefused             bool
	}{
		{"Multiply(S/A, '2')", "6,90", "1380", true},
		{"Multiply(S/A, '2')", "0,125", "250", true},
		{"Multiply(S/A, '1,21')", "2", "242", true},
		{"Multiply('2', '1,5')", "", "30", true},
		{"Sum(S/A)", "-12,5", "-125", true},
		{"Greater(S/A, '100'); 3 = Concat(2)", "6,90", "true", true},
		{"Multiply(S/A, '2')", "1,234.50", "2469", false},
		{"Multiply(S/A, '2')", "1,00,000", "200000", false},
		{"Multiply(S/A, '2')", "0,00", "0", false},
		{"Equal(S/A, '3'); 3 = Concat(2)", "1,2", "false", false},
		{"Greater(S/A, 'b'); 3 = Concat(2)", "1,2", "false", false},
	} {
		s := sketch{from: "S(A)", to: "T(X)", grid: "2 = " + c.functoid + " > T/X"}
		input := "<S><A>" + c.value + "</A></S>"
		want := "<T><X>" + c.want + "</X></T>"
		got, err := apply(t, mustLoad(t, "map.btm", s.options(nil)), input)
		problems := diag.From(err)
		if c.isRefused && (len(problems) != 1 || problems[0].Accept != "ambiguous-number:map.btm") || !c.isRefused && got != want {
			t.Errorf("%s of %q: got %s, %s", c.functoid, c.value, got, render(problems))
		}

		accepting, likeBizTalk := s.options(nil), s.options(nil)
		accepting.Accept = diag.Accepted{"ambiguous-number:map.btm"}
		likeBizTalk.BizTalk = true
		for _, options := range []Options{accepting, likeBizTalk} {
			if got, err := apply(t, mustLoad(t, "map.btm", options), input); got != want {
				t.Errorf("%s of %q, on purpose: got %s, %v", c.functoid, c.value, got, err)
			}
		}
	}
}

func TestAFailedAssertionCanBeMasked(t *testing.T) {
	s := sketch{from: "S(A)", to: "T(X)", grid: "1 = Assert('false', S/A, 'ok') > T/X"}
	_, err := apply(t, mustLoad(t, "map.btm", s.options(nil)), "<S><A>secret-42</A></S>")
	problems := diag.From(err)
	wantText(t, render(problems), "secret-42")
	problems[0].Mask()
	if masked := render(problems); strings.Contains(masked, "secret") || !strings.Contains(masked, "assertion failed: ******-**") {
		t.Errorf("got %s", masked)
	}
}
