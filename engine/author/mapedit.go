package author

import "github.com/debatch/debatch/engine/internal/btmedit"

type (
	// MapEditor changes a .btm as Visual Studio's mapper would, and leaves every other byte of it as it was.
	MapEditor = btmedit.Map
	// MapSide is the source or the target of a map.
	MapSide = btmedit.Side
	// MapCell is a place on a page's grid, or the distance between two.
	MapCell = btmedit.Cell
	// MapProperty is a label, a comment or a directive.
	MapProperty = btmedit.Property
	// Matching is a way to pair the nodes below two records.
	Matching = btmedit.Matching
	// FunctoidKind is a functoid that can be added to a map.
	FunctoidKind = btmedit.Kind
)

// The sides, the properties and the ways of matching.
const (
	MapSource = btmedit.Source
	MapTarget = btmedit.Target

	MapLabel       = btmedit.Label
	MapComments    = btmedit.Comments
	CopyDirective  = btmedit.CopyDirective
	LevelDirective = btmedit.LevelDirective

	ByName      = btmedit.ByName
	ByStructure = btmedit.ByStructure
)

// The languages of a Scripting functoid, as a map spells them.
const (
	CSharp           = btmedit.CSharp
	ExternalAssembly = btmedit.ExternalAssembly
	VisualBasic      = btmedit.VisualBasic
	JScript          = btmedit.JScript
	CallTemplate     = btmedit.CallTemplate
	InlineXSLT       = btmedit.InlineXSLT
)

// EditMap opens a .btm in any encoding. The name is its path in the workspace.
func EditMap(name string, data []byte) (*MapEditor, error) { return btmedit.Open(name, data) }

// NewMap starts a .btm with one empty page and no schemas, in UTF-16 as Visual Studio does.
func NewMap(name string) (*MapEditor, error) { return btmedit.New(name) }

// Toolbox returns every functoid that comes with BizTalk, a category at a time.
func Toolbox() []FunctoidKind { return btmedit.Toolbox() }
