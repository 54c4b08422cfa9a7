package group

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// releaser turns closed groups into messages, on a lane of its own.
type releaser struct {
	*Gathering
	lane *lane.Lane
	send lane.Handler
	// staysSpooled says that a group is written from its spool, and never becomes a tree.
	staysSpooled bool
	// released counts the groups so far, and members the messages so far of one that is kept separate.
	released uint64
	members  int

	// These are the rule's maps. Each may be nil.
	starter, folder, partsMapper *step.Mapper

	// text is the group at hand, and xml all of that once it is needed as a tree.
	text            text
	xml             []byte
	decoder         message.Decoder
	reader          xmldoc.Reader
	tree            xmldoc.Tree
	message, member message.Lent
	freeTree        func()
	// logs is the store behind those that begin with a portion of this step, and entry the latest that was added to any.
	logs  spool.Store
	entry []byte
}

// startReleaser returns the gathering's releaser, which is made when it is first needed.
func (g *Gathering) startReleaser() *releaser {
	if g.releaser != nil {
		return g.releaser
	}
	r := &releaser{Gathering: g, lane: g.run.New()}
	g.releaser = r
	r.logs = spool.Store{Lasts: true, Limit: uncompressedLogs}
	r.freeTree = r.tree.Free
	r.lane.IsInTurn = !g.run.IsObserved() || g.run.CommitsEach
	r.send = g.downstream.Bind(r.lane)
	isReported := g.run.KeepsRecords || g.run.IsObserved()
	r.staysSpooled = g.maySpool() && !isReported
	if g.first != nil {
		r.starter = g.first.NewMapper(r.lane)
	}
	if g.next != nil {
		r.folder = g.next.NewMapper(r.lane)
	}
	if g.parts != nil {
		r.partsMapper = g.parts.NewMapper(r.lane)
	}
	return r
}

// maySpool reports whether no stage needs a group as a tree.
func (g *Gathering) maySpool() bool {
	return (g.isMerged() || g.wrapper != nil) && !g.downstream.NeedsTrees
}

// sendOn sends a closed group through the remaining stages.
func (r *releaser) sendOn(g *group) error {
	if err := r.run.Interrupted(); err != nil {
		return err
	}
	if g.stored != nil {
		if err := g.stored.check(r.earlier.file); err != nil {
			return err
		}
	}
	l := r.lane
	l.Reset()
	l.Began = g.began
	l.Recoverable = r.run.Recoverable || r.run.Sink.Unattended
	// Originals are read from the spool only if the group fails, or joins another.
	var readErr error
	l.AppendOriginals = func(dst []byte) []byte {
		originals := bytes.NewBuffer(dst)
		readErr = r.writeOriginals(originals, g)
		return originals.Bytes()
	}
	g.Key = r.describeKey(g.key, g.properties, r.run.HasSensitive)
	m := &r.message
	// Two groups can start with parts of one message, so the branch counts the groups too.
	*m = message.Lent{Seq: g.seq, Properties: g.properties, Group: &g.Group, Branch: r.released<<20 + uint64(r.stage.Index)}
	r.released++
	if r.separate {
		return r.sendMembers(g, m)
	}
	if err := r.sendWhole(g, m); err != nil {
		l.Rewind(lane.Mark{})
		l.Suspend(m, err, l.HoldOriginals(m))
	}
	if readErr != nil {
		return readErr
	}
	return l.Commit()
}

// errInterchangeEnds stops at a member whose failure is not its own alone.
var errInterchangeEnds = errors.New("the interchange ends here")

// sendMembers passes on the messages of a group one by one, as they came.
func (r *releaser) sendMembers(g *group, whole *message.Lent) error {
	// Committing now and then keeps a large group from piling up in the lane.
	const commitSize = 64 << 10
	l := r.lane
	err := r.eachMember(g, &r.decoder, func(stored *message.Owned) error {
		m := whole.Derive(&r.member, xmldoc.Node{}, r.members)
		r.members++
		mark := l.Mark()
		if err := r.sendMember(stored, g.key, m); err != nil {
			l.Rewind(mark)
			goesOn := l.Suspend(m, err, l.HoldOriginals(m))
			if !goesOn {
				return errInterchangeEnds
			}
		}
		// A portion is short, and must have all its rows before any group that it closes.
		isDue := len(l.Held)+len(l.Stream) > commitSize && r.run.Sink.Released == nil
		if !isDue && !r.run.CommitsEach {
			return nil
		}
		defer l.Reset()
		return l.Commit()
	})
	if err != nil && !errors.Is(err, errInterchangeEnds) {
		return err
	}
	return l.Commit()
}

// sendMember makes m the message that was stored, and sends it on.
func (r *releaser) sendMember(stored *message.Owned, key string, m *message.Lent) error {
	// Messages of an earlier run have no number in this one.
	m.Seq = cmp.Or(stored.Seq, m.Seq)
	m.IsMember = stored.Seq != 0
	m.Properties = append(m.Properties[:0], stored.Context...)
	// The lane may keep the originals for longer than the member lasts.
	if len(stored.Parts) > 1 {
		m.Originals = r.lane.Hold(func(dst []byte) []byte { return memory.Append(dst, stored.Part(originalsPart).Data...) })
	}
	document, err := r.readMember(stored.Body(), key)
	// Damage to a stored body costs only its own message, whose original is kept apart from it.
	if err != nil {
		return r.lane.Fail(r.stage, m, err)
	}
	m.Document = document
	m.Free = r.freeTree
	if len(m.Originals) == 0 {
		m.MarkAsPart()
	}
	return r.send(m)
}

func (r *releaser) readMember(body *message.Part, key string) (xmldoc.Node, error) {
	r.tree.Reset()
	if body.Form == packedForm {
		return r.stencils.UnpackTree(&r.tree, &r.reader, body.Data, key)
	}
	return body.DocumentBy(&r.reader, &r.tree)
}

// sendWhole makes one message of a group, and sends it on.
func (r *releaser) sendWhole(g *group, m *message.Lent) error {
	if err := r.build(g, m); err != nil {
		return r.lane.Fail(r.stage, m, err)
	}
	if r.partsMapper == nil {
		return r.send(m)
	}
	joined, err := r.partsMapper.Join(slices.Collect(m.Document.FirstElement().Elements())...)
	if err != nil {
		return r.lane.Fail(r.stage, m, err)
	}
	return r.partsMapper.Send(m, joined, r.send)
}

// build gives the group's message its body.
func (r *releaser) build(g *group, m *message.Lent) (err error) {
	t := &r.text
	*t = text{from: r.Gathering, group: g}
	switch {
	case r.isMerged():
		t.opening, t.closing = g.opening, closingFor(g.opening)
	case r.wrapper != nil:
		opening, closing, err := r.wrapper.Wrap(m.Properties)
		if err != nil {
			return err
		}
		t.opening, t.closing = string(opening), string(closing)
		m.Properties.Set(property.System(property.MessageType, r.wrapper.MessageType(), true))
	default:
		// This root only lets the messages be read as one tree, for the maps that take them from it.
		t.opening, t.closing = "<group>", "</group>"
	}
	if r.staysSpooled {
		m.Spooled = t
		return nil
	}
	m.Document, err = r.parse(t)
	m.Free = r.freeTree
	if err != nil || r.folder == nil {
		return err
	}
	folded, err := r.fold(m)
	if err == nil {
		m.Document = folded
	}
	return err
}

func (r *releaser) parse(t *text) (xmldoc.Node, error) {
	// Unpacking twice costs less than memory that grows by doubling, and refuses a group before it takes any.
	size, err := t.WriteTo(io.Discard)
	if err != nil {
		return xmldoc.Node{}, err
	}
	if size > interchange.MaxMessage {
		return xmldoc.Node{}, interchange.TooLarge().Hintf("close groups sooner with max; only a group that leaves as plain XML may be larger")
	}
	xml := bytes.NewBuffer(memory.Grow(lifetime.Recycle(r.xml), int(size)))
	if _, err := t.WriteTo(xml); err != nil {
		return xmldoc.Node{}, err
	}
	r.xml = xml.Bytes()
	r.tree.Reset()
	if memory.IsLarge(r.xml) {
		return r.parseLarge(t.group)
	}
	return r.reader.ParseText(&r.tree, xmldoc.String(r.xml))
}

// parseLarge leaves nothing of a group in memory but its tree and its values.
func (r *releaser) parseLarge(g *group) (xmldoc.Node, error) {
	xml := xmldoc.String(r.xml)
	size := memory.SizeOf(r.xml)
	r.xml = nil
	g.body.Release()
	document, err := xmldoc.ParseText(&r.tree, xml)
	if err == nil {
		new(xmldoc.Store).KeepValues(document)
		memory.Freed(size)
	}
	return document, err
}

// fold maps the first message, then adds each further one to the result so far.
func (r *releaser) fold(m *message.Lent) (result xmldoc.Node, err error) {
	for member := range m.Document.FirstElement().Elements() {
		m.Branch++
		if result.Valid() {
			result, err = r.foldIn(m, result, member)
		} else {
			result, err = r.startFold(m, member)
		}
		if err != nil {
			return result, err
		}
		if !result.FirstElement().Valid() {
			return result, diag.Errorf("map-no-document", "a map of the group wrote no element for %s", member.Name().MessageType()).
				Hintf(message.NoDocumentHint)
		}
	}
	return result, nil
}

func (r *releaser) startFold(m *message.Lent, member xmldoc.Node) (xmldoc.Node, error) {
	document := xmldoc.Clone(member)
	if r.starter == nil {
		return document, nil
	}
	if err := r.starter.Check(member, 0); err != nil {
		return document, err
	}
	return r.starter.Apply(m, document)
}

// FoldParts returns the parts for the map that folds a group: the result so far and then the member, unless the map's source
// schemas show the opposite order.
func FoldParts(sources []*schema.Element, soFar, member xmldoc.Node) []xmldoc.Node {
	if len(sources) == 2 && sources[0].Name.ID != soFar.Name().ID && sources[0].Name.ID == member.Name().ID {
		return []xmldoc.Node{member, soFar}
	}
	return []xmldoc.Node{soFar, member}
}

func (r *releaser) foldIn(m *message.Lent, soFar, member xmldoc.Node) (xmldoc.Node, error) {
	// The clone outlives the tree that the map is about to reuse.
	parts := FoldParts(r.folder.Sources, xmldoc.Clone(soFar).FirstElement(), member)
	joined, err := r.folder.Join(parts...)
	if err != nil {
		return joined, err
	}
	return r.folder.Apply(m, joined)
}
