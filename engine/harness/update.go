package harness

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/workspace"
)

// update fills the result's Snapshot, and changes the expectations to what they will be once that is written.
func (t *test) update(outputs, bodies *fileSet) error {
	// BizTalk delivered what was captured, so a failure cannot become the expectation.
	if t.summary.Failed && len(outputs.captures)+len(bodies.captures) > 0 {
		return nil
	}
	files := map[string][]byte{}
	owned := slices.Concat(t.updateSnapshots(outputs, files), t.updateSnapshots(bodies, files))
	slices.Sort(owned)
	keys := slices.Concat(t.updateCounts(), t.updateInstances())
	e := &t.folder.expectations
	var presumed []string
	for _, fixture := range t.folder.fixtures {
		if _, isChanged := files[fixture.path]; isChanged && e.Snapshots == nil {
			presumed = append(presumed, fixture.path)
		}
	}
	// A folder of version 1 gains its list only with another change.
	isListStale := e.Snapshots == nil && len(keys)+len(files) > 0 || e.Snapshots != nil && !slices.Equal(e.Snapshots, owned)
	if isListStale {
		e.Snapshots = append([]string{}, owned...)
		keys = append(keys, changedKey{"snapshots", e.Snapshots})
	}
	if len(keys) > 0 {
		text, err := withKeys(t.folder.expectText, keys)
		if err != nil {
			return err
		}
		files[t.folder.expectPath] = text
	}
	if link := t.linkOnTheWayTo(files); link != "" {
		t.failf("nothing was updated: %s is a link, and an update changes nothing behind one", link)
		t.NewErrors = nil
	} else if len(files) > 0 {
		t.Snapshot = files
		t.Presumed = presumed
	}
	return nil
}

// linkOnTheWayTo returns a link that one of some files is, or lies behind, or "".
func (t *test) linkOnTheWayTo(files map[string][]byte) string {
	for _, link := range t.folder.links {
		for name := range files {
			// Some disks ignore letter case.
			if strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(link)+"/") {
				return link
			}
		}
	}
	return ""
}

// updateSnapshots adds to files what brings a set's snapshots up to date, and returns the names of those that are
// then the update's own. It touches no other file, so one that is in the way goes on failing the test.
func (t *test) updateSnapshots(set *fileSet, files map[string][]byte) (owned []string) {
	written := byName(set.written)
	// First the files that are there: each is deleted, left or rewritten.
	var kept []*file
	for _, snapshot := range set.snapshots {
		got := written[snapshot.name]
		switch {
		case snapshot.isOurs && got == nil:
			files[snapshot.path] = nil
			continue
		case got == nil || t.same(snapshot, got) && !t.isWrongEncoding(snapshot, got):
			// It is left as it is, whatever its layout.
		case snapshot.isOurs:
			snapshot = snapshotOf(got, snapshot.path, files)
		default:
			t.failf("%s was not updated: it is not on the list of snapshots, so delete it to have it replaced", snapshot.path)
		}
		kept = append(kept, snapshot)
	}
	// Then the outputs that have none. Some disks ignore letter case, so Orders.xml is in the way of orders.xml.
	isTaken := map[string]bool{}
	for _, snapshot := range slices.Concat(kept, set.asides) {
		isTaken[strings.ToLower(snapshot.name)] = true
	}
	for _, got := range set.written {
		switch {
		case isTaken[strings.ToLower(got.name)]:
		case len(set.captures) > 0:
			// A new snapshot would make an output expected that BizTalk never sent.
		case isExpectFile(entry{name: got.name}):
			t.failf("an output called %s cannot have a snapshot: give the port another file name, or use captured/", got.name)
		default:
			kept = append(kept, snapshotOf(got, t.folder.snapshotPath(got), files))
		}
	}
	set.snapshots = kept
	for _, snapshot := range kept {
		if snapshot.isOurs {
			owned = append(owned, snapshot.name)
		}
	}
	return owned
}

// snapshotOf adds an output's bytes to files, and returns the fixture that they will be.
func snapshotOf(output *file, filePath string, files map[string][]byte) *file {
	snapshot := &file{name: output.name, path: filePath, isOurs: true}
	snapshot.Write(output.Bytes())
	// An empty output must not be nil, which would delete the file.
	files[filePath] = append([]byte{}, output.Bytes()...)
	return snapshot
}

func (f *caseFolder) snapshotPath(output *file) string {
	if output.isBody && f.messagesPath != "" {
		return path.Join(f.messagesPath, path.Base(output.name))
	}
	return path.Join(f.expectedPath, output.name)
}

type changedKey struct {
	name  string
	value any
}

// updateCounts brings the counts and problems up to date, and returns the keys of expect.yaml that it changed.
func (t *test) updateCounts() (keys []changedKey) {
	e := &t.folder.expectations
	if e.Messages == nil || *e.Messages != t.summary.Read {
		e.Messages = &t.summary.Read
		keys = append(keys, changedKey{"messages", t.summary.Read})
	}
	if e.Suspended != nil && *e.Suspended != t.summary.Suspended || e.Suspended == nil && t.summary.Suspended > 0 {
		e.Suspended = &t.summary.Suspended
		keys = append(keys, changedKey{"suspended", t.summary.Suspended})
	}
	if unexpected, missing := t.matchProblems(diag.Error, e.Errors); len(unexpected)+len(missing) > 0 {
		isShown := map[string]bool{}
		for _, d := range unexpected {
			if !isShown[d.Code] {
				t.NewErrors = append(t.NewErrors, t.describe("check that this is meant: it now expects the error", d))
			}
			isShown[d.Code] = true
		}
		e.Errors = t.problems(diag.Error)
		keys = append(keys, changedKey{"errors", e.Errors})
	}
	if unexpected, missing := t.matchProblems(diag.Warning, e.Warnings); e.Warnings != nil && len(unexpected)+len(missing) > 0 {
		e.Warnings = t.problems(diag.Warning)
		keys = append(keys, changedKey{"warnings", e.Warnings})
	}
	return keys
}

func (t *test) problems(severity diag.Severity) []expectedProblem {
	found := []expectedProblem{}
	for _, d := range t.diagnostics {
		if d.Severity == severity {
			found = append(found, expectedProblem{d.Code, d.Line})
		}
	}
	return found
}

// withKeys returns an expect.yaml with some keys set, and with its other keys and its comments as they were.
func withKeys(text []byte, keys []changedKey) ([]byte, error) {
	documents, err := workspace.Documents(text)
	if err != nil {
		return nil, err
	}
	var comments []byte
	if len(documents) == 0 {
		documents = []yaml.Node{{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}}
		// The parser keeps no comments of a file that has nothing else.
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				comments = append(comments, strings.TrimSpace(line)+"\n"...)
			}
		}
	}
	for _, key := range keys {
		if err := setKey(documents[0].Content[0], key); err != nil {
			return nil, err
		}
	}
	dumped, err := yaml.Dump(&documents[0])
	return append(comments, dumped...), err
}

func setKey(mapping *yaml.Node, key changedKey) error {
	node := &yaml.Node{}
	if err := node.Encode(key.value); err != nil {
		return err
	}
	for _, item := range node.Content {
		if item.Kind == yaml.MappingNode {
			item.Style = yaml.FlowStyle
		}
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key.name {
			node.LineComment = mapping.Content[i+1].LineComment
			mapping.Content[i+1] = node
			return nil
		}
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key.name}, node)
	return nil
}
