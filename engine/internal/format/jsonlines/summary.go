package jsonlines

import (
	"bufio"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// SummaryWriter gathers the files that ports write, and then writes the last line. What it holds spills to disk if it can.
type SummaryWriter struct {
	store spool.Store
	// Files are listed in the order of their creation, so waiting starts with the first that is still open.
	waiting []*output
	// listed is the JSON of those before, which reaches it through listing.
	listed  *spool.Buffer
	listing *bufio.Writer
	count   int
}

type output struct {
	// Buffer is nil if the bytes go elsewhere.
	*spool.Buffer
	summary    *SummaryWriter
	port, name string
	isClosed   bool
}

// NewSummaryWriter returns a writer, which must be closed.
func NewSummaryWriter() *SummaryWriter {
	w := &SummaryWriter{store: spool.Store{NeedsNoFolder: true}}
	w.listed = w.store.New()
	w.listing = bufio.NewWriterSize(w.listed, 32<<10)
	return w
}

// List names a file whose bytes go elsewhere.
func (w *SummaryWriter) List(file outcome.File) error { return w.add(file, nil).Close() }

// Hold names a file, and returns what takes its bytes.
func (w *SummaryWriter) Hold(file outcome.File) io.WriteCloser { return w.add(file, w.store.New()) }

func (w *SummaryWriter) add(file outcome.File, body *spool.Buffer) *output {
	o := &output{Buffer: body, summary: w, port: file.Port, name: file.Name}
	w.waiting = append(w.waiting, o)
	return o
}

func (o *output) Close() error {
	o.isClosed = true
	w := o.summary
	for ; len(w.waiting) > 0 && w.waiting[0].isClosed; w.waiting = w.waiting[1:] {
		if err := w.list(w.waiting[0]); err != nil {
			return err
		}
	}
	return nil
}

func (w *SummaryWriter) list(o *output) error {
	text := comma(w.listing.AvailableBuffer(), w.count)
	w.count++
	text = appendText(append(text, `{"port":`...), o.port)
	text = appendText(append(text, `,"file":`...), o.name)
	_, err := w.listing.Write(text)
	if o.Buffer != nil {
		err = errors.Join(err, writeBody(w.listing, o.Buffer))
		o.Release()
	}
	return errors.Join(err, w.listing.WriteByte('}'))
}

// WriteLine writes the summary. The files of a run that has failed are left out.
func (w *SummaryWriter) WriteLine(lines io.Writer, summary outcome.Summary) error {
	line := spool.Between{Opening: appendJSON([]byte(`{"summary":`), summary), Body: w.store.New()}
	if w.count > 0 && !summary.Failed {
		if err := w.listing.Flush(); err != nil {
			return err
		}
		line.Opening = append(line.Opening, `,"outputs":[`...)
		line.Body = w.listed
		line.Closing = []byte("]")
	}
	if summary.Instances != nil {
		line.Closing = appendJSON(append(line.Closing, `,"instances":`...), summary.Instances)
	}
	line.Closing = append(appendDiagnostics(line.Closing, summary.Diagnostics), "}\n"...)
	_, err := line.WriteTo(lines)
	return err
}

// Close removes what has spilled.
func (w *SummaryWriter) Close() error { return w.store.Close() }

// writeBody is appendBody for bytes that need not fit in memory.
func writeBody(lines *bufio.Writer, body *spool.Buffer) error {
	key, value := `,"body":"`, io.WriteCloser(escaper{lines})
	if !isUTF8(body) {
		key, value = `,"bodyBase64":"`, base64.NewEncoder(base64.StdEncoding, lines)
	}
	if _, err := lines.WriteString(key); err != nil {
		return err
	}
	return errors.Join(copyAndClose(value, body), lines.WriteByte('"'))
}

// isUTF8 checks a body whose pieces may each be whole text, as most are, or may cut a character.
func isUTF8(body *spool.Buffer) bool {
	for piece, err := range body.Pieces() {
		if err != nil || !utf8.Valid(piece) {
			return copyAndClose(transform.NewWriter(io.Discard, encoding.UTF8Validator), body) == nil
		}
	}
	return true
}

func copyAndClose(to io.WriteCloser, from *spool.Buffer) error {
	_, err := from.WriteTo(to)
	return errors.Join(err, to.Close())
}

// escaper writes the inside of a JSON string.
type escaper struct{ lines *bufio.Writer }

func (e escaper) Write(text []byte) (int, error) {
	const pieceSize = 4 << 10
	for piece := range slices.Chunk(text, pieceSize) {
		escaped, _ := appendEscaped(e.lines.AvailableBuffer(), xmldoc.String(piece))
		if _, err := e.lines.Write(escaped); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

func (escaper) Close() error { return nil }
