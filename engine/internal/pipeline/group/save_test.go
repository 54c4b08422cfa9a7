package group_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
)

// folder stands for a drop folder: each of its runs starts from the groups that the one before left.
type folder struct {
	t     *testing.T
	state memoryFile
	index group.Index
	now   time.Time
	files map[string]string
	// written counts the bytes that the runs have saved.
	written int

	config string
	plan   *pipeline.Plan
}

func newFolder(t *testing.T) *folder {
	return &folder{t: t, files: map[string]string{}, now: time.Unix(0, 0)}
}

type memoryFile []byte

func (m *memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(*m).ReadAt(p, offset)
}

func (m *memoryFile) WriteAt(p []byte, offset int64) (int, error) {
	*m = append(*m, make([]byte, max(int(offset)+len(p)-len(*m), 0))...)
	return copy((*m)[offset:], p), nil
}

func (f *folder) start(config string) *pipeline.Run {
	if config != f.config {
		f.config = config
		f.plan = (*pipeline.Plan)(enginetest.Load(f.t, config))
		f.index = group.Index{}
	}
	run := f.plan.Start(f.t.Context(), outcome.Sink{Unattended: true, Create: func(file outcome.File) (io.WriteCloser, error) {
		return enginetest.FileIn(f.files, file.Name), nil
	}})
	if f.state != nil {
		run.Resume(&f.state, &f.index)
	}
	return run
}

func (f *folder) drop(config, name, text string) group.Saved {
	f.t.Helper()
	run := f.start(config)
	run.Read(pipeline.Input{Name: name, Reader: strings.NewReader(text)})
	var change bytes.Buffer
	summary, saved := run.Pause(f.now, &change)
	if summary.Failed {
		f.t.Fatal(summary.Diagnostics)
	}
	f.written += change.Len()
	if saved.Amendment == nil {
		f.state = change.Bytes()
		return saved
	}
	// A crash makes it happen twice.
	for range 2 {
		if err := saved.Amendment.Apply(&f.state, bytes.NewReader(change.Bytes())); err != nil {
			f.t.Fatal(err)
		}
	}
	return saved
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
	if saved := f.drop(config, "b.txt", "P,3,east,1\n"); saved.Amendment == nil {
		t.Fatal("the file was not added to")
	}
	plan := (*pipeline.Plan)(enginetest.Load(t, config))
	for size := range len(f.state) {
		run := plan.Start(t.Context(), outcome.Sink{Unattended: true})
		run.Resume(bytes.NewReader(f.state[:size]), &group.Index{})
		if summary := run.Finish(); !summary.Failed || summary.Diagnostics[0].Code != "groups-unreadable" {
			t.Fatalf("%d of %d bytes gave %v", size, len(f.state), summary.Diagnostics)
		}
	}
}

func TestAChangedByteIsRefusedOrHarmless(t *testing.T) {
	for _, kind := range []string{"", ", separate: true"} {
		config := payments + "steps: [group: {by: Region" + kind + "}]\nsend: [{schema: Pay.xsd, batch: true, file: out.txt}]"
		f := newFolder(t)
		f.drop(config, "a.txt", "P,1,east,1\nP,2,west,1\n")
		f.drop(config, "b.txt", "P,3,east,1\n")
		for i := range f.state {
			f.index = group.Index{}
			clear(f.files)
			f.state[i] ^= 1
			summary := f.start(config).Finish()
			f.state[i] ^= 1
			isRefused := summary.Failed && summary.Diagnostics[0].Code == "groups-unreadable"
			if !isRefused && f.files["out.txt"] != "P,1,east,1\nP,3,east,1\nP,2,west,1\n" {
				t.Fatalf("a change after %q gave %q and %v", f.state[:i], f.files, summary.Diagnostics)
			}
		}
	}
}

func TestDamageIsFoundInGroupsThatAreKnownAlready(t *testing.T) {
	const config = payments + "steps: [group: {by: Region}]"
	f := newFolder(t)
	f.drop(config, "a.txt", "P,12345,east,1\n")
	f.drop(config, "b.txt", "P,2,west,1\n")
	f.state = bytes.Replace(f.state, []byte("12345"), []byte("54321"), 1)
	if summary := f.start(config).Finish(); !summary.Failed || summary.Diagnostics[0].Code != "groups-unreadable" {
		t.Errorf("got %q and %v", f.files, summary.Diagnostics)
	}
}

func TestAnInputSavesOnlyWhatItAdds(t *testing.T) {
	for name, keyOf := range map[string]func(int) int{"one group": func(int) int { return 0 }, "a group each": func(i int) int { return i }} {
		written := map[int]int{}
		for _, inputs := range []int{30, 300} {
			f := newFolder(t)
			for i := range inputs {
				f.drop(payments+"steps: [group: {by: Region}]", "a.txt", fmt.Sprintf("P,1,r%d,1\n", keyOf(i)))
			}
			written[inputs] = f.written
		}
		if written[300] > 20*written[30] {
			t.Errorf("%s: the bytes saved for some inputs are %v", name, written)
		}
	}
}

// plainGroups is the plainest account of a step with a key, a max and a timeout.
type plainGroups struct {
	ids      map[string][]string
	lastSeen map[string]time.Time
	closed   []string
}

func (o *plainGroups) closeIf(isDue func(key string) bool) {
	for key, ids := range o.ids {
		if isDue(key) {
			o.closed = append(o.closed, strings.Join(ids, " "))
			delete(o.ids, key)
			delete(o.lastSeen, key)
		}
	}
}

func TestStoredGroupsCloseAsIfTheyHadStayedInMemory(t *testing.T) {
	const most, timeout = 6, 20 * time.Second
	id := regexp.MustCompile(`n\d+n`)
	for seed, kind := range []string{"", ", separate: true", ", envelope: Box.xsd"} {
		config := "steps: [set: {Region: /*/@key}, group: {by: Region, max: 6, timeout: 20s" + kind + "}]\n" +
			"send: [{batch: true, file: '%Region%.xml'}]"
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		f, want := newFolder(t), plainGroups{ids: map[string][]string{}, lastSeen: map[string]time.Time{}}
		for input := range 400 {
			// Sometimes the clock is put back, and sometimes the program starts again.
			f.now = f.now.Add(time.Duration(random.IntN(6)-1) * time.Second)
			if random.IntN(20) == 0 {
				f.index = group.Index{}
			}
			var text strings.Builder
			for i := range 1 + random.IntN(4) {
				key, name := fmt.Sprint("k", random.IntN(1+random.IntN(20))), fmt.Sprintf("n%d%dn", input, i)
				fmt.Fprintf(&text, `<m key="%s"><id>%s</id></m>`, key, name)
				want.ids[key] = append(want.ids[key], name)
				want.lastSeen[key] = f.now
				want.closeIf(func(key string) bool { return len(want.ids[key]) == most })
			}
			want.closeIf(func(key string) bool { return f.now.Sub(want.lastSeen[key]) >= timeout })
			saved := f.drop(config, "in.xml", text.String())

			var sent []string
			for _, file := range f.files {
				sent = append(sent, strings.Join(id.FindAllString(file, -1), " "))
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(want.closed)), slices.Sorted(slices.Values(sent))); diff != "" {
				t.Fatalf("%s, input %d:\n%s", config, input, diff)
			}
			clear(f.files)
			want.closed = nil
			waiting := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(want.ids))...)))
			legible := slices.Compact(slices.Sorted(slices.Values(id.FindAllString(string(f.state), -1))))
			if diff := cmp.Diff(waiting, legible); diff != "" {
				t.Fatalf("%s, input %d, in the file:\n%s", config, input, diff)
			}
			if seen := slices.SortedFunc(maps.Values(want.lastSeen), time.Time.Compare); len(seen) > 0 && !saved.Due.Equal(seen[0].Add(timeout)) {
				t.Fatalf("%s, input %d: due at %v, with %v", config, input, saved.Due, seen)
			}
		}
	}
}

func TestStoredGroupsLeaveInOrderOfFirstAppearance(t *testing.T) {
	const config = payments + "steps: [group: {by: Region, max: 2}]\nsend: [{schema: Pay.xsd, batch: true, file: out.txt}]"
	f := newFolder(t)
	f.drop(config, "a.txt", "P,1,a,1\nP,2,b,1\nP,3,c,1\n")
	f.drop(config, "b.txt", "P,4,d,1\nP,5,d,1\nP,6,c,1\nP,7,a,1\n")
	if want := "P,1,a,1\nP,7,a,1\nP,3,c,1\nP,6,c,1\nP,4,d,1\nP,5,d,1\n"; f.files["out.txt"] != want {
		t.Errorf("got %q", f.files)
	}
}
