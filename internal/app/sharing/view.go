package sharing

import (
	"cmp"
	"encoding/json"
	"maps"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/scene"
)

// sharedView is what a link carries besides files. Links outlive releases, so a field keeps its name and meaning.
// It holds nothing of a file that was left out, not even its name.
type sharedView struct {
	Input      string            `json:"input,omitempty"`
	Case       string            `json:"case,omitempty"`
	Generated  bool              `json:"generated,omitempty"`
	Encodings  map[string]string `json:"encodings,omitempty"`
	Tab        string            `json:"tab,omitempty"`
	Stage      inspect.StageID   `json:"stage,omitempty"`
	Selection  sharedSpot        `json:"selection"`
	Problem    int               `json:"problem,omitempty"`
	Properties bool              `json:"properties,omitempty"`
	Output     int               `json:"output,omitempty"`
	RoundTrip  bool              `json:"roundTrip,omitempty"`
	// Form is that of the schema in view: its tree or its text.
	Form string `json:"form,omitempty"`

	Application scene.ApplicationView `json:"application,omitzero"`
}

type sharedSpot struct {
	Stage inspect.StageID `json:"stage"`
	Row   int             `json:"row"`
	Node  int             `json:"node"`
}

func encodeView(s *scene.Scene, files map[string][]byte) []byte {
	ifShared := func(name string) string {
		if _, isShared := files[name]; isShared || name == scene.OptionsTab || name == scene.TestTab {
			return name
		}
		return ""
	}
	encodings := maps.Clone(s.Encodings)
	maps.DeleteFunc(encodings, func(name, encoding string) bool { return ifShared(name) == "" || encoding == scene.UTF8 })
	// A view is plain data, which always has a JSON form.
	encoded, _ := json.Marshal(sharedView{
		Input: ifShared(s.Input), Case: ifShared(s.Case), Generated: s.Generated, Encodings: encodings,
		Tab: ifShared(s.Tab()), Stage: s.View.Stage, Selection: sharedSpot(s.View.Selection), Problem: s.View.Problem,
		Properties: s.View.Properties, Output: s.View.Output, RoundTrip: s.View.RoundTrip, Form: designer.Form(s),
		Application: s.View.Application,
	})
	return encoded
}

// Show turns a workspace that has just opened to what a link's sender was looking at, if the link says.
func Show(s *scene.Scene, encoded []byte) {
	var v sharedView
	if json.Unmarshal(encoded, &v) != nil {
		return
	}
	if s.Has(v.Input) {
		s.Input = v.Input
	}
	if s.Has(v.Case) {
		s.Case = v.Case
	}
	s.Generated = v.Generated
	maps.Copy(s.Encodings, v.Encodings)
	s.View.Tab = v.Tab
	s.View.Stage = cmp.Or(v.Stage, inspect.ReceiveID)
	s.View.Selection = scene.Spot{Stage: v.Selection.Stage, Row: v.Selection.Row, Node: max(v.Selection.Node, -1)}
	s.View.Problem = v.Problem
	s.View.Properties = v.Properties
	s.View.Output = v.Output
	s.View.RoundTrip = v.RoundTrip
	s.View.Design.Form = v.Form
	s.View.Application = v.Application
	// Neither the first error nor the first failing case is to take the place of that.
	s.View.Judged = true
	s.View.Passing.Seeking = false
	s.View.Passing.Arriving = true
}
