package pipeline

import (
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// In a group kept separate, each message is followed by an element that holds its properties, so that they
// spill and survive a restart along with it. Each property is five fields: namespace, name, origin, flags and value.
const fieldsOfProperty = 5

var fieldName = sync.OnceValue(func() *xmldoc.Name { return xmldoc.NewName("", "", "f") })

func appendOwnProperties(xml []byte, scratch *xmldoc.Tree, properties property.List) []byte {
	name := fieldName()
	scratch.Reset()
	document := scratch.OpenDocument()
	scratch.Open(name)
	for i := range properties {
		p, flags := &properties[i], ""
		if p.Promoted {
			flags = "p"
		}
		if p.Sensitive {
			flags += "s"
		}
		if p.Disputed {
			flags += "d"
		}
		for _, field := range [fieldsOfProperty]string{p.Space, p.Name, p.Origin, flags, p.Value} {
			scratch.Leaf(name, field)
		}
	}
	scratch.Close()
	scratch.Close()
	return xmldoc.Append(xml, document)
}

func (r *releaser) readOwnProperties(into property.List, holder xmldoc.Node) property.List {
	for node := holder.FirstElement(); node.Valid(); {
		var fields [fieldsOfProperty]string
		for i := range fields {
			fields[i], node = node.Text(), node.NextElement()
		}
		sensitive := strings.Contains(fields[3], "s")
		known := slices.IndexFunc(r.definitions, func(d *property.Definition) bool {
			return d.Name == fields[1] && d.Space == fields[0] && d.Sensitive == sensitive
		})
		if known < 0 {
			known, r.definitions = len(r.definitions), append(r.definitions, property.Define(fields[0], fields[1]))
			r.definitions[known].Sensitive = sensitive
		}
		// Held properties keep their origin as it is, so it must not point into the group's text.
		into = append(into, property.Property{
			Definition: r.definitions[known], Origin: strings.Clone(fields[2]), Promoted: strings.Contains(fields[3], "p"),
			Value: fields[4], Lost: sensitive && fields[4] == property.Mask, Disputed: strings.Contains(fields[3], "d"),
		})
	}
	return into
}

// sendMembers passes on the messages of a group one by one, as they came.
func (r *releaser) sendMembers(m *Message) error {
	member := m.Document.FirstElement().FirstElement()
	// Where a member is itself a group, nothing says which originals are whose.
	originals := slices.Collect(eachOriginal(r.hold(r.originals)))
	hasOwnOriginal := len(originals) == m.Group.Count
	for index := 0; member.Valid(); index++ {
		r.memberTree.Reset()
		m.derive(&r.member, r.memberTree.CopyDocument(member, nil), index)
		if hasOwnOriginal {
			r.member.originals = r.hold(originals[index].append)
		} else {
			r.member.markAsPart()
		}
		// Messages of an earlier run come first, and have no number in this one.
		if own := index - (m.Group.Count - len(m.Group.Members)); own >= 0 {
			r.member.Seq = m.Group.Members[own]
		}
		holder := member.NextElement()
		r.member.Properties = r.readOwnProperties(r.member.Properties[:0], holder)
		if err := r.sendPart(&r.member, r.next); err != nil {
			return err
		}
		member = holder.NextElement()
	}
	return nil
}
