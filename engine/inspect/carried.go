package inspect

import (
	"cmp"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Carried is a message of an application, as it was at one event.
type Carried message.Owned

// Number counts the messages of the message box from 1. It is 0 for one that was never published.
func (c *Carried) Number() int { return c.Seq }

// Type returns namespace#root, or "" if no pipeline or orchestration has given the message one.
func (c *Carried) Type() string { return c.Context.Value(property.MessageType.ID) }

// Root returns the name of the root element, or "" if that is not known without reading the body.
func (c *Carried) Root() string {
	if len(c.Parts) > 0 && c.Parts[0].Tree.Valid() && c.Parts[0].Tree.FirstElement().Valid() {
		return c.Parts[0].Tree.FirstElement().Name().Local
	}
	return c.Type()[strings.LastIndexByte(c.Type(), '#')+1:]
}

// PartNames returns a name for each part, of which the body is the first.
func (c *Carried) PartNames() []string {
	names := make([]string, len(c.Parts))
	for i, part := range c.Parts {
		names[i] = part.Name
	}
	return names
}

// Show returns one part as a file. XML that is held as such is indented, and all else keeps its bytes.
func (c *Carried) Show(index int, name string) *Output {
	part := c.Parts[index]
	if part.Form == message.XML {
		if document, err := part.Document(&xmldoc.Tree{}); err == nil {
			return &Output{Name: name + ".xml", Data: xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Indent: true}), Encoding: charset.UTF8}
		}
	}
	data := part.Bytes()
	return &Output{Name: name + ".txt", Data: data, Encoding: SniffEncoding(data)}
}

// Properties returns the message's context. Sensitive values are masked.
func (c *Carried) Properties() []Property {
	list := make([]Property, len(c.Context))
	for i := range c.Context {
		p := &c.Context[i]
		list[i] = Property{Name: p.Label(), Namespace: p.Space, Value: p.Shown(), Origin: p.Origin, Promoted: p.Promoted}
	}
	return list
}

// Glimpse returns the first values of an XML body, or the start of any other, to tell the message from others.
func (c *Carried) Glimpse() string {
	const mostValues, mostBytes = 3, 60
	if len(c.Parts) == 0 {
		return ""
	}
	part := c.Parts[0]
	document, err := part.Document(&xmldoc.Tree{})
	if err != nil || !document.Valid() || !document.FirstElement().Valid() {
		data := part.Bytes()
		line, _, _ := strings.Cut(string(data[:min(len(data), mostBytes)]), "\n")
		return strings.ToValidUTF8(strings.TrimSpace(line), "")
	}
	var values []string
	var gather func(element xmldoc.Node)
	gather = func(element xmldoc.Node) {
		if !element.FirstElement().Valid() && strings.TrimSpace(element.Text()) != "" {
			values = append(values, strings.TrimSpace(element.Text()))
		}
		for child := range element.Elements() {
			if len(values) == mostValues {
				return
			}
			gather(child)
		}
	}
	gather(document)
	return cmp.Or(strings.Join(values, ", "), document.FirstElement().Name().Local)
}
