package application_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

const forward = `activate receive (In.Pay, pay); send (Out.Pay, pay);`

func pays(count int) (all []string) {
	for n := range count {
		all = append(all, pay(fmt.Sprint("R", n)))
	}
	return all
}

func TestALongInputIsWorkedOnBetweenWaves(t *testing.T) {
	application.SetWaveSize(t, 3)
	r := run(t, withService(source("", "<BindingInfo/>"), "", forward), at("S.In", box(pays(10)...)))
	want := map[string]string{}
	for n, sent := range pays(10) {
		want[fmt.Sprintf("S.Out/%06d.xml", n+1)] = sent
	}
	r.mustHave(t, want)
	if ended, began := strings.Index(r.trace, "#3 ended"), strings.Index(r.trace, "#4 began"); ended < 0 || ended > began {
		t.Errorf("the first wave has not ended before the second:\n%s", r.trace)
	}
}

// relayedToAConvoy makes a note of each payment, and has one instance for each sender gather the notes, however they come.
func relayedToAConvoy() fstest.MapFS {
	const direct = "[Microsoft.XLANGs.BaseTypes.DirectBinding()]"
	files := withService(source("", "<BindingInfo/>"), direct+"port uses Taking Relay; message Acme.Note note;",
		`activate receive (In.Pay, pay); construct note { transform (note) = Acme.PayToNote (pay); } send (Relay.Note, note);`)
	gathering := `module Acme {
		internal correlationtype BySender { Acme.From };
		internal service Gather {
			` + direct + `port implements Taking Notes;
			message Acme.Note note;
			correlation BySender sender;
			body () { activate receive (Notes.Note, note, initialize sender); while (true) { receive (Notes.Note, note, sender); } }
		}
	}`
	files["S.odx"].Data = append(files["S.odx"].Data, gathering...)
	return files
}

func TestWavesNeverBeginAConvoyTwice(t *testing.T) {
	application.SetWaveSize(t, 2)
	r := run(t, relayedToAConvoy(), at("S.In", box(pay("EU"), pay("EU"), note("EU"))))
	if began := strings.Count(r.trace, "began Acme.Gather"); began != 1 || r.HasSuspended() {
		t.Errorf("the convoy began %d times:\n%s", began, r.trace)
	}
}

func TestWavesChangeNoOutcome(t *testing.T) {
	const asksLater = `activate receive (In.Pay, pay); send (Out.Pay, pay, initialize region); receive (In.Note, note, region);`
	late := withService(source("", enginetest.Bindings(nil, []port{{Name: "All", Filter: "BTS.ReceivePortName 0 S.In"}}, "")),
		"message Acme.Note note; correlation ByRegion region;", asksLater)
	late["Note.xsd"] = convoyOfPayAndNote()["Note.xsd"]
	mapping := source("", enginetest.Bindings([]port{{Name: "S.In", Inbound: []string{"Acme.PayToNote"}}}, []port{{Name: "Notes", Filter: "Acme.From 0 R7"}, {Name: "All", Filter: "BTS.ReceivePortName 0 S.In"}}, ""))
	for name, c := range map[string]struct {
		files fstest.MapFS
		last  []string
	}{
		"a stray last message fails all":            {withService(source("", "<BindingInfo/>"), "", forward), []string{note("R0")}},
		"a convoy takes all that it would":          {convoyOfPayAndNote(), []string{note("R0"), note("R8"), pay("R9"), note("R0")}},
		"a later subscription takes none of it":     {late, []string{note("R0")}},
		"inbound maps promote for spooled messages": {mapping, nil},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := func() []string {
				r := run(t, c.files, at("S.In", box(append(pays(9), c.last...)...)))
				facts := slices.Sorted(maps.Values(r.files))
				for _, instance := range r.Instances {
					facts = append(facts, instance.State)
				}
				return append(facts, fmt.Sprint(r.Read, r.Suspended, r.Failed))
			}
			atOnce := outcome()
			application.SetWaveSize(t, 2)
			if diff := cmp.Diff(atOnce, outcome()); diff != "" || len(atOnce) < 2 {
				t.Errorf("of %v, -at once +in waves:\n%s", atOnce, diff)
			}
		})
	}
}

func TestAnOutputThatCannotBeWrittenFailsTheRun(t *testing.T) {
	app, err := engine.LoadApplication(withService(source("", "<BindingInfo/>"), "", forward), ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	full := func(_, _ string) (io.WriteCloser, error) { return nil, errors.New("the disk is full") }
	if summary, err := app.Write(t.Context(), engine.Output{Create: full}, at("S.In", pay("EU"))); err == nil || !summary.Failed {
		t.Errorf("got %+v and the error %v", summary, err)
	}
}
