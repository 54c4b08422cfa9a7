package application

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/workspace"
)

// Input is one thing that happens to an application: an interchange arrives or, if there is no Reader, time passes.
type Input struct {
	// Port is a receive location, or a receive port that has only one. It may be empty if the application has only one.
	Port string
	// Name is what diagnostics call the interchange, and its FILE.ReceivedFileName.
	Name   string
	Reader io.Reader
	// Properties are promoted as if by the adapter. Their keys are .NET names, such as BTS.Operation.
	Properties map[string]string
	Wait       time.Duration
}

// Arrival is an input whose names have been resolved.
type Arrival struct {
	at      entrance
	name    string
	context property.List
	// open is nil for a wait.
	open func() (io.ReadCloser, error)
	wait time.Duration
	// size is 0 unless it is known, and viewed nil unless the file system is a Viewer.
	size   int64
	viewed []byte
}

// Arrivals checks some inputs or, given none, those of the configuration.
func (p *Plan) Arrivals(inputs ...Input) ([]Arrival, error) {
	if len(inputs) == 0 {
		return p.configuredArrivals()
	}
	arrivals := make([]Arrival, len(inputs))
	for i, input := range inputs {
		if input.Reader == nil {
			arrivals[i].wait = max(input.Wait, 0)
			continue
		}
		var err error
		if arrivals[i], err = p.arrivalAt(input.Port, input.Name, input.Properties); err != nil {
			return nil, err
		}
		arrivals[i].open = func() (io.ReadCloser, error) { return io.NopCloser(input.Reader), nil }
		arrivals[i].size = receive.SizeOf(input.Reader)
	}
	return arrivals, nil
}

func (p *Plan) configuredArrivals() ([]Arrival, error) {
	if len(p.config.Inputs) == 0 {
		return nil, p.config.Blame(load.Invalid("the application has no inputs").Hintf("add inputs: [{port: NAME, file: FILE}]"), "application")
	}
	var arrivals []Arrival
	var problems diag.List
	for i, given := range p.config.Inputs {
		arrival, err := p.configuredArrival(given)
		arrivals = append(arrivals, arrival)
		problems = append(problems, diag.From(p.config.Blame(err, fmt.Sprintf("inputs[%d]", i)))...)
	}
	return arrivals, problems.Err()
}

func (p *Plan) configuredArrival(given workspace.Arrival) (a Arrival, err error) {
	if (given.Wait == "") == (given.File == "") || given.Wait != "" && (given.Port != "" || given.Properties != nil) {
		return a, load.Invalid("an input is either a file at a port, or a wait").Hintf("write {port: NAME, file: FILE} or {wait: 5m}")
	}
	if given.Wait != "" {
		a.wait, err = parseWait(given.Wait)
		return a, err
	}
	file := p.path(given.File)
	if a, err = p.arrivalAt(given.Port, file, given.Properties); err != nil {
		return a, err
	}
	info, err := fs.Stat(p.options.FS, file)
	if err != nil || info.IsDir() {
		// This says why, and suggests a neighbour.
		_, err := p.options.Files.Read(file)
		return a, err
	}
	a.size = info.Size()
	if viewer, isViewer := p.options.FS.(Viewer); isViewer {
		a.viewed = viewer.View(file)
	}
	a.open = func() (io.ReadCloser, error) { return p.options.FS.Open(file) }
	return a, nil
}

func (p *Plan) path(name string) string { return workspace.Resolve(p.config.Path, name) }

func (p *Plan) arrivalAt(port, name string, properties map[string]string) (a Arrival, err error) {
	a.name = name
	if a.at, err = p.entrance(port); err != nil {
		return a, err
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		definition := p.propertyNamed(key)
		if definition == nil {
			_, err := p.Catalogue.Property(key)
			return a, err
		}
		a.context.Set(property.Property{Definition: definition, Value: properties[key], Origin: property.FromSet, Promoted: true})
	}
	return a, nil
}

// Viewer is a file system that lets a run look at an input where it lies.
type Viewer interface {
	View(name string) []byte
}

// maxInput is the size of the largest interchange.
const maxInput = 256 << 20

// read returns the interchange, which an application holds whole, since a failure may have to route all of it.
func (a *Arrival) read() (data []byte, err error) {
	if data = a.viewed; data == nil {
		data, err = a.load()
	}
	if len(data) > maxInput {
		return nil, diag.Errorf("application-limit", "%s is larger than %d MB, the limit for an input of an application", a.name, maxInput>>20).
			Hintf("split it, or read it with a plain workspace, which streams")
	}
	return data, err
}

func (a *Arrival) load() ([]byte, error) {
	file, err := a.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	data := bytes.NewBuffer(memory.Make[byte](int(min(a.size, maxInput+1)) + bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, maxInput+1))
	return data.Bytes(), err
}

var leadingDays = regexp.MustCompile(`^([0-9]{1,4})d`)

// parseWait reads a duration as Go writes it, which may start with days.
func parseWait(text string) (time.Duration, error) {
	rest := strings.ReplaceAll(text, " ", "")
	var days int
	if found := leadingDays.FindStringSubmatch(rest); found != nil {
		days, _ = strconv.Atoi(found[1]) // It is digits.
		rest = "0s" + rest[len(found[0]):]
	}
	const longest = 100 * 365 * 24 * time.Hour
	wait, err := time.ParseDuration(rest)
	if err != nil || wait < 0 || wait > longest {
		return 0, load.Invalid("%q is not a length of time", text).Hintf("write it as 90s, 5m, 2h or 1d12h")
	}
	return time.Duration(days)*24*time.Hour + wait, nil
}
