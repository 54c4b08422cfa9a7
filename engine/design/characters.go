package design

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/flatfile"
)

// A delimiter or special character is two attributes: child_delimiter has the value, and child_delimiter_type says how
// to read it. A setting of the form Characters presents both as one text.

// none is the value that turns such a character off.
const none = "none"

func isCharacters(key string) bool {
	return strings.HasSuffix(key, "_delimiter") || strings.HasSuffix(key, "_char")
}

// typeAttribute returns the companion of an attribute. That of default_pad_char is pad_char_type.
func typeAttribute(key string) string { return strings.TrimPrefix(key, "default_") + "_type" }

// spelled returns the value of a setting of the form Characters.
func (n *Node) spelled(key string) string {
	switch kind := strings.ToLower(n.annotated(typeAttribute(key))); {
	case kind == none || kind == Default:
		return kind
	case n.annotated(key) == "":
		return ""
	default:
		return Spell(n.ownCharacters(key))
	}
}

func (n *Node) ownCharacters(key string) string {
	value, kind := n.annotated(key), strings.ToLower(n.annotated(typeAttribute(key)))
	if strings.HasPrefix(kind, "hex") || kind == "" && strings.HasPrefix(value, "0x") {
		if text, isHex := flatfile.DecodeHex(value); isHex {
			return text
		}
	}
	return value
}

// Characters returns the text that a delimiter or special character stands for, the schema's default included.
func (n *Node) Characters(key string) string {
	switch n.spelled(key) {
	case none:
		return ""
	case Default:
		return n.schema.top.ownCharacters("default_" + key)
	}
	return n.ownCharacters(key)
}

// Spell returns a text as a value of the form Characters: itself if every character can be seen, or else as codes.
func Spell(text string) string {
	isUnseen := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if !strings.ContainsFunc(text, isUnseen) && text != none && text != Default && !strings.HasPrefix(text, "0x") {
		return text
	}
	var codes []string
	for _, r := range text {
		codes = append(codes, fmt.Sprintf("0x%X", r))
	}
	return strings.Join(codes, " ")
}

var typedEscapes = strings.NewReplacer(`\t`, "\t", `\r`, "\r", `\n`, "\n")

// setCheckedCharacters takes a value as people type it, which may have \t, \r and \n in it.
func (n *Node) setCheckedCharacters(key, value string) error {
	if value == "" || value == none || value == Default && n.Kind != Top {
		n.setCharacters(key, value)
		return nil
	}
	text := typedEscapes.Replace(value)
	if strings.HasPrefix(strings.ToLower(value), "0x") {
		var isHex bool
		if text, isHex = flatfile.DecodeHex(value); !isHex || text == "" {
			return fmt.Errorf("%s is not a row of codes, such as 0xD 0xA", value)
		}
	}
	if strings.HasSuffix(key, "_char") && utf8.RuneCountInString(text) > 1 {
		return fmt.Errorf("%q is more than one character", value)
	}
	n.setCharacters(key, Spell(text))
	return nil
}

// setCharacters takes a value as spelled returns it.
func (n *Node) setCharacters(key, value string) {
	kind := "char"
	switch {
	case value == "" || value == none || value == Default:
		kind, value = value, ""
	case strings.HasPrefix(value, "0x"):
		kind = "hex"
	}
	n.annotate(typeAttribute(key), kind)
	n.annotate(key, value)
}
