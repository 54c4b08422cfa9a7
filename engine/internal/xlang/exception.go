package xlang

import (
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
)

// exception is an error that a scope may catch.
type exception struct {
	object csharp.Value
	// cause is what the instance is suspended with if none does.
	cause diag.List
	// fault and faultMessage are set if a port was answered with one of its operation's faults.
	fault        *fault
	faultMessage *message.Owned
	// expired is the scope whose time has run out. The handlers of scopes inside it do not see the exception.
	expired *scopeFrame
	// isRaised says that it has been placed and traced, and is only passing on.
	isRaised bool
}

func (e *exception) Error() string { return e.cause.Error() }

// newException makes an exception of the engine's own. Values from messages must be diag.Values.
func (r *run) newException(class *csharp.Type, format string, args ...any) *exception {
	text := diag.Phrasef(format, args...)
	return &exception{
		object: r.machine.NewException(class, text.String()),
		cause:  diag.List{diag.Errorf("orchestration-exception", "%s: %s", class.FullName(), text)},
	}
}

// asException makes an exception of what the host failed with, unless that is something which we lack and BizTalk would have.
func (r *run) asException(class *csharp.Type, err error) error {
	if err == nil || host.IsLack(err) {
		return err
	}
	cause := diag.From(err)
	return &exception{object: r.machine.NewException(class, cause[0].Message), cause: cause}
}

// throw throws from Go code that an expression has called, or that runs under do. It does not return.
// C# knows only the exception's object, so the rest is kept aside until that comes out again.
func (r *run) throw(err error) {
	if e, ok := err.(*exception); ok { //nolint:errorlint // An exception is never wrapped.
		r.thrown = e
		r.machine.Throw(e.object)
	}
	r.machine.Fail(diag.From(err)[0])
}

func (r *run) throwNew(class *csharp.Type, format string, args ...any) {
	r.throw(r.newException(class, format, args...))
}

// exceptionOf returns the exception for an object that C# has let through.
func (r *run) exceptionOf(thrown *csharp.Thrown) *exception {
	if own := r.thrown; own != nil && own.object == thrown.Exception {
		r.thrown = nil
		return own
	}
	return &exception{object: thrown.Exception, cause: diag.List{thrown.Diagnostic}}
}
