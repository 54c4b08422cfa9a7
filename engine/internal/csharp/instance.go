package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The budgets. A step is about one operator's work; library calls and long strings count for more.
const (
	maxSteps     = 150_000_000
	stepsPerCall = 100_000 // given back whenever the map calls the script, so long messages are not refused
	maxCalls     = 2_000
	maxFrames    = 100_000 // of Go, which calls in deeply nested expressions use up sooner
	maxMemory    = 128 << 20

	callCost     = 12
	heavyCost    = 200
	throwCost    = 600
	bytesPerStep = 16
	pollSteps    = 1 << 16
	valueSize    = 24
)

// Instance is a copy of a class's fields, static ones too, and the machine that runs its methods.
// It serves one goroutine at a time.
type Instance struct {
	// Reach is for Options.Counter. Reset clears it.
	Reach func(number int)
	Hooks

	class *Class
	env   *dotnet.Env
	// hasStatics says that the static fields have been initialised.
	hasStatics bool
	borrowed   []*xmldoc.Tree // see borrow.go
	// stack holds the fields, then a frame for each call, each with its pending arguments above it.
	stack     []value
	base, top int
	result    value
	vars      []value   // the host's, while a piece runs
	thrown    *object   // what ended the last entry
	statics   [][]value // of each type from a .cs file; nil until they are initialised

	site                        int // where the script is, as an index of Class.sites
	calls, frames               int
	stepsToPoll, stepsAfterPoll int // steps before the next poll, and after it
	stepsAtCall                 int // their sum when the map last called
	allocated                   int // bytes since memory was last measured
	retained                    int // bytes that are held until the message ends
	// fatal is an error that the script cannot catch, such as a budget that has run out. No finally runs either.
	fatal error

	culture  *cultureCell // nil for the host's
	indexed  indexedText
	children childIndex
	growing  []byte         // the last long concatenation, with room to extend it in place
	xpaths   *xpath.Context // made when the script first runs an XPath
}

// NewInstance makes an instance with fresh fields.
func (c *Class) NewInstance(env *dotnet.Env) (*Instance, error) {
	in := &Instance{class: c, stack: make([]value, len(c.fields)+16)}
	return in, in.Reset(env)
}

// Class returns the class that this is an instance of.
func (in *Instance) Class() *Class { return in.class }

// Reset makes the instance ready for another message. Static fields keep their values, and the others start afresh.
func (in *Instance) Reset(env *dotnet.Env) (err error) {
	class := in.class
	clear(in.stack[len(class.fields):])
	for _, field := range class.fields {
		if !field.isStatic || !in.hasStatics {
			in.stack[field.slot] = value{}
		}
	}
	*in = Instance{
		class:          class,
		env:            env,
		hasStatics:     in.hasStatics,
		stack:          in.stack,
		top:            len(class.fields),
		stepsAfterPoll: maxSteps,
		allocated:      in.allocated, // static fields can grow a little with each message
		xpaths:         in.xpaths,
		statics:        in.statics,
	}
	defer in.finish(&err)
	if !in.hasStatics && class.setStatics.body != nil {
		in.invoke(class.setStatics, len(class.fields), 1)
	}
	in.hasStatics = true
	if class.setFields.body != nil {
		in.invoke(class.setFields, len(class.fields), 1)
	}
	return nil
}

// finish is deferred by each entry to the script, and turns what ended it early into an error.
func (in *Instance) finish(err *error) {
	switch problem := recover().(type) {
	case nil:
	case *object:
		in.thrown = problem
		*err = in.uncaught(problem)
	default:
		*err = in.fatal
		if refusal := memory.Refusal(problem); refusal != nil {
			*err = refusal
		} else if in.fatal == nil {
			*err = in.class.resolve(syntax.InternalFault(problem).At(in.class.sites[in.site].span))
		}
	}
	in.base = 0
	in.top = len(in.class.fields)
	in.calls = 0
	in.frames = 0
	in.fatal = nil
}

func (in *Instance) push(v value) {
	if in.top == len(in.stack) {
		in.grow(1)
	}
	in.stack[in.top] = v
	in.top++
}

func (in *Instance) grow(more int) {
	in.allocate((len(in.stack) + more) * valueSize)
	in.stack = append(in.stack, make([]value, len(in.stack)+more)...)
}

// invoke runs a method whose arguments start at base. Frames is how many Go frames lead to the call.
func (in *Instance) invoke(m *Method, base, frames int) value {
	in.enter(m.name, frames, m.cost)
	if base+m.slots > len(in.stack) {
		in.grow(m.slots)
	}
	caller := in.base
	in.base, in.top = base, base+m.slots
	m.body(in)
	in.base = caller
	in.leave(frames)
	return in.result
}

// enter counts a call against the limits.
func (in *Instance) enter(name string, frames, cost int) {
	in.calls++
	if in.calls > maxCalls || in.frames > maxFrames {
		in.refuse(overLimit("recursion in %s goes deeper than the limit of %d calls", name, maxCalls).
			Hintf("check that the recursion has a case that ends it"))
	}
	const framesBetweenUnwinding = 512
	in.frames += frames
	hoststack.DescendBy(frames, in.frames, framesBetweenUnwinding)
	in.spend(cost)
}

// leave undoes enter. An exception needs no such call, since protect restores the counts.
func (in *Instance) leave(frames int) {
	in.calls--
	in.frames -= frames
}

// spend counts steps. It is called very often, so it only counts down to the next poll.
func (in *Instance) spend(steps int) {
	in.stepsToPoll -= steps
	if in.stepsToPoll < 0 {
		in.poll()
	}
}

// poll settles the steps spent since the last time against the budget, and asks whether the run has been cancelled.
func (in *Instance) poll() {
	in.stepsAfterPoll += in.stepsToPoll - pollSteps
	in.stepsToPoll = pollSteps
	if in.stepsAfterPoll < 0 {
		in.refuse(overLimit("the script takes more than the limit of %d steps", maxSteps).
			Hintf("check that the loop here has a condition that ends it"))
	}
	if in.env != nil && in.env.Interrupt != nil {
		if err := in.env.Interrupt(); err != nil {
			in.fatal = err
			panic(err)
		}
	}
}

// allocate is called before memory is taken. Garbage is free: once enough has been asked for, only
// what the script can still reach is counted.
func (in *Instance) allocate(size int) {
	in.allocated += size
	if in.allocated > maxMemory/2 {
		in.allocated = 0
		if size+in.retained+in.reachable() > maxMemory {
			in.refuse(overLimit("the script needs more than the limit of %d MB of memory", maxMemory>>20).
				Hintf("check for a string or collection that grows without end"))
		}
	}
	in.spend(size / bytesPerStep)
}

// reachable measures the memory that the script can reach, by marking from its stack as a garbage collector would. A
// short string is counted each time that it is met, since remembering it would cost more than it does.
func (in *Instance) reachable() (size int) {
	seen := map[any]bool{}
	for pending := append([][]value{in.stack[:in.top], in.vars}, in.statics...); len(pending) > 0; {
		values := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		size += cap(values) * valueSize
		in.spend(len(values))
		for _, v := range values {
			switch o := v.object(); {
			case o == nil && !v.isString():
			case o == nil && v.n < 1024:
				size += v.int()
			case seen[v]:
			case o == nil:
				seen[v] = true
				size += v.int()
			default:
				seen[v] = true
				size += objectSize
				pending = append(pending, o.items)
				size += in.dataSize(o, seen)
			}
		}
	}
	return size
}

// dataSize measures what an object holds beside its items. A node keeps its whole tree, and its document.
func (in *Instance) dataSize(o *object, seen map[any]bool) (size int) {
	switch data := o.data.(type) {
	case interface{ size() int }:
		return data.size()
	case xmlNode:
		root, depth := data.Root()
		in.spend(depth)
		for _, top := range [...]*dom.Node{root, data.Owner} {
			if !seen[top] {
				seen[top] = true
				size += top.Size()
			}
		}
	}
	return size
}

// objectSize is an object's own memory, with what measuring it takes.
const objectSize = 200

// refuse ends the script with an error that it cannot catch.
func (in *Instance) refuse(d *diag.Diagnostic) {
	in.fatal = in.class.resolve(d.At(in.class.sites[in.site].span))
	panic(in.fatal)
}

// refuseUnlessAccepted is for a value that only Windows knows. It returns if the user takes our nearest one in this method.
func (in *Instance) refuseUnlessAccepted(d *diag.Diagnostic) {
	method := in.class.sites[in.site].method
	if !in.class.accepted.Has(d.Code, method) {
		in.refuse(d.Acceptable(method))
	}
}

// protect runs a statement and returns the exception that it threw, if any.
func (in *Instance) protect(run statement) (exit flow, thrown *object) {
	base := in.base
	top := in.top
	calls := in.calls
	frames := in.frames
	defer func() {
		if in.fatal != nil {
			return
		}
		switch problem := recover().(type) {
		case nil:
		case *object:
			thrown = problem
			in.base = base
			in.top = top
			in.calls = calls
			in.frames = frames
		default:
			panic(problem)
		}
	}()
	return run(in), nil
}
