package inspect

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// Rejected returns what was suspended, ready to run again. That is one file, the input's own bytes without the
// messages that were delivered, unless parts split from a message failed alone: then each failure is a file,
// as it is in an application. A run that has failed has none, since all of its input must run again.
func (r *Run) Rejected() map[string][]byte {
	if r.Summary.Suspended == 0 || r.Summary.Failed {
		return nil
	}
	if r.Journal != nil {
		return byName(r.kept)
	}
	files := r.suspendedFiles()
	if !slices.ContainsFunc(files, func(o *Output) bool { return strings.HasSuffix(o.Name, ".part.xml") }) {
		return map[string][]byte{"rejected-" + path.Base(r.input.Name): r.withoutDelivered()}
	}
	return byName(files)
}

// suspendedFiles runs the input again, for what the command would write to its suspended folder.
// Only a step can make parts of a message, so without steps it returns nothing.
func (r *Run) suspendedFiles() (files []*Output) {
	if len(r.pipeline.Config.Steps) == 0 {
		return nil
	}
	sink := outcome.Sink{Create: func(file outcome.File) (io.WriteCloser, error) {
		output := &Output{Name: file.Name}
		if file.Explanation != "" {
			files = append(files, output)
		}
		return outputWriter{output}, nil
	}}
	r.pipeline.plan.Run(context.Background(), sink, r.interchange())
	return files
}

// eachRead passes on the rows of the disassembler's stage, without working out the detail of a brief run.
func (r *Run) eachRead(take func(Row)) {
	stage := r.Stage(ReceiveID)
	if r.index == nil {
		for row := range stage.Len() {
			take(stage.Row(row))
		}
		return
	}
	reader := r.newBriefRereader(outcome.Sink{Observe: func(o *outcome.Observation) {
		if o.Stage == stage.plan {
			take(Row{Seq: o.Seq, Role: o.Role, Source: sourceOf(o)})
		}
	}})
	for _, section := range r.index.windows {
		reader.read(section)
	}
}

func byName(files []*Output) map[string][]byte {
	contents := map[string][]byte{}
	for _, file := range files {
		contents[file.Name] = file.Data
	}
	return contents
}

// FailsInParts reports whether anything failed after a message was split into parts.
func (r *Run) FailsInParts() bool {
	split := slices.IndexFunc(r.Stages, func(s *Stage) bool { return s.Kind() == SplitKind })
	return split >= 0 && slices.ContainsFunc(r.Stages[split:], func(s *Stage) bool { return s.Failed > 0 })
}

// withoutDelivered cuts the delivered messages out of the input. What stays is copied and not encoded again,
// since an encoding such as Shift_JIS has two spellings of some characters.
func (r *Run) withoutDelivered() []byte {
	encoding := r.pipeline.Encoding(r.input.Data)
	bom, _ := Decode(encoding, r.input.Data[:min(len(r.input.Data), len(encoding.BOM()))])
	text := r.text()
	data := r.input.Data[len(bom):]
	passed := 0
	// passTo returns the input's bytes from where it last stopped up to an offset in the text.
	passTo := func(offset int) []byte {
		piece := data[:min(encoding.EncodedLen(text[passed:offset]), len(data))]
		data = data[len(piece):]
		passed = offset
		return piece
	}
	kept := slices.Clone(bom)
	// A flat message takes the separator after it along, so its cut waits for the next row.
	// In XML that place may hold an envelope's tags.
	isFlat, cutEnd := r.pipeline.IsFlat(), -1
	r.eachRead(func(row Row) {
		if cutEnd >= 0 && isFlat {
			cutEnd = row.Source.Start
		}
		passTo(max(cutEnd, passed))
		cutEnd = -1
		if row.Role == "" && !r.suspended.has(row.Seq) {
			kept = append(kept, passTo(row.Source.Start)...)
			cutEnd = row.Source.End
		}
	})
	passTo(max(cutEnd, passed))
	return append(kept, data...)
}
