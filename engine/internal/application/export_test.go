package application

import "testing"

// LimitTurns lowers the limit on a run's work, for one test.
func LimitTurns(t *testing.T, turns int) {
	usual := baseTurns
	baseTurns = turns
	t.Cleanup(func() { baseTurns = usual })
}
