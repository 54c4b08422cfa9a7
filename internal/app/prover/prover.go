// Package prover generates inputs that cover a map, and compares a map with another, as debatch generate --for and verify do.
//
// An action only asks for a search. The session does it afterwards, through Work, and hears the page meanwhile.
package prover

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

const (
	coverDialog  = "cover"
	verifyDialog = "verify"
)

// Feature is the two tools.
var Feature = scene.Feature{
	Actions: []scene.Action{CoverMap{}, VerifyMap{}, SearchLonger{}, StopSearch{}, DownloadFoundInputs{}, OpenFoundInput{}},
	Dialogs: []scene.Dialog{
		{Name: coverDialog, Title: "Inputs that cover this map", View: coverView},
		{Name: verifyDialog, Title: "Verify this map", View: verifyView},
	},
}

func init() {
	mapper.Offer(
		mapper.Tool{ID: "cover-map", Title: "Generate inputs", About: "A few valid messages that reach every link and both ways of every condition.", Action: CoverMap{}},
		mapper.Tool{ID: "verify-map", Title: "Verify", About: "Compare the map with its `.btm.cs` or another stylesheet, on thousands of inputs.", Action: VerifyMap{}},
	)
}

// search is the latest that was asked for. It is forgotten when an artefact changes, and so never describes older files.
type search struct {
	// dialog says which tool it is for, and is "" if there is no search.
	dialog        string
	file, against string
	effort        int
	isDue         bool
	tried         int

	// Once it is no longer due, it has one of these, unless it was stopped.
	set     *author.CoveringSet
	verdict *author.Verdict
	failure error
}

func latest(s *scene.Scene) *search { return scene.Recall[search](s.Load().Memo) }

func ask(s *scene.Scene, wanted search) {
	*latest(s) = wanted
	s.View.Passing.Dialog = wanted.dialog
}

// IsDue reports whether a search waits for Work. Closing its dialog calls it off.
func IsDue(s *scene.Scene) bool {
	dialog := s.View.Passing.Dialog
	return (dialog == coverDialog || dialog == verifyDialog) && !s.View.Passing.Stopped && latest(s).isDue && latest(s).dialog == dialog
}

// Work does the search that is due. It calls listen often, and gives up if after that the files or the wish have changed.
func Work(s *scene.Scene, listen func()) {
	current := latest(s)
	asked, result := *current, s.Result
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	options := author.SearchOptions{Config: s.Load().Pipeline.Config, Samples: samples(s, asked.file), Seed: 1, Effort: asked.effort}
	options.Progress = func(tried int) {
		if ctx.Err() != nil {
			return
		}
		current.tried = tried
		listen()
		if s.Result != result || !IsDue(s) || current.against != asked.against || current.effort != asked.effort {
			cancel()
		}
	}
	fsys := work.FS(s.Files)
	if asked.dialog == coverDialog {
		asked.set, asked.failure = author.Cover(ctx, fsys, asked.file, options)
	} else {
		asked.verdict, asked.failure = author.Verify(ctx, fsys, asked.file, author.VerifyOptions{SearchOptions: options, Against: asked.against})
	}
	if ctx.Err() == nil {
		asked.isDue = false
		*current = asked
	}
}

// samples returns the first few messages that the run has brought to a map, which the search starts from.
func samples(s *scene.Scene, file string) (found []author.Document) {
	const most, largest = 5, 256 << 10
	for _, planned := range s.Load().Pipeline.Loaded() {
		if planned.Kind != inspect.MapKind || !slices.Contains(planned.Maps, file) {
			continue
		}
		mapped, before := s.StageAt(planned.ID), s.StageAt(planned.From.ID)
		// If the map failed on any, some may be of another type. Several parts would have to be found in order.
		if mapped == nil || before == nil || mapped.Failed > 0 || before.Failed > 0 || mapped.Messages != before.Messages {
			continue
		}
		for row := 0; row < before.Len() && len(found) < most; row++ {
			if message := before.Message(row); message.Role == "" && len(message.Body()) <= largest {
				found = append(found, author.Document{Name: s.InputName(), Text: string(message.Body())})
			}
		}
	}
	return found
}

// CoverMap searches for inputs that cover the open tab's map.
type CoverMap struct{}

// Do implements scene.Action.
func (CoverMap) Do(s *scene.Scene) error {
	ask(s, search{dialog: coverDialog, file: s.Tab(), effort: 1, isDue: true})
	return nil
}

// VerifyMap compares the open tab's map with another file or, if none is named, with its .btm.cs.
type VerifyMap struct {
	Against string `json:"value,omitempty"`
}

// Do implements scene.Action.
func (a VerifyMap) Do(s *scene.Scene) error {
	for _, name := range others(s) {
		if a.Against == "" && strings.EqualFold(name, s.Tab()+".cs") {
			a.Against = name
		}
	}
	ask(s, search{dialog: verifyDialog, file: s.Tab(), against: a.Against, effort: 1, isDue: a.Against != ""})
	return nil
}

// others returns the files that the open tab's map can be compared with.
func others(s *scene.Scene) []string {
	return slices.DeleteFunc(s.Named(author.MapFile), func(name string) bool { return name == s.Tab() || len(s.Files[name]) == 0 })
}

// SearchLonger does the latest search again, with more effort.
type SearchLonger struct{}

// Do implements scene.Action.
func (SearchLonger) Do(s *scene.Scene) error {
	const factor, most = 4, 256
	last := latest(s)
	ask(s, search{dialog: last.dialog, file: last.file, against: last.against, effort: min(factor*last.effort, most), isDue: true})
	return nil
}

// StopSearch ends the search that is under way.
type StopSearch struct{}

// Do implements scene.Action.
func (StopSearch) Do(s *scene.Scene) error {
	latest(s).isDue = false
	return nil
}

// inputs returns the files that the search has found, by input.
func (found *search) inputs() (inputs [][]author.Document) {
	switch {
	case found.set != nil:
		return slices.Collect(slices.Chunk(found.set.Files, len(found.set.Files)/found.set.Inputs))
	case found.verdict != nil && found.verdict.Input != nil:
		return [][]author.Document{found.verdict.Input}
	}
	return nil
}

var errOutdated = errors.New("the files have changed since that search; run it again")

// DownloadFoundInputs saves the inputs that were found, as a zip if there are several files.
type DownloadFoundInputs struct{}

// Do implements scene.Action.
func (DownloadFoundInputs) Do(s *scene.Scene) error {
	found := latest(s)
	all := slices.Concat(found.inputs()...)
	switch len(all) {
	case 0:
		return errOutdated
	case 1:
		s.Download(all[0].Name, []byte(all[0].Text))
		return nil
	}
	files := map[string][]byte{}
	for _, file := range all {
		files[file.Name] = []byte(file.Text)
	}
	zipped, err := archive.Zip(files)
	if err == nil {
		s.Download(strings.TrimSuffix(found.file, path.Ext(found.file))+"-inputs.zip", zipped)
	}
	return err
}

// OpenFoundInput opens new work in which the map runs on the inputs that were found. The present work is kept.
type OpenFoundInput struct{}

// Do implements scene.Action.
func (OpenFoundInput) Do(s *scene.Scene) error {
	found := latest(s)
	var text []byte
	for _, file := range slices.Concat(found.inputs()...) {
		text = append(text, file.Text...)
	}
	if text == nil {
		return errOutdated
	}
	files := maps.Clone(s.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return name == s.InputName() || isOfTests(name) })
	input := s.FreeName("generated.xml")
	files[input] = text
	files[inspect.ConfigName] = []byte(configFor(s, input, found.file).String())
	state := scene.NewState(work.Facts{Title: "Inputs for " + path.Base(found.file), Due: work.Due{Opening: true}})
	state.Tab = found.file
	s.Open("", state, files)
	return nil
}

func isOfTests(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "expected" || first == "captured" || first == "cases"
}

// configFor returns a configuration that only maps an input, and keeps the present one's stand-ins and clock.
func configFor(s *scene.Scene, input, file string) *config.Document {
	c, err := config.Parse(s.PlainDocument(inspect.ConfigName).Text)
	if err != nil {
		c = config.New()
	}
	for _, key := range []string{"receive", "steps", "send"} {
		c.Set(key, nil)
	}
	c.Set("input", config.Scalar(input))
	c.Set("steps[0].map", config.Scalar(file))
	return c
}
