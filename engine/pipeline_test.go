package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

const (
	payments = "P,1,east,1.10\nP,2,west,2.20\nP,3,east,3\n"
	header   = "H,Acme,4111\n"
	bare     = "receive: {schema: Pay.xsd}\n"
	headed   = "receive: {schema: Pay.xsd, header: Head.xsd, preserveHeader: true}\n"
	totals   = "totals: [{field: //Count, in: trailer, count: lines}, {field: //Sum, in: trailer, sum: //Amount}], filler: {char: '9', width: 3, block: 4}"
	one      = "<R><Id>1</Id><Region>east</Region><Amount>1.10</Amount></R>"
	two      = "<R><Id>2</Id><Region>west</Region><Amount>2.20</Amount></R>"
	three    = "<R><Id>3</Id><Region>east</Region><Amount>3</Amount></R>"
)

func pay(rows ...string) string { return "<Pay>" + strings.Join(rows, "") + "</Pay>\n" }

func TestPipelines(t *testing.T) {
	for name, c := range map[string]struct{ config, input, want string }{
		"split":                  {bare, payments, pay(one) + pay(two) + pay(three)},
		"group by property":      {bare + "steps: [group: {by: Region}]", payments, pay(one, three) + pay(two)},
		"group by XPath":         {bare + "steps: [group: {by: {xpath: '//Amount > 2'}}]", payments, pay(one) + pay(two, three)},
		"group by size":          {bare + "steps: [group: {max: 2}]", payments, pay(one, two) + pay(three)},
		"a full group waits":     {bare + "steps: [group: {by: Region, max: 2}]", "P,2,west,2.20\nP,1,east,1.10\nP,3,east,3\n", pay(two) + pay(one, three)},
		"group, then split":      {bare + "steps: [group: {by: Region}, split: {xpath: /*/R}]", payments, one + "\n" + three + "\n" + two + "\n"},
		"kept separate":          {bare + "steps: [group: {by: Region, separate: true}]\nsend: [{schema: Pay.xsd, batch: true}]", payments, "P,1,east,1.10\nP,3,east,3\nP,2,west,2.20\n"},
		"groups of groups":       {bare + "steps: [group: {by: Region}, group: {}]", payments, pay(one, three, two)},
		"group in an envelope":   {bare + "steps: [group: {by: Region, envelope: Box.xsd}]", "P,2,west,2.20\n", "<Box><For>west</For><In><Pay>" + two + "</Pay></In></Box>\n"},
		"fold":                   {bare + "steps: [group: {by: Region, first: first.xsl, next: next.xsl}]", payments, `<Sum ids="1+3"/>` + "\n" + `<Sum ids="2"/>` + "\n"},
		"roots spelled apart":    {"steps: [group: {}]", `<a:r xmlns:a="urn:a"><x/></a:r><r xmlns="urn:a"><y/></r>`, `<a:r xmlns:a="urn:a"><x/><y xmlns="urn:a"/></a:r>` + "\n"},
		"when":                   {bare + "steps: [{map: first.xsl, when: Region = 'west'}]", payments, pay(one) + `<Sum ids="2"/>` + "\n" + pay(three)},
		"preserved header":       {headed + "send: [{schema: Pay.xsd, batch: true}]", header + payments, header + payments},
		"header on each":         {headed + "send: [{schema: Pay.xsd}]", header + "P,1,a,1\nP,2,b,2\n", header + "P,1,a,1\n" + header + "P,2,b,2\n"},
		"demotion":               {"receive: {schema: Pay.xsd, header: Head.xsd}\nsteps: [map: note.xsl]\nsend: [{schema: Note.xsd, header: Head.xsd}]", header + "P,7,a,1\n", header + "N,7,Acme\n"},
		"routing sees a set":     {bare + "steps: [set: {Region: \"'north'\"}]\nsend: [{filter: Region = 'north', schema: Pay.xsd}]", payments, payments},
		"batches do not mix":     {bare + "send: [{filter: Region = 'east', schema: Pay.xsd, batch: true}, {schema: Pay.xsd, batch: true}]", payments, "P,1,east,1.10\nP,3,east,3\n" + payments},
		"totals are computed":    {bare + "send: [{schema: Pay.xsd, trailer: Tail.xsd, batch: true, " + totals + "}]", payments + "P,4,x,0.1\n", payments + "P,4,x,0.1\nT,5,6.40\n999\n999\n999\n"},
		"totals are checked":     {"receive: {schema: Pay.xsd, trailer: Tail.xsd, " + totals + "}", "P,1,east,1.10\nT,02,1.1\n999\n999\n", pay(one)},
		"totals in the header":   {bare + "send: [{schema: Pay.xsd, header: Tail.xsd, batch: true, totals: [{field: //Count, in: header, count: messages}]}]", payments, "T,3,\n" + payments},
		"probing":                {"receive: {schema: [Note.xsd, Pay.xsd]}", "P,1,east,1.10\n", pay(one)},
		"separator":              {"receive: {schema: Pay.xsd, header: Head.xsd, separator: '^-+$'}", header + "--\nP,1,east,1.10\n-\n\n---\nP,2,west,2.20", pay(one) + pay(two)},
		"XML in a code page":     {"send: [{encoding: 1252}]", "<a>é東</a>", `<?xml version="1.0" encoding="windows-1252"?><a>` + "\xe9&#x6771;</a>\n"},
		"last of an interchange": {bare + "send: [{filter: BTS.LastInterchangeMessage, schema: Pay.xsd}, {filter: BTS.InterchangeSequenceNumber < 3}]", payments, pay(one) + pay(two) + "P,3,east,3\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := enginetest.Stream(t, c.config, c.input); got.Stream != c.want || got.Suspended > 0 {
				t.Errorf("%s%s", got.Reports, cmp.Diff(c.want, got.Stream))
			}
		})
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		config       string
		inputs, want []string
	}{
		"empty":             {bare, []string{"\ufeff"}, []string{"in.txt: error: the input is empty"}},
		"no group key":      {bare + "steps: [group: {by: Region}]", []string{"P,1,east,1\nP,2,,2\n"}, []string{"in.txt:2:1", "no Region to be grouped by"}},
		"different roots":   {"steps: [group: {}]", []string{`<a n="1"><x/></a>` + "\n" + `<a n="2"><x/></a>`}, []string{"in.txt:2:1", `a n="2"`, "envelope"}},
		"no subscriber":     {bare + "send: [{name: e, filter: Region = 'east'}]", []string{payments}, []string{"in.txt:2:1", "no subscriber", "port e: Region = 'east' fails, as Region is 'west'"}},
		"different headers": {headed + "send: [{schema: Pay.xsd, batch: true}]", []string{header + payments, "H,Other,1\n" + payments}, []string{"preserved header differs"}},
		"wrong type":        {bare + "send: [{schema: Note.xsd}]", []string{payments}, []string{"the message is Pay", "expected Note"}},
		"map fails":         {bare + "steps: [map: fussy.xsl]", []string{payments}, []string{"fussy.xsl:1:", "not two", "input: in.txt:2, message 2"}},
		"split finds none":  {bare + "steps: [split: {xpath: /Pay/Row}]", []string{payments}, []string{"selects nothing"}},
		"long property":     {bare, []string{"P,1," + strings.Repeat("é", 257) + ",1\n"}, []string{"in.txt:1:5", "Region has 257 characters"}},
		"wrong total":       {"receive: {schema: Pay.xsd, trailer: Tail.xsd, " + totals + "}", []string{payments + "T,4,6.31\n"}, []string{"in.txt:4:5", `Sum is "6.31", but the sum of //Amount is 6.30`}},
		"missing filler":    {"receive: {schema: Pay.xsd, trailer: Tail.xsd, " + totals + "}", []string{"P,1,a,1\nT,2,1\n999\n"}, []string{"1 filler lines", "needs 2"}},
		"unknown format":    {"receive: {schema: [Note.xsd, Pay.xsd]}", []string{"X,1\n"}, []string{"none of the 2 disassemblers", "tried: Note.xsd"}},
		"cut JSON lines":    {"", []string{`{"seq":1,"status":"delivered","body":"<a/>"}` + "\n"}, []string{"without their summary line"}},
		"failed upstream":   {"", []string{"<a/>\n<?debatch failed?>\n"}, []string{"in.txt:2:1"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := enginetest.Stream(t, c.config, c.inputs...)
			if enginetest.MustContain(t, got.Reports, c.want...); !got.Failed || got.Delivered != 0 {
				t.Errorf("got %+v", got.Summary)
			}
			if !strings.Contains(c.config, "send: [{schema") && !strings.HasSuffix(got.Stream, "<?debatch failed?>\n") {
				t.Errorf("the stream looks whole:\n%s", got.Stream)
			}
		})
	}
}

func TestWrongConfigurationIsRefusedAtItsLine(t *testing.T) {
	for config, want := range map[string][]string{
		"receive:\n  schema: Pey.xsd":                      {"debatch.yaml:2:11", "Pay.xsd"},
		bare + "steps:\n  - group: {by: Regoin}":           {"debatch.yaml:3:17", "did you mean Region?"},
		bare + "steps:\n  - {map: note.xsl, set: {A: b}}":  {"debatch.yaml:3:5", "exactly one of"},
		bare + "send:\n  - file: ../x.txt":                 {"debatch.yaml:3:11", "inside the output folder"},
		headed + "send:\n  - file: '%Card%'":               {"sensitive"},
		bare + "send: [{name: a}, {name: a}]":              {"two ports are named a"},
		"receive: {header: Head.xsd}":                      {"need a flat-file schema"},
		"receive: {schema: Properties.xsd}":                {"describes no message"},
		"receive: {schema: ../Pay.xsd}":                    {"debatch.yaml:1:19"},
		"clock: today\nsteps: [map: none.xsl, use: Go]":    {"clock must be", "none.xsl", "no custom step named Go"},
		bare + "send: [{totals: [{field: a, sum: 'b['}]}]": {"debatch.yaml:2:18"},
	} {
		_, err := engine.Load(enginetest.Workspace(config), ".", engine.Options{})
		var text string
		for _, d := range engine.Diagnostics(err) {
			text += d.Render()
		}
		enginetest.MustContain(t, text, want...)
	}
}

func TestRecoverableCostsOnlyTheBadMessage(t *testing.T) {
	const receive = "receive: {schema: Pay.xsd, header: Head.xsd, trailer: Tail.xsd, recoverable: true, validate: true}\n"
	const port, trailer = "{name: p, schema: Pay.xsd, batch: true", "T,3,6\n"
	for name, c := range map[string]struct{ config, bad string }{
		"parse":    {"send: [" + port + "}]", "P,2\n"},
		"encoding": {"send: [" + port + "}]", "P,2,Z\xfcrich,1\n"},
		"validate": {"send: [" + port + "}]", "P,2,west,two\n"},
		"map":      {"steps: [map: fussy.xsl]\nsend: [" + port + "}]", "P,2,west,2\n"},
		"route":    {"send: [" + port + ", filter: Region = 'east'}]", "P,2,west,2\n"},
		"assemble": {"send: [" + port + "}, {name: q, filter: Region != 'east', schema: Pay.xsd, encoding: 1252}]", "P,2,東,2\n"},
		"group":    {"steps: [group: {by: {xpath: //Id}}, map: fussy.xsl]\nsend: [" + port + "}]", "P,2,west,2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got := enginetest.Files(t, receive+c.config, header+"P,1,east,1\n"+c.bad+"P,3,east,3\n"+trailer)
			want := map[string]string{"p.txt": "P,1,east,1\nP,3,east,3\n", "suspended/in.000002.txt": header + c.bad + trailer}
			if diff := cmp.Diff(want, got.Files); diff != "" || got.Read != 3 || got.Suspended != 1 {
				t.Errorf("%+v\n%s%s", got.Summary, got.Reports, diff)
			}
		})
	}
}

func TestAFailedPartCostsOnlyItself(t *testing.T) {
	got := enginetest.Files(t, "receive: {recoverable: true}\nsteps: [split: {xpath: /*/*}, map: fussy.xsl]", "<a><b><Id>1</Id></b><b><Id>2</Id></b></a>")
	want := map[string]string{"000001.xml": "<b><Id>1</Id></b>\n", "suspended/in.000001.part.xml": "<b><Id>2</Id></b>"}
	if diff := cmp.Diff(want, got.Files); diff != "" || got.Suspended != 1 {
		t.Errorf("%+v\n%s", got.Summary, diff)
	}
}

func TestFileNamesStayInsideAndApart(t *testing.T) {
	got := enginetest.Files(t, bare+"clock: 2024-05-01T09:30:00+05:30\nsend: [{file: '%Region%/%time.tz%-%SourceFileName%'}]",
		"P,1,..,1\nP,2,../../x,1\nP,3,A,1\nP,4,a,1\nP,5,CON,1\nP,6,Suspended,1\n")
	want := []string{"A/093000+530-in.txt", "_.._.._x/093000+530-in.txt", "_.._/093000+530-in.txt", "_CON/093000+530-in.txt", "_Suspended/093000+530-in.txt", "a/093000+530-in-2.txt"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(got.Files))); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestJSONCarriesPropertiesAndMasksSensitiveOnes(t *testing.T) {
	var lines bytes.Buffer
	if _, err := enginetest.Load(t, headed).Write(t.Context(), engine.Output{JSON: &lines}, enginetest.Input(header+"P,\"1\\\t,east,1\n")); err != nil {
		t.Fatal(err)
	}
	enginetest.MustContain(t, lines.String(), `<Id>\"1\\\u0009</Id>`, `{"name":"Sender","namespace":"urn:p","value":"Acme","promoted":true,"origin":"header"}`,
		`{"summary":{"read":1,"delivered":1,"suspended":0},"diagnostics":[]}`)
	if strings.Contains(lines.String(), "4111") {
		t.Errorf("the card shows:\n%s", &lines)
	}
	if got := enginetest.Stream(t, "steps: [map: note.xsl]\nsend: [{schema: Note.xsd}]", lines.String()); got.Stream != "N,\"1\\\t,Acme\n" {
		t.Errorf("%s%q", got.Reports, got.Stream)
	}
	enginetest.MustContain(t, enginetest.Stream(t, "send: [{schema: Pay.xsd, header: Head.xsd}]", lines.String()).Reports, "only masked")
	enginetest.MustContain(t, enginetest.Stream(t, headed, "H,4111\n").Reports, "    *,****␊")
}

func manyPayments(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "P,%d,r%d,%d.5\n", i+3, i%7, i)
		if i%997 == 0 {
			text.WriteString("P,bad\n")
		}
	}
	return text.String()
}

func TestResultIsTheSameOnOneCoreAndMany(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const config = "seed: 5\nreceive: {schema: Pay.xsd, recoverable: true}\nsteps: [group: {by: Region, max: 1000}]\nsend: [{file: '%MessageID%', filter: Region}, {}]"
	text := manyPayments(30_000)
	var outcomes []enginetest.Outcome
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		outcomes = append(outcomes, enginetest.Files(t, config, text))
	}
	if a, b := outcomes[0], outcomes[1]; !maps.Equal(a.Files, b.Files) || a.Reports != b.Reports || a.Delivered != 30_000 || b.Suspended != 31 {
		t.Errorf("one core gave %+v, and four %+v", a.Summary, b.Summary)
	}
}

func TestGroupsLargerThanMemorySpill(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	row := "P,1,%s," + strings.Repeat("7", 200) + "\n"
	got := enginetest.Stream(t, bare+"steps: [group: {by: Region}]", strings.Repeat(fmt.Sprintf(row+row, "a", "b"), 50_000))
	group := func(region string) string {
		return pay(strings.Repeat("<R><Id>1</Id><Region>"+region+"</Region><Amount>"+strings.Repeat("7", 200)+"</Amount></R>", 50_000))
	}
	if got.Stream != group("a")+group("b") {
		t.Errorf("got %d other bytes: %s", len(got.Stream), got.Reports)
	}
}

func TestRunYieldsMessagesThatOwnTheirBytes(t *testing.T) {
	var kept []engine.Message
	for m, err := range enginetest.Load(t, "receive: {schema: Pay.xsd, recoverable: true}").Run(t.Context(), enginetest.Input(manyPayments(30_000))) {
		if kept = append(kept, m); err != nil {
			t.Fatal(err)
		} else if len(kept) == 20_000 {
			break
		}
	}
	region, _ := kept[0].Property("Region")
	if string(kept[0].Body) != "<Pay><R><Id>3</Id><Region>r0</Region><Amount>0.5</Amount></R></Pay>" || region != "r0" || !kept[1].Suspended || string(kept[1].Body) != "P,bad\n" {
		t.Errorf("got %+v", kept[:2])
	}
}

func BenchmarkRun(b *testing.B) {
	p, text := enginetest.Load(b, "receive: {schema: Pay.xsd, recoverable: true}"), manyPayments(200_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for _, err := range p.Run(b.Context(), enginetest.Input(text)) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestWriteReturnsTheCallersOwnError(t *testing.T) {
	enough := errors.New("enough")
	if _, err := enginetest.Load(t, "").Write(t.Context(), engine.Output{Message: func(engine.Message) error { return enough }}, enginetest.Input("<a/>")); !errors.Is(err, enough) {
		t.Errorf("got %#v", err)
	}
}
