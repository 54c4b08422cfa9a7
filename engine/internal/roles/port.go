package roles

import (
	"io/fs"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/workspace"
)

// FlatPort returns a port with the header, schema and trailer that write messages of a type as a flat file.
// If the input is read with that schema, they are the input's own. The port has no schema if no file describes the type.
func FlatPort(fsys fs.FS, received workspace.Receive, messageType string) (workspace.Port, error) {
	s, err := newSurvey(fsys)
	if err != nil {
		return workspace.Port{}, err
	}
	return s.flatPort(received, messageType, ""), nil
}

// flatPort prefers, of several schemas, the input's own and then the one nearest to a file.
func (s *survey) flatPort(received workspace.Receive, messageType, near string) workspace.Port {
	var bodies []string
	for _, loaded := range nearestFirst(s.schemas, schemaPath, near) {
		if loaded.FlatFile && describes(loaded, messageType) {
			bodies = append(bodies, loaded.Path)
		}
	}
	if len(bodies) == 0 {
		return workspace.Port{}
	}
	for _, body := range bodies {
		if slices.Contains(received.Schema, body) {
			return workspace.Port{Header: received.Header, Schema: workspace.Names{body}, Trailer: received.Trailer}
		}
	}
	return workspace.Port{
		Header:  s.companion(bodies[0], received.Header, s.looksLikeHeader),
		Schema:  workspace.Names{bodies[0]},
		Trailer: s.companion(bodies[0], received.Trailer, s.looksLikeTrailer),
	}
}

// companion returns the header or trailer that goes by the same name as a body, if there is one.
func (s *survey) companion(body, taken string, looksRight func(string) bool) string {
	const sharedLetters = 3
	folderLength := len(body) - len(path.Base(body))
	for _, name := range s.flatSchemas(body) {
		if name != body && name != taken && looksRight(name) && sharedStart(name, body) >= folderLength+sharedLetters {
			return name
		}
	}
	return ""
}
