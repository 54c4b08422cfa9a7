package group

import (
	"io"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/spool"
)

// text is a group as XML.
type text struct {
	from             *Gathering
	group            *group
	opening, closing string
}

// WriteTo implements io.WriterTo.
func (t *text) WriteTo(w io.Writer) (int64, error) {
	counted := &counter{Writer: w}
	_, err := io.WriteString(counted, t.opening)
	if err == nil {
		err = t.from.copyStored(counted, t.group, gain.body)
	}
	if err == nil {
		err = t.from.unpack(counted, t.group)
	}
	if err == nil {
		_, err = io.WriteString(counted, t.closing)
	}
	return counted.size, err
}

type counter struct {
	io.Writer
	size int64
}

func (c *counter) Write(p []byte) (int, error) {
	c.size += int64(len(p))
	return c.Writer.Write(p)
}

// unpack writes as XML what a group has gained in this run.
func (g *Gathering) unpack(w io.Writer, of *group) error {
	xml := g.scratch[:0]
	defer func() { g.scratch = xml }()
	for piece, err := range of.body.Pieces() {
		if err == nil {
			xml, err = g.stencils.Unpack(xml, piece, of.key, w)
		}
		if err != nil {
			return err
		}
	}
	_, err := w.Write(xml)
	return err
}

// copyStored writes one part of each gain that earlier runs have stored for a group.
func (g *Gathering) copyStored(w io.Writer, of *group, part func(gain) Extent) error {
	if of.stored == nil {
		return nil
	}
	for _, gained := range of.stored.gains {
		e := part(gained)
		// Hiding ReadFrom lets each copy take no more memory than its extent needs.
		if _, err := io.CopyN(struct{ io.Writer }{w}, e.in(g.earlier.file), e.Size); err != nil {
			return explained(err)
		}
	}
	return nil
}

// writeOriginals writes those of all a group's messages, in the stored form.
func (g *Gathering) writeOriginals(w io.Writer, of *group) error {
	err := g.copyStored(w, of, gain.originals)
	if err == nil && of.originals != nil {
		_, err = of.originals.WriteTo(w)
	}
	return err
}

// eachMember visits the messages of a group kept separate. Each is valid only during its visit.
func (g *Gathering) eachMember(of *group, decoder *message.Decoder, visit func(*message.Owned) error) error {
	if of.stored != nil {
		for _, gained := range of.stored.gains {
			if err := eachMessage(gained.in(g.earlier.file), gained.bodySize, visit); err != nil {
				return err
			}
		}
	}
	return eachNewMember(&of.body, decoder, visit)
}

// eachNewMember is eachMember for those that joined in this run.
func eachNewMember(members *spool.Buffer, decoder *message.Decoder, visit func(*message.Owned) error) error {
	for piece, err := range members.Pieces() {
		if err != nil {
			return err
		}
		for member := range decoder.Each(piece) {
			if err := visit(member); err != nil {
				return err
			}
		}
	}
	return nil
}
