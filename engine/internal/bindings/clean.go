package bindings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Adapters keep their secrets under any name, in XML that is escaped up to three times over, so no search could find them
// all. Cleaning therefore copies what Parse reads, and nothing else.
var (
	keptElements = strings.Fields(`
		ModuleRefCollection ModuleRef Services Service Ports Port ReceivePortRef SendPortRef DistributionListRef
		ReceivePortCollection ReceivePort ReceiveLocations ReceiveLocation ReceiveLocationTransportType
		SendPortCollection SendPort PrimaryTransport TransportType DistributionListCollection DistributionList SendPorts
		ReceivePipeline SendPipeline TransmitPipeline Transforms InboundTransforms OutboundTransforms Transform
		Stages Stage Components Group
		Roles Role EnlistedParties EnlistedParty Mappings Mapping PartyCollection Party Aliases`)
	keptAttributes = strings.Fields(`
		Name FullName FullyQualifiedName AssemblyQualifiedName IsStatic IsTwoWay Property Operator vt PortTypeName OperationName Qualifier`)
)

const cleanNotice = " Cleaned by Debatch: adapters' settings and credentials are gone, so do not import this file into BizTalk. "

// withheld replaces a file that cannot be cleaned. It is no more well-formed than that was, so a run still refuses it.
const withheld = "<" + rootName + ">\nThis binding file was not well-formed XML. It may hold passwords, so its text was left out.\n"

// Clean returns a binding file that runs as the given one does, and has no password or connection string.
// If the file is not well-formed, the error says where, and the result has none of its text.
func Clean(name string, data []byte) ([]byte, error) {
	document, _, err := xmldoc.Parse(name, withTrueDeclaration(data))
	if err != nil {
		_, err = Parse(name, data) // Its error quotes nothing.
		return []byte(withheld), err
	}
	var c cleaner
	cleaned := c.OpenDocument()
	c.Comment(cleanNotice)
	c.copy(document.FirstElement())
	c.Close()
	return append(xmldoc.AppendWith(nil, cleaned, xmldoc.WriteOptions{Indent: true}), '\n'), nil
}

// cleaner builds the cleaned copy.
type cleaner struct{ xmldoc.Tree }

// open starts the copy of an element.
func (c *cleaner) open(element xmldoc.Node) {
	c.Open(xmldoc.NewName("", "", element.Name().Local))
	for _, name := range keptAttributes {
		if value := element.AttrText(name); value != "" {
			c.Attribute(xmldoc.NewName("", "", name), value)
		}
	}
}

func (c *cleaner) leaf(element xmldoc.Node, text string) {
	c.open(element)
	c.Text(text)
	c.Close()
}

func (c *cleaner) withValue(element xmldoc.Node, value string) {
	c.open(element)
	c.Attribute(xmldoc.NewName("", "", "Value"), value)
	c.Close()
}

func (c *cleaner) copy(element xmldoc.Node) {
	c.open(element)
	defer c.Close()
	for child := range element.Elements() {
		switch name := child.Name().Local; {
		case name == "Address":
			c.leaf(child, SafeAddress(strings.TrimSpace(child.Text())))
		case name == "RouteFailedMessage":
			c.leaf(child, child.Text())
		case name == "Filter", name == "ReceivePipelineData", name == "SendPipelineData":
			c.leaf(child, cleanInner(child))
		case name == "Component":
			c.copyComponent(child)
		case name == "Statement":
			c.withValue(child, safeValue(child.AttrText("Property"), child.AttrText("Value")))
		case name == "PartyAlias":
			c.withValue(child, safeAlias(child))
		case slices.Contains(keptElements, name):
			c.copy(child)
		}
	}
}

// cleanInner returns the cleaned text of the XML that an element holds.
func cleanInner(holder xmldoc.Node) string {
	root, isWellFormed := innerRoot(holder)
	if !isWellFormed {
		return "left out, as it was not well-formed XML"
	}
	if !root.Valid() {
		return ""
	}
	var c cleaner
	cleaned := c.OpenDocument()
	c.copy(root)
	c.Close()
	return string(xmldoc.Append(nil, cleaned))
}

// copyComponent keeps the settings only of the components that run here, none of which has a credential.
func (c *cleaner) copyComponent(component xmldoc.Node) {
	if !components.Runs(component.AttrText("Name")) {
		return
	}
	c.open(component)
	for properties := range below(component, "Properties") {
		c.open(properties)
		for setting := range properties.Elements() {
			c.leaf(setting, setting.Text())
		}
		c.Close()
	}
	c.Close()
}

var (
	secretValue     = regexp.MustCompile(`(?i)(password|pwd|secret|accountkey|accesskey|apikey)\s*=`)
	addressProperty = regexp.MustCompile(`(?i)TransportLocation$|^WCF\.To$`)
)

// safeValue returns what a filter compares a property with, less any credential.
// An address is made safe as its location's is, so that the two still compare equal.
func safeValue(propertyName, value string) string {
	switch {
	case value != "" && property.IsCredential(propertyName):
		return property.Mask
	case addressProperty.MatchString(propertyName):
		return SafeAddress(value)
	case secretValue.MatchString(value):
		return property.Mask
	}
	return value
}

// LongestProlog is how much of a file Is looks at.
const LongestProlog = 64 << 10

// xmlProlog is what may stand before a root element.
var xmlProlog = regexp.MustCompile(`^(?s:\s+|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*`)

// Is reports whether a file's root element is that of a binding file. The rest need not be well-formed.
func Is(data []byte) bool {
	head := data[:min(len(data), LongestProlog)]
	encoding, mark := charset.SniffBOM(head)
	// Dropping zero bytes reads UTF-16 that has no byte order mark well enough.
	text := strings.ReplaceAll(cmp.Or(encoding, charset.UTF8).Decode(head[mark:]), "\x00", "")
	return strings.HasPrefix(text[len(xmlProlog.FindString(text)):], "<"+rootName)
}
