package inspect

import (
	"bytes"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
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

	// IsDone says that all of the above is known. For a large input that takes calls of Continue, after the run.
	IsDone bool

	run      *Run
	assembly assembly
	// These are for a brief run. resumptions has the assembly's state before each section that has been assembled.
	reader      *rereader
	resumptions []resumption
}

// Difference is the first place at which a round trip departs from its input.
type Difference struct {
	// Byte is the offset in both files, and Text the same place in their texts.
	Byte, Text int
}

func newRoundTrip(r *Run) *RoundTrip {
	t := &RoundTrip{run: r, Output: Output{
		Name: "round-trip-" + path.Base(r.input.Name), Encoding: r.pipeline.Encoding(r.input.Data), Stage: r.Stage(ReceiveID), inText: true,
	}}
	t.assembly = assembly{output: &t.Output}
	if r.pipeline.Config.Receive.Separator != "" {
		t.assembly.source = r.text()
	}
	return t
}

// afterRun concludes the round trip of a run in detail, which has assembled each message as it came.
// That of a brief run has yet to begin.
func (t *RoundTrip) afterRun() {
	if !t.run.isBrief {
		t.assembly.end()
		t.text = xmldoc.String(t.assembly.text)
		t.placements = t.assembly.placements
		t.Data = t.encode(true)
		t.compare(Extent{}, t.Data, true)
		return
	}
	t.IsDone = t.run.Summary.Failed
	t.reader = t.run.newBriefRereader(outcome.Sink{Observe: func(o *outcome.Observation) {
		if o.Stage == t.Stage.plan && o.Failure == nil {
			t.assembly.add(o, t.reader.into.latestRow(o.Stage))
		}
	}})
	t.remade = &remade{
		data: func(section int) []byte { return slices.Clone(t.assemble(section)) },
		placements: func(section int) []outcome.Placement {
			t.assemble(section)
			return t.assembly.placements
		},
		stretchOf: func(row int) int { return t.run.index.sectionOf(t.Stage, row) },
	}
	t.resumptions = []resumption{{}}
}

// IsUnderWay reports whether the run is over, and has left the round trip to Continue.
func (t *RoundTrip) IsUnderWay() bool { return t.remade != nil && !t.IsDone }

// Continue assembles a little more of a round trip that IsUnderWay, and compares it.
func (t *RoundTrip) Continue() {
	m := t.remade
	section, before := len(m.starts), m.size
	m.begin()
	data := t.assemble(section)
	t.resumptions = append(t.resumptions, t.assembly.resumption)
	m.measure(xmldoc.String(t.assembly.text), len(data))
	t.compare(before, data, t.isLast(section))
}

func (t *RoundTrip) isLast(section int) bool { return section == len(t.run.index.sections)-1 }

// assemble leaves one section in the assembly, and lends its bytes.
func (t *RoundTrip) assemble(section int) []byte {
	a := &t.assembly
	a.resumption = t.resumptions[section]
	a.text = a.text[:0]
	a.placements = a.placements[:0]
	if t.run.index.sections[section].window != nil {
		t.reader.read(section)
	}
	if t.isLast(section) {
		a.end()
	}
	return t.encode(section == 0)
}

// encode returns the assembly's text as bytes. The file's start has the input's byte order mark.
func (t *RoundTrip) encode(isStart bool) []byte {
	var mark []byte
	if _, size := charset.SniffBOM(t.run.input.Data); isStart {
		mark = slices.Clone(t.run.input.Data[:size])
	}
	if len(mark) == 0 && t.Encoding == charset.UTF8 {
		return t.assembly.text
	}
	return t.Encoding.Restore(mark, xmldoc.String(t.assembly.text))
}

// compare holds the bytes of the assembly against the input's at the same place, unless an earlier stretch has differed.
func (t *RoundTrip) compare(before Extent, data []byte, isEnd bool) {
	t.Problem = t.assembly.problem
	t.IsDone = isEnd
	if t.Difference != nil {
		return
	}
	input := t.run.input.Data[before.Bytes:]
	if bytes.HasPrefix(input, data) && (!isEnd || len(input) == len(data)) {
		return
	}
	// The texts may be the same where the bytes are not, so the place is found in the bytes.
	same := Agreement(xmldoc.String(data), xmldoc.String(input))
	_, agreed := Decode(t.Encoding, input[:same])
	text := t.run.text()[before.Text:]
	sameText := min(Agreement(agreed, text), Agreement(xmldoc.String(t.assembly.text), text))
	t.Difference = &Difference{Byte: int(before.Bytes) + same, Text: before.Text + sameText}
}

// Agreement returns the length of the longest start that two texts share.
func Agreement(a, b string) int {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return at
}
