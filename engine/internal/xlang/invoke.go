package xlang

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// invocation is a call shape or a start shape.
type invocation struct {
	callee    *service
	arguments []argument
}

// argument is an expression, or else a variable.
type argument struct {
	parameter *variable
	piece     *csharp.Piece
	variable  *variable
}

func (c *compiler) findService(name string) (found *service) {
	for _, fullName := range c.service.unit.meanings(name) {
		found = cmp.Or(found, c.byName[fullName])
	}
	return found
}

func (c *compiler) invoke(s *syntax.Invoke) action {
	name := s.Service.Text
	callee := c.findService(name)
	if callee == nil {
		c.service.report.Invokes = addNew(c.service.report.Invokes, name)
		panic(missing("orchestration", name))
	}
	c.service.report.Invokes = addNew(c.service.report.Invokes, callee.Name)
	if len(s.Arguments) != len(callee.parameters) {
		panic(invalid("%s has %d parameters, and is given %d", callee.Name, len(callee.parameters), len(s.Arguments)))
	}
	i := &invocation{callee: callee}
	for index, given := range s.Arguments {
		a := argument{parameter: callee.parameters[index]}
		switch {
		case a.parameter.lack != nil:
			panic(a.parameter.lack)
		case a.parameter.Kind == syntax.Object && a.parameter.Passing == syntax.ByValue:
			a.piece = c.expression(given.Value, a.parameter.class)
		default:
			a.variable = c.lookup(given.Value.Text, a.parameter.Kind)
		}
		i.arguments = append(i.arguments, a)
	}
	if s.Starts {
		return i.start
	}
	return i.call
}

// values returns those with which the callee begins. It shares ports and correlation sets with its caller.
func (i *invocation) values(t *task) (values []csharp.Value, err error) {
	values = make([]csharp.Value, i.callee.slots)
	for _, a := range i.arguments {
		value := &values[a.parameter.slot]
		switch {
		case a.piece != nil:
			*value, err = t.evaluate(a.piece)
		case a.variable.Kind == syntax.Correlation:
			t.correlationSet(a.variable)
			*value = t.call.values[a.variable.slot]
		case a.variable.Kind == syntax.Port:
			t.portState(a.variable)
			t.subscribeFollowers(a.variable)
			*value = t.call.values[a.variable.slot]
		case a.variable.Kind == syntax.ServiceLink:
			t.shareLink(a.variable, a.parameter, values)
		case a.parameter.Passing == syntax.Out:
		case a.variable.Kind == syntax.Message:
			err = t.machine.Do(func() { *value = t.passed(t.messageIn(a.variable), a.parameter) })
		default:
			*value = t.call.values[a.variable.slot]
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// passed returns a copy of a message for another variable, whose type may be looser or stricter.
func (r *run) passed(m *draft, to *variable) csharp.Value {
	copied := newDraft(to.name, to.message)
	copied.copyFrom(r, m)
	return copied.value(r)
}

func (i *invocation) call(t *task) error {
	values, err := i.values(t)
	if err != nil {
		return err
	}
	if t.call.depth >= maxCallDepth {
		return overLimit("orchestrations call each other more than the limit of %d deep", maxCallDepth)
	}
	t.push(&callFrame{caller: t.call, invocation: i})
	t.call = &call{service: i.callee, values: values, depth: t.call.depth + 1}
	t.subscribeParameters()
	if err := i.callee.body.begin(t); err != nil {
		return err
	}
	return t.spendRound()
}

func (t *task) subscribeParameters() {
	for _, parameter := range t.call.service.parameters {
		t.subscribeFollowers(parameter)
	}
}

// start gives the new instance copies, since BizTalk sends it its arguments in a message.
func (i *invocation) start(t *task) error {
	values, err := i.values(t)
	if err != nil {
		return err
	}
	values = t.machine.Copy(values)
	err = t.machine.Do(func() {
		for slot, value := range values {
			switch data := value.Data().(type) {
			case *draft:
				data.detach(t.run)
			case *portState:
				values[slot] = t.wrap(data.forAnotherInstance())
			case *correlationSet:
				values[slot] = t.wrap(&correlationSet{values: data.values})
			}
		}
	})
	if err != nil {
		return err
	}
	return t.cause(effect{start: func() {
		started := t.newInstance(i.callee, t.public)
		started.descendFrom(t.instance, nil)
		started.root.call.values = values
		started.root.subscribeParameters()
	}})
}

// callFrame returns to a caller. It has no invocation if it only ends a compensation.
type callFrame struct {
	caller     *call
	invocation *invocation
}

func (f *callFrame) resume(t *task) error {
	results := t.call.values
	f.release(t)
	t.pop()
	if f.invocation == nil {
		return nil
	}
	for _, a := range f.invocation.arguments {
		if a.parameter.Passing == syntax.ByValue {
			continue
		}
		result := results[a.parameter.slot]
		if m, ok := result.Data().(*draft); ok && a.variable.Kind == syntax.Message {
			result = t.passed(m, a.variable)
		}
		t.call.values[a.variable.slot] = result
	}
	// The callee may have initialised a correlation set that its caller follows.
	for _, a := range f.invocation.arguments {
		if a.variable != nil {
			t.subscribeFollowers(a.variable)
		}
	}
	return nil
}

func (f *callFrame) unwind(t *task, _ *exception) bool {
	f.release(t)
	return false
}

func (f *callFrame) release(t *task) { t.call = f.caller }
