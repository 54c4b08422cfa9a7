package inspect

import (
	"bytes"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// RoundTrip is a flat file's header, messages and trailer, assembled again with the schemas that read them.
// Separator lines and filler belong to no schema, and are copied.
type RoundTrip struct {
	Output
	// Problem is why a message that was read could not be written.
	Problem *Diagnostic
	// Difference is nil if the bytes came back the same.
	Difference *Difference

	run        *Run
	assemblers map[*flatfile.Layout]*flatfile.Assembler
	scratch    []byte
	joiner     string
	// source is the input's text if its separator lines are to be copied, and read how much of it has been passed.
	source string
	read   int
}

// Difference is the first place at which a round trip departs from its input.
type Difference struct {
	// Byte is the offset in both files, and Text the same place in their texts.
	Byte, Text int
}

func newRoundTrip(r *Run) *RoundTrip {
	t := &RoundTrip{run: r, assemblers: map[*flatfile.Layout]*flatfile.Assembler{}, Output: Output{
		Name: "round-trip-" + path.Base(r.input.Name), Encoding: r.pipeline.Encoding(r.input.Data), Stage: r.Stage(ReceiveID), placed: true,
	}}
	t.Data = make([]byte, 0, len(r.input.Data)+len(r.input.Data)/64)
	if r.pipeline.Config.Receive.Separator != "" {
		_, t.source = Decode(t.Encoding, r.input.Data)
	}
	return t
}

// add appends to Data in UTF-8, which finish encodes.
func (t *RoundTrip) add(o *outcome.Observation) {
	row := t.Stage.Len() - 1
	if source := t.Stage.Row(row).Source; t.source != "" {
		t.Data = append(t.Data, t.source[t.read:source.Start]...)
		t.read = source.End
	} else {
		t.Data = append(t.Data, t.joiner...)
	}
	layout := t.Stage.layoutOf(o.Document)
	if layout == nil {
		t.Data = append(t.Data, o.Source.Text[o.Span.Start:o.Span.End]...)
		t.joiner = ""
		return
	}
	if t.assemblers[layout] == nil {
		options := t.Stage.plan.Assemble
		options.Encoding = t.Encoding
		t.assemblers[layout] = layout.NewAssembler(options)
	}
	var err error
	t.scratch, _, err = t.assemblers[layout].Append(t.scratch[:0], o.Document.FirstElement())
	if err != nil {
		if t.Problem == nil {
			t.Problem = diag.From(err)[0].In(o.Source)
		}
		return
	}
	t.pieces = append(t.pieces, Piece{row, Span{Start: len(t.Data), End: len(t.Data) + len(t.scratch)}})
	t.Data = append(t.Data, t.scratch...)
	t.joiner = layout.Joiner()
}

func (t *RoundTrip) finish() {
	input := t.run.input.Data
	t.Data = append(t.Data, t.source[t.read:]...)
	t.text = xmldoc.String(t.Data)
	if _, bom := charset.SniffBOM(input); bom > 0 || t.Encoding != charset.UTF8 {
		t.Data = t.Encoding.Restore(slices.Clone(input[:bom]), t.text)
	}
	if !bytes.Equal(t.Data, input) {
		_, text := Decode(t.Encoding, input)
		// The texts may be the same where the bytes are not, so the place is found in the bytes.
		same := Agreement(xmldoc.String(t.Data), xmldoc.String(input))
		_, before := Decode(t.Encoding, input[:same])
		t.Difference = &Difference{Byte: same, Text: min(Agreement(before, text), Agreement(t.text, text))}
	}
}

// Agreement returns the length of the longest start that two texts share.
func Agreement(a, b string) int {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return at
}
