package inspect

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/debatch/debatch/samples"
)

// sectioned is a sample whose run can be brief.
type sectioned struct {
	name     string
	pipeline *Pipeline
	input    Input
}

func (s sectioned) GoString() string { return s.name }

// sectionedSamples returns each as it is, and with no steps and no ports.
func sectionedSamples() (all []sectioned) {
	for _, sample := range samples.List() {
		folder, _ := fs.Sub(samples.FS, sample.Name)
		config, _ := fs.ReadFile(folder, ConfigName)
		bare, _, _ := strings.Cut(string(config), "\nsend:")
		bare, _, _ = strings.Cut(bare, "\nsteps:")
		for _, text := range slices.Compact([]string{string(config), bare}) {
			p := Open(folder).Load([]byte(text))
			if p.plan == nil || p.plan.SpansMessages() {
				continue
			}
			p.plan = p.plan.Repeatable(func() time.Time { return time.Unix(1e9, 0) }, 1)
			data, _ := fs.ReadFile(folder, p.InputName())
			all = append(all, sectioned{fmt.Sprint(sample.Name, " ", len(text)), p, Input{Name: p.InputName(), Data: data, RoundTrip: true}})
		}
	}
	return all
}

// lengthened repeats the messages of a sample, and may spoil one of them.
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
		body = strings.Replace(body, rapid.SampledFrom([]string{",", "0", "1", "<"}).Draw(t, "lost"), "x", 1)
	}
	input.Data = encoding.Restore(slices.Clone(bom), text[:start]+body+text[end:])
	return input
}

// allOf describes everything that a page can learn of a run. It asks for the rows from the last to the first.
func allOf(r *Run) (facts []string) {
	note := func(values ...any) { facts = append(facts, fmt.Sprintf("%+v", values)) }
	note(r.Summary.Read, r.Summary.Delivered, r.Summary.Suspended, r.Summary.Failed)
	for _, p := range r.Problems {
		note(p.Code, p.Location, p.Stage, p.Row)
	}
	for _, stage := range r.Stages {
		note(stage.ID(), stage.Len(), stage.Messages, stage.Failed)
		for row := stage.Len() - 1; row >= 0; row-- {
			m := stage.Message(row)
			note(m.Row, m.Properties, string(m.Body()), r.IsSuspended(m.Seq), stage.OutputOf(row) != nil, stage.headerOf(row))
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
	outputs := slices.Clone(r.Outputs)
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

func TestDetailWorkedOutLaterIsThatOfAFullRun(t *testing.T) {
	all := sectionedSamples()
	if len(all) < 10 {
		t.Fatalf("only %d samples can run briefly", len(all))
	}
	defer func(usual int) { sectionSize = usual }(sectionSize)
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SampledFrom(all).Draw(t, "sample")
		input := sample.lengthened(t)
		sectionSize = rapid.IntRange(100, 3000).Draw(t, "section size")

		full := sample.pipeline.Run(input)
		full.Do(nil)
		brief := sample.pipeline.Run(input)
		brief.runBriefly(func() error {
			// A page reads the run while it goes on.
			if stage := brief.Stages[0]; stage.Len() > 0 {
				stage.Message(stage.Len() - 1)
			}
			return nil
		})
		brief.conclude()
		brief.Done = true
		if diff := cmp.Diff(allOf(full), allOf(brief)); diff != "" {
			t.Fatalf("-full +brief:\n%s", diff)
		}
	})
}
