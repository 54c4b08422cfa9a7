package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/workspace"
)

// toolCommand takes the flags of one of BizTalk's pipeline tools, and runs the configuration that they describe.
type toolCommand struct {
	Args []string `arg:"" optional:""`
}

func (c *toolCommand) Run(ctx context.Context, k *kong.Context, g *globals) error {
	tool := k.Selected().Name
	call, err := parseToolCall(tool, c.Args)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	g.JSON = g.JSON || call.has("-json")
	g.BizTalk = g.BizTalk || call.has("-biztalk")
	g.Accept = append(g.Accept, call["-accept"]...)
	config, documents, err := call.translate(tool)
	if err != nil {
		return err
	}
	documents, err = withMatches(documents, call["dm"])
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return usage(tool+" has no document to read", "")
	}
	var out engine.Output
	port := &config.Send[0]
	folder, pattern := filepath.Split(cmp.Or(call.last("m"), port.File))
	port.File = pattern
	if !call.has("c") {
		out = engine.Output{Folder: cmp.Or(folder, "."), Replace: true}
		if err := checkNoneReplaced(documents, out.Folder, pattern); err != nil {
			return err
		}
	}
	if call.has("p") {
		out.Message = func(m engine.Message) error { return printPromoted(os.Stderr, m) }
	}
	return g.execute(ctx, config, out, documents)
}

var sourceFileName = regexp.MustCompile(`(?i)%SourceFileName%`)

// checkNoneReplaced refuses a name for the output that is a document's own. The tools replace any other file.
func checkNoneReplaced(documents []string, folder, pattern string) error {
	for _, document := range documents {
		name := sourceFileName.ReplaceAllLiteralString(pattern, filepath.Base(document))
		output, err := os.Stat(filepath.Join(folder, name))
		if err != nil {
			continue
		}
		if input, err := os.Stat(document); err == nil && os.SameFile(input, output) {
			return usage("the output would replace the document "+document, "give -m another name or folder")
		}
	}
	return nil
}

// translate returns the configuration that a call describes, which has one port, and the documents that it names.
func (c toolCall) translate(tool string) (config engine.Config, documents []string, err error) {
	if tool == "pipeline" {
		config, err = c.pipelineConfig()
		return config, c["d"], err
	}
	schemas, err := c.documentSchemas(tool)
	if err != nil {
		return config, nil, err
	}
	port := engine.PortConfig{Name: tool, File: "%MessageID%.xml"}
	if tool == "ffasm" {
		port.File = "%MessageID%.txt"
	}
	if strings.HasSuffix(tool, "dasm") {
		config.Receive = engine.ReceiveConfig{
			Schema: schemas, Envelope: c["es"], Header: c.last("hs"), Trailer: c.last("ts"), Encoding: c.last("en"), Validate: c.has("s"),
		}
	} else {
		port.Schema = schemas
		port.Envelope = c["es"]
		port.Header = c.last("hs")
		port.Trailer = c.last("ts")
		port.Encoding = c.last("en")
		port.Batch = true
		// Demotion needs the documents' own properties, so they are promoted first.
		port.Promote = c.has("d")
	}
	config.Send = []engine.PortConfig{port}
	return config, c[""], nil
}

// documentSchemas returns the schemas of -bs or -ds. In a configuration the schemas decide the format,
// so they must agree with the tool's.
func (c toolCall) documentSchemas(tool string) ([]string, error) {
	schemas := slices.Concat(c["bs"], c["ds"])
	if len(schemas) == 0 {
		return nil, usage(tool+" needs a document schema", "name it with -bs for a flat file, or -ds for XML")
	}
	for _, name := range schemas {
		isFlat, err := author.IsFlatFileSchema(engine.Disk, name)
		switch {
		case err != nil:
			// Loading the configuration says what is wrong, and also takes a #Root or a type name.
		case !isFlat && strings.HasPrefix(tool, "ff"):
			return nil, usage(name+" is not a flat-file schema", "XML takes xmldasm or xmlasm")
		case isFlat && tool == "xmldasm":
			return nil, usage(name+" is a flat-file schema, and would read the document as a flat file", "use ffdasm; to cut up XML without a schema, use split --xpath")
		case isFlat && tool == "xmlasm":
			// A port without document schemas writes any message as XML.
			return nil, nil
		}
	}
	return schemas, nil
}

func (c toolCall) pipelineConfig() (engine.Config, error) {
	var config engine.Config
	if len(c[""]) != 1 {
		return config, usage("pipeline needs one .btp file", "")
	}
	btp := withExtension(c.last(""), ".btp")
	for _, project := range c["proj"] {
		config.Projects = append(config.Projects, withExtension(project, ".btproj"))
	}
	for _, value := range c["s"] {
		config.Deployed = append(config.Deployed, deployedSchema(value))
	}
	use, err := author.UseOfPipeline(engine.Disk, btp, config.Deployed)
	if err != nil {
		return config, err
	}
	port := engine.PortConfig{Name: "pipeline", File: "Message_%MessageID%.out", Encoding: c.last("en")}
	if use.IsSend {
		port.Pipeline = btp
		port.Schema = use.Schemas
		port.Batch = true
		port.Promote = c.has("p")
	} else {
		config.Receive = engine.ReceiveConfig{Pipeline: btp, Schema: use.Schemas}
	}
	config.Send = []engine.PortConfig{port}
	return config, nil
}

// deployedSchema reads a value of -s, which is FILE or FILE:TYPE. The colon of a drive has a slash after it.
func deployedSchema(value string) workspace.DeployedSchema {
	folder, name := filepath.Split(value)
	name, typeName, _ := strings.Cut(name, ":")
	return workspace.DeployedSchema{Path: withExtension(folder+name, ".xsd"), TypeName: typeName}
}

func printPromoted(w io.Writer, m engine.Message) error {
	for _, p := range m.Properties {
		if p.Sensitive {
			p.Value = "***"
		}
		if p.Promoted {
			if _, err := fmt.Fprintf(w, "message %d: %s#%s = %q\n", m.Seq, p.Namespace, p.Name, p.Value); err != nil {
				return err
			}
		}
	}
	return nil
}
