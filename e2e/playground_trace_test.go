package e2e

import "testing"

func TestAComputedValueLightsItsSourcesAndBack(t *testing.T) {
	b := newTab(t)
	b.play("sample=composed-message")
	b.pointAt("output", "276.00")
	b.seeInEditor("input", ".lit", "40")
	b.seeInEditor("input", ".lit", "6.90")
	b.see("#trace", "Comes from", "Quantity 40", "OrderToInvoice.btm (")
	b.checkAccessibility()
	b.screenshot("trace")

	b.clickText("#trace .node", "6.90")
	b.see("#trace", "Goes into", "276.00")
	b.seeInEditor("output", ".lit", "276.00")

	// The address to ship to has the same street as the one to bill, and the map reads only one of them.
	b.pointAt("input", "Glasshouse 3")
	b.see("#trace", "no field that the maps write")
}

func TestAnAbsentNodeSaysWhatKeptItOut(t *testing.T) {
	b := newTab(t)
	b.pasteStock(stockRows)
	b.clickText(".tab", "map.xsl")
	b.paste("files", stylesheet(`<xsl:template match="/*"><xsl:copy><Row><xsl:copy-of select="*/Sku | */Name"/>
		<xsl:if test="*/Count > 100"><Count>many</Count></xsl:if></Row></xsl:copy></xsl:template>`))
	b.click("#stage-steps-0")
	b.clickText(".messages [role=option]", "HS-204")
	b.see("#trace", "Left out", "Stock/Row/Count", `*/Count > 100 is false, where Count is "31"`)
}

func TestTheTestTabShowsCoverage(t *testing.T) {
	b := newTab(t)
	b.play("sample=composed-message")
	_, zipped := b.download("#download", "#get-test")
	b.drop("#messages-pane", b.onDisk(map[string][]byte{"test.zip": zipped})...)
	b.see("#verdict", "Test passes")
	b.click("#verdict")
	b.see("#tests .coverage", "Coverage of OrderToInvoice.btm", "100%", "14/14 links")
	b.screenshot("coverage")
}
