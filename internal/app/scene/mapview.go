package scene

import "github.com/debatch/debatch/engine/inspect"

// MapView is how a .btm is shown. Nodes, functoids and links are named by their IDs in an inspect.Graph.
type MapView struct {
	// Form is "" for the drawing, or else the name of a text.
	Form string
	Page int
	// Item is what is selected, and Also what is selected with it.
	Item string
	Also []string `json:",omitempty"`
	// Followed is the selection among the messages that Item was last brought in step with.
	Followed Spot
	// Open has the nodes that have been unfolded, or folded. Any other is as the drawing sees fit.
	Open       map[string]bool `json:",omitempty"`
	LinkedOnly bool            `json:",omitempty"`
	Search     string          `json:",omitempty"`
	// Turn is the turn of the loops whose values are shown. Coverage shows what the tests reach instead.
	Turn     []inspect.Turn `json:",omitempty"`
	Coverage bool           `json:",omitempty"`
	// LinkFrom is the first end of a link that waits for its second.
	LinkFrom string `json:",omitempty"`
	// Asked is what the open dialog is about.
	Asked MapQuestion
}

// MapQuestion holds what has been entered in one of a map's dialogs.
type MapQuestion struct {
	// Source and Target are two records to link.
	Source, Target string `json:",omitempty"`
	// Sources and Targets are the roots of schemas for the parts of each side, as FILE#ROOT. One that is not chosen is "".
	Sources, Targets []string `json:",omitempty"`
	// Name is that of a new map, and Text what the palette is searched for.
	Name, Text string `json:",omitempty"`
	// X and Y are the cell for a new functoid.
	X, Y int `json:",omitempty"`
}
