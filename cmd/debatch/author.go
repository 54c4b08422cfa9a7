package main

import (
	"os"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/author"
)

// printArtefact writes a result as it is or, for --json, as the body of an object with other fields.
func (g *globals) printArtefact(body []byte, fields map[string]any) error {
	if !g.JSON {
		_, err := os.Stdout.Write(body)
		return err
	}
	if utf8.Valid(body) {
		fields["body"] = string(body)
	} else {
		fields["bodyBase64"] = body
	}
	return printJSON(fields)
}

type schemaCommand struct{}

func (schemaCommand) Run() error {
	text, err := author.ConfigSchema()
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}
