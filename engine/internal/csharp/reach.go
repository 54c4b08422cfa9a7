package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/hoststack"
)

// reachability finds whether control can run off the end of a method, which C# forbids if it has a result.
// Where only the value of a constant would tell, it says no, so that it never refuses what C# accepts.
type reachability struct {
	// endless holds the loops whose condition is constant and true. The compiler fills it in.
	endless map[*syntax.LoopStmt]bool
	// answers remembers what completes has said, since breaks asks again at each level of nesting.
	answers map[syntax.Stmt]bool
	depth   int
}

func newReachability() *reachability {
	return &reachability{endless: map[*syntax.LoopStmt]bool{}, answers: map[syntax.Stmt]bool{}}
}

// completes reports whether control can reach the end of a statement.
func (r *reachability) completes(s syntax.Stmt) bool {
	answer, ok := r.answers[s]
	if !ok {
		r.depth++
		hoststack.Descend(r.depth)
		answer = r.completesByKind(s)
		r.answers[s] = answer
		r.depth--
	}
	return answer
}

func (r *reachability) completesByKind(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.BreakStmt, *syntax.ContinueStmt, *syntax.GotoStmt, *syntax.ReturnStmt, *syntax.ThrowStmt, *syntax.YieldStmt:
		return false
	case *syntax.BlockStmt:
		isReached := true
		for _, inner := range s.List {
			isReached = isLabel(inner) || isReached && r.completes(inner)
		}
		return isReached
	case *syntax.CheckedStmt:
		return r.completes(s.Body)
	case *syntax.IfStmt:
		_, isConstant := s.Branches[0].Cond.(*syntax.Literal)
		return slices.ContainsFunc(alternatives(s), r.completes) || s.Else == nil && !isConstant
	case *syntax.LoopStmt:
		return r.breaks(s.Body) || !r.endless[s] && !s.TestsLast
	case *syntax.SwitchStmt:
		return r.listBreaks(s.Body) || !slices.ContainsFunc(s.Body, isDefault)
	case *syntax.TryStmt:
		return (s.Finally == nil || r.completes(s.Finally)) && slices.ContainsFunc(alternatives(s), r.completes)
	}
	return true
}

// alternatives returns the statements of an if or a try with which it may end.
func alternatives(s syntax.Stmt) (bodies []syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.IfStmt:
		for _, branch := range s.Branches {
			bodies = append(bodies, branch.Body)
		}
		if s.Else != nil {
			bodies = append(bodies, s.Else)
		}
	case *syntax.TryStmt:
		bodies = append(bodies, s.Body)
		for _, clause := range s.Catches {
			bodies = append(bodies, clause.Body)
		}
	}
	return bodies
}

func isDefault(s syntax.Stmt) bool {
	label, ok := s.(*syntax.CaseLabel)
	return ok && label.Value == nil
}

// breaks reports whether a statement can reach a break that leaves the loop or switch around it.
func (r *reachability) breaks(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.BreakStmt:
		return true
	case *syntax.BlockStmt:
		return r.listBreaks(s.List)
	case *syntax.CheckedStmt:
		return r.breaks(s.Body)
	}
	return slices.ContainsFunc(alternatives(s), r.breaks)
}

func (r *reachability) listBreaks(list []syntax.Stmt) bool {
	isReached := true
	for _, s := range list {
		if isReached && r.breaks(s) {
			return true
		}
		isReached = isLabel(s) || isCase(s) || isReached && r.completes(s)
	}
	return false
}
