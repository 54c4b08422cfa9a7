package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// xmlWriter is the data of an XmlWriter. Its one item is the TextWriter that it writes to.
type xmlWriter struct {
	dom.Writer
	// encoding is the name in its XML declaration.
	encoding string
	// declares says that the declaration comes by itself, and omitsDeclaration that it never does.
	declares, omitsDeclaration bool
	object                     *object
}

func (w *xmlWriter) copyFor(twin *object, _ *twins) any {
	copied := *w
	copied.Writer = w.Copy()
	copied.object = twin
	return &copied
}

func (w *xmlWriter) flush(in *Instance) {
	in.writeText(w.object.items[0], string(w.Text))
	w.Text = w.Text[:0]
}

func (w *xmlWriter) close(in *Instance) {
	for w.Depth() > 0 {
		w.End(false)
	}
	w.flush(in)
}

func (w *xmlWriter) declare(standalone string) {
	if !w.HasStarted() && !w.omitsDeclaration {
		w.Leaf(dom.Declaration, "xml", declarationText(w.encoding, standalone))
	}
}

// newXMLWriter writes to a TextWriter, a StringBuilder, or a Stream in an encoding.
func (in *Instance) newXMLWriter(target, encoding value) *xmlWriter {
	switch in.notNull(target, "output").Data().(type) {
	case *stream:
		target = in.newStreamWriter(target, encoding)
	case *builder:
		target = in.newStringWriter(target)
	}
	in.adopt(target.object(), findType("TextWriter", 0))
	w := &xmlWriter{encoding: webName(in.encodingOf(writerEncoding(in, []value{target})))}
	w.object = &object{items: []value{target}, data: w}
	return w
}

// writing runs a step on an XmlWriter, and passes on what it wrote.
func (in *Instance) writing(writer value, step func(w *xmlWriter)) value {
	w := in.notNull(writer, "writer").Data().(*xmlWriter)
	if w.declares {
		w.declare("")
	}
	step(w)
	if w.Depth() > xmldoc.MaxDepth {
		in.refuse(overLimit("the document nests deeper than the limit of %d elements", xmldoc.MaxDepth))
	}
	in.spend(w.Depth())
	w.flush(in)
	return value{}
}

func (in *Instance) writeNode(writer value, n *dom.Node) value {
	return in.writing(writer, func(w *xmlWriter) {
		if w.Indent != "" {
			in.snapshot(n, true) // which refuses a tree so deep that its indentation would not fit
		}
		switch {
		case n.Kind == dom.Attribute && w.IsInTag():
			w.Attribute(n.Name, n.Value)
		case n.Kind == dom.Document && n.First != nil && n.First.Kind == dom.Declaration && (w.HasStarted() || w.omitsDeclaration):
			for child := n.First.Next; child != nil; child = child.Next {
				w.Node(child)
			}
		default:
			w.Node(n)
		}
	})
}

// saveDocument is XmlDocument.Save. To a stream, it keeps the document's own declaration, and writes in its encoding.
func saveDocument(in *Instance, document *dom.Node, a []value) value {
	writer := a[1]
	_, isStream := writer.Data().(*stream)
	if _, isXMLWriter := writer.Data().(*xmlWriter); !isXMLWriter {
		var encoding value
		if first := document.First; first != nil && first.Kind == dom.Declaration && strings.Contains(first.Value, `encoding="`) {
			encoding = in.encoding(strings.Split(first.Value[strings.Index(first.Value, "encoding="):], `"`)[1])
		}
		w := in.newXMLWriter(writer, encoding)
		if !document.KeepsSpace {
			w.Indent = "  "
		}
		writer = value{ref: w.object}
	}
	if !isStream {
		in.writing(writer, func(w *xmlWriter) { w.declare("") })
	}
	return in.writeNode(writer, document)
}

// The items of an XmlWriterSettings.
const (
	indentSetting = iota
	indentCharsSetting
	omitSetting
	encodingSetting
	conformanceSetting
	closeSetting
	settingCount
)

// storedProperties returns properties that only keep their values, each among the items at its index.
func storedProperties(declarations ...string) (members []member) {
	for i, declaration := range declarations {
		members = append(members, member{declaration, item(i)}, member{"set " + declaration, func(_ *Instance, a []value) value {
			a[0].Items()[i] = a[1]
			return value{}
		}})
	}
	return members
}

func newWriterSettings(in *Instance, _ []value) value {
	items := make([]value, settingCount)
	items[indentCharsSetting] = ofString("  ")
	items[encodingSetting] = Wrap(findType("Encoding", 0), in.encodingOf(value{}))
	items[conformanceSetting] = ofInt(documentConformance)
	return ofItems(items)
}

const documentConformance = 2

func writerSettingsMembers() []member {
	return append(storedProperties("bool Indent", "string IndentChars", "bool OmitXmlDeclaration", "Encoding Encoding", "ConformanceLevel ConformanceLevel", "bool CloseOutput"),
		member{"new()", newWriterSettings})
}

func createXMLWriter(in *Instance, a []value) value {
	settings := a[1].Items()
	if settings == nil {
		settings = newWriterSettings(in, nil).Items()
	}
	w := in.newXMLWriter(a[0], settings[encodingSetting])
	w.IsStrict = true
	w.omitsDeclaration = settings[omitSetting].bool()
	w.declares = settings[conformanceSetting].n == documentConformance
	if settings[indentSetting].bool() {
		const widest = 64
		chars := settings[indentCharsSetting].string()
		w.Indent = chars[:min(len(chars), widest)]
	}
	return value{ref: w.object}
}

// startElement reads (name), (local name, namespace) or (prefix, local name, namespace). What is left out comes from
// the namespaces in scope.
func (in *Instance) startElement(w *xmlWriter, args []value) {
	args = slices.DeleteFunc(slices.Clone(args), func(v value) bool { return !v.given() })
	name := in.xmlName(args)
	switch {
	case len(args) == 1 && name.Prefix != "": // XmlTextWriter takes a prefix that is declared afterwards
		name = dom.Name{Local: name.Qualified(), Space: w.SpaceOf("")}
	case len(args) == 1 || args[len(args)-1].null():
		name.Space = w.SpaceOf(name.Prefix)
	case len(args) == 2 || args[0].null():
		name.Prefix, _ = w.PrefixOf(name.Space)
	}
	w.Start(name)
}

// valueLast parts arguments such as (name, [namespace], value) into those before the value, and the value.
func valueLast(args []value) (name []value, text string) {
	args = slices.DeleteFunc(slices.Clone(args), func(v value) bool { return !v.given() })
	return args[:len(args)-1], args[len(args)-1].string()
}

func xmlWriterMembers() []member {
	write := func(signature string, step func(in *Instance, w *xmlWriter, a []value)) member {
		return member{"void Write" + signature, func(in *Instance, a []value) value {
			return in.writing(a[0], func(w *xmlWriter) { step(in, w, a[1:]) })
		}}
	}
	leaf := func(name string, kind dom.Kind) member {
		return write(name+"(string)", func(_ *Instance, w *xmlWriter, a []value) { w.Leaf(kind, "", a[0].string()) })
	}
	end := func(name string, hasEndTag bool) member {
		return write(name+"()", func(in *Instance, w *xmlWriter, _ []value) {
			if w.Depth() == 0 {
				panic(in.exception("InvalidOperationException", "There was no XML start tag open."))
			}
			w.End(hasEndTag)
		})
	}
	return append(closingMembers(), []member{
		{"static Self Create(Stream, [XmlWriterSettings])", createXMLWriter}, {"static Self Create(TextWriter, [XmlWriterSettings])", createXMLWriter},
		{"outside static Self Create(string, [XmlWriterSettings])", func(in *Instance, a []value) value {
			return createXMLWriter(in, []value{in.NewStream(nil), a[1]})
		}},
		{"static Self Create(StringBuilder, [XmlWriterSettings])", createXMLWriter},
		{"void WriteStartDocument([bool])", func(in *Instance, a []value) value {
			switch w := a[0].Data().(*xmlWriter); {
			case !a[1].given():
				w.declare("")
			case a[1].bool():
				w.declare("yes")
			default:
				w.declare("no")
			}
			return in.writing(a[0], func(*xmlWriter) {})
		}},
		write("EndDocument()", func(in *Instance, w *xmlWriter, _ []value) { w.close(in) }),
		write("StartElement(string, [string], [string])", (*Instance).startElement),
		end("EndElement", false), end("FullEndElement", true),
		write("ElementString(string, string, [string], [string])", func(in *Instance, w *xmlWriter, a []value) {
			name, text := valueLast(a)
			in.startElement(w, name)
			if text != "" {
				w.Leaf(dom.Text, "", text)
			}
			w.End(false)
		}),
		write("AttributeString(string, string, [string], [string])", func(in *Instance, w *xmlWriter, a []value) {
			if !w.IsInTag() {
				panic(in.exception("InvalidOperationException", "An attribute can only be written after the start of an element."))
			}
			written, text := valueLast(a)
			name := in.xmlName(written)
			if name.Space == "" && name.Prefix != "" {
				name.Space = w.SpaceOf(name.Prefix)
			}
			w.Attribute(name, text)
		}),
		leaf("String", dom.Text), leaf("Whitespace", dom.Whitespace), leaf("CData", dom.CDATA), leaf("Comment", dom.Comment),
		write("Value(object)", func(in *Instance, w *xmlWriter, a []value) { w.Leaf(dom.Text, "", in.ToXMLText(a[0])) }),
		write("Node(XmlReader, bool)", func(in *Instance, w *xmlWriter, a []value) {
			in.reading(in.notNull(a[0], "reader"), func(c *cursor) value {
				if c.at == nil && !c.hasEnded {
					c.at = c.top
				}
				if c.isAtEndTag {
					w.End(true)
				} else if c.at != nil {
					in.spend(c.at.Size() / bytesPerStep)
					w.Node(c.at)
				}
				c.skip()
				return value{}
			})
		}),
		write("Raw(string)", func(_ *Instance, w *xmlWriter, a []value) { w.Raw(a[0].string()) }),
		write("ProcessingInstruction(string, string)", func(_ *Instance, w *xmlWriter, a []value) { w.Leaf(dom.Instruction, a[0].string(), a[1].string()) }),
	}...)
}

func xmlTextWriterMembers() []member {
	of := func(a []value) *xmlWriter { return a[0].Data().(*xmlWriter) }
	return []member{
		{"new(TextWriter)", func(in *Instance, a []value) value { return value{ref: in.newXMLWriter(a[0], value{}).object} }},
		{"new(Stream, Encoding)", func(in *Instance, a []value) value {
			w := in.newXMLWriter(a[0], a[1])
			if a[1].null() {
				w.encoding = ""
			}
			return value{ref: w.object}
		}},
		{"outside new(string, Encoding)", func(in *Instance, a []value) value {
			return value{ref: in.newXMLWriter(in.NewStream(nil), a[1]).object}
		}},
		{"Formatting Formatting", func(_ *Instance, a []value) value { return ofBool(of(a).Indent != "") }},
		{"set Formatting Formatting", func(_ *Instance, a []value) value {
			of(a).Indent = strings.Repeat("  ", ofBool(a[1].bool()).int())
			return value{}
		}},
		{"Stream BaseStream", func(_ *Instance, a []value) value {
			if target := a[0].Items()[0].Items()[0]; target.typ().isA(findType("Stream", 0)) {
				return target
			}
			return value{}
		}},
	}
}
