package harness

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestAGatheredApplicationHasItsSourceAndNoCredentials(t *testing.T) {
	bound := enginetest.Bindings(
		[]enginetest.Port{{Name: "In", Receive: "PassThruReceive", Address: "ftp://me:hush@example.org"}},
		[]enginetest.Port{{Name: "Out", Filter: "BTS.ReceivePortName 0 In"}}, "")
	tree := fstest.MapFS{}
	for name, text := range map[string]string{
		"all/src/Helper.cs":                "class Helper {}",
		"all/src/Settings.xml":             "<Settings password='hush'/>",
		"all/deploy/Bindings.xml":          bound,
		"all/test/debatch.yaml":            "application: {source: ../src, bindings: ../deploy/Bindings.xml}\ninputs: [{file: in.txt}]",
		"all/test/in.txt":                  "text",
		"all/test/expected/Out/000001.txt": "text",
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	files, err := Gather(tree, "all/test/debatch.yaml")
	if err != nil || files["src/Helper.cs"] == nil {
		t.Fatalf("got %q, %v", files, err)
	}
	gathered := fstest.MapFS{}
	for name, data := range files {
		gathered[name] = &fstest.MapFile{Data: data}
		if strings.Contains(string(data), "hush") {
			t.Errorf("%s has the password", name)
		}
	}
	Test(t, gathered, ".", Options{})
}
