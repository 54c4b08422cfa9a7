package btmedit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

func (m *Map) pages() []*xmledit.Element { return descend(m.root, "Pages", "Page") }

// page returns the page at an index. A map that has none is given its first.
func (m *Map) page(index int) (*xmledit.Element, error) {
	if index == 0 && len(m.pages()) == 0 {
		m.AddPage()
	}
	pages := m.pages()
	if index < 0 || index >= len(pages) {
		return nil, fmt.Errorf("the map has no page %d", index+1)
	}
	return pages[index], nil
}

// pageOf returns the page that holds a link or a functoid.
func pageOf(item *xmledit.Element) *xmledit.Element { return item.Parent.Parent }

// AddPage adds an empty page after the others, and returns its index.
func (m *Map) AddPage() int {
	index := len(m.pages())
	name := fmt.Sprint("Page ", index+1)
	for n := index + 2; len(withAttribute(m.pages(), "Name", name)) > 0; n++ {
		name = fmt.Sprint("Page ", n)
	}
	page := ensure(m.root, "Pages").Build(tag("Page", "Name", name), nil)
	ensure(page, "Links")
	ensure(page, "Functoids")
	return index
}

// RenamePage gives a page a name that no other has.
func (m *Map) RenamePage(index int, name string) error {
	page, err := m.page(index)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(name) == "":
		return errors.New("a page needs a name")
	case page.Get("Name") != name && len(withAttribute(m.pages(), "Name", name)) > 0:
		return fmt.Errorf("another page is named %s", name)
	}
	return setOptional(page, "Name", name)
}

// MovePage gives a page another index. Pages decide the order of several links into one node.
func (m *Map) MovePage(from, to int) error {
	if !reorder(m.pages(), from, to) {
		return errors.New("the page cannot move further")
	}
	return nil
}

// reorder moves one of some siblings to another index among them, and reports whether both indexes exist.
func reorder(siblings []*xmledit.Element, from, to int) bool {
	if min(from, to) < 0 || max(from, to) >= len(siblings) {
		return false
	}
	before := siblings[to]
	if to > from {
		before = before.Next()
	}
	siblings[from].Parent.Move(siblings[from], before)
	return true
}

// RemovePage removes a page with all that is on it.
func (m *Map) RemovePage(index int) error {
	page, err := m.page(index)
	if err != nil {
		return err
	}
	if len(m.pages()) == 1 {
		return errors.New("a map needs one page")
	}
	for _, functoid := range descend(page, "Functoids", "Functoid") {
		m.removeFunctoid(functoid)
	}
	for _, link := range descend(page, "Links", "Link") {
		m.removeLink(link)
	}
	page.Remove()
	return nil
}

// MoveToPage moves links and functoids to a page. No link may cross pages, so all that is joined to them through
// functoids goes too. The functoids keep their arrangement, below any that they would otherwise cover.
func (m *Map) MoveToPage(index int, linkIDs, functoidIDs []string) error {
	page, err := m.page(index)
	if err != nil {
		return err
	}
	links, functoids := m.joinedTo(linkIDs, functoidIDs)
	isThere := func(item *xmledit.Element) bool { return pageOf(item) == page }
	moveInto := func(list string, item *xmledit.Element) {
		old := item.Parent
		ensure(page, list).Move(item, nil)
		old.Collapse()
	}
	for _, link := range slices.DeleteFunc(links, isThere) {
		moveInto("Links", link)
	}
	functoids = slices.DeleteFunc(functoids, isThere)
	by := clearShift(functoids, takenCells(page, nil), Cell{})
	for _, functoid := range functoids {
		moveInto("Functoids", functoid)
		setCell(functoid, cellOf(functoid).plus(by))
	}
	return nil
}

// joinedTo returns some links and functoids with all that they reach through functoids, in the order of the file.
// It searches breadth first and in both directions: a link reaches the functoids at its ends, and a functoid all its links.
func (m *Map) joinedTo(linkIDs, functoidIDs []string) (links, functoids []*xmledit.Element) {
	links, functoids = m.links(), m.functoids()
	isFunctoid := map[string]bool{}
	for _, functoid := range functoids {
		isFunctoid[functoid.Get("FunctoidID")] = true
	}
	linksAt := map[string][]*xmledit.Element{}
	var waiting []*xmledit.Element
	for _, link := range links {
		for _, end := range endsOf(link) {
			linksAt[end] = append(linksAt[end], link)
		}
		if slices.Contains(linkIDs, link.Get("LinkID")) {
			waiting = append(waiting, link)
		}
	}
	reachedLinks, reachedFunctoids := map[*xmledit.Element]bool{}, map[string]bool{}
	reach := func(ends []string) {
		for _, end := range ends {
			if isFunctoid[end] && !reachedFunctoids[end] {
				reachedFunctoids[end] = true
				waiting = append(waiting, linksAt[end]...)
			}
		}
	}
	reach(functoidIDs)
	for i := 0; i < len(waiting); i++ {
		reachedLinks[waiting[i]] = true
		reach(endsOf(waiting[i]))
	}
	links = slices.DeleteFunc(links, func(link *xmledit.Element) bool { return !reachedLinks[link] })
	functoids = slices.DeleteFunc(functoids, func(f *xmledit.Element) bool { return !reachedFunctoids[f.Get("FunctoidID")] })
	return links, functoids
}
