package xlang

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// scope is a scope shape, or the body of a service.
type scope struct {
	name        string
	transaction syntax.Transaction
	retries     bool
	// outcome is the slot that says whether a transaction has committed.
	outcome int
	timeout *csharp.Piece
	// The slots from first up to limit are its variables, and those of the scopes inside it.
	first, limit int
	variables    []*variable
	block        block
	handlers     []*handler
	// compensation is nil if the scope has the default one.
	compensation *handler
}

// handler is a catch block or a compensation block.
type handler struct {
	shape *shapes.Shape
	// class or fault says what it catches. With neither, it catches all.
	class    *csharp.Type
	fault    *fault
	variable *variable
	block    block
}

func (c *compiler) scope(s *syntax.Scope) *scope {
	compiled := &scope{name: s.Name.Text, transaction: s.Transaction, retries: true}
	if s.Transaction != syntax.NoTransaction {
		compiled.outcome = c.hiddenSlot(compiled.name)
		c.outcomes[compiled.name] = compiled.outcome
	}
	defer c.enter()()
	compiled.first = c.names.code.Size()
	if attribute, ok := s.Attributes.Find("Transaction"); ok {
		compiled.retries = !strings.EqualFold(attribute.Named("Retry"), "false")
	}
	// An atomic scope's timeout is only passed on to distributed transactions, of which there are none here.
	if s.Timeout.Text != "" && s.Transaction != syntax.Atomic {
		compiled.timeout = c.timeExpression(s.Timeout)
	}
	for _, declared := range s.Variables {
		v := c.declare(declared)
		compiled.variables = append(compiled.variables, v)
		if v.Kind == syntax.Object && v.Initial.Text != "" {
			compiled.block = append(compiled.block, c.initialValue(v))
		}
	}
	compiled.block = append(compiled.block, c.block(s.Body)...)
	for i := range s.Handlers {
		compiled.handlers = append(compiled.handlers, c.handler(&s.Handlers[i]))
	}
	if s.Compensation != nil {
		compiled.compensation = &handler{shape: c.service.outline.At(&s.Compensation.Shape), block: c.block(s.Compensation.Body)}
	}
	compiled.limit = c.names.code.Size()
	return compiled
}

func (c *compiler) initialValue(v *variable) *step {
	piece := c.expression(v.Initial, v.class)
	s := c.newStep(&syntax.Shape{Span: v.Initial.Span})
	s.run = func(t *task) (err error) {
		t.call.values[v.slot], err = t.evaluate(piece)
		return err
	}
	return s
}

func (c *compiler) handler(s *syntax.Handler) *handler {
	defer c.enter()()
	h := &handler{shape: c.service.outline.At(&s.Shape)}
	declared := &syntax.Variable{Declared: syntax.Declared{Name: s.Variable}, Type: s.Type}
	portName, _, _ := strings.Cut(s.Type.Text, ".")
	switch port := c.names.find(portName); {
	case port != nil && port.Kind == syntax.Port:
		// A fault that cannot be found is never raised, so its handler is left with one of its own.
		h.fault = &fault{}
		lack := expr.Attempt(func() { h.fault = c.faultNamed(s.Type.Text) })
		declared.Kind = syntax.Message
		h.variable = &variable{Variable: declared, name: s.Variable.Text, slot: c.hiddenSlot(s.Variable.Text), message: h.fault.message, lack: lack}
		c.names.own = append(c.names.own, h.variable)
	case s.Type.Text != "":
		h.class = c.names.code.Type(s.Type.Text)
		if s.Variable.Text != "" {
			h.variable = c.declare(declared)
		}
	}
	h.block = c.block(s.Body)
	return h
}

func (h *handler) catches(e *exception) bool {
	if h.fault != nil {
		return h.fault == e.fault
	}
	return h.class == nil || e.object.Type().IsA(h.class)
}

// phase is what a scope is doing.
type phase uint8

const (
	inBody phase = iota
	inHandler
	// inDefaultHandler compensates the inner transactions, and then lets the exception go on.
	inDefaultHandler
	inCompensation
	awaitingRetry
)

// scopeFrame is a scope that has begun.
type scopeFrame struct {
	*scope
	outer *scopeFrame
	call  *call
	phase phase
	// handled is the exception that its handler has caught.
	handled     *exception
	cancelTimer func()
	// committed are the inner transactions that can be compensated, in the order of their commits.
	committed []*commit
	// attempt is set in an atomic scope.
	attempt *attempt
}

func (s *scope) begin(t *task) error {
	f := &scopeFrame{scope: s, outer: t.scope, call: t.call}
	if s.timeout != nil {
		due, err := t.deadline(s.timeout)
		if err != nil {
			return err
		}
		at := t.at
		f.cancelTimer = t.host.At(due, func() { f.expire(t, at) })
	}
	t.push(f)
	t.scope = f
	if s.transaction != syntax.NoTransaction {
		t.call.values[s.outcome] = csharp.Bool(false)
	}
	if s.transaction == syntax.Atomic {
		f.attempt = &attempt{at: t.at, before: t.machine.Copy(t.call.values)}
	}
	return s.block.begin(t)
}

func (f *scopeFrame) expire(t *task, at *step) {
	if f.cancelTimer == nil {
		return
	}
	e := t.newException(t.library.timeout, "the transaction %s did not end before its timeout", f.name)
	e.expired = f
	if at != nil {
		t.at = at
	}
	t.raise(e)
	t.proceed()
}

func (f *scopeFrame) stopTimer() {
	if f.cancelTimer != nil {
		f.cancelTimer()
		f.cancelTimer = nil
	}
}

// resume ends the scope, whose body or handler has run.
func (f *scopeFrame) resume(t *task) error {
	switch f.phase {
	case inBody:
		if err := f.commit(t); err != nil {
			return err
		}
	case awaitingRetry:
		f.phase = inBody
		return f.block.begin(t)
	case inDefaultHandler:
		return f.handled
	case inHandler, inCompensation:
	}
	f.release(t)
	t.pop()
	return nil
}

func (f *scopeFrame) unwind(t *task, e *exception) bool {
	if f.phase == inBody {
		f.stopTimer()
		if f.attempt != nil && f.rollBack(t, e) {
			return true
		}
		if f.handle(t, e) {
			return true
		}
	}
	f.release(t)
	return false
}

// handle starts the first handler that fits an exception, or else the default one if that has anything to do.
func (f *scopeFrame) handle(t *task, e *exception) bool {
	f.handled = e
	index := slices.IndexFunc(f.handlers, func(h *handler) bool { return h.catches(e) })
	if index < 0 || e.expired != nil && e.expired != f {
		f.phase = inDefaultHandler
		return t.compensate(f.committed, "")
	}
	h := f.handlers[index]
	f.phase = inHandler
	t.push(once(func(t *task) error {
		e.expired = nil
		if h.fault != nil {
			f.call.values[h.variable.slot] = received(h.variable.name, h.fault.message, e.faultMessage.Compact()).value(t.run)
		} else if h.variable != nil {
			f.call.values[h.variable.slot] = e.object
		}
		t.trace(host.Entered, h.shape)
		return h.block.begin(t)
	}))
	return true
}

// release leaves the scope. Its variables are cleared now rather than on entry, because an activating message may
// initialise a correlation set before its scope has begun. A service's stay, for its caller to take results from.
func (f *scopeFrame) release(t *task) {
	f.stopTimer()
	t.scope = f.outer
	t.dropMailboxes(f.call, f.variables)
	if f.scope != f.call.service.body {
		clear(f.call.values[f.first:f.limit])
	}
}

// handling returns the innermost scope whose handler is running, or nil.
func (t *task) handling() *scopeFrame {
	f := t.scope
	for f != nil && f.phase != inHandler {
		f = f.outer
	}
	return f
}
