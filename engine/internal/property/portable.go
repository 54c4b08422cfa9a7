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
func (l List) Export() []Portable {
	exported := make([]Portable, len(l))
	for i := range l {
		l[i].ExportTo(&exported[i], strings.Clone(l[i].Value))
	}
	return exported
}

// ExportTo fills in the plain form of a property, given a copy of its value.
func (p *Property) ExportTo(to *Portable, value string) {
	to.Name = p.Name
	to.Namespace = p.Space
	to.Value = value
	to.Promoted = p.Promoted
	to.Origin = p.Origin
	to.Sensitive = p.Sensitive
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
