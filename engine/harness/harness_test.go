package harness_test

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/samples"
)

func TestSamples(t *testing.T) {
	harness.Test(t, samples.FS, ".", harness.Options{})
	cases, _ := harness.Find(samples.FS, ".")
	if len(cases) < len(samples.List()) || slices.ContainsFunc(cases, func(c harness.Case) bool { return c.IsNew }) {
		t.Errorf("some sample is not a test: %v", cases)
	}
}

// recorder stands for a testing.T.
type recorder struct {
	*testing.T
	errors, logs []any
}

func (r *recorder) Error(args ...any) { r.errors = append(r.errors, args...) }
func (r *recorder) Log(args ...any)   { r.logs = append(r.logs, args...) }
func (r *recorder) Run(_ string, subtest func(*recorder)) bool {
	subtest(r)
	return true
}

func TestGoTestsCannotUpdateAFailureAway(t *testing.T) {
	r := &recorder{T: t}
	harness.Test(r, orders(map[string]string{"expected/expect.yaml": "messages: 3"}), ".", harness.Options{Update: true})
	if len(r.errors) != 1 || len(r.logs) != 1 {
		t.Errorf("errors %v, logs %v", r.errors, r.logs)
	}
}

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func run(t *testing.T, fsys fs.FS, o harness.Options) []harness.Result {
	t.Helper()
	cases, err := harness.Find(fsys, ".")
	if err != nil || len(cases) == 0 {
		t.Fatalf("found %v: %v", cases, err)
	}
	return slices.Collect(harness.Run(t.Context(), fsys, cases, o))
}

// orders is a workspace of two XML messages, with some expectations.
func orders(expectations map[string]string) fstest.MapFS {
	maps.Copy(expectations, map[string]string{
		"debatch.yaml": "input: in.xml\nreceive: {xpath: /*/*}\nsteps: [set: {Id: /*/@id}]",
		"in.xml":       `<all xmlns:o="urn:o"><o:order id="1" at="now"><n>secret</n></o:order><o:order id="2"><n>b</n></o:order></all>`,
	})
	return folder(expectations)
}

const (
	first  = `<order xmlns="urn:o" at="now" id="1">` + "\r\n  " + `<!-- from BizTalk --><n xmlns="">secret</n></order>`
	second = `<ns0:order xmlns:ns0="urn:o" id="2"><n>b</n></ns0:order>`
)

func failuresOf(result harness.Result) string {
	var text strings.Builder
	for _, failure := range result.Failures {
		text.WriteString(failure.String() + "\n")
	}
	return text.String()
}

// checkSays wants a text to hold another, or to be empty if that one is.
func checkSays(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestAnEncodingThatAPipelineStatesIsCompared(t *testing.T) {
	fsys := folder(map[string]string{
		"debatch.yaml":   "input: in.xml\nsend: [pipeline: Send.btp]",
		"in.xml":         "<a>1</a>",
		"captured/a.xml": "<a>1</a>",
		"Send.btp": `<Document PolicyFilePath="BTSTransmitPolicy.xml"><Stages><Stage CategoryId="9d0e4107"><Components><Component>
			<Name>Microsoft.BizTalk.Component.XmlAsmComp</Name><Properties><Property Name="TargetCharset"><Value>utf-16</Value></Property></Properties>
			</Component></Components></Stage></Stages></Document>`,
	})
	for _, name := range []string{"Send.btp", "Acme.Send"} {
		fsys["debatch.yaml"].Data = []byte("input: in.xml\nsend: [pipeline: " + name + "]")
		checkSays(t, failuresOf(run(t, fsys, harness.Options{})[0]), "the fixture is in utf-8, but the output in utf-16")
	}
}

func TestAPortWithoutANameIsKnownByItsSettings(t *testing.T) {
	for port, failure := range map[string]string{"file: inv-%MessageID%.xml": "", "encoding: utf-16": "the fixture is in utf-8"} {
		fsys := folder(map[string]string{"debatch.yaml": "input: in.xml\nsend:\n- " + port, "in.xml": "<a>1</a>", "captured/inv-{1}.xml": "<a>1</a>"})
		checkSays(t, failuresOf(run(t, fsys, harness.Options{})[0]), failure)
	}
}

func TestExpectations(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"captures with any names":    {map[string]string{"captured/{B}.xml": first, "captured/{A}.xml": second}, ""},
		"a value":                    {map[string]string{"captured/b.xml": strings.Replace(first, "secret", "other", 1), "captured/a.xml": second}, "captured/b.xml: /order/n differs\n  want \"other\"\n  got  \"secret\""},
		"an ignored path":            {map[string]string{"captured/b.xml": strings.Replace(first, "now", "then", 1), "captured/a.xml": second, "expected/expect.yaml": "ignore: //@at"}, ""},
		"a namespace":                {map[string]string{"expected/000001.xml": strings.Replace(first, ` xmlns=""`, "", 1), "expected/000002.xml": second}, `/order/n is expected in the namespace "urn:o"`},
		"an output too many":         {map[string]string{"expected/000001.xml": first}, "the output 000002.xml is not expected"},
		"an output too few":          {map[string]string{"expected/1.xml": first, "expected/2.xml": second, "expected/3.xml": second}, "no such output"},
		"bodies":                     {map[string]string{"expected/messages/000001.xml": first, "expected/messages/000002.xml": first}, "/order/@at is missing"},
		"the count":                  {map[string]string{"expected/expect.yaml": "messages: 3"}, "2 messages were read, but 3 are expected"},
		"properties":                 {map[string]string{"expected/expect.yaml": "properties: [{message: 2, name: Id, value: 2}, {name: BTS.MessageType, value: 'urn:o#order', promoted: true}]"}, ""},
		"a wrong property":           {map[string]string{"expected/expect.yaml": "properties: [{name: Id, value: 1}]"}, "message 2 has another value of the property Id"},
		"a missing error":            {map[string]string{"expected/expect.yaml": "errors: [{code: no-subscriber, line: 4}]"}, "the expected error no-subscriber on line 4 did not occur"},
		"a misspelt key":             {map[string]string{"expected/expect.yaml": "mesages: 2"}, `did you mean "messages"?`},
		"a key without a value":      {map[string]string{"expected/expect.yaml": "properties:\n  - name: Id\n    value:"}, "expect.yaml:3: value has no value"},
		"no such message":            {map[string]string{"expected/expect.yaml": "properties: [{message: -1, name: Id}]"}, "there is no message -1"},
		"expect.yml":                 {map[string]string{"expected/expect.yml": "messages: 3"}, "it must be expected/expect.yaml"},
		"expect.yaml outside":        {map[string]string{"expect.yaml": "messages: 3"}, "it must be expected/expect.yaml"},
		"expect.yaml captured":       {map[string]string{"captured/expect.yaml": "messages: 3"}, "it must be expected/expect.yaml"},
		"capitals":                   {map[string]string{"Expected/Expect.yaml": "messages: 3"}, "but 3 are expected"},
		"twin folders":               {map[string]string{"Expected/expect.yaml": "messages: 3", "expected/expect.yaml": "messages: 2"}, "differ only in letter case"},
		"a snapshot's name":          {map[string]string{"expected/000001.xml": first, "expected/other.xml": second}, "is called 000002.xml"},
		"snapshots in another order": {map[string]string{"expected/000001.xml": second, "expected/000002.xml": first}, "/order/n differs"},
		"lost snapshots":             {map[string]string{"expected/expect.yaml": "messages: 2\nsnapshots: [000001.xml]"}, "the output 000001.xml is not expected"},
		"one capture twice":          {map[string]string{"captured/a.xml": first, "captured/b.xml": first}, "/order/n differs"},
		"a snapshot beside captures": {map[string]string{"captured/a.xml": first, "expected/000002.xml": second}, "captured/ has no such file"},
		"both for one output":        {map[string]string{"captured/a.xml": first, "captured/b.xml": second, "expected/000002.xml": second}, ""},
		"notes for people":           {map[string]string{"captured/a.xml": first, "captured/b.xml": second, "captured/README.txt": "x", "expected/NOTES.md": "x"}, ""},
		"only notes":                 {map[string]string{"expected/NOTES.md": "x"}, "nothing is expected"},
		"nothing":                    {map[string]string{"expected/expect.yaml": ""}, "nothing is expected"},
	} {
		t.Run(name, func(t *testing.T) {
			checkSays(t, failuresOf(run(t, orders(c.files), harness.Options{})[0]), c.want)
		})
	}
}

func TestEachCaseHasItsOwnInput(t *testing.T) {
	results := run(t, folder(map[string]string{
		"w/debatch.yaml":    "receive: {xpath: /*/*}",
		"w/cases/ok/in.xml": "<a><b/></a>", "w/cases/ok/expected/expect.yaml": "messages: 1",
		"w/cases/cut/in.xml": "<a>\n<b/>", "w/cases/cut/expected/expect.yaml": "messages: 1",
	}), harness.Options{})
	if len(results) != 2 || !strings.Contains(results[0].String(), "unexpected error") || !results[1].Passed() {
		t.Errorf("got %v", results)
	}
}

// sampleWith returns a sample in which one file has been changed.
func sampleWith(t *testing.T, sample, file string, change func(string) string) fstest.MapFS {
	t.Helper()
	files := map[string]string{}
	if err := fs.WalkDir(samples.FS, sample, func(name string, entry fs.DirEntry, err error) error {
		if data, readErr := fs.ReadFile(samples.FS, name); err == nil && !entry.IsDir() {
			files[name], err = string(data), readErr
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	files[sample+"/"+file] = change(files[sample+"/"+file])
	return folder(files)
}

func TestFlatDifferenceNamesTheField(t *testing.T) {
	fsys := sampleWith(t, "header-properties", "expected/north-B0317.txt", func(text string) string { return strings.Replace(text, "|65", "|66", 1) })
	want := "differs at line 3, column 19, in Shipment/Row/Weight\n        want SHP|S-9003|north|66␍␊\n        got  SHP|S-9003|north|65␍␊\n                               ^"
	if got := run(t, fsys, harness.Options{})[0].String(); !strings.Contains(got, want) {
		t.Error(got)
	}
}

func TestRewrittenLineEndsAreNamed(t *testing.T) {
	fsys := sampleWith(t, "header-properties", "expected/north-B0317.txt", strings.NewReplacer("\r\n", "\n").Replace)
	if got := run(t, fsys, harness.Options{})[0].String(); !strings.Contains(got, "the fixture has LF and the output CRLF; if Git rewrote them") {
		t.Error(got)
	}
}

func TestReportsKeepTextAsTextAndCanRedact(t *testing.T) {
	fsys := orders(map[string]string{"expected/000001.xml": strings.Replace(first, "secret", "&lt;script>", 1), "expected/000002.xml": second})
	for _, redact := range []bool{false, true} {
		results := run(t, fsys, harness.Options{Redact: redact})
		for _, report := range reportsOf(t, results) {
			if strings.Contains(report, "<script") || strings.Contains(report, "secret") == redact || !strings.Contains(report, "/order/n differs") {
				t.Errorf("with Redact %t:\n%s", redact, report)
			}
		}
	}
}

func TestNoReportShowsASensitiveValue(t *testing.T) {
	const snapshot, expect = "header-properties/expected/north-B0317.txt", "header-properties/expected/expect.yaml"
	for name, c := range map[string]struct {
		file, text, want string
	}{
		"a field":                   {snapshot, "HDR|Acme|B0317\r\nSHP|S-9001|Zurich|12\r\n", "want ***|*-****|******|**␍␊"},
		"a missing line":            {snapshot, strings.Repeat("Zurich\r\n", 9), "is missing from the output"},
		"an element":                {"header-properties/expected/review-S-9002.xml", "<a>Zurich</a>", "is expected where"},
		"a fixture that is not XML": {"header-properties/expected/review-S-9002.xml", "<a>&Zurich;</a>", "is not XML"},
		"another property":          {expect, "properties: [{name: BTS.MessageType, value: Zurich}]", `want "******"`},
		"the property":              {expect, "properties: [{name: Region, value: Zurich}]", "another value"},
		"a slip in expect.yaml":     {expect, "properties: [{nam: Region, value: Zurich}]", "unknown key"},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := sampleWith(t, "header-properties", "Properties.xsd", strings.NewReplacer(`name="Region" type="xs:string"/>`,
				`name="Region" type="xs:string"><xs:annotation><xs:appinfo><b:fieldInfo isSensitive="true"/></xs:appinfo></xs:annotation></xs:element>`).Replace)
			fsys[c.file].Data = []byte(c.text)
			results := run(t, fsys, harness.Options{})
			if got := results[0].String(); !strings.Contains(got, c.want) {
				t.Errorf("want %q in:\n%s", c.want, got)
			}
			for _, report := range append(reportsOf(t, results), results[0].String()) {
				if strings.Contains(report, "Zurich") || strings.Contains(report, "|north") {
					t.Errorf("a value shows in:\n%s", report)
				}
			}
		})
	}
}

// reportsOf returns the HTML, the JUnit and the JSON report.
func reportsOf(t *testing.T, results []harness.Result, skipped ...harness.Skipped) []string {
	t.Helper()
	var html, junit, lines bytes.Buffer
	report := harness.Report{Results: results, Skipped: skipped}
	err := errors.Join(
		report.WriteHTML(&html),
		report.WriteJUnit(&junit),
		report.WriteJSON(&lines))
	if err != nil {
		t.Fatal(err)
	}
	return []string{html.String(), junit.String(), lines.String()}
}

func TestEveryReportHasTheNotesAndWhatWasSkipped(t *testing.T) {
	results := run(t, orders(map[string]string{"expected/expect.yaml": "messages: 2"}), harness.Options{})
	for _, report := range reportsOf(t, results, harness.Skipped{Name: "draft", Reason: "not yet"}) {
		if !strings.Contains(report, "no output was compared") || !strings.Contains(report, "draft") || !strings.Contains(report, "not yet") {
			t.Error(report)
		}
	}
}

func TestRedactStillExplainsAnArtefact(t *testing.T) {
	fsys := folder(map[string]string{"debatch.yaml": "steps: [map: Gone.btm]", "expected/expect.yaml": "messages: 1"})
	if got := run(t, fsys, harness.Options{Redact: true})[0].String(); !strings.Contains(got, "cannot find Gone.btm") {
		t.Error(got)
	}
}

func TestGatherMakesOneFolderOfATestInASourceTree(t *testing.T) {
	tree := sampleWith(t, "header-properties", "unused.txt", func(string) string { return "private" })
	if files, err := harness.Gather(tree, "header-properties/debatch.yaml"); files != nil || err != nil {
		t.Errorf("a whole workspace gave %d files, %v", len(files), err)
	}
	maps.Copy(tree, folder(map[string]string{
		"tests/a/debatch.yaml":                   "# mine\ninput: ../../.private/key\nreceive: {header: ../../header-properties/Header.xsd, schema: ['..\\..\\header-properties\\Shipment.xsd#Shipment']}",
		".private/key":                           "secret",
		"tests/a/cases/one/in.txt":               "HDR|Acme|B1\r\nSHP|S-1|north|1\r\n",
		"tests/a/cases/one/expected/expect.yaml": "properties: [{name: Region, value: north}]",
	}))
	files, err := harness.Gather(tree, "tests/a/debatch.yaml")
	if err != nil || len(files) != 6 || !bytes.HasPrefix(files["debatch.yaml"], []byte("# mine")) {
		t.Fatalf("%v: %q", err, slices.Sorted(maps.Keys(files)))
	}
	gathered := fstest.MapFS{}
	for name, data := range files {
		gathered[name] = &fstest.MapFile{Data: data}
	}
	if got := run(t, gathered, harness.Options{})[1]; got.Name != "cases/one" || !got.Passed() {
		t.Error(got.String())
	}
}

func TestLineEndsThatWereReadAreNotBlamed(t *testing.T) {
	fsys := sampleWith(t, "header-properties", "shipments.txt", strings.NewReplacer("\r\n", "\n", "|65", "|66").Replace)
	if got := run(t, fsys, harness.Options{})[0].String(); !strings.Contains(got, "Shipment/Row/Weight") || strings.Contains(got, "Git") {
		t.Error(got)
	}
}
