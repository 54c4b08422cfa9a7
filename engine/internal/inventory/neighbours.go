package inventory

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/xlang"
)

// Borrowed returns the files of a wider tree that are schemas, maps or pipelines which an application names and lacks.
// Solutions often share such, and refer to each other's built assemblies.
func Borrowed(plan *application.Plan, wider func() *catalogue.Catalogue) []string {
	var files []string
	for kind, names := range namesUsedBy(plan) {
		for _, name := range names {
			if find(plan.Catalogue, kind, name) != "" {
				continue
			}
			if file := find(wider(), kind, name); file != "" {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// find returns "" for what is missing or ambiguous.
func find(in *catalogue.Catalogue, kind catalogue.Kind, name string) (file string) {
	if kind == catalogue.Schema {
		file, _, _ = in.LocateSchema(name)
	} else {
		file, _ = in.Find(kind, name)
	}
	return file
}

func namesUsedBy(plan *application.Plan) map[catalogue.Kind][]string {
	names := map[catalogue.Kind][]string{}
	add := func(kind catalogue.Kind, more ...string) { names[kind] = append(names[kind], more...) }
	if program, hasAny := plan.Program.(*xlang.Program); hasAny {
		for _, o := range plan.Enlisted {
			report := program.Check(o.Name)
			add(catalogue.Schema, report.Schemas...)
			add(catalogue.Map, report.Maps...)
			add(catalogue.Pipeline, report.Pipelines...)
		}
	}
	addPort := func(port *bindings.Port, endpoint *bindings.Endpoint) {
		add(catalogue.Map, slices.Concat(port.InboundMaps, port.OutboundMaps)...)
		add(catalogue.Pipeline, endpoint.ReceivePipeline.Name, endpoint.SendPipeline.Name)
	}
	for _, port := range plan.Bindings.ReceivePorts {
		for _, location := range port.Locations {
			addPort(&port.Port, &location.Endpoint)
		}
	}
	for _, port := range plan.Bindings.SendPorts {
		addPort(&port.Port, &port.Endpoint)
	}
	return names
}
