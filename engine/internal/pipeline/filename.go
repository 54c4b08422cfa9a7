package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

// numberMark holds the place of %MessageNumber% until the commit, when the number is known.
const numberMark = "\x00"

// fileName is a port's pattern for naming its outputs.
type fileName struct {
	parts []namePart
	// properties are those that the name shows.
	properties []*property.Definition
}

type namePart func(l *lane, m *Message) (string, error)

func literal(text string) namePart {
	return func(*lane, *Message) (string, error) { return text, nil }
}

func (c *compiler) compileFileName(p *port) (f fileName, err error) {
	pattern := strings.ReplaceAll(p.File, `\`, "/")
	if pattern == "" {
		f.parts = []namePart{literal(c.defaultFileName(p))}
		return f, nil
	}
	for segment := range strings.SplitSeq(pattern, "/") {
		if segment == "" || segment == "." || segment == ".." || strings.ContainsFunc(segment, isUnsafe) {
			return f, invalid(`file must be a name inside the output folder, without .. or any of :*?"<>|`)
		}
	}
	pieces := strings.Split(pattern, "%")
	if len(pieces)%2 == 0 {
		return f, invalid("file has a %% that starts a macro but none that ends it")
	}
	for i, piece := range pieces {
		part := literal(piece)
		if i%2 == 1 {
			if part, err = c.compileMacro(piece, &f, p.BizTalk); err != nil && p.BizTalk {
				part = literal("%" + piece + "%")
			} else if err != nil {
				return f, err
			}
		}
		f.parts = append(f.parts, part)
	}
	return f, nil
}

func (c *compiler) defaultFileName(p *port) string {
	extension := ".xml"
	if p.flat != nil || p.writesText {
		extension = ".txt"
	}
	switch {
	case p.Name == "":
		return numberMark + extension
	case p.Batch:
		return safeValue(p.Name) + extension
	}
	return safeValue(p.Name) + "-" + numberMark + extension
}

func (c *compiler) compileMacro(name string, f *fileName, bizTalk bool) (namePart, error) {
	clock := func(format func(time.Time) string) (namePart, error) {
		return func(l *lane, _ *Message) (string, error) { return format(l.env.Now()), nil }, nil
	}
	const date, clockTime = "2006-01-02T", "150405"
	switch strings.ToLower(name) {
	case "messagenumber":
		return literal(numberMark), nil
	case "messageid", "messagepartid":
		return func(l *lane, _ *Message) (string, error) { return braced(l.env.NewGUID()), nil }, nil
	case "sourcefilename":
		c.catalog.MarkRead(property.ReceivedFileName)
		return sourceFileName, nil
	case "datetime":
		return clock(func(t time.Time) string { return t.UTC().Format(date + clockTime) })
	case "time":
		return clock(func(t time.Time) string { return t.UTC().Format(clockTime) })
	case "datetime.tz":
		return clock(func(t time.Time) string { return t.Format(date+clockTime) + zoneOf(t) })
	case "time.tz":
		return clock(func(t time.Time) string { return t.Format(clockTime) + zoneOf(t) })
	case "datetime_bts2000":
		return clock(func(t time.Time) string { return fmt.Sprint(t.UTC().Format("20060102150405"), t.Nanosecond()/1e8) })
	}
	d, err := c.catalog.Read(name)
	if err != nil {
		return nil, err
	}
	if d.Sensitive {
		return nil, invalid("%s is sensitive, so it cannot be part of a file name", d.Label())
	}
	f.properties = append(f.properties, d)
	return func(_ *lane, m *Message) (string, error) {
		p := m.Properties.Get(d.ID)
		switch {
		case p != nil && p.Sensitive:
			return "", diag.Errorf("file-name-unset", "%s is made from a sensitive value, so it cannot be part of a file name", d.Label())
		case p != nil && p.Value != "":
			return safeValue(p.Value), nil
		case bizTalk:
			return "%" + name + "%", nil
		case p != nil && p.Disputed:
			return "", d.DisputedError("the file name")
		}
		return "", diag.Errorf("file-name-unset", "the message has no %s for its file name", d.Label())
	}, nil
}

// sourceFileName falls back on the latest input, for a group of messages from several.
func sourceFileName(l *lane, m *Message) (string, error) {
	if p := m.Properties.Get(property.ReceivedFileName.ID); p != nil && !p.Disputed {
		return safeValue(p.Value), nil
	}
	return safeValue(l.run.sourceName), nil
}

// zoneOf gives an offset as BizTalk does, with the hours unpadded: +530.
func zoneOf(t time.Time) string {
	offset := t.Format("-0700")
	return offset[:1] + strings.TrimPrefix(offset[1:], "0")
}

func (f *fileName) expand(l *lane, m *Message, stage int) (string, error) {
	l.seedGUIDs(m, stage)
	var name strings.Builder
	for _, part := range f.parts {
		text, err := part(l, m)
		if err != nil {
			return "", err
		}
		name.WriteString(text)
	}
	segments := strings.Split(name.String(), "/")
	for i, segment := range segments {
		segments[i] = safeSegment(segment)
	}
	if strings.EqualFold(segments[0], SuspendedFolder) {
		segments[0] = "_" + segments[0]
	}
	return strings.Join(segments, "/"), nil
}

func isUnsafe(r rune) bool {
	return strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar
}

// safeValue keeps text from a message from being anything but text in a file name.
func safeValue(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnsafe(r) {
			return '_'
		}
		return r
	}, text)
}

// safeSegment makes one folder or file name visible, short enough, and legal on Windows.
func safeSegment(name string) string {
	const longest = 200
	if extension := path.Ext(name); len(name) > longest && len(extension) < longest/2 {
		name = strings.ToValidUTF8(name[:longest-len(extension)], "") + extension
	} else if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "")
	}
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	isPort := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && unicode.IsDigit(rune(stem[3]))
	if isPort || slices.Contains([]string{"", "CON", "PRN", "AUX", "NUL"}, stem) {
		name = "_" + name
	}
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "_"
	}
	return name
}

// usedNames numbers repeated file names. It ignores letter case, as some file systems do.
type usedNames struct{ next map[string]int }

func (u *usedNames) unique(name string) string {
	if u.next == nil {
		u.next = map[string]int{}
	}
	wanted, candidate := strings.ToLower(name), name
	for u.next[strings.ToLower(candidate)] > 0 {
		u.next[wanted]++
		candidate = NumberedName(name, u.next[wanted])
	}
	u.next[strings.ToLower(candidate)] = 1
	return candidate
}

// NumberedName returns the name of the nth file to want a name: orders-2.txt.
func NumberedName(name string, n int) string {
	extension := path.Ext(name)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
}
