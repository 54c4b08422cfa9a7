package application

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/call"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/property"
)

// enlistPorts subscribes each send port to its filter and to what orchestrations send it, and again for each group that it is in.
func (r *run) enlistPorts() {
	enlist := func(port *bindings.SendPort, name string, filter bindings.Filter, addressed property.Condition) {
		decidable, secret := splitOffSecrets(r.plan.predicateOf(filter))
		r.subscribe(port.Name, &host.Subscription{
			Name:    name,
			Filter:  append(decidable, []property.Condition{addressed}),
			Deliver: func(m *message.Owned) { r.Schedule(func() { r.send(port, m) }) },
		})
		if len(secret) > 0 {
			r.enlistUndecidable(port, secret)
		}
	}
	for _, port := range r.plan.Bindings.SendPorts {
		enlist(port, "port "+port.Name, port.Filter, property.Is(sendPortID, port.Name))
	}
	for _, group := range r.plan.Bindings.Groups {
		for _, member := range group.Members {
			enlist(r.plan.sendPort(member), "port "+member+" in group "+group.Name, group.Filter, property.Is(groupID, group.Name))
		}
	}
	for _, name := range r.plan.absent {
		r.enlistAbsent(name)
	}
}

// splitOffSecrets sets apart the groups of a filter that compare with a value which was not kept, because it could be
// a credential. In those, such a comparison only asks that the property exists.
func splitOffSecrets(filter property.Predicate) (decidable, secret property.Predicate) {
	for _, group := range filter {
		hasSecret := false
		for i, c := range group {
			if c.Value == property.Mask && c.Operator != property.Exists {
				group[i].Operator = property.Exists
				hasSecret = true
			}
		}
		if hasSecret {
			secret = append(secret, group)
		} else {
			decidable = append(decidable, group)
		}
	}
	return decidable, secret
}

// enlistUndecidable suspends the messages that a port might take, rather than guess whether it does.
func (r *run) enlistUndecidable(port *bindings.SendPort, filter property.Predicate) {
	r.Subscribe(&host.Subscription{Name: "port " + port.Name, Filter: filter, Deliver: func(m *message.Owned) {
		problem := diag.Errorf("bindings-invalid", "the filter of %s compares with what could be a credential, which is never read", port.Name).
			Hintf("in a copy of the bindings, filter on another property, such as BTS.ReceivePortName")
		problem.Location = port.Location
		r.suspend(port.Name, m, diag.List{problem})
	}})
}

// enlistAbsent stands in for an orchestration that the source lacks, by suspending what arrives at its receive ports.
// Otherwise a run could end well without the outputs that the orchestration would have made.
func (r *run) enlistAbsent(orchestration string) {
	var filter property.Predicate
	for _, bound := range r.plan.Bindings.Orchestrations[orchestration] {
		if bound.ReceivePort != "" {
			filter = append(filter, []property.Condition{property.Is(property.ReceivePortName, bound.ReceivePort)})
		}
	}
	slices.SortFunc(filter, func(a, b []property.Condition) int { return strings.Compare(a[0].Value, b[0].Value) })
	r.Subscribe(&host.Subscription{Name: orchestration, Filter: filter, Deliver: func(m *message.Owned) {
		r.suspend(orchestration, m, diag.List{
			diag.Errorf("file-not-found", "the bindings give this message to the orchestration %s, which the source lacks", orchestration).
				Hintf("add the folder of its project to source, or leave it out by listing the others under orchestrations"),
		})
	}})
}

// send is the work of a send port.
func (r *run) send(port *bindings.SendPort, m *message.Owned) {
	at := place{port: &port.Port, endpoint: &port.Endpoint}
	isSent := r.transmit(at, m)
	if !isSent || !port.IsTwoWay {
		return
	}
	file, data, err := r.nextReply(port.Name)
	if err != nil {
		r.fail(at, m, err)
		return
	}
	// A response keeps its request's context, but not its type, and is routed on none of it.
	context := m.Context.Written()
	for _, d := range []*property.Definition{property.MessageType, property.SourceCharset, property.PreservedHeader} {
		context.Remove(d.ID)
	}
	context.Set(promoted(sendPortName, port.Name))
	markAsResponse(&context, m)
	in := &inbound{place: at, file: file, interchange: bytesMessage(data, context)}
	r.note(host.Event{Kind: host.Arrived, Name: port.Name, Detail: file, Message: in.interchange})
	r.admit(in)
}

func (r *run) nextReply(port string) (file string, data []byte, err error) {
	files := r.plan.config.Replies[port]
	if len(files) == 0 {
		problem := diag.Errorf("needs-reply", "the two-way port %s has sent a request, and there is no reply for it", port).
			Hintf("add replies: {%s: FILE}", port)
		return "", nil, host.Lack{List: diag.List{problem}}
	}
	file = r.plan.path(files[min(r.replies[port], len(files)-1)])
	r.replies[port]++
	data, err = r.plan.options.Files.Read(file)
	return file, data, err
}

// transmit takes a message through a port's maps and send pipeline, and writes the output. It reports whether it did.
func (r *run) transmit(at place, m *message.Owned) bool {
	mapped, err := r.applyMaps(at.port.OutboundMaps, m)
	if err != nil {
		r.fail(at, m, err)
		return false
	}
	assembled, err := r.caller.Assemble(&at.endpoint.SendPipeline, mapped)
	if err != nil {
		r.fail(at, m, err)
		return false
	}
	address := at.endpoint.Address
	if address == "" && !at.isReceivePort {
		address = bindings.SafeAddress(assembled.Context.Value(outboundAddress.ID))
	}
	if r.IsTraced() {
		output := bytesMessage(assembled.Data, assembled.Context)
		output.Seq = m.Seq
		r.note(host.Event{Kind: host.Sent, Name: at.port.Name, Detail: address, Message: output})
	}
	file := outcome.File{Port: at.port.Name, Seq: m.Seq}
	if r.shared.Sink.Create != nil {
		file.Name, file.HasDefaultName = r.nameOutput(at, address, assembled)
	} else if mapped.Body().Form == message.XML && assembled.IsPassedThrough {
		// In a stream, each document has a line of its own.
		assembled.Data = append(slices.Clip(assembled.Data), '\n')
	}
	r.write(file, assembled.Data)
	return true
}

func (r *run) write(file outcome.File, data []byte) {
	r.shared.Do(func() error {
		return r.shared.WriteFile(file, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	})
}

// nameOutput puts each port's files in a folder of its name. They are named as the port's address says, if that is
// a file's, and otherwise numbered. So are they for %MessageID%, which would differ from one run to the next.
func (r *run) nameOutput(at place, address string, assembled call.Assembly) (name string, isDefault bool) {
	r.outputs[at.port.Name]++
	name = "%MessageNumber%" + assembled.Extension
	isFile := slices.Contains([]string{"FILE", "FTP", "SFTP"}, strings.ToUpper(at.endpoint.Adapter)) || strings.HasPrefix(strings.ToLower(address), "file:")
	own := baseName(address)
	isDefault = !isFile || at.isReceivePort || !strings.ContainsAny(own, ".%")
	if !isDefault {
		name = strings.ReplaceAll(own, "%MessageID%", "%MessageNumber%")
	}
	// The port's name is no pattern, even if it has a %. Expand keeps the folder from being taken for that of suspended messages.
	folder := strings.ReplaceAll(filename.SafeSegment(filename.SafeValue(at.port.Name)), "%", "_")
	name, err := r.expand(folder+"/"+name, assembled.Context)
	if err != nil {
		name, _ = r.expand(folder+"/%MessageNumber%"+assembled.Extension, assembled.Context) // Nothing in this one can be wrong.
	}
	return r.fileNames.Unique(filename.WithNumber(name, r.outputs[at.port.Name])), isDefault
}

func (r *run) expand(pattern string, context property.List) (string, error) {
	compiled, err := filename.Compile(pattern, r.shared.Catalog, true)
	if err != nil {
		return "", err
	}
	// An orchestration may have set a whole path, as the FILE adapter does.
	context = slices.Clone(context)
	if source := context.Get(property.ReceivedFileName.ID); source != nil {
		source.Value = baseName(source.Value)
	}
	return compiled.Expand(filename.Facts{Env: &r.env, Properties: context, SourceName: "%SourceFileName%"})
}

// baseName returns the last name of a path from any system.
func baseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }
