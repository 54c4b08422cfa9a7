package memory

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	_ "unsafe" // for go:linkname

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// fromCgroup is memlimit.FromCgroup with other paths than those in /proc, which that package does not export.
//
//go:linkname fromCgroup github.com/KimMachineGun/automemlimit/memlimit.fromCgroup
func fromCgroup(mountsPath, membershipPath string) (uint64, error)

// container is the files in which Linux describes one. Its control groups are mounted on the folder groups.
type container struct {
	// kind is the end of that mount's line.
	kind, membership string
	files            map[string]string
}

func ofVersion2(files map[string]string) container {
	return container{"cgroup2 cgroup2 rw", "0::/pod/job\n", files}
}

// enter makes a test take its limit from the container.
func (c container) enter(t *testing.T) {
	root := t.TempDir()
	mountPoint := strings.ReplaceAll(filepath.Join(root, "groups"), " ", `\040`)
	files := fstest.MapFS{
		"mounts":     {Data: []byte("30 20 0:26 / " + mountPoint + " rw - " + c.kind + "\n")},
		"membership": {Data: []byte(c.membership)},
	}
	for name, text := range c.files {
		files["groups/"+name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	provider, limit := containerLimit, residentLimit
	t.Cleanup(func() { containerLimit, residentLimit = provider, limit })
	containerLimit = func() (uint64, error) {
		return fromCgroup(filepath.Join(root, "mounts"), filepath.Join(root, "membership"))
	}
	residentLimit = systemLimit
}

func TestTheLimitIsTheLeastOfTheContainersAndTheMachines(t *testing.T) {
	machine, err := memlimit.FromSystem()
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		container
		want uint64
	}{
		"version 2":             {ofVersion2(map[string]string{"pod/job/memory.max": "300000000"}), 300_000_000},
		"a lower one above":     {ofVersion2(map[string]string{"pod/job/memory.max": "300000000", "pod/memory.max": "200000000"}), 200_000_000},
		"none":                  {ofVersion2(map[string]string{"pod/job/memory.max": "max"}), machine},
		"more than the machine": {ofVersion2(map[string]string{"pod/job/memory.max": strconv.FormatUint(2*machine, 10)}), machine},
		"unreadable":            {ofVersion2(map[string]string{"pod/job/memory.max": "plenty"}), machine},
		"version 1": {container{"cgroup cgroup rw,memory", "4:memory:/job\n", map[string]string{
			"job/memory.limit_in_bytes": "100000000",
			"job/memory.stat":           "hierarchical_memory_limit 100000000",
		}}, 100_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			c.enter(t)
			if got := systemLimit(); uint64(got) != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

func TestABlockBeyondTheContainersLimitIsRefused(t *testing.T) {
	limit := collect().resident + reserve + 4*Large
	ofVersion2(map[string]string{"pod/job/memory.max": strconv.FormatInt(limit, 10)}).enter(t)
	if refusal := Guard(func() { Make[byte](2 * Large) }); refusal != nil {
		t.Error(refusal)
	}
	if Guard(func() { Make[byte](8 * Large) }) == nil {
		t.Error("a block was made beyond the limit")
	}
}
