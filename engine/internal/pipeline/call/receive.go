package call

import (
	"bytes"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

type receiverKey struct {
	pipeline *components.Use
	encoding string
	stated   components.Stated
}

// Disassembly is what a receive pipeline made of an interchange, beside its messages.
type Disassembly struct {
	// IsRecoverable says that a message fails alone. Failures are those that did.
	IsRecoverable bool
	Failures      []Failure
}

// Failure is a message that a pipeline could not take.
type Failure struct {
	// Message is its own bytes, inside its header or envelopes, so that it can arrive again.
	Message *message.Owned
	Cause   error
}

// Disassemble runs a receive pipeline, and gives take each message, with the interchange's context. That must not use the caller.
// The error says that the interchange failed as a whole. A pipeline is known by its address in memory.
func (c *Caller) Disassemble(pipeline *components.Use, name string, interchange *message.Owned, take func(*message.Compact)) (*Disassembly, error) {
	port, err := c.receiver(receiverKey{pipeline, statedEncoding(interchange), components.StatedIn(interchange.Context)})
	if err != nil {
		return nil, err
	}
	data := interchange.Body().Bytes()
	if len(data) == 0 && port.Stage.PassThrough != "" && isReply(interchange) {
		take(interchange.Compact())
		return &Disassembly{}, nil
	}
	opened, err := port.Open(receive.Input{Name: name, Reader: bytes.NewReader(data)})
	if err != nil {
		for _, d := range diag.From(err) {
			d.In(&diag.Source{Name: name})
			d.Fix = nil
		}
		return nil, err
	}
	d := &disassembling{caller: c, take: take, named: map[xmldoc.ID]bool{}, Disassembly: Disassembly{IsRecoverable: opened.IsRecoverable()}}
	c.disassembling = d
	c.interchanges++
	defer func() { c.disassembling = nil }()
	run := c.newRun(outcome.Sink{Report: d.report, Record: d.record, Create: d.create})
	run.Do(func() error {
		run.BeginInput(name)
		return opened.Read(receive.Reading{Run: run, Context: interchange.Context, Onward: c.collect, Kept: c.setups})
	})
	if run.Close().Failed {
		return nil, c.causeOf(d.errors, interchange.Body())
	}
	for i, failure := range d.Failures {
		d.Failures[i].Cause = c.causeOf(failure.Cause, failure.Message.Body())
	}
	// A pipeline that allows unknown types would pass such a message without its promoted fields.
	for _, root := range d.roots {
		if err := c.brokenSchemaOf(root); err != nil {
			return nil, err
		}
	}
	return &d.Disassembly, nil
}

var sendPortName = property.OfBizTalk("BTS.SPName")

// isReply reports whether a send port has received a message. Unlike an input, such a one is often empty on purpose.
func isReply(m *message.Owned) bool { return m.Context.Promoted(sendPortName.ID) != "" }

// causeOf looks behind a failure for an unknown type. The interchange may have an element whose schema does not load.
func (c *Caller) causeOf(failure error, interchange *message.Part) error {
	first := diag.From(failure)[0]
	if first.Code == "message-type-ambiguous" {
		first.Notef("application", diag.Location{}, "leave one of the schemas out of source, or list the right one in the port's DocumentSpecNames")
	}
	if first.Code != "unknown-message-type" {
		return failure
	}
	// The usual advice is about flags, and its list of known types starts with SOAP's.
	if i := slices.IndexFunc(first.Notes, func(n diag.Note) bool { return n.Label == "known" }); i >= 0 {
		first.Notes = slices.Delete(first.Notes, i, i+1)
		first.Hintf("add the folder of its schema's project to source; inside an envelope, check that body_xpath selects the parent of the messages")
	}
	document, err := interchange.XML()
	if err != nil {
		return failure
	}
	for queue := []xmldoc.Node{document}; len(queue) > 0; queue = queue[1:] {
		for element := range queue[0].Elements() {
			if err := c.brokenSchemaOf(element); err != nil {
				return err
			}
			queue = append(queue, element)
		}
	}
	return failure
}

// statedEncoding returns the encoding that an adapter or an orchestration has given for an interchange's bytes, or "".
func statedEncoding(interchange *message.Owned) string {
	stated := interchange.Context.Get(property.SourceCharset.ID)
	if stated == nil || stated.Origin == property.FromSystem || interchange.Body().Form != message.Bytes {
		return ""
	}
	return stated.Value
}

func (c *Caller) receiver(key receiverKey) (*receive.Port, error) {
	return c.receivers.get(c, key, func() (*receive.Port, error) {
		at := &stage.Stage{Kind: stage.Receive, Overrides: slices.Concat(key.pipeline.Overrides, key.stated.Overrides())}
		return receive.Compile(c.loader, at, workspace.Receive{Pipeline: key.pipeline.Name, Encoding: key.encoding})
	})
}

// disassembling is the sink, and the only subscriber, of one call.
type disassembling struct {
	Disassembly
	caller *Caller
	take   func(*message.Compact)
	errors diag.List
	// roots has the first root element with each name, of the messages that were read as XML.
	roots []xmldoc.Node
	named map[xmldoc.ID]bool
	// failed has the body of each failure by its number. It is filled when the interchange's trailer is known.
	failed map[int]*message.Part
}

// collect gives the messages of a lane to the call in progress. A lane may serve one call after another.
func (c *Caller) collect(l *lane.Lane) lane.Handler {
	var compactor message.Compactor
	var context property.List
	var latest int
	return func(m *message.Lent) error {
		if latest != c.interchanges {
			latest = c.interchanges
			compactor.Separate()
		}
		context = append(context[:0], m.Properties...)
		if m.Form == message.XML {
			components.ForgetSchemas(&context)
		}
		l.Add(lane.Event{To: c.disassembling, Extra: compactor.Compact(m, context)})
		l.ReportWarnings()
		return nil
	}
}

// Commit implements lane.Committer.
func (d *disassembling) Commit(_ *lane.Lane, e *lane.Event) error {
	m := e.Extra.(*message.Compact)
	if document := m.Body().Tree; document.Valid() {
		d.noteRoot(document.FirstElement())
	}
	d.take(m)
	return d.caller.checkMemory()
}

func (d *disassembling) noteRoot(root xmldoc.Node) {
	if root.Valid() && !d.named[root.Name().ID] {
		d.named[root.Name().ID] = true
		d.roots = append(d.roots, root)
	}
}

func (d *disassembling) report(problem *diag.Diagnostic) {
	if problem.Severity == diag.Error {
		d.errors = append(d.errors, problem)
	} else {
		d.caller.warn(problem)
	}
}

func (d *disassembling) record(r *outcome.Record) error {
	failed := &message.Owned{Parts: []message.Part{{Form: message.Bytes}}, Context: r.Properties.Clone()}
	if d.failed == nil {
		d.failed = map[int]*message.Part{}
	}
	d.failed[r.Seq] = failed.Body()
	// The warnings among them are reported on their own.
	errors := slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
	d.Failures = append(d.Failures, Failure{Message: failed, Cause: errors})
	return d.caller.checkMemory()
}

func (d *disassembling) create(file outcome.File) (io.WriteCloser, error) {
	return partWriter{d.failed[file.Seq]}, nil
}

type partWriter struct{ part *message.Part }

func (w partWriter) Write(data []byte) (int, error) {
	w.part.Data = append(w.part.Data, data...)
	return len(data), nil
}

func (partWriter) Close() error { return nil }
