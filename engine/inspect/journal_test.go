package inspect

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/samples"
)

// countsOf describes what a page shows of an application's run, however long that is.
func countsOf(r *Run) (facts []string) {
	for _, part := range r.pipeline.Application.Parts {
		a := r.Journal.At(part)
		facts = append(facts, fmt.Sprint(part.ID(), a.Messages, a.Failures, a.States, a.HasOutput, a.FirstOutput))
		for _, to := range r.pipeline.Application.Parts {
			facts = append(facts, fmt.Sprint(r.Journal.Traffic[Way{part, to}]))
		}
	}
	for index := range r.Files() {
		file := r.File(index)
		facts = append(facts, fmt.Sprint(file.Name, file.Port, file.Text(), r.IndexOf(file)))
	}
	return facts
}

func TestAJournalThatIsCutAnywhereHasEveryCountAndOutput(t *testing.T) {
	for _, name := range []string{"orchestrated-invoices", "orchestrated-restocking", "orchestrated-statements"} {
		folder, _ := fs.Sub(samples.FS, name)
		config, _ := fs.ReadFile(folder, ConfigName)
		p := Open(folder).Load(config)
		whole := runWith(p, Input{}, usualSizes)
		for events := 0; events < len(whole.Journal.Events); events += 3 {
			cut := runWith(p, Input{}, sizes{events: events, heldFiles: events % 2})
			if diff := cmp.Diff(countsOf(whole), countsOf(cut)); diff != "" || !cut.Journal.IsCut || len(cut.Journal.Events) > events {
				t.Fatalf("%s kept %d of %d events, -whole +cut:\n%s", name, len(cut.Journal.Events), events, diff)
			}
		}
	}
}

func TestLaterFilesComeBackInAnyOrder(t *testing.T) {
	const count = 3000
	textOf := func(index int) string { return strings.Repeat(fmt.Sprint(index, " "), index%400) }
	var later laterFiles
	for index := range count {
		if err := later.add(&Output{Name: fmt.Sprint(index), Data: []byte(textOf(index)), index: index}); err != nil {
			t.Fatal(err)
		}
	}
	for turn := range count / 10 {
		index := count - 1 - turn*37%count
		if file := later.file(index); file.Name != fmt.Sprint(index) || file.Text() != textOf(index) {
			t.Fatalf("file %d is %s", index, file.Name)
		}
	}
}
