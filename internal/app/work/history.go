package work

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/text"
)

// The history is a row of steps, with the work as it stands somewhere among them. A step holds only what turns
// the version next to it, on the side of the present, into the version on its other side. Taking a step, to undo or to
// redo, therefore leaves its inverse in its place.
//
// What the playground itself changes after an action, such as a draft schema, begins no step. It is folded into the
// steps on both sides of the present, which so still lead to the same versions: an action is undone with all its effects.

// The oldest steps are let go beyond these bounds. The latest always stays.
const (
	maxSteps       = 300
	maxHistorySize = 128 << 20
)

// maxJoinedSize bounds a step that typing joins, as each key sends the whole step to the page again.
const maxJoinedSize = 64 << 10

// Intent describes an action that can be undone.
type Intent struct {
	// Label completes "Undo …".
	Label string
	// Joins asks for the action to be part of the last step, if that has the same Topic and nothing came between.
	Joins bool
	Topic string
	// KeepsView says that undoing the action need not show the tab and stage where it was done.
	KeepsView bool
}

// Place is the part of the view in which a change can be seen.
type Place struct {
	Tab   string
	Stage inspect.StageID
}

type step struct {
	Label     string
	KeepsView bool
	// Before and After are where the user was, on either side of the action.
	Before, After Place
	Facts         json.RawMessage
	Patches       map[string]*patch

	isUnsent bool
}

type history struct {
	steps map[int]*step
	// intent is that of the action under way, and pending its step until something changes.
	intent  Intent
	pending *step
	// open is the step that the next action may join, and topic what that must be about.
	open  *step
	topic string
	// inverse alone records changes while a step is being taken.
	inverse *step
	// apart has the entries that the page holds beside the steps: see copy.go.
	apart map[string][]byte
}

// Begin starts an action. It becomes a step only if it changes something.
func (w *Work) Begin(intent Intent, at Place) {
	w.history.intent = intent
	w.history.pending = &step{Label: intent.Label, KeepsView: intent.KeepsView, Before: at, Facts: w.encodeFacts(), Patches: map[string]*patch{}}
}

// End finishes what Begin started.
func (w *Work) End(at Place) {
	h := &w.history
	if h.pending != nil && bytes.Equal(h.pending.Facts, w.encodeFacts()) {
		h.pending = nil
		return
	}
	w.commit()
	h.open.After = at
	h.open.isUnsent = true
	w.prune()
}

// Seal keeps the next action from joining the last step.
func (w *Work) Seal() { w.history.open = nil }

// commit makes the action under way part of the history, if it is not yet: it joins the open step, or else takes
// the place of whatever could have been redone.
func (w *Work) commit() {
	h := &w.history
	begun := h.pending
	if begun == nil {
		return
	}
	h.pending = nil
	w.Edited = true
	w.altered = true
	if h.intent.Joins && h.open != nil && h.topic == h.intent.Topic && h.open.size() < maxJoinedSize {
		return
	}
	for undone := w.Done; h.steps[undone] != nil; undone++ {
		w.forgetStep(undone)
	}
	h.steps[w.Done] = begun
	w.Done++
	h.open = begun
	h.topic = h.intent.Topic
}

// note records a change that is about to be made to a file.
func (w *Work) note(name string, splice text.Splice) {
	w.commit()
	neighbours := []*step{w.history.steps[w.Done-1], w.history.steps[w.Done]}
	if w.history.inverse != nil {
		neighbours = []*step{w.history.inverse}
	}
	for _, step := range neighbours {
		if step == nil {
			continue
		}
		if step.Patches[name] == nil {
			step.Patches[name] = &patch{From: splice.From, To: splice.From, Removes: !w.Has(name)}
		}
		step.Patches[name].fold(w.Files[name], splice)
		step.isUnsent = true
	}
}

// UndoLabel names what Undo would undo, or is "".
func (w *Work) UndoLabel() string { return w.history.steps[w.Done-1].label() }

// RedoLabel names what Redo would do again, or is "".
func (w *Work) RedoLabel() string { return w.history.steps[w.Done].label() }

// Undo takes back the last step, if there is one. It returns where to see the change, given where the user is.
func (w *Work) Undo(at Place) Place {
	taken := w.take(w.Done - 1)
	if taken == nil {
		return at
	}
	w.Done--
	if taken.KeepsView {
		return at
	}
	return taken.Before
}

// Redo does again what Undo took back last.
func (w *Work) Redo(at Place) Place {
	taken := w.take(w.Done)
	if taken == nil {
		return at
	}
	w.Done++
	if taken.KeepsView {
		return at
	}
	return taken.After
}

// take applies a step and leaves its inverse in its place. It returns nil if there is no such step.
func (w *Work) take(number int) *step {
	taken := w.history.steps[number]
	if taken == nil {
		return nil
	}
	var facts Facts
	if !taken.fits(w.Files) || json.Unmarshal(taken.Facts, &facts) != nil {
		// Only storage that was damaged gives such a step.
		w.forgetStep(number)
		return nil
	}
	inverse := *taken
	inverse.Facts = w.encodeFacts()
	inverse.Patches = map[string]*patch{}
	inverse.isUnsent = true

	w.history.inverse = &inverse
	for _, name := range slices.Sorted(maps.Keys(taken.Patches)) {
		w.apply(name, taken.Patches[name])
	}
	w.history.inverse = nil

	w.history.steps[number] = &inverse
	w.Facts = facts
	w.prepareFacts()
	w.altered = true
	return taken
}

func (w *Work) prune() {
	size := 0
	for number := w.Done - 1; w.history.steps[number] != nil; number-- {
		size += w.history.steps[number].size()
		if age := w.Done - number; age > maxSteps || age > 1 && size > maxHistorySize {
			w.forgetStep(number)
		}
	}
}

func (w *Work) forgetStep(number int) {
	delete(w.history.steps, number)
	w.noteApart(number, nil)
	w.unsent = append(w.unsent, unsent{name: stepName(number), removes: true})
}

func (w *Work) encodeFacts() []byte { return encode(&w.Facts) }

func encode(data any) []byte {
	// Steps and facts are plain data, which always has a JSON form.
	encoded, _ := json.Marshal(data)
	return encoded
}

func (s *step) label() string {
	if s == nil {
		return ""
	}
	return s.Label
}

func (s *step) size() int {
	size := 0
	for _, p := range s.Patches {
		size += len(p.Insert)
	}
	return size
}

func (s *step) fits(files map[string][]byte) bool {
	for name, p := range s.Patches {
		if p == nil || p.From < 0 || p.From > p.To || p.To > len(files[name]) {
			return false
		}
	}
	return true
}

// Retitle gives the work a title that no undo takes back.
func (w *Work) Retitle(title string) {
	for _, step := range w.history.steps {
		var facts Facts
		if json.Unmarshal(step.Facts, &facts) == nil {
			facts.Title = title
			facts.Unnamed = false
			step.Facts = encode(&facts)
			step.isUnsent = true
		}
	}
	w.Title = title
	w.Unnamed = false
	w.altered = true
}
