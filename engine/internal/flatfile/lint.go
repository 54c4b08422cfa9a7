package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Lint warns of layouts that compile but are likely to misread files. The header and the trailer may be nil.
func Lint(header, body, trailer *Layout) diag.List {
	var found diag.List
	add := func(n *node, d *diag.Diagnostic) {
		d.Location = n.location
		if !slices.ContainsFunc(found, func(other *diag.Diagnostic) bool { return other.Error() == d.Error() }) {
			found = append(found, d)
		}
	}
	for _, l := range [...]*Layout{header, body, trailer} {
		if l != nil {
			for _, n := range l.nodes {
				n.lint(add)
			}
		}
	}
	if header != nil && header.root.bounded && header.root.delimiter != "" {
		add(header.root, diag.Warnf("lint-child-order", "the header's root %s is not postfix, so BizTalk cannot tell where it ends", header.root.name.Local).
			Hintf(`set child_order="postfix"`))
	}
	if trailer == nil || body == nil {
		return found
	}
	if body.root.bounded && body.root.delimiter != "" {
		add(body.root, diag.Warnf("lint-child-order", "the root %s is not postfix, so BizTalk cannot tell where the trailer starts", body.root.name.Local).
			Hintf(`set child_order="postfix"`))
	}
	for _, n := range slices.Concat(body.root.firsts, body.tails) {
		if n.tag == "" {
			add(n, diag.Warnf("lint-untagged-before-trailer", "%s has no tag, so in BizTalk it swallows a trailer that fits it", n.label()).Hintf("give it a tag_name"))
		}
	}
	return found
}

func (n *node) lint(add func(*node, *diag.Diagnostic)) {
	if n.kind == fieldNode {
		if n.numeric && n.pad == "0" && !n.right {
			add(n, offer(diag.Warnf("lint-zero-padding", "%s is padded with zeros at its end, so 1200 is read as 12", n.label()).
				Hintf(`set justification="right"`), n.info, "justification", "right"))
		}
		return
	}
	if n.kind == recordNode && !n.positional && n.delimiter == "" && len(n.children) > 1 && n.children[0].kind == fieldNode {
		add(n, diag.Warnf("lint-no-delimiter", "%s has several children but no delimiter, so its first field takes everything", n.label()).
			Hintf("give it a child_delimiter and its type, or make it positional"))
	}
	for i, child := range n.children {
		// A child whose count is open competes with each later one, up to the first that is required.
		if child.max == child.min && n.kind != choiceNode {
			continue
		}
		for _, later := range n.children[i+1:] {
			lintShadows(child, later, add)
			if !later.skippable() && n.kind != choiceNode {
				break
			}
		}
	}
}

// lintShadows warns where an optional or repeating node may take the lines of a later one.
func lintShadows(earlier, later *node, add func(*node, *diag.Diagnostic)) {
	for _, first := range earlier.firsts {
		for _, second := range later.firsts {
			switch {
			case second.tag == "" || first.kind != recordNode:
			case first.tag == "" && first.isLine() && (first.fixedWidth < 0 || first.fixedWidth == second.fixedWidth):
				add(first, diag.Warnf("lint-shadowed-tag", "%s has no tag, so it may take the lines of %s", first.label(), second.label()).Hintf("give it a tag_name"))
			case first.shadows(second):
				add(first, diag.Warnf("lint-shadowed-tag", "the tag %s of %s also matches %s (%s), which comes later", quote(first.tag), first.label(), second.label(), quote(second.tag)).
					Hintf("make the first tag longer, or put the record with the longer tag first"))
			}
		}
	}
}

func (n *node) shadows(later *node) bool {
	rest, starts := strings.CutPrefix(later.tag, n.tag)
	return n.tag != "" && starts && n.tagOffset == later.tagOffset && (rest == "" || n.order != prefix || strings.HasPrefix(rest, n.delimiter))
}
