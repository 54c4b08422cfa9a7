package annotation

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/inspect"
)

// source is the table of annotations, with tabs between its columns. Each line is one of these:
//
//	@ ELEMENTS  PAGE              the lines below belong to these elements, and to this page of the manual
//	<>  EXPLANATION               the element itself
//	NAME  EXPLANATION  [ANCHOR]   an attribute; its anchor on the page is its name, unless one is given
//	=VALUE  EXPLANATION           what one value of the attribute above adds
//
//go:embed annotations.tsv
var source string

// key names an attribute of an element, or with no attribute the element itself.
type key struct{ element, attribute string }

// Entry is an annotation that the editor knows.
type Entry struct {
	// Name is the attribute's, or the element's.
	Name string
	// Link is its place in the manual, from the site's root.
	Link string

	explanation string
	values      map[string]string
}

var table = sync.OnceValue(func() map[key]Entry {
	entries := map[key]Entry{}
	var elements []string
	var page string
	var values map[string]string
	for line := range strings.Lines(source) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		text, anchor, _ := strings.Cut(rest, "\t")
		switch {
		case name == "":
		case name[0] == '@':
			elements = strings.Fields(name[1:])
			page = text
		case name[0] == '=':
			values[name[1:]] = text
		default:
			values = map[string]string{}
			attribute := strings.TrimPrefix(name, "<>")
			for _, element := range elements {
				name := cmp.Or(attribute, element)
				link := page + "#" + cmp.Or(anchor, name)
				entries[key{element, attribute}] = Entry{Name: name, Link: link, explanation: text, values: values}
			}
		}
	}
	return entries
})

// All returns every annotation, in the order of their links.
func All() []Entry {
	return slices.SortedFunc(maps.Values(table()), func(a, b Entry) int { return cmp.Compare(a.Link, b.Link) })
}

// characterTypes explains the values of attributes such as pad_char_type.
var characterTypes = map[string]string{
	"char":    "Here as the characters themselves.",
	"hex":     "Here as codes, such as 0xD 0xA.",
	"default": "Here the schema's default serves.",
	"none":    "Here there is none.",
}

// explain says what an attribute does, and what it does with this value.
func (e Entry) explain(value string) string {
	particular := e.values[value]
	switch {
	case strings.HasSuffix(e.Name, "_char_type") || strings.HasSuffix(e.Name, "_delimiter_type"):
		particular = characterTypes[value]
	case strings.HasPrefix(value, "0x"):
		particular = "Here: " + nameCharacters(value) + "."
	}
	return strings.TrimSpace(e.explanation + " " + particular)
}

var characterNames = map[uint64]string{0: "NUL", '\t': "a tab", '\n': "LF", '\r': "CR", ' ': "a space"}

// nameCharacters spells out a value such as 0xD 0xA. Codes beyond ASCII stay as they are.
func nameCharacters(codes string) string {
	names := strings.Fields(codes)
	for i, code := range names {
		if n, err := strconv.ParseUint(code, 0, 7); err == nil {
			names[i] = cmp.Or(characterNames[n], "“"+inspect.Visible(string(rune(n)))+"”")
		}
	}
	return strings.Join(names, " then ")
}
