package btmedit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Duplicate copies functoids of one page, with their inputs, and returns the copies' IDs. A link between two of them
// joins their copies. What they feed besides is not fed twice.
func (m *Map) Duplicate(ids []string) []string {
	originals := m.functoidsAmong(ids)
	if len(originals) == 0 {
		return nil
	}
	copies := m.copyOnto(pageOf(originals[0]), m, originals)
	shift(copies, Cell{Y: 2})
	return idsOf(copies)
}

// Excerpt returns a map without schemas, for Paste. It has some functoids with their inputs and, since no link can cross
// pages, all the functoids that feed them.
func (m *Map) Excerpt(ids []string) (*Map, error) {
	excerpt, err := New(m.file.Name)
	if err != nil {
		return nil, err
	}
	excerpt.copyOnto(excerpt.pages()[0], m, m.functoidsAmong(m.reachedFrom(ids, "LinkTo", "LinkFrom")))
	return excerpt, nil
}

// Paste copies all the functoids of an excerpt onto a page, below any that they would cover, and returns the copies' IDs.
// A link from a source node keeps its path, whether or not this map has that node.
func (m *Map) Paste(pageIndex int, excerpt *Map) ([]string, error) {
	page, err := m.page(pageIndex)
	if err != nil {
		return nil, err
	}
	for _, script := range descend(excerpt.root, "Pages", "Page", "Functoids", "Functoid", "ScripterCode", "Script") {
		if !m.file.CanSpell(script.Markup()) {
			return nil, errors.New("a script has a character that this map's encoding lacks; convert the map to UTF-16 first")
		}
	}
	copies := m.copyOnto(page, excerpt, excerpt.functoids())
	shift(copies, Cell{})
	return idsOf(copies), nil
}

// copyOnto puts on a page copies of some functoids of a map, which may be this one, and of the links into them.
// Each copy has a new ID, and the cell of its original.
func (m *Map) copyOnto(page *xmledit.Element, from *Map, originals []*xmledit.Element) (copies []*xmledit.Element) {
	copyOf := map[string]string{}
	functoidID, linkID := m.nextFunctoidID(), m.nextLinkID()
	for i, original := range originals {
		copied := ensure(page, "Functoids").Copy(original, nil)
		copied.Set("FunctoidID", strconv.Itoa(functoidID+i))
		copyOf[original.Get("FunctoidID")] = copied.Get("FunctoidID")
		copies = append(copies, copied)
	}
	links := map[string]*xmledit.Element{}
	for _, link := range slices.Backward(from.links()) {
		links[link.Get("LinkID")] = link
	}
	for _, copied := range copies {
		for _, input := range slices.DeleteFunc(inputsOf(copied), isConstant) {
			// An input that is not connected gets a new ID too, or it might name some link of this map.
			original := links[input.Get("Value")]
			input.Set("Value", strconv.Itoa(linkID))
			linkID++
			if original == nil {
				continue
			}
			start := original.Get("LinkFrom")
			if from != m && !isNode(start) && copyOf[start] == "" {
				// Its functoid is gone, and this map may have another of that number.
				continue
			}
			link := linksOn(page).Copy(original, nil)
			link.Set("LinkID", input.Get("Value"))
			link.Set("LinkFrom", cmp.Or(copyOf[start], start))
			link.Set("LinkTo", copied.Get("FunctoidID"))
		}
	}
	return copies
}

func idsOf(functoids []*xmledit.Element) []string {
	ids := make([]string, len(functoids))
	for i, f := range functoids {
		ids[i] = f.Get("FunctoidID")
	}
	return ids
}
