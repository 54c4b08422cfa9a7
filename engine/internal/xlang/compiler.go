package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// service is a compiled orchestration.
type service struct {
	*host.Orchestration
	unit    *unit
	syntax  *syntax.Service
	outline *shapes.Outline
	// twin is another file that declares an orchestration of the same name.
	twin string

	parameters []*variable
	body       *scope
	// slots is how many values one call of it needs.
	slots      int
	activators []*receive

	report Report
	pieces []*csharp.Piece
}

// variable is whatever a scope declares. Each has a slot among a call's values, which is null until it is first used.
type variable struct {
	*syntax.Variable
	name string
	slot int
	// Which of these is set depends on the kind.
	class      *csharp.Type
	message    *messageType
	port       *port
	properties []*contextProperty
	// linked are the ports of a role link.
	linked []*variable

	// followers are the receives that subscribe as soon as this correlation set or port has its value.
	followers []*receive
	// lack says why the variable cannot be used.
	lack *diag.Diagnostic
}

// names are the variables that some place can name.
type names struct {
	outer *names
	code  *csharp.Scope
	own   []*variable
}

func (n *names) find(name string) *variable {
	for ; n != nil; n = n.outer {
		for _, v := range n.own {
			if v.name == name {
				return v
			}
		}
	}
	return nil
}

// compiler compiles one service. Its methods give up on a statement by panicking with a diagnostic.
type compiler struct {
	*Program
	service *service
	names   *names
	// shape is the innermost around this place.
	shape *shapes.Shape
	// constructing are the messages of the construct shapes around this place.
	constructing []*variable
	// inParallel is the parallel shape around this place, and parallels has that of each activating receive.
	inParallel *syntax.Parallel
	parallels  map[*receive]*syntax.Parallel
	// outcomes has, for each transaction so far, the slot that says whether it has committed.
	outcomes map[string]int
	// keywords are the names of variables that C# reserves.
	keywords []string
	// receivers are the expressions whose members are asked for. A message among them stands for its object.
	receivers map[expr.Expr]bool
	// borrowed are the arguments of methods that keep no message.
	borrowed map[expr.Expr]bool
	// inserted are the expressions that are assigned to an xpath. An empty selection among them adds nothing.
	inserted map[expr.Expr]bool
	// pipelines are the expressions that must name one.
	pipelines map[expr.Expr]bool
}

func (p *Program) newCompiler(s *service) *compiler {
	c := &compiler{
		Program: p, service: s,
		parallels: map[*receive]*syntax.Parallel{}, outcomes: map[string]int{},
		receivers: map[expr.Expr]bool{}, borrowed: map[expr.Expr]bool{}, inserted: map[expr.Expr]bool{}, pipelines: map[expr.Expr]bool{},
	}
	c.names = &names{code: p.code.NewScope(c.form).In(s.unit.Name.Text)}
	for _, parameter := range s.syntax.Parameters {
		s.parameters = append(s.parameters, c.declare(parameter))
	}
	return c
}

func (c *compiler) compileBody() {
	s := c.service
	s.body = c.scope(s.syntax.Scope)
	s.slots = c.names.code.Size()
	if s.twin != "" {
		fault := diag.Errorf("file-ambiguous", "the orchestration %s could be either of %s and %s", s.Name, s.File, s.twin).
			Hintf("under source, name only the folders of one version of the application")
		s.body.block = block{{run: c.refusal(fault, s.syntax.Name.Span), names: c.names}}
	}
}

// enter opens a scope of names, and returns what closes it.
func (c *compiler) enter() (leave func()) {
	outer := c.names
	c.names = &names{outer: outer, code: outer.code.Inner()}
	return func() { c.names = outer }
}

func (c *compiler) declare(declared *syntax.Variable) *variable {
	v := &variable{Variable: declared, name: declared.Name.Text}
	if expr.Attempt(func() { expr.ParseExpression(v.name, 0) }) != nil {
		c.keywords = append(c.keywords, v.name)
	}
	if v.Kind == syntax.Object {
		v.class = c.names.code.Type(v.Type.Text)
		v.slot = c.names.code.Declare(v.name, v.class)
	} else {
		v.slot = c.hiddenSlot(v.name)
	}
	v.lack = expr.Attempt(func() {
		switch v.Kind {
		case syntax.Message:
			v.message = c.messageType(c.service.unit, v.Type.Text)
		case syntax.Port:
			v.port = c.declarePort(v)
		case syntax.Correlation:
			v.properties = c.correlationType(v.Type.Text)
		case syntax.ServiceLink:
			c.declareLink(v)
		case syntax.Object:
		}
	})
	c.names.own = append(c.names.own, v)
	return v
}

// hiddenSlot reserves a value that no expression can name.
func (c *compiler) hiddenSlot(name string) int {
	return c.names.code.Declare("#"+name, c.library.object)
}

var kindNames = map[syntax.VariableKind]string{
	syntax.Object: "variable", syntax.Message: "message", syntax.Port: "port", syntax.Correlation: "correlation set", syntax.ServiceLink: "role link",
}

// lookup returns a variable that must be of some kind, and usable.
func (c *compiler) lookup(name string, kind syntax.VariableKind) *variable {
	v := c.names.find(name)
	if v == nil || v.Kind != kind {
		panic(invalid("the orchestration declares no %s %s", kindNames[kind], name))
	}
	if v.lack != nil {
		panic(v.lack)
	}
	return v
}

func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("orchestration-invalid", format, args...).
		Hintf("open the orchestration in Visual Studio, correct what it marks, and save it")
}

func missing(kind, name string) *diag.Diagnostic {
	return diag.Errorf("file-not-found", "cannot find the %s %s", kind, name).Hintf("add the folder of its project to source")
}

// placed returns a copy of a diagnostic that points into the service's file. A place in another file becomes a note.
func (s *service) placed(problem *diag.Diagnostic, at diag.Span) *diag.Diagnostic {
	copied := *problem
	copied.Notes = slices.Clip(copied.Notes)
	if problem.File != "" && problem.File != s.File {
		copied.Notef("cause", problem.Location, "%s", problem.File)
	}
	return copied.At(at).In(s.unit.file.Source)
}

// refusal records a blocker, and returns the action that fails with it.
func (c *compiler) refusal(fault *diag.Diagnostic, at diag.Span) action {
	fault = c.service.placed(fault, at)
	c.service.report.addBlockers(fault)
	return func(*task) error { return fault }
}

func (c *compiler) source(code syntax.Code, suffix string) csharp.Source {
	file := c.service.unit.file.Source
	return csharp.Source{Text: c.escaped(code.Text) + suffix, Locate: func(span diag.Span) diag.Location {
		return file.Locate(diag.Span{Start: min(code.Span.Start+span.Start, code.Span.End), End: min(code.Span.Start+span.End, code.Span.End)})
	}}
}

// escaped puts an @ before each variable whose name is a keyword in C# and not in XLANG/s, such as interface.
func (c *compiler) escaped(text string) string {
	if len(c.keywords) == 0 {
		return text
	}
	for _, word := range slices.Backward(expr.Words(text, 0)) {
		if !word.IsLiteral && slices.Contains(c.keywords, word.Text) {
			text = text[:word.Span.Start] + "@" + text[word.Span.Start:]
		}
	}
	return text
}

// expression compiles code whose value is converted to a type, unless that is nil.
func (c *compiler) expression(code syntax.Code, want *csharp.Type) *csharp.Piece {
	if code.Text == "" {
		panic(invalid("the shape has no expression"))
	}
	return c.keep(c.names.code.Expression(c.source(code, ""), want))
}

func (c *compiler) keep(piece *csharp.Piece) *csharp.Piece {
	c.service.pieces = append(c.service.pieces, piece)
	return piece
}
