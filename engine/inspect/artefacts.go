package inspect

import (
	"github.com/debatch/debatch/engine/internal/btm"
)

// Schema is the outline of an XSD.
type Schema struct {
	Path string
	// Types are its messages' types, each as namespace#root. A schema of properties or of types alone has none.
	Types          []string
	Flat, Envelope bool
}

// Schema loads an XSD.
func (w *Workspace) Schema(path string) (Schema, error) {
	loaded, err := w.schemas.Load(path)
	if err != nil {
		return Schema{}, err
	}
	outline := Schema{Path: path, Flat: loaded.FlatFile, Envelope: loaded.Envelope}
	for _, root := range loaded.Roots {
		if !loaded.PropertySchema {
			outline.Types = append(outline.Types, root.Name.MessageType())
		}
	}
	return outline, nil
}

type (
	// Graph is a .btm as the BizTalk Mapper draws it.
	Graph = btm.Graph
	// TreeNode is one row of a graph's source or target schema.
	TreeNode = btm.TreeNode
	// Page is one page of a graph's grid.
	Page = btm.Page
	// Functoid is a functoid on a page.
	Functoid = btm.GraphFunctoid
)

// Draw returns the picture of a .btm, even of one that cannot run.
func (w *Workspace) Draw(path string) (*Graph, error) {
	return btm.Draw(path, btm.Options{Files: w.files, Schemas: w.schemas})
}
