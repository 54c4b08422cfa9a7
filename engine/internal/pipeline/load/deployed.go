package load

import (
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Deployment is the message types that a component finds when it names no schemas.
type Deployment struct {
	Documents, Envelopes []*schema.Element
	// Ambiguous lists the schemas of each type that several equally near ones describe.
	Ambiguous map[xmldoc.ID][]string
}

// DeployedAround loads the configuration's deployed schemas, those of its projects, and those of the projects around a pipeline.
// A nearer schema hides a farther one of the same type. One that does not load is passed over, since BizTalk
// could not have deployed it; a message that needed it then fails as unknown.
func (l *Loader) DeployedAround(btp string) Deployment {
	if l.Application != nil {
		return l.deployedInApplication()
	}
	var named []string
	for _, deployed := range l.Config.Deployed {
		named = append(named, l.Path(deployed.Path))
	}
	rings := [][]string{named}
	for _, project := range l.Config.Projects {
		rings = append(rings, l.Files.Deployed(l.Path(project))...)
	}
	return l.deployedIn(append(rings, l.Files.Deployed(btp)...))
}

// deployedInApplication returns a copy, since callers change what they are given.
func (l *Loader) deployedInApplication() Deployment {
	if l.deployment == nil {
		soap := []string{artefact.BuiltIn("BTS.soap_envelope_1__1"), artefact.BuiltIn("BTS.soap_envelope_1__2")}
		l.deployment = new(l.deployedIn(append(l.Application.SchemaRings(), soap)))
	}
	all := l.deployment
	return Deployment{Documents: slices.Clone(all.Documents), Envelopes: slices.Clone(all.Envelopes), Ambiguous: maps.Clone(all.Ambiguous)}
}

// deployedIn loads rings of schema files, the nearest first.
func (l *Loader) deployedIn(rings [][]string) Deployment {
	found := Deployment{Ambiguous: map[xmldoc.ID][]string{}}
	known := map[xmldoc.ID]bool{}
	for _, ring := range rings {
		paths := map[xmldoc.ID][]string{}
		for _, root := range l.messageRoots(ring) {
			id := root.Name.ID
			if known[id] && paths[id] == nil {
				continue
			}
			paths[id] = append(paths[id], root.Schema.Path)
			switch {
			case known[id]:
				found.Ambiguous[id] = paths[id]
			case isEnvelope(root):
				found.Envelopes = append(found.Envelopes, root)
			default:
				found.Documents = append(found.Documents, root)
			}
			known[id] = true
		}
	}
	return found
}

// messageRoots returns the roots of those files that are usable schemas of messages.
func (l *Loader) messageRoots(files []string) []*schema.Element {
	var roots []*schema.Element
	for _, file := range files {
		loaded, err := l.Schemas.Load(file)
		if err != nil || loaded.PropertySchema {
			continue
		}
		if _, err := envelope.NewDisassembler(envelope.Options{Documents: []*schema.Schema{loaded}}); err != nil {
			continue
		}
		// A global element that comes from an included file counts for that file.
		roots = append(roots, slices.DeleteFunc(slices.Clone(loaded.Roots), func(root *schema.Element) bool {
			isIncluded := root.Location.File != loaded.Path && slices.Contains(files, root.Location.File)
			return isIncluded || property.CheckPromotions(root) != nil
		})...)
	}
	return roots
}
