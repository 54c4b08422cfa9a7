package model

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// NameFrom makes an XML name of some words, such as OrderDate of "order date".
func NameFrom(words, fallback string) string {
	const longest = 80
	var letters []rune
	for _, word := range strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		chars := []rune(word)
		chars[0] = unicode.ToUpper(chars[0])
		letters = append(letters, chars...)
	}
	name := string(letters[:min(len(letters), longest)])
	switch {
	case xmldoc.IsName(name):
		return name
	case name != "" && xmldoc.IsName("_"+name):
		return "_" + name
	}
	return fallback
}

// Names are those that one element's children have taken.
type Names map[string]bool

// Unique takes a name, or the name with the first number that makes it new.
func (taken Names) Unique(name string) string {
	free := name
	for number := 2; taken[free]; number++ {
		free = name + "_" + strconv.Itoa(number)
	}
	taken[free] = true
	return free
}
