//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type dropFolders struct {
	*testing.T
	root string
}

func newDropFolders(t *testing.T, config string) dropFolders {
	f := dropFolders{t, t.TempDir()}
	f.check(os.Mkdir(f.path("in"), 0o777))
	f.write("debatch.yaml", config)
	return f
}

func (f dropFolders) path(name string) string { return filepath.Join(f.root, name) }

func (f dropFolders) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f dropFolders) write(name, text string) {
	f.check(os.WriteFile(f.path(name), []byte(text), 0o666))
}

func (f dropFolders) watch(flags ...string) *exec.Cmd {
	command := exec.CommandContext(f.Context(), "debatch", append([]string{"watch", "--in", "in", "--out", "out", "--settle", "1ms"}, flags...)...)
	command.Dir = f.root
	return command
}

// visible returns the contents of the files in a folder that a reader of it would take.
func (f dropFolders) visible(folder string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(f.path(folder))
	for _, entry := range entries {
		if data, err := os.ReadFile(f.path(folder + "/" + entry.Name())); err == nil && !strings.HasPrefix(entry.Name(), ".") {
			files[entry.Name()] = string(data)
		}
	}
	return files
}

func (f dropFolders) await(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("still waiting until " + what)
		}
	}
}

func TestWatchSurvivesBeingKilled(t *testing.T) {
	// Some messages leave at once, some in groups that span files or wait for the end, and some are suspended.
	f := newDropFolders(t, `
receive: {xpath: /*/*, recoverable: true}
steps:
  - set: {Kind: /*/@kind}
  - {group: {by: Kind, max: 7, timeout: 1h}, when: Kind = 'held'}
  - {group: {by: Kind, separate: true, timeout: 1h}, when: Kind = 'last'}
send:
  - {name: out, filter: Kind != 'bad'}`)
	random := rand.New(rand.NewPCG(1, 2))
	var want []string
	interrupted := 0
	for kill := range 50 {
		for file := range 3 {
			var text strings.Builder
			for range 5 {
				want = append(want, fmt.Sprintf("<id>%05d</id>", len(want)))
				fmt.Fprintf(&text, `<m kind="%s">%s</m>`, []string{"held", "held", "last", "free", "bad"}[random.IntN(5)], want[len(want)-1])
			}
			f.write(fmt.Sprintf("in/%02d-%d.xml", kill, file), "<all>"+text.String()+"</all>")
		}
		waiting := len(f.visible("in"))
		watch := f.watch()
		f.check(watch.Start())
		// Counting from the first claim keeps the moment inside a transaction, however slow the machine.
		f.await("a file is claimed", func() bool { return len(f.visible("in")) < waiting })
		time.Sleep(time.Duration(random.ExpFloat64() * float64(4*time.Millisecond)))
		f.check(watch.Process.Kill())
		_ = watch.Wait()
		if len(f.visible("in/.debatch/claimed")) > 0 {
			interrupted++
		}
		for name, text := range f.visible("out") {
			if !strings.HasSuffix(text, "</m>\n") {
				t.Fatalf("%s is half written: %q", name, text)
			}
		}
	}
	if output, _ := f.watch("--once").CombinedOutput(); len(f.visible("in"))+len(f.visible("in/.debatch/claimed")) > 0 {
		t.Fatalf("inputs are left: %s", output)
	}
	var got []string
	id := regexp.MustCompile(`<id>\d+</id>`)
	for _, folder := range []string{"out", "out/suspended"} {
		for name, text := range f.visible(folder) {
			if !strings.HasSuffix(name, ".error.txt") {
				got = append(got, id.FindAllString(text, -1)...)
			}
		}
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("messages were lost or duplicated:\n%s", diff)
	}
	t.Logf("%d of 50 kills interrupted a transaction", interrupted)
}

func TestWatchClosesAConvoyAfterSilence(t *testing.T) {
	f := newDropFolders(t, "steps: [group: {timeout: 1h}]\nsend: [{file: all.xml}]")
	for i, timeout := range []string{"1h", "10ms"} {
		f.write("debatch.yaml", "steps: [group: {timeout: "+timeout+"}]\nsend: [{file: all.xml}]")
		watch := f.watch()
		f.check(watch.Start())
		if i == 0 {
			f.write("in/a.xml", "<m><a/></m>")
			f.await("a.xml is taken", func() bool { return len(f.visible("in")) == 0 })
			f.write("in/b.xml", "<m><b/></m>")
			f.await("b.xml is done", func() bool { return len(f.visible("in"))+len(f.visible("in/.debatch/claimed")) == 0 })
		} else {
			f.await("the group closes", func() bool { return len(f.visible("out")) > 0 })
		}
		f.check(watch.Process.Signal(os.Interrupt))
		f.check(watch.Wait())
	}
	if diff := cmp.Diff(map[string]string{"all.xml": "<m><a/><b/></m>\n"}, f.visible("out")); diff != "" {
		t.Error(diff)
	}
}

func TestWatchWaitsForAnOpenFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open for writing")
	}
	f := newDropFolders(t, "")
	upload, err := os.Create(f.path("in/slow.xml"))
	f.check(err)
	_, err = upload.WriteString("<a/>")
	f.check(err)
	f.write("in/whole.xml", "<w/>")
	watch := f.watch("--once")
	f.check(watch.Start())
	f.await("the whole file is done", func() bool { return len(f.visible("out")) > 0 })
	_, err = upload.WriteString("<b/>")
	f.check(err)
	f.check(upload.Close())
	f.check(watch.Wait())
	if diff := cmp.Diff(map[string]string{"whole-000001.xml": "<w/>\n", "slow-000001.xml": "<a/>\n", "slow-000002.xml": "<b/>\n"}, f.visible("out")); diff != "" {
		t.Error(diff)
	}
}

// limited runs a command that cannot write a file of more than a few kilobytes, as on a full disk.
func (f dropFolders) limited(command string) (string, error) {
	shell := exec.CommandContext(f.Context(), "sh", "-c", `trap "" XFSZ; ulimit -f 8; `+command)
	shell.Dir = f.root
	output, err := shell.CombinedOutput()
	return string(output), err
}

func TestFullDiskLosesNothing(t *testing.T) {
	f := newDropFolders(t, "")
	large := "<a>" + strings.Repeat("x", 100_000) + "</a>"
	f.write("in/large.xml", large)
	for _, command := range []string{"debatch watch --in in --out out --settle 1ms", "debatch run --input in/large.xml --out out"} {
		output, err := f.limited(command)
		if err == nil || !strings.Contains(output, "cannot write out/") || f.visible("in")["large.xml"] != large {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
		if left, _ := filepath.Glob(f.path("out/*")); !slices.Equal(left, []string{f.path("out/.debatch-lock")}) {
			t.Errorf("%s left %v", command, left)
		}
	}
}

func TestADiskThatFillsWithOpenGroupsLosesNothing(t *testing.T) {
	f := newDropFolders(t, "steps: [group: {timeout: 1h}]\nsend: [file: all.xml]")
	var want string
	for i := range 40 {
		child := fmt.Sprintf("<id>%d</id>", i)
		f.write(fmt.Sprintf("in/%02d.xml", i), "<m>"+child+"</m>")
		want += child
	}
	output, err := f.limited("debatch watch --in in --out out --settle 1ms")
	if err == nil || !strings.Contains(output, "cannot add to the open groups") {
		t.Fatalf("%v\n%s", err, output)
	}
	f.check(f.watch("--once").Run())
	if diff := cmp.Diff(map[string]string{"all.xml": "<m>" + want + "</m>\n"}, f.visible("out")); diff != "" {
		t.Error(diff)
	}
}

func TestUnwritableFolderLeavesTheInput(t *testing.T) {
	f := newDropFolders(t, "send: [{file: sub/x.xml}]")
	f.check(os.Mkdir(f.path("out"), 0o777))
	f.write("out/sub", "a file, where a folder is needed")
	f.write("in/a.xml", "<a/>")
	if output, err := f.watch().CombinedOutput(); err == nil || !bytes.Contains(output, []byte("out/sub")) || f.visible("in")["a.xml"] != "<a/>" {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestInterruptLeavesNoOutput(t *testing.T) {
	f := newDropFolders(t, "")
	command := exec.CommandContext(t.Context(), "debatch", "run", "--input", "-", "--out", "in/out")
	command.Dir = f.root
	stdin, err := command.StdinPipe()
	f.check(err)
	f.check(command.Start())
	_, err = io.WriteString(stdin, strings.Repeat("<a>"+strings.Repeat("x", 10_000)+"</a>", 100))
	f.check(err)
	f.check(command.Process.Signal(os.Interrupt))
	_ = command.Wait()
	if left, _ := os.ReadDir(f.path("in")); command.ProcessState.ExitCode() != exitInterrupted || len(left) > 0 {
		t.Errorf("%v left %v", command.ProcessState, left)
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "debatch", "split", "--xpath", "/*/*")
	command.Stdin, command.Stderr = strings.NewReader("<a>"+strings.Repeat("<b/>", 1_000_000)+"</a>"), &stderr
	stdout, err := command.StdoutPipe()
	if err != nil || command.Start() != nil || stdout.Close() != nil {
		t.Fatal("cannot start")
	}
	_ = command.Wait()
	if command.ProcessState.ExitCode() != exitClosedPipe || stderr.Len() > 0 {
		t.Errorf("%v: %s", command.ProcessState, &stderr)
	}
}

func TestWatchTakesAnyFileName(t *testing.T) {
	f := newDropFolders(t, "")
	long := strings.Repeat("n", 250)
	f.write("in/"+long+".xml", "<long/>")
	f.write("in/"+long+".bad", "<cut")
	want := 1
	// Some disks refuse a name that is not UTF-8.
	if os.WriteFile(f.path("in/caf\xe9.xml"), []byte("<latin/>"), 0o666) == nil {
		want++
	}
	for range 2 {
		output, _ := f.watch("--once").CombinedOutput()
		if got := f.visible("out"); len(got) != want || len(f.visible("out/suspended")) != 2 || len(f.visible("in/.debatch/claimed")) > 0 {
			t.Fatalf("got %q\n%s", got, output)
		}
	}
}

func TestWatchTakesAWindowsMaskAndAccept(t *testing.T) {
	f := newDropFolders(t, "steps: [map: none.xsl]")
	f.write("none.xsl", `<transform version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"/>`)
	f.write("in/ORDERS", "<a/>")
	output, err := f.watch("--once", "--mask", "*.*", "--accept", "map-no-document").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("ORDERS: ")) || len(f.visible("in"))+len(f.visible("out/suspended")) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestStaticFieldsLastForAWholeWatch(t *testing.T) {
	f := newDropFolders(t, "steps: [map: count.xsl]")
	f.write("count.xsl", `<xsl:transform version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
		xmlns:ms="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s" exclude-result-prefixes="ms s">
		<ms:script language="C#" implements-prefix="s">static int count; public int Next() { return ++count; }</ms:script>
		<xsl:template match="/"><n><xsl:value-of select="s:Next()"/></n></xsl:template></xsl:transform>`)
	f.write("in/a.xml", "<a/>")
	f.write("in/b.xml", "<b/>")
	output, _ := f.watch("--once").CombinedOutput()
	if diff := cmp.Diff([]string{"<n>1</n>\n", "<n>2</n>\n"}, slices.Sorted(maps.Values(f.visible("out")))); diff != "" {
		t.Errorf("%s\n%s", diff, output)
	}
}

func TestTestsRunAgainWhenAnArtefactElsewhereChanges(t *testing.T) {
	f := newDropFolders(t, "")
	f.check(os.Mkdir(f.path("in/expected"), 0o777))
	f.write("in/debatch.yaml", "input: ../a.xml")
	f.write("in/expected/expect.yaml", "messages: 1")
	f.write("a.xml", "<a/>")
	command := exec.CommandContext(t.Context(), "debatch", "test", f.path("in"), "--watch")
	output, err := command.StdoutPipe()
	f.check(err)
	command.Stderr = command.Stdout
	f.check(command.Start())
	time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() })
	lines := bufio.NewScanner(output)
	for lines.Scan() && lines.Text() != "0 passed, 1 failed" {
		if strings.HasPrefix(lines.Text(), "waiting") {
			f.write("a.xml", "<a/><b/>")
		}
	}
	if lines.Text() == "" {
		t.Error("the tests did not run again")
	}
	f.check(command.Process.Kill())
	_ = command.Wait()
}
