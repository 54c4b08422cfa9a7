package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/debatch/debatch/engine/workspace"
)

// expectations are a case's expect.yaml.
type expectations struct {
	// Messages counts those read, and Suspended those that failed.
	Messages   *int               `yaml:"messages"`
	Suspended  *int               `yaml:"suspended"`
	Errors     []expectedProblem  `yaml:"errors"`
	Warnings   []expectedProblem  `yaml:"warnings"`
	Properties []expectedProperty `yaml:"properties"`
	// Instances are those of an application, in the order in which they begin. If it is nil, each must complete.
	Instances []expectedInstances `yaml:"instances"`
	// Ignore has XPaths of the nodes that a comparison of XML leaves out.
	Ignore workspace.Names `yaml:"ignore"`
	// Snapshots names the files that an update wrote. It is nil until one has run, and in the folders of version 1.
	Snapshots []string `yaml:"snapshots"`
}

type expectedProblem struct {
	Code string `yaml:"code"`
	// Line is zero to accept any.
	Line int `yaml:"line"`
}

type expectedProperty struct {
	// Message counts from 1 the messages as they leave the steps. Zero means every one.
	Message  int     `yaml:"message"`
	Name     string  `yaml:"name"`
	Value    *string `yaml:"value"`
	Promoted *bool   `yaml:"promoted"`
}

// caseFolder is what a case's folder holds.
type caseFolder struct {
	expectations
	// expectedPath and expectPath are those of expected/ and of its expect.yaml, even if they do not exist yet.
	expectedPath, expectPath string
	expectText               []byte
	// messagesPath is that of expected/messages, or "" if there is none.
	messagesPath string
	// fixtures are the other files of expected/ and captured/.
	fixtures []*file
	// inputs are the files of a case under cases, in order of name.
	inputs []string
	// hasMessages says that expected/ or captured/ has a messages folder, and hasCaptured that captured/ exists.
	hasMessages, hasCaptured bool
	// links has the path of every link between the workspace and a fixture.
	links []string
	// unread has the folders that may have been meant as part of the test.
	unread []string
}

func readCase(fsys fs.FS, c Case) (*caseFolder, error) {
	f := &caseFolder{expectedPath: path.Join(c.Name, expectedFolder)}
	entries, err := list(fsys, c.Name)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{expectedFolder, capturedFolder} {
		if twins := entries.named(name); len(twins) > 1 {
			return nil, fmt.Errorf("%s and %s differ only in letter case: keep one", twins[0].path, twins[1].path)
		}
	}
	isUnderCases := c.Name != c.Workspace
	for _, e := range entries {
		switch {
		case e.holdsExpectations():
			err = f.readFixtures(fsys, e)
		case isExpectFile(e):
			err = misplaced(e)
		case e.isSlipAmong(entries) && !exists(fsys, e.path, workspace.FileName):
			err = errors.New(e.renameAdvice())
		case e.meantAs() != "", isUnderCases && e.isFolder && !isHidden(e.name):
			f.unread = append(f.unread, e.path)
		case isUnderCases && !e.isFolder && !isAside(e.name):
			f.inputs = append(f.inputs, e.path)
		}
		if err != nil {
			return nil, err
		}
	}
	if f.expectPath == "" {
		f.expectPath = path.Join(f.expectedPath, expectFile)
	}
	if !isUnderCases {
		return f, nil
	}
	if len(f.inputs) == 0 {
		return nil, fmt.Errorf("%s holds no input file", c.Name)
	}
	return f, f.noteLinks(fsys, c.Name, path.Dir(c.Name))
}

func misplaced(e entry) error {
	return fmt.Errorf("%s is not read: it must be %s/%s", e.path, expectedFolder, expectFile)
}

// noteLinks adds those of some folders that are links.
func (f *caseFolder) noteLinks(fsys fs.FS, folders ...string) error {
	for _, folder := range folders {
		siblings, err := fs.ReadDir(fsys, path.Dir(folder))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(siblings, func(e fs.DirEntry) bool { return e.Name() == path.Base(folder) && isLink(e) }) {
			f.links = append(f.links, folder)
		}
	}
	return nil
}

// readFixtures reads all of expected/ or captured/.
func (f *caseFolder) readFixtures(fsys fs.FS, top entry) error {
	isCaptured := strings.EqualFold(top.name, capturedFolder)
	if isCaptured {
		f.hasCaptured = true
	} else {
		f.expectedPath = top.path
	}
	// A loop of links ends in an error from the file system.
	var read func(e entry) error
	read = func(e entry) error {
		if e.isLink {
			f.links = append(f.links, e.path)
		}
		name := strings.TrimPrefix(e.path, top.path+"/")
		if !e.isFolder {
			return f.readFixture(fsys, e, &file{name: name, path: e.path, isCaptured: isCaptured})
		}
		if strings.EqualFold(name, messagesFolder) {
			f.hasMessages = true
			if !isCaptured {
				f.messagesPath = e.path
			}
		}
		inside, err := list(fsys, e.path)
		if err != nil {
			return err
		}
		for _, inner := range inside {
			if err := read(inner); err != nil {
				return err
			}
		}
		return nil
	}
	return read(top)
}

func (f *caseFolder) readFixture(fsys fs.FS, e entry, fixture *file) error {
	data, err := fs.ReadFile(fsys, e.path)
	if err != nil && isClutter(e.name) {
		// An editor's lock file is a link that leads nowhere.
		return nil
	}
	if err != nil {
		return err
	}
	if fixture.name != e.name || !isExpectFile(e) {
		fixture.Write(data)
		f.fixtures = append(f.fixtures, fixture)
		return nil
	}
	if fixture.isCaptured || !strings.EqualFold(e.name, expectFile) || f.expectPath != "" {
		return misplaced(e)
	}
	f.expectPath = e.path
	f.expectText = data
	if err := workspace.Decode(e.path, data, &f.expectations); err != nil {
		return err
	}
	for _, instances := range f.Instances {
		if err := instances.check(); err != nil {
			return fmt.Errorf("%s: %w", e.path, err)
		}
	}
	documents, err := workspace.Documents(data)
	if err != nil || len(documents) == 0 {
		return err
	}
	if key := keyWithoutValue(&documents[0]); key != nil {
		return fmt.Errorf("%s:%d: %s has no value, so it would check nothing; write '' for no text, or [] for none", e.path, key.Line, key.Value)
	}
	return nil
}

// keyWithoutValue finds a key that reads as a check, but that YAML takes as absent.
func keyWithoutValue(node *yaml.Node) *yaml.Node {
	checks := []string{"messages", "suspended", "warnings", "message", "value", "promoted", "line", "instances", "count"}
	for i, child := range node.Content {
		isValue := node.Kind == yaml.MappingNode && i%2 == 1
		if isValue && child.ShortTag() == "!!null" && slices.Contains(checks, node.Content[i-1].Value) {
			return node.Content[i-1]
		}
		if key := keyWithoutValue(child); key != nil {
			return key
		}
	}
	return nil
}

// checksRun reports whether expect.yaml says anything about the counts, problems, properties or instances.
func (e *expectations) checksRun() bool {
	return e.Messages != nil || e.Suspended != nil || e.Instances != nil || len(e.Errors)+len(e.Warnings)+len(e.Properties) > 0
}
