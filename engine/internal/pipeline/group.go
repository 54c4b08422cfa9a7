package pipeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// groupStep sends messages to the groups of a run. By default a group has their children under one root.
type groupStep struct {
	by      []*property.Definition
	path    *singleValue
	max     int
	timeout time.Duration

	// At most one of these replaces the default.
	separate    bool
	wrapper     *wrapper
	first, next *mapping
	parts       *mapping
}

const (
	keySeparator = "\x00"
	// defaultTimeout keeps a group from waiting for ever in a drop folder.
	defaultTimeout = 30 * time.Second
)

func (c *compiler) compileGroup(g *workspace.Group, stage *Stage) (_ step, err error) {
	key := stage.Key + ".group"
	stage.Kind, stage.Label = "group", cmp.Or(strings.Join(g.By.Properties, ", "), g.By.XPath, "all")
	s := &groupStep{max: g.Max, separate: g.Separate}
	switch {
	case g.Max < 0:
		return nil, c.config.Blame(invalid("max must be at least 1"), key+".max")
	case g.First != "" && g.Next == "", g.Next != "" && g.Envelope != nil, g.Separate && (g.Next != "" || g.Envelope != nil):
		return nil, invalid("a group is either kept separate, wrapped in an envelope, or folded by the map next, which first may start")
	}
	if g.Timeout != "" {
		if s.timeout, err = time.ParseDuration(g.Timeout); err != nil || s.timeout <= 0 {
			return nil, c.config.Blame(invalid("timeout must be a duration with its unit, such as 30s or 5m"), key+".timeout")
		}
	}
	for _, name := range g.By.Properties {
		definition, err := c.catalog.Read(name)
		if err != nil {
			return nil, c.config.Blame(err, key+".by")
		}
		s.by = append(s.by, definition)
	}
	if g.By.XPath != "" {
		if s.path, err = c.compileSingleValue(g.By.XPath, ""); err != nil {
			return nil, c.config.Blame(err, key+".by.xpath")
		}
	}
	if g.Envelope != nil {
		roots, err := c.allRoots(c.config.Path, g.Envelope, key+".envelope")
		if err != nil {
			return nil, err
		}
		s.wrapper, err = c.compileWrapper(roots)
		return s, c.config.Blame(err, key+".envelope")
	}
	if g.First != "" {
		if s.first, err = c.loadMap(g.First, key+".first", stage); err != nil {
			return nil, err
		}
	}
	if g.Next != "" {
		s.next, err = c.loadMap(g.Next, key+".next", stage)
	}
	return s, err
}

func (s *groupStep) isMerged() bool {
	return !s.separate && s.wrapper == nil && s.next == nil && s.parts == nil
}

func (s *groupStep) bind(l *lane, stage int, next handler) handler {
	joining := l.newJoiner(s, stage-1)
	var alreadyJoined *mapper
	if s.parts != nil {
		alreadyJoined = s.parts.newMapper(l, stage)
	}
	return func(m *Message) error {
		root, err := m.root()
		if err != nil {
			return l.fail(stage, m, err)
		}
		if alreadyJoined != nil && root.Name().Space == aggregateSpace {
			return alreadyJoined.send(m, m.Document, next)
		}
		if s.isMerged() && !root.FirstElement().Valid() && root.Text() != "" {
			return l.fail(stage, m, diag.Errorf("group-mismatch", "%s holds only text, which would run together under one root", root.Name().Local).Hintf(envelopeHint))
		}
		key, err := s.key(l, m)
		if err != nil {
			return l.fail(stage, m, err)
		}
		l.reportWarnings()
		joining.add(m, root, key)
		return nil
	}
}

const envelopeHint = "give the group an envelope, which keeps each message whole"

// key returns what a message is grouped by. It may last no longer than the message.
func (s *groupStep) key(l *lane, m *Message) (string, error) {
	if s.path != nil {
		value, found, err := s.path.evaluate(l, m)
		if err == nil && value == "" {
			problem := diag.Errorf("group-key-missing", "the message has no group key: its XPath gives no text")
			if !found {
				problem.Hintf("%s", s.path.path.ExplainEmpty(m.Document))
			}
			return "", problem
		}
		return value, err
	}
	start := len(l.held)
	for i, d := range s.by {
		p := m.Properties.Get(d.ID)
		if p != nil && p.Disputed {
			return "", d.DisputedError("the key of this step")
		}
		if p == nil || p.Value == "" {
			return "", diag.Errorf("group-key-missing", "the message has no %s to be grouped by", d.Label()).
				Hintf(`its field is absent or empty; to group such messages together, use by: {xpath: "concat('key ', PATH)"}`)
		}
		if len(s.by) == 1 {
			return p.Value, nil
		}
		if i > 0 {
			l.held = append(l.held, keySeparator...)
		}
		l.held = append(l.held, p.Value...)
	}
	return xmldoc.String(l.heldSince(start)), nil
}

// describeKey returns a key as reports show it. One from an XPath may hold any value, and so is masked if any is sensitive.
func (s *groupStep) describeKey(key string, agreed property.List, hasSensitive bool) string {
	switch {
	case s.path != nil && hasSensitive:
		return property.Mask
	case len(s.by) == 0:
		return key
	}
	values := make([]string, len(s.by))
	for i, d := range s.by {
		values[i] = d.Label() + " = " + agreed.Get(d.ID).Shown()
	}
	return strings.Join(values, ", ")
}
