package application

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/call"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/property"
)

// adaptersOfParts send every part of a message, as attachments or parameters. A port with no adapter is one that no
// binding file has, so nothing says that it would drop any.
var adaptersOfParts = []string{"", "SMTP", "SOAP"}

// output writes what a port has assembled of a message's body, and then the other parts if its adapter sends them.
func (r *run) output(at place, address string, m *message.Owned, assembled call.Assembly) {
	file := outcome.File{Port: at.port.Name, Seq: m.Seq}
	if r.shared.Sink.Create != nil {
		file.Name, file.HasDefaultName = r.nameOutput(at, address, assembled)
	}
	r.writePart(file, assembled.Data, m.Body().Form == message.XML && assembled.IsPassedThrough)
	if len(m.Parts) == 1 {
		return
	}
	if slices.Contains(adaptersOfParts, strings.ToUpper(at.endpoint.Adapter)) {
		r.writeOtherParts(file, m)
	} else if !r.hasDroppedParts[at.port.Name] {
		r.hasDroppedParts[at.port.Name] = true
		warning := diag.Warnf("parts-not-sent", "the port %s sends only the body of a message with %d parts, as its adapter %s does in BizTalk",
			at.port.Name, len(m.Parts), at.endpoint.Adapter).Hintf("to see the others, send each as a message of its own")
		warning.Location = at.port.Location
		r.shared.Note(warning)
	}
}

// writeOtherParts writes the parts after the body, each under the name of the body's file with its own name added.
func (r *run) writeOtherParts(body outcome.File, m *message.Owned) {
	stem := strings.TrimSuffix(body.Name, path.Ext(body.Name))
	for i := 1; i < len(m.Parts); i++ {
		part, file := &m.Parts[i], body
		data := part.Bytes()
		if r.shared.Sink.Create != nil {
			name := filename.SafeSegment(filename.SafeValue(cmp.Or(part.Name, strconv.Itoa(i+1))))
			extension := call.ExtensionOf(data)
			file.Name = r.fileNames.Unique(stem + "." + strings.TrimSuffix(name, extension) + extension)
		}
		r.writePart(file, data, part.Form == message.XML)
	}
}

// writePart gives a bare document a line of its own if it goes into a stream.
func (r *run) writePart(file outcome.File, data []byte, isBareDocument bool) {
	if isBareDocument && r.shared.Sink.Create == nil {
		data = append(slices.Clip(data), '\n')
	}
	r.write(file, data)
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
