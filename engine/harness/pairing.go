package harness

import (
	"crypto/sha256"
	"slices"
)

// pair is a captured file and the output that it is for, which is nil if none is left.
type pair struct {
	want, got *file
	// isMisrouted says that the capture's folder or name shows that it went somewhere else than the output.
	isMisrouted bool
}

// pairing matches captures with outputs, each at most once.
type pairing struct {
	routes *routes
	found  map[*file]*file
	taken  map[*file]bool
}

// pairCaptures finds the output for each captured file. BizTalk names its outputs by GUID, so it goes by name where it
// can, then by content among the outputs that went to the capture's destination, and then by content among all.
// What is left differs, and is paired by likeness so that the differences are the real ones.
func (t *test) pairCaptures(captures, outputs []*file) []pair {
	if len(captures) == 0 {
		return nil
	}
	p := &pairing{routes: t.routesOf(outputs), found: map[*file]*file{}, taken: map[*file]bool{}}
	named, alike := byName(outputs), map[digest][]*file{}
	for _, got := range outputs {
		key := t.digestOf(got, t.isXML(got))
		alike[key] = append(alike[key], got)
	}
	byContent := func(want *file, suits func(want, got *file) bool) *file {
		for _, asXML := range []bool{true, false} {
			key := t.digestOf(want, asXML)
			alike[key] = p.fromFirstFree(alike[key])
			if found := p.candidates(want, alike[key], suits, 1); len(found) > 0 {
				return found[0]
			}
		}
		return nil
	}
	anywhere := func(_, _ *file) bool { return true }

	// Each round pairs only what the earlier ones left. The first goes by name.
	p.match(captures, func(want *file) *file { return named[want.name] })
	// Then by content. A capture that says where it went chooses before one that could be any port's.
	placed := slices.DeleteFunc(slices.Clone(captures), func(want *file) bool { return !p.routes.places(want) })
	p.match(slices.Concat(placed, captures), func(want *file) *file { return byContent(want, p.routes.allows) })
	// The same content at another destination is reported below as misrouted.
	p.match(captures, func(want *file) *file { return byContent(want, anywhere) })
	// Last by likeness, again at the capture's own destination first.
	words := indexWords(p.candidates(nil, outputs, anywhere, len(outputs)))
	for _, suits := range []func(want, got *file) bool{p.routes.allows, anywhere} {
		p.match(captures, func(want *file) *file {
			outputs = p.fromFirstFree(outputs)
			// With no rare word in common, any output is as good as another.
			candidates := slices.Concat(p.candidates(want, words.sharingRare(want), suits, maxRareHolders), p.candidates(want, outputs, suits, 1))
			return words.mostAlike(want, candidates)
		})
	}

	pairs := make([]pair, len(captures))
	for i, want := range captures {
		got := p.found[want]
		pairs[i] = pair{want: want, got: got}
		if got == nil || got.name == want.name {
			continue
		}
		pairs[i].isMisrouted = !p.routes.allows(want, got)
		if !p.routes.places(want) && len(p.routes.ports) > 1 && !got.isBody {
			t.notef("which port sent each file was not compared: put the captures of each port in captured/PORT/")
		}
	}
	return pairs
}

// match gives each capture that is still alone the output that find offers, if that is free.
func (p *pairing) match(captures []*file, find func(want *file) *file) {
	for _, want := range captures {
		if p.found[want] != nil {
			continue
		}
		if got := find(want); got != nil && !p.taken[got] {
			p.found[want] = got
			p.taken[got] = true
		}
	}
}

// fromFirstFree drops the taken outputs at the start of a list, so that they are not looked at for every capture.
func (p *pairing) fromFirstFree(outputs []*file) []*file {
	for len(outputs) > 0 && p.taken[outputs[0]] {
		outputs = outputs[1:]
	}
	return outputs
}

// candidates returns the first few outputs that are free and suit a capture.
func (p *pairing) candidates(want *file, outputs []*file, suits func(want, got *file) bool, most int) (found []*file) {
	for _, got := range outputs {
		if len(found) == most {
			break
		}
		if !p.taken[got] && suits(want, got) {
			found = append(found, got)
		}
	}
	return found
}

// digestOf sums up a file's bytes, or its content as XML. A file that is not XML then has the zero digest.
func (t *test) digestOf(f *file, asXML bool) digest {
	if asXML {
		return t.xml.read(f).digest
	}
	return sha256.Sum256(f.Bytes())
}
