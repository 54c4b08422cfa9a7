package inspect_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/samples"
)

// load returns a sample's pipeline and input, after replacing pairs of texts in its configuration.
func load(t testing.TB, sample string, replacements ...string) (*inspect.Pipeline, inspect.Input) {
	t.Helper()
	folder, _ := fs.Sub(samples.FS, sample)
	config, err := fs.ReadFile(folder, inspect.ConfigName)
	if err != nil {
		t.Fatal(err)
	}
	p := inspect.Open(folder).Load([]byte(strings.NewReplacer(replacements...).Replace(string(config))))
	if p.Application != nil {
		return p, inspect.Input{}
	}
	data, err := fs.ReadFile(folder, p.InputName())
	if err != nil {
		t.Fatal(err)
	}
	return p, inspect.Input{Name: p.InputName(), Data: data}
}

func do(p *inspect.Pipeline, input inspect.Input) *inspect.Run {
	run := p.Run(input)
	run.Do(nil)
	return run
}

func piecesOf(output *inspect.Output) []inspect.Piece { return output.PiecesIn(output.PiecesSpan()) }

func TestMessagesComeBackAsTheEngineWroteThem(t *testing.T) {
	const xml = `<!--c--><?pi x?><a xmlns="urn:a" xmlns:p="urn:p" p:k="&quot;"><b xmlns=""/> t <![CDATA[<]]><p:c>&#xD;é</p:c><d k=""> </d></a>`
	pipeline, err := engine.New(fstest.MapFS{}, engine.Config{}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var want bytes.Buffer
	if _, err := pipeline.Write(context.Background(), engine.Output{Stream: &want}, engine.Input{Reader: strings.NewReader(xml)}); err != nil {
		t.Fatal(err)
	}
	for _, stage := range do(inspect.Open(fstest.MapFS{}).Load(nil), inspect.Input{Data: []byte(xml)}).Stages {
		if got := stage.Message(0).Body(); !bytes.Equal(got, want.Bytes()) {
			t.Errorf("got  %s\nwant %s", got, &want)
		}
	}
}

// TestEveryFieldIsWhereItIsSaidToBe repeats the messages, so that they span many of the reader's windows.
func TestEveryFieldIsWhereItIsSaidToBe(t *testing.T) {
	p, input := load(t, "composed-message")
	lines := bytes.SplitAfterN(input.Data, []byte("\n"), 3)
	input.Data = append(input.Data, bytes.Repeat(bytes.ReplaceAll(lines[2], []byte("Quarry"), []byte("Quärry")), 300)...)
	run := do(p, input)
	check := func(text string, m *inspect.Message, spanOf func(int) inspect.Span) {
		for i, n := range m.Nodes {
			if span := spanOf(i); n.Kind == inspect.Field && n.Name != "Date" && strings.TrimSpace(text[span.Start:span.End]) != n.Value {
				t.Fatalf("message %d: %s is %q, but its place holds %q", m.Seq, n.Name, n.Value, text[span.Start:span.End])
			}
			if d := m.Declarations()[i]; n.Kind == inspect.Field && (d == nil || d.Location.Line == 0) {
				t.Fatalf("%s has no declaration", n.Name)
			}
		}
	}
	for row := range run.Stage(inspect.ReceiveID).Len() {
		m := run.Stage(inspect.ReceiveID).Message(row)
		check(string(input.Data), m, func(i int) inspect.Span { return m.Nodes[i].Source })
	}
	output := run.Outputs[0]
	if len(piecesOf(output)) != 904 {
		t.Fatalf("%d messages and headers are placed in the output", len(piecesOf(output)))
	}
	for _, piece := range piecesOf(output) {
		check(output.Text(), output.Stage.Message(piece.Row), func(i int) inspect.Span { return output.Spans(piece)[i] })
	}
}

func TestEveryDeliveredMessageIsFoundInAFile(t *testing.T) {
	for _, sample := range samples.List() {
		run := do(load(t, sample.Name))
		for _, stage := range run.Stages {
			for row := range stage.Len() {
				if stage.Files() > 0 && !stage.Row(row).Failed && stage.OutputOf(row) == nil {
					t.Errorf("%s: row %d of stage %s is in no file", sample.Name, row, stage.ID())
				}
			}
		}
	}
}

func TestTheRoundTripOfEveryWorkingFlatSample(t *testing.T) {
	for _, name := range []string{"composed-message", "bank-batches", "separator-rows", "header-properties", "energy-convoy", "max-occurs"} {
		p, input := load(t, name)
		input.RoundTrip = true
		if trip := do(p, input).RoundTrip; trip.Problem != nil || trip.Difference != nil {
			t.Errorf("%s: %v, %+v in:\n%s", name, trip.Problem, trip.Difference, trip.Data)
		}
	}
}

func TestStagesBeforeABrokenOneStillRun(t *testing.T) {
	for replaced, stages := range map[string]int{"Order.xsd": 0, "OrderToInvoice": 1, "InvoiceHeader": 2} {
		p, input := load(t, "composed-message", replaced, "Missing.xsd")
		if run := do(p, input); len(p.Problems) == 0 || len(run.Stages) != stages || len(run.Outputs) > 0 || stages > 0 && run.Stages[stages-1].Messages != 3 {
			t.Errorf("without %s: %d stages, problems %v", replaced, len(run.Stages), p.Problems)
		}
	}
}

func TestRejectedRecordsFailAgainAndAlone(t *testing.T) {
	p, input := load(t, "recoverable-interchange")
	first := do(p, input)
	input.Data = first.Rejected()["rejected-"+input.Name]
	if again := do(p, input).Summary; first.Summary.Delivered == 0 || again.Read != first.Summary.Suspended || again.Delivered != 0 || again.Failed {
		t.Errorf("first %+v, then %+v from:\n%s", first.Summary, again, input.Data)
	}
}

func BenchmarkRun(b *testing.B) {
	p, input := load(b, "composed-message")
	input.Data = append(input.Data, bytes.Repeat(bytes.SplitAfterN(input.Data, []byte("\n"), 3)[2], 3000)...)
	b.SetBytes(int64(len(input.Data)))
	for b.Loop() {
		do(p, input)
	}
}

func Example() {
	folder, _ := fs.Sub(samples.FS, "max-occurs")
	pipeline := inspect.Open(folder).Load([]byte("receive: {schema: Stock.xsd}"))
	run := pipeline.Run(inspect.Input{Name: "stock.csv", Data: []byte("GL-002,Gloves,208\r\n")})
	run.Do(nil)
	for _, node := range run.Stage(inspect.ReceiveID).Message(0).Nodes {
		if node.Kind == inspect.Field {
			fmt.Println(node.Name, node.Value, node.Source)
		}
	}
	// Output:
	// Sku GL-002 {0 6}
	// Name Gloves {7 13}
	// Count 208 {14 17}
}
