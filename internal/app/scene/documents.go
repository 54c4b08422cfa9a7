package scene

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
)

// UTF8 is the name of the encoding that a file has when nothing says otherwise.
const UTF8 = "utf-8"

// Document returns a file as its editor shows it. Only the input's encoding depends on the configuration.
func (s *Scene) Document(name string) *text.Document {
	if name != s.InputName() {
		return s.PlainDocument(name)
	}
	if !s.View.Passing.Stopped {
		s.View.Passing.Encoding = s.inputEncoding(name).Name()
	}
	if encoding := s.EncodingNamed(s.View.Passing.Encoding); encoding != nil {
		return s.DocumentIn(name, encoding)
	}
	return s.PlainDocument(name)
}

// inputEncoding is the one that the run reads the input in. A slip in a schema or the configuration does not change it.
func (s *Scene) inputEncoding(name string) *inspect.Encoding {
	pipeline := s.Load().Pipeline
	if len(pipeline.Loaded()) == 0 && pipeline.Config.Receive.Encoding == "" {
		return s.OwnEncoding(name)
	}
	return pipeline.Encoding(s.Files[name])
}

// OwnEncoding returns the encoding that a file states, or else the one that it is known to be in, or else UTF-8.
func (s *Scene) OwnEncoding(name string) *inspect.Encoding {
	data := s.Files[name]
	if known := s.EncodingNamed(s.Encodings[name]); known != nil && !inspect.StatesEncoding(data) {
		return known
	}
	return inspect.SniffEncoding(data)
}

// EncodingNamed returns nil if there is no such encoding. Each frame asks many times, so the answers are kept.
func (s *Scene) EncodingNamed(name string) *inspect.Encoding {
	encoding, isKnown := s.encodings[name]
	if !isKnown {
		encoding, _ = inspect.LookupEncoding(name)
		s.encodings[name] = encoding
	}
	return encoding
}

// PlainDocument returns a file in its own encoding, whatever the configuration says.
func (s *Scene) PlainDocument(name string) *text.Document {
	return s.DocumentIn(name, s.OwnEncoding(name))
}

// DocumentIn returns a file as read in some encoding.
func (s *Scene) DocumentIn(name string, encoding *inspect.Encoding) *text.Document {
	if known := s.documents[name]; known == nil || known.Encoding != encoding {
		var room text.Room
		if name == s.Input || name == s.Case {
			room, s.room = s.room, nil
		}
		s.documents[name] = room.Decode(s.Files[name], encoding)
	}
	return s.documents[name]
}

// NoteEncoding remembers that a file is in the encoding that it is shown in, unless its bytes say that it is not.
func (s *Scene) NoteEncoding(name string, d *text.Document) {
	if s.Encodings[name] != d.Encoding.Name() && len(d.Data) > 0 && utf8.ValidString(d.Beginning()) {
		s.Encodings[name] = d.Encoding.Name()
	}
}

// KeyOf names one version of a file's text. Saved work holds keys, so their form must stay.
func (s *Scene) KeyOf(name string, encoding *inspect.Encoding) string {
	return fmt.Sprintf("%s|%d.%d|%s", encoding.Name(), s.Epoch, s.Revisions[name], name)
}

// SplitKey returns the names of the file and the encoding in a key.
func SplitKey(key string) (file, encoding string) {
	parts := strings.SplitN(key, "|", 3)
	return parts[len(parts)-1], parts[0]
}

// Touched notes that the user has changed a file's text, for what the playground made from it.
func (s *Scene) Touched(name string) {
	switch {
	case name == inspect.ConfigName:
		s.Derived = false
	case work.IsDraft(name):
		s.Draft = nil
	case name == s.Input:
		s.Due.Draft = true
		s.View.Passing.Marked = nil
	case author.KindOf(name) == author.SchemaFile:
		s.Due.Sample = true
	}
}

// Arrived notes that a file has been pasted or dropped, so that it is given a role.
func (s *Scene) Arrived(name string) {
	s.Touched(name)
	s.Due.Roles = true
	s.Due.Arrived = append(s.Due.Arrived, name)
}
