package author

import (
	"io/fs"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/export"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/schema"
)

// ExportOptions vary Export.
type ExportOptions struct {
	// NoScripts leaves the functoids as extension functions, for a processor that cannot run C#.
	NoScripts bool
	// WithStandIns writes the configuration's stand-ins into the stylesheet, in place of the calls that they stand for.
	WithStandIns bool
}

// Exported is a map as a stylesheet for .NET Framework's XslCompiledTransform.
type Exported struct {
	// XSLT is in UTF-8.
	XSLT []byte
	// Needs is empty if the stylesheet runs with nothing else.
	Needs []Need
	// HasScripts is true if the processor must run msxsl:script.
	HasScripts bool
	// StandIns names those that were written into it.
	StandIns []string
}

// Summary returns a line for each thing beyond XSLT 1.0 that a processor must supply, the running of scripts included.
func (s *Exported) Summary() (lines []string) {
	if s.HasScripts {
		lines = append(lines, "msxsl:script, as on .NET Framework")
	}
	for _, need := range s.Needs {
		lines = append(lines, need.What)
	}
	return lines
}

// Need is something that a stylesheet cannot hold, such as a method of another assembly.
type Need struct {
	// What names it.
	What string `json:"what"`
	// How is a sentence on supplying it.
	How string `json:"how"`
}

// Export returns a map as XSLT 1.0, with its functoids as C# scripts. It also takes a stylesheet.
// Of the configuration it reads BizTalk, Accept and StandIns.
func Export(fsys fs.FS, path string, config engine.Config, o ExportOptions) (*Exported, error) {
	how := export.Options{NoScripts: o.NoScripts}
	if o.WithStandIns {
		how.StandIns = config.StandIns
	}
	s, err := btm.Export(path, mapOptions(fsys, config), how)
	if err != nil {
		return nil, err
	}
	exported := &Exported{XSLT: s.XSLT, HasScripts: s.HasScripts, StandIns: s.StandIns}
	for _, need := range s.Needs {
		exported.Needs = append(exported.Needs, Need(need))
	}
	return exported, nil
}

// Compile returns the stylesheet of Export, and its Summary.
func Compile(fsys fs.FS, path string, config engine.Config) (xsl []byte, needs []string, err error) {
	exported, err := Export(fsys, path, config, ExportOptions{})
	if err != nil {
		return nil, nil, err
	}
	return exported.XSLT, exported.Summary(), nil
}

func mapOptions(fsys fs.FS, config engine.Config) btm.Options {
	files := artefact.NewFiles(fsys)
	return load.MapOptions(&config, load.Options{Files: files, Schemas: schema.NewLoader(files)})
}
