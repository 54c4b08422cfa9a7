package schema

import (
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
)

const (
	bizTalkSchema = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" `
	payment       = bizTalkSchema + `xmlns:p="urn:p"><xs:annotation><xs:appinfo>
		<b:imports><b:namespace prefix="p" uri="urn:p" location="..\Old\Properties.xsd"/></b:imports></xs:appinfo></xs:annotation>
		<xs:element name="Pay"><xs:annotation><xs:appinfo><b:properties>
		<b:property name="p:Card" xpath="/Pay/Card"/><b:property distinguished="true" xpath="/*[local-name()='Pay']/*[local-name()='Card']"/>
		<b:property name="p:Count" xpath="/Pay/Count"/></b:properties></xs:appinfo></xs:annotation>
		<xs:complexType><xs:sequence><xs:element name="Card" type="xs:string"/><xs:element name="Count" type="xs:int"/></xs:sequence></xs:complexType>
		</xs:element></xs:schema>`
	paymentProperties = bizTalkSchema + `targetNamespace="urn:p"><xs:element name="Card" type="xs:string">
		<xs:annotation><xs:appinfo><b:fieldInfo isSensitive="true"/></xs:appinfo></xs:annotation></xs:element></xs:schema>`
)

func loadPayment(t *testing.T, files fstest.MapFS) *Schema {
	t.Helper()
	files["pay.xsd"] = &fstest.MapFile{Data: []byte(payment)}
	s, err := NewLoader(artefact.NewFiles(files)).Load("pay.xsd")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestARenamedPropertySchemaStillHidesAFieldUnderEveryName(t *testing.T) {
	s := loadPayment(t, fstest.MapFS{"renamed.xsd": {Data: []byte(paymentProperties)}})
	if p := s.Roots[0].Promotions; !p[0].Sensitive || !p[1].Sensitive || p[2].Sensitive || len(s.Warnings) > 0 {
		t.Errorf("got %+v, %v", p, s.Warnings)
	}
}

func TestWithoutItsSchemaAPropertyHasItsFieldsType(t *testing.T) {
	s := loadPayment(t, fstest.MapFS{})
	if got := s.Roots[0].Promotions[2].Builtin; got != "int" {
		t.Errorf("the type is %q", got)
	}
	if len(s.Warnings) != 1 || s.Warnings[0].Code != "property-schema-missing" {
		t.Errorf("the warnings are %v", s.Warnings)
	}
}
