// Package feeding edits what an application is given: its inputs, the replies to its two-way ports, and its stand-ins.
package feeding

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the actions of an application's Options tab.
var Feature = scene.Feature{Actions: []scene.Action{
	ShowFedFile{}, AddInput{}, FeedFile{}, AddWait{}, MoveEntry{}, AddReply{}, RemoveReply{}, SetStandIn{}, AddStandIn{},
}}

// ShowFedFile puts an input or a reply in the input pane.
type ShowFedFile struct {
	File string `json:"value,omitempty"`
}

// Do implements scene.Action.
func (a ShowFedFile) Do(s *scene.Scene) error {
	if s.IsFed(a.File) {
		show(s, a.File)
	}
	return nil
}

func show(s *scene.Scene, name string) {
	s.Input = name
	s.Generated = false
	s.Reveal(scene.InputPane, 0, false)
}

// Take gives a file that the user has brought its place: a binding file joins the bindings, and any other arrives
// after all the inputs so far. An input that is still empty gives way to it.
func Take(s *scene.Scene, name string) error {
	if author.IsBindings(s.Files[name]) {
		return takeBindings(s, name)
	}
	if s.IsFed(name) {
		show(s, name)
		return nil
	}
	if s.Case != "" {
		s.Case = ""
		s.Seek()
	}
	shown := s.InputName()
	isPlaceholder := s.IsFed(shown) && (len(s.Files[shown]) == 0 || s.Generated)
	if !isPlaceholder {
		return appendInput(s, name)
	}
	if err := s.Configure(func(c *config.Document) { c.RenameFile(shown, name) }); err != nil {
		return err
	}
	show(s, name)
	return s.Remove(shown)
}

func takeBindings(s *scene.Scene, name string) error {
	const key = "application.bindings"
	return s.Configure(func(c *config.Document) {
		named := c.List(key)
		if !slices.ContainsFunc(named, func(file string) bool { return scene.FileNamed(file) == name }) {
			c.Set(key, config.Names(append(named, name)...))
		}
	})
}

// appendInput has a file arrive at the port of the input in view, or else at the first port that there is.
func appendInput(s *scene.Scene, name string) error {
	port := ""
	if application := s.Application(); application != nil && len(application.Entrances) > 0 {
		port = application.Entrances[0]
	}
	for _, fed := range s.FedFiles() {
		if fed.Name == s.InputName() && !fed.IsReply {
			port = cmp.Or(fed.Port, port)
		}
	}
	err := s.Configure(func(c *config.Document) {
		added := config.Item("inputs", c.Len("inputs"))
		c.Set("inputs[+]", config.Snippet(`{port: "", file: ""}`))
		c.Set(added+".port", config.Scalar(port))
		c.Set(added+".file", config.Scalar(name))
	})
	if err == nil {
		show(s, name)
	}
	return err
}

// AddInput adds a copy of the input in view, to be edited.
type AddInput struct{}

// Intent implements scene.Undoable.
func (AddInput) Intent() work.Intent { return work.Intent{Label: "adding the input"} }

// Do implements scene.Action.
func (AddInput) Do(s *scene.Scene) error {
	original := s.InputName()
	name := unusedName(s, original)
	if err := appendInput(s, name); err != nil {
		return err
	}
	return s.Write(name, s.Files[original])
}

// unusedName numbers a name until no file has it and the configuration does not name it.
func unusedName(s *scene.Scene, wanted string) string {
	return work.Numbered(wanted, func(name string) bool { return s.Has(name) || s.IsFed(name) })
}

// AddWait lets some time pass after the inputs so far.
type AddWait struct{}

// Intent implements scene.Undoable.
func (AddWait) Intent() work.Intent { return work.Intent{Label: "adding the wait"} }

// Do implements scene.Action.
func (AddWait) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		s.Focus(ui.ControlID(config.Item("inputs", c.Len("inputs")) + ".wait"))
		c.Set("inputs[+]", config.Snippet("{wait: 5m}"))
	})
}

// MoveEntry puts an input or a reply at another place in its list.
type MoveEntry struct {
	Path string `json:"path"`
	To   int    `json:"to"`
}

// Intent implements scene.Undoable.
func (MoveEntry) Intent() work.Intent { return work.Intent{Label: "the change of order"} }

// Do implements scene.Action.
func (a MoveEntry) Do(s *scene.Scene) error {
	list, _ := config.Cut(a.Path)
	s.Focus(ui.ControlID(config.Item(list, a.To)))
	return s.Configure(func(c *config.Document) { c.Move(a.Path, a.To) })
}

// RepliesTo returns the files that a port is answered with, and the path of their list.
func RepliesTo(c *config.Document, port string) (files []string, list string) {
	at := slices.Index(c.Keys("replies"), port)
	if at < 0 {
		return nil, ""
	}
	list = config.Item("replies", at)
	return c.List(list), list
}

// AddReply gives a two-way send port one more reply: a copy of its last, or else an empty file to paste into.
type AddReply struct {
	Port string `json:"port"`
}

// Intent implements scene.Undoable.
func (AddReply) Intent() work.Intent { return work.Intent{Label: "adding the reply"} }

// Do implements scene.Action.
func (a AddReply) Do(s *scene.Scene) error {
	if !s.IsApplication() {
		return errors.New("only an application has replies")
	}
	files, _ := RepliesTo(s.Outline, a.Port)
	wanted := "reply.xml"
	var content []byte
	if len(files) > 0 {
		wanted = scene.FileNamed(files[len(files)-1])
		content = s.Files[wanted]
	}
	name := unusedName(s, wanted)
	if err := appendReply(s, a.Port, name); err != nil {
		return err
	}
	s.Reveal(scene.InputPane, 0, true)
	return s.Write(name, content)
}

// RemoveReply takes a reply out of a port's list. Its file stays.
type RemoveReply struct {
	Port  string `json:"port"`
	Index int    `json:"index"`
	// File guards against a second press that was made before the first was answered.
	File string `json:"file"`
}

// Intent implements scene.Undoable.
func (a RemoveReply) Intent() work.Intent { return work.Intent{Label: "removing " + path.Base(a.File)} }

// Do implements scene.Action.
func (a RemoveReply) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		if files, list := RepliesTo(c, a.Port); a.Index >= 0 && a.Index < len(files) && files[a.Index] == a.File {
			c.Set(list, config.Names(slices.Delete(files, a.Index, a.Index+1)...))
		}
	})
}

// AddStandIn answers a call with the empty text, and leads to where its result is typed.
type AddStandIn struct {
	Call string `json:"call"`
}

// Intent implements scene.Undoable.
func (AddStandIn) Intent() work.Intent { return work.Intent{Label: "adding the stand-in"} }

// Do implements scene.Action.
func (a AddStandIn) Do(s *scene.Scene) error {
	s.View.Tab = scene.OptionsTab
	return s.Configure(func(c *config.Document) {
		if !slices.Contains(c.Keys("standIns"), a.Call) {
			c.SetEntry("standIns", a.Call, config.Snippet(`{value: ""}`))
		}
		s.Focus(ui.ControlID(config.Item("standIns", slices.Index(c.Keys("standIns"), a.Call))))
	})
}

// SetStandIn gives a stand-in the result of every call.
type SetStandIn struct {
	Call  string `json:"call"`
	Value string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (a SetStandIn) Intent() work.Intent {
	return work.Intent{Label: "the change of the stand-in", Topic: "standIns." + a.Call, Joins: true}
}

// Do implements scene.Action.
func (a SetStandIn) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		if at := slices.Index(c.Keys("standIns"), a.Call); at >= 0 {
			c.Set(config.Item("standIns", at)+".value", config.Quoted(a.Value))
		}
	})
}
