// Package app is the playground: it takes the page's requests to the features, runs the workspace, and draws the page.
//
// It runs in a worker, but knows nothing of browsers. The page sends Requests and gets Frames. A frame also
// carries every change to the files and the state, so the page can replace the worker at any time and lose nothing.
//
// Package work holds the files and their history, and package scene adds the run and the view. Each feature is a
// package on top of those two: see features.
package app

import (
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/prover"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

type (
	// Request carries one action from the page.
	Request = protocol.Request
	// Frame is an answer to the page.
	Frame = protocol.Frame
	// Embedding holds the parameters of a playground inside another page.
	Embedding = protocol.Embedding
)

// Host is the page, as a session sees it.
type Host interface {
	Post(*Frame)
	// Poll lets the page be heard, and returns what it has said since the last call.
	Poll() []Request
}

const (
	// A run that lasts longer than firstProgress shows what it has so far.
	firstProgress = 250 * time.Millisecond
	// An input of surelyLong bytes shows it as soon as it isWorthShowing.
	surelyLong    = 256 << 10
	progressEvery = 500 * time.Millisecond
)

// savesMemoryFrom is the size of an input whose outputs and groups may not fit in a tab. Tests lower it.
var savesMemoryFrom = 16 << 20

var errOutdated = errors.New("the workspace changed")

// Session is one playground.
type Session struct {
	host     Host
	scene    *scene.Scene
	deferral deferral
	isWarm   bool
}

// NewSession returns a session with an empty workspace.
func NewSession(host Host) *Session { return NewSeededSession(host, rand.Uint64()) }

// NewSeededSession returns a session whose frames follow from its requests and a seed.
func NewSeededSession(host Host, seed uint64) *Session {
	session := &Session{host: host}
	session.scene = scene.New(seed, func() { session.post(false) })
	return session
}

// Handle applies requests, runs the workspace if they changed it, and posts what there is to see.
// The page is heard during a run, and a change that it makes then starts the run again.
func (session *Session) Handle(requests []Request) {
	s := session.scene
	session.apply(requests)
	session.apply(session.host.Poll())
	if len(s.Next.Wanted) > 0 {
		s.Next.Busy = true
		session.post(false)
		return
	}
	for {
		session.catchUp()
		switch {
		case prover.IsDue(s):
			session.search()
		case s.HasChores():
			session.doChores()
		default:
			session.post(true)
			return
		}
	}
}

// doChores shows the page, and then works until a chore is done, the page speaks or there is progress to show.
func (session *Session) doChores() {
	s := session.scene
	session.post(true)
	for shown, pace := time.Now(), newPace(); time.Since(shown) < progressEvery; {
		if isDone := s.DoChore(); isDone {
			selection.RevealInFirstOutput(s)
			return
		}
		if !pace.isDue() {
			continue
		}
		if requests := session.host.Poll(); len(requests) > 0 {
			session.apply(requests)
			return
		}
		pace.restart()
	}
}

// catchUp runs the workspace until it has a result.
func (session *Session) catchUp() {
	s := session.scene
	for s.Result == nil && !s.View.Passing.Stopped {
		// From here the page can replace this worker and lose nothing, whatever the run does.
		session.post(false)
		session.glimpse()
		isOpening := s.Due.Opening
		s.Report(adapt.CatchUp(s))
		if isOpening {
			opening.ShowFirstTab(s)
		}
		session.run()
		if s.Result != nil && checks.JudgesUnasked(s) {
			session.judge()
		}
	}
}

// search does the search of a map that the user has asked for, and listens to the page meanwhile.
func (session *Session) search() {
	s := session.scene
	show := func() {
		s.Next.Busy = true
		session.post(true)
	}
	show()
	pace, shown := newPace(), time.Now()
	prover.Work(s, func() {
		if !pace.isDue() {
			return
		}
		requests := session.host.Poll()
		session.apply(requests)
		if s.Result != nil && (len(requests) > 0 || time.Since(shown) > progressEvery) {
			show()
			shown = time.Now()
		}
		pace.restart()
	})
}

func (session *Session) apply(requests []Request) {
	s := session.scene
	for _, r := range requests {
		s.Report(session.perform(r))
		s.Next.Ack = max(s.Next.Ack, r.Serial)
	}
}

func (session *Session) perform(r Request) error {
	r, err := session.read(r)
	if err != nil {
		return err
	}
	action, err := decode(r)
	if err == nil {
		session.deferral.perform(session.scene, action)
	}
	return err
}

// inputOf returns what a run is given, and whether there is nothing to run. An application finds its inputs itself.
func inputOf(s *scene.Scene) (input inspect.Input, isEmpty bool) {
	name := s.InputName()
	isEmpty = len(s.Files[name]) == 0
	if s.IsApplication() {
		return input, isEmpty && len(s.FedFiles()) <= 1
	}
	input = inspect.Input{Name: name, Data: s.Files[name], Text: s.Document(name).Text, RoundTrip: s.ShowsRoundTrip()}
	input.SavesMemory = len(input.Data) >= savesMemoryFrom
	return input, isEmpty
}

// run runs the workspace, and listens to the page meanwhile. It leaves no result if the page has changed the work.
func (session *Session) run() {
	s := session.scene
	started := time.Now()
	input, isEmpty := inputOf(s)
	current := &scene.Result{Run: s.Load().Pipeline.Run(input), Serial: s.NextSerial(), Memo: scene.Memo{}}
	s.Result = current
	if isEmpty {
		current.Done = true
		return
	}
	pace, progress := newPace(), firstProgress
	if len(input.Data) >= surelyLong {
		progress = 0
	}
	current.Do(func() error {
		if s.Result != current {
			return errOutdated
		}
		if !pace.isDue() {
			return nil
		}
		requests := session.host.Poll()
		clear(current.Memo)
		session.apply(requests)
		if s.Result != current {
			return errOutdated
		}
		if waited := time.Since(started); len(requests) > 0 || waited > progress && isWorthShowing(current.Run, waited) {
			session.post(true)
			progress = time.Since(started) + progressEvery
		}
		pace.restart()
		return nil
	})
	clear(current.Memo)
	if s.Result == current {
		problems.Conclude(s)
	}
}

// isWorthShowing reports whether a run that is under way would fill the panes, or has been waited for long enough.
func isWorthShowing(run *inspect.Run, waited time.Duration) bool {
	const screenful, screenfulOfText = 50, 16 << 10
	if waited > firstProgress || run.ReadSoFar() == 0 {
		return waited > firstProgress
	}
	read := run.Stages[0]
	return read.Messages >= screenful || read.Row(read.Len()-1).Source.End >= screenfulOfText
}

// judge shows the run, and then checks the workspace's expectations unless the page has changed it since.
func (session *Session) judge() {
	s := session.scene
	s.Next.Busy = true
	session.post(true)
	session.apply(session.host.Poll())
	if s.Result != nil {
		s.Report(checks.Judge{}.Do(s))
	}
}

// post sends a frame, with or without the views.
func (session *Session) post(draw bool) {
	s := session.scene
	if draw {
		s.Next.Pieces = ui.Render(view(s))
		s.Next.HTML = strings.Join(s.Next.Pieces, protocol.Seam)
		s.Next.Editors = editors.Frames(s)
		session.deferral.ask(s)
	}
	frame := s.Next
	s.Next = Frame{Ack: frame.Ack}
	s.Send(&frame)
	frame.State = s.EncodeState()
	frame.Doing = s.Doing()
	frame.Busy = frame.Busy || s.HasChores() || !s.View.Passing.Stopped && !s.Run().Done
	session.host.Post(&frame)
}
