package app

import (
	"bytes"
	"maps"
	"slices"

	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
)

// Merely reading a very large file takes longer than a user should wait for its first messages. So a drop of one is first
// made in another session, with only the start of each file. The page gets that session's first view of its run, and
// nothing else: no state, and no editor that takes typing.
const (
	// previewFrom is the size that takes about as long to read as a preview takes to make.
	previewFrom = 64 << 20
	previewSize = 512 << 10
)

// read gives a request the bytes that the page has left for the worker to read.
func (session *Session) read(r Request) (_ Request, err error) {
	if r.Unread == nil {
		return r, nil
	}
	if r.Name == protocol.NameOf(opening.Drop{}) && r.Unread.Size() >= previewFrom {
		session.preview(r)
	}
	r.Blobs, err = r.Unread.Read(r.Unread.Size())
	return r, err
}

func (session *Session) preview(drop Request) {
	s := session.scene
	starts, err := drop.Unread.Read(previewSize)
	if err != nil {
		return // Reading it all will say why.
	}
	drop.Unread = nil
	for _, start := range starts {
		drop.Blobs = append(drop.Blobs, startOf(start))
	}
	state, err := scene.DecodeState(s.EncodeState(), nil)
	if err != nil {
		return
	}
	files := maps.Clone(s.Files)
	for name, data := range files {
		files[name] = startOf(data)
	}
	viewer := &previewer{}
	viewer.session = NewSession(viewer)
	viewer.session.scene.Embedding = s.Embedding
	viewer.session.scene.Resume(state, files)
	viewer.session.Handle([]Request{drop})
	if viewer.view == nil {
		return
	}
	viewer.view.Ack = s.Next.Ack
	// The page must have all that the acknowledged requests did.
	session.post(false)
	viewer.view.State = s.EncodeState()
	viewer.view.Title = s.Title
	viewer.view.Edited = s.Edited
	session.host.Post(viewer.view)
	clear(s.Sent)
}

// startOf returns a small file whole, and the first lines of a large one.
func startOf(data []byte) []byte {
	if len(data) < previewSize {
		return data
	}
	if end := bytes.LastIndexByte(data[:previewSize], '\n'); end >= 0 {
		return data[:end+1]
	}
	return data[:previewSize]
}

// previewer is the page of a preview's session. It stops the run once it has a view with messages.
type previewer struct {
	session *Session
	view    *Frame
}

// Poll implements Host.
func (p *previewer) Poll() []Request {
	if p.view == nil {
		return nil
	}
	return []Request{protocol.NewRequest(scene.Stop{})}
}

// Post implements Host. The end of a file that was cut short is never shown, since it may well be an error.
func (p *previewer) Post(frame *Frame) {
	s := p.session.scene
	if frame.HTML == "" || p.view != nil {
		return
	}
	if run := s.Run(); run.ReadSoFar() == 0 || run.Done || run.SuspendedSoFar() > 0 {
		// The next frame must bring the texts again.
		clear(s.Sent)
		return
	}
	p.view = &Frame{Busy: true, Doing: "Reading the file", HTML: frame.HTML, Editors: slices.Clone(frame.Editors), Blobs: frame.Blobs}
	for i := range p.view.Editors {
		editor := &p.view.Editors[i]
		editor.Key = "preview|" + editor.Key
		editor.ReadOnly = true
	}
}
