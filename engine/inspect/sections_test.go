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

	"github.com/debatch/debatch/samples"
)

// sectioned is a sample, perhaps with another configuration.
type sectioned struct {
	name     string
	pipeline *Pipeline
	input    Input
}

func (s sectioned) GoString() string { return s.name }

// sectionedSamples returns each as it is, with no steps and no ports, with files of several kinds, and with groups.
func sectionedSamples() (all []sectioned) {
	for _, sample := range samples.List() {
		folder, _ := fs.Sub(samples.FS, sample.Name)
		config, _ := fs.ReadFile(folder, ConfigName)
		bare, _, _ := strings.Cut(string(config), "\nsend:")
		bare, _, _ = strings.Cut(bare, "\nsteps:")
		apart := bare + "\nsend: [{file: '%MessageID%.xml', encoding: utf-16}, {batch: true}]"
		numbered := bare + "\nsend: [{file: same.xml}, {}, {batch: true, encoding: utf-16, file: '%BTS.InterchangeSequenceNumber%.xml'}]"
		merged := bare + "\nsteps: [group: {by: {xpath: 'string-length(.) mod 3'}, max: 5}]"
		separate := bare + "\nsteps: [group: {by: {xpath: 'string-length(.) mod 3'}, separate: true}]\nsend: [{batch: true}, {}]"
		for _, text := range slices.Compact([]string{string(config), bare, apart, numbered, merged, separate}) {
			p := Open(folder).Load([]byte(text))
			if p.plan == nil {
				continue
			}
			p.plan = p.plan.Repeatable(func() time.Time { return time.Unix(1e9, 0) }, 1)
			data, _ := fs.ReadFile(folder, p.InputName())
			all = append(all, sectioned{fmt.Sprint(sample.Name, " ", len(text)), p, Input{Name: p.InputName(), Data: data, RoundTrip: true}})
		}
	}
	return all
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
	all, briefRuns := sectionedSamples(), 0
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SampledFrom(all).Draw(t, "sample")
		input := sample.lengthened(t)
		section := rapid.IntRange(100, 1500).Draw(t, "section size")

		full := runWith(sample.pipeline, input, sizes{section: section, briefFrom: math.MaxInt64})
		input.SavesMemory = rapid.Bool().Draw(t, "saves memory")
		brief := runWith(sample.pipeline, input, sizes{
			section: section, listed: rapid.IntRange(1, 4).Draw(t, "listed"),
			stretch: int64(rapid.IntRange(1, 3000).Draw(t, "stretch size")), growing: rapid.IntRange(0, 3).Draw(t, "growing batches"),
			portions: rapid.IntRange(1, 1000).Draw(t, "size of portions"),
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
