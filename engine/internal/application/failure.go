package application

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/property"
)

// fail deals with a message that a port could not take further. If the port routes failures and something subscribes
// to the error report, that is the end of it. Otherwise the message is suspended.
func (r *run) fail(at place, m *message.Owned, err error) {
	problems := r.copyOf(err)
	problems[0].Notef("port", at.port.Location, "%s", at.port.Name)
	// A one-way send port has only a copy of a request, which another subscriber may still answer.
	if at.port.IsTwoWay {
		defer r.refuse(m, err)
	}
	if at.port.RoutesFailures && wouldFailInBizTalk(err) && m.Context.Promoted(errorType.ID) == "" {
		report := r.errorReportOf(at, m, problems)
		if len(r.subscribersOf(report)) > 0 {
			r.note(host.Event{Kind: host.Routed, Name: at.port.Name, Message: m, Diagnostics: problems})
			_ = r.publish(report, at.port.Name, nil) // It has subscribers.
			return
		}
		problems[0].Notef("error report", diag.Location{}, "the port routes failed messages, but nothing subscribes to this one")
	}
	r.suspend(at.port.Name, m, problems)
}

// wouldFailInBizTalk is false for what only this run lacks, and for what BizTalk lets through and Debatch takes only
// when told to accept it. Routing those would hide that the result is not BizTalk's.
func wouldFailInBizTalk(err error) bool {
	return !host.IsLack(err) && !slices.ContainsFunc(diag.From(err), func(d *diag.Diagnostic) bool { return d.Accept != "" })
}

// copyOf returns diagnostics that may be changed, and are masked if need be. The error itself may be that of many messages.
func (r *run) copyOf(err error) diag.List {
	var copies diag.List
	for _, shared := range diag.From(err) {
		d := *shared
		d.Notes = slices.Clone(d.Notes)
		r.shared.Mask(&d)
		// Any line that is not an artefact's is a message's.
		if r.shared.HasSensitive && !artefact.HasExtension(d.File, ".xsd", ".btm", ".btp", ".odx", ".cs", ".xsl", ".xslt", ".yaml") {
			d.Excerpt = diag.Shape(d.Excerpt)
		}
		copies = append(copies, &d)
	}
	return copies
}

// errorReportOf returns a clone of a failed message, on which only the properties of ErrorReport are promoted.
func (r *run) errorReportOf(at place, m *message.Owned, problems diag.List) *message.Owned {
	// BizTalk has many codes. These stand for a failure in routing, in a receive port and in a send port.
	code := "0xc0c01657"
	if problems[0].Code == "no-subscriber" {
		code = "0xc0c01680"
	} else if !at.isReceivePort {
		code = "0xc0c01658"
	}
	context := m.Context.Written()
	promote := func(name, value string) {
		if value != "" {
			context.Set(promoted(errorReport(name), value))
		}
	}
	promote("ErrorType", "FailedMessage")
	promote("FailureCode", code)
	promote("FailureCategory", "0")
	promote("FailureAdapter", at.endpoint.Adapter)
	promote("FailureTime", r.now.UTC().Format(time.RFC3339))
	promote("FailureMessageID", cmp.Or(m.Context.Value(messageID.ID), r.newID()))
	promote("FailureInstanceID", r.newID())
	promote("MessageType", m.Context.Value(property.MessageType.ID))
	if problems[0].Code == "no-subscriber" {
		promote("RoutingFailureReportID", r.newID())
	}
	if at.isReceivePort {
		promote("ReceivePortName", at.port.Name)
		promote("InboundTransportLocation", at.endpoint.Address)
	} else {
		promote("SendPortName", at.port.Name)
		promote("OutboundTransportLocation", at.endpoint.Address)
	}
	context.Set(written(errorReport("Description"), problems[0].Message))
	return &message.Owned{Parts: m.Parts, Context: context}
}

// suspend reports a message as failed where it is, and keeps its body.
func (r *run) suspend(where string, m *message.Owned, problems diag.List) {
	source := m.Context.Value(property.ReceivedFileName.ID)
	if m.Seq == 0 {
		r.number(m)
	}
	if (problems[0].File == "" || problems[0].File == message.BodyName) && source != "" {
		problems[0].Notef("input", diag.Location{}, "message %d, from %s", m.Seq, source)
	}
	r.note(host.Event{Kind: host.Failed, Name: where, Message: m, Diagnostics: problems})
	r.shared.Report(problems)
	r.keep(m, problems)
}

// keep counts a message as suspended, and writes it where the sink keeps such.
func (r *run) keep(m *message.Owned, problems diag.List) {
	r.suspended[m.Seq] = true
	if r.shared.KeepsRecords {
		r.record(m, &outcome.Record{Status: outcome.Suspended, Diagnostics: problems})
	}
	if r.shared.Sink.Create == nil {
		return
	}
	source := baseName(cmp.Or(m.Context.Value(property.ReceivedFileName.ID), "message"))
	name := filename.Suspended(source, m.Seq)
	if m.Body().Form == message.XML && !strings.HasSuffix(name, ".xml") {
		name += ".xml"
	}
	var explanation strings.Builder
	for _, d := range problems {
		explanation.WriteString(d.Render())
	}
	file := outcome.File{Name: r.fileNames.Unique(outcome.SuspendedFolder + "/" + name), Seq: m.Seq, Explanation: explanation.String()}
	r.write(file, m.Body().Bytes())
	r.writeOtherParts(file, m)
}
