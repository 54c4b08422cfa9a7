package xslt

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

// picture is the pattern of format-number(). As in .NET, text may stand between its digits, the part
// for negative numbers has digits of its own, and a number is cut to 15 digits before it is rounded.
type picture struct {
	*decimalFormat
	positive, negative *subpicture // negative may be nil
}

type subpicture struct {
	// whole and fraction hold the text before each place for a digit.
	whole, fraction           []string
	beforePoint, suffix       string
	leastWhole, leastFraction int
	groups                    grouping
	shift                     int // 2 for per cent, 3 for per mille
}

func parsePicture(text string, f *decimalFormat) (*picture, error) {
	p := &picture{decimalFormat: f}
	var rest, problem string
	p.positive, rest, problem = f.parseSubpicture(text)
	if problem == "" && rest != "" {
		p.negative, rest, problem = f.parseSubpicture(rest)
		if rest != "" {
			problem = "has more than two parts"
		}
	}
	if problem != "" {
		return nil, failed("the pattern %.80q of format-number() %s", diag.Value(text), problem).Hintf("a pattern looks like #,##0.00")
	}
	return p, nil
}

// parseSubpicture reads up to the pattern separator. Literal text gathers until the next place for a digit, which takes it.
func (f *decimalFormat) parseSubpicture(text string) (s *subpicture, rest, problem string) {
	s = &subpicture{groups: grouping{separator: string(f.group)}}
	var literal strings.Builder
	take := func() string {
		defer literal.Reset()
		return literal.String()
	}
	quoted := false
	pastPoint := false
	lastGroup := -1
	for at, r := range text {
		if r == f.separator && !quoted {
			rest = text[at+utf8.RuneLen(r):]
			break
		}
		switch {
		case r == '\'':
			quoted = !quoted
		case quoted:
			literal.WriteRune(r)
		case (r == f.digit || r == f.zero) && pastPoint:
			if r == f.zero {
				s.leastFraction++
				if s.leastFraction <= len(s.fraction) {
					return nil, "", "has a zero after an optional digit in its fraction"
				}
			}
			s.fraction = append(s.fraction, take())
		case r == f.digit || r == f.zero:
			if r == f.zero {
				s.leastWhole++
			} else if s.leastWhole > 0 {
				return nil, "", "has an optional digit after a zero"
			}
			s.whole = append(s.whole, take())
		case r == f.point && pastPoint:
			return nil, "", "has two decimal separators"
		case r == f.point:
			pastPoint = true
			s.beforePoint = take()
		case r == f.group:
			if !pastPoint {
				lastGroup = len(s.whole)
			}
		case r == f.percent:
			s.shift += 2
			literal.WriteRune(r)
		case r == f.perMille:
			s.shift += 3
			literal.WriteRune(r)
		default:
			literal.WriteRune(r)
		}
	}
	s.suffix = take()
	if lastGroup >= 0 {
		s.groups.size = len(s.whole) - lastGroup
	}
	if s.whole == nil && s.fraction == nil {
		return nil, "", "has no place for a digit"
	}
	if s.whole == nil {
		s.whole = []string{s.beforePoint}
		s.beforePoint = ""
	}
	return s, rest, ""
}

// decimal is the number 0.digits × 10^point.
type decimal struct {
	digits []byte
	point  int
}

// round cuts a number to 15 digits, and then rounds it half away from zero to the places that the picture has.
func (s *subpicture) round(number float64, room []byte) decimal {
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(room, math.Abs(number), 'e', 14, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	// A leading zero takes the carry.
	mantissa[0], mantissa[1] = '0', mantissa[0]
	d := decimal{mantissa, power + 2 + s.shift}
	if keep := d.point + len(s.fraction); keep < len(d.digits) {
		up := keep > 0 && d.digits[keep] >= '5'
		d.digits = d.digits[:max(keep, 0)]
		for i := keep - 1; up; i-- {
			d.digits[i]++
			if d.digits[i] <= '9' {
				break
			}
			d.digits[i] = '0'
		}
	}
	significant := bytes.TrimLeft(d.digits, "0")
	if len(significant) == 0 {
		return decimal{}
	}
	return decimal{bytes.TrimRight(significant, "0"), d.point - (len(d.digits) - len(significant))}
}

func (d decimal) digitAt(index int) rune {
	if index < 0 || index >= len(d.digits) {
		return 0
	}
	return rune(d.digits[index] - '0')
}

func (p *picture) appendNumber(text []byte, number float64) []byte {
	switch {
	case math.IsNaN(number):
		return append(text, p.notANumber...)
	case math.IsInf(number, 1):
		return append(text, p.infinity...)
	case math.IsInf(number, -1):
		return append(utf8.AppendRune(text, p.minus), p.infinity...)
	}
	s := p.positive
	if number < 0 && p.negative != nil {
		s = p.negative
	}
	d := s.round(number, make([]byte, 0, 32))
	if number < 0 && p.negative == nil && len(d.digits) > 0 {
		text = utf8.AppendRune(text, p.minus)
	}
	// Places are numbered from the point outwards. Digits that have no place of their own follow the first text.
	text = append(text, s.whole[0]...)
	width := max(d.point, s.leastWhole)
	for place := max(width, len(s.whole)) - 1; place >= 0; place-- {
		if slot := len(s.whole) - 1 - place; slot > 0 {
			text = append(text, s.whole[slot]...)
		}
		if place < width {
			text = s.groups.appendDigit(text, p.zero+d.digitAt(d.point-1-place), place)
		}
	}
	text = append(text, s.beforePoint...)
	width = max(len(d.digits)-d.point, s.leastFraction)
	if width > 0 {
		text = utf8.AppendRune(text, p.point)
	}
	for place, before := range s.fraction {
		text = append(text, before...)
		if place < width {
			text = utf8.AppendRune(text, p.zero+d.digitAt(d.point+place))
		}
	}
	return append(text, s.suffix...)
}
