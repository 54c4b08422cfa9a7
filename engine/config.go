package engine

import "github.com/debatch/debatch/engine/workspace"

// Config is a debatch.yaml as Go values. [workspace.Config] shows its fields.
type Config = workspace.Config

// The parts of a [Config]. Package [workspace] shows their fields.
type (
	// ReceiveConfig is the receive key: see [workspace.Receive].
	ReceiveConfig = workspace.Receive
	// StepConfig is one of the steps: see [workspace.Step].
	StepConfig = workspace.Step
	// GroupConfig is a group step: see [workspace.Group].
	GroupConfig = workspace.Group
	// GroupKey is what a group step groups by: see [workspace.GroupKey].
	GroupKey = workspace.GroupKey
	// SplitConfig is a split step: see [workspace.Split].
	SplitConfig = workspace.Split
	// PortConfig is one send port: see [workspace.Port].
	PortConfig = workspace.Port
	// TotalConfig is a control total: see [workspace.Total].
	TotalConfig = workspace.Total
	// FillerConfig describes filler lines: see [workspace.Filler].
	FillerConfig = workspace.Filler
	// ApplicationConfig is the application key: see [workspace.Application].
	ApplicationConfig = workspace.Application
	// ArrivalConfig is one of an application's inputs: see [workspace.Arrival].
	ArrivalConfig = workspace.Arrival
	// ComponentConfig stands for a custom pipeline component: see [workspace.Component].
	ComponentConfig = workspace.Component
	// StandInConfig is a constant or a table that replaces a call: see [workspace.StandIn].
	StandInConfig = workspace.StandIn
)
