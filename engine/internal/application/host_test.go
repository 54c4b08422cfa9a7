package application_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
)

// pairing is an orchestration written in Go, so that the host is tested alone. It is a convoy on the region:
// it sends two payments as one flat file, or after an hour the first alone, mapped to a note.
type pairing struct{ host.Orchestration }

func newPairing() *pairing {
	return &pairing{host.Orchestration{Name: "Acme.Pairing", Correlates: true, Ports: []*host.Port{{Name: "In", Receives: true}, {Name: "Out"}}}}
}

func (p *pairing) Orchestrations() []*host.Orchestration {
	return []*host.Orchestration{&p.Orchestration}
}

var region = property.Define("urn:p", "Region")

func (p *pairing) Start(h host.Host, _ []*host.Orchestration) {
	arrivals := property.Predicate{{h.Arrivals(p.Ports[0])}}
	h.Subscribe(&host.Subscription{Name: p.Name, Filter: arrivals, Convoy: p.Name, Deliver: func(first *message.Owned) {
		instance := h.Begin(&p.Orchestration, nil)
		following := arrivals.And(property.Is(region, first.Context.Value(region.ID)))
		instance.Awaits = func() []host.Wait { return []host.Wait{{Shape: "Second", Port: "In", Filter: following}} }
		received := []*message.Owned{first}
		var unsubscribe, stopTimer func()
		end := func() {
			unsubscribe()
			stopTimer()
			p.finish(h, instance, received)
		}
		stopTimer = h.At(h.Env().Now().Add(time.Hour), end)
		unsubscribe = h.Subscribe(&host.Subscription{Filter: following, Instance: instance, Convoy: p.Name, Deliver: func(next *message.Owned) {
			received = append(received, next)
			if len(received) == 2 {
				h.Schedule(end)
			}
		}})
	}})
}

func (p *pairing) finish(h host.Host, instance *host.Instance, received []*message.Owned) {
	read := min(len(received), 2)
	result := &message.Owned{}
	var err error
	if read == 2 {
		result, err = h.Assemble(instance, "Acme.WriteFlat", []*message.Compact{received[0].Compact(), received[1].Compact()})
	} else {
		result.Parts, err = h.Transform(instance, "Acme.PayToNote", []*message.Part{received[0].Body()})
	}
	if err == nil {
		err = h.Send(&host.Sending{By: instance, Port: p.Ports[1], Message: result, IsUntyped: read == 2})
	}
	state := host.Completed
	if err != nil {
		state = host.Suspended
	}
	h.End(instance, state, err, received[read:])
}

func hosting(t testing.TB, until string) *engine.Application {
	files := source("", enginetest.Bindings(nil, []port{{Name: "Notes", Filter: "Acme.From 0 US"}}, ""))
	config, err := engine.ReadConfig(files, ".")
	if err != nil {
		t.Fatal(err)
	}
	config.Application.Until = until
	app, err := engine.NewApplication(files, config, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	(*application.Plan)(app).Host(newPairing())
	return app
}

func TestAConvoyGathersUntilItsTimeout(t *testing.T) {
	r := runLoaded(t, hosting(t, ""), at("Pairing.In", box(pay("EU"), pay("US"))), engine.Arrival{Wait: 59 * time.Minute}, at("", pay("eu")))
	r.mustHave(t, map[string]string{"Pairing.Out/000001.txt": "P,1,EU,2\nP,1,eu,2\n", "Pairing.Out/000002.xml": note("US"), "Notes/000001.xml": note("US")})
	enginetest.MustContain(t, r.trace, "advanced to 2024-05-01T09:59:00Z", "#1 ended Acme.Pairing (completed)", "advanced to 2024-05-01T10:00:00Z\n#2 mapped")
}

func TestUntilLeavesAnInstanceWaiting(t *testing.T) {
	r := runLoaded(t, hosting(t, "30m"), at("", pay("EU")))
	enginetest.MustContain(t, fmt.Sprint(r.Instances[0]), "Acme.Pairing waiting", "Second: a message with BTS.ReceivePortName = 'Pairing.In' and Region = 'EU'")
	if r.HasSuspended() {
		t.Errorf("got %+v", r.Summary)
	}
}

func TestAZombieKeepsItsMessages(t *testing.T) {
	r := runLoaded(t, hosting(t, ""), at("", box(pay("EU"), pay("EU"), pay("Eu"))))
	r.mustHave(t, map[string]string{"Pairing.Out/000001.txt": "P,1,EU,2\nP,1,EU,2\n", "suspended/in.000003.txt.xml": pay("Eu")})
	if r.Instances[0].State != "suspended" || r.Instances[0].Diagnostics[0].Code != "zombie" {
		t.Errorf("got %+v", r.Instances)
	}
}

// BenchmarkCorrelatedInstances starts many instances, which all wait at once, and then completes each.
func BenchmarkCorrelatedInstances(b *testing.B) {
	app := hosting(b, "")
	for _, count := range []int{10_000, 100_000} {
		var pays strings.Builder
		for i := range count {
			pays.WriteString(pay(fmt.Sprint(i)))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				summary, err := app.Write(b.Context(), engine.Output{}, at("", box(pays.String())), at("", box(pays.String())))
				if len(summary.Instances) != count || summary.HasSuspended() {
					b.Fatal(len(summary.Instances), err)
				}
			}
		})
	}
}
