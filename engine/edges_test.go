package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestPortsOfBothKindsKeepTheOrderOfMessages(t *testing.T) {
	got := enginetest.Stream(t, bare+"send: [{filter: Region = 'west', schema: Pay.xsd}, {filter: Region = 'east'}]", payments)
	if diff := cmp.Diff(pay(one)+"P,2,west,2.20\n"+pay(three), got.Stream); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestABatchNamedAfterAPropertyIsOneFileForEachValue(t *testing.T) {
	got := enginetest.Files(t, bare+"send: [{schema: Pay.xsd, batch: true, file: '%Region%.txt'}]", payments)
	if diff := cmp.Diff(map[string]string{"east.txt": "P,1,east,1.10\nP,3,east,3\n", "west.txt": "P,2,west,2.20\n"}, got.Files); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestGroupsOfOneMessageGetTheirOwnGUIDs(t *testing.T) {
	got := enginetest.Files(t, "steps: [split: {xpath: /*/*}, group: {max: 1}]\nsend: [{file: '%MessageID%'}]", "<a><b><c/></b><b><c/></b></a>")
	for name := range got.Files {
		if !strings.HasSuffix(name, "}") || len(got.Files) != 2 {
			t.Errorf("got %v", got.Files)
		}
	}
}

func TestAMessageThatItsGroupCannotTakeIsSuspendedAlone(t *testing.T) {
	got := enginetest.Files(t, "receive: {recoverable: true}\nsteps: [group: {}]", "<a><x/></a><b><y/></b><a><z/></a>")
	if diff := cmp.Diff(map[string]string{"000001.xml": "<a><x/><z/></a>\n", "suspended/in.000002.txt": "<b><y/></b>"}, got.Files); diff != "" || got.Suspended != 1 {
		t.Error(got.Reports, diff)
	}
}

func TestBlankInputIsEmpty(t *testing.T) {
	if got := enginetest.Stream(t, bare, "\r\n\n\x1A"); !got.Failed || !strings.Contains(got.Reports, "the input is empty") {
		t.Errorf("got %+v", got)
	}
}

func TestDiagnosticsNeverQuoteASensitiveValue(t *testing.T) {
	const cards = "receive: {schema: Head.xsd}\n"
	for config, text := range map[string]string{
		cards: "X,Acme,4111\n",
		cards + "steps: [set: {Copy: //Card}]\nsend: [{filter: Copy = 'x'}]":           header,
		cards + "steps: [group: {by: {xpath: //Card}}]\nsend: [{filter: not(Sender)}]": header,
	} {
		if got := enginetest.Stream(t, config, text); !got.Failed || strings.Contains(got.Reports, "4111") {
			t.Errorf("%s\n%s", config, got.Reports)
		}
	}
}

func TestSeparatorRowsAsPeopleSaveThem(t *testing.T) {
	const clean = "P,1,east,1.10\n--\nP,2,west,2.20\n--\n"
	for _, text := range []string{strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\n") + "\x1A", strings.ReplaceAll(clean, "--", "--   ")} {
		if got := enginetest.Stream(t, "receive: {schema: Pay.xsd, separator: '^-+$'}", text); got.Stream != pay(one)+pay(two) {
			t.Errorf("%q gave %s%s", text, got.Reports, got.Stream)
		}
	}
}

func TestASuspendedJSONLineRunsAgain(t *testing.T) {
	const line = `{"status":"delivered","body":"<Id>2</Id>"}` + "\n"
	suspended := enginetest.Files(t, "receive: {recoverable: true}\nsteps: [map: fussy.xsl]", line+`{"summary":{}}`).Files["suspended/in.000001.txt"]
	if got := enginetest.Stream(t, "", suspended); got.Stream != "<Id>2</Id>\n" {
		t.Errorf("%q gave %s%s", suspended, got.Reports, got.Stream)
	}
}

func TestBizTalkModeOfReceiveAlone(t *testing.T) {
	const unended = "P,1,east,1.10"
	if enginetest.Stream(t, bare, unended).Failed || !enginetest.Stream(t, "receive: {schema: Pay.xsd, biztalk: true}", unended).Failed {
		t.Error("only BizTalk needs the final line end")
	}
}

func TestGroupsKeepNamespacesAndOrderWhateverTheirRoots(t *testing.T) {
	const bareRoots = `<xsl:for-each select="*"><xsl:element name="r" namespace="urn:r"><xsl:element name="{local-name()}" namespace="{@in}"/></xsl:element></xsl:for-each>`
	fsys := enginetest.Workspace("steps: [map: bare.xsl, group: {}]")
	fsys["bare.xsl"] = &fstest.MapFile{Data: []byte(enginetest.Stylesheet(bareRoots))}
	p, err := engine.Load(fsys, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_, err = p.Write(t.Context(), engine.Output{Stream: &out}, enginetest.Input(`<a in="urn:r"/><b/><c in="urn:c"/><d in="urn:r"/>`))
	if want := `<r xmlns="urn:r"><a/><b xmlns=""/><c xmlns="urn:c"/><d/></r>` + "\n"; out.String() != want {
		t.Errorf("got %s: %v", &out, err)
	}
	if got := enginetest.Stream(t, "steps: [group: {}]", `<r><a/></r><r xmlns:x="urn:x"><x:b/></r><r/><r><c/></r><r><d/></r>`); got.Stream != `<r><a/><x:b xmlns:x="urn:x"/><c/><d/></r>`+"\n" {
		t.Error(got.Reports, got.Stream)
	}
}

func TestMessagesKeptSeparateKeepTheirOwnProperties(t *testing.T) {
	const steps = "steps: [set: {Big: //Amount > 2, Region: \"'north'\"}, group: {separate: true}]\n"
	got := enginetest.Files(t, bare+steps+"send: [{name: big, filter: Big = 'true' and Region = 'north', schema: Pay.xsd, batch: true}, {name: rest, filter: not(Big = 'true'), schema: Pay.xsd, batch: true}]", payments)
	if diff := cmp.Diff(map[string]string{"big.txt": "P,2,west,2.20\nP,3,east,3\n", "rest.txt": "P,1,east,1.10\n"}, got.Files); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestARunThatAGroupFailsHasReadAsFarAsThatGroup(t *testing.T) {
	others := strings.Repeat("P,1,north,1\n", 10_000)
	for config, want := range map[string]int{
		"steps: [group: {max: 7}, map: fussy.xsl]":                 10_003,
		"steps: [group: {max: 7, separate: true}, map: fussy.xsl]": 10_003,
		"steps: [group: {max: 1, by: Region}, map: fussy.xsl]":     10_001,
	} {
		got := enginetest.Stream(t, "receive: {schema: Pay.xsd}\n"+config, others+"P,2,north,1\n"+others)
		if !got.Failed || got.Read != want {
			t.Errorf("%s: %+v, want %d read", config, got.Summary, want)
		}
	}
}
