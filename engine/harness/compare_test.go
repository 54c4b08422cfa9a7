package harness_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/harness"
)

// compared runs a test whose output is one XML document, written by a stylesheet so that nothing tidies it.
func compared(t *testing.T, want, got, expect string) harness.Result {
	t.Helper()
	stylesheet := `<xsl:transform version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"><xsl:output method="text"/>` +
		`<xsl:template match="/"><xsl:value-of select="/in"/></xsl:template></xsl:transform>`
	return run(t, folder(map[string]string{
		"debatch.yaml":         "input: in.xml\nsteps: [map: out.xsl]",
		"in.xml":               "<in>" + strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(got) + "</in>",
		"out.xsl":              stylesheet,
		"captured/out.xml":     want,
		"expected/expect.yaml": expect,
	}), harness.Options{})[0]
}

func TestWhatCountsInXML(t *testing.T) {
	for name, c := range map[string]struct{ want, got, ignore, failure string }{
		"indentation":                {want: "<a>\r\n\t<b>1</b>\r\n</a>", got: "<a><b>1</b></a>"},
		"padding on one line":        {want: "<a> <b>1</b> <b>2</b> </a>", got: "<a><b>1</b><b>2</b></a>"},
		"a comment inside text":      {want: "<a>x<!-- -->y<b/></a>", got: "<a>xy<b/></a>"},
		"CDATA":                      {want: "<a><![CDATA[<]]></a>", got: "<a>&lt;</a>"},
		"the prefix of a type":       {want: `<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance" xmlns:p="urn:t" i:type="p:T"/>`, got: `<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance" xmlns:q="urn:t" i:type="q:T"/>`},
		"several documents":          {want: "<?xml version='1.0'?><a>1</a>\n<?xml version='1.0'?><a>2</a>", got: "<a>1</a><a>2</a>"},
		"an ignored element":         {want: "<a><at>1</at><b>1</b></a>", got: "<a><at>2</at><b>1</b></a>", ignore: "//at"},
		"a space between words":      {want: "<p><b>to</b> <b>day</b></p>", got: "<p><b>to</b><b>day</b></p>", failure: "/p/text() is missing"},
		"a line end in mixed text":   {want: "<p>so <i><b>to</b>\n<b>day</b></i></p>", got: "<p>so <i><b>to</b><b>day</b></i></p>", failure: "/p/i/text() is missing"},
		"preserved space":            {want: "<p xml:space='preserve'>\n<b/></p>", got: "<p xml:space='preserve'><b/></p>", failure: "/p/text() is missing"},
		"a blank value":              {want: "<a><b> </b></a>", got: "<a><b/></a>", failure: "/a/b differs"},
		"an instruction":             {want: "<?form v='1'?><a/>", got: "<a/>", failure: "/processing-instruction('form') is missing"},
		"an instruction at the end":  {want: "<a/>", got: "<a/><?more?>", failure: "is not expected"},
		"a DOCTYPE":                  {want: `<!DOCTYPE a SYSTEM "v2.dtd"><a/>`, got: `<!DOCTYPE a SYSTEM "v1.dtd"><a/>`, failure: "/!DOCTYPE differs"},
		"a name in a value":          {want: `<a xmlns:p="urn:1">p:x</a>`, got: `<a xmlns:p="urn:2">p:x</a>`, failure: `in the namespace "urn:1"`},
		"an attribute's namespace":   {want: `<a xmlns:p="urn:1" p:x="1"/>`, got: `<a x="1"/>`, failure: `/a/@x is expected in the namespace "urn:1"`},
		"the order of elements":      {want: "<a><b/><c/></a>", got: "<a><c/><b/></a>", failure: "is not expected"},
		"a repeated element":         {want: "<a><b>1</b></a>", got: "<a><b>1</b><b>1</b></a>", failure: "/a/b[2] is not expected"},
		"a repeated document":        {want: "<a/>", got: "<a/><a/>", failure: "/a[2] is not expected"},
		"text after the document":    {want: "<a/>", got: "<a/>junk", failure: "differs at line 1, column 5"},
		"text after the fixture":     {want: "<a/>junk", got: "<a/>", failure: "the fixture is not XML"},
		"an empty fixture":           {want: "", got: "<a/>", failure: "the fixture is not XML"},
		"an ignored comment":         {want: "<a><!-- -->1</a>", got: "<a><!-- -->2</a>", ignore: "//comment()", failure: "/a differs"},
		"all is ignored":             {want: "<a>1</a>", got: "<a>2</a>", ignore: "//*", failure: "any output would pass"},
		"the document is ignored":    {want: "<a>1</a>", got: "<a>2</a>", ignore: "/", failure: "any output would pass"},
		"an ignore that is no nodes": {want: "<a>1</a>", got: "<a>1</a>", ignore: "1 = 1", failure: "expect.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			expect := ""
			if c.ignore != "" {
				expect = "ignore: " + c.ignore
			}
			checkSays(t, failuresOf(compared(t, c.want, c.got, expect)), c.failure)
		})
	}
}

func messagesOf(result harness.Result) []string {
	var messages []string
	for _, failure := range result.Failures {
		_, message, _ := strings.Cut(failure.Message, ": ")
		messages = append(messages, message)
	}
	return messages
}

func TestEveryDifferenceInXMLIsReportedOnce(t *testing.T) {
	result := compared(t,
		`<a k="1" m="1"><gone/><row><n>1</n></row><row><n>2</n><p>5</p></row><row><n>3</n></row><sum>6</sum></a>`,
		`<a k="2" z="1"><row><n>1</n></row><row><n>7</n><p>8</p></row><row><n>3</n></row><sum>9</sum><extra/></a>`, "")
	want := []string{
		"/a/@k differs", "/a/@m is missing", "/a/gone is missing", "/a/@z is not expected",
		"/a/row[2]/n differs", "/a/row[2]/p differs", "/a/sum differs", "/a/extra is not expected",
	}
	if diff := cmp.Diff(want, messagesOf(result)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryDifferenceInAFlatFileIsReportedOnce(t *testing.T) {
	fsys := sampleWith(t, "header-properties", "expected/north-B0317.txt", strings.NewReplacer(
		"\r\n", "\n", "SHP|S-9001", "SHP|S-1|north|1\nSHP|S-9001", "S-9003|north|65", "S-93|north|66").Replace)
	got := messagesOf(run(t, fsys, harness.Options{})[0])
	want := []string{
		"line 2 is missing from the output",
		"the output differs at line 3, column 8, in Shipment/Row/Id",
		"the output differs at line 3, column 19, in Shipment/Row/Weight",
	}
	if len(got) == 0 || !strings.HasPrefix(got[0], "the line ends differ") {
		t.Fatal(got)
	}
	if diff := cmp.Diff(want, got[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestDifferencesPastTheLimitAreCounted(t *testing.T) {
	var want, got strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&want, "<b>%d</b>", i)
		fmt.Fprintf(&got, "<b>-%d</b>", i)
	}
	failures := compared(t, "<a>"+want.String()+"</a>", "<a>"+got.String()+"</a>", "").Failures
	if last := failures[len(failures)-1]; len(failures) != 1001 || !strings.HasPrefix(last.Message, "and 200 more") {
		t.Errorf("%d failures, the last: %s", len(failures), last)
	}
}

func TestCapturesThatAllDifferFindTheirOwnOutputs(t *testing.T) {
	const count = 300
	files := map[string]string{"debatch.yaml": "input: in.xml\nreceive: {xpath: /d/p}"}
	var input strings.Builder
	for i := range count {
		fmt.Fprintf(&input, "<p><id>%d</id><v>1</v></p>", i)
		files[fmt.Sprintf("captured/%03d.xml", count-i)] = fmt.Sprintf("<p><id>%d</id><v>2</v></p>", i)
	}
	files["in.xml"] = "<d>" + input.String() + "</d>"
	got := messagesOf(run(t, folder(files), harness.Options{})[0])
	if diff := cmp.Diff(slices.Repeat([]string{"/p/v differs"}, count), got); diff != "" {
		t.Error(diff)
	}
}

func TestATestSaysWhatItDidNotCompare(t *testing.T) {
	for name, c := range map[string]struct{ want, got, expect, note string }{
		"values":              {want: "<a>1</a>", got: "<a>1</a>"},
		"an empty document":   {want: "<a><b/></a>", got: "<a><b/></a>", note: "the output that was compared is empty"},
		"a blank file":        {want: " ", got: " ", note: "the output that was compared is empty"},
		"only ignored values": {want: "<a>1</a>", got: "<a>2</a>", expect: "ignore: //text()", note: "no value was compared"},
		"a path to nothing":   {want: "<a>1</a>", got: "<a>1</a>", expect: "ignore: //at", note: "//at selects nothing"},
		"an encoding":         {want: "<?xml version='1.0' encoding='windows-1252'?><a>1</a>", got: "<a>1</a>", note: "set encoding on the port"},
	} {
		t.Run(name, func(t *testing.T) {
			result := compared(t, c.want, c.got, c.expect)
			checkSays(t, failuresOf(result), "")
			checkSays(t, strings.Join(result.Notes, "\n"), c.note)
		})
	}
}

func TestAStatedEncodingOfXMLIsCompared(t *testing.T) {
	result := run(t, folder(map[string]string{
		"debatch.yaml": "input: in.xml\nsend: [{name: out, encoding: utf-16}]", "in.xml": "<a>1</a>", "captured/a.xml": "<a>1</a>",
	}), harness.Options{})[0]
	checkSays(t, failuresOf(result), "the fixture is in utf-8, but the output in utf-16")
}

func TestAPropertyOfEveryMessageNeedsAMessage(t *testing.T) {
	result := run(t, folder(map[string]string{
		"debatch.yaml":         "input: in.xml\nreceive: {recoverable: true}\nsend: [{filter: BTS.MessageType = 'b'}]",
		"in.xml":               "<a/>",
		"expected/expect.yaml": "errors: [{code: no-subscriber}]\nproperties: [{name: Anything, value: x}]",
	}), harness.Options{})[0]
	checkSays(t, failuresOf(result), "no message was delivered to have the property Anything")
}

func TestCapturesShowWhereAFileWent(t *testing.T) {
	const guid = "{11111111-2222-3333-4444-555555555555}"
	for name, c := range map[string]struct {
		// file is the ports' pattern, and capture a capture's name. Both have PORT for the port's name.
		file, capture string
		isChecked     bool
	}{
		"the output's folder": {"to-PORT/%MessageID%.xml", "to-PORT/a.xml", true},
		"the port's name":     {"%MessageID%.xml", "PORT/a.xml", true},
		"a folder further in": {"PORT/%MessageID%.xml", "Out/PORT/a.xml", true},
		"the port's pattern":  {"PORT_%MessageID%.xml", "PORT_" + guid + ".xml", true},
		"a property's folder": {"%To%-bound/%MessageID%.xml", "PORT-bound/a.xml", true},
		"no sign":             {"%MessageID%.xml", "PORT.xml", false},
	} {
		t.Run(name, func(t *testing.T) {
			resultWith := func(to string) harness.Result {
				files := map[string]string{"in.xml": `<d><p to="east" back="west">1</p><p to="west" back="east">2</p></d>`}
				config := "input: in.xml\nreceive: {xpath: /d/p}\nsteps: [set: {To: /p/@" + to + "}]\nsend:\n"
				for i, port := range []string{"east", "west"} {
					config += strings.ReplaceAll("  - {name: PORT, filter: To = 'PORT', file: '"+c.file+"'}\n", "PORT", port)
					content := []string{`<p to="east" back="west">1</p>`, `<p to="west" back="east">2</p>`}[i]
					files["captured/"+strings.ReplaceAll(c.capture, "PORT", strings.ToUpper(port))] = content
				}
				files["debatch.yaml"] = config
				return run(t, folder(files), harness.Options{})[0]
			}
			right, swapped := resultWith("to"), resultWith("back")
			checkSays(t, failuresOf(right), "")
			if c.isChecked {
				checkSays(t, failuresOf(swapped), "belongs to another destination")
				checkSays(t, strings.Join(right.Notes, ""), "")
			} else {
				checkSays(t, strings.Join(swapped.Notes, ""), "which port sent each file was not compared")
			}
		})
	}
}

func TestOptionsAcceptAnErrorInEveryWorkspace(t *testing.T) {
	fsys := folder(map[string]string{
		"debatch.yaml":         "input: in.xml\nsteps: [map: none.xsl]",
		"in.xml":               "<a/>",
		"none.xsl":             `<transform version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"/>`,
		"expected/expect.yaml": "messages: 1",
	})
	checkSays(t, failuresOf(run(t, fsys, harness.Options{})[0]), "unexpected error map-no-document")
	checkSays(t, failuresOf(run(t, fsys, harness.Options{Accept: []string{"map-no-document"}})[0]), "")
}
