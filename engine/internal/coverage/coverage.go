// Package coverage says how much of a map some runs have reached. It counts links, both outcomes of each condition,
// loops and lines of scripts or XSLT, all alike. What no input could reach is listed apart, and does not count.
// Of an orchestration it counts shapes and branches.
package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
)

// Map is the coverage of one map, or of the orchestrations of one .odx.
type Map struct {
	File string `json:"file"`
	// Share is the sum of those that follow.
	Share
	Links      Share `json:"links"`
	Conditions Share `json:"conditions"`
	Loops      Share `json:"loops"`
	Lines      Share `json:"lines"`
	Shapes     Share `json:"shapes,omitzero"`
	Branches   Share `json:"branches,omitzero"`
	// Items are in the order of the files.
	Items []Item `json:"items"`

	byLink, byFunctoid map[string][]*Item
}

// Share is how many of some items were reached.
type Share struct {
	Reached int `json:"reached"`
	Total   int `json:"total"`
}

// Percent is rounded down to one decimal, so that only all is 100. Of nothing, all is reached.
func (s Share) Percent() float64 {
	if s.Total == 0 {
		return 100
	}
	return float64(1000*s.Reached/s.Total) / 10
}

// Item is one link, outcome of a condition, loop, line, shape or branch.
type Item struct {
	// Kind is link, condition, loop, line, shape or branch, and Outcome is true or false for a condition.
	Kind    string `json:"kind"`
	Outcome string `json:"outcome,omitempty"`
	Text    string `json:"text"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// LinkID and FunctoidID are those in the .btm, and ScriptLine counts in the functoid's script.
	LinkID     string `json:"linkId,omitempty"`
	FunctoidID string `json:"functoidId,omitempty"`
	ScriptLine int    `json:"scriptLine,omitempty"`
	// ShapeID is the designer's OID of a shape or a branch.
	ShapeID   string `json:"shapeId,omitempty"`
	IsReached bool   `json:"reached"`
	// Unreachable says why no input can reach the item, or is "".
	Unreachable string `json:"unreachable,omitempty"`

	// order ranks the shapes that start on one line.
	order int
}

// IsMissed reports whether an input could reach the item, and none has.
func (i *Item) IsMissed() bool { return !i.IsReached && i.Unreachable == "" }

// Gap says in a word or two what did not happen.
func (i *Item) Gap() string {
	switch trace.Kind(i.Kind) {
	case trace.Condition:
		return "never " + i.Outcome
	case trace.Loop:
		return "never looped on"
	case trace.Line, shapeKind:
		return "never run"
	case branchKind:
		return "never taken"
	}
	return "never used"
}

// Of returns the coverage of a map, given a count for each of its points.
func Of(file string, points []trace.Point, counts []uint32) *Map {
	var listed []int
	for i, p := range points {
		if !p.IsExtra {
			listed = append(listed, i)
		}
	}
	slices.SortStableFunc(listed, func(a, b int) int {
		return cmp.Or(strings.Compare(points[a].Source.Name, points[b].Source.Name), points[a].Span.Start-points[b].Span.Start)
	})
	m := &Map{File: file, Items: make([]Item, len(listed)), byLink: map[string][]*Item{}, byFunctoid: map[string][]*Item{}}
	// The points are in order, so a cursor finds all the lines of a file in one pass.
	var source diag.Source
	for at, i := range listed {
		p := &points[i]
		if source.Cursor == nil || source.Name != p.Source.Name {
			source = diag.Source{Name: p.Source.Name, Text: p.Source.Text, Cursor: new(diag.Cursor)}
		}
		item := &m.Items[at]
		*item = Item{
			Kind: string(p.Kind), Text: p.Text, File: source.Name, Line: source.Locate(p.Span).Line,
			LinkID: p.LinkID, FunctoidID: p.FunctoidID, ScriptLine: p.ScriptLine, IsReached: counts[i] > 0,
		}
		if p.Kind == trace.Condition {
			item.Outcome = string(p.Outcome)
		}
		if !item.IsReached {
			item.Unreachable = p.Unreachable
		}
		m.add(item)
	}
	m.addFunctoids(points, counts)
	return m
}

func (m *Map) add(item *Item) {
	if item.LinkID != "" {
		m.byLink[item.LinkID] = append(m.byLink[item.LinkID], item)
	}
	if item.FunctoidID != "" {
		m.byFunctoid[item.FunctoidID] = append(m.byFunctoid[item.FunctoidID], item)
	}
	if item.Unreachable != "" {
		return
	}
	ofKind := map[trace.Kind]*Share{
		trace.Link: &m.Links, trace.Condition: &m.Conditions, trace.Loop: &m.Loops, trace.Line: &m.Lines,
		shapeKind: &m.Shapes, branchKind: &m.Branches,
	}
	for _, share := range []*Share{&m.Share, ofKind[trace.Kind(item.Kind)]} {
		share.Total++
		if item.IsReached {
			share.Reached++
		}
	}
}

// addFunctoids notes, for OfFunctoid alone, whether each functoid was used. In the totals its links stand for it.
func (m *Map) addFunctoids(points []trace.Point, counts []uint32) {
	for i, p := range points {
		if p.Kind != trace.Functoid {
			continue
		}
		item := &Item{Kind: string(p.Kind), Text: p.Text, IsReached: counts[i] > 0}
		if !item.IsReached {
			item.Unreachable = p.Unreachable
		}
		m.byFunctoid[p.FunctoidID] = slices.Insert(m.byFunctoid[p.FunctoidID], 0, item)
	}
}

// Reach is how far a link or a functoid was reached, with its conditions and its script.
type Reach string

// The values of Reach. It is "" for what the map does not have.
const (
	Reached     Reach = "reached"
	Partly      Reach = "partly"
	Missed      Reach = "missed"
	Unreachable Reach = "unreachable"
)

// OfLink returns how far a link was reached, and what is missing, on a line each.
func (m *Map) OfLink(id string) (Reach, string) { return reachOf(m.byLink[id]) }

// OfFunctoid is OfLink for a functoid.
func (m *Map) OfFunctoid(id string) (Reach, string) { return reachOf(m.byFunctoid[id]) }

func reachOf(items []*Item) (Reach, string) {
	var gaps []string
	isAnyReached := false
	for _, item := range items {
		isAnyReached = isAnyReached || item.IsReached
		if item.IsMissed() {
			gaps = append(gaps, item.Gap()+": "+item.Text)
		}
	}
	switch {
	case len(items) == 0:
		return "", ""
	case !isAnyReached && gaps == nil:
		return Unreachable, items[0].Unreachable
	case !isAnyReached:
		return Missed, strings.Join(gaps, "\n")
	case gaps != nil:
		return Partly, strings.Join(gaps, "\n")
	}
	return Reached, ""
}

// Summary returns the percentage and the shares, on one line.
func (m *Map) Summary() string { return fmt.Sprintf("%g%%: %s", m.Percent(), m.Shares()) }

// Shares words the share of each kind that the map has.
func (m *Map) Shares() string {
	var shares []string
	for _, kind := range []struct {
		Share
		name string
	}{{m.Links, "links"}, {m.Conditions, "condition outcomes"}, {m.Loops, "loops"}, {m.Lines, "lines"}, {m.Shapes, "shapes"}, {m.Branches, "branches"}} {
		if kind.Total > 0 {
			shares = append(shares, fmt.Sprintf("%d/%d %s", kind.Reached, kind.Total, kind.name))
		}
	}
	if shares == nil {
		return "nothing to reach"
	}
	return strings.Join(shares, ", ")
}

// Missed returns the items that an input could reach, and none has.
func (m *Map) Missed() []Item {
	return slices.DeleteFunc(slices.Clone(m.Items), func(i Item) bool { return !i.IsMissed() })
}

// Unreachable returns the items that no input can reach.
func (m *Map) Unreachable() []Item {
	return slices.DeleteFunc(slices.Clone(m.Items), func(i Item) bool { return i.Unreachable == "" })
}
