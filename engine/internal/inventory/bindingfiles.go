package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/host"
)

// bindingFile is a binding file, measured against a source tree.
type bindingFile struct {
	path string
	*bindings.Bindings
	// found and missing count the orchestrations, maps and custom pipelines that it names, by whether the tree has them.
	found, missing int
	// defines has its ports, groups and bound orchestrations, and refers the ports that those use.
	defines, refers []string
	// routes says that it ties something together: a filter, a map or an orchestration's port.
	routes bool
}

// ChooseBindings picks, of some binding files, those that describe the application of a plan. It says why each other does not.
//
// A tree often has the same ports several times, for each environment and from each export, beside files that a wizard
// wrote for one unused port. So the files are taken in order of how well the tree has what they name, and each is kept
// unless it repeats a port of an earlier one, or adds nothing that routes a message.
func ChooseBindings(source *application.Plan, files map[string]*bindings.Bindings) (chosen []string, reasons map[string]string) {
	var ranked []*bindingFile
	for name, parsed := range files {
		ranked = append(ranked, measure(source, name, parsed))
	}
	slices.SortFunc(ranked, func(a, b *bindingFile) int {
		return cmp.Or(b.found-a.found, a.missing-b.missing, len(b.defines)-len(a.defines), oddness(a.path)-oddness(b.path), strings.Compare(a.path, b.path))
	})
	reasons = map[string]string{}
	definedIn := map[string]string{}
	var wanted []string
	for _, file := range ranked {
		repeated := slices.IndexFunc(file.defines, func(name string) bool { return definedIn[name] != "" })
		isWanted := slices.ContainsFunc(file.defines, func(name string) bool { return slices.Contains(wanted, name) })
		hasOwnCode := ranked[0].found > 0 || len(source.Program.Orchestrations()) > 0
		switch {
		case repeated >= 0:
			reasons[file.path] = "it has the " + file.defines[repeated] + " too, and can replace " + path.Base(definedIn[file.defines[repeated]])
		case file.found == 0 && file.missing > 0 && hasOwnCode && !isWanted:
			reasons[file.path] = "the source has none of the orchestrations, maps and pipelines that it names"
		case !file.routes && file.found == 0 && !isWanted:
			reasons[file.path] = "no filter or orchestration uses its ports"
		default:
			chosen = append(chosen, file.path)
			wanted = append(wanted, file.refers...)
			for _, name := range file.defines {
				definedIn[name] = file.path
			}
		}
	}
	// A later file replaces what an earlier one says, and the best must have the last word.
	slices.Reverse(chosen)
	return chosen, reasons
}

// oddness breaks ties between copies. A template has macros for values, and a backup is old.
func oddness(file string) int {
	count := 0
	for _, word := range []string{"master", "template", "backup", "old", "copy"} {
		count += strings.Count(strings.ToLower(file), word)
	}
	return count
}

func measure(source *application.Plan, name string, parsed *bindings.Bindings) *bindingFile {
	file := &bindingFile{path: name, Bindings: parsed}
	for orchestration, ports := range parsed.Orchestrations {
		file.count(slices.ContainsFunc(source.Program.Orchestrations(), func(o *host.Orchestration) bool { return o.Name == orchestration }))
		for _, bound := range ports {
			if bound != (bindings.Bound{}) {
				file.routes = true
				file.defines = append(file.defines, "orchestration "+orchestration)
				file.refers = append(file.refers, "receive port "+bound.ReceivePort, "send port "+bound.SendPort)
			}
		}
	}
	for _, port := range parsed.ReceivePorts {
		file.addPort(source, "receive port", &port.Port)
		for _, location := range port.Locations {
			file.addPipelines(source, &location.Endpoint)
		}
	}
	for _, port := range parsed.SendPorts {
		file.addPort(source, "send port", &port.Port)
		file.addPipelines(source, &port.Endpoint)
		file.addFilter(port.Filter)
	}
	for _, group := range parsed.Groups {
		file.defines = append(file.defines, "group "+group.Name)
		file.addFilter(group.Filter)
	}
	slices.Sort(file.defines)
	file.defines = slices.Compact(file.defines)
	return file
}

func (f *bindingFile) count(isFound bool) {
	if isFound {
		f.found++
	} else {
		f.missing++
	}
}

func (f *bindingFile) addPort(source *application.Plan, kind string, port *bindings.Port) {
	f.defines = append(f.defines, kind+" "+port.Name)
	for _, name := range slices.Concat(port.InboundMaps, port.OutboundMaps) {
		_, err := source.Catalogue.Find(catalogue.Map, name)
		f.count(err == nil)
		f.routes = true
	}
}

func (f *bindingFile) addPipelines(source *application.Plan, endpoint *bindings.Endpoint) {
	for _, name := range []string{endpoint.ReceivePipeline.Name, endpoint.SendPipeline.Name} {
		if components.DefaultNamed(name) == "" {
			_, err := source.Catalogue.Find(catalogue.Pipeline, name)
			f.count(err == nil)
		}
	}
}

func (f *bindingFile) addFilter(filter bindings.Filter) {
	for _, statement := range slices.Concat(filter...) {
		f.routes = true
		if statement.Property == "BTS.ReceivePortName" {
			f.refers = append(f.refers, "receive port "+statement.Value)
		}
	}
}
