package group_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const payments = "receive: {schema: Pay.xsd}\n"

func TestWhatAGroupKeepsOfItsMessages(t *testing.T) {
	const annotated = "<?app open?><!--first--><a/><b/>"
	extra := map[string]string{
		"doctype.xsl": enginetest.Stylesheet("<r/>", `<xsl:output doctype-system="r.dtd"/>`),
	}
	enginetest.Cases{
		"kept separate, instructions stay": {
			Config: "steps: [group: {separate: true}]", Inputs: []string{annotated},
			Stream: enginetest.Lines("<?app open?><!--first--><a/>", "<b/>"),
		},
		"in an envelope, instructions stay": {
			Config: "steps: [group: {envelope: Box.xsd}]", Inputs: []string{annotated},
			Stream: "<Box><For/><In><?app open?><!--first--><a/><b/></In></Box>\n",
		},
		"a DOCTYPE is no part of an envelope": {
			Config: "steps: [map: doctype.xsl, group: {envelope: Box.xsd}]", Extra: extra, Inputs: []string{"<a/>"},
			Stream: "<Box><For/><In><r/></In></Box>\n",
		},
		"a root with only white space is empty": {
			Config: "steps: [group: {}]", Inputs: []string{"<a/><a> </a><a><b/></a>"},
			Stream: "<a> <b/></a>\n",
		},
		"a root with only text would run into the next": {
			Config: "steps: [group: {}]", Inputs: []string{"<a>1</a><a>2</a>"},
			Fails: true, Says: "holds only text",
		},
		"a member that fails is named": {
			Config: payments + "steps: [group: {separate: true}, map: fussy.xsl]", Inputs: []string{"P,1,east,1\nP,2,east,1\n"},
			Fails: true, Says: "this is about message 2",
		},
		"an empty field of the first message stays its own": {
			Config: payments + "steps: [group: {}]\nsend: [schema: Pay.xsd]", Inputs: []string{"P,1,,1\nP,2,east,1\n"},
			Stream: "P,1,,1\nP,2,east,1\n",
		},
		"a field of the whole group needs one value": {
			Config: payments + "steps: [group: {envelope: Box.xsd}]", Inputs: []string{"P,1,,1\nP,2,east,1\n"},
			Fails: true, Says: "the field For needs Region",
		},
	}.Check(t)
}

func TestWhichMessagesShareAGroup(t *testing.T) {
	const twoKeys = "steps: [set: {A: //@a, B: //@b}, group: {by: [A, B]}]"
	enginetest.Cases{
		"two keys do not run together": {
			Config: twoKeys, Inputs: []string{`<m><i a="1" b="23"/></m><m><i a="12" b="3"/></m><m><i a="1" b="23"/></m>`},
			Stream: enginetest.Lines(`<m><i a="1" b="23"/><i a="1" b="23"/></m>`, `<m><i a="12" b="3"/></m>`),
		},
		"each header that is put back has its own": {
			Config: "receive: {schema: Pay.xsd, header: Head.xsd, preserveHeader: true}\nsteps: [group: {}]\nsend: [schema: Pay.xsd]",
			Inputs: []string{"H,A,1\nP,1,e,1\n", "H,B,1\nP,2,e,1\n", "H,A,1\nP,3,e,1\n"},
			Stream: "H,A,1\nP,1,e,1\nP,3,e,1\nH,B,1\nP,2,e,1\n",
		},
		"max counts across windows and inputs": {
			Config: "steps: [group: {max: 3}]", Inputs: []string{strings.Repeat("<m><i/></m>", 20), strings.Repeat("<m><i/></m>", 11)},
			Stream: strings.Repeat("<m><i/><i/><i/></m>\n", 10) + "<m><i/></m>\n",
		},
	}.Check(t)
}

func TestMaxCutsARunOfMessagesWhereItIsReached(t *testing.T) {
	const rows = "P,1,a,1\nP,2,b,1\nP,3,a,1\nP,4,a,1\nP,5,a,1\nP,6,a,1\nP,7,c,1\nP,8,b,1\n"
	const port = "send: [{schema: Pay.xsd, file: '%MessageNumber%-%Region%'}]"
	want := map[string]string{"000001-a": "P,1,a,1\nP,3,a,1\n", "000002-b": "P,2,b,1\nP,8,b,1\n", "000003-a": "P,4,a,1\nP,5,a,1\n", "000004-a": "P,6,a,1\n", "000005-c": "P,7,c,1\n"}
	if diff := cmp.Diff(want, enginetest.Files(t, payments+"steps: [group: {by: Region, max: 2}]\n"+port, rows).Files); diff != "" {
		t.Error(diff)
	}
	enginetest.Cases{
		"each part agrees on its own properties": {
			Config: payments + "steps: [group: {max: 2}]\nsend: [{schema: Pay.xsd, filter: Region = 'a' or Region = 'b'}]",
			Inputs: []string{"P,1,a,1\nP,2,a,1\nP,3,b,1\nP,4,b,1\n"}, Stream: "P,1,a,1\nP,2,a,1\nP,3,b,1\nP,4,b,1\n",
		},
		"a message that passes by keeps its place": {
			Config: "steps: [set: {N: local-name(/*)}, {group: {max: 2}, when: N = 'm'}]",
			Inputs: []string{"<m><a/></m><x/><m><b/></m>"}, Stream: enginetest.Lines("<x/>", "<m><a/><b/></m>"),
		},
		"a later part is blamed on its own line": {
			Config: "steps: [group: {max: 2}, split: {xpath: /*/a}]",
			Inputs: []string{enginetest.Lines("<m><a/></m>", "<m><a/></m>", "<m><b/></m>")}, Fails: true, Says: "in.txt:3:1",
		},
	}.Check(t)
}

func TestThousandsOfGroupsKeepTheirMessagesInOrder(t *testing.T) {
	const keys = 6000
	var input, want strings.Builder
	for i := range 3 * keys {
		fmt.Fprintf(&input, `<m k="%d"><i>%d</i></m>`, i%keys, i)
	}
	for k := range keys {
		fmt.Fprintf(&want, `<m k="%d"><i>%d</i><i>%d</i><i>%d</i></m>`+"\n", k, k, k+keys, k+2*keys)
	}
	enginetest.Cases{
		"until the end": {Config: "steps: [group: {by: {xpath: /*/@k}}]", Inputs: []string{input.String()}, Stream: want.String()},
		"until max":     {Config: "steps: [set: {K: /*/@k}, group: {by: K, max: 3}]", Inputs: []string{input.String()}, Stream: want.String()},
	}.Check(t)
}

func TestASuspendedMemberGetsTheTrailerOfItsOwnInput(t *testing.T) {
	const config = "receive: {schema: Pay.xsd, trailer: Tail.xsd, recoverable: true}\nsteps: [group: {}]\nsend: [filter: Region = 'none']"
	first, second := "P,1,east,1\nT,1,1\n", "P,2,east,2\nT,1,2\n"
	want := map[string]string{"suspended/in.000001.txt": first, "suspended/in.000002.txt": second}
	if diff := cmp.Diff(want, enginetest.Files(t, config, first, second).Files); diff != "" {
		t.Error(diff)
	}
}
