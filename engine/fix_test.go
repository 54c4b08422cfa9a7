package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

var datedLines = strings.Replace(enginetest.LineSchema("Due", "D", "Id", "Day:date"), `sequence_number="2"`, `sequence_number="2" datetime_format="yyyy-MM-dd"`, 1)

// firstProblem reads dated lines, each a message or all of them one.
func firstProblem(t *testing.T, isOneMessage bool, text string) *engine.Diagnostic {
	t.Helper()
	xsd := datedLines
	if isOneMessage {
		xsd = strings.Replace(xsd, `name="R"`, `name="R" maxOccurs="unbounded"`, 1)
	}
	p, err := engine.New(fstest.MapFS{"Due.xsd": {Data: []byte(xsd)}}, engine.Config{Receive: engine.ReceiveConfig{Schema: []string{"Due.xsd"}}}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = p.Write(t.Context(), engine.Output{}, enginetest.Input(text)); err == nil {
		t.Fatal("the file was read")
	}
	return engine.Diagnostics(err)[0]
}

func TestAFixIsOfferedOnlyIfItHelpsAndBreaksNothing(t *testing.T) {
	const good, otherDate, otherCase, otherSeparator = "D,1,2024-01-25\n", "D,2,25/01/2024\n", "d,2,2024-01-25\n", "D;2;2024-01-25\n"
	for _, isOneMessage := range []bool{false, true} {
		for _, odd := range []string{otherDate, otherCase, otherSeparator} {
			if d := firstProblem(t, isOneMessage, odd+odd+odd); d.Fix == nil {
				t.Errorf("no fix for a file that is all %q:\n%s", odd, d.Render())
			}
			for _, text := range []string{odd + good + good, good + odd + good, good + good + odd, strings.Repeat(good, 20_000) + odd} {
				if d := firstProblem(t, isOneMessage, text); d.Fix != nil || !strings.Contains(d.Hint, "correct this line") {
					t.Errorf("one message: %t; %.50q has the fix %v:\n%s", isOneMessage, text, d.Fix, d.Render())
				}
			}
		}
	}
}

// dawdler holds up its lane at a message that says "slow", so that another lane gets ahead.
type dawdler struct{}

func (dawdler) Apply(m engine.Message) ([]engine.Message, error) {
	if strings.Contains(string(m.Body), "slow") {
		time.Sleep(100 * time.Millisecond)
	}
	return []engine.Message{m}, nil
}

func TestAFixIsTriedWhereItIsFirstOffered(t *testing.T) {
	files := fstest.MapFS{
		"Due.xsd":      {Data: []byte(datedLines)},
		"debatch.yaml": {Data: []byte("receive: {schema: Due.xsd, recoverable: true}\nsteps: [use: dawdle]")},
	}
	p, err := engine.Load(files, ".", engine.Options{Steps: map[string]engine.Step{"dawdle": dawdler{}}})
	if err != nil {
		t.Fatal(err)
	}
	// Lines without a date fit either format. So the fix breaks nothing at its first place, and much at its second.
	undated := strings.Repeat("D,1,\n", 14_000)
	text := undated + "D,slow,\nD,2,25/01/2024\n" + undated + "D,3,25/01/2024\n" + strings.Repeat("D,4,2024-01-25\n", 100) + undated
	var problems []*engine.Diagnostic
	if _, err := p.Write(t.Context(), engine.Output{Report: func(d *engine.Diagnostic) { problems = append(problems, d) }}, enginetest.Input(text)); err != nil {
		t.Fatal(err)
	}
	if len(problems) != 2 || problems[0].Fix == nil {
		t.Errorf("want two problems, the first with a fix: %v", problems)
	}
}

func TestOnlyATrialOnTheStartOfAFileCountsWhatItBreaks(t *testing.T) {
	const good, odd = "D,1,2024-01-25\n", "D,2,25/01/2024\n"
	enginetest.MustContain(t, firstProblem(t, false, good+good+odd).Render(), "that breaks 2 of them")
	enginetest.MustContain(t, firstProblem(t, false, strings.Repeat(good, 20_000)+odd).Render(), "that breaks some of them")
}

func TestRunAndWriteGiveAFixTheSameVerdict(t *testing.T) {
	files := fstest.MapFS{
		"Due.xsd":      {Data: []byte(datedLines)},
		"debatch.yaml": {Data: []byte("receive: {schema: Due.xsd, recoverable: true}")},
	}
	p, err := engine.Load(files, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The lines that the fix would break lie half a window before the problem.
	undated := func(count int) string { return strings.Repeat("D,1,\n", count) }
	text := undated(15_000) + strings.Repeat("D,2,2024-01-25\n", 100) + undated(7_000) + "D,3,25/01/2024\n" + undated(15_000)
	var ofWrite, ofRun []*engine.Diagnostic
	if _, err := p.Write(t.Context(), engine.Output{Report: func(d *engine.Diagnostic) { ofWrite = append(ofWrite, d) }}, enginetest.Input(text)); err != nil {
		t.Fatal(err)
	}
	for m, err := range p.Run(t.Context(), enginetest.Input(text)) {
		if err != nil {
			t.Fatal(err)
		}
		ofRun = append(ofRun, m.Diagnostics...)
	}
	if len(ofWrite) != 1 || len(ofRun) != 1 || ofRun[0].Render() != ofWrite[0].Render() {
		t.Errorf("the two differ: %v and %v", ofWrite, ofRun)
	}
}
