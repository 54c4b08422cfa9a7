package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// firstProblem reads dated lines, each a message or all of them one.
func firstProblem(t *testing.T, isOneMessage bool, text string) *engine.Diagnostic {
	t.Helper()
	xsd := strings.Replace(enginetest.LineSchema("Due", "D", "Id", "Day:date"), `sequence_number="2"`, `sequence_number="2" datetime_format="yyyy-MM-dd"`, 1)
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
