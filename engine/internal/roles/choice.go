package roles

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/workspace"
)

// choice is an input, a way to read it and perhaps a map to apply.
type choice struct {
	input   dataFile
	reading reading
	mapping mapping
	// isOutput says that a map writes messages like the input's, and none takes them.
	isOutput bool
	// isValid says that the input passes its schema. Of an input and an output with one root, often only the input does.
	isValid bool
	// trialSample is a generated stand-in for an input that is still to be filled, or nil.
	trialSample []byte
}

// isWhole reports whether all that was tried of the input was read, by a schema or for a map.
func (c choice) isWhole() bool {
	return c.reading.reach == 1 && (c.reading.hasSchema() || c.mapping.fit > unfit)
}

// isRead reports whether a schema read some of the input. Any file starts as a record without a tag may,
// so that alone counts only if the file's name agrees.
func (c choice) isRead() bool {
	isOwn := c.reading.messageType != "" || !c.input.isXML && looksLikeFlatFile(c.input.path)
	return c.reading.reach > 0 && c.reading.hasSchema() && isOwn
}

// merits lists what speaks for a choice, the weightiest first.
func (c choice) merits() []bool {
	return []bool{
		c.isWhole() && c.mapping.fit >= running,
		c.mapping.fit > unfit,
		c.isWhole(),
		c.isRead(),
		!c.isOutput,
		c.mapping.fit == copying,
		!looksLikeOutput(c.input.path),
		c.isValid,
	}
}

func (c choice) isBetterThan(other choice) bool {
	others := other.merits()
	for i, merit := range c.merits() {
		if merit != others[i] {
			return merit
		}
	}
	return false
}

// isFlawless reports whether no other choice could be better.
func (s *survey) isFlawless(c choice) bool {
	return c.isWhole() && c.isValid && (c.mapping.fit == copying || len(s.maps) == 0)
}

// The most files of each format that are tried as the input. A source tree has many text files that are no input,
// and they must not crowd out the XML.
const (
	maxFlatInputs = 8
	maxXMLInputs  = 12
)

// likelyInputs returns the data files that are worth a trial, the likeliest first. A flat file comes before XML,
// which is often the same data after parsing, and a large file before a small one.
func (s *survey) likelyInputs(files []dataFile) []dataFile {
	hasFlatSchema := len(s.flatSchemas("")) > 0
	// Only the order of the odds matters. They are two apart, so that a name like an output's breaks ties and no more.
	odds := map[string]int{}
	for _, file := range files {
		switch {
		case file.root != nil && s.isTaken(file.root.MessageType()):
			odds[file.path] = 6
		case len(s.describing(file)) > 0:
			odds[file.path] = 4
		case file.isXML || looksLikeProse(file.path):
			odds[file.path] = 0
		case hasFlatSchema && looksLikeFlatFile(file.path):
			odds[file.path] = 8
		case hasFlatSchema || looksLikeFlatFile(file.path):
			odds[file.path] = 2
		}
		if looksLikeOutput(file.path) {
			odds[file.path]--
		}
	}
	sorted := slices.Clone(files)
	slices.SortStableFunc(sorted, func(a, b dataFile) int {
		return cmp.Or(cmp.Compare(odds[b.path], odds[a.path]), cmp.Compare(b.size, a.size))
	})
	var likely []dataFile
	room := map[bool]int{false: maxFlatInputs, true: maxXMLInputs}
	for _, file := range sorted {
		if room[file.isXML] > 0 {
			room[file.isXML]--
			likely = append(likely, file)
		}
	}
	return likely
}

func (s *survey) isTaken(messageType string) bool {
	return slices.ContainsFunc(s.maps, func(m *mapFile) bool { return m.takes(messageType) })
}

// writerOf returns a map that writes messages of a type which no map takes, or nil.
func (s *survey) writerOf(messageType string) *mapFile {
	index := slices.IndexFunc(s.maps, func(m *mapFile) bool { return m.writes(messageType) })
	if index < 0 || s.isTaken(messageType) {
		return nil
	}
	return s.maps[index]
}

// choiceFor finds the best way to take a file as the input. Where several schemas read it equally far,
// the one that a map was drawn for is the one that was meant.
func (s *survey) choiceFor(file dataFile) choice {
	readings := s.readings(file)
	best := choice{input: file, reading: readings[0]}
	var triedTypes []string
	for _, r := range readings {
		if r.reach < readings[0].reach || slices.Contains(triedTypes, r.messageType) {
			continue
		}
		triedTypes = append(triedTypes, r.messageType)
		if tried := s.bestMapping(file.path, r); tried.fit > best.mapping.fit {
			best.reading = r
			best.mapping = tried
		}
	}
	if file.isXML {
		best.preferSourceSchema()
	}
	best.isOutput = s.writerOf(best.reading.messageType) != nil
	validated := workspace.Config{Receive: best.reading.receive()}
	validated.Receive.Validate = best.reading.hasSchema()
	best.isValid = !file.isXML || s.try(validated, s.sampleOf(file.path, mapTrialSize)).failure == nil
	return best
}

// preferSourceSchema reads XML with the map's own source schema, as several projects may each have a copy.
func (c *choice) preferSourceSchema() {
	if c.mapping.fit == unfit || len(c.mapping.sources) != 1 || len(c.reading.schemas) != 1 {
		return
	}
	if source := c.mapping.sources[0].Schema; KindOf(source.Path) == Schema && !source.FlatFile {
		c.reading.schemas = []string{source.Path}
	}
}
