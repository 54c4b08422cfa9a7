package inspect_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/samples"
)

// inOutput returns the node that was written at the last occurrence of a text in the run's first file.
func inOutput(t *testing.T, run *inspect.Run, text string) inspect.Place {
	t.Helper()
	if len(run.Outputs) == 0 {
		t.Fatal("nothing was written:", run.Problems)
	}
	output := run.Outputs[0]
	offset := strings.LastIndex(output.Text(), text)
	for _, piece := range piecesOf(output) {
		for node, span := range slices.Backward(output.Spans(piece)) {
			if span.Start <= offset && offset < span.End {
				return inspect.Place{Stage: output.Stage.ID(), Row: piece.Row, Node: node}
			}
		}
	}
	t.Fatalf("no node is at %q in\n%s", text, output.Text())
	return inspect.Place{}
}

// checkBothWays holds that a place comes from some values of the input, and that each of those goes into it.
func checkBothWays(t *testing.T, run *inspect.Run, at inspect.Place, from string) *inspect.Path {
	t.Helper()
	back := run.PathOf(at, -1)
	if got := given(back, run.Stages[0]); got != from || back.Note != "" {
		t.Fatalf("it comes from %q, not %q: %s", got, from, back.Note)
	}
	for _, tie := range back.Ties[inspect.ReceiveID] {
		forth := run.PathOf(inspect.Place{Stage: inspect.ReceiveID, Row: tie.Row, Node: tie.Node}, -1)
		if !slices.ContainsFunc(forth.Ties[at.Stage], func(t inspect.Tie) bool { return t.Row == at.Row && t.Node == at.Node }) {
			t.Errorf("%v does not go into it", tie)
		}
	}
	return back
}

func TestAHeaderLeadsToTheOneThatWasRead(t *testing.T) {
	for way, preserves := range map[string]string{"the preserved header": "true", "the property BatchId": "false"} {
		run := do(load(t, "header-properties", "preserveHeader: true", "preserveHeader: "+preserves))
		if back := checkBothWays(t, run, inOutput(t, run, "B0317"), "0:B0317"); !slices.Equal(back.Ways, []string{way}) {
			t.Errorf("it came by %q, not %s", back.Ways, way)
		}
	}
}

func TestATotalOfAFileLeadsToItsTerms(t *testing.T) {
	const config = `
receive: {header: Header.xsd, schema: Shipment.xsd}
send:
  - {name: o, schema: Shipment.xsd, trailer: Header.xsd, batch: true, totals: [{field: /*/Batch/Id, in: trailer, sum: //Weight}]}`
	_, input := load(t, "header-properties")
	folder, _ := fs.Sub(samples.FS, "header-properties")
	run := do(inspect.Open(folder).Load([]byte(config)), input)
	checkBothWays(t, run, inOutput(t, run, "1235"), "1:120 2:740 3:65 4:310")
}

// record declares a root with some fields, of which one may be promoted as Key.
func record(root, promoted string, fields ...string) *fstest.MapFile {
	text := `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:p"><element name="` + root + `">`
	if promoted != "" {
		text += `<annotation><appinfo><b:properties><b:property name="p:Key" xpath="/*/` + promoted + `"/></b:properties></appinfo></annotation>`
	}
	text += `<complexType><sequence>`
	for _, field := range fields {
		text += `<element name="` + field + `" type="string"/>`
	}
	return &fstest.MapFile{Data: []byte(text + `</sequence></complexType></element></schema>`)}
}

// crossing maps one root to another, with the fields a and b changing places and c left empty.
func crossing(from, to string) *fstest.MapFile {
	node := func(root, field string) string {
		return `/*[local-name()='&lt;Schema&gt;']/*[local-name()='` + root + `']/*[local-name()='` + field + `']`
	}
	return &fstest.MapFile{Data: []byte(`<mapsource Name="BizTalk Map" Version="2">` +
		`<SrcTree><Reference Location="` + from + `.xsd"/></SrcTree><TrgTree><Reference Location="` + to + `.xsd"/></TrgTree>` +
		`<TreeValues><ConstantValues><Value value="&lt;empty&gt;" Query="` + node(to, "c") + `"/></ConstantValues></TreeValues>` +
		`<Pages><Page Name="1"><Links><Link LinkID="1" LinkFrom="` + node(from, "a") + `" LinkTo="` + node(to, "b") + `"/>` +
		`<Link LinkID="2" LinkFrom="` + node(from, "b") + `" LinkTo="` + node(to, "a") + `"/></Links><Functoids/></Page></Pages></mapsource>`)}
}

func TestPathsGoThroughWhatPortsDo(t *testing.T) {
	files := fstest.MapFS{
		"M.xsd": record("M", "c", "a", "b", "c"), "N.xsd": record("N", "c", "a", "b", "c"), "O.xsd": record("O", "", "a", "b", "c"),
		"MN.btm": crossing("M", "N"), "NO.btm": crossing("N", "O"),
	}
	for name, c := range map[string]struct{ config, written, from string }{
		"a send port's map":           {"receive: {schema: M.xsd}\nsend: [{name: o, maps: MN.btm}]", "<a>", "b"},
		"a receive port's map":        {"receive: {schema: M.xsd, maps: MN.btm}", "<a>", "b"},
		"the maps of both":            {"receive: {schema: M.xsd, maps: MN.btm}\nsend: [{name: o, maps: NO.btm}]", "<a>", "a"},
		"a port's map, then a step's": {"receive: {schema: M.xsd, maps: MN.btm}\nsteps: [map: NO.btm]", "<b>", "b"},
		"a port's map, then a set":    {"receive: {schema: M.xsd, maps: MN.btm}\nsteps: [set: {X: /*/a}]", "<b>", "a"},
		"a port's map, then a group":  {"receive: {schema: M.xsd, maps: MN.btm}\nsteps: [group: {}]", "<b>", "a"},
		"a property, past a map":      {"receive: {schema: M.xsd}\nsteps: [map: MN.btm]\nsend: [{name: o, schema: N.xsd}]", "<c>", "c"},
		"a property that is set":      {"receive: {schema: M.xsd}\nsteps: [map: MN.btm, set: {Key: /*/a}]\nsend: [{name: o, schema: N.xsd}]", "<c>", "b"},
		"a property that is computed": {"receive: {schema: M.xsd}\nsteps: [map: MN.btm, set: {Key: '/*/b * 2'}]\nsend: [{name: o, schema: N.xsd}]", "<c>", "a"},
		"a total":                     {"receive: {schema: M.xsd}\nsteps: [map: MN.btm]\nsend: [{name: o, schema: N.xsd, totals: [{field: /*/c, sum: ../b}]}]", "<c>", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			p := inspect.Open(files).Load([]byte(c.config))
			if len(p.Problems) > 0 {
				t.Fatal(p.Problems)
			}
			// The values are equal, so only the true way tells the fields apart.
			run := do(p, inspect.Input{Data: []byte("<M><a>7</a><b>7</b><c>7</c></M>")})
			at := inOutput(t, run, c.written)
			tie := checkBothWays(t, run, at, "0:7").Ties[inspect.ReceiveID][0]
			if got := run.Stages[0].Message(0).Nodes[tie.Node].Name; got != c.from {
				t.Errorf("it comes from %s, not %s", got, c.from)
			}
			if mapped := run.MapRun("MN.btm", at, nil); mapped == nil || len(mapped.Values) == 0 {
				t.Error("the map's links have no values")
			}
		})
	}
}

// box declares an envelope with a field that is promoted as a property.
func box(root, space, property string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(`<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="` + space + `">` +
		`<annotation><appinfo><b:schemaInfo is_envelope="yes"/></appinfo></annotation><element name="` + root + `"><annotation><appinfo>` +
		`<b:recordInfo body_xpath="/*[local-name()='` + root + `']/*[local-name()='In']"/>` +
		`<b:properties><b:property name="p:` + property + `" xpath="/*[local-name()='` + root + `']/*[local-name()='Id']"/></b:properties></appinfo></annotation>` +
		`<complexType><sequence><element name="Id" type="string"/><element name="In"><complexType><sequence>` +
		`<any minOccurs="0" maxOccurs="unbounded" processContents="skip"/></sequence></complexType></element></sequence></complexType></element></schema>`)}
}

func TestPathsGoThroughEnvelopesAndProperties(t *testing.T) {
	const system = "http://schemas.microsoft.com/BizTalk/2003/system-properties"
	files := fstest.MapFS{
		"M.xsd": record("M", "c", "a", "b", "c"), "Outer.xsd": box("Outer", "urn:p", "Batch"), "Inner.xsd": box("Inner", "urn:p", "Key"),
		"Keyed.xsd": box("Keyed", "urn:p", "Key"), "Batched.xsd": box("Batched", "urn:p", "Batch"),
		"Typed.xsd": box("Typed", system, "MessageType"), "Numbered.xsd": box("Numbered", system, "InterchangeID"),
	}
	const input = "\ufeff<?xml version='1.0'?>\n<Outer><Id>é1</Id><In>\n <Inner><Id>k1</Id><In><M><a>1</a><b>2</b><c/></M></In></Inner>\n" +
		" <Inner><Id>k2</Id><In><M><a>3</a><b>4</b><c/></M></In></Inner>\n</In></Outer>"
	// The input's envelopes are row 2.
	for name, c := range map[string]struct{ config, written, from, way string }{
		"an inner envelope, into a field": {"send: [{name: o, schema: M.xsd, batch: true}]", "k2", "2:k2", "the property Key"},
		"into a port's envelope":          {"send: [{name: o, envelope: Keyed.xsd}]", "k1", "2:k1", "the property Key"},
		"an outer envelope":               {"send: [{name: o, envelope: [Batched.xsd, Keyed.xsd]}]", "é1", "2:é1", "the property Batch"},
		"into an inner envelope":          {"send: [{name: o, envelope: [Batched.xsd, Keyed.xsd]}]", "k1", "2:k1", "the property Key"},
		"into a group's envelope":         {"steps: [group: {envelope: Batched.xsd}]", "é1", "2:é1", "the property Batch"},
		"a computed property": {`steps: [set: {Key: "concat(/M/a, '+', /M/b[../a = 1])"}]` + "\nsend: [{name: o, envelope: Keyed.xsd}]",
			"1+2", "0:1 0:2", "the property Key, which is set to concat(/M/a, '+', /M/b[../a = 1])"},
		"a constant":         {`steps: [set: {Key: "'fixed'"}]` + "\nsend: [{name: o, envelope: Keyed.xsd}]", "fixed", "", "the property Key, which is set to 'fixed'"},
		"the message's type": {"send: [{name: o, envelope: Typed.xsd}]", "M</Id>", "0:", "the property BTS.MessageType, which is the name of the message's root"},
		"a GUID":             {"send: [{name: o, envelope: Numbered.xsd}]", "}</Id>", "", "the property BTS.InterchangeID, which is a GUID that is made for each input"},
	} {
		t.Run(name, func(t *testing.T) {
			p := inspect.Open(files).Load([]byte("receive: {schema: M.xsd, envelope: [Outer.xsd, Inner.xsd]}\n" + c.config))
			if len(p.Problems) > 0 {
				t.Fatal(p.Problems)
			}
			run := do(p, inspect.Input{Data: []byte(input)})
			back := checkBothWays(t, run, inOutput(t, run, c.written), c.from)
			if !slices.Equal(back.Ways, []string{c.way}) {
				t.Errorf("it came by %q", back.Ways)
			}
			for _, tie := range back.Ties[inspect.ReceiveID] {
				n := run.Stages[0].Message(tie.Row).Nodes[tie.Node]
				if got := input[len("\ufeff"):][n.Source.Start:n.Source.End]; !strings.HasPrefix(got, "<"+n.Name+">"+n.Value) {
					t.Errorf("%s stands at %q", n.Name, got)
				}
			}
		})
	}
}
