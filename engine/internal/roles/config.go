package roles

import (
	"go.yaml.in/yaml/v4"

	"github.com/debatch/debatch/engine/workspace"
)

// These are the keys of debatch.yaml that Derive may set, in the order in which a message meets them.
type (
	configText struct {
		Input   string      `yaml:"input"`
		Receive receiveText `yaml:"receive,omitempty"`
		Steps   []stepText  `yaml:"steps,omitempty"`
		Send    []portText  `yaml:"send,omitempty"`
	}
	receiveText struct {
		Pipeline       string `yaml:"pipeline,omitempty"`
		Header         string `yaml:"header,omitempty"`
		Schema         any    `yaml:"schema,omitempty,flow"`
		Trailer        string `yaml:"trailer,omitempty"`
		XPath          string `yaml:"xpath,omitempty"`
		PreserveHeader bool   `yaml:"preserveHeader,omitempty"`
	}
	stepText struct {
		Map string `yaml:"map"`
	}
	portText struct {
		Name    string `yaml:"name"`
		Header  string `yaml:"header,omitempty"`
		Schema  any    `yaml:"schema,flow"`
		Trailer string `yaml:"trailer,omitempty"`
		Batch   bool   `yaml:"batch"`
	}
)

// configFile writes a derived configuration as a debatch.yaml.
func configFile(c workspace.Config) ([]byte, error) {
	text := configText{Input: c.Input, Receive: receiveText{
		Pipeline:       c.Receive.Pipeline,
		Header:         c.Receive.Header,
		Schema:         oneOrList(c.Receive.Schema),
		Trailer:        c.Receive.Trailer,
		XPath:          c.Receive.XPath,
		PreserveHeader: c.Receive.PreserveHeader,
	}}
	for _, step := range c.Steps {
		text.Steps = append(text.Steps, stepText{Map: step.Map})
	}
	for _, port := range c.Send {
		text.Send = append(text.Send, portText{Name: port.Name, Header: port.Header, Schema: oneOrList(port.Schema), Trailer: port.Trailer, Batch: port.Batch})
	}
	return dump(text)
}

func dump(text any) ([]byte, error) {
	return yaml.Dump(text, yaml.WithV4Defaults(), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

func oneOrList(names []string) any {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return names[0]
	}
	return names
}
