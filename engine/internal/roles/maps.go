package roles

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// mapFile is a .btm or a stylesheet.
type mapFile struct {
	path string
	// failure is why it does not load even with stand-ins, or nil.
	failure *diag.Diagnostic
	// sources and targets hold the root of each part. A stylesheet does not say.
	sources, targets []*schema.Element
}

func mapPath(m *mapFile) string { return m.path }

func (m *mapFile) isStylesheet() bool { return !strings.HasSuffix(strings.ToLower(m.path), ".btm") }

// takes reports whether the map was drawn for messages of a type.
func (m *mapFile) takes(messageType string) bool {
	return slices.Contains(typesOf(m.sources), messageType)
}

// writes reports whether the map makes messages of a type from those of another.
func (m *mapFile) writes(messageType string) bool {
	return slices.Contains(typesOf(m.targets), messageType) && !m.takes(messageType)
}

// loadMaps learns what each map takes and writes. A stylesheet that a .btm or another stylesheet reads is
// a part of that one, and no map by itself.
func (s *survey) loadMaps() {
	// A map that needs stand-ins still says what it takes.
	anyStandIn := func(string) btm.StandIn { return func([]string) (string, error) { return "", nil } }
	var drawn, stylesheets []*mapFile
	for _, name := range s.filled(Map) {
		if m := (&mapFile{path: name}); m.isStylesheet() {
			stylesheets = append(stylesheets, m)
		} else {
			drawn = append(drawn, m)
		}
	}
	load := func(m *mapFile) {
		s.maps = append(s.maps, m)
		loaded, err := btm.Load(m.path, btm.Options{Files: s.files, Schemas: s.loader, StandIn: anyStandIn})
		if err != nil {
			m.failure = firstError(err)
			return
		}
		m.sources = loaded.Sources
		m.targets = loaded.Targets
	}
	for _, m := range drawn {
		load(m)
	}
	for _, m := range stylesheets {
		if !slices.Contains(s.files.Used(), m.path) && !isBuiltFromAny(m.path, drawn) {
			load(m)
		}
	}
}

// isBuiltFromAny reports whether a file is the .btm.cs of one of some maps.
func isBuiltFromAny(name string, drawn []*mapFile) bool {
	return slices.ContainsFunc(drawn, func(m *mapFile) bool { return strings.EqualFold(m.path+".cs", name) })
}

// fit is how well a map suits an input, from worst to best.
type fit int

const (
	unfit fit = iota
	// failing means that the map was drawn for the input's messages, but gives an error.
	failing
	// running means that it gives none.
	running
	// copying means that a value of the input reached the result, too.
	copying
)

// mapping is a map as it did on an input.
type mapping struct {
	*mapFile
	fit fit
	// problem is the error of a failing map.
	problem *diag.Diagnostic
	// resultType is that of its first result, or "".
	resultType string
}

// maxMapTrials is the most maps that are tried on one input.
const maxMapTrials = 24

// bestMapping tries the maps that may take an input's messages, the nearest first, and returns the one that fits best.
func (s *survey) bestMapping(input string, r reading) mapping {
	// Maps that name the type come before stylesheets, which show only by running whether they fit.
	var candidates []*mapFile
	nearest := nearestFirst(s.maps, mapPath, input)
	for _, m := range nearest {
		if m.takes(r.messageType) {
			candidates = append(candidates, m)
		}
	}
	for _, m := range nearest {
		if m.isStylesheet() && m.failure == nil && r.messageType != "" {
			candidates = append(candidates, m)
		}
	}
	var best mapping
	for _, m := range candidates[:min(len(candidates), maxMapTrials)] {
		if tried := s.tryMap(m, s.sampleOf(input, mapTrialSize), r); tried.fit > best.fit {
			best = tried
		}
		if best.fit == copying {
			break
		}
	}
	return best
}

func (s *survey) tryMap(m *mapFile, input sample, r reading) mapping {
	const mapStage = 1
	config := workspace.Config{Receive: r.receive(), Steps: []workspace.Step{{Map: m.path}}}
	t := s.try(config, input)
	result, hasResult := t.first[mapStage]
	tried := mapping{mapFile: m, resultType: result.messageType}
	switch {
	case m.isStylesheet() && (!hasResult || !s.isMeantFor(m, r.messageType)):
		tried.fit = unfit
	case !hasResult && len(m.sources) > 1 && r.xpath == "":
		// The input probably lacks the other parts.
		tried.fit = unfit
	case !hasResult && t.failure != nil:
		tried.fit = failing
		tried.problem = t.failure
	case sharesValue(t.first[0], result):
		tried.fit = copying
	default:
		tried.fit = running
	}
	return tried
}

// isMeantFor reports whether a stylesheet names a message type's namespace and root. Any stylesheet runs on any
// document, so a result alone shows little.
func (s *survey) isMeantFor(stylesheet *mapFile, messageType string) bool {
	data, err := s.files.Read(stylesheet.path)
	if err != nil {
		return false
	}
	text := textOf(data)
	cut := strings.LastIndexByte(messageType, '#')
	return strings.Contains(text, messageType[:max(cut, 0)]) && strings.Contains(text, messageType[cut+1:])
}

func sharesValue(source, result outline) bool {
	written := strings.Join(result.values, "\n")
	return slices.ContainsFunc(source.values, func(value string) bool { return strings.Contains(written, value) })
}
