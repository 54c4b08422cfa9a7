package btm

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// attach ties links and constants to the nodes that they name.
func (d *document) attach(source, target side) {
	d.from, d.to = newElement(nil, source.root), newElement(nil, target.root)
	for _, l := range d.links {
		if l.fromShape == nil && l.stale == nil {
			// A stale source is reported only if something reads the link.
			l.source, l.stale = d.endOf(l, d.from, "LinkFrom", "source")
			if l.source != nil {
				l.source.markLinked()
			}
		}
		if l.toShape != nil {
			continue
		}
		end, stale := d.endOf(l, d.to, "LinkTo", "target")
		if stale != nil {
			d.report(stale)
			continue
		}
		l.target = end
		l.target.inputs = append(l.target.inputs, l)
		l.target.markLinked()
	}
	d.attachConstants()
}

// endOf returns the node at one end of a link, or why there is none.
func (d *document) endOf(l *link, root *node, attribute, side string) (*node, *diag.Diagnostic) {
	path := l.element.AttrText(attribute)
	end, stale := resolve(root, path, side)
	if stale == nil {
		return end, nil
	}
	d.place(l.element, stale).Notef("link", diag.Location{}, "ID %s, on page %q", l.id, d.pages[l.page])
	end = d.findMoved(root, path)
	if end == nil {
		return nil, stale
	}
	stale.Severity = diag.Warning
	stale.Restatef("%s, so the link follows it to %s", stale.Statement(), end)
	d.report(stale.Hintf("BizTalk follows it too; redraw the link to make sure"))
	return end, nil
}

func (d *document) attachConstants() {
	for _, element := range d.constants() {
		path, value := element.AttrText("Query"), element.AttrText("value")
		target, stale := resolve(d.to, path, "target")
		if stale != nil {
			target = d.findMoved(d.to, path)
		}
		if target == nil {
			// The list may also hold values for source nodes, which mean nothing when the map runs.
			if source, _ := resolve(d.from, path, "source"); source == nil {
				d.report(d.place(element, diag.Warnf("stale-link", "a constant is not written: %s", stale.Statement())))
			}
			continue
		}
		// The mapper keeps the entry when its value is cleared. An empty text is spelled <empty>.
		if value == "" {
			continue
		}
		if strings.EqualFold(value, "<empty>") {
			value = ""
		}
		target.constant = &value
		target.markLinked()
	}
}

func (d *document) constants() []xmldoc.Node {
	return descend(d.root, "TreeValues", "ConstantValues", "Value")
}
