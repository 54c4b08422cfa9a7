package search

import (
	"slices"
	"strconv"
	"strings"
)

// Figures are titles only if they name periods, such as years or hours.

// namesPeriods reports whether the figures of a line are titles. They are if the other lines have no such figures there, and they are
// years in even steps, one year after a usual title, or several periods that rise after any word.
func (c *cutting) namesPeriods(l line) bool {
	figures, last := c.figuresOf(l)
	if len(figures) == 0 {
		return false
	}
	isLabelled := l.shape[0] == letter
	isLoneYear := len(figures) == 1 && isYear(figures[0]) && isLabelled && slices.Contains(titleWords, strings.ToLower(c.unquoted(l.values[0])))
	return (areYearsInSteps(figures) || isLoneYear || isLabelled && areRisingPeriods(figures)) && !c.holdsPeriods(last, figures[len(figures)-1])
}

// mayBeAmounts reports whether the figures of a line are one or two that only happen to lie among the years.
func (c *cutting) mayBeAmounts(l line) bool {
	figures, _ := c.figuresOf(l)
	return len(figures) <= 2 && all(figures, isYear) && !areYearsInSteps(figures)
}

// figuresOf returns the values of a line that are figures, and the place of the last.
func (c *cutting) figuresOf(l line) (figures []string, last int) {
	for i, class := range l.shape {
		if class == digit || class == sign {
			figures, last = append(figures, c.unquoted(l.values[i])), i
		}
	}
	return figures, last
}

func isYear(figure string) bool {
	return len(figure) == 4 && figure >= "1900" && figure < "2100" && isNumber(figure)
}

func isHour(figure string) bool { return strings.Contains(figure, ":") }

func areRisingPeriods(figures []string) bool {
	for i, figure := range figures {
		isPeriod := isYear(figure) || isHour(figure) || len(figures) > 5 && len(figure) <= 2
		rises := i == 0 || len(figure) > len(figures[i-1]) || len(figure) == len(figures[i-1]) && figure > figures[i-1]
		if !isPeriod || !rises {
			return false
		}
	}
	return len(figures) > 1
}

// areYearsInSteps reports whether some figures are years that rise or fall evenly. If there are only two, they must follow each other.
func areYearsInSteps(figures []string) bool {
	years := make([]int, len(figures))
	for i, figure := range figures {
		year, err := strconv.Atoi(figure)
		if err != nil || !isYear(figure) {
			return false
		}
		years[i] = year
	}
	if len(years) < 2 {
		return false
	}
	step := years[1] - years[0]
	for i, year := range years {
		if year != years[0]+i*step {
			return false
		}
	}
	return step == 1 || step == -1 || step != 0 && len(years) > 2
}

// holdsPeriods reports whether a column has a year or an hour, as one of its figures does, in most of its other lines.
func (c *cutting) holdsPeriods(place int, figure string) bool {
	isAlike := func(l line) bool {
		if place >= len(l.values) {
			return false
		}
		other := c.unquoted(l.values[place])
		return isYear(figure) && isYear(other) || isHour(figure) && isHour(other)
	}
	return 2*(countLines(c.scored, isAlike)-1) > len(c.scored)-1
}
