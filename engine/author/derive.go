package author

import (
	"io/fs"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/inventory"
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
	// Plain asks for one pipeline, even of files that would make an application.
	Plain bool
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
	// SampleFrom has the schemas from which a lacking input can be generated. It may have none.
	SampleFrom engine.ReceiveConfig
	// Needs are what an application's workspace has still to say. Text has each as a comment, ready to fill.
	Needs []Blank
	// Replaced has the text that some of Used must have in the workspace: binding files and source without their credentials.
	Replaced map[string][]byte
}

// InputName returns the path of the workspace's first input.
func (d *Derived) InputName() string {
	if len(d.Config.Inputs) > 0 {
		return d.Config.Inputs[0].File
	}
	return d.Config.Input
}

// Blank is the Kind and Name of something that cannot run here. The kind is "stand-in" for a call, "component" for a
// custom pipeline component, and "reply" for a two-way send port.
type Blank = inventory.Need

// LeftOut is the Path and Kind of a file that a derived workspace does not read, and the Reason, as a clause
// that can follow the path and a colon. A hidden folder, or one of a build's output, is listed once, with a final slash.
type LeftOut = roles.LeftOut

// Derive works out a workspace from all the files in fsys, by trying them on each other: an input, the schemas or
// pipeline that read it, a map that takes its messages, and a port if a flat-file schema describes the result.
// Files with an orchestration, or with bindings that route messages, give an application, whose inputs and replies
// are paired with its ports in the same way.
// It runs maps and orchestrations. The error is one of listing the files, since a file that does not load is only left out.
func Derive(fsys fs.FS, o DeriveOptions) (Derived, error) {
	derived, err := roles.Derive(fsys, roles.Options(o))
	return Derived(derived), err
}

// FlatPort returns a port with the Header, Schema and Trailer among the files that write messages of a type
// (namespace#root) as a flat file. If the input is received with that schema, they are the input's own.
// The port has no Schema if no flat-file schema describes the type.
func FlatPort(fsys fs.FS, received engine.ReceiveConfig, messageType string) (engine.PortConfig, error) {
	return roles.FlatPort(fsys, received, messageType)
}
