// Package work holds what the user would miss: a workspace's files, the facts about them that are in no file, and the
// history that undoes changes to both.
//
// The page keeps a copy of all three, so every change is also noted for the next frame.
package work

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/text"
)

// Facts are undone together with the files.
type Facts struct {
	Title string
	// Unnamed says that the playground chose the title, and may choose a better one.
	Unnamed bool `json:",omitempty"`
	// Sample is the one that the workspace began as.
	Sample string
	// Input is the input's name, which outlasts a configuration that does not parse.
	Input string
	// Case is the input of a test case that is run in its place.
	Case string
	// Derived says that the whole configuration was worked out from the files, and may be again.
	Derived bool
	// Generated says that the input was made from the schema, and may be again.
	Generated bool
	Due       Due
	// Draft is nil unless the draft's schemas are the playground's own. Saved work has it under the first release's name.
	Draft *Draft `json:"Wizard"`
	// Encodings has the encoding that a file is known to be in, for when its bytes no longer show it.
	Encodings map[string]string
	// Changed has the files that differ from what the user brought, and so exist nowhere else.
	Changed map[string]bool
	// LeftOut has the reasons why files got no role, when the roles were last worked out.
	LeftOut map[string]string `json:",omitempty"`
	// Outdated is what other files have yet to follow of the designer's edits, oldest first.
	Outdated []Outdated `json:",omitempty"`
}

// Outdated is a node that other files still know by an old name, or in an old place.
type Outdated struct {
	// Before and After are its IDs in the schema File.
	File, Before, After string
	// OldName and NewName are "" if the node has moved. WasUnique says that no sibling had the old name too.
	OldName, NewName string `json:",omitempty"`
	WasUnique        bool   `json:",omitempty"`
	// Files can be updated. Those in Doubtful are for the user to look at.
	Files, Doubtful []string
}

// Due is what must be worked out before the next run. That runs the user's maps, which may hang, so it waits until
// the page has had its request confirmed: otherwise a new worker would be given the same request, and hang too.
type Due struct {
	// Opening says that the workspace is new.
	Opening bool
	// Draft, Roles and Sample say that the draft schema, the files' roles or the sample data may be out of date.
	Draft, Roles, Sample bool
	// Arrived names the files that were pasted or dropped.
	Arrived []string `json:",omitempty"`
}

// Draft is what is known of the draft's schemas besides their text.
type Draft struct {
	// Touched says that the user has chosen or changed the draft, so the input no longer replaces it.
	Touched bool
	// IsAsDrafted says that the messages' schema has not been edited, and IsWhole that it makes one message of the file.
	IsAsDrafted, IsWhole bool
	// Readings are the best and those that came close, of which the draft is one. Notes are what that could not settle.
	Readings []Reading `json:",omitempty"`
	Reading  int
	Notes    []string `json:",omitempty"`
	// IsDoubtful says that the first note gives a reason why the input may be misread.
	IsDoubtful bool `json:",omitempty"`
	// Accept has the entries that the draft has put under that key of the configuration.
	Accept []string `json:",omitempty"`
}

// Reading is one way to read an input. Difference is how it departs from the best.
type Reading struct{ Summary, Difference string }

// Edited returns what still holds of a draft after the user has changed it.
func (d *Draft) Edited() *Draft { return &Draft{Touched: true, Accept: d.Accept} }

// Record is all that there is to some work besides its files. The page keeps it as JSON.
type Record struct {
	Facts
	// Edited says that the work is the user's own. No undo takes that back.
	Edited bool
	// Epoch and Revisions make editors' keys. A file's revision rises when it changes other than by typing.
	Epoch     uint32
	Revisions map[string]int
	// Done counts the steps that were ever done and not undone. It is the number of the step that a redo takes.
	Done int
}

// Watcher guards the files, and hears of each change.
type Watcher interface {
	IsLocked(name string) bool
	// MayOverwrite reports whether nothing will read a file's present bytes once it has changed.
	MayOverwrite(name string) bool
	FileChanged(name string)
}

// Work is one workspace.
type Work struct {
	Record
	// Files must be changed only through the methods of Work. The bytes themselves never change, unless the watcher allows it.
	Files map[string][]byte

	watcher Watcher
	history history
	unsent  []unsent
	altered bool
}

// unsent is a change that the page has not had yet.
type unsent struct {
	name    string
	splice  text.Splice
	removes bool
}

func whole(name string, data []byte) unsent {
	return unsent{name: name, splice: text.Splice{To: -1, Insert: data}}
}

// New takes up work from the page's copy of it, which has the history's steps among the files.
func New(record Record, contents map[string][]byte, watcher Watcher) *Work {
	w := &Work{Record: record, Files: map[string][]byte{}, watcher: watcher}
	for name, data := range contents {
		if !strings.HasPrefix(name, stepPrefix) {
			w.Files[name] = data
		}
	}
	if w.Revisions == nil {
		w.Revisions = map[string]int{}
	}
	w.prepareFacts()
	w.readSteps(contents)
	return w
}

func (w *Work) prepareFacts() {
	if w.Encodings == nil {
		w.Encodings = map[string]string{}
	}
	if w.Changed == nil {
		w.Changed = map[string]bool{}
	}
}

// Type changes a file as its editor already has.
func (w *Work) Type(name string, splice text.Splice) error {
	if err := w.mayChange(name); err != nil {
		return err
	}
	w.splice(name, splice)
	w.Changed[name] = true
	return nil
}

func (w *Work) splice(name string, splice text.Splice) {
	w.note(name, splice)
	w.Files[name] = w.spliced(name, splice)
	w.announce(unsent{name: name, splice: splice})
}

// ChangedFrom returns the offset at which the latest change to a file began, if the page has yet to hear of it, or else 0.
func (w *Work) ChangedFrom(name string) int {
	for _, change := range slices.Backward(w.unsent) {
		if change.name == name {
			return change.splice.From
		}
	}
	return 0
}

// Write gives a file bytes that its editor has not seen.
func (w *Work) Write(name string, data []byte) error {
	if old, exists := w.Files[name]; exists && bytes.Equal(old, data) {
		return nil
	}
	if err := w.mayChange(name); err != nil {
		return err
	}
	w.put(name, data)
	w.Changed[name] = true
	return nil
}

// Receive writes a file that the user has brought. Nothing that was known of an earlier one of its name holds.
func (w *Work) Receive(name string, data []byte) error {
	if err := w.Write(name, data); err != nil {
		return err
	}
	w.forgetFacts(name)
	return nil
}

// Remove takes a file out of the workspace, if it is there.
func (w *Work) Remove(name string) error {
	if _, exists := w.Files[name]; !exists {
		return nil
	}
	if err := w.mayChange(name); err != nil {
		return err
	}
	w.drop(name)
	w.forgetFacts(name)
	return nil
}

// Rename moves a file, with all that is known of it, to another name.
func (w *Work) Rename(old, name string) error {
	if err := errors.Join(w.mayChange(old), w.mayChange(name)); err != nil {
		return err
	}
	w.put(name, w.Files[old])
	w.Changed[name] = w.Changed[old]
	w.Encodings[name] = w.Encodings[old]
	if w.Input == old {
		w.Input = name
	}
	if w.Case == old {
		w.Case = name
	}
	return w.Remove(old)
}

func (w *Work) forgetFacts(name string) {
	delete(w.Changed, name)
	delete(w.Encodings, name)
	delete(w.LeftOut, name)
}

func (w *Work) mayChange(name string) error {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%s lies outside the workspace, so it cannot be written", name)
	}
	if w.watcher.IsLocked(name) {
		return fmt.Errorf("%s is read-only here; open the example in full to change it", name)
	}
	return nil
}

func (w *Work) put(name string, data []byte) {
	if data == nil {
		data = []byte{}
	}
	change := unsent{name: name, splice: text.Difference(w.Files[name], data)}
	w.note(name, change.splice)
	if len(change.splice.Insert) >= len(data)/2 {
		change = whole(name, data)
	}
	w.Files[name] = data
	w.Revisions[name]++
	w.announce(change)
}

func (w *Work) drop(name string) {
	w.note(name, text.Splice{To: len(w.Files[name])})
	delete(w.Files, name)
	w.Revisions[name]++
	w.announce(unsent{name: name, removes: true})
}

func (w *Work) announce(change unsent) {
	w.unsent = append(w.unsent, change)
	w.altered = true
	w.watcher.FileChanged(change.name)
}

// SendAll notes every file and step for the page, which has none of them yet.
func (w *Work) SendAll() {
	for _, name := range w.Names() {
		w.unsent = append(w.unsent, whole(name, w.Files[name]))
	}
	clear(w.history.apart)
	for _, step := range w.history.steps {
		step.isUnsent = true
	}
}

// HasUnsent reports whether the page's copy is behind.
func (w *Work) HasUnsent() bool { return len(w.unsent) > 0 || w.altered }

// Send puts in a frame whatever has changed since the last one.
func (w *Work) Send(frame *protocol.Frame) {
	w.noteUnsentSteps()
	for _, u := range w.unsent {
		change := protocol.Change{File: u.name, From: u.splice.From, To: u.splice.To}
		if !u.removes {
			change.Blob = new(frame.Attach(u.splice.Insert))
		}
		frame.Changes = append(frame.Changes, change)
	}
	frame.Title = w.Title
	frame.Edited = w.Edited
	frame.Altered = w.altered
	w.unsent = nil
	w.altered = false
}
