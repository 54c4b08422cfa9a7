package artefact

// builtInFolder starts the names under which BizTalk's own schemas are read. No file on Windows has a colon in its name.
const builtInFolder = "biztalk:/"

// AnyNamespace is that of Microsoft.XLANGs.BaseTypes.Any, the schema of a message that may be any document.
const AnyNamespace = "http://schemas.microsoft.com/BizTalk/2003/Any"

// AggregateNamespace is that of the element that wraps the parts of a multi-part message.
const AggregateNamespace = "http://schemas.microsoft.com/BizTalk/2003/aggschema"

// builtInSchema returns the text of a schema that comes with BizTalk, by its .NET type name, or "".
func builtInSchema(name string) string {
	const (
		anything = `<xs:any processContents="lax" minOccurs="0" maxOccurs="unbounded"/>`
		open     = `<xs:complexType name="Open"><xs:sequence>` + anything + `</xs:sequence><xs:anyAttribute processContents="lax"/></xs:complexType>`
		bizTalk  = ` xmlns:b="http://schemas.microsoft.com/BizTalk/2003"`
		envelope = `<xs:annotation><xs:appinfo><b:schemaInfo is_envelope="yes"` + bizTalk + `/></xs:appinfo></xs:annotation>` + open + `
<xs:element name="Envelope"><xs:annotation><xs:appinfo>
  <b:recordInfo body_xpath="/*[local-name()='Envelope']/*[local-name()='Body']"` + bizTalk + `/>
</xs:appinfo></xs:annotation><xs:complexType>
  <xs:sequence><xs:element ref="Header" minOccurs="0"/><xs:element ref="Body"/></xs:sequence><xs:anyAttribute processContents="lax"/>
</xs:complexType></xs:element>
<xs:element name="Header" type="Open"/>
<xs:element name="Body" type="Open"/>`
	)
	schema := func(space, form, body string) string {
		return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="` + space + `" targetNamespace="` + space +
			`" elementFormDefault="` + form + `">` + "\n" + body + "\n</xs:schema>"
	}
	switch name {
	case "Microsoft.XLANGs.BaseTypes.Any":
		return schema(AnyNamespace, "unqualified", open+`<xs:element name="Root" type="Open"/>`)
	case "BTS.soap_envelope_1__1":
		return schema("http://schemas.xmlsoap.org/soap/envelope/", "unqualified", envelope+`
<xs:element name="Fault"><xs:complexType><xs:sequence>
  <xs:element name="faultcode" type="xs:QName"/>
  <xs:element name="faultstring" type="xs:string"/>
  <xs:element name="faultactor" type="xs:anyURI" minOccurs="0"/>
  <xs:element name="detail" type="Open" minOccurs="0"/>
</xs:sequence></xs:complexType></xs:element>`)
	case "BTS.soap_envelope_1__2":
		return schema("http://www.w3.org/2003/05/soap-envelope", "qualified", envelope+`
<xs:complexType name="Code"><xs:sequence>
  <xs:element name="Value" type="xs:QName"/><xs:element name="Subcode" type="Code" minOccurs="0"/>
</xs:sequence></xs:complexType>
<xs:element name="Fault"><xs:complexType><xs:sequence>
  <xs:element name="Code" type="Code"/>
  <xs:element name="Reason"><xs:complexType><xs:sequence>
    <xs:element name="Text" maxOccurs="unbounded"><xs:complexType><xs:simpleContent>
      <xs:extension base="xs:string"><xs:attribute ref="xml:lang" use="required"/></xs:extension>
    </xs:simpleContent></xs:complexType></xs:element>
  </xs:sequence></xs:complexType></xs:element>
  <xs:element name="Node" type="xs:anyURI" minOccurs="0"/>
  <xs:element name="Role" type="xs:anyURI" minOccurs="0"/>
  <xs:element name="Detail" type="Open" minOccurs="0"/>
</xs:sequence></xs:complexType></xs:element>`)
	}
	return ""
}

// BuiltIn returns the name under which one of BizTalk's own schemas is read, given its .NET type name, or "".
func BuiltIn(name string) string {
	typeName := parseTypeName(name).full
	if builtInSchema(typeName) == "" {
		return ""
	}
	return builtInFolder + typeName
}
