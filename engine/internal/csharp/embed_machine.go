package csharp

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// A Machine runs the pieces of a Program, one at a time, and holds its static fields.
type Machine = Instance

// Hooks are how a Machine reaches its host. Each may be nil.
type Hooks struct {
	// Host is for the host's own members and forms.
	Host any
	// OnLog is told of what is written to a log, or to BAM. The source is the name of the method that was called.
	OnLog func(source, text string)
	// OnStandIn is told of each call that a stand-in answered.
	OnStandIn func(name string, args []string, result string)
}

// NewMachine returns a machine whose static fields are not yet initialised.
func (p *Program) NewMachine(env *dotnet.Env) *Machine {
	return &Instance{class: p.c.class, env: env, stack: make([]value, 16)}
}

// Thrown is an exception that a piece did not catch. The host may. No other error can be caught.
type Thrown struct {
	Exception  Value
	Diagnostic *diag.Diagnostic
}

func (t *Thrown) Error() string { return t.Diagnostic.Error() }
func (t *Thrown) Unwrap() error { return t.Diagnostic }

// Run runs a piece on an instance's variables, and returns its boxed value. Each run has the whole budget of steps.
func (in *Instance) Run(p *Piece, vars []Value) (result Value, err error) {
	in.vars = vars
	err = in.Do(func() {
		in.site = p.method.entry
		result = in.invoke(p.method, 0, 1).boxed(p.method.result)
	})
	in.vars = nil
	return result, err
}

// Do runs Go code that uses the machine outside any piece, and returns what that threw or failed with.
func (in *Instance) Do(work func()) error {
	in.stepsAfterPoll = maxSteps
	in.stepsAtCall = in.stepsAfterPoll + in.stepsToPoll
	in.retained = 0
	in.site = 0
	in.thrown = nil
	var err error
	func() {
		defer in.finish(&err)
		work()
	}()
	if in.thrown != nil {
		return &Thrown{Exception: value{ref: in.thrown}, Diagnostic: diag.From(err)[0]}
	}
	return err
}

// Vars returns the variables of the piece that is running.
func (in *Instance) Vars() []Value { return in.vars }

// NewException makes an exception of any type, without running a constructor.
func (in *Instance) NewException(t *Type, message string) Value {
	e := &object{t: t, items: make([]value, max(t.fieldCount(), exceptionItems))}
	e.items[messageItem] = ofString(message)
	return value{ref: e}
}

// Throw throws an exception, and does not return.
func (in *Instance) Throw(exception Value) {
	thrown := exception.object()
	if thrown == nil {
		panic(in.nullReference())
	}
	in.spend(throwCost)
	thrown.data = &origin{site: in.site}
	panic(thrown)
}

// Fail ends the run with an error that no code can catch, and does not return.
func (in *Instance) Fail(d *diag.Diagnostic) { in.refuse(d) }

// Message returns an exception's message.
func (in *Instance) Message(exception Value) string {
	if m := overrideOf(exception, "Message"); m != nil && in.calls > 0 {
		return in.callMethod(m, exception).string()
	}
	return item(messageItem)(in, []value{exception}).string()
}

// Log tells the host of something that was logged.
func (in *Instance) Log(source, text string) {
	if in.OnLog != nil {
		in.OnLog(source, text)
	}
}

// ToString is C#'s ToString of a boxed value, and empty for null.
func (in *Instance) ToString(v Value) string { return in.toString(v) }

// Convert is Convert.ChangeType for a boxed value, or a cast if the type is a class.
func (in *Instance) Convert(v Value, to *Type) Value {
	if to.kind == nullableKind && !v.null() {
		to = to.element
	}
	if to != tString && !to.isValue() {
		return in.downcast(v, to)
	}
	return in.changeType(v, to, dotnet.Invariant).boxed(to)
}

// SetXML gives an XmlDocument other content.
func (in *Instance) SetXML(document Value, text string) { in.setInnerXML(in.domOf(document), text) }
