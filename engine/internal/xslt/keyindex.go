package xslt

import (
	"hash/maphash"
	"slices"

	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// keyIndex is built when a key is first used on a document. The nodes of a value lie from its start to the next value's.
type keyIndex struct {
	values valueNumbers
	starts []int32
	nodes  []xmldoc.Node
}

func (index *keyIndex) find(value string) []xmldoc.Node {
	number := *index.values.slotOf(value) - 1
	if number < 0 {
		return nil
	}
	return slices.Clip(index.nodes[index.starts[number]:index.starts[number+1]])
}

// valueNumbers numbers texts from 0. It is a hash table with linear probing, which takes half the memory of a map:
// a large message may have a value for each of its records.
type valueNumbers struct {
	texts []string
	// A slot is 0, or one more than a number. Their count is a power of two, and at most half are taken.
	slots []int32
}

var valueSeed = maphash.MakeSeed()

// slotOf returns the slot of a text, or else the empty one that it would get.
func (v *valueNumbers) slotOf(text string) *int32 {
	for at := maphash.String(valueSeed, text); ; at++ {
		slot := &v.slots[at&uint64(len(v.slots)-1)]
		if *slot == 0 || v.texts[*slot-1] == text {
			return slot
		}
	}
}

func (v *valueNumbers) add(text string) (number int32, isNew bool) {
	slot := v.slotOf(text)
	if *slot != 0 {
		return *slot - 1, false
	}
	v.texts = memory.Append(v.texts, text)
	*slot = int32(len(v.texts))
	if size := 2 * len(v.slots); 4*len(v.texts) > size {
		v.slots = memory.Make[int32](size)[:size]
		for i, known := range v.texts {
			*v.slotOf(known) = int32(i + 1)
		}
	}
	return int32(len(v.texts) - 1), true
}

// keyFiling gathers the nodes of an index in document order, each with the number of its value.
type keyFiling struct {
	values  valueNumbers
	nodes   []xmldoc.Node
	numbers []int32
	// latest has, for each value, the place of its latest node.
	latest []int32
}

func newKeyFiling() *keyFiling { return &keyFiling{values: valueNumbers{slots: make([]int32, 16)}} }

// add reports whether the node is new under the value.
func (f *keyFiling) add(value string, n xmldoc.Node) bool {
	number, isNew := f.values.add(value)
	switch {
	case isNew:
		f.latest = memory.Append(f.latest, 0)
	case f.nodes[f.latest[number]] == n:
		return false
	}
	f.latest[number] = int32(len(f.nodes))
	f.nodes = memory.Append(f.nodes, n)
	f.numbers = memory.Append(f.numbers, number)
	return true
}

// index is a counting sort: it finds where each value's nodes end, and fills those ranges from the back.
func (f *keyFiling) index() *keyIndex {
	starts := make([]int32, len(f.latest)+1)
	for _, number := range f.numbers {
		starts[number]++
	}
	for i := range f.latest {
		starts[i+1] += starts[i]
	}
	nodes := memory.Make[xmldoc.Node](len(f.nodes))[:len(f.nodes)]
	for place, number := range slices.Backward(f.numbers) {
		starts[number]--
		nodes[starts[number]] = f.nodes[place]
	}
	return &keyIndex{f.values, starts, nodes}
}
