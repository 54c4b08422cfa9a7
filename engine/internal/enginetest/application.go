package enginetest

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
)

// Map returns a .btm that copies one node to another. Each side is a schema's file and a path such as Pay/R/Id.
func Map(sourceSchema, from, targetSchema, to string) string {
	link := func(path string) string {
		return "/*[local-name()='&lt;Schema&gt;']/*[local-name()='" + strings.ReplaceAll(path, "/", "']/*[local-name()='") + "']"
	}
	return fmt.Sprintf(`<mapsource Name="BizTalk Map" Version="2" OmitXmlDeclaration="Yes" method="xml" xmlVersion="1.0">`+
		`<SrcTree><Reference Location="%s"/></SrcTree><TrgTree><Reference Location="%s"/></TrgTree>`+
		`<Pages><Page Name="Page 1"><Links><Link LinkID="1" LinkFrom="%s" LinkTo="%s"/></Links><Functoids/></Page></Pages></mapsource>`,
		sourceSchema, targetSchema, link(from), link(to))
}

// Project returns a .btproj that gives each file a type name in the namespace Acme.
func Project(typeNames map[string]string) string {
	var items strings.Builder
	for _, file := range slices.Sorted(maps.Keys(typeNames)) {
		fmt.Fprintf(&items, `<Item Include="%s"><TypeName>%s</TypeName><Namespace>Acme</Namespace></Item>`, file, typeNames[file])
	}
	return `<Project><ItemGroup>` + items.String() + `</ItemGroup></Project>`
}

// Pipeline returns a .btp with some components, each a stage's ID, the component's name and its properties as Name=Value.
// A name without a dot is one of BizTalk's own. The stages are 3 to decode, 5 to disassemble, 7 to assemble and 8 to encode.
func Pipeline(components ...[]string) string {
	policy := "BTSReceivePolicy.xml"
	var stages strings.Builder
	for _, c := range components {
		if c[0] >= "7" {
			policy = "BTSTransmitPolicy.xml"
		}
		name := c[1]
		if !strings.Contains(name, ".") {
			name = "Microsoft.BizTalk.Component." + name
		}
		fmt.Fprintf(&stages, `<Stage CategoryId="9d0e410%s-4cce"><Components><Component><Name>%s</Name><Properties>`, c[0], name)
		for _, property := range c[2:] {
			key, value, _ := strings.Cut(property, "=")
			fmt.Fprintf(&stages, `<Property Name="%s"><Value>%s</Value></Property>`, key, value)
		}
		stages.WriteString(`</Properties></Component></Components></Stage>`)
	}
	return `<Document PolicyFilePath="` + policy + `"><Stages>` + stages.String() + `</Stages></Document>`
}

// Port is a port of a binding file. A receive port has one location, whose name adds "File" to its own.
type Port struct {
	Name, Address string
	// Receive and Send are the pipelines. Settings are the XML disassembler's per-instance properties.
	Receive, Send, Settings string
	Inbound, Outbound       []string
	// Filter is groups parted by |, of statements parted by &. A statement is a property, an operator's number and a value.
	Filter                   string
	IsTwoWay, RoutesFailures bool
}

// Bindings returns a binding file. Its rest is any other XML for the root.
func Bindings(receivePorts, sendPorts []Port, rest string) string {
	var file strings.Builder
	file.WriteString("<BindingInfo><ReceivePortCollection>\n")
	for _, p := range receivePorts {
		fmt.Fprintf(&file, `<ReceivePort Name="%s" IsTwoWay="%t"><ReceiveLocations><ReceiveLocation Name="%[1]sFile"><Address>%[3]s</Address>`+
			`<ReceiveLocationTransportType Name="FILE"/>%s<SendPipeline Name="%s"/></ReceiveLocation></ReceiveLocations>%s</ReceivePort>`+"\n",
			p.Name, p.IsTwoWay, p.Address, p.receiving(), p.Send, p.shared("Transforms", "OutboundTransforms"))
	}
	file.WriteString("</ReceivePortCollection><SendPortCollection>\n")
	for _, p := range sendPorts {
		fmt.Fprintf(&file, `<SendPort Name="%s" IsTwoWay="%t"><TransmitPipeline Name="%s"/><PrimaryTransport><Address>%s</Address>`+
			`<TransportType Name="FILE"/></PrimaryTransport>%s%s%s</SendPort>`+"\n",
			p.Name, p.IsTwoWay, p.Send, p.Address, p.receiving(), Filter(p.Filter), p.shared("InboundTransforms", "Transforms"))
	}
	return file.String() + "</SendPortCollection>" + rest + "</BindingInfo>"
}

func (p *Port) receiving() string {
	settings := `<Root><Stages><Stage><Components><Component Name="Microsoft.BizTalk.Component.XmlDasmComp"><Properties>` +
		p.Settings + `</Properties></Component></Components></Stage></Stages></Root>`
	return fmt.Sprintf(`<ReceivePipeline Name="%s"/><ReceivePipelineData>%s</ReceivePipelineData>`, cmp.Or(p.Receive, "XMLReceive"), html.EscapeString(settings))
}

func (p *Port) shared(inbound, outbound string) string {
	list := func(element string, names []string) (text string) {
		for _, name := range names {
			text += `<Transform FullName="` + name + `"/>`
		}
		return "<" + element + ">" + text + "</" + element + ">"
	}
	return fmt.Sprintf("%s%s<RouteFailedMessage>%t</RouteFailedMessage>", list(inbound, p.Inbound), list(outbound, p.Outbound), p.RoutesFailures)
}

// Filter returns the element for a filter that is written as in Port.
func Filter(text string) string {
	filter := `<?xml version="1.0" encoding="utf-16"?><Filter>`
	for group := range strings.SplitSeq(text, "|") {
		filter += "<Group>"
		for statement := range strings.SplitSeq(group, "&") {
			if words := append(strings.Fields(statement), ""); len(words) > 2 {
				filter += fmt.Sprintf(`<Statement Property="%s" Operator="%s" Value="%s"/>`, words[0], words[1], words[2])
			}
		}
		filter += "</Group>"
	}
	return "<Filter>" + html.EscapeString(filter+"</Filter>") + "</Filter>"
}
