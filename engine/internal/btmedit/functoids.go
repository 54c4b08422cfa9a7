package btmedit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmledit"
)

func (m *Map) functoids() []*xmledit.Element {
	return descend(m.root, "Pages", "Page", "Functoids", "Functoid")
}

func (m *Map) functoid(id string) (*xmledit.Element, error) {
	found := withAttribute(m.functoids(), "FunctoidID", id)
	if len(found) == 0 {
		return nil, fmt.Errorf("the map has no functoid %s", id)
	}
	return found[0], nil
}

// kindOf returns nil for a functoid that does not come with BizTalk.
func kindOf(f *xmledit.Element) *functoid.Functoid {
	return functoid.Lookup(number(f, "Functoid-FID"), f.Get("Functoid-Name"))
}

func nameOf(f *xmledit.Element) string {
	if kind := kindOf(f); kind != nil {
		return kind.Name
	}
	return cmp.Or(f.Get("Functoid-Name"), "the functoid")
}

// nextFunctoidID returns a number that no functoid has, and that no link still ends at.
func (m *Map) nextFunctoidID() int {
	links := m.links()
	return max(highest(m.functoids(), "FunctoidID"), highest(links, "LinkFrom"), highest(links, "LinkTo")) + 1
}

// Cell is a place on a page's grid, or the distance between two.
type Cell struct{ X, Y int }

func (c Cell) plus(d Cell) Cell { return Cell{c.X + d.X, c.Y + d.Y} }

func cellOf(f *xmledit.Element) Cell { return Cell{number(f, "X-Cell"), number(f, "Y-Cell")} }

func setCell(f *xmledit.Element, at Cell) {
	f.Set("X-Cell", strconv.Itoa(at.X))
	f.Set("Y-Cell", strconv.Itoa(at.Y))
}

// takenCells returns the cells of a page's functoids, apart from some.
func takenCells(page *xmledit.Element, except []*xmledit.Element) map[Cell]bool {
	taken := map[Cell]bool{}
	for _, f := range descend(page, "Functoids", "Functoid") {
		if !slices.Contains(except, f) {
			taken[cellOf(f)] = true
		}
	}
	return taken
}

// clearShift returns the distance nearest to a wanted one by which functoids can move together. None may leave the
// grid, and they go further down until none lands on a cell that is taken.
func clearShift(functoids []*xmledit.Element, taken map[Cell]bool, wanted Cell) Cell {
	for _, f := range functoids {
		wanted.X = max(wanted.X, -cellOf(f).X)
		wanted.Y = max(wanted.Y, -cellOf(f).Y)
	}
	for slices.ContainsFunc(functoids, func(f *xmledit.Element) bool { return taken[cellOf(f).plus(wanted)] }) {
		wanted.Y++
	}
	return wanted
}

// shift moves functoids of one page together.
func shift(functoids []*xmledit.Element, by Cell) {
	if len(functoids) == 0 {
		return
	}
	by = clearShift(functoids, takenCells(pageOf(functoids[0]), functoids), by)
	for _, f := range functoids {
		setCell(f, cellOf(f).plus(by))
	}
}

// AddFunctoid puts one of the Toolbox's functoids on a page, at a cell or the first free one below, and returns its ID.
func (m *Map) AddFunctoid(pageIndex, fid int, at Cell) (string, error) {
	page, err := m.page(pageIndex)
	if err != nil {
		return "", err
	}
	kind := functoid.Lookup(fid, "")
	if kind == nil {
		return "", fmt.Errorf("BizTalk has no functoid numbered %d", fid)
	}
	id := strconv.Itoa(m.nextFunctoidID())
	added := ensure(page, "Functoids").Build(tag("Functoid", "FunctoidID", id, "Functoid-FID", strconv.Itoa(fid)), nil)
	shift([]*xmledit.Element{added}, at)
	// Published lists disagree on the numbers of some functoids, so those get their names too.
	if kind.IsGuessed("") {
		added.Set("Functoid-Name", kind.Name)
	}
	ensure(added, "Input-Parameters")
	if kind.Role == functoid.Script {
		return id, m.UseLanguage(id, CSharp)
	}
	return id, nil
}

// MoveFunctoids moves functoids of one page together, by a distance or as near to it as there is room.
func (m *Map) MoveFunctoids(ids []string, by Cell) {
	shift(m.functoidsAmong(ids), by)
}

func (m *Map) functoidsAmong(ids []string) []*xmledit.Element {
	return slices.DeleteFunc(m.functoids(), func(f *xmledit.Element) bool { return !slices.Contains(ids, f.Get("FunctoidID")) })
}

// RemoveFunctoid removes a functoid with its links. It does nothing if the functoid has gone already.
func (m *Map) RemoveFunctoid(id string) {
	if f, err := m.functoid(id); err == nil {
		m.removeFunctoid(f)
	}
}

func (m *Map) removeFunctoid(f *xmledit.Element) {
	for _, link := range m.links() {
		if slices.Contains(endsOf(link), f.Get("FunctoidID")) {
			m.removeLink(link)
		}
	}
	remove(f)
}

// SetFunctoidProperty sets a property of a functoid.
func (m *Map) SetFunctoidProperty(id string, property Property, value string) error {
	f, err := m.functoid(id)
	if err != nil {
		return err
	}
	return setOptional(f, string(property), value)
}
