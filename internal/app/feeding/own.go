package feeding

import (
	"slices"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// Unused returns the data files that are here and have no part in the run, such as the samples of a solution.
func Unused(s *scene.Scene) []string {
	read := s.FilesRead()
	return slices.DeleteFunc(s.Named(author.DataFile), func(name string) bool {
		_, isRead := read[name]
		return isRead || len(s.Files[name]) == 0 || author.IsBindings(s.Files[name])
	})
}

// FeedFile makes a file that is here the last input, or else the last reply to a port.
type FeedFile struct {
	File    string `json:"value,omitempty"`
	ReplyTo string `json:"replyTo,omitempty"`
}

// Intent implements scene.Undoable.
func (FeedFile) Intent() work.Intent { return work.Intent{Label: "using the file"} }

// Do implements scene.Action.
func (a FeedFile) Do(s *scene.Scene) error {
	switch {
	case !s.Has(a.File) || !s.IsApplication():
		return nil
	case a.ReplyTo == "":
		return Take(s, a.File)
	}
	return appendReply(s, a.ReplyTo, a.File)
}

func appendReply(s *scene.Scene, port, name string) error {
	files, _ := RepliesTo(s.Outline, port)
	err := s.Configure(func(c *config.Document) { c.SetEntry("replies", port, config.Names(append(files, name)...)) })
	if err == nil {
		show(s, name)
	}
	return err
}
