package syntax

// These parse what a host embeds, and panic with a diagnostic: see Attempt. Beyond C#, they read two forms of
// XLANG/s: the argument * as an Ident, and exists as the operator of a BinaryExpr.

func parsePiece[T any](text string, base int, read func(*parser) T) T {
	p := &parser{tokens: tokenize(text, base), isEmbedded: true}
	for i, t := range p.tokens {
		// XLANG/s reserves fewer words than C#. Those that only declarations need can name its variables.
		if t.is("abstract", "class", "enum", "event", "explicit", "extern", "fixed", "implicit", "interface", "namespace", "operator",
			"override", "params", "readonly", "sealed", "static", "struct", "unsafe", "virtual", "volatile") {
			p.tokens[i].kind = nameToken
		}
	}
	piece := read(p)
	if p.peek(0).kind != endToken {
		panic(p.unexpected("the end"))
	}
	return piece
}

// ParseType reads a type.
func ParseType(text string) Type { return parsePiece(text, 0, (*parser).typeName) }

// ParseExpression reads an expression, which may have a semicolon after it.
func ParseExpression(text string, base int) Expr {
	return parsePiece(text, base, func(p *parser) Expr {
		x := p.expression()
		p.take(";")
		return x
	})
}

// ParseStatements reads statements as one block.
func ParseStatements(text string, base int) Stmt {
	return parsePiece(text, base, func(p *parser) Stmt {
		first := p.peek(0)
		var list []Stmt
		for p.peek(0).kind != endToken {
			list = append(list, p.statement())
		}
		return &BlockStmt{p.stmtFrom(first.span), list}
	})
}
