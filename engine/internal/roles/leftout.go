package roles

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/workspace"
)

// LeftOut is a file that a derived workspace does not read.
type LeftOut struct {
	// Path ends in a slash for a whole folder of clutter.
	Path string `json:"path"`
	Kind Kind   `json:"-"`
	// Reason is a clause that can follow the path and a colon.
	Reason string `json:"reason"`
}

func (s *survey) leftOut(used []string, reason func(name string) string) []LeftOut {
	var list []LeftOut
	for _, name := range s.names {
		if strings.HasSuffix(name, "/") {
			list = append(list, LeftOut{Path: name, Kind: Clutter, Reason: "the folder is hidden, or holds a build's output"})
		} else if !slices.Contains(used, name) {
			list = append(list, LeftOut{Path: name, Kind: KindOf(name), Reason: reason(name)})
		}
	}
	return list
}

func (d *decision) reason(name string) string {
	switch kind := KindOf(name); {
	case kind == Clutter:
		return "it is no data, schema, map or pipeline"
	case artefact.HasExtension(name, ".odx"):
		return "it is an orchestration, and the workspace is no application"
	case artefact.HasExtension(name, ".cs", ".csproj", ".sln") && kind == Support:
		return "it is no data, schema, map or pipeline"
	case kind == Support:
		return "nothing that was chosen refers to it"
	case kind == Config:
		return "it configures another workspace"
	case d.sizes[name] == 0:
		return "it is empty"
	case kind == Schema && d.broken[name] != nil:
		return "it does not load: " + headline(firstError(d.broken[name]))
	case kind == Schema:
		return d.schemaReason(name)
	case kind == Map:
		return d.mapReason(name)
	case kind == Pipeline:
		return d.pipelineReason(name)
	}
	return d.dataReason(d.data[name])
}

// headline gives an error's cause and the line that it is on.
func headline(d *diag.Diagnostic) string {
	if d.Line == 0 {
		return d.Message
	}
	return fmt.Sprintf("%s (%s, line %d)", d.Message, path.Base(d.File), d.Line)
}

func (d *decision) schemaReason(name string) string {
	chosen := d.chosen
	if len(chosen.reading.schemas) > 0 && !chosen.input.isXML {
		instead := chosen.reading
		instead.schemas = []string{name}
		instead = d.measure(instead, d.sampleOf(chosen.input.path, readingTrialSize))
		if instead.failure == nil && instead.fields > 0 {
			return "it reads the input too, and can replace " + path.Base(chosen.reading.schemas[0])
		}
	}
	return "it describes neither the input nor a result"
}

func (d *decision) mapReason(name string) string {
	index := slices.IndexFunc(d.maps, func(m *mapFile) bool { return m.path == name })
	if index < 0 && isBuiltFromAny(name, d.maps) {
		return "it is what BizTalk built from " + path.Base(name[:len(name)-len(".cs")])
	}
	if index < 0 {
		return "it is a part of a map that was left out"
	}
	m, chosen := d.maps[index], d.chosen
	takes := strings.Join(typesOf(m.sources), " and ")
	switch {
	case m.failure != nil:
		return "it does not load: " + headline(m.failure)
	case len(m.sources) > 1:
		return "it needs an input that holds its parts one after another: " + takes
	case m.takes(chosen.reading.messageType) && chosen.mapping.mapFile != nil:
		return "it takes the input too, and can replace " + path.Base(chosen.mapping.path)
	case m.takes(chosen.mapping.resultType):
		return "it takes the result of " + path.Base(chosen.mapping.path) + ", and can be a further step"
	case m.isStylesheet() && chosen.mapping.mapFile != nil:
		return path.Base(chosen.mapping.path) + " was chosen as the map"
	case m.isStylesheet():
		return "it does not name the input's root element, or gives no result for it"
	case chosen.reading.messageType == "" || chosen.input.size == 0:
		return "it takes " + takes + ", which no data file holds"
	}
	return "it takes " + takes + ", but the input holds " + chosen.reading.messageType
}

func (d *decision) pipelineReason(name string) string {
	btp, err := components.Read(d.files, name)
	if err == nil && btp.IsSend {
		return "it is a send pipeline, which a port can name"
	}
	plan, err := d.compile(workspace.Config{Receive: workspace.Receive{Pipeline: name}})
	switch {
	case err != nil:
		return "it does not load: " + headline(firstError(err))
	case len(plan.Graph()[0].Roots) == 0:
		return "it names no schema"
	case d.chosen.reading.pipeline != "":
		return path.Base(d.chosen.reading.pipeline) + " was chosen as the pipeline"
	}
	return "it does not read the input, or not as messages that the map takes"
}

func (d *decision) dataReason(file dataFile) string {
	tried, wasTried := d.tried[file.path]
	messageType := tried.reading.messageType
	if messageType == "" && file.root != nil {
		messageType = file.root.MessageType()
	}
	chosen := d.chosen.mapping
	writer := d.writerOf(messageType)
	if chosen.mapFile != nil && chosen.writes(messageType) {
		writer = chosen.mapFile
	}
	switch {
	case file.isToolFile():
		return "it belongs to BizTalk's or Visual Studio's tools"
	case writer != nil:
		return "it looks like an output of " + path.Base(writer.path)
	case file.root != nil && len(d.describing(file)) == 0 && !d.isTaken(messageType) && messageType != multiPartType:
		return "no schema or map is for its root element, " + messageType
	case wasTried && tried.reading.failure != nil:
		return "it cannot be read: " + headline(tried.reading.failure)
	case wasTried && tried.mapping.problem != nil:
		return path.Base(tried.mapping.path) + " cannot run on it: " + headline(tried.mapping.problem)
	case messageType != "" && chosen.mapFile != nil && !chosen.isStylesheet() && !chosen.takes(messageType):
		return "it holds " + messageType + ", which " + path.Base(chosen.path) + " does not take"
	case d.chosen.input.size == 0 || file.isBinary && !wasTried:
		return "no schema or map is for it"
	}
	return "a workspace has one input, and " + path.Base(d.chosen.input.path) + " was chosen"
}
