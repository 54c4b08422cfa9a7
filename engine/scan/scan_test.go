package scan

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func xsd(info, body string) *fstest.MapFile {
	return file(`<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003">` +
		`<xs:annotation><xs:appinfo><b:schemaInfo ` + info + `/></xs:appinfo></xs:annotation>` + "\n" + body + `</xs:schema>`)
}

func record(name, settings, content string) string {
	return `<xs:element name="` + name + `"><xs:annotation><xs:appinfo><b:recordInfo ` + settings + `/></xs:appinfo></xs:annotation>` +
		`<xs:complexType><xs:sequence>` + content + `</xs:sequence></xs:complexType></xs:element>`
}

func flat(name, settings string) *fstest.MapFile {
	return xsd(`standard="Flat File"`, record(name, `child_delimiter_type="hex" child_delimiter="0xA" child_order="postfix"`,
		record("Line", `child_delimiter_type="char" child_delimiter="," `+settings, `<xs:element name="Value" type="xs:string"/>`)))
}

func stylesheet(expression string) *fstest.MapFile {
	return file(`<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:x="urn:Rates">` +
		`<xsl:template match="/"><r><xsl:value-of select="` + expression + `"/></r></xsl:template></xsl:stylesheet>`)
}

func btp(stage, component, properties string) *fstest.MapFile {
	return file(`<Document PolicyFilePath="BTSReceivePolicy.xml"><Stages><Stage CategoryId="` + stage + `"><Components><Component><Name>` +
		component + `</Name><Properties>` + properties + `</Properties></Component></Components></Stage></Stages></Document>`)
}

func sourceTree() fstest.MapFS {
	const disassembler = "Microsoft.BizTalk.Component.FFDasmComp"
	const body = `<Property Name="DocumentSpecName"><Value>Acme.Body</Value></Property>`
	return fstest.MapFS{
		"src/Schemas/Body.xsd":     flat("Body", ""),
		"src/Schemas/Trailer.xsd":  flat("Trailer", `tag_name="T"`),
		"src/Schemas/Misspelt.XSD": flat("Misspelt", `tagname="T"`),
		"src/Schemas/Envelope.xsd": xsd(`is_envelope="yes"`, record("Batch", `body_xpath="/Batch/Orders"`, "")),
		"src/Maps/Plain.xsl":       stylesheet("1"),
		"src/Maps/Rates.xslt":      stylesheet("x:Get(.)"),
		"src/Maps/Empty.btm":       file(""),
		"src/Pipes/Flat.btp":       btp("9d0e4105", disassembler, body+`<Property Name="TrailerSpecName"><Value>Acme.Trailer</Value></Property>`),
		"src/Pipes/Lost.btp":       btp("9d0e4105", disassembler, strings.Replace(body, "Body", "Gone", 1)),
		"src/Pipes/Unzip.btp":      btp("9d0e4103", "Acme.Unzip", ""),
		"src/Flow.odx":             file("module Acme { service"),
		"src/obj/Copy.xsd":         file(""),
		"src/Schemas/._Body.xsd":   file(""),
		"src/readme.txt":           file(""),
	}
}

func TestVerdicts(t *testing.T) {
	report, err := Tree(t.Context(), sourceTree(), "src", Options{})
	if err != nil {
		t.Fatal(err)
	}
	type verdict struct {
		Status      Status
		Diagnostics bool
	}
	got := map[string]verdict{}
	for _, a := range report.Artefacts {
		got[strings.TrimPrefix(a.Path, "src/")] = verdict{a.Status, len(a.Diagnostics) > 0}
		if (a.Reason == "") != (a.Status == Runs) {
			t.Errorf("%s is %s because %q", a.Path, a.Status, a.Reason)
		}
	}
	if diff := cmp.Diff(map[string]verdict{
		"Schemas/Body.xsd": {Runs, false}, "Schemas/Trailer.xsd": {Runs, false}, "Schemas/Misspelt.XSD": {Unsupported, true}, "Schemas/Envelope.xsd": {Runs, true},
		"Maps/Plain.xsl": {Runs, false}, "Maps/Rates.xslt": {NeedsStandIn, true}, "Maps/Empty.btm": {Unsupported, true},
		"Pipes/Flat.btp": {Runs, true}, "Pipes/Lost.btp": {Unsupported, true}, "Pipes/Unzip.btp": {NeedsStandIn, true}, "Flow.odx": {Unsupported, true},
	}, got); diff != "" {
		t.Error(diff, report.Text(true))
	}
	if want := (Count{Runs: 5, NeedsStandIn: 2, Unsupported: 4, Total: 11}); report.Totals.Count != want || report.Totals.Kinds[Map].Total != 3 {
		t.Errorf("totals %+v", report.Totals)
	}
	for verbose, wants := range map[bool][]string{
		false: {"needs a stand-in  pipeline       src/Pipes/Unzip.btp\n    line 1: the pipeline component Acme.Unzip", "line 2: warning: body_xpath fits no node", "Acme.Gone"},
		true:  {"this is not XLANG/s", "standIns:"},
	} {
		for _, want := range wants {
			if text := report.Text(verbose); !strings.Contains(text, want) {
				t.Errorf("missing %q in:\n%s", want, text)
			}
		}
	}
}

func TestAPipelineThatARunRefusesIsUnsupported(t *testing.T) {
	report, err := Tree(t.Context(), fstest.MapFS{
		"Batch.xsd": xsd("", `<xs:element name="Batch"/>`),
		"In.btp":    btp("9d0e4105", "Microsoft.BizTalk.Component.XmlDasmComp", `<Property Name="EnvelopeSpecNames"><Value>Acme.Batch</Value></Property>`),
	}, "In.btp", Options{})
	if err != nil {
		t.Fatal(err)
	}
	if a := report.Artefacts[0]; a.Status != Unsupported || !strings.Contains(a.Reason, "body_xpath") {
		t.Errorf("it is %s because %q", a.Status, a.Reason)
	}
}

func TestWhatIsAcceptedRuns(t *testing.T) {
	const unzip = "src/Pipes/Unzip.btp"
	refused, err := Tree(t.Context(), sourceTree(), unzip, Options{})
	if err != nil {
		t.Fatal(err)
	}
	accepted, err := Tree(t.Context(), sourceTree(), unzip, Options{Accept: []string{refused.Artefacts[0].Diagnostics[0].Accept}})
	if err != nil {
		t.Fatal(err)
	}
	if a := accepted.Artefacts[0]; a.Status != Runs || len(a.Diagnostics) > 0 {
		t.Error(accepted.Text(true))
	}
}

func TestAVerdictDoesNotDependOnWhereTheScanStarts(t *testing.T) {
	mapTo := func(typeName string) *fstest.MapFile {
		return file(`<mapsource><SrcTree><Reference Location=".\In.xsd"/></SrcTree><TrgTree><Reference Location="` + typeName + `"/></TrgTree></mapsource>`)
	}
	tree := fstest.MapFS{
		"src/Sales/Sales.sln":          file(""),
		"src/Sales/Maps/Maps.btproj":   file("<Project/>"),
		"src/Sales/Maps/In.xsd":        xsd("", `<xs:element name="In"/>`),
		"src/Sales/Maps/Declared.btm":  mapTo("Common.Out"),
		"src/Sales/Maps/LookAlike.btm": mapTo("Other.Stray"),
		"src/Common/Common.btproj":     file(`<Project><PropertyGroup><RootNamespace>Common</RootNamespace></PropertyGroup><Schema Include="Out.xsd"/></Project>`),
		"src/Common/Out.xsd":           xsd("", `<xs:element name="Out"/>`),
		"src/Attic/Stray.xsd":          xsd("", `<xs:element name="Stray"/>`),
	}
	for _, start := range []string{"src", "src/Sales", "src/Sales/Maps"} {
		report, err := Tree(t.Context(), unconfined{tree}, start, Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]Status{}
		for _, a := range report.Artefacts {
			got[path.Base(a.Path)] = a.Status
		}
		if got["Declared.btm"] != Runs || got["LookAlike.btm"] != Unsupported {
			t.Errorf("from %s:\n%s", start, report.Text(false))
		}
	}
}

// unconfined has a folder above its top, as the command line's file system does, so its top is no workspace.
type unconfined struct{ fsys fs.FS }

func (u unconfined) Open(name string) (fs.File, error) {
	if name == ".." {
		return fstest.MapFS{}.Open(".")
	}
	return u.fsys.Open(name)
}

func TestNothingToScan(t *testing.T) {
	for dir, want := range map[string]string{"src/readme.txt": "holds no schema", "gone": "cannot scan gone"} {
		if _, err := Tree(t.Context(), sourceTree(), dir, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}
