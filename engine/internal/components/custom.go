package components

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Undeclared returns the components of a .btp that neither run here nor are declared. A file that cannot be read has none.
func (o Options) Undeclared(files *artefact.Files, path string) []string {
	data, err := files.Read(path)
	if err != nil {
		return nil
	}
	document, _, err := xmldoc.Parse(path, data)
	if err != nil || !child(document.FirstElement(), "Stages").Valid() {
		return nil
	}
	var names []string
	for _, c := range componentsOf(child(document.FirstElement(), "Stages")) {
		if !new(Pipeline).add(c.name, c.stage, c.settings) && o.declarationOf(c.name) == "" && !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}
