package harness

import "slices"

// checkOutputs compares both sets, and notes whatever leaves the test weaker than it looks.
func (t *test) checkOutputs(outputs, bodies *fileSet) {
	t.checkFiles(bodies)
	switch {
	case !outputs.isEmpty() || t.folder.Snapshots != nil:
		t.checkFiles(outputs)
	case len(outputs.written) > 0:
		t.notef("no output was compared: the run wrote %d, but expected/ and captured/ hold none", len(outputs.written))
	}
	if len(outputs.written) == 0 && outputs.isEmpty() && len(t.folder.Errors) > 0 {
		t.notef("no output was compared: the run fails, as expected, and writes none")
	} else if len(outputs.written) == 0 && outputs.isEmpty() {
		t.notef("no output was compared: the run wrote none")
	}
	if t.folder.hasCaptured && len(outputs.captures)+len(bodies.captures) == 0 {
		t.notef("captured/ is empty, so nothing was compared with BizTalk")
	}
	for _, unused := range t.xml.unused() {
		t.notef("the ignored path %s selects nothing; a name with no prefix is in no namespace, and flat files compare whole", unused)
	}
}

// checkFiles holds every fixture against its output, and then fails each output that has no fixture.
func (t *test) checkFiles(set *fileSet) {
	// Captures come first, because what BizTalk sent decides which outputs there may be.
	isCaptured, capturedPorts := map[*file]bool{}, map[string]bool{}
	for _, p := range t.pairCaptures(set.captures, set.written) {
		t.checkCapture(p)
		if p.got != nil {
			isCaptured[p.got] = true
			capturedPorts[p.got.port] = true
		}
	}
	// A snapshot leaves this index when its output is met. strays gathers the outputs that have no fixture at all.
	snapshots := byName(set.snapshots)
	var strays []*file
	for _, got := range set.written {
		want := snapshots[got.name]
		delete(snapshots, got.name)
		switch {
		case isCaptured[got]:
		case len(set.captures) > 0 && (want == nil || capturedPorts[got.port]):
			t.failf("the output %s is not expected: captured/ has no such file, and an update never adds to what BizTalk sent", t.nameOf(got))
		case len(set.captures) > 0:
			t.notef("nothing was captured from the port %s, so it was compared only with snapshots", got.port)
		case want == nil:
			strays = append(strays, got)
		}
		if want != nil {
			t.checkPair(want, got)
		}
	}
	for _, want := range set.snapshots {
		if snapshots[want.name] != nil {
			strays = t.failOrphan(want, strays)
		}
	}
	for _, got := range strays {
		t.failf("the output %s is not expected", t.nameOf(got))
	}
}

// failOrphan fails a snapshot whose name no output has. It returns the outputs without a fixture,
// less the one that the snapshot was evidently for.
func (t *test) failOrphan(want *file, strays []*file) []*file {
	if !t.isListFull() {
		if i := slices.IndexFunc(strays, func(got *file) bool { return t.same(want, got) }); i >= 0 {
			t.failf("%s: the output with this content is called %s; only files in captured/ may have any name", want.path, t.nameOf(strays[i]))
			return slices.Delete(strays, i, i+1)
		}
	}
	if t.Update {
		t.failf("%s: no such output was written; the file is not on the list of snapshots, so it is yours to delete or move", want.path)
	} else {
		t.failf("%s: no such output was written", want.path)
	}
	return strays
}

func (t *test) checkCapture(p pair) {
	if p.got == nil {
		t.failf("%s: no such output was written", p.want.path)
		return
	}
	if p.isMisrouted {
		t.failf("%s: its folder or name belongs to another destination than the output %s%s", p.want.path, t.nameOf(p.got), ofPort(p.got))
	}
	t.checkPair(p.want, p.got)
}

func ofPort(output *file) string {
	if output.port == "" {
		return ""
	}
	return ", which the port " + output.port + " sent"
}
