package syntax

import (
	"fmt"

	"github.com/debatch/debatch/engine/internal/diag"
)

// The parser and the compiler both give up on a piece of a script by panicking with a diagnostic, and go on
// with the next piece once Attempt has caught it.

const (
	// MaxFaults is how many are listed for one method or class.
	MaxFaults = 100
	// MaxNesting bounds the height of a syntax tree, and so the recursion of all that walks it.
	MaxNesting = 1000
)

// Invalid is a fault that C# itself would report.
func Invalid(at diag.Span, format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("script-invalid", format, args...).At(at)
}

// Unsupported refuses something that lies outside the subset.
func Unsupported(at diag.Span, what string) *diag.Diagnostic {
	return diag.Errorf("script-unsupported", "%s is not supported in scripts", what).At(at)
}

// TooDeep refuses a script that passes MaxNesting.
func TooDeep(at diag.Span) *diag.Diagnostic {
	return diag.Errorf("script-limit", "the script nests more than %d deep", MaxNesting).At(at)
}

// InternalFault reports a panic that is a bug of ours, which must not end the process that hosts the script.
func InternalFault(problem any) *diag.Diagnostic {
	return diag.Errorf("script-internal", "the C# interpreter failed: %s", diag.Value(fmt.Sprint(problem))).
		Hintf("this is a bug in Debatch; please report it with the script")
}

// Attempt runs a step and returns the diagnostic that it panicked with, if any.
func Attempt(step func()) (fault *diag.Diagnostic) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *diag.Diagnostic:
			fault = problem
		default:
			fault = InternalFault(problem).At(diag.Span{})
		}
	}()
	step()
	return nil
}
