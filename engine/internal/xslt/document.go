package xslt

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// documents holds what document() has read, for all runners.
type documents struct {
	main    string
	modules map[string]*module
	parsed  artefact.Cache[xmldoc.Node]
}

// reference is a name given to document(), and the file to which it is relative.
type reference struct {
	base, name string
	// folder confines a name that was computed, and so may come from the message. It is empty for a literal.
	folder string
}

func (c *compiler) documentCall(e element, args []*xpath.Expr) (xpath.Expr, error) {
	stylesheet := reference{base: e.module.path}
	if name, isLiteral := args[0].Constant(); !isLiteral {
		stylesheet.folder = path.Dir(e.module.path)
	} else if len(args) == 1 {
		// Reading it now counts it among the stylesheet's files. A failure matters only if the call is reached.
		_, _, _ = c.openDocument(reference{base: e.module.path, name: name})
	}
	var err error
	if len(args) == 2 {
		err = args[1].NeedNodeSet()
	}
	return xpath.Expr{Type: xpath.NodeSet, Uses: xpath.UsesState, AsNodes: func(c *xpath.Context, n xmldoc.Node) []xmldoc.Node {
		r, wanted := runnerOf(c), stylesheet
		names := args[0].AsValue(c, n)
		if len(args) == 2 {
			wanted.base = r.baseOf(args[1].AsFirst(c, n))
		}
		if names.Type != xpath.NodeSet {
			wanted.name = names.AsString(c)
			return c.Single(r.documentAt(wanted))
		}
		mark := c.Mark()
		for _, name := range names.Nodes {
			wanted.name = c.Text(name)
			if len(args) == 1 {
				wanted.base = r.baseOf(name)
			}
			c.Push(r.documentAt(wanted))
		}
		return c.Sorted(mark)
	}}, err
}

// baseOf returns the file that a node was read from. A message has none, and counts as lying beside the stylesheet.
func (r *Runner) baseOf(n xmldoc.Node) string {
	return cmp.Or(r.paths[n.Tree()], r.sheet.documents.main)
}

func (r *Runner) documentAt(wanted reference) xmldoc.Node {
	r.Spend(4)
	if document, ok := r.opened[wanted]; ok {
		return document
	}
	r.Spend(2000)
	wanted.name = strings.Clone(wanted.name)
	document, name, err := r.sheet.openDocument(wanted)
	if err != nil {
		r.Fail(aboutInput(err))
	}
	r.paths[document.Tree()] = name
	return remember(r.opened, wanted, document)
}

func (s *Stylesheet) openDocument(wanted reference) (document xmldoc.Node, name string, err error) {
	name, err = s.locate(wanted)
	if err != nil {
		return document, name, err
	}
	document, err = s.documents.parsed.Get(name, func() (xmldoc.Node, error) {
		document, err := s.readDocument(name)
		if err == nil && s.spaces != nil {
			document = s.strip(document, new(xmldoc.Tree))
		}
		return document, err
	})
	return document, name, err
}

func (s *Stylesheet) readDocument(name string) (xmldoc.Node, error) {
	if m := s.documents.modules[name]; m != nil {
		return m.document, nil
	}
	data, err := s.options.Files.Read(name)
	if err != nil {
		return xmldoc.Node{}, err
	}
	document, _, err := xmldoc.Parse(name, data)
	return document, err
}

// locate checks a computed name before it looks for the file, so that even the error tells nothing of what lies outside.
func (s *Stylesheet) locate(wanted reference) (string, error) {
	written := strings.TrimSpace(wanted.name)
	if written == "" {
		return wanted.base, nil
	}
	allows := func(name string) bool {
		return wanted.folder == "" || isWithin(wanted.folder, name) || isWithin(path.Dir(s.documents.main), name)
	}
	unescaped, _ := url.PathUnescape(written) // if it is no escape, the name counts only as written
	for _, spelling := range [...]string{written, cmp.Or(unescaped, written)} {
		spelling = strings.ReplaceAll(spelling, `\`, "/")
		isElsewhere := path.IsAbs(spelling) || strings.Contains(spelling, ":")
		if wanted.folder != "" && isElsewhere || !allows(path.Join(path.Dir(wanted.base), spelling)) {
			return "", outsideFolder(written)
		}
	}
	name, err := s.options.Files.Locate(wanted.base, written)
	// Locate also looks beside the base, which a literal may have taken outside.
	if err == nil && !allows(name) || err != nil && !allows(path.Clean(wanted.base)) {
		return "", outsideFolder(written)
	}
	return name, err
}

func outsideFolder(name string) error {
	return diag.Errorf("map-document", "document() is given the computed name %.200q, which leads outside the stylesheet's folder", diag.Value(name)).
		Hintf("a name that may come from a message must stay in that folder, and no URL is opened; move the file there, or write its name as a literal")
}

// isWithin takes clean paths.
func isWithin(folder, name string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/")
	if folder == "." {
		rest = name
		ok = !path.IsAbs(name)
	}
	return ok && rest != ".." && !strings.HasPrefix(rest, "../")
}
