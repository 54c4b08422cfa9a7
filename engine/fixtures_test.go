package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
)

// lineSchema returns a flat-file schema of one tagged, comma-separated line a message.
// A field named Field>Property is promoted, and one named Field:type has that type.
func lineSchema(root, tag string, fields ...string) string {
	var elements, promotions strings.Builder
	for i, field := range fields {
		field, property, isPromoted := strings.Cut(field, ">")
		field, kind, isTyped := strings.Cut(field, ":")
		if !isTyped {
			kind = "string"
		}
		fmt.Fprintf(&elements, `<xs:element name="%s" type="xs:%s">%s</xs:element>`, field, kind, annotation(`<b:fieldInfo sequence_number="%d"/>`, i+1))
		if isPromoted {
			fmt.Fprintf(&promotions, `<b:property name="p:%s" xpath="/*[local-name()='%s']/*[local-name()='R']/*[local-name()='%s']"/>`, property, root, field)
		}
	}
	return schemaOf(annotation(`<b:schemaInfo standard="Flat File"/>`+importProperties) + `<xs:element name="` + root + `">` +
		annotation(`<b:recordInfo structure="delimited" child_delimiter_type="hex" child_delimiter="0xA" child_order="postfix"/><b:properties>%s</b:properties>`, &promotions) +
		`<xs:complexType><xs:sequence><xs:element name="R">` +
		annotation(`<b:recordInfo tag_name="%s" structure="delimited" child_delimiter_type="char" child_delimiter="," child_order="prefix" sequence_number="1"/>`, tag) +
		`<xs:complexType><xs:sequence>` + elements.String() + `</xs:sequence></xs:complexType></xs:element></xs:sequence></xs:complexType></xs:element>`)
}

const importProperties = `<b:imports><b:namespace prefix="p" uri="urn:p" location=".\Properties.xsd"/></b:imports>`

func annotation(format string, args ...any) string {
	return "<xs:annotation><xs:appinfo>" + fmt.Sprintf(format, args...) + "</xs:appinfo></xs:annotation>"
}

func schemaOf(content string) string {
	return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:p">` + content + `</xs:schema>`
}

func stylesheet(template string, declarations ...string) string {
	return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s" exclude-result-prefixes="msxsl s">` +
		strings.Join(declarations, "") + `<xsl:template match="/">` + template + `</xsl:template></xsl:stylesheet>`
}

// workspace has payments (P,id,region,amount) between a header (H,sender,card) and a trailer (T,count,sum).
func workspace(config string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"debatch.yaml": config,
		"Pay.xsd":      lineSchema("Pay", "P", "Id", "Region>Region", "Amount:decimal"),
		"Note.xsd":     lineSchema("Note", "N", "Text", "From>Sender"),
		"Head.xsd":     lineSchema("Head", "H", "Sender>Sender", "Card>Card"),
		"Tail.xsd":     lineSchema("Tail", "T", "Count", "Sum"),
		"Properties.xsd": strings.Replace(schemaOf(annotation(`<b:schemaInfo schema_type="property"/>`)+
			`<xs:element name="Size" type="xs:int"/><xs:element name="Open" type="xs:boolean"/><xs:element name="At" type="xs:dateTime"/>`+
			`<xs:element name="Card" type="xs:string">`+annotation(`<b:fieldInfo isSensitive="true"/>`)+`</xs:element>`), "<xs:schema ", `<xs:schema targetNamespace="urn:p" `, 1),
		"Box.xsd": schemaOf(annotation(`<b:schemaInfo is_envelope="yes"/>`+importProperties) + `<xs:element name="Box">` +
			annotation(`<b:recordInfo body_xpath="/*[local-name()='Box']/*[local-name()='In']"/><b:properties><b:property name="p:Region" xpath="/*[local-name()='Box']/*[local-name()='For']"/></b:properties>`) +
			`<xs:complexType><xs:sequence><xs:element name="For" type="xs:string"/><xs:element name="In"><xs:complexType><xs:sequence><xs:any maxOccurs="unbounded"/></xs:sequence></xs:complexType></xs:element></xs:sequence></xs:complexType></xs:element>`),
		"Typed.xsd":   lineSchema("Typed", "Y", "Size>Size", "Open>Open", "At>At"),
		"When.xsd":    lineSchema("When", "W", "At>At"),
		"Ansi.xsd":    strings.Replace(lineSchema("Ansi", "A", "Text"), `standard=`, `codepage="1252" standard=`, 1),
		"nothing.xsl": stylesheet(`<xsl:apply-templates select="/Other"/>`),
		"stray.xsl":   stylesheet(`<xsl:value-of select="."/>`),
		"latin.xsl":   stylesheet(`<xsl:value-of select="."/>`, `<xsl:output method="text" encoding="iso-8859-1"/>`),
		"counter.xsl": stylesheet(`<n><xsl:value-of select="s:Next()"/></n>`,
			`<msxsl:script language="C#" implements-prefix="s">static int count; public int Next() { return ++count; }</msxsl:script>`),
		"note.xsl":  stylesheet(`<Note><R><Text><xsl:value-of select="//Id"/></Text><From/></R></Note>`),
		"fussy.xsl": stylesheet(`<xsl:if test="//Id = 2"><xsl:message terminate="yes">not two</xsl:message></xsl:if><xsl:copy-of select="*"/>`),
		"first.xsl": stylesheet(`<Sum ids="{//Id}"/>`),
		"next.xsl":  stylesheet(`<Sum ids="{/*/InputMessagePart_0/Sum/@ids}+{/*/InputMessagePart_1//Id}"/>`),
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func load(t testing.TB, config string) *engine.Pipeline {
	t.Helper()
	p, err := engine.Load(workspace(config), ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// refusal returns why a configuration does not load.
func refusal(t testing.TB, config string) (rendered string) {
	t.Helper()
	_, err := engine.Load(workspace(config), ".", engine.Options{})
	for _, d := range engine.Diagnostics(err) {
		rendered += d.Render()
	}
	return rendered
}

func input(text string) engine.Input {
	return engine.Input{Name: "in.txt", Reader: strings.NewReader(text)}
}

// outcome is all that a run gave.
type outcome struct {
	engine.Summary
	stream  string
	files   map[string]string
	reports string
}

func stream(t testing.TB, config string, inputs ...string) (o outcome) {
	t.Helper()
	var out bytes.Buffer
	o.write(t, config, engine.Output{Stream: &out}, inputs)
	o.stream = out.String()
	return o
}

func files(t testing.TB, config string, inputs ...string) (o outcome) {
	t.Helper()
	o.files = map[string]string{}
	o.write(t, config, engine.Output{Create: func(name, _ string) (io.WriteCloser, error) {
		if _, exists := o.files[name]; exists {
			t.Errorf("%s was created twice", name)
		}
		return &mapFile{o.files, name}, nil
	}}, inputs)
	return o
}

func (o *outcome) write(t testing.TB, config string, out engine.Output, texts []string) {
	t.Helper()
	var inputs []engine.Input
	for _, text := range texts {
		inputs = append(inputs, input(text))
	}
	out.Report = func(d *engine.Diagnostic) { o.reports += d.Render() }
	summary, err := load(t, config).Write(t.Context(), out, inputs...)
	if o.Summary = summary; (err != nil) != summary.Failed || summary.Read != summary.Delivered+summary.Suspended {
		t.Errorf("the summary %+v does not fit the error %v", summary, err)
	}
}

type mapFile struct {
	files map[string]string
	name  string
}

func (f *mapFile) Write(p []byte) (int, error) {
	f.files[f.name] += string(p)
	return len(p), nil
}

func (*mapFile) Close() error { return nil }

func mustContain(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
