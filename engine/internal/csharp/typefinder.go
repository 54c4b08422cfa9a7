package csharp

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

//go:embed framework.cs
var frameworkText string

// framework comes after the files of a tree, and so gives way to them.
var framework = File{"(built in) framework.cs", frameworkText}

// sourceTree finds the declarations of types in .cs files. A tree can have thousands of files, most of them generated,
// so it only skims them for the names that they declare, and parses a file when one of those is asked for.
type sourceTree struct {
	files []File
	// unread holds the indexes of the files that seem to declare a name, until that is first asked for.
	unread map[string][]int
	isRead map[int]bool
	// parts holds the declarations of each outermost type, by its full name and its number of type parameters.
	parts map[typeName][]*syntax.TypeDecl
	// extenders lists, by name, the classes that have such an extension method.
	extenders map[string][]string
}

// extensionsKey stands in unread for the files that have extension methods.
const extensionsKey = "(this "

func newSourceTree(files []File) *sourceTree {
	tree := &sourceTree{files: files, unread: map[string][]int{}, isRead: map[int]bool{}, parts: map[typeName][]*syntax.TypeDecl{}, extenders: map[string][]string{}}
	for i, file := range files {
		for _, name := range skimNames(file.Text) {
			tree.unread[name] = append(tree.unread[name], i)
		}
	}
	return tree
}

// skimNames returns the words that follow class and its kin. Some may come from comments, which does no harm.
func skimNames(text string) (names []string) {
	if strings.Contains(text, extensionsKey) {
		names = append(names, extensionsKey)
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n<>:{(@/", r) }
	for _, keyword := range [...]string{"class", "struct", "interface", "enum", "delegate"} {
		const farthest = 200
		for _, rest, found := strings.Cut(text, keyword); found; _, rest, found = strings.Cut(rest, keyword) {
			heading, _, _ := strings.Cut(rest[:min(len(rest), farthest)], "(")
			words := strings.FieldsFunc(heading, isSeparator)
			if keyword != "delegate" { // whose name comes after its result
				words = words[:min(len(words), 1)]
			}
			names = append(names, words...)
		}
	}
	return names
}

// readFilesFor parses the files that may declare a simple name.
func (c *compiler) readFilesFor(name string) {
	if c.tree == nil {
		var files []File
		if c.options.Files != nil {
			files = c.options.Files()
		}
		c.tree = newSourceTree(append(slices.Clip(files), framework))
	}
	tree := c.tree
	for _, i := range tree.unread[name] {
		if tree.isRead[i] {
			continue
		}
		tree.isRead[i] = true
		file := &diag.Source{Name: tree.files[i].Name, Text: tree.files[i].Text}
		if c.options.OnRead != nil && file.Name != framework.Name {
			c.options.OnRead(file.Name)
		}
		for _, d := range syntax.ParseUnit(file.Text, c.class.addSource(Source{Text: file.Text, Locate: file.Locate})) {
			tree.add(d)
		}
	}
	delete(tree.unread, name)
}

// add notes a declaration. Of two whole types with one name, the first counts.
func (tree *sourceTree) add(d *syntax.TypeDecl) {
	key := typeName{syntax.Join(d.Namespace.Name, d.Name.Name), len(d.TypeParams)}
	if earlier := tree.parts[key]; earlier != nil && (!d.Is("partial") || !earlier[0].Is("partial")) {
		return
	}
	tree.parts[key] = append(tree.parts[key], d)
	for _, m := range d.Members {
		if len(m.Params) > 0 && m.Params[0].IsThis {
			tree.extenders[m.Name.Name] = append(tree.extenders[m.Name.Name], key.name)
		}
	}
}

// context is where in the source tree the compiler is. It decides what names mean.
type context struct {
	owner     *typ // or nil
	namespace *syntax.Namespace
	typeArgs  map[string]*typ // of a generic method
}

// usings returns the namespaces whose types can be named alone: those around the code, then those that it imports.
func (c *compiler) usings() (names []string) {
	if c.namespace == nil {
		return c.options.Using
	}
	for name := c.namespace.Name; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		names = append(names, name)
	}
	for space := c.namespace; space != nil; space = space.Outer {
		names = append(names, space.Usings...)
	}
	return names
}

// aliasOf returns what a using directive has given a name to, or nil.
func (c *compiler) aliasOf(name string) syntax.Type {
	for space := c.namespace; space != nil; space = space.Outer {
		if aliased := space.Aliases[name]; aliased != nil {
			return aliased
		}
	}
	return nil
}

// withoutAlias spells out an alias at the start of a dotted name.
func (c *compiler) withoutAlias(path string) string {
	first, _, _ := strings.Cut(path, ".")
	if named, ok := c.aliasOf(first).(*syntax.NamedType); ok && named.Args == nil {
		return named.Name + path[len(first):]
	}
	return path
}

// declaredType returns the type from the source tree that a name means here, or nil.
func (c *compiler) declaredType(name string, args []*typ) *typ {
	if c.options.Files == nil {
		return nil
	}
	if t := c.typeArgs[name]; t != nil {
		return t
	}
	for owner := c.owner; owner != nil; owner = owner.declared.outer {
		if t := owner.declared.typeArgs[name]; t != nil {
			return t
		}
		if t := c.nestedType(owner, name, args); t != nil {
			return t
		}
	}
	simple := lastName(name)
	c.readFilesFor(simple)
	for _, space := range append(slices.Clip(c.usings()), "") {
		full := syntax.Join(space, name)
		if parts := c.tree.parts[typeName{full, len(args)}]; parts != nil {
			return c.typeFor(full, parts, nil, args)
		}
	}
	if simple == name {
		return nil
	}
	return c.nestedType(c.declaredType(strings.TrimSuffix(name, "."+simple), nil), simple, args)
}

// nestedType looks inside a type, which may be nil, and inside its bases.
func (c *compiler) nestedType(outer *typ, name string, args []*typ) *typ {
	for ; outer != nil && outer.declared != nil; outer = outer.base {
		var parts []*syntax.TypeDecl
		for _, part := range outer.declared.parts {
			for _, nested := range part.Nested {
				if nested.Name.Name == name && len(nested.TypeParams) == len(args) {
					parts = append(parts, nested)
				}
			}
		}
		if parts != nil {
			return c.typeFor(outer.full+"+"+name, parts, outer, args)
		}
	}
	return nil
}

// argumentsKey tells the applications of a generic apart.
func argumentsKey(args []*typ) string {
	if args == nil {
		return ""
	}
	var names []string
	for _, arg := range args {
		names = append(names, arg.full+strings.Repeat("?", ofBool(arg.kind == nullableKind).int()))
	}
	return "`" + strconv.Itoa(len(args)) + "[" + strings.Join(names, ",") + "]"
}
