package btm

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

// referring returns a map whose schemas are named as given.
func (s sketch) referring(from, to string) sketch {
	s.files["map.btm"] = strings.NewReplacer(`.\from.xsd`, from, `.\to.xsd`, to).Replace(s.btm())
	return s
}

func inNamespace(space, shorthand string) string {
	return strings.Replace(xsd(shorthand), "<schema ", `<schema targetNamespace="`+space+`" `, 1)
}

// importing returns a schema whose root has a field A, and then the element Party from an import.
func importing(root, location string) string {
	return `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:p="urn:p"><import namespace="urn:p" schemaLocation="` + location + `"/>
		<element name="` + root + `"><complexType><sequence><element name="A" type="string"/><element ref="p:Party"/></sequence></complexType></element></schema>`
}

func TestMapsInPartialFolders(t *testing.T) {
	const party = `<S><A>1</A><p:Party xmlns:p="urn:p"><Name>n</Name></p:Party></S>`
	const soap = "http://schemas.xmlsoap.org/soap/envelope/"
	none := func() map[string]string { return map[string]string{} }
	checkRules(t, []ruleCase{
		{"links tell two schemas of one root apart",
			sketch{from: "R(A)", to: "R(X)", grid: "R/A > R/X", files: none()}.referring("Acme.Schema1", "Acme.Schema2"), "<R><A>1</A></R>", "<R><X>1</X></R>"},
		{"constants name the root", sketch{from: "S(A)", to: "T(X)", grid: "T/X := x", files: none()}.referring("from.xsd", "Acme.Schema2"), "<S/>", "<T><X>x</X></T>"},
		{"an import by type name is found by its namespace", sketch{
			from: importing("S", "Acme.Common.Schema1"), to: "T(X)", grid: "S/Party/Name > T/X", files: map[string]string{"parties.xsd": inNamespace("urn:p", "Party(Name)")},
		}, party, "<T><X>n</X></T>"},
		{"a missing import that no link needs", sketch{from: importing("S", "gone.xsd"), to: "T(X)", grid: "S/A > T/X"}, party, "<T><X>1</X></T>"},
		{"a SOAP fault", sketch{from: "S(A)", to: "T(X Y)", grid: "Fault/faultstring > T/X; Fault/faultactor > T/Y", files: none()}.referring("BTS.soap_envelope_1__1", "to.xsd"),
			`<s:Fault xmlns:s="` + soap + `"><faultstring>no</faultstring></s:Fault>`, "<T><X>no</X></T>"},
		{"a SOAP 1.2 fault", sketch{from: "S(A)", to: "T(X)", grid: "Fault/Reason/Text > T/X", files: none()}.referring("BTS.soap_envelope_1__2+Fault", "to.xsd"),
			`<Fault xmlns="http://www.w3.org/2003/05/soap-envelope"><Reason><Text>no</Text></Reason></Fault>`, "<T><X>no</X></T>"},
		{"a renamed root", sketch{from: "S(A R(A))", to: "T(X)", grid: "Old/A > T/X"}, "<S><A>1</A></S>", "<T><X>1</X></T>"},
	})
}

func TestAMissingImportThatMattersIsNamed(t *testing.T) {
	for _, s := range []sketch{
		{from: importing("S", "gone.xsd"), to: "T(X)", grid: "S/Party/Name > T/X"},
		{from: "S(A)", to: importing("T", "gone.xsd"), grid: "S/A > T/A"},
	} {
		_, err := Load("map.btm", s.options(nil))
		wantText(t, render(diag.From(err)), "schema-import", "gone.xsd")
	}
}

func TestCustomXSLTTakesAnyMessage(t *testing.T) {
	s := sketch{from: "Root(A)", to: "T(X)", extra: `<CustomXSLT XsltPath="own.xsl"/>`, files: map[string]string{
		"own.xsl": `<T xsl:version="1.0" xmlns:xsl="` + xsltNamespace + `"/>`,
	}}.referring("Microsoft.XLANGs.BaseTypes.Any", "to.xsd")
	if m := mustLoad(t, "map.btm", s.options(nil)); m.Sources != nil || len(m.Targets) != 1 || m.Warnings != nil {
		t.Errorf("got %+v", m)
	}
}
