package dotnet

import "math"

// Pow is Math.Pow. It raises to a whole exponent by repeated squaring, in twice the precision. Go's Pow loses enough to show in 15 digits.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	isModerate := math.Abs(rough) > 1e-140 && math.Abs(rough) < 1e140
	if y != math.Trunc(y) || math.Abs(y) > 1<<20 || !isModerate {
		return rough
	}
	result, square := doubleDouble{high: 1}, doubleDouble{high: x}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 != 0 {
			result = result.times(square)
		}
		square = square.times(square)
	}
	if y >= 0 {
		return result.high
	}
	// One step of Newton's method corrects the reciprocal.
	inverse := 1 / result.high
	return inverse + inverse*(math.FMA(-inverse, result.high, 1)-inverse*result.low)
}

// doubleDouble is a number as the nearest float64, and what that leaves over.
type doubleDouble struct{ high, low float64 }

func (a doubleDouble) times(b doubleDouble) doubleDouble {
	product := float64(a.high * b.high) // the conversion keeps the compiler from fusing it
	rest := math.FMA(a.high, b.high, -product) + a.high*b.low + a.low*b.high
	high := product + rest
	return doubleDouble{high, rest - (high - product)}
}

// Log10 is exact for powers of ten, by which scripts count digits; Go's is not.
func Log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}
