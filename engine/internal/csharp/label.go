package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// Labels and cases are one mechanism. Each gets a flow of its own, which a goto returns. The list of statements
// that has the label recognises that flow, and goes on from the label's place. A switch is such a list, entered
// at the place of the case that matches.

// jumpTargets is where break, continue and goto may lead from the statement being compiled.
type jumpTargets struct {
	inLoop, inSwitch bool
	isOnOutside      bool        // the innermost switch is on the text of a stand-in
	switchType       *typ        // of the innermost switch
	labels           []jumpLabel // in reach, the innermost last
	labelCount       flow        // in the method so far
}

type jumpLabel struct {
	key  any // a label's name, a case's hashKey, or nil for default
	flow flow
}

// labelledList is a list of statements that can be entered at any label.
type labelledList struct {
	steps []statement
	// starts gives the step after each label by its key, and targets the same by its flow, counted from first.
	starts  map[any]int
	targets []int
	first   flow
	cost    int // of a jump, which may make a loop of the whole list
}

func isLabel(s syntax.Stmt) bool {
	_, ok := s.(*syntax.Label)
	return ok
}

func isCase(s syntax.Stmt) bool {
	_, ok := s.(*syntax.CaseLabel)
	return ok
}

func (c *compiler) sequence(list []syntax.Stmt) statement {
	if !slices.ContainsFunc(list, isLabel) {
		return inOrder(c.statements(list))
	}
	labelled := c.labelled(list, false)
	return func(in *Instance) flow { return labelled.runFrom(in, 0) }
}

func (c *compiler) labelKey(s syntax.Stmt) any {
	if label, ok := s.(*syntax.Label); ok {
		return label.Name
	}
	if c.jumps.switchType == nil {
		panic(syntax.Invalid(s.Span(), "this case is outside a switch"))
	}
	x := s.(*syntax.CaseLabel).Value
	if x == nil {
		return nil
	}
	t := c.jumps.switchType
	if t.isOutside { // an enum, whose values are their names
		t = tString
	}
	o := c.expression(x)
	if t != c.jumps.switchType || c.jumps.isOnOutside {
		o = c.outsideArgument(o)
	}
	o = c.convert(o, t)
	if !o.constant {
		panic(syntax.Invalid(s.Span(), "a case needs a constant"))
	}
	return keyOf(o.value.boxed(o.t), false)
}

// labelled declares all the labels of a list before it compiles any statement, since a goto may jump forwards.
func (c *compiler) labelled(list []syntax.Stmt, isSwitch bool) *labelledList {
	outerLabels := c.jumps.labels
	sizeBefore := c.size
	l := &labelledList{starts: map[any]int{}, first: firstLabel + c.jumps.labelCount}
	var body []syntax.Stmt
	for _, s := range list {
		if isLabel(s) || isSwitch && isCase(s) {
			c.try(func() { c.declareLabel(l, s, len(body)) })
		} else {
			body = append(body, s)
		}
	}
	l.steps = c.statements(body)
	l.cost = c.size - sizeBefore + 1
	c.jumps.labels = outerLabels
	return l
}

func (c *compiler) declareLabel(l *labelledList, label syntax.Stmt, step int) {
	key := c.labelKey(label)
	if _, repeated := l.starts[key]; repeated {
		panic(syntax.Invalid(label.Span(), "this label repeats an earlier one"))
	}
	l.starts[key] = step
	l.targets = append(l.targets, step)
	c.jumps.labels = append(c.jumps.labels, jumpLabel{key, firstLabel + c.jumps.labelCount})
	c.jumps.labelCount++
}

func (l *labelledList) runFrom(in *Instance, next int) flow {
	for next < len(l.steps) {
		switch exit := l.steps[next](in); {
		case exit == onward:
			next++
		case exit >= l.first && int(exit-l.first) < len(l.targets):
			in.spend(l.cost)
			next = l.targets[exit-l.first]
		default:
			return exit
		}
	}
	return onward
}

func (c *compiler) gotoStatement(s *syntax.GotoStmt) statement {
	key := c.labelKey(s.Target)
	for _, label := range slices.Backward(c.jumps.labels) {
		if label.key == key {
			return c.exitWith(label.flow, s)
		}
	}
	panic(syntax.Invalid(s.Span(), "goto has no such label in reach"))
}

func (c *compiler) switchStatement(s *syntax.SwitchStmt) statement {
	defer c.endScope(len(c.locals))
	subject := operand{t: tFaulty}
	c.try(func() { subject = c.expression(s.X) })

	outer := c.jumps
	c.jumps.inSwitch = true
	c.jumps.switchType = subject.t
	c.jumps.isOnOutside = subject.outside != nil
	body := c.labelled(s.Body, true)
	c.jumps.inSwitch = outer.inSwitch
	c.jumps.switchType = outer.switchType
	c.jumps.isOnOutside = outer.isOnOutside

	cases := map[hashKey]int{}
	fallback := len(body.steps)
	for key, start := range body.starts {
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
		if exit := body.runFrom(in, start); exit != broke {
			return exit
		}
		return onward
	}
}
