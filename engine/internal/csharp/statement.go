package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// flow is how a statement ended. Anything but onward passes outwards until it meets the statement that it is for:
// a loop, a switch, the method, or the list of statements that has the label.
type flow int

const (
	onward flow = iota
	broke
	continued
	returned
	firstLabel // each label of a method has one of these and above
)

type statement = func(in *Instance) flow

func skip(*Instance) flow { return onward }

// statement compiles a statement, which may be nil. After a fault it returns one that is never run.
func (c *compiler) statement(s syntax.Stmt) statement {
	run := skip
	if s != nil && c.isLenient {
		return c.orRefusal(func() statement {
			c.descend(s)
			return c.statementByKind(s)
		})
	}
	if s != nil {
		c.try(func() {
			c.descend(s)
			run = c.counted(s, c.statementByKind(s))
		})
	}
	return run
}

func (c *compiler) statementByKind(s syntax.Stmt) statement {
	switch s := s.(type) {
	case *syntax.BlockStmt:
		defer c.endScope(len(c.locals))
		return c.sequence(s.List)
	case *syntax.DeclStmt:
		return c.declaration(s)
	case *syntax.ExprStmt:
		return c.expressionStatement(s.X)
	case *syntax.IfStmt:
		return c.ifStatement(s)
	case *syntax.LoopStmt:
		return c.loop(s)
	case *syntax.ForEachStmt:
		return c.forEach(s)
	case *syntax.SwitchStmt:
		return c.switchStatement(s)
	case *syntax.BreakStmt:
		if !c.jumps.inLoop && !c.jumps.inSwitch {
			panic(syntax.Invalid(s.Span(), "break is outside a loop"))
		}
		return c.exitWith(broke, s)
	case *syntax.ContinueStmt:
		if !c.jumps.inLoop {
			panic(syntax.Invalid(s.Span(), "continue is outside a loop"))
		}
		return c.exitWith(continued, s)
	case *syntax.GotoStmt:
		return c.gotoStatement(s)
	case *syntax.ReturnStmt:
		return c.returnStatement(s)
	case *syntax.YieldStmt:
		return c.yield(s)
	case *syntax.ThrowStmt:
		return c.throw(s)
	case *syntax.TryStmt:
		return c.tryStatement(s)
	case *syntax.CheckedStmt:
		c.checked = s.IsChecked // until the try in statement ends
		return c.statement(s.Body)
	}
	panic(syntax.Invalid(s.Span(), "this label is outside its block"))
}

func (c *compiler) expressionStatement(x syntax.Expr) statement {
	if step, ok := x.(*syntax.IncDecExpr); ok { // i++ need not keep the old value here
		prefix := *step
		prefix.IsPostfix = false
		x = &prefix
	}
	o := c.expression(x)
	o.clearMentions()
	return discarding(o.eval)
}

// discarding makes a statement of an expression.
func discarding(eval evaluator) statement {
	return func(in *Instance) flow {
		eval(in)
		return onward
	}
}

func (c *compiler) statements(list []syntax.Stmt) []statement {
	steps := make([]statement, len(list))
	for i, s := range list {
		steps[i] = c.statement(s)
	}
	return steps
}

func inOrder(steps []statement) statement {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(in *Instance) flow {
		for _, step := range steps {
			if exit := step(in); exit != onward {
				return exit
			}
		}
		return onward
	}
}

func isVar(t syntax.Type) bool { return syntax.IsNamed(t, "var") }

func (c *compiler) declaration(s *syntax.DeclStmt) statement {
	t := tFaulty // what var leaves a variable with, if its value is refused
	if !isVar(s.Type) {
		t = c.typeOrFaulty(s.Type)
	}
	var steps []statement
	for _, declarator := range s.Vars {
		v := c.declare(declarator.Name, t)
		initial := known(t, value{})
		switch {
		case s.IsConst:
			v.constant = c.lazyConstant(v.name, declarator.Span(), declarator.Value, t)
			v.constant()
			continue
		case isVar(s.Type) && declarator.Value == nil:
			panic(syntax.Invalid(declarator.Span(), "var needs a value to take its type from"))
		case isVar(s.Type):
			initial = c.expression(declarator.Value)
			if initial.t == tLambda || initial.t == tThrown {
				panic(syntax.Invalid(declarator.Span(), "var cannot take its type from %s", initial.t.name))
			}
			v.t = initial.t
			v.outside = initial.outside
		case declarator.Value != nil:
			c.try(func() { initial = c.valueFor(declarator.Value, t) })
		}
		eval, slot := initial.eval, v.slot
		steps = append(steps, func(in *Instance) flow {
			x := eval(in) // first, since it may move the stack
			in.stack[in.base+slot] = x
			return onward
		})
	}
	return inOrder(steps)
}

func (c *compiler) ifStatement(s *syntax.IfStmt) statement {
	var tests []evaluator
	var bodies []statement
	for _, branch := range s.Branches {
		tests = append(tests, c.condition(branch.Cond))
		bodies = append(bodies, c.statement(branch.Body))
	}
	otherwise := c.statement(s.Else)
	return func(in *Instance) flow {
		for i, test := range tests {
			if test(in).bool() {
				return bodies[i](in)
			}
		}
		return otherwise(in)
	}
}

func (c *compiler) loopBody(body syntax.Stmt) statement {
	wasInLoop := c.jumps.inLoop
	c.jumps.inLoop = true
	run := c.statement(body)
	c.jumps.inLoop = wasInLoop
	return run
}

// endsLoop reports whether a loop ends after its body has ended so, and how the loop then ends.
func endsLoop(body flow) (loop flow, ends bool) {
	if body == broke {
		return onward, true
	}
	return body, body > continued
}

// loop compiles for, while and do. Operators spend no steps as they run: each round pays for the whole loop's size.
func (c *compiler) loop(s *syntax.LoopStmt) statement {
	defer c.endScope(len(c.locals))
	start := c.statement(s.Init)
	sizeBefore := c.size
	test := known(tBool, ofBool(true))
	if s.Cond != nil {
		c.try(func() { test = c.valueFor(s.Cond, tBool) })
	}
	c.reach.endless[s] = test.constant && test.value.bool()
	step := c.statement(s.Post)
	body := c.loopBody(s.Body)
	cost := c.size - sizeBefore + 2
	here := c.site(s.Span())
	testsLast := s.TestsLast
	return func(in *Instance) flow {
		start(in)
		for skipsTest := testsLast; skipsTest || test.eval(in).bool(); skipsTest = false {
			in.site = here
			in.spend(cost)
			if exit, ends := endsLoop(body(in)); ends {
				return exit
			}
			step(in)
		}
		return onward
	}
}

func (c *compiler) forEach(s *syntax.ForEachStmt) statement {
	defer c.endScope(len(c.locals))
	var collection operand
	itemType := tFaulty
	c.try(func() {
		collection = c.expression(s.Collection)
		if collection.outside != nil || collection.t.outsideBase() != nil {
			collection = c.outsideItems(collection)
		}
		if collection.t.element == nil || collection.t.kind == nullableKind {
			panic(syntax.Invalid(collection.span, "foreach needs a collection, not %s", collection.t.name))
		}
		itemType = collection.t.element
	})
	t := itemType
	if !isVar(s.Type) {
		t = c.typeOrFaulty(s.Type)
	}
	if t.isImmutable() {
		collection.clearMentions()
	}

	sizeBefore := c.size
	collectionSlot := c.declare("", tObject).slot // so that its memory is counted
	itemSlot := c.declare(s.Name, t).slot
	body := c.loopBody(s.Body)
	change, ok := conversion(itemType, t, c.checked)
	if !ok && itemType != tFaulty && t != tFaulty {
		panic(syntax.Invalid(s.Span(), "the items are %s, which cannot be cast to %s", itemType.name, t.name))
	}
	cost := c.size - sizeBefore + 4
	here := c.site(s.Span())
	return func(in *Instance) flow {
		source := collection.eval(in)
		in.site = here
		if source.null() {
			panic(in.nullReference())
		}
		in.stack[in.base+collectionSlot] = source
		owner := versionHolder(source)
		version := owner.version
		element := source.typ().element
		for _, item := range in.enumerate(source) {
			in.spend(cost)
			in.stack[in.base+itemSlot] = change.apply(in, item.boxed(element))
			if exit, ends := endsLoop(body(in)); ends {
				return exit
			}
			in.site = here
			in.checkUnchanged(owner, version)
		}
		return onward
	}
}

func (c *compiler) returnStatement(s *syntax.ReturnStmt) statement {
	if s.Result == nil {
		if c.lambda == nil && c.method.result != tVoid && c.method.name != "new" {
			panic(syntax.Invalid(s.Span(), "%s must return a value", c.method.name))
		}
		return c.exitWith(returned, s)
	}
	return returning(c.returned(s.Result).eval)
}

func (c *compiler) exitWith(exit flow, at syntax.Node) statement {
	here := c.site(at.Span())
	return func(in *Instance) flow {
		in.site = here
		return exit
	}
}
