package app

import (
	"bytes"
	"io/fs"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
	"github.com/debatch/debatch/samples"
)

// A browser compiles a function when it is first called, and compiles it well only once it has been busy. Together that
// takes longer than showing a large file's first messages does. An empty workspace is sure to be given a file next,
// so the worker spends the wait on a made-up one, in a session that the page never sees.

// warmUpSize is enough for a brief run, and for its loops to count as busy.
const warmUpSize = 4 << 20

// WarmUp prepares the worker for a file, the first time that the workspace is empty. It ends as soon as that is no longer so.
func (session *Session) WarmUp() {
	if session.isWarm || !session.awaitsFile() {
		return
	}
	session.isWarm = true
	NewSession(listener{session}).Handle([]Request{warmUpDrop()})
}

func (session *Session) awaitsFile() bool {
	s := session.scene
	return s.Embedding == nil && s.Has(work.BlankInput) && !s.Edited
}

// warmUpDrop returns the drop of a sample's flat file, made long, with its schemas.
func warmUpDrop() Request {
	read := func(name string) []byte {
		data, _ := fs.ReadFile(samples.FS, "energy-convoy/"+name) // A test sees that they are there.
		return data
	}
	// The file lacks a last line end, so its rows are repeated with the one before them.
	readings := read("readings.csv")
	rows := readings[bytes.IndexAny(readings, "\r\n"):]
	readings = append(readings, bytes.Repeat(rows, warmUpSize/len(rows))...)
	config := []byte("input: readings.csv\nreceive: {header: Columns.xsd, schema: MeterRow.xsd}\n")
	names := []string{inspect.ConfigName, "readings.csv", "Columns.xsd", "MeterRow.xsd"}
	return protocol.NewRequest(opening.Drop{Attached: protocol.Attached{Names: names}}, config, readings, read(names[2]), read(names[3]))
}

// listener is the page of the session that warms up. It has the real session answer the real page meanwhile.
type listener struct{ real *Session }

// Post implements Host.
func (listener) Post(*Frame) {}

// Poll implements Host.
func (l listener) Poll() []Request {
	if requests := l.real.host.Poll(); len(requests) > 0 {
		l.real.Handle(requests)
	}
	if l.real.awaitsFile() {
		return nil
	}
	return []Request{protocol.NewRequest(scene.Stop{})}
}
