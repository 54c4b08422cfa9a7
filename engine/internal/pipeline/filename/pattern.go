// Package filename names the files that a run writes. Text from a message never becomes anything but text in a name.
package filename

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
)

// numberMark holds the place of %MessageNumber% until the commit, when the number is known.
const numberMark = "\x00"

// Pattern is a port's way to name its outputs.
type Pattern struct {
	parts []part
	// Properties are those that the name shows.
	Properties []*property.Definition
}

// Facts are what macros are replaced with.
type Facts struct {
	Env        *dotnet.Env
	Properties property.List
	// SourceName is the latest input's, for a group of messages from several.
	SourceName string
}

type part func(Facts) (string, error)

func literal(text string) part {
	return func(Facts) (string, error) { return text, nil }
}

// Default returns the pattern of a port that states none.
func Default(portName, extension string, isBatch bool) Pattern {
	stem := SafeValue(portName) + "-" + numberMark
	switch {
	case portName == "":
		stem = numberMark
	case isBatch:
		stem = SafeValue(portName)
	}
	return Pattern{parts: []part{literal(stem + extension)}}
}

// Compile reads a pattern such as invoices/%Region%.txt. With bizTalk, a macro that has no value stays as it is written.
func Compile(text string, catalog *property.Catalog, bizTalk bool) (p Pattern, err error) {
	text = strings.ReplaceAll(text, `\`, "/")
	for segment := range strings.SplitSeq(text, "/") {
		if segment == "" || segment == "." || segment == ".." || strings.ContainsFunc(segment, isUnsafe) {
			return p, diag.Errorf("config-value", `file must be a name inside the output folder, without .. or any of :*?"<>|`)
		}
	}
	pieces := strings.Split(text, "%")
	if len(pieces)%2 == 0 {
		return p, diag.Errorf("config-value", "file has a %% that starts a macro but none that ends it")
	}
	for i, piece := range pieces {
		isMacro := i%2 == 1
		if !isMacro {
			p.parts = append(p.parts, literal(piece))
			continue
		}
		macro, err := p.compileMacro(piece, catalog, bizTalk)
		if err != nil && !bizTalk {
			return p, err
		}
		if err != nil {
			macro = literal("%" + piece + "%")
		}
		p.parts = append(p.parts, macro)
	}
	return p, nil
}

const dateLayout, timeLayout = "2006-01-02T", "150405"

var clockMacros = map[string]func(time.Time) string{
	"datetime":         func(t time.Time) string { return t.UTC().Format(dateLayout + timeLayout) },
	"time":             func(t time.Time) string { return t.UTC().Format(timeLayout) },
	"datetime.tz":      func(t time.Time) string { return t.Format(dateLayout+timeLayout) + zoneOf(t) },
	"time.tz":          func(t time.Time) string { return t.Format(timeLayout) + zoneOf(t) },
	"datetime_bts2000": func(t time.Time) string { return fmt.Sprint(t.UTC().Format("20060102150405"), t.Nanosecond()/1e8) },
}

// zoneOf gives an offset as BizTalk does, with the hours unpadded: +530.
func zoneOf(t time.Time) string {
	offset := t.Format("-0700")
	return offset[:1] + strings.TrimPrefix(offset[1:], "0")
}

func (p *Pattern) compileMacro(name string, catalog *property.Catalog, bizTalk bool) (part, error) {
	if format := clockMacros[strings.ToLower(name)]; format != nil {
		return func(f Facts) (string, error) { return format(f.Env.Now()), nil }, nil
	}
	switch strings.ToLower(name) {
	case "messagenumber":
		return literal(numberMark), nil
	case "messageid", "messagepartid":
		return func(f Facts) (string, error) { return Braced(f.Env.NewGUID()), nil }, nil
	case "sourcefilename":
		catalog.MarkRead(property.ReceivedFileName)
		return sourceFileName, nil
	}
	d, err := catalog.Read(name)
	if err != nil {
		return nil, err
	}
	if d.Sensitive {
		return nil, diag.Errorf("config-value", "%s is sensitive, so it cannot be part of a file name", d.Label())
	}
	p.Properties = append(p.Properties, d)
	return func(f Facts) (string, error) {
		value := f.Properties.Get(d.ID)
		switch {
		case value != nil && value.Sensitive:
			return "", diag.Errorf("file-name-unset", "%s is made from a sensitive value, so it cannot be part of a file name", d.Label())
		case value != nil && value.Value != "":
			return SafeValue(value.Value), nil
		case bizTalk:
			return "%" + name + "%", nil
		case value != nil && value.Disputed:
			return "", d.DisputedError("the file name")
		}
		return "", diag.Errorf("file-name-unset", "the message has no %s for its file name", d.Label())
	}, nil
}

func sourceFileName(f Facts) (string, error) {
	return SafeValue(cmp.Or(f.Properties.Value(property.ReceivedFileName.ID), f.SourceName)), nil
}

// Braced writes a GUID as BizTalk does.
func Braced(id [16]byte) string {
	// An application needs one for every message, and fmt would make six values on the way.
	const digits = "0123456789ABCDEF"
	text := append(make([]byte, 0, 38), '{')
	for i, b := range id {
		if i == 4 || i == 6 || i == 8 || i == 10 {
			text = append(text, '-')
		}
		text = append(text, digits[b>>4], digits[b&15])
	}
	return string(append(text, '}'))
}

// Expand returns a name that still lacks its number, which WithNumber adds.
func (p *Pattern) Expand(facts Facts) (string, error) {
	var name strings.Builder
	for _, part := range p.parts {
		text, err := part(facts)
		if err != nil {
			return "", err
		}
		name.WriteString(text)
	}
	segments := strings.Split(name.String(), "/")
	for i, segment := range segments {
		segments[i] = SafeSegment(segment)
	}
	if strings.EqualFold(segments[0], outcome.SuspendedFolder) {
		segments[0] = "_" + segments[0]
	}
	return strings.Join(segments, "/"), nil
}

// WithNumber completes a name from Expand.
func WithNumber(name string, number int) string {
	return strings.ReplaceAll(name, numberMark, fmt.Sprintf("%06d", number))
}
