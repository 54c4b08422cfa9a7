// Package workspace declares debatch.yaml as Go values, and reads it.
//
// Each field is one key of the file. Its yaml tag is the key's name, and its doc tag says what the key does.
// A value's path is the keys and indexes that lead to it, such as send[0].filter.
package workspace

import (
	"github.com/debatch/debatch/engine/internal/diag"
)

// FileName is the name of the configuration in a workspace's folder.
const FileName = "debatch.yaml"

// Config is a debatch.yaml.
type Config struct {
	Input       string               `yaml:"input" doc:"The interchange to read."`
	Receive     Receive              `yaml:"receive" doc:"How the interchange is split into messages."`
	Steps       []Step               `yaml:"steps" doc:"What happens to each message, in order."`
	Send        []Port               `yaml:"send" doc:"Ports. Every matching port gets a copy of a message."`
	Application *Application         `yaml:"application" doc:"A whole BizTalk application, in place of input, receive, steps and send."`
	Inputs      []Arrival            `yaml:"inputs" doc:"What arrives at the application, in order."`
	Replies     map[string]Names     `yaml:"replies" doc:"The files that each two-way send port is answered with, in order. The last repeats."`
	Components  map[string]Component `yaml:"components" doc:"What stands for each custom pipeline component, by its .NET name."`
	Namespaces  map[string]string    `yaml:"namespaces" doc:"Prefixes for the XPath expressions in this file."`
	StandIns    map[string]StandIn   `yaml:"standIns" doc:"Results for calls that cannot run here, by the name in the refusal."`
	Clock       string               `yaml:"clock" doc:"A fixed time, such as 2024-05-01T09:30:00Z."`
	Seed        *int64               `yaml:"seed" doc:"Makes GUIDs the same on every run."`
	BizTalk     bool                 `yaml:"biztalk" doc:"Do exactly what BizTalk does, faults included."`
	Projects    Names                `yaml:"projects" doc:"BizTalk projects (.btproj) to search first for .NET type names and message types."`
	Accept      Names                `yaml:"accept" doc:"Errors to take on purpose, as the error offers them: CODE, or CODE:NAME for one record, field or map."`

	// Path is the file that other paths are relative to. Parse sets it.
	Path string `yaml:"-"`
	// Deployed has schemas for pipelines to find, by type name or message type, before those of any project.
	Deployed []DeployedSchema `yaml:"-"`

	// source is the file's text, and places says where in it each path's value stands.
	source *diag.Source
	places map[string]diag.Span
}

// DeployedSchema is a schema's file and its full .NET type name, which may be "".
type DeployedSchema struct{ Path, TypeName string }

// Names is one name or a list of them.
type Names []string

// Receive says how an interchange becomes messages.
type Receive struct {
	Name           string  `yaml:"name" doc:"The value of BTS.ReceivePortName."`
	Schema         Names   `yaml:"schema" doc:"Document schemas, flat file or XML. Several flat-file schemas are probed in order."`
	Header         string  `yaml:"header" doc:"The flat file's header schema."`
	Trailer        string  `yaml:"trailer" doc:"The flat file's trailer schema."`
	Envelope       Names   `yaml:"envelope" doc:"XML envelope schemas, outermost first."`
	XPath          string  `yaml:"xpath" doc:"Each selected element is a message."`
	Separator      string  `yaml:"separator" doc:"A regular expression. A line that matches is dropped and ends one message."`
	Whole          bool    `yaml:"whole" doc:"Each XML document is one message, even an envelope."`
	Use            string  `yaml:"use" doc:"A custom disassembler, by the name given to it in the Go API."`
	Format         string  `yaml:"format" doc:"A format by name, where schemas do not choose one: bytes passes each input through as it is."`
	Pipeline       string  `yaml:"pipeline" doc:"A BizTalk receive pipeline: a .btp, or its .NET name."`
	Maps           Names   `yaml:"maps" doc:"Maps, of which the one for each message's type is applied. Other types pass unmapped."`
	Encoding       string  `yaml:"encoding" doc:"The input's encoding, by name or code page. A byte order mark overrides it."`
	DecimalComma   bool    `yaml:"decimalComma" doc:"Numeric fields use a decimal comma."`
	PreserveHeader bool    `yaml:"preserveHeader" doc:"Keep the header with each message, to put it back on output."`
	Recoverable    bool    `yaml:"recoverable" doc:"A bad message is suspended alone, at any stage."`
	Validate       bool    `yaml:"validate" doc:"Check each message against its schema."`
	BizTalk        bool    `yaml:"biztalk" doc:"Read exactly as BizTalk does, faults included."`
	Totals         []Total `yaml:"totals" doc:"Control totals to check."`
	Filler         *Filler `yaml:"filler" doc:"The lines that pad the file to whole blocks."`
}

// Step is one of Map, Set, Group, Split and Use.
type Step struct {
	Map      string            `yaml:"map" doc:"A .btm, .btm.cs, .xsl or .xslt to apply, or a map's .NET name."`
	Set      map[string]string `yaml:"set" doc:"Properties to promote, each from an XPath expression."`
	Group    *Group            `yaml:"group" doc:"Gather messages into fewer, larger ones."`
	Split    *Split            `yaml:"split" doc:"Cut each message into smaller ones."`
	Use      string            `yaml:"use" doc:"A custom step, by the name given to it in the Go API."`
	Schema   Names             `yaml:"schema" doc:"Schemas of the step's results, by which they are promoted again."`
	Validate bool              `yaml:"validate" doc:"Check the step's results against their schema."`
	When     string            `yaml:"when" doc:"A filter. Messages that do not match pass the step unchanged."`
}

// Group says which messages belong together and what they become.
type Group struct {
	By       GroupKey `yaml:"by" doc:"A property name, a list of them, or {xpath: EXPR}."`
	Max      int      `yaml:"max" doc:"Close a group at this many messages."`
	Timeout  string   `yaml:"timeout" doc:"In watch, close a group after this long without a message, such as 30s."`
	Envelope Names    `yaml:"envelope" doc:"Wrap whole messages in these envelopes, outermost first."`
	Separate bool     `yaml:"separate" doc:"Only bring a group's messages together: they leave one after another, as they are."`
	First    string   `yaml:"first" doc:"The map for a group's first message."`
	Next     string   `yaml:"next" doc:"The two-part map that adds each further message to the result so far."`
}

// GroupKey is either property names or an XPath expression.
type GroupKey struct {
	Properties Names  `yaml:"-"`
	XPath      string `yaml:"xpath" doc:"An expression whose value is the key."`
}

// Split cuts a message.
type Split struct {
	XPath string `yaml:"xpath" doc:"Each selected element is a message."`
}

// Port says which messages leave, and as what.
type Port struct {
	Name         string  `yaml:"name" doc:"The port's name in reports and default file names."`
	Filter       string  `yaml:"filter" doc:"An XPath condition on promoted properties, such as Region = 'CA'. Without one, every message matches."`
	Schema       Names   `yaml:"schema" doc:"Document schemas. A flat-file schema makes the output a flat file."`
	Header       string  `yaml:"header" doc:"The flat file's header schema."`
	Trailer      string  `yaml:"trailer" doc:"The flat file's trailer schema."`
	Envelope     Names   `yaml:"envelope" doc:"XML envelope schemas, outermost first."`
	Format       string  `yaml:"format" doc:"A format by name, where schemas do not choose one. Bytes that were passed through need none."`
	Pipeline     string  `yaml:"pipeline" doc:"A BizTalk send pipeline: a .btp, or its .NET name."`
	Maps         Names   `yaml:"maps" doc:"Maps, of which the one for each message's type is applied after the filter. Other types pass unmapped."`
	Encoding     string  `yaml:"encoding" doc:"The output's encoding, by name or code page."`
	BOM          bool    `yaml:"bom" doc:"Start the output with a byte order mark."`
	Declaration  bool    `yaml:"declaration" doc:"Start XML output with a declaration, even in UTF-8."`
	DecimalComma bool    `yaml:"decimalComma" doc:"Numeric fields use a decimal comma."`
	BizTalk      bool    `yaml:"biztalk" doc:"Write exactly as BizTalk does, faults included."`
	Promote      bool    `yaml:"promote" doc:"Promote the fields of each message first, so that a header or envelope can take them."`
	Batch        bool    `yaml:"batch" doc:"One interchange for all messages, rather than one each."`
	File         string  `yaml:"file" doc:"The file name, with macros such as %SourceFileName% or %Region%."`
	Totals       []Total `yaml:"totals" doc:"Control totals to compute."`
	Filler       *Filler `yaml:"filler" doc:"The lines that pad the file to whole blocks."`
}

// Total is a field that holds a count or a sum.
type Total struct {
	Field  string `yaml:"field" doc:"The XPath of the field."`
	In     string `yaml:"in" doc:"header or trailer, for a total over the whole file. Otherwise the field is in each message."`
	Count  string `yaml:"count" doc:"An XPath to count; or, over the whole file, messages, lines or blocks."`
	Sum    string `yaml:"sum" doc:"An XPath whose values are added exactly."`
	Digits int    `yaml:"digits" doc:"Keep only this many final digits, as a hash total does."`
}

// Filler describes the lines that pad a file.
type Filler struct {
	Char  string `yaml:"char" doc:"The character that fills a line."`
	Width int    `yaml:"width" doc:"Characters in a line."`
	Block int    `yaml:"block" doc:"Lines in a block."`
}

// StandIn replaces a call that cannot run: a constant, or a lookup of one argument.
type StandIn struct {
	Value    *string           `yaml:"value" doc:"The result of every call."`
	Table    map[string]string `yaml:"table" doc:"Results by the value of one argument."`
	Argument int               `yaml:"argument" doc:"Which argument is looked up, counting from 1."`
	Default  *string           `yaml:"default" doc:"The result for a value that the table lacks. Without it, the message fails."`
}
