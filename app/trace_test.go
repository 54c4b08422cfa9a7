package app

import (
	"testing"

	"github.com/debatch/debatch/app/scene"
)

func TestOnlyTheFieldThatTheMapReadsIsLit(t *testing.T) {
	p := newPage(t, "sample=composed-message")
	// The second order has this street twice.
	p.point(scene.InputPane, "90 Orchard Way    Northgate  41007\r\nITEMS")
	if got := p.marked(scene.OutputPane, "lit"); got != "" {
		t.Errorf("the street to ship to lights %q", got)
	}
	p.point(scene.InputPane, "90 Orchard Way")
	if got := p.marked(scene.OutputPane, "lit"); got != "90 Orchard Way" {
		t.Errorf("the street to bill lights %q", got)
	}
	p.point(scene.InputPane, "Purchase orders")
	if got := p.marked(scene.InputPane, "lit"); got != "Purchase orders" {
		t.Errorf("a field of the header lights %q", got)
	}
	p.point(scene.OutputPane, "276.00")
	if got := p.marked(scene.InputPane, "lit"); got != "406.90" {
		t.Errorf("the amount lights %q", got)
	}
}
