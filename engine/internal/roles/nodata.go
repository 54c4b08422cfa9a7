package roles

import (
	"fmt"
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// choiceWithoutData returns what to run once someone has filled an input: the map that does best on a generated
// sample, with its source schema, or else the likeliest schema.
func (s *survey) choiceWithoutData(input string) choice {
	var best choice
	maps := s.mapsWithSourceFile()
	for _, m := range maps[:min(len(maps), maxMapTrials)] {
		if candidate := s.choiceOfMap(m); candidate.mapping.fit > best.mapping.fit {
			best = candidate
		}
		if best.mapping.fit == copying {
			break
		}
	}
	best.input = dataFile{path: input}
	readings := s.readings(best.input)
	isXML := false
	if best.mapping.mapFile == nil {
		best.reading = readings[0]
		if !best.reading.hasSchema() && len(s.schemas) > 0 && input == "" {
			best.reading.schemas = []string{s.schemas[0].Path}
		}
		isXML = best.reading.hasSchema() && len(s.flatSchemas("")) == 0 && len(s.schemas) > 0
	} else if source := best.mapping.sources[0].Schema; !source.FlatFile {
		isXML = true
	} else if i := slices.IndexFunc(readings, func(r reading) bool { return slices.Contains(r.schemas, source.Path) }); i >= 0 {
		// This may add a header and a trailer to the map's source schema.
		readings[i].messageType = best.reading.messageType
		best.reading = readings[i]
	}
	if input == "" {
		best.input.path = s.freeInputName(isXML)
	}
	return best
}

// mapsWithSourceFile returns the maps of one message whose source schema is a file of its own.
func (s *survey) mapsWithSourceFile() []*mapFile {
	return slices.DeleteFunc(slices.Clone(s.maps), func(m *mapFile) bool {
		return len(m.sources) != 1 || len(m.targets) == 0 || KindOf(m.sources[0].Schema.Path) != Schema
	})
}

// choiceOfMap tries a map on XML generated from its source schema.
func (s *survey) choiceOfMap(m *mapFile) choice {
	root := m.sources[0]
	c := choice{reading: reading{schemas: []string{root.Schema.Path}, messageType: root.Name.MessageType()}}
	if len(root.Schema.Roots) > 1 {
		c.reading.schemas[0] += "#" + root.Name.Local
	}
	var generated []byte
	if document, err := schema.Generate(&xmldoc.Tree{}, root, schema.GenerateOptions{}); err == nil {
		generated = xmldoc.Append(nil, document)
	}
	if !root.Schema.FlatFile {
		c.trialSample = generated
	}
	c.mapping = s.tryMap(m, sample{name: "sample.xml", data: generated}, reading{messageType: c.reading.messageType})
	c.mapping.resultType = m.targets[0].Name.MessageType()
	return c
}

func (s *survey) freeInputName(isXML bool) string {
	extension := ".txt"
	if isXML {
		extension = ".xml"
	}
	name := "input" + extension
	for n := 2; s.sizes[name] > 0; n++ {
		name = fmt.Sprintf("input-%d%s", n, extension)
	}
	return name
}
