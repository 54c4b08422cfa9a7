package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestEachFormOfASampleJoinsIntoItsOwnFrames(t *testing.T) {
	rendered, err := renderSample("max-occurs", false)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := renderSample("max-occurs", false); !bytes.Equal(again, rendered) {
		t.Error("two builds differ, so each would replace the readers' offline copies")
	}
	var frames firstFrames
	if err := json.Unmarshal(rendered, &frames); err != nil {
		t.Fatal(err)
	}
	for form, want := range map[string]struct {
		panes    int
		readOnly bool
		file     string
	}{
		"":                                {4, false, "Stock.xsd"},
		"|":                               {4, false, "Stock.xsd"},
		"input,output|":                   {2, false, "stock.csv"},
		"files,pipeline|debatch.yaml|":    {1, true, "debatch.yaml"},
		"files,input,messages|Stock.xsd|": {3, true, "Stock.xsd"},
	} {
		var text strings.Builder
		for _, number := range frames.Forms[form] {
			text.WriteString(frames.Pieces[number])
		}
		var answers []answer
		if err := json.Unmarshal([]byte(text.String()), &answers); err != nil {
			t.Fatalf("form %q: %v", form, err)
		}
		last := answers[len(answers)-1].Frame
		if panes := strings.Count(last.HTML, `data-pane="`); panes != want.panes || last.Busy || !answers[0].Frame.Opened {
			t.Errorf("form %q has %d panes, want %d of a finished run", form, panes, want.panes)
		}
		isShown := false
		for _, editor := range last.Editors {
			isShown = isShown || editor.File == want.file && editor.ReadOnly == want.readOnly
		}
		if !isShown {
			t.Errorf("form %q does not show %+v", form, want)
		}
	}
}
