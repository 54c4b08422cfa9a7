package interchange

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/diag"
)

// lineParser reads lines, in which a backslash shields a line end. A line "#x" changes the state, and "!" is fatal.
// Its guesses ignore the backslash, so some are wrong.
type lineParser struct{}

func (lineParser) Guess(text string, from int, _ State) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	return -1
}

func (lineParser) Parse(w *Window, state State) (at int, _ State, _ error) {
	for at < len(w.Text) && (w.Final || at < w.Limit) {
		end := at
		for end < len(w.Text) && w.Text[end] != '\n' {
			if w.Text[end] == '\\' {
				end++
			}
			end++
		}
		if end >= len(w.Text) && !w.Final {
			break
		}
		end = min(end+1, len(w.Text))
		switch w.Text[at] {
		case '#':
			state = strings.Clone(w.Text[at:end])
		case '!':
			return at, state, diag.Errorf("fatal", "fatal").At(diag.Span{Start: at})
		default:
			w.Items = append(w.Items, Item{Span: diag.Span{Start: at, End: end}, Carried: state})
		}
		at = end
	}
	return at, state, nil
}

type collector struct {
	all     *[]string
	pending []string
}

func (c *collector) Process(b *Batch) {
	c.pending = c.pending[:0]
	for i, item := range b.Items {
		at := b.Source.Locate(item.Span)
		c.pending = append(c.pending, fmt.Sprintf("%d %d:%d+%d %v %q", b.Preceding+i, at.Line, at.Column, at.Offset, item.Carried, b.Text[item.Span.Start:item.Span.End]))
	}
}

func (c *collector) Commit(b *Batch) error {
	*c.all = append(*c.all, c.pending...)
	if b.Err != nil {
		return diag.From(b.Err)[0].In(&b.Source)
	}
	return nil
}

// collect lets a third of the sizes keep their later windows whole.
func collect(ctx context.Context, input io.Reader, windowSize int, serial bool) (all []string, err error) {
	err = Read(ctx, input, Options{
		Source: diag.Source{Name: "in"}, WindowSize: windowSize, Serial: serial,
		NewParser: func() Parser { return lineParser{} }, NewHandler: func() Handler { return &collector{all: &all} },
	})
	return all, err
}

func TestWindowsNeverChangeTheResult(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "bé", "\n", "\n", "\n", "\\\n", "\n#s", "\n#t\n", strings.Repeat("long", 90)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 400).Draw(t, "text"), "") + rapid.SampledFrom([]string{"", "\n", "\n!\nmore\n"}).Draw(t, "end")
		want, wantErr := collect(t.Context(), strings.NewReader(text), 1<<20, true)
		got, gotErr := collect(t.Context(), iotest.HalfReader(strings.NewReader(text)), rapid.IntRange(1, 200).Draw(t, "window"), rapid.Bool().Draw(t, "serial"))
		if diff := cmp.Diff(want, got); diff != "" || fmt.Sprint(wantErr) != fmt.Sprint(gotErr) {
			t.Fatalf("errors %v and %v\n%s", wantErr, gotErr, diff)
		}
	})
}

func TestReadErrorIsNotAnEndOfInput(t *testing.T) {
	got, err := collect(t.Context(), io.MultiReader(strings.NewReader("one\ntw"), iotest.ErrReader(errors.New("disk gone"))), 0, false)
	if len(got) != 1 || err == nil || !strings.Contains(err.Error(), "disk gone") {
		t.Errorf("got %q and %v, want one message and the read error", got, err)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestCancelStopsAnEndlessInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := collect(ctx, endless('\n'), 64, false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// neverEnds finds no message in any text.
type neverEnds struct{ lineParser }

func (neverEnds) Parse(_ *Window, state State) (int, State, error) { return 0, state, nil }

// nodeForEachByte reads all of its input as one message.
type nodeForEachByte struct{ lineParser }

func (nodeForEachByte) Parse(w *Window, state State) (int, State, error) {
	w.Tree.OpenDocument()
	for range len(w.Text) {
		w.Tree.Comment("")
	}
	if !w.Final {
		return 0, state, nil
	}
	w.Items = append(w.Items, Item{})
	return len(w.Text), state, nil
}

func TestLargeMessages(t *testing.T) {
	for _, c := range []struct {
		parser Parser
		size   int
		want   string
	}{
		{neverEnds{}, MaxMessage + 1<<20, "larger than the limit of 256 MB"},
		{nodeForEachByte{}, MaxMessage + 1<<20, "or of 3 million nodes"},
		{nodeForEachByte{}, 5 << 20, "<nil> 1"},
	} {
		var read []string
		err := Read(t.Context(), strings.NewReader(strings.Repeat("x", c.size)), Options{
			NewParser: func() Parser { return c.parser }, NewHandler: func() Handler { return &collector{all: &read} },
		})
		if got := fmt.Sprint(err, " ", len(read)); !strings.Contains(got, c.want) {
			t.Errorf("%T on %d bytes: got %s", c.parser, c.size, got)
		}
	}
}
