package xlang

import (
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/message"
)

const (
	pipelineTypes   = "Microsoft.XLANGs.Pipeline."
	pipelineManager = pipelineTypes + "XLANGPipelineManager"
)

// batch is a list of messages with a place in it. It serves all the collections and enumerators of messages.
type batch struct {
	messages []*message.Compact
	// passed counts the calls of MoveNext.
	passed int
}

// CopyData lets an atomic scope restore the batch. The list only ever grows, so the copy can share it.
func (b *batch) CopyData() any {
	copied := *b
	return &copied
}

func (b *batch) current(r *run) *message.Compact {
	if b.passed == 0 || b.passed > len(b.messages) {
		r.throwNew(r.library.invalidOperation, "there is no current message; MoveNext must have returned true")
	}
	return b.messages[b.passed-1]
}

// untyped is the type of a message that no variable holds.
var untyped = &messageType{parts: []declaredPart{{partType: &partType{}}}}

func batchOf(m machine, a values) *batch { return dataOf[*batch](m, a[0]) }

func enumeratorMembers() []csharp.Member {
	return []csharp.Member{
		member("bool MoveNext()", func(m machine, a values) csharp.Value {
			b := batchOf(m, a)
			b.passed = min(b.passed, len(b.messages)) + 1
			return csharp.Bool(b.passed <= len(b.messages))
		}),
		procedure("void Reset()", func(m machine, a values) { batchOf(m, a).passed = 0 }),
		member("XLANGMessage Current", func(m machine, a values) csharp.Value {
			r := runOf(m)
			return received("Current", untyped, batchOf(m, a).current(r)).value(r)
		}),
		procedure("void GetCurrent(XLANGMessage)", func(m machine, a values) {
			r := runOf(m)
			dataOf[*draft](m, a[1]).open(r).fill(batchOf(m, a).current(r))
		}),
		member("int Count", func(m machine, a values) csharp.Value { return csharp.Int(len(batchOf(m, a).messages)) }),
	}
}

// defineBatch defines a collection of messages that expressions can make and add to.
func defineBatch(code *csharp.Program, name string, more ...csharp.Member) (class *csharp.Type) {
	class = code.Define(name, nil, append(more,
		member("new()", func(machine, values) csharp.Value { return csharp.Wrap(class, &batch{}) }),
		procedure("void Add(XLANGMessage)", func(m machine, a values) {
			b := batchOf(m, a)
			b.messages = append(b.messages, dataOf[*draft](m, a[1]).compact(runOf(m)))
		}),
		procedure("void Clear()", func(m machine, a values) { *batchOf(m, a) = batch{} }))...)
	return class
}

// definePipelines lets expressions call pipelines.
func (l *library) definePipelines(code *csharp.Program) {
	outputs := code.Define(pipelineTypes+"ReceivePipelineOutputMessages", nil, enumeratorMembers()...)
	enumerator := code.Define(pipelineTypes+"SendPipelineInputEnumerator", nil, enumeratorMembers()...)
	defineBatch(code, pipelineTypes+"SendPipelineInputMessages",
		member("SendPipelineInputEnumerator GetEnumerator()", func(m machine, a values) csharp.Value {
			return csharp.Wrap(enumerator, &batch{messages: batchOf(m, a).messages})
		}),
		member("int Count", func(m machine, a values) csharp.Value { return csharp.Int(len(batchOf(m, a).messages)) }))

	code.Define(pipelineManager, nil,
		member("static ReceivePipelineOutputMessages ExecuteReceivePipeline(Type, XLANGMessage)", func(m machine, a values) csharp.Value {
			r := runOf(m)
			found, err := r.host.Disassemble(r.current.public, dataOf[*csharp.Type](m, a[0]).FullName(), dataOf[*draft](m, a[1]).sealed(r))
			if err != nil {
				r.throw(r.asException(l.pipelineFailure, err))
			}
			return csharp.Wrap(outputs, &batch{messages: found})
		}),
		procedure("static void ExecuteSendPipeline(Type, SendPipelineInputMessages, XLANGMessage)", func(m machine, a values) {
			r := runOf(m)
			into := dataOf[*draft](m, a[2]).open(r)
			interchange, err := r.host.Assemble(r.current.public, dataOf[*csharp.Type](m, a[0]).FullName(), dataOf[*batch](m, a[1]).messages)
			if err != nil {
				r.throw(r.asException(l.pipelineFailure, err))
			}
			into.fill(interchange.Compact())
		}))
}
