package author

import (
	"io/fs"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/roles"
)

// FileKind is what a file's name says that it is.
type FileKind = roles.Kind

// The kinds of file.
const (
	DataFile     = roles.Data
	SchemaFile   = roles.Schema
	MapFile      = roles.Map
	PipelineFile = roles.Pipeline
	ConfigFile   = roles.Config
	// SupportFile is read only on behalf of another file, or by people.
	SupportFile = roles.Support
	// Clutter is no part of any workspace.
	Clutter = roles.Clutter
)

// KindOf classifies a file by its slash-separated path.
func KindOf(name string) FileKind { return roles.KindOf(name) }

// IsExpectation reports whether a file says what a test must give.
func IsExpectation(name string) bool { return roles.IsExpectation(name) }

// IsXML reports whether a file starts as XML does.
func IsXML(data []byte) bool { return roles.IsXML(data) }

// DeriveOptions settle what [Derive] would otherwise choose.
type DeriveOptions struct {
	// Input is the path of the input. The file may be empty or absent.
	Input string
}

// Derived is a workspace that was worked out from loose files.
type Derived struct {
	// Text is its debatch.yaml, for the top of the files. Config is the same as values.
	Text   []byte
	Config engine.Config
	// LacksInput says that no file serves as the input, so the one that Config names is still to be filled.
	LacksInput bool
	// Problem is the first error that the workspace gives on the start of its input, or "".
	Problem string
	// Used lists the files that the workspace reads, and LeftOut all the others. Both are in order of name.
	Used    []string
	LeftOut []LeftOut
}

// LeftOut is the Path and Kind of a file that a derived workspace does not read, and the Reason, as a clause
// that can follow the path and a colon. A hidden folder, or one of a build's output, is listed once, with a final slash.
type LeftOut = roles.LeftOut

// Derive works out a workspace from all the files in fsys, by trying them on each other: an input, the schemas or
// pipeline that read it, a map that takes its messages, and a port if a flat-file schema describes the result.
// It runs the maps. The error is one of listing the files, since a file that does not load is only left out.
func Derive(fsys fs.FS, o DeriveOptions) (Derived, error) {
	derived, err := roles.Derive(fsys, o.Input)
	return Derived(derived), err
}

// FlatPort returns a port with the Header, Schema and Trailer among the files that write messages of a type
// (namespace#root) as a flat file. If the input is received with that schema, they are the input's own.
// The port has no Schema if no flat-file schema describes the type.
func FlatPort(fsys fs.FS, received engine.ReceiveConfig, messageType string) (engine.PortConfig, error) {
	return roles.FlatPort(fsys, received, messageType)
}
