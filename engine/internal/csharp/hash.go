package csharp

import (
	"math"
	"math/big"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// hashCode is GetHashCode in a 64-bit process of the .NET Framework. An object, whose code is arbitrary there, has 0.
func hashCode(v value) int32 {
	folded := func(n int64) int32 { return int32(n) ^ int32(n>>32) }
	switch t := v.typ(); {
	case t == tString:
		return stringHash(v.string())
	case t == tGUID:
		id := guidOf(v)
		first := int32(id[0])<<24 | int32(id[1])<<16 | int32(id[2])<<8 | int32(id[3])
		second := int32(id[4])<<24 | int32(id[5])<<16 | int32(id[6])<<8 | int32(id[7])
		return first ^ second ^ (int32(id[10])<<24 | int32(id[15]))
	case t == tDateTime || t == tDateTimeOffset:
		return folded(v.date().Universal().Ticks)
	case t == tDecimal:
		// The last four bits are dropped, so that 1.0 and 1.00 agree.
		return folded(ofFloat(v.decimal().InexactFloat64()).n &^ 0xF)
	case t.kind == floatKind && v.float() == 0:
		return 0
	case t == tFloat:
		return int32(math.Float32bits(float32(v.float())))
	case t == tChar || t == tShort:
		return int32(uint16(v.n)) | int32(v.n)<<16
	case t == tSByte:
		return int32(v.n) ^ int32(v.n)<<8
	case t.isIntegral() && t.bits <= 32:
		return int32(v.n)
	}
	return folded(v.n)
}

// stringHash runs Bernstein's hash over the even and the odd UTF-16 units apart, and mixes the two.
func stringHash(text string) int32 {
	hashes := [2]int32{5381, 5381}
	for i, unit := range dotnet.Units(text) {
		if unit == 0 {
			break
		}
		hashes[i%2] = hashes[i%2]*33 ^ int32(unit)
	}
	return hashes[0] + hashes[1]*1566083941
}

// buckets is the array in which a Hashtable of .NET keeps its keys. It is kept only for the order of enumeration,
// which runs from the last bucket to the first. A key goes to the first free bucket on a path that its hash code
// decides, and the array grows to a prime of about twice the size when 72% of it is in use.
type buckets struct {
	all   []bucket
	count int
}

type bucket struct {
	hash   uint32
	item   int // the key's index among the table's items
	isUsed bool
}

const bucketLoad float32 = 0.72

func newBuckets(capacity int) *buckets {
	return &buckets{all: make([]bucket, tableSize(int(float32(capacity)/bucketLoad)))}
}

func tableSize(least int) int {
	for _, prime := range [...]int{
		3, 7, 11, 17, 23, 29, 37, 47, 59, 71, 89, 107, 131, 163, 197, 239, 293, 353, 431, 521, 631, 761, 919, 1103, 1327, 1597, 1931,
		2333, 2801, 3371, 4049, 4861, 5839, 7013, 8419, 10103, 12143, 14591, 17519, 21023, 25229, 30293, 36353, 43627, 52361, 62851,
		75431, 90523, 108631, 130363, 156437, 187751, 225307, 270371, 324449, 389357, 467237, 560689, 672827, 807403, 968897,
	} {
		if prime >= least {
			return prime
		}
	}
	size := least | 1
	for !big.NewInt(int64(size)).ProbablyPrime(0) {
		size += 2
	}
	return size
}

// find returns the first bucket on a hash code's path that satisfies a test.
func (b *buckets) find(hash uint32, test func(bucket) bool) *bucket {
	size := uint32(len(b.all))
	at := hash % size
	for !test(b.all[at]) {
		at = (at + 1 + hash*101%(size-1)) % size
	}
	return &b.all[at]
}

func (b *buckets) place(entry bucket) {
	*b.find(entry.hash, func(other bucket) bool { return !other.isUsed }) = entry
}

// makeRoom grows the array if it is full. .NET does that before every store, even to a key that it has.
func (b *buckets) makeRoom() {
	if b.count < int(bucketLoad*float32(len(b.all))) {
		return
	}
	old := b.all
	b.all = make([]bucket, tableSize(2*len(old)))
	for _, entry := range old {
		if entry.isUsed {
			b.place(entry)
		}
	}
}

func bucketHash(key value) uint32 { return uint32(hashCode(key)) & math.MaxInt32 }

func (b *buckets) add(key value, item int) {
	b.place(bucket{hash: bucketHash(key), item: item, isUsed: true})
	b.count++
}

func (b *buckets) remove(key value, item int) {
	*b.find(bucketHash(key), func(other bucket) bool { return other.isUsed && other.item == item }) = bucket{}
	b.count--
}

func (b *buckets) clear() {
	clear(b.all)
	b.count = 0
}

// order returns the indexes of the keys, as they are enumerated.
func (b *buckets) order() (items []int) {
	for i := len(b.all) - 1; i >= 0; i-- {
		if b.all[i].isUsed {
			items = append(items, b.all[i].item)
		}
	}
	return items
}
