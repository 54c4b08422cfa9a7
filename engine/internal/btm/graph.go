package btm

import "github.com/debatch/debatch/engine/internal/diag"

// Graph is a map as the BizTalk Mapper draws it.
//
// Each node, functoid and link has an ID that lasts through edits of the map. A node's is s or t, for its side, and
// its place in the tree, as in s/Order/Line/@id. A functoid's is f and its FunctoidID, and a link's l and its LinkID.
type Graph struct {
	Source, Target Tree
	Pages          []Page
	// CustomXSLT is the path of a stylesheet that replaces every link and functoid, as the map writes it.
	CustomXSLT string
	// Settings are the attributes of the map's root.
	Settings map[string]string
}

// Tree is the source or the target of a graph.
type Tree struct {
	// Root is nil if the schema does not load, and Fault then says why.
	Root  *TreeNode
	Fault string
	// File is the path of the schema, or of the map if the schema is inline.
	File string
	// Parts has the root of each message. IsWrapped says that they lie two levels below Root, as those of a multi-part message.
	Parts     []Part
	IsWrapped bool
}

// Part is a root element, and the path of its schema.
type Part struct{ File, Name, Namespace string }

// Page is one page of the mapper's grid.
type Page struct {
	Name      string
	Functoids []GraphFunctoid
	Links     []GraphLink
}

// GraphFunctoid is a functoid and its cell on the grid.
type GraphFunctoid struct {
	ID, Name, Label, Comments string
	// FID is the number of its kind.
	FID int
	// Category is the mapper's toolbox tab in lower case: string, mathematical, logical, date, conversion,
	// scientific, cumulative, database or advanced; or custom.
	Category string
	X, Y     int
	Inputs   []GraphInput
	// Script is nil unless it is a Scripting functoid, and Table unless it is a Table Looping functoid.
	Script   *GraphScript
	Table    *GraphTable
	Location diag.Location
}

// GraphInput is one parameter of a functoid.
type GraphInput struct {
	IsConstant bool
	// Text is the constant, or else names where the link comes from.
	Text string
	// Link is the ID of the link. It is empty for a constant, and for an input that is not connected.
	Link string
}

// GraphScript is the script of a functoid that runs or, if none does, the first that it has.
type GraphScript struct {
	// Language is spelled as in the map. It is empty if the functoid has no script.
	Language, Text string
	// These name the method of an external assembly.
	Assembly, Class, Method string
	Location                diag.Location
}

// GraphTable is the grid of a Table Looping functoid.
type GraphTable struct {
	// Rows has the index of the input in each cell, or -1 for a cell that names none.
	Rows    [][]int
	IsGated bool
}

// GraphLink joins two IDs. An end that no longer exists is "".
type GraphLink struct {
	ID, From, To, Label string
	// FromName and ToName are a node's path or a functoid's name, even for an end that no longer exists.
	FromName, ToName string
	// Copies and Levels are the link's directives, as the map spells them.
	Copies, Levels string
	Location       diag.Location
}
