package features

import (
	"fmt"
	"strings"
)

// flatSchema returns a schema whose messages are the given records, a line each.
func flatSchema(settings, promotions string, records ...string) string {
	return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003" xmlns:p="urn:properties">` +
		annotation(`<b:schemaInfo standard="Flat File" `+settings+`/><b:imports><b:namespace prefix="p" uri="urn:properties"/></b:imports>`) +
		`<xs:element name="Message">` +
		annotation(`<b:recordInfo structure="delimited" child_delimiter_type="hex" child_delimiter="0xD 0xA" child_order="postfix"/><b:properties>`+promotions+`</b:properties>`) +
		sequence(records) + `</xs:element></xs:schema>`
}

func annotation(content string) string {
	return "<xs:annotation><xs:appinfo>" + content + "</xs:appinfo></xs:annotation>"
}

func sequence(children []string) string {
	return "<xs:complexType><xs:sequence>" + strings.Join(children, "") + "</xs:sequence></xs:complexType>"
}

const (
	commas     = `structure="delimited" child_delimiter_type="char" child_delimiter="," `
	infix      = commas + `child_order="infix"`
	positional = `structure="positional"`
	optional   = `minOccurs="0"`
)

func tagged(tag string) string { return commas + `child_order="prefix" tag_name="` + tag + `"` }

func record(name, occurs, info string, fields ...string) string {
	return fmt.Sprintf(`<xs:element name="%s" %s>%s%s</xs:element>`, name, occurs, annotation("<b:recordInfo "+info+"/>"), sequence(fields))
}

func field(name, kind, occurs, info string) string {
	return fmt.Sprintf(`<xs:element name="%s" type="xs:%s" %s>%s</xs:element>`, name, kind, occurs, annotation("<b:fieldInfo "+info+"/>"))
}

func numbered(count int, each func(i int) string) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = each(i)
	}
	return all
}

// saleFields are those of the row that most features read.
func saleFields(info string) []string {
	return []string{
		field("Id", "int", "", info), field("Day", "date", "", info), field("Customer", "string", "", info),
		field("Town", "string", "", info), field("Product", "string", "", info), field("Amount", "decimal", "", info),
	}
}

func saleSchema(promoted ...string) string {
	var promotions string
	for _, name := range promoted {
		promotions += fmt.Sprintf(`<b:property name="p:%s" xpath="/*[local-name()='Message']/*[local-name()='Sale']/*[local-name()='%[1]s']"/>`, name)
	}
	return flatSchema("", promotions, record("Sale", "", infix, saleFields("")...))
}

const accountFields = 40

func accountWidth(column int) int { return []int{9, 12, 30, 10, 20}[column%5] }

// accountSchema has three kinds of wide positional record, each with its tag.
func accountSchema() string {
	line := func(name, occurs, tag string) string {
		return record(name, occurs, positional+` tag_name="`+tag+`"`, numbered(accountFields, func(i int) string {
			offset := 0
			if i == 0 {
				offset = len(tag)
			}
			return field(fmt.Sprint(name, i), "string", "", fmt.Sprintf(`pos_offset="%d" pos_length="%d"`, offset, accountWidth(i)))
		})...)
	}
	return flatSchema("", "", line("Holder", "", "HLD"), line("Entry", `maxOccurs="unbounded"`, "ENT"), line("Balance", "", "BAL"))
}

const keysAndSorting = `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:key name="byCustomer" match="Sale" use="Customer"/>
  <xsl:template match="/">
    <Customers>
      <xsl:for-each select="/*/Sale[generate-id() = generate-id(key('byCustomer', Customer)[1])]">
        <xsl:sort select="Customer"/>
        <Customer name="{Customer}" total="{sum(key('byCustomer', Customer)/Amount)}">
          <xsl:for-each select="key('byCustomer', Customer)">
            <xsl:sort select="Amount" data-type="number"/>
            <xsl:copy-of select="Id"/>
          </xsl:for-each>
        </Customer>
      </xsl:for-each>
    </Customers>
  </xsl:template>
</xsl:stylesheet>`
