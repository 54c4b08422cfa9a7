package app

import (
	"fmt"
	"testing"

	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/stepping"
)

// silentHost is a page that says nothing, and drops every frame.
type silentHost struct{}

func (silentHost) Post(*Frame)     {}
func (silentHost) Poll() []Request { return nil }

// BenchmarkManyInstances runs the convoy with an instance for each row, and steps through the last of them.
func BenchmarkManyInstances(b *testing.B) {
	for _, instances := range []int{1000, 10_000} {
		session := NewSession(silentHost{})
		session.Handle(requests(opening.Open{Fragment: statements}))
		if err := session.scene.Write("readings.csv", []byte(readingsOf(instances))); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("run/", instances), func(b *testing.B) {
			for b.Loop() {
				session.scene.Rerun()
				session.Handle(nil)
			}
		})
		session.Handle(requests(stepping.SelectInstance{Number: instances, Opens: true}))
		b.Run(fmt.Sprint("step/", instances), func(b *testing.B) {
			for by := -1; b.Loop(); by = -by {
				session.Handle(requests(stepping.TakeStep{By: by}))
			}
		})
	}
}
