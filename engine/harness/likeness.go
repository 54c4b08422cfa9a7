package harness

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxRareHolders is the most outputs that a word may stand in and still be rare, which helps to tell them apart.
const maxRareHolders = 100

// wordIndex finds the output that a capture most resembles, without holding each capture against every output.
type wordIndex struct {
	wordsOf map[*file]map[string]bool
	// holders has, for each word, the outputs that hold it.
	holders map[string][]*file
}

func indexWords(outputs []*file) *wordIndex {
	index := &wordIndex{wordsOf: map[*file]map[string]bool{}, holders: map[string][]*file{}}
	for _, output := range outputs {
		index.wordsOf[output] = wordsIn(output)
		for word := range index.wordsOf[output] {
			index.holders[word] = append(index.holders[word], output)
		}
	}
	return index
}

// wordsIn returns the words at the start of a file, alone and with the word before, which in XML is a value's name.
func wordsIn(f *file) map[string]bool {
	const mostBytes = 16 << 10
	start := string(f.Bytes()[:min(f.Len(), mostBytes)])
	words, previous := map[string]bool{}, ""
	for word := range strings.FieldsFuncSeq(start, func(r rune) bool { return r < '0' || strings.ContainsRune(";<=>|", r) }) {
		words[word] = true
		words[previous+" "+word] = true
		previous = word
	}
	return words
}

// sharingRare returns the outputs that have a rare word in common with a capture, those with the most first.
func (x *wordIndex) sharingRare(want *file) []*file {
	shared := map[*file]int{}
	for word := range wordsIn(want) {
		if holders := x.holders[word]; len(holders) <= maxRareHolders {
			for _, output := range holders {
				shared[output]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(shared), func(a, b *file) int {
		return cmp.Or(shared[b]-shared[a], strings.Compare(a.name, b.name))
	})
}

// mostAlike returns the candidate of whose words a capture has the largest share, or nil if there is none.
func (x *wordIndex) mostAlike(want *file, candidates []*file) *file {
	wanted := wordsIn(want)
	var best *file
	bestShare := -1.0
	for _, candidate := range candidates {
		words, shared := x.wordsOf[candidate], 0
		for word := range words {
			if wanted[word] {
				shared++
			}
		}
		if share := float64(shared) / float64(len(words)+1); share > bestShare {
			best = candidate
			bestShare = share
		}
	}
	return best
}
