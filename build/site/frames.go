package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/debatch/debatch/internal/app"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/samples"
)

// firstFrames holds what the playground first shows of one sample, in each form that an address can ask for, so that
// the page need not wait for the engine. web/src/playground/first-frame.ts reads it.
//
// A sample has hundreds of forms, which are mostly the same few panes. So each frame's JSON is cut into pieces at the
// edges of its panes, editors and files, and a piece is stored once.
type firstFrames struct {
	Pieces []string `json:"pieces"`
	// Forms lists the pieces of each frame, by the name that formName gives it.
	Forms map[string][]int `json:"forms"`

	numbers map[string]int
}

// buildFirstFrames adds a file of first frames for each sample, and returns their paths by the sample's fragment.
func buildFirstFrames(site output, fast bool) (map[string]string, error) {
	list := samples.List()
	rendered := make([][]byte, len(list))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, sample := range list {
		group.Go(func() (err error) {
			rendered[i], err = renderSample(sample.Name, fast)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for i, sample := range list {
		paths["sample="+sample.Name] = site.addGzipped(sample.Name+".json", rendered[i])
	}
	paths[""] = paths["sample="+samples.Default]
	return paths, nil
}

func renderSample(name string, fast bool) ([]byte, error) {
	embeddings, err := embeddingsOf(name, fast)
	if err != nil {
		return nil, err
	}
	frames := firstFrames{Forms: map[string][]int{}, numbers: map[string]int{}}
	for _, embedding := range append(embeddings, nil) {
		text, err := marshal(open("sample="+name, embedding))
		if err != nil {
			return nil, fmt.Errorf("the first frame of %s: %w", name, err)
		}
		frames.add(formName(embedding), string(text))
	}
	return marshal(frames)
}

// panes are the names that an embed's parameter may list, in alphabetical order.
var panes = []string{"files", "input", "messages", "output", "pipeline"}

// embeddingsOf lists every choice of panes and tab, both editable and wholly read-only.
// A fast build has two choices of panes, and its other embeds wait for the engine.
func embeddingsOf(sample string, fast bool) ([]*app.Embedding, error) {
	entries, err := fs.ReadDir(samples.FS, sample)
	if err != nil {
		return nil, err
	}
	tabs := []string{"", "options"}
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name() != "README.md" {
			tabs = append(tabs, entry.Name())
		}
	}
	choices := subsets(panes)
	if fast {
		choices = [][]string{nil, {"files", "messages"}}
	}
	var all []*app.Embedding
	for _, shown := range choices {
		for _, tab := range tabs {
			if tab != "" && len(shown) > 0 && !slices.Contains(shown, "files") {
				continue
			}
			for _, readOnly := range []*string{nil, new("")} {
				all = append(all, &app.Embedding{Panes: strings.Join(shown, ","), Tab: tab, ReadOnly: readOnly})
			}
		}
	}
	return all, nil
}

// subsets keeps the order of the items within each subset.
func subsets(items []string) [][]string {
	all := [][]string{nil}
	for _, item := range items {
		for _, subset := range all {
			all = append(all, append(slices.Clone(subset), item))
		}
	}
	return all
}

// formName is empty for the whole playground.
func formName(e *app.Embedding) string {
	switch {
	case e == nil:
		return ""
	case e.ReadOnly == nil:
		return e.Panes + "|" + e.Tab
	}
	return e.Panes + "|" + e.Tab + "|" + *e.ReadOnly
}

// pieceStart decides only how small the file is: the pieces join into the same text wherever it is cut.
var pieceStart = regexp.MustCompile(`</?section|</?main|"(?:state|changes|html|frame|marks|reveal)":|\{"pane":|","`)

func (f *firstFrames) add(form, text string) {
	from := 0
	for _, cut := range append(pieceStart.FindAllStringIndex(text, -1), []int{len(text)}) {
		piece := text[from:cut[0]]
		if _, known := f.numbers[piece]; !known {
			f.numbers[piece] = len(f.Pieces)
			f.Pieces = append(f.Pieces, piece)
		}
		f.Forms[form] = append(f.Forms[form], f.numbers[piece])
		from = cut[0]
	}
}

// marshal writes JSON in which markup stays readable, and so can be cut at its tags.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// answer is a frame as the page takes it.
type answer struct {
	Frame *app.Frame `json:"frame"`
	Blobs [][]byte   `json:"blobs"`
}

// recorder stands in for a page that only listens.
type recorder struct{ answers []answer }

func (r *recorder) Post(frame *app.Frame) { r.answers = append(r.answers, answer{frame, frame.Blobs}) }

func (*recorder) Poll() []app.Request { return nil }

// open returns what a worker answers to a page that opens at a fragment.
func open(fragment string, embedding *app.Embedding) []answer {
	var requests []app.Request
	if embedding != nil {
		requests = append(requests, protocol.NewRequest(opening.Embed{Embedding: *embedding}))
	}
	requests = append(requests, protocol.NewRequest(opening.Open{Fragment: fragment}))
	page := &recorder{}
	// One seed for all keeps the build reproducible, and the forms alike.
	app.NewSeededSession(page, 1).Handle(requests)
	return page.answers
}
