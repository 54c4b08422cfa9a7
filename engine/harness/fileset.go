package harness

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// fileSet is some files that a run wrote, and the fixtures for them.
//
// A snapshot, in expected/, is for the output of its own name. A capture, in captured/, may have any name.
// Each is held against the outputs by itself, so one output may have both.
type fileSet struct {
	written             []*file
	snapshots, captures []*file
	// asides are the notes and clutter in expected/. They are not compared, but an update must not replace them.
	asides []*file
}

func (s *fileSet) isEmpty() bool { return len(s.snapshots)+len(s.captures) == 0 }

func byName(files []*file) map[string]*file {
	index := make(map[string]*file, len(files))
	for _, f := range files {
		index[f.name] = f
	}
	return index
}

func inMessagesFolder(f *file) bool {
	folder, _, isInFolder := strings.Cut(f.name, "/")
	return isInFolder && strings.EqualFold(folder, messagesFolder)
}

// fileSets sorts the fixtures into those for the ports' outputs and those for the XML that reached the ports.
func (t *test) fileSets() (outputs, bodies *fileSet) {
	outputs, bodies = &fileSet{written: t.outputs}, &fileSet{}
	// A port may write into a folder called messages itself.
	comparesBodies := t.folder.hasMessages && !slices.ContainsFunc(t.outputs, inMessagesFolder)
	if comparesBodies {
		bodies.written = t.bodies()
	}
	written := byName(slices.Concat(outputs.written, bodies.written))
	isOurs := t.folder.ownership(written)
	for _, fixture := range t.folder.fixtures {
		set := outputs
		if comparesBodies && inMessagesFolder(fixture) {
			set = bodies
			fixture.name = messagesFolder + fixture.name[len(messagesFolder):]
		}
		fixture.isOurs = !fixture.isCaptured && isOurs(fixture.name)
		switch {
		case isAside(path.Base(fixture.name)) && !fixture.isOurs && written[fixture.name] == nil:
			if !fixture.isCaptured {
				set.asides = append(set.asides, fixture)
			}
		case fixture.isCaptured:
			set.captures = append(set.captures, fixture)
		default:
			set.snapshots = append(set.snapshots, fixture)
		}
	}
	return outputs, bodies
}

var messageNumber = regexp.MustCompile(`\d{6}`)

// ownership returns a function that reports whether an update wrote the snapshot of a name.
//
// expect.yaml lists those. Version 1 kept no list, but its update always wrote the count of messages. So where there
// is a count and no list, a file is taken as a snapshot if an output has its name, or has that but for its number.
func (f *caseFolder) ownership(written map[string]*file) func(name string) bool {
	known := map[string]bool{}
	if f.Snapshots != nil || f.Messages == nil {
		for _, name := range f.Snapshots {
			known[name] = true
		}
		return func(name string) bool { return known[name] }
	}
	unnumbered := func(name string) string { return messageNumber.ReplaceAllString(name, "\x00") }
	for name := range written {
		known[unnumbered(name)] = true
	}
	return func(name string) bool { return known[unnumbered(name)] }
}

func (t *test) bodies() []*file {
	var files []*file
	for i, m := range t.messages {
		if !m.Suspended && !t.summary.Failed {
			body := &file{name: fmt.Sprintf("%s/%06d.xml", messagesFolder, i+1), isBody: true}
			body.Write(append(m.Body, '\n'))
			files = append(files, body)
		}
	}
	return files
}
