package roles

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/workspace"
)

// Kind is what a file's name says that it is.
type Kind int

// The kinds of file.
const (
	Data Kind = iota
	Schema
	Map
	Pipeline
	Config
	// Support is read only on behalf of another file, or by people.
	Support
	// Clutter is no part of any workspace.
	Clutter
)

var clutterExtensions = strings.Fields(`
	.dll .exe .pdb .msi .snk .suo .user .cache .vb .config .resx .vspscc .vssscc .ps1 .bat .cmd
	.png .jpg .jpeg .gif .ico .pdf .doc .docx .htm .html .nupkg .xls .xlsx
	.css .js .sql .svc .asmx .aspx .sso .pfx .bak .udl .settings .testsettings .vsmdi .xsx .xsn .vbs`)

// projectExtensions are those of the files that make an application of schemas, maps and pipelines.
var projectExtensions = []string{".btproj", ".odx", ".cs", ".csproj", ".sln"}

// KindOf classifies a file by its path.
func KindOf(name string) Kind {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	switch {
	case slices.ContainsFunc(strings.Split(name, "/"), isHidden):
		return Clutter
	case IsExpectation(name):
		return Support
	case path.Base(name) == workspace.FileName:
		return Config
	case extension == ".xsd":
		return Schema
	case extension == ".btm" || extension == ".xsl" || extension == ".xslt" || btmcs.Is(name):
		return Map
	case extension == ".btp":
		return Pipeline
	case slices.Contains(projectExtensions, extension) || extension == ".md" || extension == ".yaml" || extension == ".yml":
		return Support
	case slices.Contains(clutterExtensions, extension):
		return Clutter
	}
	return Data
}

// isHidden is also true of the folders that macOS and Visual Studio add of their own accord.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.EqualFold(name, "__MACOSX") || strings.EqualFold(name, "_UpgradeReport_Files")
}

// IsExpectation reports whether a file says what a test must give.
func IsExpectation(name string) bool {
	return strings.Contains("/"+name, "/expected/") || strings.Contains("/"+name, "/captured/")
}

// hints reports whether a file's own name holds any of some pieces of text, which must be in lower case.
func hints(name string, pieces ...string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(base, piece) })
}

func looksLikeFlatFile(name string) bool {
	return hints(name, ".txt", ".csv", ".tsv", ".dat", ".ach", ".edi", ".prn")
}

func looksLikeProse(name string) bool { return hints(name, "readme", "license", "licence") }

// looksLikeOutput reports whether a file's name, or its folder's, has a word that people give to results.
func looksLikeOutput(name string) bool {
	outputWords := []string{"out", "output", "outputs", "result", "results", "expected"}
	words := wordsOf(path.Base(path.Dir(name)) + "/" + path.Base(name))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(outputWords, word) })
}

// wordsOf cuts a name into words in lower case, at whatever is no letter and before a capital that follows a small letter.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) })
}

// sharedStart counts the letters that two paths start with in common. Files that belong together are
// usually in one folder, and named alike.
func sharedStart(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// nearestFirst returns some files in order of how much of a path they share.
func nearestFirst[File any](files []File, pathOf func(File) string, to string) []File {
	sorted := slices.Clone(files)
	slices.SortStableFunc(sorted, func(a, b File) int { return sharedStart(pathOf(b), to) - sharedStart(pathOf(a), to) })
	return sorted
}
