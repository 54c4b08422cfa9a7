package syntax

import "slices"

// These parse what a host embeds, and panic with a diagnostic: see Attempt. Beyond C#, they read two forms of
// XLANG/s: the argument * as an Ident, and exists as the operator of a BinaryExpr.

func parsePiece[T any](text string, base int, read func(*parser) T) T {
	p := &parser{tokens: tokenize(text, base), isEmbedded: true}
	piece := read(p)
	if p.peek(0).kind != endToken {
		panic(p.unexpected("the end"))
	}
	return piece
}

// nameAfterDot reads a member's name. XLANG/s reserves fewer words than C#, so there it may be one of C#'s keywords.
func (p *parser) nameAfterDot() string {
	if t := p.peek(0); p.isEmbedded && t.kind == markToken && slices.Contains(keywords, t.text) {
		return p.next().text
	}
	return p.name().Name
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
