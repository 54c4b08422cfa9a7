package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// arrange divides the outermost nodes of a file into its header, the part that repeats, and its trailer.
// Groups come before single records as the part that repeats. If several nodes do, a message is any one of them.
func (b *builder) arrange(nodes []*model.Node) {
	m := b.model
	isGroup := func(n *model.Node) bool { return n.Record == nil && !n.IsChoice }
	isBody := func(n *model.Node) bool { return n.Repeats && (n.Record == nil || n.Record.Tag != "") }
	if slices.ContainsFunc(nodes, isGroup) {
		isBody = isGroup
	}
	first := slices.IndexFunc(nodes, isBody)
	if first < 0 {
		m.Body = &model.Node{Children: nodes}
		return
	}
	last := len(nodes) - 1
	for !isBody(nodes[last]) {
		last--
	}
	// A twin of the record that repeats is a message too, even if the sample has only one. The outermost lines are no twins.
	for first > 1 && b.areTwins(nodes[first-1], nodes[first]) {
		first--
	}
	for last+2 < len(nodes) && b.areTwins(nodes[last], nodes[last+1]) {
		last++
	}
	// Records that each come in one run, under numbers of one series, are the parts of one sort of entry.
	if last > first && b.isPartOf(nodes[last], nodes[first]) && !isGroup(nodes[first]) {
		last = first
	}
	m.Header, m.Body, m.Trailer = nodes[:first], nodes[first], slices.Clone(nodes[last+1:])
	if first == last {
		b.reclaimOpener()
		b.reclaimRecords()
		return
	}
	m.Body = &model.Node{IsChoice: true, Repeats: true}
	for _, n := range nodes[first : last+1] {
		n.Repeats = false
		if n.IsChoice {
			m.Body.Children = append(m.Body.Children, n.Children...)
		} else {
			m.Body.Children = append(m.Body.Children, n)
		}
	}
	sortedChoice(m.Body)
}

func (b *builder) areTwins(earlier, later *model.Node) bool {
	k := b.kindOf(later)
	return k != nil && k.twin != nil && k.twin.record == earlier.Record
}

// reclaimOpener moves the last record of the header into the message, if the record that repeats is only a part of it.
func (b *builder) reclaimOpener() {
	m := b.model
	last := len(m.Header) - 1
	if last < 1 || !b.isPartOf(m.Body, m.Header[last]) || tagNumber(m.Header[last-1])/10 == tagNumber(m.Body)/10 {
		return
	}
	m.Body = &model.Node{Name: m.Header[last].Name + "Group", Repeats: true, Children: []*model.Node{m.Header[last], m.Body}}
	m.Header = m.Header[:last]
}

// reclaimRecords moves records from the start of the trailer to the end of the group that repeats.
//
// An optional record that only the last group has looks like a trailer, and its data would be in no message. Numbered tags
// tell the two apart, since a trailer's stand well above the rest. Totals stay in the trailer, which also keeps as many records as the header has.
// A line of words without any figure is no trailer either.
func (b *builder) reclaimRecords() {
	m := b.model
	if m.Body.IsChoice || m.Body.Record != nil && (len(m.Header) == 0 || tagNumber(m.Body) < 0) {
		return
	}
	if k := b.surplusRemark(); k != nil && m.Body.Record == nil && !strings.ContainsAny(k.afterTag(k.lines[0]), "0123456789") {
		b.reclaimFirst()
	}
	// Tags of different lengths compare as decimal fractions do, so that 31 stands between 2 and 8.
	width := 0
	for _, k := range b.kinds {
		width = max(width, len(digitsOf(k.tag.text)))
	}
	rank := func(n *model.Node) int {
		number := tagNumber(n)
		for missing := width - len(digitsOf(model.Records(n)[0].Record.Tag)); missing > 0 && number > 0 && b.isPositional(); missing-- {
			number *= 10
		}
		return number
	}
	highest := -1
	for _, n := range model.Records(m.Body) {
		highest = max(highest, rank(n))
	}
	for len(m.Trailer) > len(m.Header) && highest >= 0 {
		first, last := m.Trailer[0], m.Trailer[len(m.Trailer)-1]
		number, end := rank(first), rank(last)
		isNearer := number >= 0 && number-highest < end-number
		// Without a header, there is hardly a trailer unless it has the highest number.
		isStray := len(m.Header) == 0 && end <= highest && (end >= 0 || last.Record != nil && last.Record.Tag == "")
		if k := b.kindOf(first); !isNearer && !isStray || k != nil && k.holdsTotals() {
			return
		}
		b.reclaimFirst()
	}
}

func (b *builder) reclaimFirst() {
	m := b.model
	if entry := m.Body; entry.Record != nil {
		entry.Repeats = false
		m.Body = &model.Node{Name: entry.Name + "Group", Repeats: true, Children: []*model.Node{entry}}
	}
	m.Trailer[0].Optional = true
	m.Body.Children = append(m.Body.Children, m.Trailer[0])
	m.Trailer = m.Trailer[1:]
}

// surplusRemark returns the first kind of a trailer that has more records than the header, if that holds words
// and does not call itself the end. Otherwise it returns nil.
func (b *builder) surplusRemark() *kind {
	const fewestWords = 2
	m := b.model
	if b.tags == nil || len(m.Trailer) <= len(m.Header) {
		return nil
	}
	k := b.kindOf(m.Trailer[0])
	if k == nil || k.tag.text == "" || len(wordsOf(k.afterTag(k.lines[0]))) < fewestWords || slices.ContainsFunc(wordsOf(k.lines[0]), isFrameWord) {
		return nil
	}
	return k
}

// tagNumber returns the number in the tag of a node's first record, or -1.
func tagNumber(n *model.Node) int {
	number, err := strconv.Atoi(digitsOf(model.Records(n)[0].Record.Tag))
	if err != nil {
		return -1
	}
	return number
}

func digitsOf(tag string) string {
	return strings.TrimFunc(tag, func(r rune) bool { return classOf(r) != digit })
}

// isPartOf reports whether a record has another layout than an earlier one, and a number that differs from that one's only in its last digit.
func (b *builder) isPartOf(later, earlier *model.Node) bool {
	if later.Record == nil || earlier.Record == nil || tagNumber(earlier) < 10 {
		return false
	}
	isOtherLayout := b.differ(b.measure(b.kindOf(earlier).lines[0]), b.measure(b.kindOf(later).lines[0]))
	return isOtherLayout && tagNumber(later)/10 == tagNumber(earlier)/10
}
