// Package annotation finds BizTalk's annotations in a schema's text, explains them, and links them to the manual.
package annotation

import (
	"iter"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
)

// Found is an element or attribute in a schema's text that can be explained.
type Found struct {
	Name inspect.Span
	// End is where an attribute's value ends, or else the name.
	End         int
	Explanation string
	// Link is its place in the manual, from the site's root.
	Link string
}

const spaces = " \t\r\n"

// In yields the annotations of the tags that touch a span.
//
// It scans the text itself, so that a schema is explained even while it does not parse. XML allows no < inside a tag,
// In the text from one < to the next holds at most one tag, and an unfinished tag cannot hide those after it.
func In(text string, within inspect.Span) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		start := strings.LastIndexByte(text[:within.Start], '<') + 1
		for start < within.End {
			tag, _, _ := strings.Cut(text[start:], "<")
			for _, found := range inTag(tag, start) {
				if !yield(found) {
					return
				}
			}
			start += len(tag) + len("<")
		}
	}
}

// At returns the annotation whose name or value holds an offset.
func At(text string, offset int) (Found, bool) {
	for found := range In(text, inspect.Span{Start: offset, End: offset + 1}) {
		if found.Name.Start <= offset && offset <= found.End {
			return found, true
		}
	}
	return Found{}, false
}

// inTag reads what follows a <, which stands at an offset in the schema.
func inTag(tag string, offset int) []Found {
	nameEnd := strings.IndexAny(tag, spaces+"/>")
	if nameEnd < 0 {
		nameEnd = len(tag)
	}
	nameStart := strings.IndexByte(tag[:nameEnd], ':') + 1
	element := tag[nameStart:nameEnd]

	var all []Found
	if entry, known := table()[key{element: element}]; known {
		name := inspect.Span{Start: offset + nameStart, End: offset + nameEnd}
		all = append(all, Found{Name: name, End: name.End, Explanation: entry.explanation, Link: entry.Link})
	}
	for at := nameEnd; ; {
		a, ok := nextAttribute(tag, at)
		if !ok {
			return all
		}
		if entry, known := table()[key{element, a.name}]; known {
			name := inspect.Span{Start: offset + a.start, End: offset + a.start + len(a.name)}
			all = append(all, Found{Name: name, End: offset + a.end, Explanation: entry.explain(a.value), Link: entry.Link})
		}
		at = a.end
	}
}

type attribute struct {
	name, value string
	start, end  int
}

// nextAttribute reads the first name="value" at or after an offset, unless the tag ends before it.
func nextAttribute(tag string, at int) (attribute, bool) {
	before, after, _ := strings.Cut(tag[at:], "=")
	quoted := strings.TrimLeft(after, spaces)
	if strings.Contains(before, ">") || !strings.HasPrefix(quoted, `"`) && !strings.HasPrefix(quoted, "'") {
		return attribute{}, false
	}
	value, rest, _ := strings.Cut(quoted[1:], quoted[:1])
	before = strings.TrimRight(before, spaces)
	nameStart := strings.LastIndexAny(before, spaces) + 1
	return attribute{name: before[nameStart:], value: value, start: at + nameStart, end: len(tag) - len(rest)}, true
}
