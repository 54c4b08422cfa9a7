package inspect

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/samples"
)

// sectioned is a sample, perhaps with another configuration.
type sectioned struct {
	name     string
	pipeline *Pipeline
	input    Input
}

func (s sectioned) GoString() string { return s.name }

// scripted returns a stylesheet that gives each message an attribute from a script's method Next.
func scripted(code string) []byte {
	return []byte(`<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:ms="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s">
		<ms:script language="C#" implements-prefix="s"><![CDATA[` + code + `]]></ms:script>
		<xsl:template match="/*"><xsl:copy><n><xsl:value-of select="s:Next(string(.))"/></n><xsl:copy-of select="*"/></xsl:copy></xsl:template>
	</xsl:stylesheet>`)
}

// spanningFiles are the maps of spanningSteps.
var spanningFiles = map[string][]byte{
	"count.xsl": scripted(`static int count; public int Next(string s) { return ++count; }`),
	"seen.xsl": scripted(`static System.Collections.Hashtable seen = new System.Collections.Hashtable(); static Random dice = new Random();
		public string Next(string s) { seen[s] = seen.ContainsKey(s) ? (int)seen[s] + 1 : 1; return seen[s] + "/" + dice.Next(100); }`),
	// An enumerator cannot be copied.
	"turns.xsl": scripted(`static System.Collections.IEnumerator turns = new System.Collections.ArrayList(new int[] {1, 2, 3, 4, 5, 6, 7}).GetEnumerator();
		public string Next(string s) { return turns.MoveNext() ? turns.Current.ToString() : "none"; }`),
}

// spanningSteps are steps at which what becomes of a message depends on those before it.
func spanningSteps() []string {
	const (
		byLength = "by: {xpath: 'string-length(.) mod 3'}"
		mark     = "set: {Odd: 'string-length(.) mod 2'}"
		some     = "{group: {" + byLength + ", max: 2}, when: Odd = 1}"
	)
	return []string{
		"[group: {" + byLength + ", max: 5}]",
		"[group: {" + byLength + ", separate: true}]\nsend: [{batch: true}, {}]",
		"[" + mark + ", " + some + "]",
		"[" + mark + ", " + some + "]\nsend: [{batch: true}, {}]",
		"[" + mark + ", {group: {" + byLength + "}, when: Odd = 1}]",
		"[group: {" + byLength + ", max: 3}, group: {max: 2}]",
		"[group: {" + byLength + ", separate: true}, " + mark + ", " + some + ", map: count.xsl]\nsend: [{}]",
		"[" + mark + ", " + some + ", group: {" + byLength + ", max: 4, separate: true}]\nsend: [{batch: true}]",
		"[" + mark + ", " + some + ", map: count.xsl]",
		"[" + mark + ", " + some + ", map: count.xsl, group: {max: 3}]",
		"[group: {max: 5}, split: {xpath: /*/*}, " + mark + ", {group: {max: 2, separate: true}, when: Odd = 1}, map: count.xsl]",
		"[map: count.xsl]",
		"[map: seen.xsl]\nsend: [{batch: true}, {}]",
		"[map: turns.xsl, group: {max: 2}, map: seen.xsl]",
	}
}

// withFiles is a folder with some more files.
type withFiles struct {
	fs.FS
	more map[string][]byte
}

func (w withFiles) Open(name string) (fs.File, error) {
	if data, isAdded := w.more[name]; isAdded {
		return fstest.MapFS{name: {Data: data}}.Open(name)
	}
	return w.FS.Open(name)
}

// sectionedSamples returns each as it is, with no steps and no ports, with files of several kinds, and with steps that span messages.
func sectionedSamples() (all []sectioned) {
	for _, sample := range samples.List() {
		folder, _ := fs.Sub(samples.FS, sample.Name)
		config, _ := fs.ReadFile(folder, ConfigName)
		bare, _, _ := strings.Cut(string(config), "\nsend:")
		bare, _, _ = strings.Cut(bare, "\nsteps:")
		apart := bare + "\nsend: [{file: '%MessageID%.xml', encoding: utf-16}, {batch: true}]"
		numbered := bare + "\nsend: [{file: same.xml}, {}, {batch: true, encoding: utf-16, file: '%BTS.InterchangeSequenceNumber%.xml'}]"
		texts := slices.Compact([]string{string(config), bare, apart, numbered})
		for _, steps := range spanningSteps() {
			texts = append(texts, bare+"\nsteps: "+steps)
		}
		for _, text := range texts {
			p := Open(withFiles{folder, spanningFiles}).Load([]byte(text))
			if p.plan == nil {
				continue
			}
			p.plan = p.plan.Repeatable(func() time.Time { return time.Unix(1e9, 0) }, 1)
			data, _ := fs.ReadFile(folder, p.InputName())
			all = append(all, sectioned{sample.Name + "\n" + text, p, Input{Name: p.InputName(), Data: data, RoundTrip: true}})
		}
	}
	return all
}

// multiPartSample has a map that takes every two messages as its parts.
func multiPartSample() sectioned {
	folder, _ := fs.Sub(samples.FS, "energy-convoy")
	p := Open(folder).Load([]byte("receive: {xpath: /*/*, recoverable: true}\nsteps: [map: AddReading.btm]\nsend: [{batch: true}, {}]"))
	p.plan = p.plan.Repeatable(func() time.Time { return time.Unix(1e9, 0) }, 1)
	data := []byte("<all>")
	for n := range 7 {
		data = fmt.Appendf(data, `<s:Statement xmlns:s="urn:example:statement"><Supplier>%d</Supplier></s:Statement>`, n)
		data = fmt.Appendf(data, `<r:Reading xmlns:r="urn:example:reading"><Meter>%d</Meter><Usage>1</Usage></r:Reading>`, n)
	}
	return sectioned{"multi-part", p, Input{Name: "in.xml", Data: append(data, "</all>"...)}}
}

// lengthened repeats the messages of a sample, and may spoil some of them.
func (s sectioned) lengthened(t *rapid.T) Input {
	run := s.pipeline.Run(s.input)
	run.Do(nil)
	var messages []Span
	for row := range run.Stages[0].Len() {
		if outline := run.Stages[0].Row(row); outline.Role == "" {
			messages = append(messages, outline.Source)
		}
	}
	input := s.input
	if len(messages) < 2 {
		return input
	}
	encoding := s.pipeline.Encoding(input.Data)
	bom, text := Decode(encoding, input.Data)
	start, end := messages[0].Start, messages[len(messages)-1].Start
	body := strings.Repeat(text[start:end], rapid.IntRange(1, 8).Draw(t, "repeats"))
	if rapid.Bool().Draw(t, "is spoilt") {
		body = strings.Replace(body, rapid.SampledFrom([]string{",", "0", "1", "<"}).Draw(t, "lost"), "x", rapid.SampledFrom([]int{1, 1, 20}).Draw(t, "spoilings"))
	}
	input.Data = encoding.Restore(slices.Clone(bom), text[:start]+body+text[end:])
	return input
}

// allOf describes everything that a page can learn of a run. It asks for the rows from the last to the first.
func allOf(r *Run) (facts []string) {
	note := func(values ...any) { facts = append(facts, fmt.Sprintf("%+v", values)) }
	note(r.Summary.Read, r.Summary.Delivered, r.Summary.Suspended, r.Summary.Failed)
	for _, stage := range r.Stages {
		for row := range stage.Len() {
			r.ListProblemsNear(stage, row)
		}
	}
	for _, p := range r.Problems {
		note(p.Code, p.Message, p.Location, p.Stage, p.Row)
	}
	// Those that are listed late come last.
	slices.Sort(facts)
	note(r.Unlisted)
	for _, stage := range r.Stages {
		note(stage.ID(), stage.Len(), stage.Messages, stage.Failed)
		for row := stage.Len() - 1; row >= 0; row-- {
			m := stage.Message(row)
			if m.Group == nil {
				note(m.Properties)
			}
			note(m.Row, string(m.Body()), r.IsSuspended(m.Seq), nameOf(stage.OutputOf(row)), stage.headerOf(row))
			note(stage.Preview(row))
			for _, n := range m.Nodes {
				note(n.Name, n.Value, n.Source)
			}
			for _, other := range r.Stages {
				note(stage.RowsAt(row, other))
			}
			if stage.Kind() == ReceiveKind {
				note(stage.RowAfter(m.Source.Start), stage.RowAfter(m.Source.End))
			}
			if row%5 == 0 && len(m.Nodes) > 0 {
				note(r.PathOf(Place{Stage: stage.ID(), Row: row, Node: len(m.Nodes) - 1}, -1).Ties)
			}
		}
	}
	var outputs []*Output
	for index := range r.Files() {
		outputs = append(outputs, r.File(index))
		note(r.IndexOf(r.File(index)) == index)
	}
	slices.SortStableFunc(outputs, func(a, b *Output) int { return a.Stage.plan.Index - b.Stage.plan.Index })
	if trip := r.RoundTrip; trip != nil && !r.Summary.Failed {
		for !trip.IsDone {
			trip.Continue()
		}
		note(fmt.Sprint(trip.Difference), trip.Problem == nil)
		outputs = append(outputs, &trip.Output)
	}
	for _, o := range outputs {
		note(o.Name, o.Size(), string(bytesOf(o)))
		for _, piece := range o.PiecesIn(o.PiecesSpan()) {
			note(piece, o.Spans(piece))
			note(o.PieceOf(piece.Row))
		}
	}
	note(r.Rejected())
	return facts
}

func nameOf(o *Output) string {
	if o == nil {
		return "no output"
	}
	return o.Name
}

func bytesOf(o *Output) []byte {
	if o.IsHeld() {
		return o.Data
	}
	var data bytes.Buffer
	for data.Len() < o.Size() {
		data.Write(o.StretchWhere(func(before Extent) bool { return int(before.Bytes) <= data.Len() }).Data)
	}
	return data.Bytes()
}

// runWith returns a run that has been read while it went on, as a page does.
func runWith(p *Pipeline, input Input, sizes sizes) *Run {
	run := p.Run(input)
	run.sizes = sizes
	run.Do(func() error {
		for _, stage := range run.Stages {
			if stage.Len() > 0 {
				stage.Message(stage.Len() - 1)
			}
		}
		return nil
	})
	return run
}

func TestDetailWorkedOutLaterIsThatOfAFullRun(t *testing.T) {
	all, multiPart, briefRuns := sectionedSamples(), multiPartSample(), 0
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.OneOf(rapid.SampledFrom(all), rapid.SampledFrom(all), rapid.Just(multiPart)).Draw(t, "sample")
		input := sample.lengthened(t)
		section := rapid.IntRange(100, 1500).Draw(t, "section size")

		full := runWith(sample.pipeline, input, sizes{section: section, briefFrom: math.MaxInt64})
		input.SavesMemory = rapid.Bool().Draw(t, "saves memory")
		brief := runWith(sample.pipeline, input, sizes{
			section: section, listed: rapid.IntRange(1, 4).Draw(t, "listed"),
			stretch: int64(rapid.IntRange(1, 3000).Draw(t, "stretch size")), growing: rapid.IntRange(0, 3).Draw(t, "growing batches"),
			portions: rapid.IntRange(1, 1000).Draw(t, "size of portions"), staticShare: rapid.IntRange(0, 4).Draw(t, "share of statics"),
		})
		if brief.isBrief {
			briefRuns++
		}
		if diff := cmp.Diff(allOf(full), allOf(brief)); diff != "" {
			t.Fatalf("-full +brief:\n%s", diff)
		}
	})
	if briefRuns == 0 {
		t.Error("no run was brief")
	}
}

func TestEveryKindOfStepRunsBriefly(t *testing.T) {
	data := []byte("<all>")
	for n := range maxFollowed {
		data = fmt.Appendf(data, "<a><b>%d</b></a>", n*n%1013)
	}
	input := Input{Name: "in.xml", Data: append(data, "</all>"...), SavesMemory: true}
	all := []sectioned{multiPartSample()}
	all[0].input.SavesMemory = true
	for _, steps := range spanningSteps() {
		p := Open(withFiles{fstest.MapFS{}, spanningFiles}).Load([]byte("receive: {xpath: /*/*}\nsteps: " + steps))
		if len(p.Problems) > 0 {
			t.Fatalf("%s does not load: %v", steps, p.Problems)
		}
		p.plan = p.plan.Repeatable(func() time.Time { return time.Unix(1e9, 0) }, 1)
		all = append(all, sectioned{steps, p, input})
	}
	for _, sample := range all {
		full := runWith(sample.pipeline, sample.input, sizes{section: 200, briefFrom: math.MaxInt64})
		brief := runWith(sample.pipeline, sample.input, sizes{section: 200, listed: 1, stretch: 500, growing: 2, portions: 250, staticShare: 1})
		if !brief.isBrief || brief.Summary.Delivered == 0 || len(brief.Problems) > 0 {
			t.Fatalf("%s gave %+v and the problems %v", sample.name, brief.Summary, brief.Problems)
		}
		if diff := cmp.Diff(allOf(full), allOf(brief)); diff != "" {
			t.Errorf("%s: -full +brief:\n%s", sample.name, diff)
		}
	}
}

func TestLongGroupsAmongPassingMessagesHaveTheirPlaces(t *testing.T) {
	p := Open(fstest.MapFS{}).Load([]byte("receive: {xpath: /*/*}\nsteps: [set: {Kind: name(/*)}, {group: {max: 100}, when: Kind = 'a'}]"))
	pair := "<a><x>" + strings.Repeat("long", 250) + "</x></a><b/>"
	input := Input{Name: "in.xml", Data: []byte("<all>" + strings.Repeat(pair, 350) + "</all>"), SavesMemory: true}
	full := runWith(p, input, sizes{briefFrom: math.MaxInt64}).File(0)
	run := runWith(p, input, sizes{listed: 1, portions: 1000})
	brief := run.File(0)
	if !slices.ContainsFunc(run.index.sections, func(s section) bool { return s.isCutShort && s.window != nil }) {
		t.Fatal("no long group left in the midst of a window")
	}
	if !bytes.Equal(bytesOf(brief), full.Data) {
		t.Error("the outputs differ")
	}
	if diff := cmp.Diff(full.PiecesIn(full.PiecesSpan()), brief.PiecesIn(brief.PiecesSpan())); diff != "" {
		t.Errorf("-full +brief:\n%s", diff)
	}
}

func TestGroupThatLeavesAmongPassingMessagesIsFoundInItsFile(t *testing.T) {
	p := Open(fstest.MapFS{}).Load([]byte("receive: {xpath: /*/*}\nsteps: [set: {Kind: name(/*)}, {group: {max: 2}, when: Kind = 'a'}]\nsend: [{}, {batch: true}]"))
	run := p.Run(Input{Name: "in.xml", Data: []byte("<all><a><x/></a><a><y/></a><b/><c/><d/></all>")})
	run.Do(nil)
	for _, port := range run.Stages[3:] {
		for row := range port.Len() {
			output := port.OutputOf(row)
			if output == nil {
				t.Fatalf("row %d is in no file", row)
			}
			piece, _ := output.PieceOf(row)
			if written, want := output.Text()[piece.Span.Start:piece.Span.End]+"\n", string(port.Message(row).Body()); written != want {
				t.Errorf("row %d is placed at %q, and is %q", row, written, want)
			}
		}
	}
}

func TestGroupsThatAreLookedAtDuringTheRunAreWhole(t *testing.T) {
	p := Open(fstest.MapFS{}).Load([]byte("receive: {xpath: /*/*}\nsteps: [group: {by: {xpath: /a}}]\nsend: [{}]"))
	var data []byte
	for key := range 2000 {
		data = fmt.Appendf(data, "<a><b>%d</b></a>", key)
	}
	input := Input{Name: "in.xml", Data: fmt.Appendf(nil, "<all>%s</all>", data), SavesMemory: true}
	run := runWith(p, input, sizes{section: 1000, listed: 1, portions: 1 << 20})
	if !run.isBrief || run.Files() != 2000 {
		t.Fatalf("there are %d outputs, and the problems %v", run.Files(), run.Problems)
	}
	for row := range run.Files() {
		if body := run.Stages[1].Message(row).Body(); !bytes.Contains(body, fmt.Appendf(nil, ">%d<", row)) {
			t.Fatalf("group %d is %q", row, body)
		}
	}
}

func TestDetailHasTheTimesAndGUIDsOfItsRun(t *testing.T) {
	const stamps = `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:ms="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s">
		<ms:script language="C#" implements-prefix="s">public string Stamp() { return DateTime.Now.ToString("s") + Guid.NewGuid(); }</ms:script>
		<xsl:template match="/"><b><xsl:value-of select="s:Stamp()"/></b></xsl:template>
	</xsl:stylesheet>`
	p := Open(fstest.MapFS{"map.xsl": {Data: []byte(stamps)}}).Load([]byte("receive: {xpath: /*/*}\nsteps: [map: map.xsl]\nsend: [{}]"))
	now := time.Unix(1e9, 0)
	p.plan = p.plan.Repeatable(func() time.Time {
		now = now.Add(time.Minute)
		return now
	}, 1)
	run := runWith(p, Input{Name: "in.xml", Data: []byte("<all>" + strings.Repeat("<a/>", 200) + "</all>")}, sizes{section: 100, listed: 1})
	if !run.isBrief || len(run.Outputs) != 200 {
		t.Fatalf("there are %d outputs, and the problems %v", len(run.Outputs), run.Problems)
	}
	stamped := map[string]bool{}
	for row, output := range run.Outputs {
		_, values := run.Stages[1].Preview(row)
		stamped[values[0]] = true
		if !strings.Contains(output.Text(), values[0]) {
			t.Errorf("row %d shows %s, and was written as %s", row, values[0], output.Data)
		}
	}
	if len(stamped) != len(run.Outputs) {
		t.Errorf("only %d stamps differ", len(stamped))
	}
}

func TestStaticFieldsSeeAGroupBeforeTheMessagesThatPassItLater(t *testing.T) {
	const (
		steps = "set: {Kind: name(/*)}, {group: {max: 2}, when: Kind = 'a'}, map: count.xsl]"
		turns = 100
	)
	data := []byte("<all>" + strings.Repeat("<a><x/></a><a><x/></a><b/>", turns) + "</all>")
	for _, config := range []string{
		"receive: {xpath: /*/*}\nsteps: [",
		"receive: {xpath: /*/*}\nsteps: [group: {separate: true}, ",
		"receive: {xpath: /*}\nsteps: [split: {xpath: /*/*}, ",
	} {
		p := Open(withFiles{fstest.MapFS{}, spanningFiles}).Load([]byte(config + steps))
		if len(p.Problems) > 0 {
			t.Fatalf("%s does not load: %v", config, p.Problems)
		}
		var plain bytes.Buffer
		p.plan.Run(t.Context(), outcome.Sink{Stream: &plain}, pipeline.Input{Name: "in.xml", Reader: bytes.NewReader(data)})
		lines := slices.Collect(strings.Lines(plain.String()))
		if len(lines) != 2*turns {
			t.Fatalf("%s gave %d messages", config, len(lines))
		}
		for i, line := range lines {
			if !strings.Contains(line, fmt.Sprintf(">%d</n>", i+1)) {
				t.Fatalf("%s: message %d is %s", config, i+1, line)
			}
		}
		brief := runWith(p, Input{Name: "in.xml", Data: data, SavesMemory: true}, sizes{section: 500, listed: 1, portions: 1000, staticShare: 1})
		if !bytes.Equal(bytesOf(brief.File(0)), plain.Bytes()) {
			t.Errorf("%s: the output differs when the run is observed", config)
		}
	}
}
