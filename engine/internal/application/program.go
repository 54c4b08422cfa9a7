package application

import (
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/xlang"
)

// loadProgram returns the orchestrations of a source tree, and warnings about them.
func loadProgram(c *catalogue.Catalogue, l *load.Loader) (*xlang.Program, diag.List) {
	maps := load.MapOptions(l.Config, l.Options)
	program := xlang.Load(c, xlang.Options{
		StandIn: func(name string) func([]string) (string, error) { return maps.StandIn(name) },
		Accept:  maps.Accept,
	})
	return program, program.Warnings()
}
