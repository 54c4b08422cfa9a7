package charset

import (
	"errors"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

const (
	// A code page spells a UTF-8 sequence by accident now and then, as in "Fuß“", but never this many in a row.
	conclusiveSequences = 32
	// maxWithheld bounds the memory that waits for a verdict.
	maxWithheld = 8 << 20
	checkChunk  = 32 << 10
)

// NewCheckedReader is NewReader for a code page that only a schema or an XML declaration vouches for.
// It refuses an input that is valid UTF-8 beyond ASCII, or that has words in UTF-8, since a code page garbles those.
//
// The error comes in place of the first such character, so nothing garbled is ever read. It is a
// pending diagnostic, at the end of whatever text it is resolved in.
func (e *Encoding) NewCheckedReader(r io.Reader) io.Reader {
	if e.IsUnicode() {
		return e.NewReader(r)
	}
	return e.NewReader(e.newMixGuard(&utf8Guard{encoding: e, input: r}))
}

// utf8Guard lets ASCII through, which means the same either way. At the first other byte it reads
// ahead until it has a verdict. One sequence that is not UTF-8 shows that the input as a whole is not.
type utf8Guard struct {
	encoding *Encoding
	input    io.Reader

	isJudged bool
	withheld []byte
	// err follows the withheld bytes.
	err error
}

func (g *utf8Guard) Read(p []byte) (int, error) {
	if !g.isJudged {
		n, err := g.input.Read(p)
		ascii := asciiPrefix(p[:n])
		if ascii == n {
			return n, err
		}
		g.withheld = slices.Clone(p[ascii:n])
		g.err = err
		g.judge()
		if ascii > 0 {
			return ascii, nil
		}
	}
	if len(g.withheld) > 0 {
		n := copy(p, g.withheld)
		g.withheld = g.withheld[n:]
		return n, nil
	}
	g.withheld = nil
	if g.err != nil {
		return 0, g.err
	}
	return g.input.Read(p)
}

func (g *utf8Guard) judge() {
	g.isJudged = true
	if !g.isUTF8() {
		return
	}
	_, size := utf8.DecodeRune(g.withheld)
	g.err = g.encoding.misread(g.withheld[:size])
	g.withheld = nil
}

// isUTF8 withholds more of the input until a sequence is invalid, or until the input, the doubt or the room runs out.
func (g *utf8Guard) isUTF8() bool {
	checked, sequences := 0, 0
	for sequences < conclusiveSequences {
		checked += asciiPrefix(g.withheld[checked:])
		rest := g.withheld[checked:]
		switch {
		case utf8.FullRune(rest):
			_, size := utf8.DecodeRune(rest)
			if size == 1 {
				return false
			}
			checked += size
			sequences++
		case g.err != nil:
			return errors.Is(g.err, io.EOF) && len(rest) == 0
		case len(g.withheld) >= maxWithheld:
			return true
		default:
			g.withholdMore()
		}
	}
	return true
}

func (g *utf8Guard) withholdMore() {
	held := len(g.withheld)
	g.withheld = slices.Grow(g.withheld, checkChunk)
	n, err := g.input.Read(g.withheld[held : held+checkChunk])
	g.withheld = g.withheld[:held+n]
	g.err = err
}

// misread is the error for a UTF-8 character in an input that should be in a code page.
func (e *Encoding) misread(character []byte) *diag.Diagnostic {
	d := diag.Errorf("wrong-encoding", "the file is in UTF-8, not %s, which would garble the %s here", e.name, diag.Value(character))
	d.Hintf("pass --encoding utf-8, or correct the schema's codepage or the XML declaration; --encoding %d insists on %s", e.page, e.name)
	return d.WithFix(UTF8.fix()).At(diag.Span{Start: math.MaxInt})
}
