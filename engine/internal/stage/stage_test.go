package stage

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/workspace"
)

func TestOutline(t *testing.T) {
	config, err := workspace.Parse("debatch.yaml", []byte(`
steps:
  - map: ..\Maps\A.btm
  - group: {by: [Region, Day]}
  - {set: {B: b}, use: Both}
  - group: {separate: true}
send: [{name: north}, {}]`))
	if err != nil {
		t.Fatal(err)
	}
	graph := Outline(&config)
	var got []string
	for _, s := range graph[1:] {
		got = append(got, fmt.Sprintf("%s %s %q after %s, merged %t", s.ID, s.Kind, s.Label, s.From.ID, s.Merges()))
	}
	want := []string{
		`steps[0] map "A.btm" after receive, merged false`,
		`steps[1] group "Region, Day" after steps[0], merged true`,
		`steps[2]  "" after steps[1], merged true`,
		`steps[3] group "all" after steps[2], merged false`,
		`send[0] port "north" after steps[3], merged false`,
		`send[1] port "port2" after steps[3], merged false`,
	}
	if diff := cmp.Diff(want, got); diff != "" || graph.SendPort("port2") != graph.Find("send[1]") {
		t.Error(diff)
	}
}
