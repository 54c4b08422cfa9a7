package download

import (
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
)

// A large download is made as a chore, and handed to the page in parts. It is of the run that was in view: later edits do not change it.

const (
	chore    = "download"
	partSize = 4 << 20
	// mostZipped bounds the files in one zip, each of which takes memory until that is complete.
	mostZipped = 500_000
)

var errDiffers = errors.New("the output did not come out the same again, so nothing was saved; a script may have run out of time")

// parts hands the page what is written to it.
type parts struct {
	scene *scene.Scene
	name  string
	// at is the offset of the bytes that are waiting.
	at      int
	waiting []byte
}

// Write implements io.Writer.
func (p *parts) Write(data []byte) (int, error) {
	if len(p.waiting) >= partSize {
		p.hand(true)
		p.waiting = make([]byte, 0, partSize+text.PageSize)
	}
	p.waiting = append(p.waiting, data...)
	return len(data), nil
}

func (p *parts) hand(more bool) {
	p.scene.DownloadPart(protocol.Download{Name: p.name, At: p.at, More: more}, p.waiting)
	p.at += len(p.waiting)
}

// undertake calls step until that has written all of a download, or fails.
func (p *parts) undertake(progress func() string, step func() (isDone bool, err error)) error {
	s := p.scene
	if s.IsDoing(chore) {
		return errors.New("a large download is still being made; try again once it is saved")
	}
	s.CloseDialog()
	s.Undertake(scene.Chore{Name: chore, Progress: func() string { return "Making the download: " + progress() }, Step: func() bool {
		isDone, err := step()
		s.Report(err)
		if isDone && err == nil {
			p.hand(false)
		}
		return isDone || err != nil
	}})
	return nil
}

// copier writes an output a little at a time.
type copier struct {
	from text.Text
	to   io.Writer
	at   int
}

func (c *copier) step() (isDone bool, err error) {
	data := c.from.Bytes(c.at, c.at+text.PageSize)
	c.at += len(data)
	isDone = len(data) < text.PageSize
	if isDone && c.at != c.from.Size() {
		return true, errDiffers
	}
	_, err = c.to.Write(data)
	return isDone, err
}

// inParts saves an output that the run does not hold.
func inParts(s *scene.Scene, output *inspect.Output) error {
	download := &parts{scene: s, name: path.Base(output.Name)}
	c := &copier{from: text.OfOutput(output), to: download}
	return download.undertake(func() string { return ui.Percent(c.at, output.Size()) }, c.step)
}

// zipper writes all the outputs of a run as a zip.
type zipper struct {
	run *inspect.Run
	zip *archive.Writer
	// done counts the files that are in the zip. next is nil, or copies the one after them.
	done int
	next *copier
}

func (z *zipper) step() (isDone bool, err error) {
	if z.done == z.run.Files() {
		return true, z.zip.Close()
	}
	if z.next == nil {
		output := z.run.File(z.done)
		if output.Name == "" {
			return true, errDiffers
		}
		z.next = &copier{from: text.OfOutput(output)}
		if z.next.to, err = z.zip.Add(output.Name, output.Size()); err != nil {
			return true, err
		}
	}
	isCopied, err := z.next.step()
	if isCopied {
		z.done++
		z.next = nil
	}
	return false, err
}

// zippedInParts saves all the outputs of the run.
func zippedInParts(s *scene.Scene) error {
	run := s.Run().Run
	if run.Files() > mostZipped {
		return fmt.Errorf("a zip made here holds at most %s files, and this run wrote %s; let the port write batches, or use debatch run",
			ui.Count(mostZipped), ui.Count(run.Files()))
	}
	download := &parts{scene: s, name: zipName(s, "outputs")}
	z := &zipper{run: run, zip: archive.NewWriter(download)}
	return download.undertake(func() string { return ui.Percent(z.done, run.Files()) }, z.step)
}
