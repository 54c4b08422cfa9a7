package application

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/host"
)

// LimitTurns lowers the limit on a run's work, for one test.
func LimitTurns(t *testing.T, turns int) {
	usual := baseTurns
	baseTurns = turns
	t.Cleanup(func() { baseTurns = usual })
}

// Host gives a plan other orchestrations than those of its source.
func (p *Plan) Host(program host.Program) {
	p.Program = program
	p.Enlisted = program.Orchestrations()
	p.bindLogicalPorts()
}

// SetWaveSize changes it for one test.
func SetWaveSize(t *testing.T, size int) {
	usual := waveSize
	waveSize = size
	t.Cleanup(func() { waveSize = usual })
}
