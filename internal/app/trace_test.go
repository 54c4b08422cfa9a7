package app

import (
	"testing"

	"github.com/debatch/debatch/internal/app/scene"
)

func TestOnlyTheFieldThatTheMapReadsIsLit(t *testing.T) {
	p := newPage(t, "sample=composed-message")
	// The second order has this street twice.
	p.point(scene.InputPane, "90 Orchard Way    Northgate  41007\r\nITEMS")
	if got := p.marked(scene.OutputPane, "lit"); got != "" {
		t.Errorf("the street to ship to lights %q", got)
	}
	p.point(scene.InputPane, "90 Orchard Way")
	if got := p.marked(scene.OutputPane, "lit"); got != "90 Orchard Way" {
		t.Errorf("the street to bill lights %q", got)
	}
	p.point(scene.InputPane, "Purchase orders")
	if got := p.marked(scene.InputPane, "lit"); got != "Purchase orders" {
		t.Errorf("a field of the header lights %q", got)
	}
	p.point(scene.OutputPane, "276.00")
	if got := p.marked(scene.InputPane, "lit"); got != "406.90" {
		t.Errorf("the amount lights %q", got)
	}
}

func TestAPieceOfAMapsTextLightsItsOwnSource(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn(scene.MessagesPane, map[string][]byte{
		"debatch.yaml": []byte("input: in.xml\nsteps: [map: text.xsl]\n"),
		"in.xml":       []byte("<m><v>5</v><v>7</v></m>"),
		"text.xsl": []byte(`<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform"><x:output method="text"/>` +
			`<x:template match="v"><x:value-of select=". * 2"/>;</x:template></x:stylesheet>`),
	}))
	p.point(scene.OutputPane, "14")
	if input, output := p.marked(scene.InputPane, "lit"), p.marked(scene.OutputPane, "lit"); input != "<v>7</v>" || output != "14" {
		t.Errorf("%q and %q are lit", input, output)
	}
}

func TestAHeaderThatAPortWritesLightsItsSource(t *testing.T) {
	p := newPage(t, "sample=header-properties")
	p.point(scene.OutputPane, "B0317")
	if input, output := p.marked(scene.InputPane, "lit"), p.marked(scene.OutputPane, "lit"); input != "B0317" || output != "B0317" {
		t.Errorf("%q and %q are lit", input, output)
	}
}

func TestAFieldOfAnEnvelopeLightsWhatItFills(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn(scene.MessagesPane, map[string][]byte{
		"debatch.yaml": []byte("input: in.xml\nreceive: {envelope: Box.xsd}\nsend: [{name: o, envelope: Box.xsd}]\n"),
		"in.xml":       []byte("<Box><Id>k1</Id><In><m>5</m><m>7</m></In></Box>"),
		"Box.xsd": []byte(`<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:p">
			<annotation><appinfo><b:schemaInfo is_envelope="yes"/></appinfo></annotation>
			<element name="Box"><annotation><appinfo><b:recordInfo body_xpath="/*[local-name()='Box']/*[local-name()='In']"/>
			<b:properties><b:property name="p:Key" xpath="/*[local-name()='Box']/*[local-name()='Id']"/></b:properties></appinfo></annotation>
			<complexType><sequence><element name="Id" type="string"/><element name="In"><complexType><sequence>
			<any maxOccurs="unbounded" processContents="skip"/></sequence></complexType></element></sequence></complexType></element></schema>`),
	}))
	for _, pane := range []string{scene.InputPane, scene.OutputPane} {
		p.point(pane, "k1")
		if input, output := p.marked(scene.InputPane, "lit"), p.marked(scene.OutputPane, "lit"); input != "<Id>k1</Id>" || output != input {
			t.Errorf("from the %s, %q and %q are lit", pane, input, output)
		}
	}
}
