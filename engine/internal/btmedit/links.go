package btmedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

func (m *Map) links() []*xmledit.Element { return descend(m.root, "Pages", "Page", "Links", "Link") }

func (m *Map) link(id string) (*xmledit.Element, error) {
	found := withAttribute(m.links(), "LinkID", id)
	if len(found) == 0 {
		return nil, fmt.Errorf("the map has no link %s", id)
	}
	return found[0], nil
}

func endsOf(link *xmledit.Element) []string {
	return []string{link.Get("LinkFrom"), link.Get("LinkTo")}
}

func isNode(end string) bool { return strings.HasPrefix(end, "/") }

// nextLinkID returns a number that no link has, and that no input still waits for.
func (m *Map) nextLinkID() int {
	most := highest(m.links(), "LinkID")
	for _, functoid := range m.functoids() {
		most = max(most, highest(slices.DeleteFunc(inputsOf(functoid), isConstant), "Value"))
	}
	return most + 1
}

// AddLink joins two ends on a page, and returns the link's ID. A link into a functoid becomes its last input.
func (m *Map) AddLink(pageIndex int, from, to string) (string, error) {
	page, err := m.page(pageIndex)
	if err != nil {
		return "", err
	}
	if err := m.checkEnds(page, from, to); err != nil {
		return "", err
	}
	id := m.nextLinkID()
	buildLink(page, id, from, to)
	return strconv.Itoa(id), m.feed(to, strconv.Itoa(id))
}

func buildLink(page *xmledit.Element, id int, from, to string) {
	linksOn(page).Build(tag("Link", "LinkID", strconv.Itoa(id), "LinkFrom", from, "LinkTo", to), nil)
}

// linksOn returns a page's list of links, which it adds first if there is none.
func linksOn(page *xmledit.Element) *xmledit.Element {
	if links := child(page, "Links"); links != nil {
		return links
	}
	return page.Build(tag("Links"), page.First())
}

// checkEnds refuses a link that would cross pages, repeat another or close a circle.
func (m *Map) checkEnds(page *xmledit.Element, from, to string) error {
	for _, end := range slices.DeleteFunc([]string{from, to}, isNode) {
		functoid, err := m.functoid(end)
		if err != nil {
			return err
		}
		if pageOf(functoid) != page {
			return fmt.Errorf("%s is on the page %s, and a link cannot cross pages", nameOf(functoid), pageOf(functoid).Get("Name"))
		}
	}
	// A functoid may well take one value twice, as in multiplying a number by itself.
	if same := withAttribute(withAttribute(m.links(), "LinkFrom", from), "LinkTo", to); len(same) > 0 && isNode(to) {
		return fmt.Errorf("these two are linked already, on the page %s", pageOf(same[0]).Get("Name"))
	}
	if !isNode(from) && slices.Contains(m.reachedFrom([]string{to}, "LinkFrom", "LinkTo"), from) {
		return errors.New("that link would make a functoid depend on its own result")
	}
	return nil
}

// reachedFrom returns some functoids, and all others that links lead to from them, through any number of functoids.
// A link leads from its end in the attribute near to its end in far.
func (m *Map) reachedFrom(ids []string, near, far string) []string {
	next := map[string][]string{}
	for _, link := range m.links() {
		if !slices.ContainsFunc(endsOf(link), isNode) {
			next[link.Get(near)] = append(next[link.Get(near)], link.Get(far))
		}
	}
	reached := slices.Clone(ids)
	for i := 0; i < len(reached); i++ {
		reached = append(reached, next[reached[i]]...)
		// No functoid is followed twice, so a circle ends.
		delete(next, reached[i])
	}
	return reached
}

// feed makes a link an input of the functoid at its end, if that is one.
func (m *Map) feed(end, linkID string) error {
	if isNode(end) {
		return nil
	}
	functoid, err := m.functoid(end)
	if err != nil {
		return err
	}
	return addInput(functoid, linkInput, linkID)
}

// inputsFedBy returns the inputs of functoids that name a link.
func (m *Map) inputsFedBy(link *xmledit.Element) []*xmledit.Element {
	inputs := descend(m.root, "Pages", "Page", "Functoids", "Functoid", "Input-Parameters", "Parameter")
	return slices.DeleteFunc(withAttribute(inputs, "Value", link.Get("LinkID")), isConstant)
}

// Relink moves the ends of a link. One that is empty stays. If the link still feeds the same functoid, it keeps its
// place among the inputs.
func (m *Map) Relink(id, from, to string) error {
	link, err := m.link(id)
	if err != nil {
		return err
	}
	oldFrom, oldTo := link.Get("LinkFrom"), link.Get("LinkTo")
	from, to = cmp.Or(from, oldFrom), cmp.Or(to, oldTo)
	if from == oldFrom && to == oldTo {
		return nil
	}
	// The link as it was has no part in the checks.
	link.Set("LinkTo", "")
	if err := m.checkEnds(pageOf(link), from, to); err != nil {
		return err
	}
	link.Set("LinkFrom", from)
	link.Set("LinkTo", to)
	if to == oldTo {
		return nil
	}
	for _, input := range m.inputsFedBy(link) {
		removeInput(input)
	}
	return m.feed(to, id)
}

// Interpose puts a functoid in the middle of a link. The link now starts at the functoid, and a new one feeds that.
func (m *Map) Interpose(linkID, functoidID string) error {
	link, err := m.link(linkID)
	if err != nil {
		return err
	}
	first, err := m.AddLink(slices.Index(m.pages(), pageOf(link)), link.Get("LinkFrom"), functoidID)
	if err != nil {
		return err
	}
	// What is copied from a source node goes with the link that reads it.
	if err := m.SetLinkProperty(first, CopyDirective, link.Get(string(CopyDirective))); err != nil {
		return err
	}
	link.Unset(string(CopyDirective))
	return m.Relink(linkID, functoidID, "")
}

// RemoveLink removes a link, and the input that it was. It does nothing if the link has gone already.
func (m *Map) RemoveLink(id string) {
	if link, err := m.link(id); err == nil {
		m.removeLink(link)
	}
}

func (m *Map) removeLink(link *xmledit.Element) {
	for _, input := range m.inputsFedBy(link) {
		removeInput(input)
	}
	remove(link)
}

// Property is an attribute of a link or a functoid that is left out while it is empty.
type Property string

// The properties. Only links have the directives, and only functoids Comments.
const (
	Label    Property = "Label"
	Comments Property = "Comments"
	// CopyDirective is CopyName or CopyMixed, and LevelDirective is TopDown or BottomUp.
	CopyDirective  Property = "Compiler-Copy-Directive"
	LevelDirective Property = "Compiler-Directive"
)

// SetLinkProperty sets a property of a link.
func (m *Map) SetLinkProperty(id string, property Property, value string) error {
	link, err := m.link(id)
	if err != nil {
		return err
	}
	return setOptional(link, string(property), value)
}
