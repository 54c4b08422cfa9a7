package infer

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// name names the records after their tags and the fields after their titles, and adds them to the model.
func (m *Model) name(kinds []*kind) {
	var titles []Field
	records := names{}
	for _, k := range kinds {
		fallback := map[Place]string{Header: "Header", Body: "Row", Trailer: "Trailer"}[k.Place]
		switch {
		case k.titles:
			k.Name, titles = "Titles", k.Fields
		case k.empty:
			k.Name = "EmptyRow"
		case isFiller(k.lines[0]):
			k.Name = "Filler"
		case k.Tag != "" && k.Tag[0] <= '9':
			k.Name = nameFrom("Record"+k.Tag, fallback)
		default:
			k.Name = nameFrom(strings.ToLower(k.Tag), fallback)
		}
		k.Name = records.unique(k.Name)
		fields := names{}
		for i := range k.Fields {
			title := ""
			if i < len(titles) && k.Tag == "" && !k.Positional && k.Place != Trailer {
				title = titles[i].Default
			}
			k.Fields[i].Name = fields.unique(nameFrom(title, "Field"+strconv.Itoa(i+1)))
		}
		m.Records = append(m.Records, k.Record)
	}
}

// nameFrom makes an XML name of some words, such as OrderDate of "order date".
func nameFrom(words, fallback string) string {
	var name string
	for _, word := range strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		chars := []rune(word)
		name += string(unicode.ToUpper(chars[0])) + string(chars[1:])
	}
	switch {
	case xmldoc.IsName(name):
		return name
	case name != "" && xmldoc.IsName("_"+name):
		return "_" + name
	}
	return fallback
}

// names are those of one record's children.
type names map[string]bool

// unique returns a name as it is if it is valid and new, and otherwise the nearest that is.
func (taken names) unique(name string) string {
	if !xmldoc.IsName(name) {
		name = nameFrom(name, "Field")
	}
	free := name
	for number := 2; taken[free]; number++ {
		free = name + strconv.Itoa(number)
	}
	taken[free] = true
	return free
}
