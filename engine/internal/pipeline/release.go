package pipeline

import (
	"bytes"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// releaser turns closed groups into messages, on a lane of its own.
type releaser struct {
	*lane
	step  *groupStep
	stage int
	next  handler
	// staysStored says that nothing after the group needs its tree, so it can be larger than a message may be.
	staysStored bool
	released    uint64

	first, fold, parts *mapper
	text               bytes.Buffer
	tree, memberTree   xmldoc.Tree
	message, member    Message
	definitions        []*property.Definition
}

func (g *grouping) newReleaser() *releaser {
	run, s := g.run, g.step
	typed := run.plan.steps[g.index]
	r := &releaser{lane: run.newLane(), step: s, stage: g.index + 1}
	r.next = typed.results(r.lane, r.stage, r.rest(g.index+1))
	r.staysStored = (s.isMerged() || s.wrapper != nil) && r.stage == len(run.plan.steps) && len(typed.types.byRoot) == 0 &&
		!run.keepsRecords && run.sink.Observe == nil && !slices.ContainsFunc(run.plan.ports, func(p *port) bool { return !p.isPlain })
	if s.first != nil {
		r.first = s.first.newMapper(r.lane, r.stage)
	}
	if s.next != nil {
		r.fold = s.next.newMapper(r.lane, r.stage)
	}
	if s.parts != nil {
		r.parts = s.parts.newMapper(r.lane, r.stage)
	}
	return r
}

func (r *releaser) send(g *group) error {
	defer g.body.Release()
	defer g.originals.Release()
	if err := r.run.interrupted(); err != nil {
		return err
	}
	r.reset()
	var readErr error
	r.began, r.recoverable = g.began, r.run.recoverable || r.run.sink.Unattended
	r.originals = func(dst []byte) []byte {
		originals := bytes.NewBuffer(dst)
		_, readErr = g.originals.WriteTo(originals)
		return originals.Bytes()
	}
	g.Key = r.step.describeKey(g.key, g.properties, r.run.hasSensitive)
	m := &r.message
	*m = Message{Seq: g.seq, Properties: g.properties, Group: &g.Closure, branch: r.released<<20 + uint64(r.stage)}
	r.released++
	if err := r.build(g, m); err != nil {
		r.rewind(laneMark{})
		r.suspend(m, err, r.hold(r.originals))
	}
	if readErr != nil {
		return readErr
	}
	return r.run.commit(r.lane)
}

// build makes the group's message and sends it on.
func (r *releaser) build(g *group, m *Message) (err error) {
	switch {
	case r.step.wrapper != nil:
		g.opening, g.closing, err = r.step.wrapper.wrap(r.lane, m.Properties)
		m.Properties.Set(system(property.MessageType, r.step.wrapper.messageType, true))
	case !r.step.isMerged():
		g.opening, g.closing = []byte("<group>"), []byte("</group>")
	}
	if err == nil && r.staysStored {
		m.stored = &g.storedGroup
		return r.next(m)
	}
	if err == nil {
		m.Document, err = r.parse(g)
	}
	switch {
	case err != nil:
	case r.step.separate:
		return r.sendMembers(m)
	case r.fold != nil:
		var folded xmldoc.Node
		if folded, err = r.foldMembers(m); err == nil {
			m.Document = folded
		}
	case r.parts != nil:
		var joined xmldoc.Node
		if joined, err = r.parts.join(slices.Collect(m.Document.FirstElement().Elements())...); err == nil {
			return r.parts.send(m, joined, r.next)
		}
	}
	if err != nil {
		return r.fail(r.stage, m, err)
	}
	return r.next(m)
}

func (r *releaser) parse(g *group) (xmldoc.Node, error) {
	if g.size() > interchange.MaxMessage {
		return xmldoc.Node{}, interchange.TooLarge().Hintf("close groups sooner with max; only a group that leaves as plain XML may be larger")
	}
	r.text.Reset()
	r.text.Grow(int(g.size()))
	if _, err := g.WriteTo(&r.text); err != nil {
		return xmldoc.Node{}, err
	}
	r.tree.Reset()
	return xmldoc.ParseText(&r.tree, xmldoc.String(r.text.Bytes()))
}

// foldMembers maps the first message, then adds each further one to the result so far.
func (r *releaser) foldMembers(m *Message) (result xmldoc.Node, err error) {
	for member := range m.Document.FirstElement().Elements() {
		m.branch++
		switch {
		case result.Valid():
			result, err = r.foldIn(m, result, member)
		case r.first == nil:
			result = xmldoc.Clone(member)
		default:
			if err = r.first.check(member, 0); err == nil {
				result, err = r.first.apply(m, xmldoc.Clone(member))
			}
		}
		if err != nil {
			return result, err
		}
		if !result.FirstElement().Valid() {
			return result, diag.Errorf("map-no-document", "a map of the group wrote no element for %s", member.Name().MessageType()).Hintf(noDocumentHint)
		}
	}
	return result, nil
}

// foldIn gives the map the result so far as its first part, unless its source schemas show the opposite order.
func (r *releaser) foldIn(m *Message, soFar, member xmldoc.Node) (xmldoc.Node, error) {
	// The clone outlives the tree that the map is about to reuse.
	parts := []xmldoc.Node{xmldoc.Clone(soFar).FirstElement(), member}
	if sources := r.fold.Sources; len(sources) == 2 && sources[0].Name.ID != parts[0].Name().ID && sources[0].Name.ID == member.Name().ID {
		slices.Reverse(parts)
	}
	joined, err := r.fold.join(parts...)
	if err != nil {
		return joined, err
	}
	return r.fold.apply(m, joined)
}
