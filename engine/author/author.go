// Package author helps to write artefacts: it drafts schemas, generates samples and compiles maps.
package author

import (
	"io/fs"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// ConfigSchema returns the JSON Schema of debatch.yaml.
func ConfigSchema() ([]byte, error) { return workspace.JSONSchema() }

// Compile returns a .btm as XSLT 1.0, and the extension functions that another processor must supply to run it.
func Compile(fsys fs.FS, path string, config engine.Config) (xsl []byte, needs []string, err error) {
	files := artefact.NewFiles(fsys)
	return btm.Portable(path, load.MapOptions(&config, pipeline.Options{Files: files, Schemas: schema.NewLoader(files)}))
}
