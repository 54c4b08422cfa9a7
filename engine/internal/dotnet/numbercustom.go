package dotnet

import "strings"

// A custom format is read twice. The first pass, readPicture, counts its placeholders and finds how it scales the
// number, which is then rounded to fit. The second, appendPicture, copies the format and puts digits in the
// placeholders. Whole digits that have no placeholder all go into the first.

// picture is the shape of one section of a custom number format such as #,##0.00.
type picture struct {
	places, whole       int // placeholders in all, and before the point
	firstZero, lastZero int // the range of placeholders that always print
	scale               int // the power of ten that % and trailing commas apply
	grouped, scientific bool
}

// nextSymbol takes one symbol from a custom number format. Literal text has the symbol 0.
func nextSymbol(format string) (symbol byte, text, rest string) {
	switch b := format[0]; b {
	case '\'', '"':
		text, rest, _ = strings.Cut(format[1:], format[:1])
		return 0, text, rest
	case '\\':
		size := min(2, len(format))
		return 0, format[1:size], format[size:]
	case 'E', 'e':
		zeros := format[1:]
		if zeros != "" && (zeros[0] == '+' || zeros[0] == '-') {
			zeros = zeros[1:]
		}
		rest = strings.TrimLeft(zeros, "0")
		if rest != zeros {
			return 'E', format[:len(format)-len(rest)], rest
		}
	case '#', '0', '.', ',', '%', ';':
		return b, format[:1], format[1:]
	}
	if rest, ok := strings.CutPrefix(format, "‰"); ok {
		return '%', "‰", rest
	}
	return 0, format[:1], format[1:]
}

// section returns the part of a format for positive (0), negative (1) or zero (2) values, and
// whether that part has text of its own in place of the first.
func section(format string, index int) (text string, own bool) {
	var parts [3]string
	start, rest := format, format
	for i := 0; i < len(parts) && rest != ""; {
		var symbol byte
		symbol, _, rest = nextSymbol(rest)
		if symbol == ';' {
			i++
			start = rest
		} else {
			parts[i] = start[:len(start)-len(rest)]
		}
	}
	if index == 0 || parts[index] == "" {
		return parts[0], false
	}
	return parts[index], true
}

func readPicture(format string) picture {
	p := picture{whole: -1, firstZero: len(format)}
	// A comma between placeholders asks for groups. Commas just before the point each divide by a thousand. Which of the
	// two the latest run of commas does is known only at the end.
	commaAt, commas := -1, 0
	for format != "" {
		symbol, text, rest := nextSymbol(format)
		format = rest
		switch symbol {
		case '0':
			p.firstZero = min(p.firstZero, p.places)
			p.lastZero = p.places + 1
			p.places++
		case '#':
			p.places++
		case '.':
			if p.whole < 0 {
				p.whole = p.places
			}
		case ',':
			if p.places == 0 || p.whole >= 0 {
				break
			}
			if commaAt != p.places {
				p.grouped = commaAt >= 0
				commaAt = p.places
				commas = 0
			}
			commas++
		case '%':
			p.scale += 2
			if text == "‰" {
				p.scale++
			}
		case 'E':
			p.scientific = true
		}
	}
	if p.whole < 0 {
		p.whole = p.places
	}
	if commaAt == p.whole {
		p.scale -= 3 * commas
	} else if commaAt >= 0 {
		p.grouped = true
	}
	return p
}

func (n *Number) appendCustom(dst []byte, format string, c *Culture) []byte {
	index := 0
	if n.count == 0 {
		index = 2
	} else if n.negative {
		index = 1
	}
	part, own := section(format, index)
	p := readPicture(part)
	if n.count > 0 {
		n.point += p.scale
		if p.scientific {
			n.round(p.places)
		} else {
			n.round(n.point + p.places - p.whole)
		}
		if n.count == 0 { // rounded to zero, which may have a section of its own
			return n.appendCustom(dst, format, c)
		}
	}
	if n.negative && !own {
		dst = append(dst, '-')
	}
	return n.appendPicture(dst, part, p, c)
}

func (n *Number) appendPicture(dst []byte, format string, p picture, c *Culture) []byte {
	point := n.point
	if p.scientific {
		point = p.whole
	}
	// Places are numbered by their power of ten; those from top down to bottom print.
	top := max(point, p.whole-p.firstZero, 0) - 1
	bottom := min(point-n.count, p.whole-p.lastZero, 0)
	if n.count == 0 && !p.scientific {
		top = max(p.whole-p.firstZero, 0) - 1
	}
	next := top
	slot := p.whole
	pointDone := false
	writeDownTo := func(power int) {
		for ; next >= max(power, bottom); next-- {
			dst = append(dst, n.digit(point-1-next))
			if p.grouped && next > 0 && next%3 == 0 {
				dst = append(dst, c.Group...)
			}
		}
	}
	for format != "" {
		symbol, text, rest := nextSymbol(format)
		format = rest
		switch {
		case symbol == '#' || symbol == '0':
			slot--
			writeDownTo(slot)
		case symbol == '.':
			writeDownTo(0)
			if !pointDone && bottom < 0 {
				dst = append(dst, c.Decimal...)
			}
			pointDone = true
		case symbol == 'E' && p.scientific:
			dst = n.appendExponent(append(dst, text[0]), n.point-p.whole, min(strings.Count(text, "0"), 10), text[1] == '+')
			p.scientific = false
		case symbol != ',':
			dst = append(dst, text...)
		}
	}
	return dst
}
