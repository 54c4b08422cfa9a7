package functoid

import (
	"math"
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func absolute(a inputs) string         { return unary(a, math.Abs) }
func squareRoot(a inputs) string       { return unary(a, math.Sqrt) }
func arcTangent(a inputs) string       { return unary(a, math.Atan) }
func cosine(a inputs) string           { return unary(a, math.Cos) }
func sine(a inputs) string             { return unary(a, math.Sin) }
func tangent(a inputs) string          { return unary(a, math.Tan) }
func exponential(a inputs) string      { return unary(a, math.Exp) }
func naturalLogarithm(a inputs) string { return unary(a, math.Log) }
func commonLogarithm(a inputs) string  { return unary(a, dotnet.Log10) }
func powerOfTen(a inputs) string {
	return unary(a, func(x float64) float64 { return dotnet.Pow(10, x) })
}

func add(a inputs) string      { return fold(a, sum) }
func subtract(a inputs) string { return fold(a, func(x, y float64) float64 { return x - y }) }
func multiply(a inputs) string { return fold(a, func(x, y float64) float64 { return x * y }) }
func divide(a inputs) string   { return fold(a, func(x, y float64) float64 { return x / y }) }
func modulo(a inputs) string   { return fold(a, math.Mod) }
func maximum(a inputs) string  { return fold(a, math.Max) }
func minimum(a inputs) string  { return fold(a, math.Min) }

// power leaves undefined the cases on which versions of .NET disagree, such as NaN to the power 0.
func power(a inputs) string {
	return fold(a, func(x, exponent float64) float64 {
		if math.IsNaN(x) || math.IsNaN(exponent) || math.IsInf(exponent, 0) {
			return math.NaN()
		}
		return dotnet.Pow(x, exponent)
	})
}

func logarithm(a inputs) string {
	return fold(a, func(x, base float64) float64 {
		if base <= 0 {
			return math.NaN()
		}
		return math.Log(x) / math.Log(base)
	})
}

func sum(x, y float64) float64 { return x + y }

// format prints a result. One that is undefined, such as a division by zero, is empty.
func (a inputs) format(number float64) string {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return ""
	}
	var buffer [32]byte
	return a.context.Keep(dotnet.AppendDouble(buffer[:0], number))
}

// unary computes with the first input, and gives "" if it is not a number.
func unary(a inputs, compute func(float64) float64) string {
	if number, ok := a.number(0); ok {
		return a.format(compute(number))
	}
	return ""
}

// fold combines the inputs from left to right, and gives "" if any is not a number.
func fold(a inputs, combine func(x, y float64) float64) string {
	var result float64
	for i := range a.values {
		number, ok := a.number(i)
		if !ok {
			return ""
		}
		if i > 0 {
			number = combine(result, number)
		}
		result = number
	}
	return a.format(result)
}

// floor is what BizTalk's Integer does, although its manual says that it truncates.
func floor(a inputs) string {
	if number, ok := a.number(0); ok && fitsInt32(math.Floor(number)) {
		return a.format(math.Floor(number))
	}
	return ""
}

// round scales, rounds to even and scales back, as Math.Round does on .NET Framework.
func round(a inputs) string {
	const mostPlaces, alreadyWhole = 15, 1e16
	places, ok := 0, true
	if len(a.values) > 1 {
		places, ok = a.integer(1)
	}
	if !ok || places < 0 || places > mostPlaces {
		return ""
	}
	return unary(a, func(number float64) float64 {
		if math.Abs(number) >= alreadyWhole {
			return number
		}
		return math.RoundToEven(number*math.Pow10(places)) / math.Pow10(places)
	})
}

// ItemEnd follows each item in the one argument of a numeric cumulative function.
const ItemEnd = "|"

func cumulativeSum(a inputs) string     { return accumulate(a, sum, false) }
func cumulativeAverage(a inputs) string { return accumulate(a, sum, true) }
func cumulativeMinimum(a inputs) string { return accumulate(a, math.Min, false) }
func cumulativeMaximum(a inputs) string { return accumulate(a, math.Max, false) }

// accumulate skips items that are not numbers, and gives "" if none is left.
func accumulate(a inputs, combine func(x, y float64) float64, average bool) string {
	var result, count float64
	for item := range strings.SplitSeq(a.text(0), ItemEnd) {
		if number, ok := a.parseNumber(item); ok {
			count++
			if count > 1 {
				number = combine(result, number)
			}
			result = number
		}
	}
	switch {
	case count == 0:
		return ""
	case average:
		return a.format(result / count)
	}
	return a.format(result)
}
