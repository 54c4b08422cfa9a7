// Package roles works out what each of a heap of files is for, and writes the debatch.yaml that says so.
//
// Names only break ties. The rest is settled by trial:
//
//  1. A survey loads every schema and map, and reads the root element of every XML file.
//  2. The likeliest data files are each read in every plausible way. The schemas that get furthest were meant.
//  3. The maps that were drawn for those messages are run on them.
//  4. The input whose map runs is chosen. A file that a map writes is no input, so if there is no other,
//     the workspace gets the map and an input that is still to be filled.
//
// A reading is one way to read an input, and a mapping is how a map did on it. A choice is an input with both.
//
// Files with an orchestration, or with bindings that route messages, become an application instead: see application.go.
//
// Whatever the chosen configuration does not read is left out, with the reason.
package roles

import (
	"io/fs"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/workspace"
)

// Derived is a workspace that was worked out from loose files.
type Derived struct {
	// Text is its debatch.yaml, and Config the same as values.
	Text   []byte
	Config workspace.Config
	// LacksInput says that no file serves as the input: the one that Config names is absent or empty.
	LacksInput bool
	// Problem is the first error that the workspace gives on the start of its input, or "".
	Problem string
	// Used lists the files that the workspace reads, and LeftOut all the others. Both are in order of name.
	Used    []string
	LeftOut []LeftOut
	// SampleFrom has the schemas from which a lacking input can be generated.
	SampleFrom workspace.Receive
	// Needs are what an application's workspace has still to say. Text has each as a comment.
	Needs []inventory.Need
	// Replaced has the text that some of Used must have in the workspace: binding files and source without their credentials.
	Replaced map[string][]byte
}

// Options settle what Derive would otherwise choose.
type Options struct {
	Input string
	Plain bool
}

// Derive works out a workspace from all the files in fsys.
func Derive(fsys fs.FS, o Options) (Derived, error) {
	s, err := newSurvey(fsys)
	if err != nil {
		return Derived{}, err
	}
	if !o.Plain {
		if a := s.findApplication(); a != nil {
			return a.derive(o.Input)
		}
	}
	s.loadMaps()
	d := &decision{survey: s, data: map[string]dataFile{}, tried: map[string]choice{}}
	d.choose(o.Input)
	derived := Derived{Config: d.config(), LacksInput: d.chosen.input.size == 0}
	derived.SampleFrom = derived.Config.Receive
	derived.Problem = d.problem(derived.Config)
	derived.Used = d.used(derived.Config)
	derived.Replaced = s.withoutSecrets(derived.Used)
	derived.LeftOut = d.leftOut(derived.Used, d.reason)
	derived.Text, err = configFile(derived.Config)
	return derived, err
}

// decision is the chosen input and map, with what was learnt about the other data files.
type decision struct {
	*survey
	chosen choice
	data   map[string]dataFile
	tried  map[string]choice
}

// choose settles the input, unless one is given, and with it the reading and the map.
func (d *decision) choose(input string) {
	var files []dataFile
	for _, name := range d.filled(Data) {
		d.data[name] = d.examine(name)
		if !d.data[name].isToolFile() {
			files = append(files, d.data[name])
		}
	}
	if len(d.names) > 1 && len(d.flatSchemas("")) == 0 && len(d.broken) == 0 {
		// Only a flat-file schema could read such a file, so it is a picture, a cache or the like.
		files = slices.DeleteFunc(files, func(file dataFile) bool { return file.isBinary })
	}
	switch {
	case d.sizes[input] > 0:
		d.chosen = d.choiceFor(d.examine(input))
	case input != "" || len(files) == 0:
		d.chosen = d.choiceWithoutData(input)
	default:
		d.chooseAmong(files)
	}
	if d.chosen.mapping.fit == unfit && len(d.maps) == 1 && d.isWorthKeeping(d.maps[0]) {
		// Its result still decides the port.
		tried := d.tryMap(d.maps[0], d.sampleOf(d.chosen.input.path, mapTrialSize), d.chosen.reading)
		d.chosen.mapping = mapping{mapFile: d.maps[0], resultType: tried.resultType}
	}
}

// chooseAmong takes the best of the likely inputs. It takes none if that one is only a map's output,
// or has nothing to do with the schemas.
func (d *decision) chooseAmong(files []dataFile) {
	for i, file := range d.likelyInputs(files) {
		candidate := d.choiceFor(file)
		d.tried[file.path] = candidate
		if i == 0 || candidate.isBetterThan(d.chosen) {
			d.chosen = candidate
		}
		if d.isFlawless(d.chosen) {
			break
		}
	}
	if d.chosen.mapping.fit > unfit {
		return
	}
	canGenerateInput := len(d.mapsWithSourceFile()) > 0
	isStray := !d.chosen.isRead() && !d.wasMeant(files) && len(d.schemas) > 0
	if d.chosen.isOutput && canGenerateInput || isStray {
		d.chosen = d.choiceWithoutData("")
	}
}

// wasMeant reports whether the data is one file that was put beside a few schemas as their input.
// It is then the input even if they cannot read it, as its error is what the user needs.
func (d *decision) wasMeant(files []dataFile) bool {
	if len(files) > 1 || len(d.schemas) > fewSchemas && len(d.describing(files[0])) == 0 {
		return false
	}
	if files[0].isXML {
		return hints(files[0].path, ".xml", ".txt")
	}
	return !looksLikeProse(files[0].path)
}

// isWorthKeeping reports whether a lone map should stay although it did not take the input. It stays unless it is
// plainly for something else, because the run then shows what is wrong with the map or the input.
func (d *decision) isWorthKeeping(m *mapFile) bool {
	return len(m.sources) == 0 || !d.chosen.isWhole() && len(m.sources) == 1
}

func (d *decision) config() workspace.Config {
	c := d.chosen
	config := workspace.Config{Path: workspace.FileName, Input: c.input.path, Receive: c.reading.receive()}
	if c.mapping.mapFile == nil {
		return config
	}
	config.Steps = []workspace.Step{{Map: c.mapping.path}}
	port := d.flatPort(config.Receive, c.mapping.resultType, c.mapping.path)
	if len(port.Schema) > 0 {
		port.Name = "output"
		port.Batch = true
		config.Send = []workspace.Port{port}
		config.Receive.PreserveHeader = port.Header != "" && port.Header == config.Receive.Header
	}
	return config
}

// problem returns the first error that a configuration gives on the start of its input, or "".
func (d *decision) problem(config workspace.Config) string {
	input := d.sampleOf(config.Input, mapTrialSize)
	if d.chosen.trialSample != nil {
		input.data = d.chosen.trialSample
	}
	t := d.try(config, input)
	if t.failure == nil || t.loaded && len(input.data) == 0 {
		return ""
	}
	return headline(t.failure)
}

// used loads a configuration afresh, to see which files it reads. One that does not load needs those that it got as far as.
func (d *decision) used(config workspace.Config) []string {
	files := artefact.NewFiles(d.fsys)
	_, _ = pipeline.Compile(config, pipeline.Options{Files: files})
	read := append(files.Used(), config.Input)
	return slices.DeleteFunc(slices.Clone(d.names), func(name string) bool { return !slices.Contains(read, name) })
}
