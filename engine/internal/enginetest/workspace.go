// Package enginetest is a small workspace and ways to run it, for the tests of the engine and its stages.
package enginetest

import (
	"fmt"
	"strings"
	"testing/fstest"
)

// LineSchema returns a flat-file schema of one tagged, comma-separated line a message.
// A field named Field>Property is promoted, and one named Field:type has that type.
func LineSchema(root, tag string, fields ...string) string {
	var elements, promotions strings.Builder
	for i, field := range fields {
		field, property, isPromoted := strings.Cut(field, ">")
		field, kind, isTyped := strings.Cut(field, ":")
		if !isTyped {
			kind = "string"
		}
		fmt.Fprintf(&elements, `<xs:element name="%s" type="xs:%s">%s</xs:element>`, field, kind, Annotation(`<b:fieldInfo sequence_number="%d"/>`, i+1))
		if isPromoted {
			fmt.Fprintf(&promotions, `<b:property name="p:%s" xpath="/*[local-name()='%s']/*[local-name()='R']/*[local-name()='%s']"/>`, property, root, field)
		}
	}
	return Schema(Annotation(`<b:schemaInfo standard="Flat File"/>`+ImportProperties) + `<xs:element name="` + root + `">` +
		Annotation(`<b:recordInfo structure="delimited" child_delimiter_type="hex" child_delimiter="0xA" child_order="postfix"/><b:properties>%s</b:properties>`, &promotions) +
		`<xs:complexType><xs:sequence><xs:element name="R">` +
		Annotation(`<b:recordInfo tag_name="%s" structure="delimited" child_delimiter_type="char" child_delimiter="," child_order="prefix" sequence_number="1"/>`, tag) +
		`<xs:complexType><xs:sequence>` + elements.String() + `</xs:sequence></xs:complexType></xs:element></xs:sequence></xs:complexType></xs:element>`)
}

// ImportProperties lets a schema promote to Properties.xsd.
const ImportProperties = `<b:imports><b:namespace prefix="p" uri="urn:p" location=".\Properties.xsd"/></b:imports>`

// Annotation wraps BizTalk's markup for a schema.
func Annotation(format string, args ...any) string {
	return "<xs:annotation><xs:appinfo>" + fmt.Sprintf(format, args...) + "</xs:appinfo></xs:annotation>"
}

// Schema returns a schema without a target namespace.
func Schema(content string) string {
	return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:p">` + content + `</xs:schema>`
}

// Stylesheet returns one with a single template, for the document.
func Stylesheet(template string, declarations ...string) string {
	return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s" exclude-result-prefixes="msxsl s">` +
		strings.Join(declarations, "") + `<xsl:template match="/">` + template + `</xsl:template></xsl:stylesheet>`
}

// Workspace has payments (P,id,region,amount) between a header (H,sender,card) and a trailer (T,count,sum).
func Workspace(config string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"debatch.yaml": config,
		"Pay.xsd":      LineSchema("Pay", "P", "Id", "Region>Region", "Amount:decimal"),
		"Note.xsd":     LineSchema("Note", "N", "Text", "From>Sender"),
		"Head.xsd":     LineSchema("Head", "H", "Sender>Sender", "Card>Card"),
		"Tail.xsd":     LineSchema("Tail", "T", "Count", "Sum"),
		"Properties.xsd": strings.Replace(Schema(Annotation(`<b:schemaInfo schema_type="property"/>`)+
			`<xs:element name="Size" type="xs:int"/><xs:element name="Open" type="xs:boolean"/><xs:element name="At" type="xs:dateTime"/>`+
			`<xs:element name="Card" type="xs:string">`+Annotation(`<b:fieldInfo isSensitive="true"/>`)+`</xs:element>`), "<xs:schema ", `<xs:schema targetNamespace="urn:p" `, 1),
		"Box.xsd": Schema(Annotation(`<b:schemaInfo is_envelope="yes"/>`+ImportProperties) + `<xs:element name="Box">` +
			Annotation(`<b:recordInfo body_xpath="/*[local-name()='Box']/*[local-name()='In']"/><b:properties><b:property name="p:Region" xpath="/*[local-name()='Box']/*[local-name()='For']"/></b:properties>`) +
			`<xs:complexType><xs:sequence><xs:element name="For" type="xs:string"/><xs:element name="In"><xs:complexType><xs:sequence><xs:any maxOccurs="unbounded"/></xs:sequence></xs:complexType></xs:element></xs:sequence></xs:complexType></xs:element>`),
		"Typed.xsd":   LineSchema("Typed", "Y", "Size>Size", "Open>Open", "At>At"),
		"When.xsd":    LineSchema("When", "W", "At>At"),
		"Ansi.xsd":    strings.Replace(LineSchema("Ansi", "A", "Text"), `standard=`, `codepage="1252" standard=`, 1),
		"nothing.xsl": Stylesheet(`<xsl:apply-templates select="/Other"/>`),
		"stray.xsl":   Stylesheet(`<xsl:value-of select="."/>`),
		"latin.xsl":   Stylesheet(`<xsl:value-of select="."/>`, `<xsl:output method="text" encoding="iso-8859-1"/>`),
		"counter.xsl": Stylesheet(`<n><xsl:value-of select="s:Next()"/></n>`,
			`<msxsl:script language="C#" implements-prefix="s">static int count; public int Next() { return ++count; }</msxsl:script>`),
		"note.xsl":  Stylesheet(`<Note><R><Text><xsl:value-of select="//Id"/></Text><From/></R></Note>`),
		"fussy.xsl": Stylesheet(`<xsl:if test="//Id = 2"><xsl:message terminate="yes">not two</xsl:message></xsl:if><xsl:copy-of select="*"/>`),
		"first.xsl": Stylesheet(`<Sum ids="{//Id}"/>`),
		"next.xsl":  Stylesheet(`<Sum ids="{/*/InputMessagePart_0/Sum/@ids}+{/*/InputMessagePart_1//Id}"/>`),
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}
