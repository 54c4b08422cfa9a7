package xlang

import (
	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

func (c *compiler) block(statements syntax.Block) (steps block) {
	// code is the first step of the expression shape that unmarked statements belong to.
	var code *step
	for _, statement := range statements {
		s := c.newStep(statement.Place())
		switch {
		case s.isFirst:
			code = nil
			if kind := s.within.Kind; kind == shapes.Expression || kind == shapes.Assignment || kind == shapes.Rules {
				code = s
			}
		case code != nil:
			s.within = code.within
			s.isLast = true
			steps[len(steps)-1].isLast = false
		}
		c.fill(s, func() action { return c.statement(statement, s) })
		steps = append(steps, s)
	}
	return steps
}

func (c *compiler) newStep(place *syntax.Shape) *step {
	s := &step{service: c.service, names: c.names, span: place.Span, within: c.service.outline.At(place)}
	s.isFirst = s.within != nil
	s.isLast = s.isFirst
	if s.within == nil {
		s.within = c.shape
	}
	return s
}

// fill gives a step its action, or one that fails with whatever is wrong. It reports whether all is well.
func (c *compiler) fill(s *step, compile func() action) bool {
	outer := c.shape
	c.shape = s.within
	fault := expr.Attempt(func() { s.run = compile() })
	c.shape = outer
	if fault != nil {
		s.run = c.refusal(fault, s.span)
	}
	return fault == nil
}

func (c *compiler) statement(statement syntax.Statement, at *step) action {
	switch s := statement.(type) {
	case *syntax.Expression:
		if name, ok := c.constructsAlone(s); ok {
			return c.construct(&syntax.Construct{Messages: []syntax.Name{name}, Body: syntax.Block{&syntax.Expression{Shape: syntax.Shape{Span: s.Span}, Code: s.Code}}}, at)
		}
		return c.statements(s.Code)
	case *syntax.Receive:
		return c.receive(s, at).run
	case *syntax.Send:
		return c.send(s, at)
	case *syntax.Construct:
		return c.construct(s, at)
	case *syntax.Transform:
		return c.transform(s)
	case *syntax.If:
		return c.decision(s)
	case *syntax.While:
		return c.loop(s, at)
	case *syntax.Parallel:
		return c.parallel(s)
	case *syntax.Listen:
		return c.listen(s)
	case *syntax.Delay:
		return c.delay(s)
	case *syntax.Scope:
		return c.scope(s).begin
	case *syntax.Compensate:
		return c.compensate(s)
	case *syntax.Invoke:
		return c.invoke(s)
	case *syntax.Throw:
		return c.throw(s)
	case *syntax.Terminate:
		return c.halt(host.Terminated, s.Reason)
	case *syntax.Suspend:
		return c.halt(host.Suspended, s.Reason)
	case *syntax.Group:
		return c.block(s.Body).begin
	case *syntax.Omission:
		panic(invalid("the designer left statements out here: %s", s.Reason))
	}
	panic(invalid("this statement is not supported"))
}

func (b block) begin(t *task) error {
	t.begin(b)
	return nil
}

func (c *compiler) statements(code syntax.Code) action {
	// The semicolon gets a line of its own, in case the code ends with a comment.
	piece := c.keep(c.names.code.Statements(c.source(code, "\n;")))
	return func(t *task) error {
		_, err := t.evaluate(piece)
		return err
	}
}

// branchOf returns the drawing of a statement's branch. It is nil inside an expression shape.
func (c *compiler) branchOf(place *syntax.Shape, index int) *shapes.Shape {
	if shape := c.service.outline.At(place); shape != nil && index < len(shape.Children) {
		return shape.Children[index]
	}
	return nil
}

func (c *compiler) decision(first *syntax.If) action {
	type branch struct {
		condition *csharp.Piece
		body      block
		shape     *shapes.Shape
	}
	var branches []branch
	rules, otherwise := first.Rules()
	for i, rule := range rules {
		branches = append(branches, branch{c.expression(rule.Condition, c.library.truth), c.block(rule.Then), c.branchOf(&first.Shape, i)})
	}
	last := branch{body: c.block(otherwise), shape: c.branchOf(&first.Shape, len(rules))}
	return func(t *task) error {
		chosen := last
		for _, b := range branches {
			holds, err := t.evaluate(b.condition)
			if err != nil {
				return err
			}
			if holds.Bool() {
				chosen = b
				break
			}
		}
		t.trace(host.Chose, chosen.shape)
		return chosen.body.begin(t)
	}
}

// loop has no state, so it is its own frame.
type loop struct {
	at        *step
	condition *csharp.Piece
	body      block
}

func (c *compiler) loop(s *syntax.While, at *step) action {
	l := &loop{at: at, condition: c.expression(s.Condition, c.library.truth), body: c.block(s.Body)}
	return func(t *task) error {
		t.push(l)
		return nil
	}
}

func (l *loop) resume(t *task) error {
	t.at = l.at
	holds, err := t.evaluate(l.condition)
	if err != nil {
		return err
	}
	if !holds.Bool() {
		t.pop()
		return nil
	}
	t.begin(l.body)
	return t.spendRound()
}

func (c *compiler) throw(s *syntax.Throw) action {
	if s.Exception.Text == "" {
		return rethrow
	}
	if v := c.names.find(s.Exception.Text); v != nil && v.Kind == syntax.Message {
		return c.throwMessage(v)
	}
	piece := c.expression(s.Exception, c.library.exception)
	return func(t *task) error {
		object, err := t.evaluate(piece)
		if err != nil {
			return err
		}
		if object.IsNull() {
			return t.newException(t.library.nullReference, "%s is null, and cannot be thrown", s.Exception.Text)
		}
		// What a handler throws again keeps its cause, which may lie deep in a map or a pipeline.
		if f := t.handling(); f != nil && f.handled.object == object {
			return f.handled.again()
		}
		problem := diag.Errorf("orchestration-exception", "%s: %s", object.Type().FullName(), diag.Value(t.machine.Message(object)))
		return &exception{object: object, cause: diag.List{problem}}
	}
}

// throwMessage compiles the throwing of a fault that a handler has caught.
func (c *compiler) throwMessage(v *variable) action {
	return func(t *task) error {
		if f := t.handling(); f != nil && f.handled.fault != nil {
			return f.handled.again()
		}
		return t.newException(t.library.soap, "the message %s was thrown as a fault", v.name)
	}
}

func rethrow(t *task) error {
	if f := t.handling(); f != nil {
		return f.handled.again()
	}
	return invalid("there is no exception to throw again outside a handler")
}

func (e *exception) again() *exception {
	copied := *e
	copied.expired = nil
	return &copied
}

// halt compiles a terminate or a suspend shape.
func (c *compiler) halt(state host.State, reason syntax.Code) action {
	var piece *csharp.Piece
	if reason.Text != "" {
		piece = c.expression(reason, c.library.text)
	}
	return func(t *task) (err error) {
		var text csharp.Value
		if piece != nil {
			if text, err = t.evaluate(piece); err != nil {
				return err
			}
		}
		cause := diag.Errorf("orchestration-suspended", "the orchestration suspended itself: %s", diag.Value(text.Text()))
		if state == host.Terminated {
			cause = diag.Warnf("orchestration-terminated", "the orchestration terminated itself: %s", diag.Value(text.Text()))
		}
		return &halt{state: state, cause: t.explain(diag.List{cause})}
	}
}
