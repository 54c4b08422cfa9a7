package inspect

import "github.com/debatch/debatch/engine/internal/btm"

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
