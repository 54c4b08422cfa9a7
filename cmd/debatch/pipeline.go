package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/debatch/debatch/engine"
)

// schemaFlags name the schemas of a disassembler or an assembler.
type schemaFlags struct {
	Schema       []string `short:"s" sep:"none" placeholder:"XSD" help:"Document schema, flat file or XML. Repeats. Add #Root to pick a root element."`
	Header       string   `placeholder:"XSD" help:"Flat-file header schema."`
	Trailer      string   `placeholder:"XSD" help:"Flat-file trailer schema."`
	Encoding     string   `placeholder:"NAME" help:"Encoding, by name or code page, such as 1252."`
	DecimalComma bool     `help:"Numeric fields of the flat file use a decimal comma."`
}

type envelopeFlags struct {
	Envelope []string `sep:"none" placeholder:"XSD" help:"XML envelope schema. Repeats, outermost first."`
	Pipeline string   `placeholder:"BTP" help:"Take the settings from a BizTalk pipeline."`
}

type folderFlags struct {
	Out   string `short:"o" placeholder:"DIR" help:"Write files into this folder, all or none."`
	Force bool   `help:"Replace files that the folder already has."`
}

func (f *folderFlags) output() engine.Output { return engine.Output{Folder: f.Out, Replace: f.Force} }

func (f *schemaFlags) receive() engine.ReceiveConfig {
	return engine.ReceiveConfig{Schema: f.Schema, Header: f.Header, Trailer: f.Trailer, Encoding: f.Encoding, DecimalComma: f.DecimalComma}
}

type splitCommand struct {
	Input string `arg:"" optional:"" help:"The interchange. Standard input if missing or -."`
	schemaFlags
	envelopeFlags
	XPath          string            `name:"xpath" placeholder:"EXPR" help:"Each selected element is a message. Needs no schema."`
	Namespace      map[string]string `mapsep:"none" placeholder:"PREFIX=URI" help:"A prefix for --xpath. Repeats."`
	Separator      string            `placeholder:"REGEX" help:"A line that matches is dropped, and ends one message."`
	PreserveHeader bool              `help:"Keep the header as a property of each message."`
	Recoverable    bool              `help:"Suspend bad messages and deliver the rest."`
	Validate       bool              `help:"Check each message against its schema."`
	BOM            bool              `name:"bom" help:"Start the output, or each file, with a byte order mark."`
	folderFlags
}

func (*splitCommand) Help() string {
	return `Examples:

    debatch split orders.txt --schema PO.xsd --header POHeader.xsd
    debatch split orders.xml --envelope Orders.xsd --schema Order.xsd --out messages
    debatch split orders.xml --xpath '/*/*' --json`
}

func (c *splitCommand) Run(ctx context.Context, g *globals) error {
	r := c.receive()
	r.Envelope = c.Envelope
	r.Pipeline = c.Pipeline
	r.XPath = c.XPath
	r.Separator = c.Separator
	r.PreserveHeader = c.PreserveHeader
	r.Recoverable = c.Recoverable
	r.Validate = c.Validate
	if len(r.Schema)+len(r.Envelope) == 0 && r.XPath == "" && r.Pipeline == "" {
		return usage("split needs --schema, --envelope, --xpath or --pipeline", "debatch infer drafts a schema from a flat file")
	}
	config := engine.Config{Receive: r, Namespaces: c.Namespace}
	if c.BOM {
		config.Send = []engine.PortConfig{{Name: "messages", BOM: true, Batch: c.Out == "", File: "%MessageNumber%.xml"}}
	}
	return g.execute(ctx, config, c.output(), orStdin(c.Input))
}

// standInFlags supply what a map needs from outside.
type standInFlags struct {
	Config  string            `placeholder:"YAML" help:"Take stand-ins, clock and seed from this debatch.yaml."`
	StandIn map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"A constant result for a call that cannot run here. Repeats."`
}

func (f *standInFlags) config() (config engine.Config, err error) {
	if f.Config != "" {
		if config, err = engine.ReadConfig(engine.Disk, filepath.ToSlash(f.Config)); err != nil {
			return config, err
		}
	}
	config = engine.Config{StandIns: config.StandIns, Accept: config.Accept, Clock: config.Clock, Seed: config.Seed}
	if config.StandIns == nil {
		config.StandIns = map[string]engine.StandInConfig{}
	}
	for name, value := range f.StandIn {
		config.StandIns[name] = engine.StandInConfig{Value: &value}
	}
	return config, nil
}

type mapCommand struct {
	Map    string   `arg:"" help:"The .btm, .btm.cs, .xsl or .xslt."`
	Inputs []string `arg:"" optional:"" name:"input" help:"XML documents or --json lines; for a multi-part map, its parts in order."`
	standInFlags
	Recoverable bool `help:"Suspend the messages that fail and deliver the rest."`
	folderFlags
}

func (*mapCommand) Help() string {
	return `Examples:

    debatch map PO2Invoice.btm order.xml
    debatch split orders.txt --schema PO.xsd | debatch map PO2Invoice.btm --out invoices
    debatch map Enrich.btm order.xml --stand-in Acme.Config.Get=EU`
}

func (c *mapCommand) Run(ctx context.Context, g *globals) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	config.Steps = []engine.StepConfig{{Map: c.Map}}
	config.Receive.Recoverable = c.Recoverable
	return g.execute(ctx, config, c.output(), orStdin(c.Inputs...))
}

type assembleCommand struct {
	Inputs []string `arg:"" optional:"" name:"input" help:"XML documents or --json lines. Standard input if missing or -."`
	schemaFlags
	envelopeFlags
	BOM bool   `name:"bom" help:"Start with a byte order mark."`
	Out string `short:"o" placeholder:"FILE" help:"Write this file, whole or not at all."`
}

func (*assembleCommand) Help() string {
	return `Examples:

    debatch assemble invoice1.xml invoice2.xml --schema Invoice.xsd --header InvoiceHeader.xsd
    debatch split orders.txt --schema PO.xsd --json | debatch assemble --envelope Orders.xsd --out orders.xml`
}

func (c *assembleCommand) Run(ctx context.Context, g *globals) error {
	if len(c.Schema)+len(c.Envelope) == 0 && c.Pipeline == "" {
		return usage("assemble needs --schema, --envelope or --pipeline", "a flat-file schema writes a flat file, and an envelope schema one XML document")
	}
	port := engine.PortConfig{
		Name: "assembled", Batch: true, Schema: c.Schema, Header: c.Header, Trailer: c.Trailer, Envelope: c.Envelope, Pipeline: c.Pipeline,
		Encoding: c.Encoding, BOM: c.BOM, DecimalComma: c.DecimalComma,
	}
	return g.execute(ctx, engine.Config{Send: []engine.PortConfig{port}}, engine.Output{File: c.Out}, orStdin(c.Inputs...))
}

type workspaceArgument struct {
	Workspace string `arg:"" optional:"" default:"." help:"A debatch.yaml, or its folder."`
}

func (a *workspaceArgument) config() (engine.Config, error) {
	return engine.ReadConfig(engine.Disk, filepath.ToSlash(a.Workspace))
}

type runCommand struct {
	workspaceArgument
	Input       []string `short:"i" sep:"none" placeholder:"FILE" help:"Read this in place of the workspace's input; - is standard input. Repeats."`
	Recoverable bool     `help:"Suspend bad messages and deliver the rest, whatever the workspace says."`
	Encoding    string   `placeholder:"NAME" help:"The input's encoding, whatever the workspace says."`
	Port        string   `placeholder:"NAME" help:"For an application: the receive location at which --input arrives."`
	Trace       bool     `help:"For an application: print each step on standard error."`
	folderFlags
}

func (*runCommand) Help() string {
	return `Examples:

    debatch run demo
    debatch run demo --input today.txt --out results
    debatch run orders-app --input po.xml --port ReceiveOrders --trace`
}

func (c *runCommand) Run(ctx context.Context, g *globals) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	if config.Application != nil {
		return c.runApplication(ctx, g, config)
	}
	if c.Port != "" || c.Trace {
		return usage("--port and --trace are for an application, and "+config.Path+" is a pipeline", "")
	}
	config.Receive.Recoverable = config.Receive.Recoverable || c.Recoverable
	config.Receive.Encoding = cmp.Or(c.Encoding, config.Receive.Encoding)
	inputs := c.Input
	if len(inputs) == 0 {
		info, err := os.Stdin.Stat()
		isPiped := err == nil && info.Mode()&os.ModeCharDevice == 0
		if config.Input == "" && !isPiped {
			return usage(config.Path+" names no input", "add input: FILE to it, pass --input FILE, or pipe one in")
		}
		inputs = orStdin(config.InputPath())
	}
	return g.execute(ctx, config, c.output(), inputs)
}

type validateCommand struct {
	Inputs []string `arg:"" optional:"" name:"input" help:"The instances. Standard input if missing or -."`
	schemaFlags
}

func (*validateCommand) Help() string {
	return `Examples:

    debatch validate order.xml --schema Order.xsd
    debatch validate orders.txt --schema PO.xsd --header POHeader.xsd`
}

func (c *validateCommand) Run(ctx context.Context, g *globals) error {
	if len(c.Schema) == 0 {
		return usage("validate needs --schema", "")
	}
	r := c.receive()
	r.Validate = true
	r.Whole = true
	// One invalid message must not hide the next.
	r.Recoverable = true
	return g.validate(ctx, engine.Config{Receive: r}, orStdin(c.Inputs...))
}
