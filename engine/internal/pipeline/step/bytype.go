package step

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// ByType is the maps of a port. A message takes the one that has its type as the source, or passes unmapped.
type ByType struct {
	stage    *stage.Stage
	bySource map[xmldoc.ID]*Map
	targets  *promote.Types
}

// CompileByType loads the maps of a port. With an error, the result still has those that did load.
func CompileByType(l *load.Loader, at *stage.Stage, names []string) (*ByType, error) {
	b := &ByType{stage: at, bySource: map[xmldoc.ID]*Map{}}
	knownBefore := len(at.Roots)
	first := map[xmldoc.ID]*Map{}
	var problems diag.List
	for _, name := range names {
		problems = append(problems, diag.From(l.Blame(b.add(l, name, first), at.Key("maps")))...)
	}
	var err error
	if b.targets, err = promote.Compile(l.Catalog, at.Roots[knownBefore:], false); err != nil {
		clear(b.bySource)
	}
	return b, append(problems, diag.From(err)...).Err()
}

// add loads one map. first has the map that came first for each type, even if a second has ruled it out.
func (b *ByType) add(l *load.Loader, name string, first map[xmldoc.ID]*Map) error {
	m, err := LoadMap(l, b.stage, "maps", name)
	if err != nil {
		return err
	}
	if len(m.Sources) != 1 || m.MultiPartOut {
		return load.Invalid("a port chooses its map by the source schema, so %s must have one source and one target", m.name).
			Hintf("apply it in a step instead")
	}
	source := m.Sources[0].Name
	if other := first[source.ID]; other != nil {
		// Neither is applied, since nothing says which was meant.
		delete(b.bySource, source.ID)
		return load.Invalid("%s and %s both map %s, and a port has one map for each type", other.name, m.name, source.MessageType())
	}
	first[source.ID] = m
	b.bySource[source.ID] = m
	return nil
}

// For returns the map for a document, or nil.
func (b *ByType) For(document xmldoc.Node) *Map {
	root := document.FirstElement()
	if !root.Valid() {
		return nil
	}
	return b.bySource[root.Name().ID]
}

// Bind implements Action.
func (b *ByType) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	if len(b.bySource) == 0 {
		return next
	}
	promoter := b.targets.Bind(l)
	promoteResult := func(m *message.Lent) error {
		if err := promoter.Promote(m, property.FromMap); err != nil {
			return l.Fail(b.stage, m, err)
		}
		return next(m)
	}
	mappers := map[*Map]*Mapper{}
	return func(m *message.Lent) error {
		chosen := b.For(m.Document)
		if chosen == nil {
			return next(m)
		}
		if mappers[chosen] == nil {
			mappers[chosen] = chosen.NewMapper(l)
		}
		return mappers[chosen].Send(m, m.Document, promoteResult)
	}
}

// Name returns that of the map's file.
func (m *Map) Name() string { return m.name }
