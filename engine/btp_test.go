package engine_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// component returns one stage of a .btp with one component. Settings are written Name=value.
func component(stage, name string, settings ...string) string {
	var properties strings.Builder
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&properties, `<Property Name="%s"><Value><![CDATA[%s]]></Value></Property>`, key, value)
	}
	if !strings.Contains(name, ".") {
		name = "Microsoft.BizTalk.Component." + name
	}
	return fmt.Sprintf(`<Stage CategoryId="9d0e41%s-4cce"><Components><Component><Name>%s</Name><Properties>%s</Properties></Component></Components></Stage>`, stage, name, &properties)
}

func btp(policy string, stages ...string) string {
	return `<Document PolicyFilePath="BTS` + policy + `Policy.xml"><Stages>` + strings.Join(stages, "") + `</Stages></Document>`
}

func project(schemas ...string) string {
	items := ""
	for _, name := range schemas {
		items += `<Schema Include="` + name + `.xsd"><Namespace>Firm</Namespace></Schema>`
	}
	return "<Project><ItemGroup>" + items + "</ItemGroup></Project>"
}

// throughPipelines runs some XML through a solution whose pipelines and schemas are separate projects.
func throughPipelines(t *testing.T, config, receive, send, text string) (o enginetest.Outcome) {
	t.Helper()
	item := func(kind string) string { return enginetest.Schema(`<xs:element name="Item" type="xs:` + kind + `"/>`) }
	tree := fstest.MapFS{}
	for name, text := range map[string]string{
		"debatch.yaml": config, "Firm.sln": "",
		"P/P.btproj": project(), "P/In.btp": receive, "P/Out.btp": send,
		"S/S.btproj": project("Item", "Box", "Kind", "Twin1", "Twin2"), "S/Item.xsd": item("string"), "S/Box.xsd": string(enginetest.Workspace("")["Box.xsd"].Data),
		"S/Twin1.xsd": enginetest.Schema(`<xs:element name="Twin"/>`), "S/Twin2.xsd": enginetest.Schema(`<xs:element name="Twin" type="xs:int"/>`),
		"S/Kind.xsd": enginetest.Schema(enginetest.Annotation(enginetest.ImportProperties) + `<xs:element name="Kind" type="xs:string" default="usual">` +
			enginetest.Annotation(`<b:properties><b:property name="p:Kind" xpath="/*[local-name()='Kind']"/></b:properties>`) + `</xs:element>`),
		"S/Strict.xsd": item("int"),
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	p, err := engine.Load(tree, ".", engine.Options{})
	if err != nil {
		return enginetest.Outcome{Reports: engine.Diagnostics(err)[0].Render()}
	}
	var out bytes.Buffer
	o.Summary, _ = p.Write(t.Context(), engine.Output{Stream: &out, Report: func(d *engine.Diagnostic) { o.Reports += d.Render() }}, enginetest.Input(text))
	o.Stream = out.String()
	return o
}

func TestReceivePipelines(t *testing.T) {
	const (
		config  = "receive: {pipeline: P/In.btp}\n"
		box     = "<Box><For>x</For><In><Item>1</Item><Item>two</Item><Item>3</Item></In></Box>"
		all     = "<Item>1</Item>\n<Item>two</Item>\n<Item>3</Item>\n"
		valid   = "<Item>1</Item>\n<Item>3</Item>\n"
		isolate = "RecoverableInterchangeProcessing=true"
		strict  = "DocumentSpecName=Firm.Strict"
	)
	byType := component("05", "XmlDasmComp")
	for name, c := range map[string]struct{ config, stages, input, stream, says string }{
		"types are found in the solution":     {config, byType, box, all, ""},
		"an empty tag promotes its default":   {config + "send: [filter: Kind = 'usual']", byType, "<Kind/>", "<Kind/>\n", ""},
		"an unknown type fails":               {config, byType, "<Memo/>", "", "no schema describes message type Memo"},
		"unless it is allowed":                {config, component("05", "XmlDasmComp", "AllowUnrecognizedMessage=true", "ValidateDocument=true"), "<Memo/>", "<Memo/>\n", ""},
		"a type with two schemas fails":       {config, byType, "<Twin/>", "", "S/Twin1.xsd or S/Twin2.xsd"},
		"the validator isolates":              {config, byType + component("0d", "XmlValidator", strict, isolate), box, valid, `"two"`},
		"the validator fails all":             {config, component("05", "XmlDasmComp", isolate) + component("0d", "XmlValidator", strict), box, "", `"two"`},
		"the configuration isolates for both": {"receive: {pipeline: P/In.btp, recoverable: true}", byType + component("0d", "XmlValidator", strict), box, valid, `"two"`},
		"a custom component is refused":       {config, component("03", "Firm.Unzip") + byType, box, "", "--accept component-not-run:Firm.Unzip"},
		"or skipped on purpose":               {config + "accept: component-not-run:Firm.Unzip", component("03", "Firm.Unzip") + byType, box, all, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := throughPipelines(t, c.config, btp("Receive", c.stages), "", c.input)
			if got.Failed {
				got.Stream = ""
			}
			if got.Stream != c.stream || !strings.Contains(got.Reports, c.says) || c.says == "" && got.Reports != "" {
				t.Errorf("got %q and:\n%s", got.Stream, got.Reports)
			}
		})
	}
}

func TestSendPipelines(t *testing.T) {
	const config, item = "send: [pipeline: P/Out.btp]\n", "<?old a?><Item>1<?inner b?></Item>"
	assembler := func(settings ...string) string {
		return component("07", "XmlAsmComp", append(settings, "AddXmlDeclaration=false", "PreserveBom=false")...)
	}
	const added = "XmlAsmProcessingInstructions=<?new c?>"
	for name, c := range map[string]struct{ config, stages, input, stream, says string }{
		"instructions are appended": {config, assembler(added), item, "<?old a?><?new c?><Item>1<?inner b?></Item>\n", ""},
		"or replace":                {config, assembler(added, "ProcessingInstructionsOptions=1"), item, "<?new c?><Item>1<?inner b?></Item>\n", ""},
		"or are removed":            {config, assembler(added, "ProcessingInstructionsOptions=2"), item, "<Item>1<?inner b?></Item>\n", ""},
		"or head the envelope":      {config, assembler(added, "ProcessingInstructionsScope=1", "EnvelopeDocSpecNames=Firm.Box"), "<Item/>", "<?new c?><Box><For/><In><Item/></In></Box>\n", ""},
		"but must be instructions":  {config, assembler("XmlAsmProcessingInstructions=hello"), item, "", "not processing instructions"},
		"the validator runs":        {config, component("01", "XmlValidator", "DocumentSpecName=Firm.Strict") + assembler(), "<Item>x</Item>", "<?debatch failed?>\n", `"x"`},
		"BizTalk keeps the charset": {config + "biztalk: true", assembler(), "<?xml version='1.0' encoding='windows-1252'?><Item>\xe9</Item>", `<?xml version="1.0" encoding="windows-1252"?><Item>` + "\xe9</Item>\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := throughPipelines(t, c.config, "", btp("Transmit", c.stages), c.input)
			if got.Stream != c.stream || !strings.Contains(got.Reports, c.says) {
				t.Errorf("got %q and:\n%s", got.Stream, got.Reports)
			}
		})
	}
}
