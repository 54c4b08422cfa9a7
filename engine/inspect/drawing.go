package inspect

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
)

type (
	// Graph is a .btm as the BizTalk Mapper draws it.
	Graph = btm.Graph
	// Tree is a graph's source or target schema.
	Tree = btm.Tree
	// MapPart is one message of such a tree.
	MapPart = btm.Part
	// TreeNode is one row of such a tree.
	TreeNode = btm.TreeNode
	// Page is one page of a graph's grid.
	Page = btm.Page
	// Functoid is a functoid on a page.
	Functoid = btm.GraphFunctoid
	// FunctoidInput is a link into a functoid, or a constant.
	FunctoidInput = btm.GraphInput
	// Link is a link on a page.
	Link = btm.GraphLink
)

// The kinds of node in a tree.
const (
	RecordNode    = btm.RecordKind
	FieldNode     = btm.FieldKind
	AttributeNode = btm.AttributeKind
	GroupNode     = btm.GroupKind
)

// Draw returns the picture of a .btm, even of one that cannot run.
func (w *Workspace) Draw(path string) (*Graph, error) {
	return btm.Draw(path, btm.Options{Files: w.files, Schemas: w.schemas})
}

// CheckMap returns a map's errors or, if it has none, its warnings. A call that has no stand-in is no fault of the map.
func (w *Workspace) CheckMap(path string, config Config) []*Diagnostic {
	m, err := btm.Load(path, load.MapOptions(&config, load.Options{Files: w.files, Schemas: w.schemas}))
	if err == nil {
		return m.Warnings
	}
	return slices.DeleteFunc(diag.From(err), func(d *Diagnostic) bool { return d.Code == "needs-stand-in" })
}
