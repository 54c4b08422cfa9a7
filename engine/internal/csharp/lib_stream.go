package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Every stream is in memory. Writers pass their text on at once, so Flush does nothing, and neither does Close.

// stream is the data of a Stream.
type stream struct {
	content  []byte
	position int
}

func (s *stream) size() int     { return cap(s.content) }
func (s *stream) CopyData() any { return &stream{slices.Clone(s.content), s.position} }

// read returns up to so many bytes, and passes them.
func (s *stream) read(most int) []byte {
	rest := s.content[min(s.position, len(s.content)):]
	rest = rest[:min(most, len(rest))]
	s.position += len(rest)
	return rest
}

func (in *Instance) streamOf(v value) *stream { return in.notNull(v, "stream").Data().(*stream) }

func (in *Instance) resize(s *stream, length int) {
	if length > cap(s.content) {
		in.allocate(2 * length)
	}
	s.content = append(s.content[:min(length, len(s.content))], make([]byte, max(length-len(s.content), 0))...)
}

func (in *Instance) writeBytes(s *stream, data []byte) value {
	in.spend(len(data) / bytesPerStep)
	in.resize(s, max(len(s.content), s.position+len(data)))
	s.position += copy(s.content[s.position:], data)
	return value{}
}

// NewStream returns a MemoryStream that holds a copy of some bytes.
func (in *Instance) NewStream(content []byte) Value {
	in.allocate(len(content))
	return Wrap(findType("MemoryStream", 0), &stream{content: slices.Clone(content)})
}

// Drain returns an XmlDocument of what an XmlReader has left, or the stream that an IStreamFactory makes.
// Any other value is returned as it is.
func (in *Instance) Drain(v Value) Value {
	if _, isReader := v.Data().(*xmlReader); isReader {
		return in.NewDocument(in.parseXML(in.restOf(v)))
	}
	if create := overrideOf(v, "CreateStream"); create != nil {
		return in.callMethod(create, v)
	}
	return v
}

// Bytes returns a copy of the rest of a Stream, which stays where it is, or of a byte[].
func (in *Instance) Bytes(v Value) (content []byte, ok bool) {
	if s, ok := v.Data().(*stream); ok {
		return slices.Clone(s.content[min(s.position, len(s.content)):]), true
	}
	if t := v.typ(); t.rank == 1 && t.element == tByte {
		return in.allBytes(v, "bytes"), true
	}
	return nil, false
}

func onStream(signature string, run func(in *Instance, s *stream, a []value) value) member {
	return member{signature, func(in *Instance, a []value) value { return run(in, in.streamOf(a[0]), a) }}
}

func closingMembers() []member {
	return []member{{"void Flush()", nothing}, {"void Close()", disposeOf}, {"void Dispose()", disposeOf}}
}

func streamMembers() []member {
	seek := func(in *Instance, s *stream, position int64) value {
		if position < 0 || position > maxMemory {
			panic(in.outOfRange("value", "The position lies outside the stream."))
		}
		s.position = int(position)
		return ofInt(s.position)
	}
	yes := func(*Instance, []value) value { return ofBool(true) }
	return append(closingMembers(), []member{
		{"bool CanRead", yes}, {"bool CanSeek", yes}, {"bool CanWrite", yes},
		onStream("long Length", func(_ *Instance, s *stream, _ []value) value { return ofInt(len(s.content)) }),
		onStream("long Position", func(_ *Instance, s *stream, _ []value) value { return ofInt(s.position) }),
		onStream("set long Position", func(in *Instance, s *stream, a []value) value { return seek(in, s, a[1].n) }),
		onStream("long Seek(long, SeekOrigin)", func(in *Instance, s *stream, a []value) value {
			origins := [...]int{0, s.position, len(s.content)}
			return seek(in, s, int64(origins[in.position(a[2], len(origins)-1, "origin")])+a[1].n)
		}),
		onStream("void SetLength(long)", func(in *Instance, s *stream, a []value) value {
			in.resize(s, in.position(a[1], maxMemory, "value"))
			return seek(in, s, int64(min(s.position, len(s.content))))
		}),
		onStream("int Read(byte[], int, int)", func(in *Instance, s *stream, a []value) value {
			room := in.section(in.items(a[1]), a[2], a[3])
			data := s.read(len(room))
			in.spend(len(data))
			for i, b := range data {
				room[i] = ofInt(int(b))
			}
			return ofInt(len(data))
		}),
		onStream("int ReadByte()", func(_ *Instance, s *stream, _ []value) value {
			if data := s.read(1); len(data) > 0 {
				return ofInt(int(data[0]))
			}
			return ofInt(-1)
		}),
		onStream("void Write(byte[], int, int)", func(in *Instance, s *stream, a []value) value { return in.writeBytes(s, in.bytes(a[1], a[2], a[3])) }),
		onStream("void WriteByte(byte)", func(in *Instance, s *stream, a []value) value { return in.writeBytes(s, []byte{byte(a[1].n)}) }),
		onStream("void CopyTo(Stream, [int])", func(in *Instance, s *stream, a []value) value {
			return in.writeBytes(in.streamOf(a[1]), s.read(maxMemory))
		}),
	}...)
}

func memoryStreamMembers() []member {
	whole := func(in *Instance, s *stream, _ []value) value { return in.ofBytes(s.content) }
	return []member{
		{"new([int])", func(*Instance, []value) value { return ofData(&stream{}) }},
		{"new(byte[], [int], [int], [bool], [bool])", func(in *Instance, a []value) value { return ofData(&stream{content: in.bytes(a[0], a[1], a[2])}) }},
		onStream("byte[] ToArray()", whole), onStream("byte[] GetBuffer()", whole),
		onStream("void WriteTo(Stream)", func(in *Instance, s *stream, a []value) value { return in.writeBytes(in.streamOf(a[1]), s.content) }),
	}
}

// encodingOf returns an optional Encoding, or else UTF-8.
func (in *Instance) encodingOf(v value) *charset.Encoding {
	if v.object() == nil {
		v = in.encoding("utf-8")
	}
	return v.Data().(*charset.Encoding)
}

// byteOrderMarks has those that writers write, by the encoding's name.
var byteOrderMarks = map[string]string{"utf-8": "\xEF\xBB\xBF", "utf-16": "\xFF\xFE", "utf-16be": "\xFE\xFF"}

// preambleOf returns the byte order mark of an Encoding. One that is left out has none, and nor has a new UTF8Encoding().
func (in *Instance) preambleOf(encoding value) string {
	if encoding.object() == nil || encoding.object().version == withoutPreamble {
		return ""
	}
	return byteOrderMarks[webName(in.encodingOf(encoding))]
}

// withoutPreamble marks an Encoding, in the version of its object.
const withoutPreamble = 1

func webName(e *charset.Encoding) string {
	switch e.CodePage() {
	case 1200:
		return "utf-16"
	case 1201:
		return "utf-16be"
	}
	return strings.ToLower(e.Name())
}

// readRest decodes the rest of a stream, by its byte order mark if it has one.
func (in *Instance) readRest(s *stream, e *charset.Encoding) string {
	data := s.read(maxMemory)
	if marked, size := charset.SniffBOM(data); size > 0 {
		data, e = data[size:], marked
	}
	in.allocate(2 * len(data))
	return strings.Clone(e.Decode(data))
}

// xmlText returns all the XML that is left in a string, a TextReader, a Stream or an XmlReader.
func (in *Instance) xmlText(source value) string {
	switch data := in.notNull(source, "xml").Data().(type) {
	case *stream:
		e, _, _, err := charset.SniffXML(data.content[min(data.position, len(data.content)):])
		if err != nil {
			panic(in.exception("XmlException", "%s", diag.Value(err.Error())))
		}
		return in.readRest(data, e)
	case *xmlReader:
		return in.restOf(source)
	}
	if source.isString() {
		return source.string()
	}
	return readToEnd(in, []value{source}).string()
}

// A TextReader has one item, which is the text that is still unread.

func readToEnd(_ *Instance, a []value) value {
	unread := &a[0].Items()[0]
	text := *unread
	*unread = ofString("")
	return text
}

func newReader(in *Instance, a []value) value { return ofItems([]value{in.notNull(a[0], "s")}) }

func stringReaderMembers() []member { return []member{{"new(string)", newReader}} }

func streamReaderMembers() []member {
	return []member{
		{"new(Stream, [Encoding], [bool], [int], [bool])", func(in *Instance, a []value) value {
			return ofItems([]value{ofString(in.readRest(in.streamOf(a[0]), in.encodingOf(a[1])))})
		}},
		{"outside new(string, [Encoding], [bool])", newReader},
		{"bool EndOfStream", func(_ *Instance, a []value) value { return ofBool(a[0].Items()[0].n == 0) }},
	}
}

func textReaderMembers() []member {
	return append(closingMembers(), []member{
		{"string ReadToEnd()", readToEnd},
		{"int Peek()", func(in *Instance, a []value) value {
			text := a[0].Items()[0].string()
			return append(in.chars(text[:min(len(text), 4)]), ofInt(-1))[0]
		}},
		{"string ReadLine()", func(in *Instance, a []value) value {
			unread := &in.items(a[0])[0]
			text := unread.string()
			if text == "" {
				return value{}
			}
			rest := strings.TrimLeftFunc(text, func(r rune) bool { return r != '\r' && r != '\n' })
			*unread = ofString(strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n"))
			return ofString(text[:len(text)-len(rest)])
		}},
	}...)
}

// A TextWriter has two items: its StringBuilder or Stream, and its Encoding.

// writerText is the data of a StringWriter, whose ToString is its text.
type writerText struct{}

func (in *Instance) writeText(writer value, text string) value {
	target, encoding := writer.Items()[0], writer.Items()[1]
	if s, ok := target.Data().(*stream); ok {
		return in.writeBytes(s, in.encode(in.encodingOf(encoding), strings.ToValidUTF8(text, "\uFFFD")))
	}
	in.appendTo(target, text)
	return value{}
}

func (in *Instance) newStreamWriter(target, encoding value) value {
	if s := in.streamOf(target); s.position == 0 {
		in.writeBytes(s, []byte(in.preambleOf(encoding)))
	}
	if encoding.object() == nil {
		encoding = in.encoding("utf-8")
	}
	in.adopt(encoding.object(), findType("Encoding", 0))
	return ofItems([]value{target, encoding})
}

func (in *Instance) newStringWriter(text value) value {
	if text.object() == nil {
		text = Wrap(findType("StringBuilder", 0), &builder{})
	}
	return value{ref: &object{items: []value{text, Wrap(findType("Encoding", 0), in.encoding("utf-16").Data())}, data: writerText{}}}
}

// writerEncoding returns a TextWriter's Encoding, which a class may override to have a StringWriter claim UTF-8.
func writerEncoding(in *Instance, a []value) value {
	if m := overrideOf(a[0], "Encoding"); m != nil {
		return in.callMethod(m, a[0])
	}
	return a[0].Items()[1]
}

func textWriterMembers() []member {
	members := append(closingMembers(), member{"Encoding Encoding", writerEncoding})
	for name, ending := range map[string]string{"Write": "", "WriteLine": "\r\n"} {
		members = append(members,
			member{"void " + name + "([object])", func(in *Instance, a []value) value {
				if a[1].typ().rank == 1 && a[1].typ().element == tChar {
					return in.writeText(a[0], charsText(a[1].Items())+ending)
				}
				return in.writeText(a[0], in.toString(a[1])+ending)
			}},
			member{"void " + name + "(string, object, params object[])", func(in *Instance, a []value) value {
				return in.writeText(a[0], in.composite(value{}, a[1], List(in.class.types.arrayOf(tObject, 1), append([]value{a[2]}, a[3].Items()...))).string()+ending)
			}})
	}
	return members
}

func stringWriterMembers() []member {
	return []member{
		{"new([StringBuilder], [IFormatProvider])", func(in *Instance, a []value) value { return in.newStringWriter(a[0]) }},
		{"StringBuilder GetStringBuilder()", item(0)},
	}
}

func streamWriterMembers() []member {
	return []member{
		{"new(Stream, [Encoding], [int], [bool])", func(in *Instance, a []value) value { return in.newStreamWriter(a[0], a[1]) }},
		{"outside new(string, [bool], [Encoding])", func(in *Instance, a []value) value { return in.newStreamWriter(in.NewStream(nil), a[2]) }},
		{"Stream BaseStream", item(0)},
		{"bool AutoFlush", func(*Instance, []value) value { return ofBool(true) }}, {"set bool AutoFlush", nothing},
	}
}
