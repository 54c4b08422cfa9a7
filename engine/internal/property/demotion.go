package property

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Demote returns values from a context for the promoted fields that a document has left empty.
func (fields Fields) Demote(c *xpath.Context, document xmldoc.Node, from List) (map[xmldoc.Node]string, error) {
	var values map[xmldoc.Node]string
	for i := range fields {
		f := &fields[i]
		p := from.Get(f.ID)
		if p == nil || p.Value == "" && !p.Disputed {
			continue
		}
		node, err := f.vacancy(c, document)
		switch {
		case err != nil:
			return nil, err
		case !node.Valid(), p.Disputed && (f.takesFirst || f.differsWithin(document)):
			continue
		case p.Disputed:
			return nil, p.DisputedError("the field " + node.Name().Local)
		case p.Lost:
			return nil, p.LostError()
		}
		if values == nil {
			values = map[xmldoc.Node]string{}
		}
		values[node] = p.Value
		if f.catalog.BizTalk {
			values[node] = asBizTalkDemotes(p.Value, f.Type)
		}
	}
	return values, nil
}

// differsWithin reports whether a document has the field several times, with different values.
// It is then a group whose messages each keep their own, and an empty one lacks nothing.
func (f *Field) differsWithin(document xmldoc.Node) bool {
	_, other, _ := new(Selecting).Single(&f.path, document)
	return other.Valid()
}

// Vacant returns the properties that demotion would write into a document.
func (fields Fields) Vacant(document xmldoc.Node) []*Definition {
	var vacant []*Definition
	for i := range fields {
		// A path that fails here fails again when it is demoted into, and is reported there.
		if node, _ := fields[i].vacancy(&xpath.Context{}, document); node.Valid() {
			vacant = append(vacant, fields[i].Definition)
		}
	}
	return vacant
}

// vacancy returns the field's node if demotion may fill it, and otherwise no node.
func (f *Field) vacancy(c *xpath.Context, document xmldoc.Node) (xmldoc.Node, error) {
	if !f.promoted {
		return xmldoc.Node{}, nil
	}
	node, err := f.path.First(c, document)
	if err != nil || !node.Valid() {
		return xmldoc.Node{}, err
	}
	if node.Text() != "" || node.FirstElement().Valid() || node.Attr(xmldoc.InstanceNamespace, "nil").Valid() {
		return xmldoc.Node{}, nil
	}
	return node, nil
}

// LostError explains why a masked value cannot be written.
func (p *Property) LostError() error {
	return diag.Errorf("property-masked", "the output needs the sensitive property %s, which JSON lines carry only masked", p.Label()).
		Hintf("use debatch run, which keeps properties inside one process")
}
