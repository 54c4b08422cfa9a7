package syntax

import "github.com/debatch/debatch/engine/internal/diag"

// Statement is one of the types in this file that embed [Shape].
type Statement interface{ Place() *Shape }

// Shape is what all statements have.
type Shape struct {
	Attributes Attributes
	// ID is the OID of the designer's shape that starts with this statement, or "".
	ID string
	// Span is the statement's first word or, for an [Expression], all of it.
	Span diag.Span
}

// Place implements Statement.
func (s *Shape) Place() *Shape { return s }

// Block is statements in order.
type Block []Statement

// Expression is a statement such as an assignment or a call, without its semicolon.
type Expression struct {
	Shape
	Code Code
}

// Endpoint is Port.Operation, Port.Operation.Fault or, through a role link, Port[PortType].Operation.
type Endpoint struct{ Port, PortType, Operation, Fault Name }

// Exchange is what a send and a receive share.
type Exchange struct {
	Endpoint
	Message Name
	// Initializes and Follows name correlation sets.
	Initializes, Follows []Name
}

// Send sends a message.
type Send struct {
	Shape
	Exchange
}

// Receive waits for a message or, if it activates, starts an instance for each that passes Filter.
type Receive struct {
	Shape
	Exchange
	Activates bool
	Filter    Code
}

// Construct is the only place where its messages can be assigned.
type Construct struct {
	Shape
	Messages []Name
	Body     Block
}

// Transform applies a map, which is a type's name or a variable that holds a type. Each message may be Message.Part.
type Transform struct {
	Shape
	Targets []Name
	Map     Name
	Sources []Name
}

// If is one rule of a decision. A further rule is the only statement of Else.
type If struct {
	Shape
	Condition  Code
	Then, Else Block
}

// While is a loop.
type While struct {
	Shape
	Condition Code
	Body      Block
}

// Parallel runs its tasks side by side, and ends when all have.
type Parallel struct {
	Shape
	Tasks []Branch
}

// Listen takes the first of its branches whose event happens.
type Listen struct {
	Shape
	Branches []Branch
}

// Branch is a task of a [Parallel], or a branch of a [Listen].
type Branch struct {
	Shape
	// Event is the *Receive or the *Delay that a listen's branch waits for.
	Event Statement
	Body  Block
}

// Delay waits for a TimeSpan, or until a DateTime.
type Delay struct {
	Shape
	Time Code
}

// Transaction is a scope's kind of transaction.
type Transaction uint8

// The kinds.
const (
	NoTransaction Transaction = iota
	LongRunning
	Atomic
)

// Scope has variables of its own, and may be a transaction with a Name.
type Scope struct {
	Shape
	Transaction    Transaction
	Name           Name
	IsSynchronized bool
	Timeout        Code
	Variables      []*Variable
	Body           Block
	Handlers       []Handler
	// Compensation is nil if the scope has the default one.
	Compensation *Branch
}

// Handler is a catch block. Its Type is an exception or a port's fault, and is absent if it takes all.
type Handler struct {
	Shape
	Type, Variable Name
	Body           Block
}

// Compensate undoes a transaction.
type Compensate struct {
	Shape
	Transaction Name
}

// Invoke calls an orchestration and waits for it, or starts one.
type Invoke struct {
	Shape
	Service   Name
	Starts    bool
	Arguments []Argument
}

// Argument is an expression, or the name of a message, port or correlation set.
type Argument struct {
	Passing Passing
	Value   Code
}

// Throw throws an exception or, with none, the one that is being handled.
type Throw struct {
	Shape
	Exception Code
}

// Terminate ends the instance.
type Terminate struct {
	Shape
	Reason Code
}

// Suspend suspends the instance.
type Suspend struct {
	Shape
	Reason Code
}

// Omission is an #error line among statements. It stands for those that the designer could not write.
type Omission struct {
	Shape
	Reason string
}

// Group is statements in braces of their own.
type Group struct {
	Shape
	Body Block
}

// Rules returns the rules of the decision that starts with this one, and what it does if none holds.
func (s *If) Rules() (rules []*If, otherwise Block) {
	rules = []*If{s}
	for len(s.Else) == 1 {
		next, isRule := s.Else[0].(*If)
		if !isRule || next.ID != "" {
			break
		}
		s = next
		rules = append(rules, s)
	}
	return rules, s.Else
}
