package author

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const parcelSchema = `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:p="urn:parcel" targetNamespace="urn:parcel">
<element name="Parcel"><complexType><sequence>
  <element name="From" type="string"/><element name="To" type="string"/>
  <element name="Sent" type="string"/>
  <element name="Code"><simpleType><restriction base="string"><pattern value="[A-Z]{2}\d{3}"/></restriction></simpleType></element>
  <element name="Note" type="string" minOccurs="0" nillable="true"/>
  <choice><element name="Road" type="string"/><element name="Air" type="string"/></choice>
  <element name="Item" maxOccurs="unbounded"><complexType><sequence>
    <element name="Kind" type="string"/><element name="Count" type="string"/><element name="Weight" type="decimal"/>
    <element name="Part" type="p:Part" minOccurs="0"/>
  </sequence><attribute name="id" type="ID" use="required"/><attribute name="like" type="IDREF"/></complexType></element>
</sequence></complexType></element>
<complexType name="Part"><sequence><element name="Name" type="string"/><element name="Part" type="p:Part" minOccurs="0"/></sequence></complexType>
</schema>`

const parcelStylesheet = `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:p="urn:parcel"
 xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:cs="urn:cs" exclude-result-prefixes="p msxsl cs">
<xsl:template match="/p:Parcel"><Label route="{concat(From, '-', To)}">
  <To><xsl:value-of select="To"/></To>
  <Short><xsl:value-of select="substring(From, 2, 9)"/></Short>
  <Day><xsl:value-of select="cs:Day(Sent)"/></Day>
  <Code><xsl:value-of select="Code"/></Code>
  <xsl:if test="Note"><Note><xsl:value-of select="Note"/></Note></xsl:if>
  <xsl:if test="Air and To = 'Oslo'"><Customs/></xsl:if>
  <xsl:if test="To = 'Kiruna' and Code = 'SE981'"><Via><xsl:value-of select="Road"/></Via></xsl:if>
  <xsl:for-each select="Item">
    <Line><xsl:value-of select="cs:Rate(Kind, Count)"/></Line>
    <Kilos><xsl:value-of select="format-number(Weight, '0.00')"/></Kilos>
    <xsl:if test="Weight &gt; 31"><Heavy/></xsl:if>
    <xsl:if test="Part/Part"><Inner><xsl:value-of select="Part/Part/Name"/></Inner></xsl:if>
  </xsl:for-each>
  <Made><xsl:value-of select="cs:Stamp()"/></Made>
</Label></xsl:template>
<msxsl:script language="C#" implements-prefix="cs"><![CDATA[
public string Day(string text) {
  return DateTime.ParseExact(text, "dd.MM.yyyy", System.Globalization.CultureInfo.InvariantCulture).ToString("yyyy-MM-dd");
}
public int Rate(string kind, string count) {
  int n = Whole(count);
  if (kind == "glass" && n > 12)
    return n * 3;
  return n;
}
int Whole(string text) { return int.Parse(text); }
public string Stamp() { return DateTime.Now.ToString("s") + Guid.NewGuid(); }
]]></msxsl:script></xsl:stylesheet>`

func parcelFiles(edits ...string) fstest.MapFS {
	return fstest.MapFS{
		"parcel.xsd": {Data: []byte(parcelSchema)},
		"ours.xsl":   {Data: []byte(parcelStylesheet)},
		"theirs.xsl": {Data: []byte(strings.NewReplacer(edits...).Replace(parcelStylesheet))},
	}
}

var ofParcels = SearchOptions{Schemas: []string{"parcel.xsd"}, Seed: 1}

func mustVerify(t *testing.T, fsys fstest.MapFS, o VerifyOptions) *Verdict {
	t.Helper()
	if o.Program == nil {
		o.Against = "theirs.xsl"
	}
	v, err := Verify(t.Context(), fsys, "ours.xsl", o)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func wantValid(t *testing.T, fsys fstest.MapFS, files []Document) {
	t.Helper()
	loaded, err := schema.NewLoader(artefact.NewFiles(fsys)).Load("parcel.xsd")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		document, _, err := xmldoc.Parse(file.Name, []byte(file.Text))
		if err == nil {
			err = loaded.NewValidator().Validate(document).Err()
		}
		if err != nil {
			t.Errorf("%v in:\n%s", err, file.Text)
		}
	}
}

func TestAFewValidInputsCoverAMap(t *testing.T) {
	fsys := parcelFiles()
	set, err := Cover(t.Context(), fsys, "ours.xsl", ofParcels)
	if err != nil {
		t.Fatal(err)
	}
	if set.Coverage.Percent() != 100 || set.Inputs > 24 {
		t.Errorf("%d inputs:\n%s", set.Inputs, set)
	}
	wantValid(t, fsys, set.Files)
	again, _ := Cover(t.Context(), fsys, "ours.xsl", ofParcels)
	other, _ := Cover(t.Context(), fsys, "ours.xsl", SearchOptions{Schemas: ofParcels.Schemas, Seed: 2})
	if !reflect.DeepEqual(again.Files, set.Files) || reflect.DeepEqual(other.Files, set.Files) {
		t.Error("the set does not follow the seed")
	}
}

func TestEachInputSaysWhatItAloneCovers(t *testing.T) {
	cover := func(body string) (all string) {
		t.Helper()
		fsys := fstest.MapFS{"a--b.xsl": {Data: []byte(`<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">` +
			`<xsl:template match="/"><O><xsl:if test="R/Kind = '--&gt;'"><A/></xsl:if>` + body + `</O></xsl:template></xsl:stylesheet>`)}}
		set, err := Cover(t.Context(), fsys, "a--b.xsl", SearchOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range set.Files {
			if _, _, err := xmldoc.Parse(file.Name, []byte(file.Text)); err != nil {
				t.Errorf("%v in:\n%s", err, file.Text)
			}
			all += file.Text
		}
		return all
	}
	if all := cover(""); !strings.HasPrefix(all, "<!-- Input 1 of ") || !strings.Contains(all, "R/Kind = '- ->' is true") {
		t.Errorf("the inputs are:\n%s", all)
	}
	if all := cover(`<xsl:copy-of select="comment()"/>`); strings.Contains(all, "<!--") {
		t.Errorf("a map that reads comments is given some:\n%s", all)
	}
}

const parcelSample = `<p:Parcel xmlns:p="urn:parcel"><From>7-checked-4711</From><To>Bergen</To><Sent>01.02.2024</Sent><Code>AB123</Code><Road>E6</Road>
  <Item id="a"><Kind>wood</Kind><Count>2</Count><Weight>1</Weight></Item></p:Parcel>`

// checksum makes a stylesheet fail unless From is a value that no search would find.
var checksum = []string{`<Short>`, `<xsl:value-of select="cs:Check(From)"/><Short>`, `int Whole`,
	`public string Check(string s) { int sum = 0; foreach (char c in s) sum = (sum * 31 + c) % 1000003; if (sum != 662026) throw new Exception("bad sum"); return ""; }
	int Whole`}

func TestRunsThatFailOnBothSidesProveNothing(t *testing.T) {
	fsys := parcelFiles(checksum...)
	fsys["ours.xsl"] = fsys["theirs.xsl"]
	v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
	if v.Outcome != Unsure || v.Compared != 0 || !strings.Contains(v.String(), "bad sum") {
		t.Errorf("without a sample:\n%s", v)
	}
	withSample := ofParcels
	withSample.Samples = []Document{{"real.xml", parcelSample}}
	// The one outcome that leads to the failure earns no coverage.
	v = mustVerify(t, fsys, VerifyOptions{SearchOptions: withSample})
	if conditions := v.Coverage[0].Conditions; v.Outcome != Agree || conditions.Reached != conditions.Total-1 {
		t.Errorf("with a sample:\n%s", v)
	}
}

func TestPlantedChangesAreFound(t *testing.T) {
	if v := mustVerify(t, parcelFiles("<To>", "<To xmlns:x='urn:unused'>"), VerifyOptions{SearchOptions: ofParcels}); v.Outcome != Agree {
		t.Fatalf("the same logic:\n%s", v)
	}
	for _, edit := range [][]string{
		{`select="To"`, `select="From"`}, {`select="To"`, `select="normalize-space(To)"`}, {`select="To"`, `select="translate(To, 'q', 'Q')"`},
		{`select="To"`, `select="substring(To, 1, 100)"`}, {"2, 9", "2, 10"}, {"From, '-', To", "To, '-', From"}, {"'Oslo'", "'OSLO'"},
		{"Air and", "Road and"}, {`test="Note"`, `test="Note != ''"`}, {"&gt; 31", "&gt;= 31"}, {"'0.00'", "'0.0'"},
		{`select="Item"`, `select="Item[position() &lt; 4]"`}, {"Part/Part/Name", "Part/Name"}, {` route=`, ` way=`}, {"<Heavy/>", ""},
		{"n > 12", "n >= 12"}, {"n * 3", "n * 4"}, {`"yyyy-MM-dd"`, `"yyyy-dd-MM"`}, {"<Label ", "<Label xmlns='urn:label' "},
		{`select="Road"`, `select="normalize-space(Road)"`},
		{"<Customs/>", "<Customs/><xsl:if test=\"From = 'Lund'\"><Toll/></xsl:if>"}, {"return n;", "return 100 / n * 0 + n;"},
	} {
		fsys := parcelFiles(edit...)
		v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
		if v.Outcome != Differ {
			t.Errorf("%q was missed:\n%s", edit, v)
		}
		wantValid(t, fsys, v.Input)
	}
}

// verifyBodies compares two bodies of the template for a parcel. What follows @@ in a body is its C#.
func verifyBodies(t *testing.T, ours, theirs string) *Verdict {
	t.Helper()
	fsys := parcelFiles()
	heading, _, _ := strings.Cut(parcelStylesheet, "<Label")
	for name, body := range map[string]string{"ours.xsl": ours, "theirs.xsl": theirs} {
		body, script, _ := strings.Cut(body, "@@")
		fsys[name].Data = []byte(heading + `<R xmlns:xsi="` + xmldoc.InstanceNamespace + `">` + body +
			`</R></xsl:template><msxsl:script language="C#" implements-prefix="cs"><![CDATA[` + script + `]]></msxsl:script></xsl:stylesheet>`)
	}
	return mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
}

func field(expression string) string { return `<V><xsl:value-of select="` + expression + `"/></V>` }

const newID = `@@public string Id() { return Guid.NewGuid().ToString(); }`

func TestDifferencesThatCoverageCannotShowAreFound(t *testing.T) {
	loop := func(over, body string) string {
		return `<xsl:for-each select="` + over + `">` + body + `</xsl:for-each>`
	}
	script := func(code string) string {
		return field("cs:F(To)") + "@@public string F(string s) { return " + code + "; }"
	}
	counter := field("cs:Next()") + "@@int n; public int Next() { return ++n; }"
	for name, pair := range map[string][2]string{
		"a blank value":     {field("To = ''"), field("normalize-space(To) = ''")},
		"a tab":             {script("s.Trim()"), script("s.Trim(' ')")},
		"a long value":      {field("To"), field("substring(To, 1, 4000)")},
		"an extreme":        {field("Item/Weight * 0 = 0"), field("Item[1]/Weight * 2 &lt; 3000000000")},
		"nil as false":      {field("Note/@xsi:nil = 'true'"), field("boolean(Note/@xsi:nil)")},
		"a birthday":        {script(`(DateTime.Parse(s).Date < DateTime.Today).ToString()`), script(`(DateTime.Parse(s).Date <= DateTime.Today).ToString()`)},
		"a space in text":   {"x<b/><xsl:text> </xsl:text><b/>", "x<b/><b/>"},
		"a limit to a loop": {loop("Item", field("Kind")), loop("Item[position() &lt; 250]", field("Kind"))},
		"three digits":      {loop("Item", field("format-number(position(), '00')")), loop("Item", field("substring(10 * 10 + position(), 2)"))},
		"a static field":    {counter, strings.Replace(counter, "int n", "static int n", 1)},
		"UTC":               {script("DateTime.Now.Year.ToString()"), script("DateTime.UtcNow.Year.ToString()")},
		"a leading zero":    {script(`DateTime.Now.ToString("H:mm")`), script(`DateTime.Now.ToString("HH:mm")`)},
		"a comment":         {field("Item/comment()"), field("''")},
		"an instruction":    {field("/processing-instruction('route')"), field("/processing-instruction('lane')")},
		"a copied comment":  {`<xsl:copy-of select="To"/>`, `<xsl:for-each select="To"><xsl:copy><xsl:value-of select="."/></xsl:copy></xsl:for-each>`},
		"a repeated GUID":   {field("cs:Id()") + field("cs:Id()") + newID, `<xsl:variable name="id" select="cs:Id()"/>` + field("$id") + field("$id") + newID},
	} {
		if v := verifyBodies(t, pair[0], pair[1]); v.Outcome != Differ {
			t.Errorf("%s was missed:\n%s", name, v)
		}
		if v := verifyBodies(t, pair[1], pair[1]); v.Outcome != Agree {
			t.Errorf("%s differs from itself:\n%s", name, v)
		}
	}
}

func TestInputsHaveTheCommentsAndInstructionsThatAMapReads(t *testing.T) {
	fsys := parcelFiles("<Made>", `<xsl:if test="/processing-instruction('route')"><Routed/></xsl:if><xsl:for-each select="Item/comment()"><Remark/></xsl:for-each><Made>`)
	set, err := Cover(t.Context(), fsys, "theirs.xsl", ofParcels)
	if err != nil {
		t.Fatal(err)
	}
	wantValid(t, fsys, set.Files)
	// The files are read back, so this holds for what was written.
	v := mustVerify(t, fsys, VerifyOptions{SearchOptions: SearchOptions{Samples: set.Files}, OnlySamples: true})
	if set.Coverage.Percent() != 100 || v.Outcome != Differ {
		t.Errorf("the inputs cover %g%%, and show this:\n%s", set.Coverage.Percent(), v)
	}
	v = mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
	if text := v.Input[0].Text; strings.Count(text, "<!--")+strings.Count(text, "<?") != 1 {
		t.Errorf("the smallest input is\n%s", text)
	}
}

func TestGUIDsMayBeMadeInAnyOrder(t *testing.T) {
	early := `<xsl:variable name="id" select="cs:Id()"/>` + field("cs:Id()") + field("$id")
	if v := verifyBodies(t, field("cs:Id()")+field("cs:Id()")+newID, early+newID); v.Outcome != Agree {
		t.Error(v)
	}
}

func TestASideThatNeverEndsDoesNotAgree(t *testing.T) {
	const script = `@@public string F(string s) { while (s == "Oslo") { } return s; }`
	if v := verifyBodies(t, field("To"), field("cs:F(To)")+script); v.Outcome != Unsure || !strings.Contains(v.String(), "<To>Oslo</To>") {
		t.Error(v)
	}
}

func TestTheInputThatDiffersIsTheSmallest(t *testing.T) {
	v := mustVerify(t, parcelFiles("n * 3", "n * 4"), VerifyOptions{SearchOptions: ofParcels})
	input := v.Input[0].Text
	if strings.Count(input, "<Item") != 1 || strings.Contains(input, "Note") || !strings.Contains(input, "<From/>") || !strings.Contains(input, "<Kind>glass</Kind>") {
		t.Errorf("it is:\n%s", input)
	}
	if len(v.Differences) != 1 || v.Differences[0].Path != "/Label/Line" {
		t.Errorf("the report is:\n%s", v)
	}
}

func TestSamplesAreComparedAsTheyAre(t *testing.T) {
	fsys := parcelFiles(`select="Code"`, `select="translate(Code, '!', '?')"`)
	invalid := Document{"real.xml", "\uFEFF" + parcelSample + "\r\n<!-- next -->\r\n" + strings.Replace(parcelSample, "AB123", "AB!", 1) + "\r\n"}
	for _, schemas := range [][]string{ofParcels.Schemas, nil} {
		v := mustVerify(t, fsys, VerifyOptions{SearchOptions: SearchOptions{Schemas: schemas, Samples: []Document{invalid}}, OnlySamples: true})
		if v.Outcome != Differ || v.Compared != 1 || v.Sample != "real.xml" || !strings.Contains(v.Input[0].Text, "!</Code>") {
			t.Errorf("with the schemas %q:\n%s", schemas, v)
		}
	}
	valid := SearchOptions{Samples: []Document{{"real.xml", parcelSample}}}
	if v := mustVerify(t, fsys, VerifyOptions{SearchOptions: valid, OnlySamples: true, MinCoverage: new(99.0)}); v.Outcome != Unsure || v.Doubt.Code != "verify-coverage" {
		t.Errorf("with too little coverage:\n%s", v)
	}
}

func TestExternalCallsAreComparedByTheirArguments(t *testing.T) {
	calling := func(call string) []byte {
		return []byte(strings.NewReplacer(`xmlns:cs=`, `xmlns:x="http://schemas.microsoft.com/BizTalk/2003/ScriptNS0" xmlns:cs=`, `select="Code"`, `select="`+call+`"`).Replace(parcelStylesheet))
	}
	for call, want := range map[string]Outcome{"x:Zone(To)": Agree, "x:Zone(From)": Differ, "x:Area(To)": Unsure} {
		fsys := parcelFiles()
		fsys["ours.xsl"].Data = calling("x:Zone(To)")
		fsys["theirs.xsl"].Data = calling(call)
		if v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels}); v.Outcome != want {
			t.Errorf("%s:\n%s", call, v)
		}
	}
}

func TestAScriptThatCannotRunIsNotTakenOnTrust(t *testing.T) {
	fsys := parcelFiles(`language="C#"`, `language="VB"`, "<![CDATA[", "<![CDATA[ Function")
	_, err := Verify(t.Context(), fsys, "ours.xsl", VerifyOptions{SearchOptions: ofParcels, Against: "theirs.xsl"})
	if err == nil || engine.Diagnostics(err)[0].Code != "needs-stand-in" {
		t.Errorf("got %v", err)
	}
}

// asProgram runs theirs.xsl with a clock and GUIDs of its own.
func asProgram(t *testing.T, fsys fstest.MapFS) func(context.Context, []byte) ([]byte, error) {
	t.Helper()
	m, err := btm.Load("theirs.xsl", btm.Options{Files: artefact.NewFiles(fsys)})
	if err != nil {
		t.Fatal(err)
	}
	env := &dotnet.Env{Now: func() time.Time { return time.Unix(0, 0) }, NewGUID: func() [16]byte { return [16]byte{} }}
	return func(_ context.Context, input []byte) ([]byte, error) {
		document, _, err := xmldoc.Parse("input", input)
		if err == nil {
			document, _, err = m.Stylesheet.NewRunner().Run(env, document, new(xmldoc.Tree))
		}
		if err != nil {
			return nil, Rejection(err.Error())
		}
		return xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Indent: true, Declaration: true, Encoding: "UTF-8"}), nil
	}
}

func TestAProgramIsComparedApartFromItsClock(t *testing.T) {
	against := func(program func(context.Context, []byte) ([]byte, error)) *Verdict {
		return mustVerify(t, parcelFiles(), VerifyOptions{SearchOptions: ofParcels, Program: program})
	}
	if v := against(asProgram(t, parcelFiles())); v.Outcome != Agree || v.Coverage[0].Percent() != 100 || !strings.Contains(v.String(), "GUID: /Label/Made") {
		t.Errorf("the same logic:\n%s", v)
	}
	for _, edit := range [][]string{{`select="To"`, `select="normalize-space(To)"`}, {"n * 3", "n * 4"}, {"Made>", "Stamp>"}, {"n * 3", "n / (n - n)"}} {
		if v := against(asProgram(t, parcelFiles(edit...))); v.Outcome != Differ {
			t.Errorf("%q was missed:\n%s", edit, v)
		}
	}
	if v := against(func(context.Context, []byte) ([]byte, error) { return []byte("usage: mapper FILE"), nil }); v.Outcome != Unsure {
		t.Errorf("a program that never answers:\n%s", v)
	}
}

func TestASearchCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := ofParcels
	o.Effort = 1000
	o.Progress = func(tried int) {
		if tried > 20 {
			cancel()
		}
	}
	if _, err := Cover(ctx, parcelFiles(), "ours.xsl", o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWithoutASchemaInputsFollowThePaths(t *testing.T) {
	if v := mustVerify(t, parcelFiles(), VerifyOptions{}); v.Outcome != Agree || v.Coverage[0].Percent() != 100 {
		t.Errorf("the same logic:\n%s", v)
	}
	if v := mustVerify(t, parcelFiles("n > 12", "n > 13"), VerifyOptions{}); v.Outcome != Differ {
		t.Errorf("a change:\n%s", v)
	}
}

func TestAGlobalElementInOpenContentFitsItsDeclaration(t *testing.T) {
	const seal = `<element name="Seal"><complexType><sequence><element name="Kind" type="string"/><element name="Made" type="gYear"/>
		<element name="Key" type="hexBinary"/></sequence></complexType></element>`
	fsys := parcelFiles(`select="Code"/>`, `select="Code"/><xsl:value-of select="Extra/p:Seal/Kind"/>`)
	open := strings.NewReplacer("<choice>", `<element name="Extra"/><choice>`, `<complexType name="Part">`, seal+`<complexType name="Part">`)
	fsys["parcel.xsd"].Data = []byte(open.Replace(parcelSchema))
	v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
	if v.Outcome != Differ {
		t.Error(v)
	}
	wantValid(t, fsys, v.Input)
}

func TestOpenContentGetsWhatIsReadFromIt(t *testing.T) {
	for _, content := range []string{`/>`, `><complexType><sequence><any processContents="lax" minOccurs="0" maxOccurs="9"/></sequence></complexType></element>`} {
		fsys := parcelFiles(`select="Code"/>`, `select="Code"/><xsl:for-each select="Extra/p:Seal[@kind = 'wax']"><Seal/></xsl:for-each>`)
		fsys["parcel.xsd"].Data = []byte(strings.Replace(parcelSchema, "<choice>", `<element name="Extra"`+content+"<choice>", 1))
		v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels})
		if v.Outcome != Differ {
			t.Errorf("with %s:\n%s", content, v)
		}
		wantValid(t, fsys, v.Input)
	}
}

func TestTheFunctoidsOfAnExportDoNotCountAgainstItsCoverage(t *testing.T) {
	fsys := parcelFiles(`xmlns:cs=`, `xmlns:f="urn:debatch:functoid" xmlns:cs=`, `select="Code"`, `select="f:MathRound(Item/Weight, '1')"`)
	fsys["ours.xsl"].Data = fsys["theirs.xsl"].Data
	exported, err := Export(fsys, "ours.xsl", engine.Config{}, ExportOptions{})
	if err != nil || !strings.Contains(string(exported.XSLT), "FunctoidTryNumber") {
		t.Fatal(exported, err)
	}
	fsys["theirs.xsl"].Data = exported.XSLT
	if v := mustVerify(t, fsys, VerifyOptions{SearchOptions: ofParcels}); v.Outcome != Agree || strings.Contains(v.String(), "Functoid") {
		t.Error(v)
	}
}
