package dotnet

import (
	"unicode"
	"unicode/utf16"
)

// Upper returns the capital of a letter in the culture, or else the character itself.
func (c *Culture) Upper(r rune) rune { return c.changeCase(r, unicode.ToUpper, unicode.ToLower) }

// Lower returns the small form of a letter in the culture, or else the character itself.
func (c *Culture) Lower(r rune) rune { return c.changeCase(r, unicode.ToLower, unicode.ToUpper) }

// changeCase differs from Unicode in three ways. .NET works on single UTF-16 units, and so leaves alone a letter beyond
// U+FFFF. Its tables are older than the capitals of Georgian and the small letters of Cherokee. And the invariant
// culture makes only the changes that can be undone, so that µ, ı and the Kelvin sign stay.
func (c *Culture) changeCase(r rune, change, undo func(rune) rune) rune {
	changed := change(r)
	switch {
	case r <= unicode.MaxASCII:
		return changed
	case utf16.RuneLen(r) != 1, unicode.Is(newlyCased, r):
		return r
	case c.Name == "" && undo(changed) != r:
		return r
	}
	return changed
}

var newlyCased = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x10D0, Hi: 0x10FF, Stride: 1}, // Georgian
	{Lo: 0x13A0, Hi: 0x13FF, Stride: 1}, // Cherokee
	{Lo: 0x1C90, Hi: 0x1CBF, Stride: 1}, // Georgian capitals
	{Lo: 0xAB70, Hi: 0xABBF, Stride: 1}, // Cherokee small letters
}}
