package envelope

import (
	"errors"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// failedMark ends the output of a command that failed after it had written some messages.
const failedMark = "<?debatch failed?>"

// NewDocumentParser returns a parser for any number of whole documents, one after another.
// It keeps all their white space, comments and instructions.
func NewDocumentParser(encoding *charset.Encoding) interchange.Parser {
	return &documentParser{reader: xmldoc.Reader{Encoding: encoding}}
}

type documentParser struct {
	reader xmldoc.Reader
	// firstTag is the name that the last document started with.
	firstTag string
}

// afterDocument is the only state but the start of the file.
type afterDocument struct{}

// Parse implements interchange.Parser.
func (p *documentParser) Parse(w *interchange.Window, from interchange.State) (stop int, next interchange.State, err error) {
	p.reader.Reset(w.Text, w.Final)
	next = from
	// A file that has had no document yet is read even if it is empty, to report that.
	for stop < w.Limit && !w.Final || w.Final && (stop < len(w.Text) || next == nil) {
		mark := w.Tree.Mark()
		if err := p.read(w); err != nil {
			w.Tree.Rewind(mark)
			if errors.Is(err, xmldoc.ErrIncomplete) {
				err = nil
			}
			return stop, next, err
		}
		stop = p.reader.Offset()
		next = afterDocument{}
	}
	return stop, next, nil
}

func (p *documentParser) read(w *interchange.Window) error {
	start := p.reader.Offset()
	if strings.HasPrefix(w.Text[start:], failedMark) {
		return diag.Errorf("upstream-failed", "the command that wrote these messages failed before it had written them all").
			At(diag.Span{Start: start, End: start + len(failedMark)}).Hintf("correct the error that it reported, and run it again")
	}
	document, err := p.reader.Document(&w.Tree)
	if err != nil {
		return err
	}
	end, err := p.readTrailing(w)
	if err != nil {
		return err
	}
	w.Tree.Close()
	document.SetSpan(start, end)
	w.Items = append(w.Items, interchange.Item{Span: document.Span(), Document: document})
	p.firstTag = "?xml"
	if !xmldoc.HasDeclaration(w.Text[start:]) {
		p.firstTag = document.FirstElement().Name().Qualified
	}
	return nil
}

// readTrailing reads the comments and instructions after a root, and returns where the document ends.
// If the next document has no declaration, it gets those that start a new line.
func (p *documentParser) readTrailing(w *interchange.Window) (end int, err error) {
	r, t := &p.reader, &w.Tree
	end = r.Offset()
	lineEnd, lineMark := end, t.Mark()
	for {
		r.SkipSpace()
		rest := w.Text[r.Offset():]
		onSameLine := end == lineEnd && strings.IndexByte(w.Text[end:r.Offset()], '\n') < 0
		if !w.Final && len(rest) < len(failedMark) {
			return 0, xmldoc.ErrIncomplete
		}
		if rest == "" || xmldoc.HasDeclaration(rest) || strings.HasPrefix(rest, xmldoc.ByteOrderMark) || strings.HasPrefix(rest, failedMark) {
			return end, nil
		}
		if found, err := r.Misc(t); err != nil {
			return 0, err
		} else if !found {
			break
		}
		end = r.Offset()
		if onSameLine {
			lineEnd, lineMark = end, t.Mark()
		}
	}
	t.Rewind(lineMark)
	r.MoveTo(lineEnd)
	r.SkipSpace()
	return lineEnd, nil
}

// Guess implements interchange.Parser.
func (p *documentParser) Guess(text string, from int, _ interchange.State) int {
	if p.firstTag == "" {
		return -1
	}
	return findTag(text, from, p.firstTag)
}
