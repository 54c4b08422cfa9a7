package flatfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Room tells the generator of samples what the layout asks of its values.
func (l *Layout) Room() schema.Room {
	return l.roomOf(l.root, nil)
}

// roomOf returns the room of a node, given the delimiters around it.
func (l *Layout) roomOf(n *node, around []string) schema.Room {
	if n.kind == recordNode {
		// Members are mostly asked for in order, so each search starts where the last one ended.
		last, delimiters := 0, delimitersAround(n)
		return schema.Room{Positional: n.positional, Inside: func(name *xmldoc.Name, declared diag.Location) schema.Room {
			for range n.members {
				if member := n.members[last]; member.name.ID == name.ID && member.location == declared {
					return l.roomOf(member, delimiters)
				}
				last = (last + 1) % len(n.members)
			}
			return schema.Room{}
		}}
	}
	if n.date != nil {
		return schema.Room{} // The format alone decides what a date looks like.
	}
	f := sampleField{node: n, ruler: l.ruler(cmp.Or(l.encoding, charset.UTF8)), tags: tagsOver(n), reserved: around}
	if !n.owner.positional {
		f.reserved = append([]string{n.wrap, n.owner.escape}, around...)
	}
	// Zeros after a number could be its own, so such a number must fill its column.
	isPadded := n.pad != "" && (!n.numeric || n.right || n.pad != "0")
	return schema.Room{Width: n.width, Padded: isPadded, HoldsTag: f.tags != nil, Fit: f.fit}
}

// sampleField is a field with what surrounds it in the file.
type sampleField struct {
	*node
	ruler    ruler
	reserved []string
	tags     []tagPiece
}

// tagPiece is the part of a tag that falls on a field, at a column counted from the field's start.
type tagPiece struct {
	column int
	text   []rune
}

// tagsOver returns the pieces of the tags of positional records that overlap a field's first occurrence.
func tagsOver(n *node) (pieces []tagPiece) {
	for record := n.owner; record != nil && record.positional; record = record.owner {
		if record.tag == "" {
			continue
		}
		start, tag := columnOf(n, record), []rune(record.tag)
		from := max(start, record.tagOffset)
		to := min(start+n.width, record.tagOffset+len(tag))
		if start >= 0 && from < to {
			pieces = append(pieces, tagPiece{column: from - start, text: tag[from-record.tagOffset : to-record.tagOffset]})
		}
	}
	return pieces
}

// fit gives a value the field's share of any tag, and reports whether it would then be read back as it is.
func (f sampleField) fit(text string) (string, bool) {
	if f.tags != nil {
		return f.tagged(text), true
	}
	isTooLong := f.owner.positional && f.ruler.width(text) > f.width
	return text, !isTooLong && f.unpad(text) == text && !slices.ContainsFunc(f.reserved, func(mark string) bool { return resembles(text, mark) })
}

// tagged changes a value so that, once padded, it shows the tag where the two overlap.
func (f sampleField) tagged(text string) string {
	runes := []rune(text)
	runes = runes[:min(len(runes), f.width)]
	padding := slices.Repeat([]rune(cmp.Or(f.pad, " ")), f.width-len(runes))
	if f.right {
		runes = append(padding, runes...)
	} else {
		runes = append(runes, padding...)
	}
	for _, tag := range f.tags {
		copy(runes[tag.column:], tag.text)
	}
	return f.unpad(string(runes))
}

// resembles reports whether a text holds a delimiter, or the punctuation with which one starts.
func resembles(text, mark string) bool {
	first, _ := utf8.DecodeRuneInString(mark)
	isPunctuation := !unicode.IsLetter(first) && !unicode.IsDigit(first)
	return mark != "" && (strings.Contains(text, mark) || isPunctuation && strings.ContainsRune(text, first))
}
