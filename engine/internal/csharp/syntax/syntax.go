// Package syntax parses C# into a syntax tree.
//
// It reads the subset that package csharp can run, and refuses the rest by name. A few forms have no node of their
// own, because they are rewritten into others: an interpolated string becomes a call to string.Format, an object
// initialiser a list of assignments and calls, lock a plain block, using a try with a finally, and a query
// the calls of LINQ.
package syntax

import "github.com/debatch/debatch/engine/internal/diag"

// A Node is any piece of syntax.
type Node interface {
	Span() diag.Span
}

// extent is the part of every node that says where it is.
type extent diag.Span

// Span returns the node's range in the text, counted from the base that was given to Parse.
func (e extent) Span() diag.Span { return diag.Span(e) }

// A File is the members in one script block.
type File struct {
	Fields  []*Field
	Methods []*Method
}

// A Field declares one or more fields or constants of the class.
type Field struct {
	*DeclStmt
	IsStatic bool
}

// A Method is a method of the class. Its body is parsed apart, so that a fault in it costs only that method.
type Method struct {
	Name     *Ident
	Result   Type
	Params   []*Param
	IsPublic bool
	body     []token
}

// A Param is a parameter of a method.
type Param struct {
	Mode    string // ref, out, params or empty
	Type    Type
	Name    *Ident
	Default Expr // or nil
	IsThis  bool // it makes an extension method
}

// A Type names a type.
type Type interface {
	Node
	isType()
}

type typeNode struct{ extent }

func (typeNode) isType() {}

type (
	// A NamedType is Name or Name<Args>. The name may have dots, and may be void or var.
	NamedType struct {
		typeNode
		Name string
		Args []Type
	}

	// An ArrayType is Element[], with a comma for each dimension after the first.
	ArrayType struct {
		typeNode
		Element Type
		Rank    int
	}

	// A NullableType is Element?.
	NullableType struct {
		typeNode
		Element Type
	}
)

// IsNamed reports whether a type is written as just this name.
func IsNamed(t Type, name string) bool {
	named, ok := t.(*NamedType)
	return ok && named.Name == name
}

// An Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

type exprNode struct{ extent }

func (exprNode) isExpr() {}

// LiteralKind says how to read the text of a Literal.
type LiteralKind uint8

// The kinds of literal.
const (
	Null   LiteralKind = iota
	Bool               // true or false
	Number             // as written
	String             // with its escapes decoded
	Char               // likewise
)

type (
	// A Literal is a constant.
	Literal struct {
		exprNode
		Kind LiteralKind
		Text string
	}

	// An Ident is a name, or the keyword of a type such as int.
	Ident struct {
		exprNode
		Name string
	}

	// This is the keyword this, or base.
	This struct {
		exprNode
		IsBase bool
	}

	// A GenericName is a type with arguments that stands before a dot.
	GenericName struct {
		exprNode
		Type Type
	}

	// Resolved stands for a type that the compiler has found. The parser makes none.
	Resolved struct {
		exprNode
		Type any
	}

	// A Lambda is (Params) => Result or (Params) => Block. The parameters may lack their types.
	Lambda struct {
		exprNode
		Params []*Param
		Result Expr
		Block  *BlockStmt
	}

	// A NamedArg is the argument Name: X.
	NamedArg struct {
		exprNode
		Name string
		X    Expr
	}

	// A ThrowExpr is throw X, after ?? or in a conditional.
	ThrowExpr struct {
		exprNode
		X Expr
	}

	// Dispose is what the end of a using statement does to X.
	Dispose struct {
		exprNode
		X Expr
	}

	// A Subject stands for a value that the script does not name again: that of the nearest NullGuard or NewObject around it.
	Subject struct{ exprNode }

	// A DotExpr is X.Name.
	DotExpr struct {
		exprNode
		X    Expr
		Name string
	}

	// A NullGuard is X?.a.b or X?[i]. Rest is the chain after the question mark, and starts at a Subject.
	NullGuard struct {
		exprNode
		X, Rest Expr
	}

	// A CallExpr is Fn(Args).
	CallExpr struct {
		exprNode
		Fn       Expr
		Args     []Expr
		TypeArgs []Type
	}

	// An IndexExpr is X[Indexes].
	IndexExpr struct {
		exprNode
		X       Expr
		Indexes []Expr
	}

	// A RefArg is the argument ref X or out X.
	RefArg struct {
		exprNode
		Mode string
		X    Expr
		// Declared is set if the argument declares its variable, as in out int n. X is then an Ident.
		Declared Type
	}

	// A NewObject is new Type(Args) { … }.
	NewObject struct {
		exprNode
		Type Type
		Args []Expr
		// Setup is what the braces stand for: assignments to members of a Subject, and calls to its Add.
		Setup []Expr
	}

	// A NewAnonymous is new { Items }.
	NewAnonymous struct {
		exprNode
		Items []Expr
	}

	// A NewArray is new T[Sizes] or new T[] Items.
	NewArray struct {
		exprNode
		Type  *ArrayType // nil for new[]
		Sizes []Expr
		Items *ListExpr // or nil
	}

	// A ListExpr is { Items }, which gives an array its contents.
	ListExpr struct {
		exprNode
		Items []Expr
	}

	// A CastExpr is (Type)X.
	CastExpr struct {
		exprNode
		Type Type
		X    Expr
	}

	// A TypeTest is X is Type, or X as Type.
	TypeTest struct {
		exprNode
		X    Expr
		Op   string
		Type Type
		Name string // of the variable that is declares, if any
	}

	// A TypeOfExpr is typeof(Type).
	TypeOfExpr struct {
		exprNode
		Type Type
	}

	// A DefaultExpr is default(Type).
	DefaultExpr struct {
		exprNode
		Type Type
	}

	// A UnaryExpr is Op X, for the operators + - ! and ~.
	UnaryExpr struct {
		exprNode
		Op string
		X  Expr
	}

	// An IncDecExpr is ++X, --X, X++ or X--.
	IncDecExpr struct {
		exprNode
		Op        string
		X         Expr
		IsPostfix bool
	}

	// A BinaryExpr is X Op Y.
	BinaryExpr struct {
		exprNode
		X  Expr
		Op string
		Y  Expr
	}

	// An AssignExpr is Target = Value, or Target Op= Value.
	AssignExpr struct {
		exprNode
		Target Expr
		Op     string // without its =, and so empty for a plain assignment
		Value  Expr
	}

	// A CondExpr is Cond ? True : False.
	CondExpr struct {
		exprNode
		Cond, True, False Expr
	}

	// A CheckedExpr is checked(X) or unchecked(X).
	CheckedExpr struct {
		exprNode
		IsChecked bool
		X         Expr
	}
)

// A Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

type stmtNode struct{ extent }

func (stmtNode) isStmt() {}

type (
	// A BlockStmt is { List }.
	BlockStmt struct {
		stmtNode
		List []Stmt
	}

	// A DeclStmt declares variables or constants of one type.
	DeclStmt struct {
		stmtNode
		IsConst bool
		Type    Type
		Vars    []*Declarator
	}

	// A Declarator is Name or Name = Value, in a DeclStmt.
	Declarator struct {
		extent
		Name  string
		Value Expr // or nil
	}

	// An ExprStmt is an expression that is evaluated for its effect.
	ExprStmt struct {
		stmtNode
		X Expr
	}

	// An IfStmt is an if with all the else ifs that follow it. They are a list rather than nested,
	// because generated scripts chain thousands of them.
	IfStmt struct {
		stmtNode
		Branches []Branch
		Else     Stmt // or nil
	}

	// A Branch is if (Cond) Body.
	Branch struct {
		Cond Expr
		Body Stmt
	}

	// A LoopStmt is for (Init; Cond; Post) Body. A while or do loop has only Cond and Body.
	LoopStmt struct {
		stmtNode
		Init Stmt // or nil
		Cond Expr // or nil
		Post Stmt // or nil
		Body Stmt
		// TestsLast marks a do loop.
		TestsLast bool
	}

	// A ForEachStmt is foreach (Type Name in Collection) Body.
	ForEachStmt struct {
		stmtNode
		Type       Type
		Name       string
		Collection Expr
		Body       Stmt
	}

	// A SwitchStmt is switch (X) { Body }. The body has CaseLabels among its statements.
	SwitchStmt struct {
		stmtNode
		X    Expr
		Body []Stmt
	}

	// A CaseLabel is case Value: or, if Value is nil, default:.
	CaseLabel struct {
		stmtNode
		Value Expr
	}

	// A Label is Name:.
	Label struct {
		stmtNode
		Name string
	}

	// A BreakStmt is break.
	BreakStmt struct{ stmtNode }

	// A ContinueStmt is continue.
	ContinueStmt struct{ stmtNode }

	// A GotoStmt jumps to a Label or a CaseLabel.
	GotoStmt struct {
		stmtNode
		Target Stmt
	}

	// A ReturnStmt is return Result.
	ReturnStmt struct {
		stmtNode
		Result Expr // or nil
	}

	// A YieldStmt is yield return Result, or yield break if that is nil.
	YieldStmt struct {
		stmtNode
		Result Expr
	}

	// A ThrowStmt is throw X.
	ThrowStmt struct {
		stmtNode
		X Expr // nil to throw again what was caught
	}

	// A TryStmt is try Body, with Catches or Finally or both.
	TryStmt struct {
		stmtNode
		Body    *BlockStmt
		Catches []*Catch
		Finally *BlockStmt // or nil
	}

	// A Catch is catch (Type Name) when (Filter) Body. All but the body may be left out.
	Catch struct {
		extent
		Type   Type
		Name   string
		Filter Expr
		Body   *BlockStmt
	}

	// A CheckedStmt is checked Body or unchecked Body.
	CheckedStmt struct {
		stmtNode
		IsChecked bool
		Body      *BlockStmt
	}
)
