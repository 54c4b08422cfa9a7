package author

import (
	"io/fs"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/sheet"
)

type (
	// Sheet is the mapping sheet of a map. Its Rows say, in words, how each target node is written. It also lists the
	// required targets that are Unmapped, the sources that are Unused, and the Scripts. Render lays it out.
	Sheet = sheet.Sheet
	// SheetRow has a Kind, a Target, its Sources, a Rule, a Condition and a Loop. All are plain text.
	SheetRow = sheet.Row
	// SheetFormat is a way to lay a sheet out, and the extension of such a file.
	SheetFormat = sheet.Format
)

// The formats of Sheet.Render.
const (
	SheetHTML     = sheet.HTML
	SheetMarkdown = sheet.Markdown
	SheetCSV      = sheet.CSV
)

// Describe returns the mapping sheet of a map or a stylesheet. It needs no stand-ins, and of the configuration it reads
// only BizTalk and Accept.
func Describe(fsys fs.FS, path string, config engine.Config) (*Sheet, error) {
	o := mapOptions(fsys, config)
	outline, err := btm.Outline(path, o)
	if err != nil {
		return nil, err
	}
	content, err := o.Files.Read(path)
	if err != nil {
		return nil, err
	}
	return sheet.New(path, content, outline), nil
}
