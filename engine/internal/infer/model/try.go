package model

import (
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Compile loads the schemas as a run would.
func (s Schemas) Compile() (o flatfile.Options, err error) {
	if o.Header, err = compile(s.Header); err != nil {
		return o, err
	}
	if o.Body, err = compile(s.Body); err != nil {
		return o, err
	}
	o.Trailer, err = compile(s.Trailer)
	o.Encoding = o.Body.Encoding()
	return o, err
}

func compile(xsd []byte) (*flatfile.Layout, error) {
	if xsd == nil {
		return nil, nil
	}
	const name = "draft.xsd"
	loaded, err := schema.NewLoader(artefact.NewFiles(fstest.MapFS{name: {Data: xsd}})).Load(name)
	if err != nil {
		return nil, err
	}
	return flatfile.Compile(loaded.Roots[0])
}

// Read parses a decoded file with the real parser, and returns its header, messages and trailer, or the first error.
func (s Schemas) Read(text string, accept diag.Accepted) ([]interchange.Item, error) {
	options, err := s.Compile()
	if err != nil {
		return nil, err
	}
	options.Accept = accept
	disassembler, err := flatfile.NewDisassembler(options)
	if err != nil {
		return nil, err
	}
	window := &interchange.Window{Text: text, Limit: len(text), Final: true}
	if _, _, err := disassembler.NewParser().Parse(window, nil); err != nil {
		return nil, err
	}
	for _, item := range window.Items {
		if item.Failure != nil {
			return nil, item.Failure
		}
	}
	return window.Items, nil
}
