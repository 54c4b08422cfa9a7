package property

import "strings"

// Portable is a property as plain data.
type Portable struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Value     string `json:"value"`
	// Promoted values can be routed on; the others are only written.
	Promoted bool `json:"promoted"`
	// Origin is body, header, envelope, map, set or system.
	Origin string `json:"origin"`
	// Sensitive values are masked in reports.
	Sensitive bool `json:"sensitive,omitempty"`
}

// Export returns the list as plain data that owns its strings. Sensitive values are not masked.
func (l List) Export() []Portable { return new(Exporter).Export(l) }

// Exporter exports the contexts of many messages, on one goroutine. The zero value is ready to use.
type Exporter struct {
	// values are those of the last list. Most stay the same from one message to the next, and need no copy of their own.
	values []string
}

// Export is List.Export.
func (e *Exporter) Export(l List) []Portable {
	if len(e.values) < len(l) {
		e.values = make([]string, len(l))
	}
	exported := make([]Portable, len(l))
	for i := range l {
		from, to := &l[i], &exported[i]
		if from.Value != e.values[i] {
			e.values[i] = strings.Clone(from.Value)
		}
		to.Name = from.Name
		to.Namespace = from.Space
		to.Value = e.values[i]
		to.Promoted = from.Promoted
		to.Origin = from.Origin
		to.Sensitive = from.Sensitive
	}
	return exported
}

// Import is the reverse of Export.
func Import(exported []Portable) List {
	list := make(List, 0, len(exported))
	for _, p := range exported {
		definition := Define(p.Namespace, p.Name)
		definition.Sensitive = p.Sensitive
		list.Set(Property{Definition: definition, Value: p.Value, Origin: p.Origin, Promoted: p.Promoted, Lost: p.Sensitive && p.Value == Mask})
	}
	return list
}
