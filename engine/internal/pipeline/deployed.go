package pipeline

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// deployment is the message types that a component finds when it names no schemas.
type deployment struct {
	documents, envelopes []*schema.Element
	// ambiguous lists the schemas of each type that several equally near ones describe.
	ambiguous map[xmldoc.ID][]string
}

// deployedAround loads the schemas of the configuration's projects, and of the projects around a pipeline.
// A nearer schema hides a farther one of the same type. One that does not load is passed over, since BizTalk
// could not have deployed it; a message that needed it then fails as unknown.
func (c *compiler) deployedAround(btp string) deployment {
	var rings [][]string
	for _, project := range c.config.Projects {
		rings = append(rings, c.Files.Deployed(c.path(project))...)
	}
	rings = append(rings, c.Files.Deployed(btp)...)

	found := deployment{ambiguous: map[xmldoc.ID][]string{}}
	known := map[xmldoc.ID]bool{}
	for _, ring := range rings {
		paths := map[xmldoc.ID][]string{}
		for _, root := range c.messageRoots(ring) {
			id := root.Name.ID
			if known[id] && paths[id] == nil {
				continue
			}
			paths[id] = append(paths[id], root.Schema.Path)
			switch {
			case known[id]:
				found.ambiguous[id] = paths[id]
			case root.Schema.Envelope && root.BodyXPath != "":
				found.envelopes = append(found.envelopes, root)
			default:
				found.documents = append(found.documents, root)
			}
			known[id] = true
		}
	}
	return found
}

// messageRoots returns the roots of those files that are usable schemas of messages.
func (c *compiler) messageRoots(files []string) []*schema.Element {
	var roots []*schema.Element
	for _, file := range files {
		loaded, err := c.Schemas.Load(file)
		if err != nil || loaded.PropertySchema {
			continue
		}
		if _, err := envelope.NewDisassembler(envelope.Options{Documents: []*schema.Schema{loaded}}); err != nil {
			continue
		}
		// A global element that comes from an included file counts for that file.
		roots = append(roots, slices.DeleteFunc(slices.Clone(loaded.Roots), func(root *schema.Element) bool {
			return root.Location.File != loaded.Path && slices.Contains(files, root.Location.File)
		})...)
	}
	return roots
}

// discover gives the deployed schemas to an XML disassembler that names no document schemas.
func (c *compiler) discover(r *receiver, btp string) error {
	found := c.deployedAround(btp)
	r.documents = found.documents
	r.ambiguous = found.ambiguous
	if len(r.envelopes) == 0 {
		r.envelopes = found.envelopes
	}
	if len(r.documents)+len(r.envelopes) == 0 && !r.allowUnrecognized {
		return invalid("the pipeline's XML disassembler names no schemas, and there are none around it").
			Hintf("add schema or envelope beside pipeline, or name their .btproj under projects")
	}
	return nil
}

func ambiguousType(root xmldoc.Node, paths []string) error {
	return diag.Errorf("message-type-ambiguous", "the message is %s, which several schemas describe", root.Name().MessageType()).
		Hintf("name the right one, %s, with schema beside pipeline", listOf(paths))
}
