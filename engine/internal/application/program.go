package application

import (
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
)

// loadProgram returns the orchestrations of a source tree, and warnings about them.
// Their stand-ins are load.MapOptions(l.Config, l.Options).StandIn.
var loadProgram = func(*catalogue.Catalogue, *load.Loader) (host.Program, diag.List) { return noProgram{}, nil }

type noProgram struct{}

func (noProgram) Orchestrations() []*host.Orchestration { return nil }

func (noProgram) Start(host.Host, []*host.Orchestration) {}
