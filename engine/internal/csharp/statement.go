package csharp

import "slices"

// flow is how a statement ended.
type flow int

const (
	onward flow = iota
	broke
	continued
	returned
	firstLabel // this and above are a goto
)

type statement = func(in *Instance) flow

// jumpTargets is where break, continue and goto may lead from the statement being compiled.
type jumpTargets struct {
	inLoop, inSwitch bool
	labels           []jumpLabel
	subject          *typ // of the innermost switch
	count            flow
	// endless holds the loops whose condition is constant and true.
	endless map[*node]bool
	// completing remembers the answers of completes.
	completing map[*node]bool
}

// jumpLabel has a name, or the hashKey of a case, or nil for default.
type jumpLabel struct {
	key any
	id  flow
}

func skip(*Instance) flow { return onward }

// statement compiles a statement. After a fault it returns one that is never run.
func (c *compiler) statement(n *node) statement {
	run := skip
	if n != nil {
		c.try(func() {
			c.descend(n)
			run = c.dispatchStatement(n)
		})
	}
	return run
}

func (c *compiler) dispatchStatement(n *node) statement {
	switch n.form {
	case block:
		defer c.endScope(len(c.locals))
		return c.sequence(n.kids)
	case declaration:
		return c.declaration(n)
	case evaluation:
		e := n.kids[0]
		if e.form == postfix { // the old value is not needed
			e = &node{unary, e.text, e.span, e.kids}
		}
		o := c.expression(e)
		o.clearMentions()
		return discarding(o.eval)
	case branching:
		return c.branching(n)
	case loop:
		return c.loop(n)
	case forEach:
		return c.forEach(n)
	case switching:
		return c.switching(n)
	case jump:
		return c.jump(n)
	case trying:
		return c.trying(n)
	case overflowing:
		c.checked = n.text == "checked"
		return c.statement(n.kids[0])
	}
	panic(invalid(n.span, "this label is outside its block"))
}

// discarding makes a statement of an expression.
func discarding(eval evaluator) statement {
	return func(in *Instance) flow {
		eval(in)
		return onward
	}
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

func (c *compiler) sequence(nodes []*node) statement {
	if slices.ContainsFunc(nodes, func(n *node) bool { return n.form == label }) {
		run, _ := c.labelled(nodes, false)
		return func(in *Instance) flow { return run(in, 0) }
	}
	steps := make([]statement, len(nodes))
	for i, n := range nodes {
		steps[i] = c.statement(n)
	}
	return inOrder(steps)
}

func (c *compiler) labelKey(n *node) any {
	switch {
	case n.form == label:
		return n.text
	case c.jumps.subject == nil:
		panic(invalid(n.span, "this case is outside a switch"))
	case n.kids[0] == nil:
		return nil
	}
	o := c.valueFor(n.kids[0], c.jumps.subject)
	if !o.constant {
		panic(invalid(n.span, "a case needs a constant"))
	}
	return keyOf(o.value.boxed(o.t), false)
}

// labelled compiles statements among labels. It returns a function that runs them from any one, and
// where each label's statements start.
func (c *compiler) labelled(nodes []*node, cases bool) (run func(in *Instance, from int) flow, starts map[any]int) {
	outer, size, first := c.jumps.labels, c.size, firstLabel+c.jumps.count
	defer func() { c.jumps.labels = outer }()
	var targets []int
	var body []*node
	starts = map[any]int{}
	for _, n := range nodes {
		if n.form != label && (n.form != caseLabel || !cases) {
			body = append(body, n)
			continue
		}
		c.try(func() {
			key := c.labelKey(n)
			if _, repeated := starts[key]; repeated {
				panic(invalid(n.span, "this label repeats an earlier one"))
			}
			c.jumps.labels = append(c.jumps.labels, jumpLabel{key, firstLabel + c.jumps.count})
			starts[key], targets, c.jumps.count = len(body), append(targets, len(body)), c.jumps.count+1
		})
	}
	steps := make([]statement, len(body))
	for i, n := range body {
		steps[i] = c.statement(n)
	}
	cost := c.size - size + 1
	return func(in *Instance, next int) flow {
		for next < len(steps) {
			switch exit := steps[next](in); {
			case exit == onward:
				next++
			case exit >= first && int(exit-first) < len(targets):
				in.spend(cost)
				next = targets[exit-first]
			default:
				return exit
			}
		}
		return onward
	}, starts
}

func (c *compiler) switching(n *node) statement {
	defer c.endScope(len(c.locals))
	defer func(before jumpTargets) { c.jumps.inSwitch, c.jumps.subject = before.inSwitch, before.subject }(c.jumps)
	subject := operand{t: tFaulty}
	c.try(func() { subject = c.expression(n.kids[0]) })
	c.jumps.inSwitch, c.jumps.subject = true, subject.t
	run, starts := c.labelled(n.kids[1:], true)
	cases, fallback := map[hashKey]int{}, len(n.kids)
	for key, start := range starts {
		if constant, ok := key.(hashKey); ok {
			cases[constant] = start
		} else if key == nil {
			fallback = start
		}
	}
	return func(in *Instance) flow {
		key := keyOf(subject.eval(in).boxed(subject.t), false)
		in.spend(callCost + len(key.text)/bytesPerStep)
		start, ok := cases[key]
		if !ok {
			start = fallback
		}
		if exit := run(in, start); exit != broke {
			return exit
		}
		return onward
	}
}

func isVar(t *node) bool { return t.form == namedType && t.text == "var" }

func (c *compiler) declaration(n *node) statement {
	t := tFaulty
	if !isVar(n.kids[0]) {
		t = c.typeOrFaulty(n.kids[0])
	}
	var steps []statement
	for _, declarator := range n.kids[1:] {
		v, initial, o := c.declare(declarator.text, t), declarator.kids[0], known(t, value{})
		switch {
		case n.text == "const":
			v.constant = c.lazyConstant(declarator, t)
			v.constant()
			continue
		case !isVar(n.kids[0]) && initial != nil:
			c.try(func() { o = c.valueFor(initial, t) })
		case initial != nil:
			o = c.expression(initial)
			v.t = o.t
		case isVar(n.kids[0]):
			panic(invalid(declarator.span, "var needs a value to take its type from"))
		}
		eval, slot := o.eval, v.slot
		steps = append(steps, func(in *Instance) flow {
			x := eval(in)
			in.stack[in.base+slot] = x
			return onward
		})
	}
	return inOrder(steps)
}

func (c *compiler) branching(n *node) statement {
	var tests []evaluator
	var bodies []statement
	otherwise := skip
	for rest := n.kids; len(rest) > 0; rest = rest[min(2, len(rest)):] {
		if len(rest) == 1 {
			otherwise = c.statement(rest[0])
		} else {
			tests, bodies = append(tests, c.condition(rest[0])), append(bodies, c.statement(rest[1]))
		}
	}
	return func(in *Instance) flow {
		for i, test := range tests {
			if test(in).bool() {
				return bodies[i](in)
			}
		}
		return otherwise(in)
	}
}

func (c *compiler) loopBody(n *node) statement {
	defer func(before bool) { c.jumps.inLoop = before }(c.jumps.inLoop)
	c.jumps.inLoop = true
	return c.statement(n)
}

// leaves reports whether a loop ends after its body, and how.
func leaves(exit flow) (flow, bool) {
	if exit == broke {
		return onward, true
	}
	return exit, exit > continued
}

func (c *compiler) loop(n *node) statement {
	defer c.endScope(len(c.locals))
	start, size, test := c.statement(n.kids[0]), c.size, known(tBool, ofBool(true))
	if n.kids[1] != nil {
		c.try(func() { test = c.valueFor(n.kids[1], tBool) })
	}
	c.jumps.endless[n] = test.constant && test.value.bool()
	step, body := c.statement(n.kids[2]), c.loopBody(n.kids[3])
	cost, here, testsLast := c.size-size+2, c.site(n.span), n.text == "do"
	return func(in *Instance) flow {
		start(in)
		for free := testsLast; free || test.eval(in).bool(); free = false {
			in.site = here
			in.spend(cost)
			if exit, done := leaves(body(in)); done {
				return exit
			}
			step(in)
		}
		return onward
	}
}

func (c *compiler) forEach(n *node) statement {
	defer c.endScope(len(c.locals))
	collection, item, t := operand{}, tFaulty, tFaulty
	c.try(func() {
		if collection = c.expression(n.kids[1]); collection.t.element == nil || collection.t.kind == nullableKind {
			panic(invalid(collection.span, "foreach needs a collection, not %s", collection.t.name))
		}
		item, t = collection.t.element, collection.t.element
	})
	if !isVar(n.kids[0]) {
		t = c.typeOrFaulty(n.kids[0])
	}
	if t.isImmutable() {
		collection.clearMentions()
	}
	size, held, slot := c.size, c.declare("", tObject).slot, c.declare(n.text, t).slot
	body := c.loopBody(n.kids[2])
	change, ok := conversion(item, t, c.checked)
	if !ok && item != tFaulty && t != tFaulty {
		panic(invalid(n.span, "the items are %s, which cannot be cast to %s", item.name, t.name))
	}
	cost, here := c.size-size+4, c.site(n.span)
	return func(in *Instance) flow {
		source := collection.eval(in)
		if in.site, in.stack[in.base+held] = here, source; source.null() {
			panic(in.nullReference())
		}
		owner := watched(source)
		version, element := owner.version, source.typ().element
		for _, x := range in.enumerate(source) {
			in.spend(cost)
			in.stack[in.base+slot] = change.apply(in, x.boxed(element))
			if exit, done := leaves(body(in)); done {
				return exit
			}
			if in.site = here; owner.version != version {
				panic(in.exception("InvalidOperationException", "Collection was modified; enumeration operation may not execute."))
			}
		}
		return onward
	}
}

func (c *compiler) jump(n *node) statement {
	exit, operand := returned, n.kids[0]
	switch {
	case n.text == "throw":
		return c.throw(n)
	case n.text == "goto":
		key := c.labelKey(operand)
		for _, target := range c.jumps.labels {
			if target.key == key {
				exit = target.id
			}
		}
		if exit == returned {
			panic(invalid(n.span, "goto has no such label in reach"))
		}
	case n.text == "return" && operand != nil:
		eval := c.valueFor(operand, c.method.result).eval
		return func(in *Instance) flow {
			in.result = eval(in)
			return returned
		}
	case n.text == "return" && c.method.result != tVoid:
		panic(invalid(n.span, "%s must return a value", c.method.name))
	case n.text == "return":
	case n.text == "break" && (c.jumps.inLoop || c.jumps.inSwitch):
		exit = broke
	case n.text == "continue" && c.jumps.inLoop:
		exit = continued
	default:
		panic(invalid(n.span, "%s is outside a loop", n.text))
	}
	here := c.site(n.span)
	return func(in *Instance) flow {
		in.site = here
		return exit
	}
}
