package work

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The page's copy has each step as JSON, among the files. A patch of more than maxInline bytes has those in an entry of their
// own, as JSON would take several copies of them. The page saves no entry of that size, so there such a step ends the history.

const (
	// stepPrefix and a step's number are its name in the page's copy. No file's name starts with a slash.
	stepPrefix = "/history/"
	maxInline  = 1 << 20
)

func stepName(number int) string { return stepPrefix + strconv.Itoa(number) }

func apartName(number int, file string) string { return stepName(number) + "/" + file }

// readSteps takes the steps on both sides of the present, as far as the first that the page did not keep.
func (w *Work) readSteps(contents map[string][]byte) {
	w.history.steps = map[int]*step{}
	w.history.apart = map[string][]byte{}
	for name, data := range contents {
		if rest, isStep := strings.CutPrefix(name, stepPrefix); isStep && strings.Contains(rest, "/") {
			w.history.apart[name] = data
		}
	}
	readFrom := func(number, direction int) {
		for read := readStep(contents, number); read != nil; read = readStep(contents, number) {
			w.history.steps[number] = read
			number += direction
		}
	}
	readFrom(w.Done-1, -1)
	readFrom(w.Done, +1)
}

// readStep returns nil unless the page has all of a step.
func readStep(contents map[string][]byte, number int) *step {
	var read step
	if json.Unmarshal(contents[stepName(number)], &read) != nil || read.Patches == nil {
		return nil
	}
	for file, p := range read.Patches {
		if p == nil || !p.IsApart {
			continue
		}
		p.IsApart = false
		p.Insert = contents[apartName(number, file)]
		if p.Insert == nil {
			return nil
		}
	}
	return &read
}

func (w *Work) noteUnsentSteps() {
	var numbers []int
	for number, step := range w.history.steps {
		if step.isUnsent {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	for _, number := range numbers {
		w.noteStep(number)
	}
}

func (w *Work) noteStep(number int) {
	w.history.steps[number].isUnsent = false
	inline := *w.history.steps[number]
	inline.Patches = maps.Clone(inline.Patches)
	apart := map[string][]byte{}
	for file, p := range inline.Patches {
		if len(p.Insert) > maxInline {
			apart[apartName(number, file)] = p.Insert
			inline.Patches[file] = &patch{From: p.From, To: p.To, Removes: p.Removes, IsApart: true}
		}
	}
	w.noteApart(number, apart)
	w.unsent = append(w.unsent, whole(stepName(number), encode(&inline)))
}

// noteApart gives the page the entries that a step has of its own, in place of those that it had.
func (w *Work) noteApart(number int, entries map[string][]byte) {
	sent := w.history.apart
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if strings.HasPrefix(name, apartName(number, "")) && entries[name] == nil {
			delete(sent, name)
			w.unsent = append(w.unsent, unsent{name: name, removes: true})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if data := entries[name]; !isSame(sent[name], data) {
			sent[name] = data
			w.unsent = append(w.unsent, whole(name, data))
		}
	}
}

// isSame reports whether b, which is not empty, is the very bytes that a is.
func isSame(a, b []byte) bool { return len(a) == len(b) && &a[0] == &b[0] }
