package group_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
)

// folder stands for a drop folder: each of its runs starts from the groups that the one before left.
type folder struct {
	t     *testing.T
	state []byte
	files map[string]string
}

func newFolder(t *testing.T) *folder { return &folder{t: t, files: map[string]string{}} }

func (f *folder) start(config string) *pipeline.Run {
	plan := (*pipeline.Plan)(enginetest.Load(f.t, config))
	run := plan.Start(f.t.Context(), outcome.Sink{Unattended: true, Create: func(file outcome.File) (io.WriteCloser, error) {
		return enginetest.FileIn(f.files, file.Name), nil
	}})
	if f.state != nil {
		run.Resume(bytes.NewReader(f.state))
	}
	return run
}

func (f *folder) drop(config, name, text string) {
	f.t.Helper()
	run := f.start(config)
	run.Read(pipeline.Input{Name: name, Reader: strings.NewReader(text)})
	var state bytes.Buffer
	summary, due := run.Pause(time.Unix(0, 0), &state)
	if summary.Failed || due.IsZero() {
		f.t.Fatalf("no group is open: %v", summary.Diagnostics)
	}
	f.state = state.Bytes()
}

func (f *folder) finish(config string, want map[string]string) {
	f.t.Helper()
	if summary := f.start(config).Finish(); summary.Failed {
		f.t.Fatal(summary.Diagnostics)
	}
	if diff := cmp.Diff(want, f.files); diff != "" {
		f.t.Error(diff)
	}
}

func TestOriginalsOutliveTheirRunWithTheirOwnTrailer(t *testing.T) {
	for _, group := range []string{"{}", "{separate: true}"} {
		config := "receive: {schema: Pay.xsd, trailer: Tail.xsd}\nsteps: [group: " + group + "]\nsend: [filter: Region = 'none']"
		f := newFolder(t)
		want := map[string]string{}
		for _, n := range []string{"1", "2", "3"} {
			text := "P," + n + ",east,1\nT,1," + n + "\n"
			f.drop(config, n+".txt", text)
			want["suspended/"+n+".000001.txt"] = text
		}
		f.finish(config, want)
	}
}

func TestStoredGroupsServeAChangedConfiguration(t *testing.T) {
	const port = "send: [{schema: Pay.xsd, file: out.txt}]"
	t.Run("a port that reads another property", func(t *testing.T) {
		const steps = payments + "steps: [group: {}]\n"
		f := newFolder(t)
		f.drop(steps+"send: [file: out.txt]", "a.txt", "P,1,east,1\n")
		f.finish(steps+"send: [{schema: Pay.xsd, file: '%Region%.txt'}]", map[string]string{"east.txt": "P,1,east,1\n"})
	})
	t.Run("a lower max", func(t *testing.T) {
		lower := payments + "steps: [group: {max: 2}]\n" + port
		f := newFolder(t)
		f.drop(payments+"steps: [group: {max: 9}]\n"+port, "a.txt", "P,1,e,1\nP,2,e,1\nP,3,e,1\n")
		f.drop(lower, "b.txt", "P,4,e,1\n")
		if f.files["out.txt"] != "P,1,e,1\nP,2,e,1\nP,3,e,1\n" {
			t.Errorf("got %q", f.files)
		}
	})
}

func TestAMemberThatNoHeaderFitsStopsNoOther(t *testing.T) {
	const config = payments + "steps:\n- {set: {Sender: //Id, Card: //Id}, when: Region = 'east'}\n- group: {separate: true}\n" +
		"send: [{schema: Pay.xsd, header: Head.xsd, batch: true, file: out.txt}]"
	f := newFolder(t)
	f.drop(config, "a.txt", "P,1,east,1\nP,2,west,1\n")
	f.finish(config, map[string]string{"out.txt": "H,1,1\nP,1,east,1\n", "suspended/a.000002.txt": "P,2,west,1\n"})
}

func TestEveryShortenedFileIsRefused(t *testing.T) {
	const config = payments + "steps: [group: {by: Region, separate: true}]"
	f := newFolder(t)
	f.drop(config, "a.txt", "P,1,east,1\nP,2,west,1\n")
	plan := (*pipeline.Plan)(enginetest.Load(t, config))
	for size := range len(f.state) {
		run := plan.Start(t.Context(), outcome.Sink{Unattended: true})
		run.Resume(bytes.NewReader(f.state[:size]))
		if summary := run.Finish(); !summary.Failed || summary.Diagnostics[0].Code != "groups-unreadable" {
			t.Fatalf("%d of %d bytes gave %v", size, len(f.state), summary.Diagnostics)
		}
	}
}
