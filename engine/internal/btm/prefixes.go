package btm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Inline XSLT uses the prefixes that BizTalk happened to choose for its stylesheet, and the map does not
// record them. The target's root is ns0 and the source's namespaces are s0, s1 and so on, but in an order
// that follows no visible rule. So prefixes are given out in the usual order, and then each one that a script
// uses is bound to the namespace that has the most of the names written after it.

const (
	xsltNamespace      = "http://www.w3.org/1999/XSL/Transform"
	microsoftNamespace = "urn:schemas-microsoft-com:xslt"
	csharpNamespace    = schema.BizTalkNamespace + "/userCSharp"
)

// prefixes are the namespace declarations of the stylesheet.
type prefixes struct {
	uris map[string]string
	// preferred is the prefix that generated names use for a namespace.
	preferred map[string]string
	// written holds the namespaces of the output. All others are excluded from it.
	written map[string]bool
	// rivals holds the namespaces that a script's prefix fits equally well, if there are several. It means the first.
	rivals map[string][]string
}

// vocabulary lists the namespaces of a schema tree, the root's first, with the local names in each.
type vocabulary struct {
	spaces []string
	// names is nil if no script has a prefix, as nothing then asks for them.
	names map[[2]string]bool
}

func vocabularyOf(s side, withNames bool) vocabulary {
	var v vocabulary
	if withNames {
		v.names = map[[2]string]bool{}
	}
	v.add(s.root.Name)
	// An imported namespace gets a prefix even if the tree has no name in it.
	imports := descend(s.declarations, "import")
	for declaration := range s.declarations.Declarations() {
		uri := declaration.Text()
		if slices.ContainsFunc(imports, func(n xmldoc.Node) bool { return n.AttrText("namespace") == uri }) {
			v.addSpace(uri)
		}
	}
	for t := range typesBelow(s.root.Type) {
		for _, attribute := range t.Attributes {
			v.add(attribute.Name)
		}
		for _, element := range elementsIn(t.Content) {
			v.add(element.Name)
		}
	}
	return v
}

func (v *vocabulary) add(name *xmldoc.Name) {
	if v.names != nil {
		v.names[[2]string{name.Space, name.Local}] = true
	}
	v.addSpace(name.Space)
}

func (v *vocabulary) addSpace(uri string) {
	if uri != "" && uri != xmldoc.XMLNamespace && !slices.Contains(v.spaces, uri) {
		v.spaces = append(v.spaces, uri)
	}
}

// choosePrefixes chooses the prefixes for two schemas. Used holds the local names that scripts write after each prefix.
func choosePrefixes(source, target side, used map[string][]string) *prefixes {
	from, to := vocabularyOf(source, len(used) > 0), vocabularyOf(target, len(used) > 0)
	usual := usualPrefixes(target, from, to)

	// The scripts' prefixes come first, since their text cannot change.
	candidates := map[string][]string{}
	for prefix, locals := range used {
		switch {
		case wellKnown(prefix) != "":
			candidates[prefix] = []string{wellKnown(prefix)}
		case isSourcePrefix(prefix):
			candidates[prefix] = likeliest(usual.uris[prefix], locals, from, to)
		default:
			candidates[prefix] = likeliest(usual.uris[prefix], locals, to, from)
		}
	}
	p := newPrefixes()
	p.settle(candidates, to.spaces)

	// The names that we generate keep their usual prefix, unless a script has taken it for another namespace.
	for _, uri := range to.spaces {
		p.written[uri] = true
		p.adopt(usual.preferred[uri], "ns", uri)
	}
	for _, uri := range from.spaces {
		p.adopt(usual.preferred[uri], "s", uri)
	}
	p.written[xmldoc.InstanceNamespace] = true
	return p
}

// usualPrefixes returns what BizTalk chooses most often. The target's imports keep the prefixes of its schema, and its
// other namespaces count from ns0. The source's count from s0, with the root's last.
func usualPrefixes(target side, from, to vocabulary) *prefixes {
	usual := newPrefixes()
	for declaration := range target.declarations.Declarations() {
		prefix, uri := declaration.Name().Local, declaration.Text()
		if prefix != "" && uri != target.root.Name.Space && slices.Contains(to.spaces, uri) && wellKnown(prefix) == "" {
			usual.bind(prefix, uri)
		}
	}
	for _, uri := range to.spaces {
		usual.numbered("ns", uri)
	}
	if len(from.spaces) > 0 {
		for _, uri := range slices.Concat(from.spaces[1:], from.spaces[:1]) {
			usual.numbered("s", uri)
		}
	}
	return usual
}

// settle gives each of the scripts' prefixes one of its candidate namespaces. BizTalk gives a namespace one prefix,
// so the prefixes with the fewest candidates go first, and the others choose among what is left.
func (p *prefixes) settle(candidates map[string][]string, targetSpaces []string) {
	fewestFirst := func(a, b string) int { return cmp.Or(len(candidates[a])-len(candidates[b]), strings.Compare(a, b)) }
	var taken []string
	for _, prefix := range slices.SortedFunc(maps.Keys(candidates), fewestFirst) {
		uris := candidates[prefix]
		if len(uris) == 0 {
			continue
		}
		if free := without(uris, taken); len(free) > 0 {
			uris = free
		}
		// The target's prefixes follow its schema, so only those of the source's own namespaces can be in doubt.
		if sourceOnly := without(uris, targetSpaces); isSourcePrefix(prefix) && len(sourceOnly) > 1 {
			uris = sourceOnly
			p.rivals[prefix] = uris
		}
		p.uris[prefix] = uris[0]
		taken = append(taken, uris[0])
	}
}

func without(uris, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(uris), func(uri string) bool { return slices.Contains(unwanted, uri) })
}

func isSourcePrefix(prefix string) bool { return strings.Trim(prefix, "0123456789") == "s" }

func newPrefixes() *prefixes {
	return &prefixes{
		uris:      map[string]string{},
		preferred: map[string]string{xmldoc.XMLNamespace: "xml"},
		written:   map[string]bool{},
		rivals:    map[string][]string{},
	}
}

// wellKnown returns the namespace that a prefix has in every stylesheet of BizTalk's, or "".
func wellKnown(prefix string) string {
	switch {
	case prefix == "xsl":
		return xsltNamespace
	case prefix == "msxsl":
		return microsoftNamespace
	case prefix == "xsi":
		return xmldoc.InstanceNamespace
	case strings.HasPrefix(prefix, "ScriptNS"), slices.Contains([]string{"var", "userCSharp", "userVB", "userJScript"}, prefix):
		return schema.BizTalkNamespace + "/" + prefix
	}
	return ""
}

// likeliest returns the namespaces that have the most of the local names, the usual one first.
func likeliest(usual string, locals []string, vocabularies ...vocabulary) (best []string) {
	score := func(uri string) (count int) {
		for _, local := range locals {
			if slices.ContainsFunc(vocabularies, func(v vocabulary) bool { return v.names[[2]string{uri, local}] }) {
				count++
			}
		}
		return count
	}
	most := 0
	if usual != "" {
		best, most = []string{usual}, score(usual)
	}
	for _, v := range vocabularies {
		for _, uri := range v.spaces {
			if count := score(uri); count > most {
				best, most = []string{uri}, count
			} else if count == most && count > 0 {
				best = union(best, []string{uri})
			}
		}
	}
	return best
}

func (p *prefixes) bind(prefix, uri string) string {
	p.uris[prefix] = uri
	p.preferred[uri] = prefix
	return prefix
}

// adopt returns a namespace's prefix. If it has none yet it takes the wanted one or, failing that, stem and a number.
func (p *prefixes) adopt(wanted, stem, uri string) string {
	if holder, taken := p.uris[wanted]; p.preferred[uri] == "" && (!taken || holder == uri) {
		return p.bind(wanted, uri)
	}
	return p.numbered(stem, uri)
}

// numbered returns a namespace's prefix. If it has none yet it takes the stem and the first number that is free.
func (p *prefixes) numbered(stem, uri string) string {
	for number := 0; p.preferred[uri] == ""; number++ {
		if prefix := stem + strconv.Itoa(number); p.uris[prefix] == "" || p.uris[prefix] == uri {
			p.bind(prefix, uri)
		}
	}
	return p.preferred[uri]
}

// known returns a name under one of the well-known prefixes, and declares that.
func (p *prefixes) known(prefix, local string) string {
	return p.adopt(prefix, prefix, wellKnown(prefix)) + ":" + local
}

func (p *prefixes) qualify(name *xmldoc.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return p.numbered("ns", name.Space) + ":" + name.Local
}

// declarations returns the attributes of xsl:stylesheet that declare and exclude the prefixes.
func (p *prefixes) declarations() string {
	var text strings.Builder
	var excluded []string
	for _, prefix := range slices.Sorted(maps.Keys(p.uris)) {
		if prefix == "xsl" {
			continue
		}
		text.WriteString("\n    xmlns:" + prefix + `="` + escape(p.uris[prefix]) + `"`)
		if !p.written[p.uris[prefix]] {
			excluded = append(excluded, prefix)
		}
	}
	if len(excluded) > 0 {
		text.WriteString("\n    " + `exclude-result-prefixes="` + strings.Join(excluded, " ") + `"`)
	}
	return text.String()
}

// collectPrefixed adds to used whatever in the text looks like prefix:name.
func collectPrefixed(used map[string][]string, text string) {
	isBreak := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":_-.", r)
	}
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "::", " "), isBreak) {
		prefix, local, found := strings.Cut(word, ":")
		if found && xmldoc.IsName(prefix) && !strings.HasPrefix(prefix, "xml") && !slices.Contains(used[prefix], local) {
			used[prefix] = append(used[prefix], local)
		}
	}
}
