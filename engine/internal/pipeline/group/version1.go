package group

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Version 1 of the file has no additions and no checksums. It is a line of JSON, a fileHeadOfVersion1, and then for
// each group:
//
//   - a line of JSON, a groupHeadOfVersion1;
//   - its body, as XML. In a group kept separate, each message is followed by an element that holds its properties,
//     with five children for each: namespace, name, origin, flags and value;
//   - its originals. Each is four unsigned varints (its number, and the sizes of its name, explanation and data) and then
//     those three. Its data does not say where the message begins inside its header or envelopes.
//
// A run takes in all these groups as its own, and so saves them in today's version.
type fileHeadOfVersion1 struct {
	SourceName string
	// Trailer is that of the latest input.
	Trailer []byte
}

type groupHeadOfVersion1 struct {
	groupHead
	Properties []property.Portable
	Opening    []byte
}

// migration reads a file of version 1.
type migration struct {
	run             *lane.Run
	gatherings      []*Gathering
	in              *bufio.Reader
	preservesHeader bool
	trailer         []byte
}

func (r *migration) readFile() error {
	var file fileHeadOfVersion1
	if _, err := readLine(r.in, &file); err != nil {
		return err
	}
	r.run.SourceName = file.SourceName
	r.trailer = file.Trailer
	// No file is written without a group.
	for {
		if err := r.readGroup(); err != nil {
			return err
		}
		if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
	}
}

func (r *migration) readGroup() error {
	var head groupHeadOfVersion1
	if _, err := readLine(r.in, &head); err != nil {
		return err
	}
	if err := head.check(); err != nil {
		return err
	}
	g, err := gatheringFor(&head.groupHead, r.gatherings)
	if err != nil {
		return err
	}
	properties := property.Import(head.Properties)
	// Version 1 let different headers into one group, and then kept none.
	if r.preservesHeader && properties.Get(property.PreservedHeader.ID) == nil {
		properties.Set(property.Dispute(property.PreservedHeader))
	}
	open := g.add(string(head.Key), properties)
	open.opening = string(head.Opening)
	g.reopen(open, &head.groupHead)

	var members bytes.Buffer
	var body io.Writer = packer{&open.body}
	if g.separate {
		body = &members
	}
	if _, err := io.CopyN(body, r.in, head.Body); err != nil {
		return err
	}
	var section bytes.Buffer
	if _, err := io.CopyN(&section, r.in, head.Originals); err != nil {
		return err
	}
	originals, err := originalsOfVersion1(&section, r.trailer)
	if err != nil {
		return err
	}
	if g.separate {
		return convertMembers(open, members.String(), originals)
	}
	return g.addOriginals(open, slices.Concat(originals...))
}

// packer passes on XML in the packed form.
type packer struct{ to io.Writer }

func (p packer) Write(xml []byte) (int, error) {
	_, err := p.to.Write(xmldoc.PackText(nil, xml))
	return len(xml), err
}

// originalsOfVersion1 returns each original in today's stored form. That version kept only the latest input's trailer.
func originalsOfVersion1(from *bytes.Buffer, trailer []byte) (stored [][]byte, err error) {
	for from.Len() > 0 {
		var number, nameSize, explanationSize, dataSize uint64
		for _, field := range []*uint64{&number, &nameSize, &explanationSize, &dataSize} {
			if *field, err = binary.ReadUvarint(from); err != nil {
				return nil, message.ErrDamaged
			}
		}
		if rest := uint64(from.Len()); max(nameSize, explanationSize, dataSize) > rest || nameSize+explanationSize+dataSize > rest {
			return nil, message.ErrDamaged
		}
		original := message.Original{IsPart: number&1 == 1}
		original.Name = string(from.Next(int(nameSize)))
		original.Explanation = from.Next(int(explanationSize))
		original.Own = from.Next(int(dataSize))
		if !original.IsPart {
			original.Closing = trailer
		}
		stored = append(stored, original.AppendStored(nil))
	}
	return stored, nil
}

// convertMembers stores the messages of a group kept separate.
// Where a member is itself a group, nothing says which originals are whose, and all go without.
func convertMembers(into *group, members string, originals [][]byte) error {
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, "<group>"+members+"</group>")
	if err != nil {
		return message.ErrDamaged
	}
	elements := slices.Collect(document.FirstElement().Elements())
	if len(elements) != 2*into.Count {
		return message.ErrDamaged
	}
	for i := range into.Count {
		properties, err := propertiesOfVersion1(elements[2*i+1])
		if err != nil {
			return err
		}
		var own []byte
		if len(originals) == into.Count {
			own = originals[i]
		}
		body := message.Part{Data: xmldoc.Append(nil, elements[2*i])}
		if _, err := into.body.Write(appendMember(nil, 0, properties, body, own)); err != nil {
			return err
		}
	}
	return nil
}

func propertiesOfVersion1(holder xmldoc.Node) (property.List, error) {
	const fieldsOfProperty = 5
	var properties []property.Portable
	for fields := range slices.Chunk(slices.Collect(holder.Elements()), fieldsOfProperty) {
		if len(fields) < fieldsOfProperty {
			return nil, message.ErrDamaged
		}
		flags := fields[3].Text()
		properties = append(properties, property.Portable{
			Namespace: fields[0].Text(),
			Name:      fields[1].Text(),
			Origin:    fields[2].Text(),
			Promoted:  strings.Contains(flags, "p"),
			Sensitive: strings.Contains(flags, "s"),
			Value:     fields[4].Text(),
		})
	}
	return property.Import(properties), nil
}
