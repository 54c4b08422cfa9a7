package pipeline

import (
	"regexp"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/workspace"
)

// Disassembler finds where messages end in a format that schemas alone cannot split.
type Disassembler interface {
	// Cut looks at the start of the unread text, which is UTF-8 and valid only during the call.
	// It returns the zero Cut to ask for more text, unless atEOF says that there is no more.
	// It may see the same text twice, and may serve several runs at once, so it should keep no state.
	Cut(text string, atEOF bool) (Cut, error)
}

// Cut is what a Disassembler found at the start of the text.
type Cut struct {
	// Message is the length of the message, in bytes. It may be zero.
	Message int
	// Skip is the length of what follows and belongs to no message.
	Skip int
	// XML, if set, is the message's body. Otherwise its text is parsed by the flat-file schema, or as XML without one.
	XML string
}

func (c *compiler) customDisassembler(r workspace.Receive) (Disassembler, error) {
	switch {
	case r.Separator != "":
		line, err := regexp.Compile(r.Separator)
		if err != nil {
			return nil, c.config.Blame(invalid("the separator is not a regular expression: %v", err), "receive.separator")
		}
		return separator{line}, nil
	case r.Use != "" && c.Disassemblers[r.Use] == nil:
		return nil, c.config.Blame(notRegistered("disassembler", r.Use), "receive.use")
	}
	return c.Disassemblers[r.Use], nil
}

func notRegistered(kind, name string) error {
	return invalid("there is no custom %s named %s", kind, name).Hintf("a Go program supplies it, through engine.Options")
}

// separator ends a message at each line that matches, and drops that line.
type separator struct{ line *regexp.Regexp }

func (s separator) Cut(text string, atEOF bool) (Cut, error) {
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && text[end] != '\n' && text[end] != '\r' {
			end++
		}
		next := min(end+1, len(text))
		if strings.HasPrefix(text[end:], "\r\n") {
			next++
		} else if next == len(text) && !atEOF {
			break
		}
		if s.matches(strings.TrimSuffix(text[start:end], "\x1A")) {
			return withoutEmpty(text[:start], next-start), nil
		}
		start = next
	}
	if !atEOF {
		return Cut{}, nil
	}
	return withoutEmpty(text, 0), nil
}

// matches also takes a line that a transfer has padded, which would otherwise join two messages unnoticed.
func (s separator) matches(line string) bool {
	unpadded := strings.TrimRight(line, " ")
	return s.line.MatchString(line) || unpadded != line && s.line.MatchString(unpadded)
}

func withoutEmpty(message string, skip int) Cut {
	if strings.Trim(message, "\r\n\x1A") == "" {
		return Cut{Skip: len(message) + skip}
	}
	return Cut{Message: len(message), Skip: skip}
}

// pieceParser reads the messages that a Disassembler cuts.
type pieceParser struct {
	cutter Disassembler
	header interchange.Parser
	flat   flatfile.PieceParser
}

type pieceState struct {
	flat      interchange.State
	hasHeader bool
}

// Guess never does, because only the Disassembler knows its format.
func (*pieceParser) Guess(string, int, interchange.State) int { return -1 }

func (p *pieceParser) Parse(w *interchange.Window, from interchange.State) (at int, _ interchange.State, err error) {
	state, _ := from.(pieceState)
	if p.header != nil && !state.hasHeader {
		var next interchange.State
		if at, next, err = p.header.Parse(w, nil); err != nil || len(w.Items) == 0 {
			return 0, from, err
		}
		state = pieceState{next, true}
	}
	for at < len(w.Text) {
		rest := w.Text[at:]
		cut, err := p.cutter.Cut(rest, w.Final)
		switch {
		case err != nil:
			return at, state, diag.Errorf("custom-disassembler", "%s", diag.Value(err.Error())).At(diag.Span{Start: at})
		case cut.Message+cut.Skip == 0 && !w.Final:
			return at, state, nil
		case cut.Message < 0 || cut.Skip < 0 || cut.Message+cut.Skip == 0 || cut.Message+cut.Skip > len(rest):
			return at, state, diag.Errorf("custom-disassembler", "the custom disassembler cut %d and skipped %d of the remaining %d bytes", cut.Message, cut.Skip, len(rest)).At(diag.Span{Start: at})
		}
		span := diag.Span{Start: at, End: at + cut.Message}
		switch {
		case cut.XML != "":
			w.Items = append(w.Items, parseEmbedded(w, span, cut.XML, nil))
		case cut.Message > 0 && p.flat != nil:
			state.flat = p.flat.ParsePiece(w, span, state.flat)
		case cut.Message > 0:
			w.Items = append(w.Items, parseEmbedded(w, span, rest[:cut.Message], nil))
		}
		at = span.End + cut.Skip
	}
	return at, state, nil
}
