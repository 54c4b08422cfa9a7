package syntax

import "strconv"

// These let the compiler spell out what C# leaves implicit. What they make has the position of what it stands for.

func at(n Node) exprNode { return exprNode{extent(n.Span())} }

// NameAt returns a name at the position of a node.
func NameAt(n Node, name string) *Ident { return &Ident{at(n), name} }

// OfThis returns this.name.
func OfThis(name *Ident) *DotExpr { return &DotExpr{at(name), &This{exprNode: at(name)}, name.Name} }

// OfType returns Type.name.
func OfType(name *Ident, t any) *DotExpr {
	return &DotExpr{at(name), &Resolved{at(name), t}, name.Name}
}

// Forwarding returns a lambda that passes its arguments to a method or a delegate.
func Forwarding(callee Expr, arity int) *Lambda {
	call := &CallExpr{exprNode: at(callee), Fn: callee}
	lambda := &Lambda{exprNode: at(callee), Result: call}
	for i := range arity {
		name := NameAt(callee, "?"+strconv.Itoa(i))
		lambda.Params = append(lambda.Params, &Param{Name: name})
		call.Args = append(call.Args, name)
	}
	return lambda
}

// Path returns a.b.c for names joined by dots, and "" for any other expression.
func Path(x Expr) string {
	const longest = 500
	for suffix := ""; len(suffix) < longest; {
		switch part := x.(type) {
		case *Ident:
			return part.Name + suffix
		case *DotExpr:
			suffix = "." + part.Name + suffix
			x = part.X
		default:
			return ""
		}
	}
	return ""
}
