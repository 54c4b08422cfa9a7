package inspect

import (
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

type (
	// StageID names a stage by its path in the configuration, such as receive, steps[0] or send[1].
	StageID = stage.ID
	// StageKind says what a stage does. A step's is its key in the configuration.
	StageKind = stage.Kind
	// PlannedStage is a receive port, a step or a send port, as the configuration describes it.
	PlannedStage = stage.Stage
	// StageGraph is every stage, each after the one that it takes its messages from.
	StageGraph = stage.Graph
)

const (
	// ReceiveID is the stage that reads the input.
	ReceiveID StageID = "receive"
	// DefaultPortID is the port that writes XML where the configuration has no send.
	DefaultPortID = stage.DefaultPort
)

// The kinds of stage.
const (
	ReceiveKind = stage.Receive
	MapKind     = stage.Map
	SetKind     = stage.Set
	GroupKind   = stage.Group
	SplitKind   = stage.Split
	UseKind     = stage.Use
	PortKind    = stage.Port
	InvalidKind = stage.Invalid
)

// Sketch returns the graph of any configuration with some kinds of step and names of port.
// It is for showing one that is still being written, and that Load would refuse.
func Sketch(steps []StageKind, ports []string) StageGraph {
	config := Config{Steps: make([]workspace.Step, len(steps))}
	for _, name := range ports {
		config.Send = append(config.Send, workspace.Port{Name: name})
	}
	graph := stage.Outline(&config)
	for _, planned := range graph {
		if planned.IsStep() {
			planned.Kind = steps[0]
			steps = steps[1:]
		}
	}
	return graph
}

// lastStageOf returns the stage that a configuration lists last.
func lastStageOf(config *Config) *PlannedStage {
	graph := stage.Outline(config)
	last := graph[len(graph)-1]
	if last.ID == DefaultPortID {
		return last.From
	}
	return last
}
