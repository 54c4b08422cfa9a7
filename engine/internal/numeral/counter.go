// Package numeral spells the numbers of messages, which mostly follow one another.
package numeral

import "strconv"

// Counter spells numbers, and is quickest when each is one more than the last. The zero value is ready to use.
type Counter struct {
	number int
	digits []byte
}

// Spell returns the decimal digits of a number. They are valid until the next call.
func (c *Counter) Spell(number int) []byte {
	last := len(c.digits) - 1
	if number == c.number+1 && number > 0 && last >= 0 && c.digits[last] != '9' {
		c.digits[last]++
	} else {
		c.digits = strconv.AppendInt(c.digits[:0], int64(number), 10)
	}
	c.number = number
	return c.digits
}
