package call

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Transform applies a map to one part for each of its sources, and returns one for each of its targets.
// The slice lasts until the next call.
func (c *Caller) Transform(name string, sources []*message.Part) ([]message.Part, error) {
	mapper, err := c.mappers.get(c, name, func() (*step.Mapper, error) {
		loaded, err := step.LoadMap(c.loader, &stage.Stage{Kind: stage.Map, Label: name}, "map", name)
		if err != nil {
			return nil, err
		}
		return loaded.NewMapper(c.lane), nil
	})
	if err != nil {
		return nil, err
	}
	document, err := sourceOf(mapper, sources)
	if err != nil {
		return nil, err
	}
	c.results = c.results[:0]
	err = mapper.Send(c.lend(document, property.Layers{}), document, c.keepResult)
	return c.results, settle(c.lane, err)
}

func (c *Caller) keepResult(result *message.Lent) error {
	c.results = append(c.results, c.resultMemory.Body(result))
	return nil
}

// SeparateResults keeps those of later calls of Transform from holding on to the memory of earlier ones.
func (c *Caller) SeparateResults() { c.resultMemory.Separate() }

// sourceOf returns the one document that a map reads.
func sourceOf(mapper *step.Mapper, parts []*message.Part) (xmldoc.Node, error) {
	roots := make([]xmldoc.Node, len(parts))
	for i, part := range parts {
		document, err := part.XML()
		if err != nil {
			return document, err
		}
		if roots[i], err = (&message.Lent{Document: document}).Root(); err != nil {
			return document, err
		}
	}
	if mapper.MultiPartIn || len(roots) != 1 {
		return mapper.Join(roots...)
	}
	return roots[0].Parent(), mapper.Check(roots[0], 0)
}

// portMaps are the maps of one direction of a port, bound to the caller's lane.
type portMaps struct {
	*step.ByType
	apply  lane.Handler
	result *message.Owned
	// lack is why some of them did not load.
	lack error
}

// MapByType applies the one of a port's maps that is for a message's type, and promotes from the result.
// It returns the message itself, and no name, if the message has no type or no map is for it.
func (c *Caller) MapByType(names []string, m *message.Owned) (result *message.Owned, mapName string, err error) {
	if len(names) == 0 || m.Context.Value(property.MessageType.ID) == "" {
		return m, "", nil
	}
	document, err := m.Body().XML()
	if err != nil {
		return nil, "", err
	}
	maps := c.mapsNamed(names)
	chosen := maps.For(document)
	if chosen == nil {
		// A map that did not load may be the one for this type.
		return m, "", maps.lack
	}
	if err := settle(c.lane, maps.apply(c.lend(document, property.Layers{Under: m.Context}))); err != nil {
		return nil, "", err
	}
	maps.result.Body().Name = m.Body().Name
	maps.result.Parts = append(maps.result.Parts, m.Parts[1:]...)
	return maps.result, chosen.Name(), nil
}

func (c *Caller) mapsNamed(names []string) *portMaps {
	key := strings.Join(names, "\n")
	if known := c.portMaps[key]; known != nil {
		return known
	}
	byType, err := step.CompileByType(c.loader, &stage.Stage{Kind: stage.Port}, names)
	maps := &portMaps{ByType: byType, lack: c.afterLoading(err)}
	maps.apply = byType.Bind(c.lane, func(result *message.Lent) error {
		maps.result = result.Own()
		return nil
	})
	c.portMaps[key] = maps
	return maps
}
