package author

import (
	"io/fs"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// IsFlatFileSchema reports whether an .xsd describes a flat file, rather than XML.
func IsFlatFileSchema(fsys fs.FS, path string) (bool, error) {
	loaded, err := schema.NewLoader(artefact.NewFiles(fsys)).Load(path)
	return err == nil && loaded.FlatFile, err
}

// PipelineUse says how a configuration names a .btp.
type PipelineUse struct {
	// IsSend says that it goes on a port, rather than under receive.
	IsSend bool
	// Schemas go beside it.
	Schemas []string
}

// UseOfPipeline works out how to run a .btp with some schemas deployed. An assembler or a flat-file disassembler
// that names no document schema gets those of its format.
func UseOfPipeline(fsys fs.FS, path string, deployed []workspace.DeployedSchema) (PipelineUse, error) {
	files := artefact.NewFiles(fsys)
	btp, err := components.Read(files, path)
	if err != nil {
		return PipelineUse{}, err
	}
	use := PipelineUse{IsSend: btp.IsSend}
	isFlatFile := btp.AssemblesFlatFile || slices.ContainsFunc(btp.Disassemblers, lacksFlatSchema)
	needsSchemas := btp.Assembler != nil && len(btp.Assembler.Schema) == 0 || !btp.IsSend && isFlatFile
	if !needsSchemas {
		return use, nil
	}
	loader := schema.NewLoader(files)
	for _, candidate := range deployed {
		loaded, err := loader.Load(candidate.Path)
		if err != nil {
			return use, err
		}
		describesDocuments := len(loaded.Roots) > 0 && !loaded.PropertySchema && !loaded.Envelope
		if describesDocuments && loaded.FlatFile == isFlatFile {
			use.Schemas = append(use.Schemas, candidate.Path)
		}
	}
	return use, nil
}

func lacksFlatSchema(d components.Disassembler) bool { return d.IsFlatFile && len(d.Schema) == 0 }
