package engine_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const (
	twoRegions   = "<Order><Line><Region>north</Region></Line><Line><Region>south</Region></Line></Order>"
	demoting     = "receive: {schema: Pay.xsd, header: Head.xsd}\n"
	otherHeader  = "H,Bolt,4111\n"
	emptySummary = `{"summary":{"read":0,"delivered":0,"suspended":0},"diagnostics":[]}`
)

// Each of these would give a wrong result. It fails, and passes as it used to once the entry that it offers is accepted.
func TestWhatMayBeWrongFailsUnlessAccepted(t *testing.T) {
	for name, c := range map[string]struct {
		config       string
		inputs       []string
		says, accept string
	}{
		"a set that selects several values":  {"steps: [set: {Region: //Region}]", []string{twoRegions}, `"north" and "south"`, ""},
		"a key that selects several values":  {"steps: [group: {by: {xpath: //Region}}]", []string{twoRegions}, "(//Region)[1]", ""},
		"a promotion with several values":    {"receive: {schema: Pay.xsd, whole: true}\nsend: [filter: Region]", []string{pay(one, two)}, `"east" and "west"`, "several-values:Region"},
		"a misspelt set":                     {bare + "steps: [set: {Total: /Pay/R/Amuont}]", []string{payments}, "no schema here has such a node", "nothing-selected:Total"},
		"a filter on what a group disputes":  {bare + "steps: [group: {}]\nsend: [filter: not(Region = 'west')]", []string{payments}, "do not all have the same", "several-values:Region"},
		"a key that a group disputes":        {bare + "steps: [group: {}, group: {by: Region}]", []string{payments}, "the key of this step needs Region", ""},
		"a header that a group disputes":     {demoting + "steps: [group: {}]\nsend: [{schema: Pay.xsd, header: Head.xsd}]", []string{header + payments, otherHeader + payments}, "the field Sender needs Sender", "several-values:Sender"},
		"a batch under another's header":     {demoting + "send: [{schema: Pay.xsd, header: Head.xsd, batch: true}]", []string{header + payments, otherHeader + payments}, `Sender is "****"`, "batch-conflict:Sender"},
		"a batch in another's envelope":      {bare + "send: [{envelope: Box.xsd, batch: true}]", []string{payments}, "%Region%", "batch-conflict:Region"},
		"a header with nothing to put in it": {bare + "steps: [set: {Sender: \"'A'\"}]\nsend: [{schema: Pay.xsd, header: Note.xsd}, {schema: Pay.xsd, header: Head.xsd}]", []string{payments}, "would be blank", "property-missing:Card"},
		"a map that writes nothing":          {bare + "steps: [map: nothing.xsl]", []string{payments}, "wrote nothing", "map-no-document:nothing.xsl"},
		"a map that writes stray text":       {bare + "steps: [map: stray.xsl]", []string{payments}, `method="text"`, "map-no-document:stray.xsl"},
		"a total that nothing vouches for":   {"send: [totals: [{field: /a/n, count: ../rwo}]]", []string{"<a><row/><n/></a>"}, "no schema to say", "total-path"},
		"totals that cannot be checked":      {"receive: {schema: Pay.xsd, trailer: Tail.xsd, recoverable: true, totals: [{field: //Count, in: trailer, count: messages}]}", []string{"P,1\n" + payments + "T,9,\n"}, "cannot be checked", "total-unchecked"},
		"JSON with a summary":                {"", []string{`{"summary":{"total":3}}`}, "neither XML nor", ""},
		"JSON with an empty summary":         {"", []string{`{"summary":{}}`}, "not that of a run", ""},
		"JSON with a body":                   {"", []string{`{"id":7,"body":"<p/>"}` + "\n" + emptySummary}, `unknown field "id"`, ""},
		"JSON with a status":                 {"", []string{`{"status":"suspended"}` + "\n" + emptySummary}, "has no body", ""},
		"a last message that cannot be told": {bare + "send: [{filter: BTS.LastInterchangeMessage}, {}]", []string{payments + strings.Repeat("\n", 200_000)}, "so much follows", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := enginetest.Stream(t, c.config, c.inputs...)
			enginetest.MustContain(t, got.Reports, c.says)
			if !got.Failed {
				t.Fatalf("delivered:\n%s", got.Stream)
			}
			if c.accept == "" {
				return
			}
			enginetest.MustContain(t, got.Reports, "--accept "+c.accept+"\n")
			if got := enginetest.Stream(t, "accept: ['"+c.accept+"']\n"+c.config, c.inputs...); got.Failed {
				t.Errorf("accepted, yet:\n%s", got.Reports)
			}
		})
	}
}

func TestWhatIsRightRaisesNoAlarm(t *testing.T) {
	sameRegion := strings.ReplaceAll(twoRegions, "south", "north")
	for name, c := range map[string]struct {
		config string
		inputs []string
		want   string
	}{
		"equal values are one":             {"steps: [set: {Region: //Region}]\nsend: [filter: Region = 'north']", []string{sameRegion}, sameRegion + "\n"},
		"BizTalk takes the first":          {"biztalk: true\nsteps: [set: {Region: //Region}]\nsend: [filter: Region = 'north']", []string{twoRegions}, twoRegions + "\n"},
		"nothing reads the several":        {"receive: {schema: Pay.xsd, whole: true}", []string{pay(one, two)}, pay(one, two)},
		"an optional node is absent":       {bare + "steps: [set: {Big: '/Pay/R[Amount > 9]/Id'}]\nsend: [{filter: not(Big), schema: Pay.xsd}]", []string{payments}, payments},
		"a group for each header":          {headed + "steps: [group: {}]\nsend: [{schema: Pay.xsd}]", []string{header + payments, otherHeader + payments, header + payments}, header + payments + payments + otherHeader + payments},
		"a header that is not put back":    {headed + "steps: [group: {}]", []string{header + "P,1,east,1.10\n", otherHeader + "P,2,west,2.20\n"}, pay(one, two)},
		"a number compares as its type":    {"receive: {schema: Typed.xsd}\nsend: [{filter: Size = '7' and Open = 'true', schema: Typed.xsd}]", []string{"Y,007,1,2024-01-05T10:00:00\n"}, "Y,007,1,2024-01-05T10:00:00\n"},
		"a time with no zone stays":        {"clock: 2024-01-05T12:00:00-05:00\nreceive: {schema: Typed.xsd}\nsend: [{schema: Typed.xsd, header: When.xsd}]", []string{"Y,1,1,2024-01-05T10:00:00\n"}, "W,2024-01-05T10:00:00\nY,1,1,2024-01-05T10:00:00\n"},
		"BizTalk takes it for local":       {"biztalk: true\nclock: 2024-01-05T12:00:00-05:00\nreceive: {schema: Typed.xsd}\nsend: [{schema: Typed.xsd, header: When.xsd}]", []string{"Y,1,1,2024-01-05T10:00:00\n"}, "W,2024-01-05T15:00:00.0000000Z\nY,1,1,2024-01-05T10:00:00\n"},
		"text in its map's encoding":       {"steps: [map: latin.xsl]\nsend: [batch: true]", []string{"<a>é</a><a>ü</a>"}, "\xe9\n\xfc\n"},
		"a port's encoding comes first":    {"steps: [map: latin.xsl]\nsend: [encoding: utf-8]", []string{"<a>é</a>"}, "é"},
		"the header's code page serves":    {bare + "send: [{schema: Pay.xsd, header: Ansi.xsd}]", []string{"P,1,é,1\n"}, "A,\nP,1,\xe9,1\n"},
		"bytes pass through":               {"receive: {format: bytes}\nsend: [{filter: BTS.InterchangeSequenceNumber = 1}]", []string{"\xff\xfe\x00<\r"}, "\xff\xfe\x00<\r"},
		"a set reaches the header":         {bare + "steps: [set: {Sender: \"'Acme'\"}]\nsend: [{schema: Pay.xsd, header: Note.xsd, batch: true}]", []string{payments}, "N,,Acme\n" + payments},
		"a port promotes for its envelope": {"send: [{schema: Pay.xsd, envelope: Box.xsd, promote: true}]", []string{pay(one)}, "<Box><For>east</For><In><Pay>" + one + "</Pay></In></Box>\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got := enginetest.Stream(t, c.config, c.inputs...)
			if got.Stream != c.want || got.Reports != "" {
				t.Errorf("%s%s", got.Reports, cmp.Diff(c.want, got.Stream))
			}
		})
	}
}

func TestAMisspeltTotalIsRefusedAtLoad(t *testing.T) {
	for _, total := range []string{"{field: //Sum, in: trailer, sum: /*/R/Amuont}", "{field: /*/R/Id, sum: ../Amuont}"} {
		enginetest.MustContain(t, enginetest.Refusal(t, bare+"send: [{schema: Pay.xsd, trailer: Tail.xsd, totals: ["+total+"]}]"), "debatch.yaml:2", "Amuont", "did you mean Amount?")
	}
}

func TestStaticFieldsCountInInputOrder(t *testing.T) {
	const count = 20_000 // several windows
	got := enginetest.Stream(t, "steps: [map: counter.xsl, map: counter.xsl]", strings.Repeat("<padded-to-fill-windows/>\n", count))
	if want := "<n>2</n>\n<n>4</n>\n"; !strings.HasPrefix(got.Stream, want) || !strings.HasSuffix(got.Stream, "<n>39998</n>\n<n>40000</n>\n") {
		t.Errorf("%s%.40s", got.Reports, got.Stream)
	}
}

func TestAnEarlierSuspensionStaysOneAndCostsNoOther(t *testing.T) {
	got := enginetest.Files(t, "", `{"seq":1,"status":"suspended","body":"P,1"}`+"\n"+`{"seq":2,"status":"delivered","body":"<a/>"}`+"\n"+emptySummary)
	if got.Failed || got.Delivered != 1 || got.Suspended != 1 {
		t.Errorf("got %+v", got.Summary)
	}
	enginetest.MustContain(t, got.Files["suspended/in.000001.txt"], `"body":"P,1"`)
}

func TestWhatFailsAfterAGroupIsItsOriginalBytes(t *testing.T) {
	const receive = "receive: {schema: Pay.xsd, header: Head.xsd, recoverable: true}\n"
	for name, c := range map[string]struct{ steps, body string }{
		"merged":   {"steps: [group: {by: Region}]\nsend: [filter: Region = 'east']", "P,2,west,2.20\n"},
		"separate": {"steps: [group: {separate: true}, map: fussy.xsl]", "P,2,west,2.20\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got := enginetest.Files(t, receive+c.steps, header+payments)
			if file := got.Files["suspended/in.000002.txt"]; file != header+c.body || got.Suspended != 1 {
				t.Errorf("got %+v and %q", got.Summary, got.Files)
			}
			for m, err := range enginetest.Load(t, receive+c.steps).Run(t.Context(), enginetest.Input(header+payments)) {
				if err != nil {
					t.Fatal(err)
				}
				if m.Suspended && string(m.Body) != c.body {
					t.Errorf("the body is %q", m.Body)
				}
			}
		})
	}
}

func TestAValueMadeFromASensitiveOneIsSensitive(t *testing.T) {
	p := enginetest.Load(t, "receive: {schema: Head.xsd}\nsteps: [set: {Bin: 'substring(//Card, 1, 3)', From: //Sender}]")
	for m, err := range p.Run(t.Context(), enginetest.Input(header)) {
		if err != nil {
			t.Fatal(err)
		}
		sensitive := map[string]bool{}
		for _, property := range m.Properties {
			sensitive[property.Name] = property.Sensitive
		}
		if !sensitive["Bin"] || sensitive["From"] {
			t.Errorf("got %v", sensitive)
		}
	}
}
