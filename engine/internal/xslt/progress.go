package xslt

import "github.com/debatch/debatch/engine/internal/xmldoc"

// longLoop is the outermost loop over many nodes that is running. How far it has come tells a tree how large it will grow.
type longLoop struct {
	// tree is nil while there is no such loop. start is its length when the loop began.
	tree              *xmldoc.Tree
	start, done, size int
}

// beginLoop reports whether a loop of some size is now the long one. If so, the caller counts its turns and ends it.
func (r *Runner) beginLoop(size int) bool {
	const manyTurns = 256
	if size < manyTurns || r.loop.tree != nil {
		return false
	}
	r.loop = longLoop{tree: r.tree, start: r.tree.Len(), size: size}
	r.tree.Expect(r.loop.expectedNodes)
	return true
}

func (l *longLoop) expectedNodes() int {
	perTurn := float64(l.tree.Len()-l.start) / float64(l.done+1)
	return l.start + int(perTurn*float64(l.size))
}

func (l *longLoop) end() {
	if l.tree != nil {
		l.tree.Expect(nil)
		l.tree = nil
	}
}
