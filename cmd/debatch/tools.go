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
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

// toolCommand takes the flags of one of BizTalk's pipeline tools, and runs the configuration that they describe.
type toolCommand struct {
	Args []string `arg:"" optional:""`
}

// toolFlags has the flags of each tool, with a colon after those that take a value.
var toolFlags = map[string]string{
	"ffdasm":   "bs: hs: ts: s c p m: en: v",
	"ffasm":    "bs: dm: hs: ts: c d sb m: en: v",
	"xmldasm":  "ds: es: s c p sd se m: en: v",
	"xmlasm":   "ds: dm: es: c d sd m: v",
	"pipeline": "d: s: proj: pt: an: part: pm: p c t m: en: v",
}

var toolUsage = map[string]string{
	"ffdasm":   "DOCUMENT -bs BODY.xsd [flags]",
	"ffasm":    "DOCUMENT... -bs BODY.xsd [flags]",
	"xmldasm":  "DOCUMENT -ds SCHEMA.xsd... [flags]",
	"xmlasm":   "DOCUMENT... -ds SCHEMA.xsd... [flags]",
	"pipeline": "PIPELINE.btp -d DOCUMENT... [flags]",
}

// toolCall has the values of each flag given. Those of no flag are under "".
type toolCall map[string][]string

func (c toolCall) last(name string) string {
	if values := c[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func parseToolCall(tool string, args []string) (toolCall, error) {
	known := strings.Fields(toolFlags[tool])
	call, current := toolCall{}, ""
	hint := "the flags of " + tool + " are -" + strings.NewReplacer(":", " VALUE", " ", ", -").Replace(toolFlags[tool])
	for _, arg := range args {
		name, isFlag := strings.CutPrefix(strings.ToLower(arg), "-")
		switch {
		case arg == "--json" || arg == "--biztalk":
			call[arg], current = []string{"true"}, ""
		case arg == "--accept":
			current = arg
		case !isFlag || arg == stdinName:
			call[current] = append(call[current], strings.ReplaceAll(arg, `\`, "/"))
			// These take any number of values.
			if !slices.Contains([]string{"ds", "es", "d", "dm", "s", "proj"}, current) {
				current = ""
			}
		case slices.Contains(known, name+":"):
			current = name
		case slices.Contains(known, name):
			call[name], current = []string{"true"}, ""
		case name == "h" || name == "-help" || name == "?":
			fmt.Printf("Usage: debatch %s %s\n\nBesides --json, --biztalk and --accept, %s.\nThey mean what they do in BizTalk.\n", tool, toolUsage[tool], hint)
			return nil, flag.ErrHelp
		default:
			return nil, usage(tool+" has no flag "+arg, hint)
		}
	}
	for _, name := range []string{"pt", "an", "part", "pm"} {
		if call[name] != nil {
			return nil, usage("-"+name+" needs BizTalk's assemblies or multi-part messages, which do not run here", "name the .btp file, and its documents with -d")
		}
	}
	return call, nil
}

func (c *toolCommand) Run(ctx context.Context, k *kong.Context, g *globals) error {
	tool := k.Selected().Name
	call, err := parseToolCall(tool, c.Args)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	g.JSON, g.BizTalk = g.JSON || call["--json"] != nil, g.BizTalk || call["--biztalk"] != nil
	g.Accept = append(g.Accept, call["--accept"]...)
	config, inputs, err := call.translate(tool)
	if err != nil {
		return err
	}
	for _, mask := range call["dm"] {
		matches, err := filepath.Glob(mask)
		if err != nil || len(matches) == 0 {
			return usage("no file matches -dm "+mask, "")
		}
		for _, match := range matches {
			if !slices.Contains(inputs, match) {
				inputs = append(inputs, match)
			}
		}
	}
	if len(inputs) == 0 {
		return usage(tool+" has no document to read", "")
	}
	out := engine.Output{Folder: ".", Replace: true}
	port := &config.Send[0]
	if port.File = cmp.Or(call.last("m"), port.File); strings.Contains(port.File, "/") {
		out.Folder, port.File = filepath.Split(port.File)
	}
	if call["c"] != nil {
		out = engine.Output{}
	}
	if call["p"] != nil {
		out.Message = func(m engine.Message) error { return printPromoted(os.Stderr, m) }
	}
	return g.execute(ctx, config, out, inputs)
}

func (c toolCall) translate(tool string) (config engine.Config, inputs []string, err error) {
	port := engine.PortConfig{Name: tool, File: "%MessageID%.xml"}
	documents, envelopes := slices.Concat(c["bs"], c["ds"]), c["es"]
	switch inputs = c[""]; {
	case tool == "pipeline" && len(inputs) != 1:
		return config, nil, usage("pipeline needs one .btp file", "")
	case tool == "pipeline":
		return c.translatePipeline(inputs[0])
	case len(documents) == 0:
		return config, nil, usage(tool+" needs a document schema", "name it with -bs for a flat file, or -ds for XML")
	case strings.HasSuffix(tool, "dasm"):
		config.Receive = engine.ReceiveConfig{
			Schema: documents, Envelope: envelopes, Header: c.last("hs"), Trailer: c.last("ts"), Encoding: c.last("en"), Validate: c["s"] != nil,
		}
	default:
		port.Schema, port.Envelope, port.Header, port.Trailer, port.Encoding = documents, envelopes, c.last("hs"), c.last("ts"), c.last("en")
		if port.Batch = true; tool == "ffasm" {
			port.File = "%MessageID%.txt"
		}
		// Demotion needs the documents' own properties, so they are promoted first.
		port.Promote = c["d"] != nil
	}
	config.Send = []engine.PortConfig{port}
	return config, inputs, nil
}

func (c toolCall) translatePipeline(btp string) (config engine.Config, inputs []string, err error) {
	// Type names resolve through the source tree, so -s needs only its files.
	var schemas []string
	for _, value := range c["s"] {
		if i := strings.Index(strings.ToLower(value), ".xsd:"); i >= 0 {
			value = value[:i+len(".xsd")]
		}
		schemas = append(schemas, value)
	}
	isSend, err := author.IsSendPipeline(engine.Disk, btp)
	port := engine.PortConfig{Name: "pipeline", File: "Message_%MessageID%.out", Encoding: c.last("en")}
	if isSend {
		port.Pipeline, port.Schema, port.Batch = btp, schemas, true
		port.Promote = c["p"] != nil
	} else {
		config.Receive = engine.ReceiveConfig{Pipeline: btp, Schema: schemas}
	}
	config.Send = []engine.PortConfig{port}
	config.Projects = c["proj"]
	return config, c["d"], err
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
