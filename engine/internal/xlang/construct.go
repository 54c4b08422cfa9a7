package xlang

import (
	"regexp"
	"slices"

	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// constructFrame is a construct shape that runs. If it fails, its variables keep the messages that they had.
// It has no state, so all runs of the shape share it.
type constructFrame struct{ messages []*variable }

func (c *compiler) construct(s *syntax.Construct, at *step) action {
	var messages []*variable
	for _, name := range s.Messages {
		v := c.lookup(name.Text, syntax.Message)
		v.message.require()
		messages = addNew(messages, v)
	}
	at.shown = messages[0]
	outer := c.constructing
	c.constructing = slices.Concat(outer, messages)
	body := c.block(s.Body)
	c.constructing = outer
	f := &constructFrame{messages: messages}
	return func(t *task) error {
		for _, v := range messages {
			// The new message starts with the parts of the old, which its own construction may read: m = f(m).
			m := t.blankDraft().start(v.name, v.message)
			if old, ok := t.call.values[v.slot].Data().(*draft); ok {
				m.inherit(old)
			}
			m.isOpen = true
			t.call.values[v.slot] = m.value(t.run)
		}
		t.push(f)
		return body.begin(t)
	}
}

var wholeAssignment = regexp.MustCompile(`^([\pL\pN_]+)\s*=[^=]`)

// constructsAlone matches the assignment of a whole message outside its construct shape, which needs none.
func (c *compiler) constructsAlone(s *syntax.Expression) (syntax.Name, bool) {
	match := wholeAssignment.FindStringSubmatch(s.Code.Text)
	if match == nil {
		return syntax.Name{}, false
	}
	v := c.names.find(match[1])
	return syntax.Name{Text: match[1]}, v != nil && v.Kind == syntax.Message && !slices.Contains(c.constructing, v)
}

func (f *constructFrame) resume(t *task) error {
	for _, v := range f.messages {
		m := t.call.values[v.slot].Data().(*draft)
		m.isOpen = false
		if old := m.replaced; old != nil && !old.isHeld {
			*old = draft{}
			t.spareDrafts = append(t.spareDrafts, old)
		}
		m.replaced = nil
	}
	t.pop()
	return nil
}

func (r *run) blankDraft() *draft {
	last := len(r.spareDrafts) - 1
	if last < 0 {
		return &draft{}
	}
	m := r.spareDrafts[last]
	r.spareDrafts = r.spareDrafts[:last]
	return m
}

func (f *constructFrame) unwind(t *task, _ *exception) bool {
	for _, v := range f.messages {
		held := &t.call.values[v.slot]
		if old := held.Data().(*draft).replaced; old != nil {
			*held = old.value(t.run)
		} else {
			*held = csharp.Value{}
		}
	}
	return false
}

// inherit takes the declared parts of the message that a variable held before. Its context comes only with m = m.
func (m *draft) inherit(old *draft) {
	for i := range min(len(m.parts), len(old.parts)) {
		m.parts[i] = old.parts[i]
	}
	m.replaced = old
}

// transform is a transform shape, or the same statement with a variable that holds the map's type.
type transform struct {
	sources, targets []reference
	mapName          string
	mapType          *variable
}

func (c *compiler) transform(s *syntax.Transform) action {
	compiled := &transform{sources: c.references(s.Sources), targets: c.references(s.Targets)}
	for _, target := range compiled.targets {
		c.changeable(target)
	}
	if v := c.names.find(s.Map.Text); v != nil && v.Kind == syntax.Object {
		compiled.mapType = v
		return compiled.run
	}
	name, err := c.findArtefact(catalogue.Map, s.Map.Text)
	compiled.mapName = name
	c.service.report.Maps = addNew(c.service.report.Maps, name)
	if err != nil {
		panic(diag.From(err)[0])
	}
	return compiled.run
}

func (c *compiler) references(list []syntax.Name) (refs []reference) {
	for _, name := range list {
		ref, rest, ok := c.reference(name.Text)
		if !ok || rest != "" {
			panic(invalid("the orchestration declares no message or part %s", name.Text))
		}
		refs = append(refs, ref)
	}
	return refs
}

func (s *transform) run(t *task) error {
	name := s.mapName
	if s.mapType != nil {
		class, ok := t.call.values[s.mapType.slot].Data().(*csharp.Type)
		if !ok {
			return t.newException(t.library.nullReference, "%s holds no type of map", s.mapType.name)
		}
		name = class.FullName()
	}
	t.sources = t.sources[:0]
	err := t.machine.Do(func() {
		for _, source := range s.sources {
			t.sources = append(t.sources, t.messageIn(source.variable).content(t.run, source.index))
		}
	})
	if err != nil {
		return err
	}
	results, err := t.host.Transform(t.public, name, t.sources)
	if err != nil {
		return t.asException(t.library.transformation, err)
	}
	if len(results) != len(s.targets) {
		return t.newException(t.library.transformation, "the map %s makes %d messages, and the shape expects %d", name, len(results), len(s.targets))
	}
	for i, target := range s.targets {
		t.call.values[target.slot].Data().(*draft).parts[target.index].setContent(results[i])
	}
	return nil
}
