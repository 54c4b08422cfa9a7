// Package group gathers messages into fewer, larger ones.
//
// On its lane, a message is packed and sent to its group as an event (join.go). The run's own goroutine
// appends it to the group's spool (gathering.go). A group that closes goes through the remaining stages on a lane of
// its own (release.go). In a drop folder, groups that are still open outlive the run in a file (file.go).
package group

import (
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format/xml"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// Rule says which messages belong together, and what they become. It is safe for concurrent use.
type Rule struct {
	stage *stage.Stage
	// The key is the values of some properties, or of an expression, or empty.
	by      []*property.Definition
	path    *step.Value
	max     int
	timeout time.Duration

	// By default a group has its messages' children under one root. At most one of these replaces that:
	// its messages stay separate, are wrapped in envelopes, are folded by two maps, or are the parts of a map's input.
	separate    bool
	wrapper     *xml.Wrapper
	first, next *step.Map
	parts       *step.Map
}

// defaultTimeout keeps a group from waiting for ever in a drop folder.
const defaultTimeout = 30 * time.Second

// Compile compiles the group of a stage.
func Compile(l *load.Loader, at *stage.Stage) (_ *Rule, err error) {
	g := at.Step.Group
	r := &Rule{stage: at, max: g.Max, separate: g.Separate, timeout: defaultTimeout}
	switch {
	case g.Max < 0:
		return nil, l.Blame(load.Invalid("max must be at least 1"), at.Key("group.max"))
	case g.First != "" && g.Next == "", g.Next != "" && g.Envelope != nil, g.Separate && (g.Next != "" || g.Envelope != nil):
		return nil, load.Invalid("a group is either kept separate, wrapped in an envelope, or folded by the map next, which first may start")
	}
	if g.Timeout != "" {
		r.timeout, err = time.ParseDuration(g.Timeout)
		if err != nil || r.timeout <= 0 {
			return nil, l.Blame(load.Invalid("timeout must be a duration with its unit, such as 30s or 5m"), at.Key("group.timeout"))
		}
	}
	if err := r.compileKey(l, g.By); err != nil {
		return nil, err
	}
	if g.Envelope != nil {
		roots, err := l.Roots(l.Config.Path, g.Envelope, at.Key("group.envelope"))
		if err != nil {
			return nil, err
		}
		r.wrapper, err = xml.NewWrapper(roots, l.Catalog)
		return r, l.Blame(err, at.Key("group.envelope"))
	}
	if g.First != "" {
		if r.first, err = step.LoadMap(l, at, "group.first", g.First); err != nil {
			return nil, err
		}
	}
	if g.Next != "" {
		r.next, err = step.LoadMap(l, at, "group.next", g.Next)
	}
	return r, err
}

// OfParts returns the rule that gives a multi-part map consecutive messages as its parts.
func OfParts(at *stage.Stage, m *step.Map) *Rule {
	return &Rule{stage: at, max: len(m.Sources), parts: m, timeout: defaultTimeout}
}

func (r *Rule) compileKey(l *load.Loader, by workspace.GroupKey) (err error) {
	for _, name := range by.Properties {
		definition, err := l.Catalog.Read(name)
		if err != nil {
			return l.Blame(err, r.stage.Key("group.by"))
		}
		r.by = append(r.by, definition)
	}
	if by.XPath != "" {
		r.path, err = step.CompileValue(l, by.XPath, "")
	}
	return l.Blame(err, r.stage.Key("group.by.xpath"))
}

// MayPassOn reports whether a message can leave the step without joining a group.
func (r *Rule) MayPassOn() bool { return r.stage.Step.When != "" || r.parts != nil }

func (r *Rule) isMerged() bool {
	return !r.separate && r.wrapper == nil && r.next == nil && r.parts == nil
}

// key returns what a message is grouped by. It may last no longer than the message.
func (r *Rule) key(l *lane.Lane, m *message.Lent) (string, error) {
	if r.path != nil {
		return r.keyByPath(l, m)
	}
	start := len(l.Held)
	for i, d := range r.by {
		p := m.Properties.Get(d.ID)
		switch {
		case p != nil && p.Disputed:
			return "", d.DisputedError("the key of this step")
		case p == nil || p.Value == "":
			return "", diag.Errorf("group-key-missing", "the message has no %s to be grouped by", d.Label()).
				Hintf(`its field is absent or empty; to group such messages together, use by: {xpath: "concat('key ', PATH)"}`)
		case len(r.by) == 1:
			return p.Value, nil
		case i > 0:
			l.Held = append(l.Held, 0) // No value can hold this character.
		}
		l.Held = append(l.Held, p.Value...)
	}
	return xmldoc.String(l.HeldSince(start)), nil
}

// ownKey returns a copy of a key. That of a single property shares the memory of its value in an owned list.
func (r *Rule) ownKey(key string, owned property.List) string {
	if len(r.by) == 1 && r.path == nil {
		return owned.Value(r.by[0].ID)
	}
	return strings.Clone(key)
}

func (r *Rule) keyByPath(l *lane.Lane, m *message.Lent) (string, error) {
	value, found, err := r.path.Evaluate(l, m)
	if err != nil || value != "" {
		return value, err
	}
	problem := diag.Errorf("group-key-missing", "the message has no group key: its XPath gives no text")
	if !found {
		problem.Hintf("%s", r.path.Path.ExplainEmpty(m.Document))
	}
	return "", problem
}

// describeKey returns a key as reports show it. One from an XPath may hold any value, and so is masked if any is sensitive.
func (r *Rule) describeKey(key string, agreed property.List, hasSensitive bool) string {
	switch {
	case r.path != nil && hasSensitive:
		return property.Mask
	case len(r.by) == 0:
		return key
	}
	var described, separator string
	for _, d := range r.by {
		if p := agreed.Get(d.ID); p != nil {
			described += separator + d.Label() + " = " + p.Shown()
			separator = ", "
		}
	}
	return described
}
