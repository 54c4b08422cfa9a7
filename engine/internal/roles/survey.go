package roles

import (
	"cmp"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/secrets"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// survey is what is known about a heap of files before any is tried on another.
type survey struct {
	fsys   fs.FS
	files  *artefact.Files
	loader *schema.Loader

	// names lists every file, in order. A folder that was passed over stands for its files, and ends in a slash.
	names []string
	sizes map[string]int64
	// schemas are those that describe messages.
	schemas []*schema.Schema
	// broken has the error of each schema that does not load.
	broken map[string]error
	maps   []*mapFile
	// trials counts the runs that the present search has spent.
	trials int
}

func newSurvey(fsys fs.FS) (*survey, error) {
	files := artefact.NewFiles(fsys)
	s := &survey{fsys: fsys, files: files, loader: schema.NewLoader(files), sizes: map[string]int64{}, broken: map[string]error{}}
	if err := fs.WalkDir(fsys, ".", s.list); err != nil {
		return nil, err
	}
	for _, name := range s.filled(Schema) {
		loaded, err := s.loader.Load(name)
		if err != nil {
			s.broken[name] = err
		} else if len(loaded.Roots) > 0 && !loaded.PropertySchema {
			s.schemas = append(s.schemas, loaded)
		}
	}
	return s, nil
}

func (s *survey) list(name string, entry fs.DirEntry, err error) error {
	if err != nil || name == "." {
		return err
	}
	if entry.IsDir() {
		if artefact.IsSource(entry.Name()) && !isHidden(entry.Name()) {
			return nil
		}
		s.names = append(s.names, name+"/")
		return fs.SkipDir
	}
	s.names = append(s.names, name)
	// A link may lead nowhere, and a pipe may never end. Both count as empty.
	if info, err := fs.Stat(s.fsys, name); err == nil && info.Mode().IsRegular() {
		s.sizes[name] = info.Size()
	}
	return nil
}

// filled returns the files of one kind that hold something.
func (s *survey) filled(kind Kind) []string {
	var names []string
	for _, name := range s.names {
		if s.sizes[name] > 0 && KindOf(name) == kind {
			names = append(names, name)
		}
	}
	return names
}

// flatSchemas returns the paths of the flat-file schemas, those nearest to a file first.
func (s *survey) flatSchemas(near string) []string {
	var paths []string
	for _, loaded := range nearestFirst(s.schemas, schemaPath, near) {
		if loaded.FlatFile {
			paths = append(paths, loaded.Path)
		}
	}
	return paths
}

// namesOf returns a schema's file name and its first root's, either of which may say what it is for.
func (s *survey) namesOf(schemaPath string) string {
	names := path.Base(schemaPath)
	if loaded, err := s.loader.Load(schemaPath); err == nil && len(loaded.Roots) > 0 {
		names += " " + loaded.Roots[0].Name.Local + "."
	}
	return names
}

func (s *survey) looksLikeHeader(schemaPath string) bool {
	return schemaPath != "" && hints(s.namesOf(schemaPath), "head", "hdr", "columns")
}

func (s *survey) looksLikeTrailer(schemaPath string) bool {
	names := strings.ReplaceAll(strings.ToLower(s.namesOf(schemaPath)), "detail", "")
	return hints(names, "trail", "trl", "foot", "tail.")
}

func schemaPath(s *schema.Schema) string { return s.Path }

// typesOf returns the types of a schema's messages, each as namespace#root.
func typesOf(roots []*schema.Element) []string {
	types := make([]string, len(roots))
	for i, root := range roots {
		types[i] = root.Name.MessageType()
	}
	return types
}

func describes(s *schema.Schema, messageType string) bool {
	return slices.Contains(typesOf(s.Roots), messageType)
}

// dataFile is a file that may be the input.
type dataFile struct {
	path string
	size int64
	// isXML says that it starts as XML does. root is then its root element's name, if that can be read.
	isXML bool
	root  *xmldoc.Name
	// isBinary says that it holds a zero byte, and has no name that a flat file would.
	isBinary bool
}

// isToolFile reports whether a file is XML that BizTalk's or Visual Studio's tools keep in a project.
func (f dataFile) isToolFile() bool {
	roots := []string{"BindingInfo", "BAMDefinition", "BtsServiceDescription", "WcfServiceDescription", "SchemaIndex", "UpgradeReport", "UpgradeLog"}
	return f.root != nil && slices.Contains(roots, f.root.Local)
}

// headSize is enough for the comments and declarations before the end of a root element's start tag.
const headSize = 16 << 10

func (s *survey) examine(name string) dataFile {
	file := dataFile{path: name, size: s.sizes[name]}
	head := s.start(name, headSize)
	file.isXML = IsXML(head)
	if !file.isXML {
		file.isBinary = strings.Contains(textOf(head), "\x00") && !looksLikeFlatFile(name)
		return file
	}
	var tree xmldoc.Tree
	var reader xmldoc.Reader
	tree.OpenDocument()
	reader.Reset(textOf(head), false)
	if reader.Prolog(&tree) != nil {
		return file
	}
	if token, err := reader.Next(&tree); err == nil && token == xmldoc.StartTag {
		file.root = tree.Current().Name()
	}
	return file
}

// start returns up to size bytes from the start of a file. One that cannot be read is as good as empty.
func (s *survey) start(name string, size int64) []byte {
	if s.sizes[name] == 0 {
		return nil
	}
	file, err := s.fsys.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, size))
	return data
}

// withoutSecrets returns the masked text of those files of source that hold a password or a connection string.
func (s *survey) withoutSecrets(names []string) map[string][]byte {
	masked := map[string][]byte{}
	for _, name := range names {
		if !secrets.IsSource(name) {
			continue
		}
		if data := artefact.WithoutSecrets(name, s.start(name, s.sizes[name])); data != nil {
			masked[name] = data
		}
	}
	return masked
}

// IsXML reports whether a file starts as XML does.
// Damaged XML counts too, but not a flat file whose lines have tags such as <HDR>.
func IsXML(data []byte) bool {
	text := textOf(data[:min(len(data), 4<<10)])
	return strings.HasPrefix(text, "<") && !hasTaggedLines(text)
}

var (
	bareTag      = regexp.MustCompile(`^<\w[\w.-]*>`)
	taggedLine   = regexp.MustCompile(`(?m)^<\w[\w.-]*>[^<\r\n]*[^<\s]`)
	rowAfterRoot = regexp.MustCompile(`^<\w[\w.-]*>[^<\r\n]*</[\w.-]+>[\r\n]+[^<\s]`)
)

// hasTaggedLines reports whether several lines start with a tag and none is ever closed, or plain lines follow a closed one.
func hasTaggedLines(text string) bool {
	if !bareTag.MatchString(text) {
		return false
	}
	if strings.Contains(text, "</") || strings.Contains(text, "/>") {
		return rowAfterRoot.MatchString(text)
	}
	return len(taggedLine.FindAllString(text, 2)) == 2
}

// textOf decodes the start of a file by its byte order mark or XML declaration, and trims white space.
func textOf(head []byte) string {
	encoding, markSize := charset.SniffBOM(head)
	if encoding == nil {
		encoding, _, _, _ = charset.SniffXML(head)
	}
	return strings.TrimSpace(cmp.Or(encoding, charset.UTF8).Decode(head[markSize:]))
}
