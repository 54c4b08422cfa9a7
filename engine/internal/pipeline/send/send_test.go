package send_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const (
	payments = "receive: {schema: Pay.xsd}\n"
	rows     = "P,1,east,1\nP,2,west,2\nP,3,east,4\n"
)

func TestBatches(t *testing.T) {
	const ids = payments + "steps: [split: {xpath: //Id}]\n"
	enginetest.Cases{
		"an envelope would misstate a message": {
			Config: ids + "send: [{envelope: Box.xsd, batch: true}]", Inputs: []string{rows},
			Fails: true, Says: `in.txt:2:3: error: this message's Region is "west"`,
		},
		"unless that is accepted": {
			Config: ids + "accept: [batch-conflict:Region]\nsend: [{envelope: Box.xsd, batch: true}]", Inputs: []string{rows},
			Stream: "<Box><For>east</For><In><Id>1</Id><Id>2</Id><Id>3</Id></In></Box>\n",
		},
		"a header that cannot be built blames the first message": {
			Config: payments + "steps: [group: {}]\nsend: [{envelope: Box.xsd, batch: true}]", Inputs: []string{rows},
			Fails: true, Says: "in.txt:1:1: error: the field For needs Region",
		},
		"one mark, however many messages": {
			Config: "send: [{batch: true, bom: true}]", Inputs: []string{"<a/><b/>"},
			Stream: "\ufeff<a/>\n<b/>\n",
		},
		"a name that the encoding lacks": {
			Config: "send: [encoding: 1252]", Inputs: []string{"<東/>"},
			Fails: true, Says: "a reference cannot take its place",
		},
		"a mark that the encoding lacks": {Config: "send: [{encoding: 1252, bom: true}]", Fails: true, Says: "has no byte order mark"},
	}.Check(t)
}

func TestEachFileOfABatchHasItsOwnTotals(t *testing.T) {
	got := enginetest.Files(t, payments+"send: [{schema: Pay.xsd, trailer: Tail.xsd, batch: true, file: '%Region%.txt', "+
		"totals: [{field: //Count, in: trailer, count: messages}, {field: //Sum, in: trailer, sum: //Amount}]}]", rows, rows)
	want := map[string]string{
		"east.txt": "P,1,east,1\nP,3,east,4\nP,1,east,1\nP,3,east,4\nT,4,10\n",
		"west.txt": "P,2,west,2\nP,2,west,2\nT,2,4\n",
	}
	if diff := cmp.Diff(want, got.Files); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestFilesAreNumberedByTheirMessageUntilAStepChangesTheCount(t *testing.T) {
	const port = "send: [{filter: Region = 'east', schema: Pay.xsd, file: 'e%MessageNumber%'}, {filter: Region = 'west', schema: Pay.xsd, file: w}]"
	for steps, last := range map[string]string{"[]": "e000003", "[group: {max: 1}]": "e000002"} {
		want := map[string]string{"e000001": "P,1,east,1\n", "w": "P,2,west,2\n", last: "P,3,east,4\n"}
		if diff := cmp.Diff(want, enginetest.Files(t, payments+"steps: "+steps+"\n"+port, rows).Files); diff != "" {
			t.Error(steps, diff)
		}
	}
}
