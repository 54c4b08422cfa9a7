package editors

import (
	"iter"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/annotation"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/text"
)

// The part of a text that gets marks, in bytes: before the editor has said what it shows, and at most.
const (
	firstWindow = 6000
	maxWindow   = 100_000
)

// firstColumns is how much of each line of data gets tints until the editor names columns, as it does for longer lines.
const firstColumns = 500

// marker gathers the marks for the part of a text that is in view.
type marker struct {
	*text.Excerpt
	view inspect.Span
	// columns is the part of each line that gets tints, in the editor's units. If it is empty, all of the line does.
	columns scene.Window
	marks   []protocol.Mark
}

func marks(s *scene.Scene, pane string, view Shown) []protocol.Mark {
	d := view.Excerpt
	w := s.View.Passing.Windows[pane]
	k := &marker{Excerpt: d, view: inspect.Span{Start: d.Offset(w.From)}, columns: s.View.Passing.Columns[pane]}
	if k.columns.To == 0 && view.Language == protocol.Data {
		k.columns.To = firstColumns
	}
	// Typing moves the end of the text in view without scrolling. The editor of a wrapped text allows for that itself.
	if isWrapped := view.ReadOnly && view.Language == protocol.XML; !isWrapped || w.To == 0 {
		w.To = max(w.To+200, w.From+firstWindow)
	}
	k.view.End = d.Offset(min(w.To, w.From+maxWindow))
	switch {
	case pane == scene.InputPane:
		tintInput(s, k)
	case pane == scene.OutputPane && s.Output().Stage != nil:
		tintOutput(s, k)
	case author.KindOf(view.File) == author.SchemaFile:
		markSchema(s, k, view.File, view.Text.Head().Text)
	}
	if pane == scene.FilesPane {
		markTracedLines(s, k, view.File)
	}
	markProblems(s, k, view.File)
	if f := scene.Recall[finding](s.Memo); f.in == view.Text {
		k.add(f.match, protocol.Mark{Class: "found"})
	}
	isWholeTrip := s.ShowsRoundTrip() && s.Output() != nil && s.Run().Summary.Suspended == 0
	if trip := s.Run().RoundTrip; pane != scene.FilesPane && isWholeTrip && trip.Difference != nil {
		k.flag(inspect.Span{Start: trip.Difference.Text}, "warning", "The round trip first differs here.")
	}
	return k.marks
}

func (k *marker) sees(span inspect.Span) bool {
	return span.End >= k.view.Start && span.Start <= k.view.End
}

// inColumns returns the parts of a span that lie in the columns in view, in order.
func (k *marker) inColumns(span inspect.Span) []inspect.Span {
	if k.columns.To == 0 {
		return []inspect.Span{span}
	}
	var parts []inspect.Span
	lineEnd := k.LineEnds().Break()
	start := k.Start + strings.LastIndex(k.Slice(inspect.Span{End: span.Start}), lineEnd) + 1
	for line := range strings.SplitAfterSeq(k.Slice(inspect.Span{Start: start, End: span.End}), lineEnd) {
		first := k.Units(start)
		start += len(line)
		part := inspect.Span{Start: max(k.Offset(first+k.columns.From), span.Start), End: min(k.Offset(first+k.columns.To), start)}
		if part.Start < part.End {
			parts = append(parts, part)
		}
	}
	return parts
}

func (k *marker) add(span inspect.Span, mark protocol.Mark) {
	mark.From = k.Units(max(span.Start, k.view.Start))
	mark.To = k.Units(min(span.End, k.view.End))
	if mark.From < mark.To {
		k.marks = append(k.marks, mark)
	}
}

// lines gives a class to each line of a span.
func (k *marker) lines(span inspect.Span, class string) {
	for at := max(k.Clamp(span.Start), k.view.Start); k.sees(span); {
		k.marks = append(k.marks, protocol.Mark{From: k.Units(at), To: k.Units(at), Class: class})
		next := strings.Index(k.Slice(inspect.Span{Start: at, End: min(span.End-1, k.view.End)}), k.LineEnds().Break())
		if next < 0 {
			return
		}
		at += next + 1
	}
}

// flag underlines the start of a span, and marks its line.
func (k *marker) flag(span inspect.Span, severity, tip string) {
	if !k.Has(span.Start) {
		return
	}
	start := k.Clamp(span.Start)
	line, _, _ := strings.Cut(k.Slice(inspect.Span{Start: start, End: max(span.End, start+1)}), "\n")
	k.lines(inspect.Span{Start: start, End: start}, severity+"-line")
	k.add(inspect.Span{Start: start, End: start + len(line)}, protocol.Mark{Class: severity, Tip: tip})
}

func markProblems(s *scene.Scene, k *marker, file string) {
	const most = 200
	marked := 0
	for _, p := range s.Problems() {
		if p.File == file && p.Line > 0 && k.sees(p.Span) && marked < most {
			k.flag(p.Span, string(p.Severity), strings.TrimSpace(inspect.Visible(p.Message)+"\n"+inspect.Visible(p.Hint)))
			marked++
		}
	}
	if p, _, found := s.Problem(); found {
		for _, note := range p.Notes {
			if note.File == file && note.Line > 0 {
				k.lines(inspect.Span{Start: note.Span.Start, End: note.Span.Start}, "declared")
			}
		}
	}
}

func markSchema(s *scene.Scene, k *marker, file, source string) {
	for a := range annotation.In(source, k.view) {
		k.add(a.Name, protocol.Mark{Class: "annotation", Tip: a.Explanation})
	}
	if d := selection.DeclarationIn(s, file); d != nil {
		span := d.Location.Span
		k.lines(span, "declared")
		k.add(inspect.Span{Start: span.Start, End: span.Start + strings.IndexByte(source[k.Clamp(span.Start):], '>') + 1}, protocol.Mark{Class: "lit"})
	}
}

// markTracedLines marks the lines of XSLT that wrote what is on the selection's path.
func markTracedLines(s *scene.Scene, k *marker, file string) {
	const mostPassages = 10
	passages := selection.Path(s).Passages
	for _, passage := range passages[:min(len(passages), mostPassages)] {
		for _, line := range passage.Lines() {
			if line.File == file {
				k.lines(inspect.Span{Start: line.Span.Start, End: line.Span.Start}, "declared")
			}
		}
	}
}

func tintInput(s *scene.Scene, k *marker) {
	stage := s.StageAt(inspect.ReceiveID)
	if stage == nil {
		return
	}
	tintRow := func(row int, span inspect.Span) {
		m := stage.Message(row)
		tint(s, k, scene.Spot{Stage: inspect.ReceiveID, Row: row, Node: -1}, span, func(node int) inspect.Span { return m.Nodes[node].Source })
	}
	// What lies between the messages belongs to their envelopes.
	between := k.view.Start
	tintEnvelopes := func(end int) {
		if stage.EnvelopeRow() >= 0 && between < end && strings.TrimSpace(k.Slice(inspect.Span{Start: between, End: end})) != "" {
			tintRow(stage.EnvelopeRow(), inspect.Span{Start: between, End: end})
		}
	}
	for row := stage.RowAfter(k.view.Start); row < stage.Len() && stage.Row(row).Source.Start < k.view.End; row++ {
		source := stage.Row(row).Source
		tintEnvelopes(source.Start)
		tintRow(row, source)
		between = source.End
	}
	tintEnvelopes(k.view.End)
}

func tintOutput(s *scene.Scene, k *marker) {
	output := s.Output()
	described := output.PiecesSpan()
	k.add(inspect.Span{End: described.Start}, protocol.Mark{Class: "hue-frame record"})
	k.add(inspect.Span{Start: described.End, End: k.End()}, protocol.Mark{Class: "hue-frame record"})
	for _, piece := range output.PiecesIn(k.view) {
		spans := output.Spans(piece)
		tint(s, k, scene.Spot{Stage: output.Stage.ID(), Row: piece.Row, Node: -1}, piece.Span, func(node int) inspect.Span { return spans[node] })
		for _, tie := range selection.TiesIn(s, output.Stage.ID(), piece.Row) {
			span := inspect.Span{Start: piece.Span.Start + tie.Text.Start, End: piece.Span.Start + tie.Text.End}
			if tie.Text.End > 0 && k.sees(span) && output.IsTextOf(piece) {
				k.add(span, protocol.Mark{Class: selection.ClassOf(tie.Role)})
			}
		}
	}
}

// tint colours what is in view of one message.
func tint(s *scene.Scene, k *marker, at scene.Spot, whole inspect.Span, spanOf func(node int) inspect.Span) {
	m := s.MessageAt(at)
	hue, title := selection.HueOf(s, at.Stage, at.Row), selection.TitleOf(m.Row)
	selected := selection.Counterpart(s, at.Stage)
	var declared *inspect.Declaration
	if s.View.Passing.WholeDeclaration {
		declared = selection.DeclarationAt(s, selected)
	}
	ties := selection.TiesIn(s, at.Stage, at.Row)
	if selected.Row == at.Row || len(ties) > 0 {
		k.lines(whole, "chosen")
	}
	inView := inspect.Span{Start: max(whole.Start, k.view.Start), End: min(whole.End, k.view.End)}
	for span, node := range stretchesOf(m, k.inColumns(inView), spanOf) {
		at.Node = node
		mark := protocol.Mark{Class: hue + " record", Link: selection.LinkOf(at), Tip: title}
		if node >= 0 {
			mark.Tip += " › " + selection.PathOf(m, node)
			if m.Nodes[node].Kind != inspect.Record {
				mark.Class = hue + " field"
			} else if spanOf(node).Start == span.Start && k.Slice(inspect.Span{Start: span.Start - 1, End: span.Start}) >= " " {
				mark.Class += " first"
			}
			if class := ties.ClassOf(node); class != "" {
				mark.Class += " " + class
			} else if declared != nil && m.DeclarationOf(node) == declared {
				mark.Class += " kin"
			}
		}
		k.add(span, mark)
	}
}

// stretchesOf cuts some parts of a message's text, which are in order, into stretches that each belong to one node, or
// to -1 for none. Each byte goes to the innermost node around it, so no two stretches overlap.
func stretchesOf(m *inspect.Message, parts []inspect.Span, spanOf func(node int) inspect.Span) iter.Seq2[inspect.Span, int] {
	return func(yield func(inspect.Span, int) bool) {
		// owners has, for each byte of each part, one more than the index of its node. A parent comes before its children,
		// which so write over it.
		owners := make([][]int32, len(parts))
		for i, part := range parts {
			owners[i] = make([]int32, max(part.End-part.Start, 0))
		}
		for node := 0; node < len(m.Nodes); node++ {
			span := spanOf(node)
			next := sort.Search(len(parts), func(i int) bool { return parts[i].End >= span.Start })
			if span.End > span.Start && (next == len(parts) || parts[next].Start > span.End) {
				node = m.Nodes[node].End - 1
			}
			for i := next; i < len(parts) && parts[i].Start < span.End; i++ {
				for at := max(span.Start, parts[i].Start); at < min(span.End, parts[i].End); at++ {
					owners[i][at-parts[i].Start] = int32(node + 1)
				}
			}
		}
		for i, owner := range owners {
			for start, end := 0, 0; start < len(owner); start = end {
				for end < len(owner) && owner[end] == owner[start] {
					end++
				}
				if !yield(inspect.Span{Start: parts[i].Start + start, End: parts[i].Start + end}, int(owner[start])-1) {
					return
				}
			}
		}
	}
}
