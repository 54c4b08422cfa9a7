package roles

import (
	"cmp"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// fewSchemas is the most schemas among which any one was probably put there for the input.
const fewSchemas = 3

// reading is one way to read an input, and how well it did.
type reading struct {
	pipeline, header, trailer, xpath string
	schemas                          []string

	// reach is the share of the sample that was read before the first error, or -1 if the schemas do not load.
	reach float64
	// failure is that error.
	failure *diag.Diagnostic
	// messageType is that of the first message, or "" if it is unknown.
	messageType string
	// fields counts the first message's nodes: of two schemas that both fit, the finer is the better.
	fields       int
	plausibility int
}

func (r reading) receive() workspace.Receive {
	return workspace.Receive{Pipeline: r.pipeline, Header: r.header, Schema: r.schemas, Trailer: r.trailer, XPath: r.xpath}
}

func (r reading) hasSchema() bool { return len(r.schemas) > 0 || r.pipeline != "" }

// plausibility is how well the names of a reading's files agree with their roles, from 0 to 3.
// A pipeline states the roles, and a header called so is next best. A schema in the wrong role is worst.
func (s *survey) plausibility(r reading) int {
	switch {
	case r.pipeline != "":
		return 3
	case len(r.schemas) == 1 && (s.looksLikeHeader(r.schemas[0]) || s.looksLikeTrailer(r.schemas[0])):
		return 0
	case s.looksLikeHeader(r.header):
		return 2
	case r.header != "":
		return 0
	}
	return 1
}

// nameLikeness is how alike the paths of the header and the body are.
func (r reading) nameLikeness() int {
	if r.header == "" {
		return 0
	}
	return sharedStart(r.header, r.schemas[0])
}

// compareReadings puts the better of two readings first.
func compareReadings(a, b reading) int {
	return cmp.Or(
		cmp.Compare(b.reach, a.reach),
		cmp.Compare(b.plausibility, a.plausibility),
		cmp.Compare(b.fields, a.fields),
		cmp.Compare(b.nameLikeness(), a.nameLikeness()))
}

// measure tries a reading on a sample, and returns it with its results. Anything reads an empty sample.
func (s *survey) measure(r reading, input sample) reading {
	r.reach = 1
	r.plausibility = s.plausibility(r)
	if len(input.data) == 0 {
		return r
	}
	t := s.try(workspace.Config{Receive: r.receive()}, input)
	r.failure = t.failure
	r.messageType = t.first[0].messageType
	r.fields = min(t.first[0].nodes, maxValues)
	if !t.loaded {
		r.reach = -1
	} else if t.failure != nil {
		r.reach = float64(t.failure.Offset) / float64(len(input.data)+1)
	}
	return r
}

// readings returns at least one way to read a file, the best first.
func (s *survey) readings(file dataFile) []reading {
	s.trials = 0
	start := s.sampleOf(file.path, readingTrialSize)
	if file.isXML {
		// A document shows what is wrong with it only at its end, and is tried in few ways.
		start = s.sampleOf(file.path, mapTrialSize)
	}
	flat := s.flatSchemas(file.path)
	var readings []reading
	if file.isXML || len(flat) == 0 {
		readings = []reading{s.xmlReading(file, start)}
	} else {
		readings = s.flatReadings(start, flat)
	}
	readings = append(readings, s.pipelineReadings(start)...)
	slices.SortStableFunc(readings, compareReadings)

	best := &readings[0]
	if len(s.broken) > 0 && len(s.schemas) <= fewSchemas && (best.messageType == "" || !best.hasSchema()) {
		// The schema that does not load is probably the one that was meant, and its error is what the user needs.
		meant := slices.Min(slices.Collect(maps.Keys(s.broken)))
		return append([]reading{{schemas: []string{meant}, failure: firstError(s.broken[meant])}}, readings...)
	}
	// A trailer may lie beyond the sample, so it is sought at the file's end.
	if best.pipeline == "" && best.trailer == "" && len(best.schemas) == 1 && len(flat) > 0 && !file.isXML {
		best.trailer = s.trailer(*best, file.path, flat)
	}
	return readings
}

// pipelineReadings returns the receive pipelines that read a message of the sample.
func (s *survey) pipelineReadings(input sample) []reading {
	var readings []reading
	for _, name := range nearestFirst(s.filled(Pipeline), func(name string) string { return name }, input.name) {
		if s.trials >= maxTrials {
			break
		}
		r := reading{pipeline: name}
		// One that names no schema takes anything, and so shows nothing about the input.
		if plan, err := s.compile(workspace.Config{Receive: r.receive()}); err != nil || len(plan.Graph()[0].Roots) == 0 {
			continue
		}
		r = s.measure(r, input)
		if r.messageType != "" || len(input.data) == 0 {
			readings = append(readings, r)
		}
	}
	return readings
}

// multiPartType is that of the one document in which Visual Studio's Test Map wraps a map's several inputs.
const multiPartType = artefact.AggregateNamespace + "#Root"

func (s *survey) xmlReading(file dataFile, start sample) reading {
	if file.root != nil && file.root.MessageType() == multiPartType {
		// A multi-part map takes consecutive messages, so the parts are unwrapped.
		return s.measure(reading{xpath: "/*/*/*"}, start)
	}
	r := s.measure(reading{schemas: s.xmlSchemas(file)}, start)
	if r.messageType == "" && r.failure == nil && file.root != nil {
		// The document is longer than the sample.
		r.messageType = file.root.MessageType()
	}
	return r
}

// describing returns the schemas that have a root of the name of a file's: those of its namespace if there are any,
// the nearest first. One of another namespace is still likely to be the one that was meant, and the run then
// says what is wrong.
func (s *survey) describing(file dataFile) []*schema.Schema {
	if file.root == nil {
		return nil
	}
	var exact, near []*schema.Schema
	for _, loaded := range nearestFirst(s.schemas, schemaPath, file.path) {
		if describes(loaded, file.root.MessageType()) {
			exact = append(exact, loaded)
		} else if slices.ContainsFunc(loaded.Roots, func(root *schema.Element) bool { return root.Name.Local == file.root.Local }) {
			near = append(near, loaded)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return near
}

// xmlSchemas returns an input's own schema. An envelope also gets those of its neighbours that add a type.
func (s *survey) xmlSchemas(file dataFile) []string {
	own := s.describing(file)
	if len(own) == 0 && len(s.schemas) == 1 {
		own = s.schemas
	}
	if len(own) == 0 || own[0].FlatFile {
		// A flat-file schema would read the input as a flat file.
		return nil
	}
	if !own[0].Envelope {
		return []string{own[0].Path}
	}
	const neighbours = 20
	nearest := nearestFirst(s.schemas, schemaPath, own[0].Path)
	var paths, types []string
	for _, loaded := range nearest[:min(len(nearest), neighbours)] {
		repeatsType := slices.ContainsFunc(types, func(known string) bool { return describes(loaded, known) })
		if !loaded.FlatFile && !repeatsType {
			paths = append(paths, loaded.Path)
			types = append(types, typesOf(loaded.Roots)...)
		}
	}
	return paths
}
