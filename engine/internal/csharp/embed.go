package csharp

import (
	"slices"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// A host, such as the interpreter of orchestrations, embeds C# by way of a Program. It defines types of its own,
// declares variables in a Scope, and compiles pieces of source against them. Nothing is refused then: a statement
// with a fault compiles to one that fails when it is reached, and Piece.Needs lists those beforehand.

// A File is a .cs file of a source tree.
type File struct{ Name, Text string }

// NewFile decodes a file as C#'s compiler does: by its byte order mark, or as UTF-8 if it is that, or else as Windows-1252.
func NewFile(name string, content []byte) File {
	e, size := charset.SniffBOM(content)
	if size == 0 && utf8.Valid(content) {
		e = charset.UTF8
	} else if size == 0 {
		e, _ = charset.Lookup("1252")
	}
	return File{name, e.Decode(content[size:])}
}

// A Program is the classes of a source tree, with the types and pieces that its host adds. A file is read only once
// something names a type in it. One goroutine compiles; after that, any number of Machines may run.
type Program struct {
	c       *compiler
	objects map[*typ]*variable // see Helper
}

// NewProgram makes a program of a tree's files.
func NewProgram(files []File, o Options) *Program {
	o.Files = func() []File { return files }
	return NewHelpers(o)
}

// Type returns the type that C# writes so. One that nobody defines is an outside type.
func (p *Program) Type(name string) *Type {
	var t *typ
	fault := syntax.Attempt(func() { t = p.c.typeOf(syntax.ParseType(name)) })
	if fault != nil {
		return p.c.outsideType(name)
	}
	p.c.complete(t)
	p.c.compileRequested()
	return t
}

// A Member is a member of a type that the host defines. Its signature is written as those of the library are: see
// member. Run gets the receiver first, unless the member is static.
type Member struct {
	Signature string
	Run       func(m *Machine, args []Value) Value
}

// Define adds a class. Base may be nil. An exception type gets the usual constructors.
func (p *Program) Define(fullName string, base *Type, members ...Member) *Type {
	t := &typ{full: fullName, base: base, cost: callCost}
	t.name = t.shortName()
	var table []member
	for _, m := range members {
		table = append(table, member{m.Signature, m.Run})
	}
	if t.isA(tException) {
		table = append(table, exceptionConstructors()...)
	}
	t.members = func() []member { return table }
	p.c.types.defined[t.full] = t
	p.c.types.defined[t.name] = t
	return t
}

// Printable is the data of a host's object that has a text of its own, which ToString gives.
type Printable interface{ Text() string }

// A Sequence is the data of a host's object that foreach can go through. Its type must have been given to SetItemType.
type Sequence interface{ Items(*Machine) []Value }

// SetItemType says what foreach finds in the objects of a type that the host has defined.
func (t *typ) SetItemType(item *Type) { t.element = item }

// A Scope is variables that pieces can name. Their values live in a slice that the host keeps, one for each of its
// instances, and in which the zero Value is every type's default.
type Scope struct {
	program   *Program
	forms     Forms
	namespace *syntax.Namespace
	outer     *Scope
	variables map[string]*variable
	size      *int // shared with the scopes around and inside
}

// NewScope returns an outermost scope. Forms may be nil.
func (p *Program) NewScope(forms Forms) *Scope {
	return &Scope{program: p, forms: forms, variables: map[string]*variable{}, size: new(int)}
}

// In puts a new scope in a namespace, whose types it can then name without that.
func (s *Scope) In(namespace string) *Scope {
	s.namespace = &syntax.Namespace{Name: namespace}
	return s
}

// Type is Program.Type for a name that is written in the scope's namespace.
func (s *Scope) Type(name string) *Type {
	c := s.program.c
	outer := c.namespace
	c.namespace = s.namespace
	defer func() { c.namespace = outer }()
	return s.program.Type(name)
}

// Inner returns a scope that also sees the variables of this one.
func (s *Scope) Inner() *Scope {
	return &Scope{program: s.program, forms: s.forms, namespace: s.namespace, outer: s, variables: map[string]*variable{}, size: s.size}
}

// Declare adds a variable, and returns its index among an instance's values.
func (s *Scope) Declare(name string, t *Type) (slot int) {
	slot = *s.size
	*s.size++
	s.variables[name] = &variable{name: name, t: t, slot: slot, isHosts: true}
	return slot
}

// Size returns how many values an instance needs, for this scope and all that share its outermost one.
func (s *Scope) Size() int { return *s.size }

func (s *Scope) variable(name string) *variable {
	for ; s != nil; s = s.outer {
		if v := s.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

// A Piece is compiled statements, or an expression.
type Piece struct{ method *Method }

// Type returns the type of an expression's value.
func (p *Piece) Type() *Type { return p.method.result }

// Statements compiles a list of statements.
func (s *Scope) Statements(source Source) *Piece {
	return s.compile(source, tVoid, func(c *compiler, base int) statement {
		return c.statement(syntax.ParseStatements(source.Text, base))
	})
}

// Expression compiles an expression, and converts it to a type unless that is nil.
func (s *Scope) Expression(source Source, want *Type) *Piece {
	return s.compile(source, want, func(c *compiler, base int) statement {
		o := c.expression(syntax.ParseExpression(source.Text, base))
		if want != nil {
			o = c.convert(o, want)
		}
		c.method.result = o.t
		return func(in *Instance) flow {
			in.result = o.eval(in)
			return returned
		}
	})
}

func (s *Scope) compile(source Source, result *typ, body func(c *compiler, base int) statement) *Piece {
	c := s.program.c
	base := c.class.addSource(source)
	m := &Method{callable: &callable{name: "an expression", result: result}}
	outer := c.methodState
	c.methodState = lenientState(m)
	c.scope = s
	c.namespace = s.namespace
	m.entry = c.site(diag.Span{Start: base, End: base + len(source.Text)})
	m.body = c.withFrame(c.orRefusal(func() statement { return body(c, base) }))
	m.cost = c.size + callCost
	if m.result == nil {
		m.result = tObject
	}
	c.methodState = outer
	c.compileRequested()
	return &Piece{m}
}

// A Need is something without which code fails if it gets so far.
type Need struct {
	// StandIn is the name of the stand-in that is missing. It is empty for something unsupported or invalid.
	StandIn string
	// Fault is what the failure would say.
	Fault *diag.Diagnostic
}

// Needs lists what is missing from the piece, and from all that it may call.
func (p *Piece) Needs() []Need { return p.method.Needs() }

// Needs lists what is missing from the classes of the source tree that the method may call.
func (m *Method) Needs() (needs []Need) {
	for _, reached := range m.reachable() {
		for _, need := range reached.needs {
			isListed := slices.ContainsFunc(needs, func(n Need) bool { return n.StandIn != "" && n.StandIn == need.StandIn })
			if need.Fault != nil && !isListed {
				needs = append(needs, *need)
			}
		}
	}
	return needs
}

// lenientState starts a method whose faults wait until they are reached.
func lenientState(m *Method) methodState {
	return methodState{method: m, reach: newReachability(), isLenient: true}
}

// orRefusal compiles a statement of lenient code. If it has a fault that no statement inside has taken for its own,
// the result fails with that fault.
func (c *compiler) orRefusal(compile func() statement) (run statement) {
	isWhole := false
	faults := c.faultsOf(func() { isWhole = c.try(func() { run = compile() }) })
	if isWhole && len(faults) == 0 {
		return run
	}
	for _, fault := range faults {
		c.lastFault = c.class.resolve(fault)
		c.method.needs = append(c.method.needs, &Need{Fault: c.lastFault})
	}
	cause := c.lastFault // without a fault of its own, the statement depends on something that was refused before
	if len(faults) > 0 {
		cause = faults[0]
	}
	return func(in *Instance) flow {
		in.failWith(cause)
		return onward
	}
}

// failWith ends the run with a copy of a diagnostic that has its place already.
func (in *Instance) failWith(d *diag.Diagnostic) {
	copied := *d
	copied.Notes = slices.Clip(copied.Notes)
	in.fatal = &copied
	panic(in.fatal)
}
