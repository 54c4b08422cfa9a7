package csharp

import (
	"hash/crc32"
	"math"
)

// subtractive is Knuth's subtractive generator with the constants that System.Random uses, so a seed
// gives the same numbers.
type subtractive struct {
	state       [56]int32
	next, other int
}

func (*subtractive) size() int { return 256 }

func (r *subtractive) CopyData() any { return new(*r) }

func positive(n int32) int32 {
	if n < 0 {
		return n + math.MaxInt32
	}
	return n
}

// newSubtractive spreads a sequence of differences from the seed over the state, in steps of 21, and then stirs it four
// times.
func newSubtractive(seed int64) *subtractive {
	r := &subtractive{other: 21}
	previous := 161803398 - int32(min(max(seed, -seed), math.MaxInt32))
	current := int32(1)
	r.state[55] = previous
	for i := 1; i < 55; i++ {
		r.state[21*i%55] = current
		previous, current = current, positive(previous-current)
	}
	for range 4 {
		for i := 1; i < 56; i++ {
			r.state[i] = positive(r.state[i] - r.state[1+(i+30)%55])
		}
	}
	return r
}

// sample returns a number from 0 up to 1. Each new value of the state is the difference of two earlier ones.
func sample(v value) float64 {
	r := v.object().data.(*subtractive)
	r.next, r.other = r.next%55+1, r.other%55+1
	r.state[r.next] = positive(min(r.state[r.next]-r.state[r.other], math.MaxInt32-1))
	return float64(r.state[r.next]) * (1.0 / math.MaxInt32)
}

func randomMembers() []member {
	return []member{
		{"new([int])", func(in *Instance, a []value) value {
			in.spend(heavyCost)
			if !a[0].given() {
				a[0] = value{n: int64(int32(crc32.ChecksumIEEE([]byte(in.formatGUID(in.env.NewGUID(), "N")))))}
			}
			return ofData(newSubtractive(a[0].n))
		}},
		{"double NextDouble()", func(_ *Instance, a []value) value { return ofFloat(sample(a[0])) }},
		{"int Next()", func(_ *Instance, a []value) value { return ofInt(int(math.Round(sample(a[0]) * math.MaxInt32))) }},
		{"int Next(int)", func(in *Instance, a []value) value {
			return ofInt(int(sample(a[0]) * float64(in.count(a[1], "maxValue"))))
		}},
		{"int Next(int, int)", func(in *Instance, a []value) value {
			if a[1].n > a[2].n {
				panic(in.outOfRange("minValue", "'minValue' cannot be greater than maxValue."))
			}
			return value{n: a[1].n + int64(sample(a[0])*float64(a[2].n-a[1].n))}
		}},
	}
}
