package workspace

// Application is a BizTalk application, to be run from its source.
type Application struct {
	Source         Names  `yaml:"source" doc:"The folders of the projects, with their .xsd, .btm, .btp, .odx and .cs files."`
	Bindings       Names  `yaml:"bindings" doc:"Binding files. A later one replaces the ports of the same name in an earlier one."`
	Orchestrations *Names `yaml:"orchestrations" doc:"The orchestrations that messages may activate, as Module.Service. Without it, all."`
	Until          string `yaml:"until" doc:"Stop the clock this long after the last input, such as 2d. Without it, the clock runs until no timer is left."`
}

// Arrival is one of an application's inputs: a file at a port, or a wait.
type Arrival struct {
	Port       string            `yaml:"port" doc:"A receive location, a receive port that has only one, or an unbound logical port as Service.Port."`
	File       string            `yaml:"file" doc:"What arrives."`
	Properties map[string]string `yaml:"properties" doc:"Properties that the adapter would promote, by .NET name, such as BTS.Operation."`
	Wait       string            `yaml:"wait" doc:"Let this much virtual time pass, such as 90s, 5m or 1d12h."`
}

// Component says what stands for a custom pipeline component: Skip, or else Set, Split or both.
type Component struct {
	Skip  bool              `yaml:"skip" doc:"The component leaves messages as they are."`
	Set   map[string]string `yaml:"set" doc:"Properties that it promotes, each from an XPath expression."`
	Split *Splitter         `yaml:"split" doc:"How it splits an interchange."`
}

// Splitter is the keys of Receive that can stand for a custom disassembler.
type Splitter struct {
	Schema    Names  `yaml:"schema" doc:"Document schemas, flat file or XML."`
	Header    string `yaml:"header" doc:"The flat file's header schema."`
	Trailer   string `yaml:"trailer" doc:"The flat file's trailer schema."`
	Envelope  Names  `yaml:"envelope" doc:"XML envelope schemas, outermost first."`
	XPath     string `yaml:"xpath" doc:"Each selected element is a message."`
	Separator string `yaml:"separator" doc:"A regular expression. A line that matches is dropped and ends one message."`
	Use       string `yaml:"use" doc:"A custom disassembler, by the name given to it in the Go API."`
}
