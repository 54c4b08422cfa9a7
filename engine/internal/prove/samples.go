package prove

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/prove/specimen"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Sample is a file of the user's, with any number of XML documents.
type Sample struct {
	Name string
	Data []byte
}

// given is one input from the user's samples, as the map takes it.
type given struct {
	name     string
	document xmldoc.Node
}

// readSamples returns the inputs in the samples. For a multi-part map, documents are taken as its parts, in order.
func (s *search) readSamples() (inputs []given, err error) {
	var parts []xmldoc.Node
	for _, sample := range s.Samples {
		documents, source, err := documentsIn(sample, schema.ContentKinds(s.Sources))
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			root := document.FirstElement()
			if s.ours.MultiPartIn && root.Name().Space == artefact.AggregateNamespace {
				inputs = append(inputs, given{sample.Name, document})
				continue
			}
			if len(s.Sources) > 0 && root.Name().ID != s.Sources[len(parts)].Name.ID {
				wanted := s.Sources[len(parts) : len(parts)+1]
				return nil, promote.Unexpected(root, wanted, "the map "+s.ours.name()+" does not apply to it").At(root.Span()).In(source)
			}
			parts = append(parts, root)
			switch {
			case !s.ours.MultiPartIn:
				inputs = append(inputs, given{sample.Name, document})
			case len(parts) == len(s.Sources):
				inputs = append(inputs, given{sample.Name, joined(parts)})
			default:
				continue
			}
			parts = nil
		}
	}
	switch {
	case parts != nil && len(s.Sources) == 0:
		inputs = append(inputs, given{s.Samples[0].Name, joined(parts)})
	case parts != nil:
		return nil, diag.Errorf("map-parts", "the map %s takes %d parts, but the last input has %d", s.ours.name(), len(s.Sources), len(parts)).
			Hintf("give the parts of each input in order, starting with a %s", s.Sources[0].Name.Local)
	case inputs == nil && !s.maker.CanMake():
		return nil, diag.Errorf("map-schema", "%s names neither a source schema nor a root element, so no input can be made for it", s.ours.name()).
			Hintf("name the schema with --schema, or give some inputs to start from")
	}
	return inputs, nil
}

// documentsIn reads XML as a receive port does, so that indentation is no part of it.
func documentsIn(sample Sample, kinds xmldoc.ContentKinds) (documents []xmldoc.Node, source *diag.Source, err error) {
	encoding, mark, _, err := charset.SniffXML(sample.Data)
	if err != nil {
		return nil, nil, diag.From(err)[0].In(&diag.Source{Name: sample.Name})
	}
	source = &diag.Source{Name: sample.Name, Text: encoding.Decode(sample.Data[mark:]), Before: diag.Extent{Bytes: int64(mark)}, EncodedLen: encoding.EncodedLen}
	if !strings.HasPrefix(strings.TrimSpace(source.Text), "<") {
		return nil, nil, diag.Errorf("usage", "%s is not XML, which is what a map takes", sample.Name).Hintf("debatch split makes XML of a flat file")
	}
	reader := &xmldoc.Reader{Encoding: encoding}
	reader.Reset(source.Text, true)
	for reader.Offset() < len(source.Text) {
		document, err := readDocument(reader, kinds)
		if err == nil {
			err = skipToNextDocument(reader, source.Text)
		}
		if err != nil {
			return nil, nil, diag.From(err)[0].In(source)
		}
		documents = append(documents, document)
	}
	return documents, source, nil
}

func readDocument(reader *xmldoc.Reader, kinds xmldoc.ContentKinds) (document xmldoc.Node, err error) {
	reader.StartMessage()
	tree := new(xmldoc.Tree)
	document = tree.OpenDocument()
	if err := reader.Prolog(tree); err != nil {
		return document, err
	}
	if _, err := reader.Next(tree); err != nil {
		return document, err
	}
	root := tree.Current()
	if err := reader.Finish(tree); err != nil {
		return document, err
	}
	reader.DropIndentation(root, kinds)
	tree.Close()
	return document, nil
}

// skipToNextDocument passes over the comments and instructions after a root element.
func skipToNextDocument(reader *xmldoc.Reader, text string) error {
	var dropped xmldoc.Tree
	dropped.OpenDocument()
	for {
		reader.SkipSpace()
		if xmldoc.HasDeclaration(text[reader.Offset():]) {
			return nil
		}
		if found, err := reader.Misc(&dropped); err != nil || !found {
			return err
		}
	}
}

func joined(parts []xmldoc.Node) xmldoc.Node {
	tree := new(xmldoc.Tree)
	document := tree.OpenDocument()
	tree.Open(xmldoc.NewName(artefact.AggregateNamespace, "agg", "Root"))
	for i, part := range parts {
		tree.Open(xmldoc.NewName("", "", fmt.Sprint("InputMessagePart_", i)))
		tree.Copy(part)
		tree.Close()
	}
	tree.Close()
	tree.Close()
	return document
}

// adopt returns the specimens that a search can start from, and a note on each input that is invalid.
// Such an input is mended if that takes only removing nodes.
func (s *search) adopt(inputs []given) (specimens []*specimen.Node, notes []string) {
	for _, input := range inputs {
		n := s.maker.Adopt(input.document)
		s.maker.Mend(n)
		if s.maker.Faults(s.write(n)) == 0 {
			specimens = append(specimens, n)
		} else {
			notes = including(notes, input.name+" is not valid against the source schema, so no input was made from it; debatch validate says why")
		}
	}
	if !s.maker.HasSchema() {
		notes = append(notes, "there is no source schema, so inputs follow the stylesheet's own paths; name the schema with --schema to keep them valid")
	}
	return specimens, notes
}

// texts returns the file of each part of a specimen.
func (s *search) texts(n *specimen.Node) (files [][]byte) {
	for _, part := range s.maker.Parts(n) {
		files = append(files, s.maker.Text(part, true))
	}
	return files
}
