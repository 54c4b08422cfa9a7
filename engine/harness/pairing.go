package harness

import (
	"crypto/sha256"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
	p.match(captures, func(want *file) *file { return named[want.name] })
	// A capture that says where it went chooses before one that could be any port's.
	placed := slices.DeleteFunc(slices.Clone(captures), func(want *file) bool { return !p.routes.places(want) })
	p.match(slices.Concat(placed, captures), func(want *file) *file { return byContent(want, p.routes.allows) })
	p.match(captures, func(want *file) *file { return byContent(want, anywhere) })
	for _, suits := range []func(want, got *file) bool{p.routes.allows, anywhere} {
		p.match(captures, func(want *file) *file {
			// Outputs are in order, so the right one is usually among the first that are left.
			const mostCandidates = 100
			outputs = p.fromFirstFree(outputs)
			return mostAlike(want, p.candidates(want, outputs, suits, mostCandidates))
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
		if !p.routes.places(want) && len(t.plan.Config().Send) > 1 && !got.isBody {
			t.notef("which port sent each file was not compared: put the captures of each port in captured/PORT/")
		}
	}
	return pairs
}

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

// mostAlike returns the candidate that shares the most words with a file, or nil if there is none.
func mostAlike(want *file, candidates []*file) *file {
	const mostBytes = 16 << 10
	wordsOf := func(f *file) []string {
		start := string(f.Bytes()[:min(f.Len(), mostBytes)])
		return strings.FieldsFunc(start, func(r rune) bool { return r < '0' || strings.ContainsRune(";<=>|", r) })
	}
	wanted := map[string]bool{}
	for _, word := range wordsOf(want) {
		wanted[word] = true
	}
	var best *file
	bestShare := -1.0
	for _, candidate := range candidates {
		words, shared := wordsOf(candidate), 0
		for _, word := range words {
			if wanted[word] {
				shared++
			}
		}
		if share := float64(shared) / float64(len(words)+1); share > bestShare {
			best, bestShare = candidate, share
		}
	}
	return best
}

// routes reads from a capture's folder and name where BizTalk sent it. All its texts are in lower case.
type routes struct {
	// ports has the name of every port, and folders the folder of every output.
	ports, folders map[string]bool
	// patterns has, by port, the file names that could hardly be another's: those with fixed letters before the extension.
	patterns map[string]*regexp.Regexp
}

var macro = regexp.MustCompile(`%[^%]*%`)

func (t *test) routesOf(outputs []*file) *routes {
	r := &routes{ports: map[string]bool{}, folders: map[string]bool{}, patterns: map[string]*regexp.Regexp{}}
	for _, got := range outputs {
		r.folders[folderOf(got)] = true
	}
	for _, port := range t.plan.Config().Send {
		name := strings.ToLower(port.Name)
		r.ports[name] = true
		pattern := macro.ReplaceAllString(path.Base(strings.ToLower(strings.ReplaceAll(port.File, `\`, "/"))), "%")
		if strings.ContainsFunc(strings.TrimSuffix(pattern, path.Ext(pattern)), unicode.IsLetter) {
			r.patterns[name] = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "%", ".*") + "$")
		}
	}
	return r
}

// folderOf returns a file's folder below the output folder or captured/, or "".
func folderOf(f *file) string {
	folder, _ := path.Split(strings.ToLower(f.name))
	return strings.TrimSuffix(folder, "/")
}

// portsOf returns the ports that a capture's folders are named after or, failing that, whose pattern its name fits.
func (r *routes) portsOf(want *file) []string {
	var ports []string
	for segment := range strings.SplitSeq(folderOf(want), "/") {
		if segment != "" && r.ports[segment] {
			ports = append(ports, segment)
		}
	}
	if len(ports) > 0 {
		return ports
	}
	for port, pattern := range r.patterns {
		if pattern.MatchString(strings.ToLower(path.Base(want.name))) {
			ports = append(ports, port)
		}
	}
	return ports
}

// places reports whether a capture's folder or name tells which destination it is for.
func (r *routes) places(want *file) bool {
	return len(r.portsOf(want)) > 0 || folderOf(want) != "" && r.folders[folderOf(want)]
}

// allows reports whether an output went where a capture did, as far as the capture tells.
func (r *routes) allows(want, got *file) bool {
	wanted, written := folderOf(want), folderOf(got)
	if wanted != "" && written != "" && strings.HasSuffix("/"+wanted, "/"+written) {
		// Ports that share a folder still differ in their patterns.
		return r.allowsPort(&file{name: path.Base(want.name)}, got)
	}
	isAnotherFolder := wanted != "" && !r.ports[wanted] && (written != "" || r.folders[wanted])
	return !isAnotherFolder && r.allowsPort(want, got)
}

func (r *routes) allowsPort(want, got *file) bool {
	ports := r.portsOf(want)
	return got.isBody || len(ports) == 0 || slices.Contains(ports, strings.ToLower(got.port))
}
