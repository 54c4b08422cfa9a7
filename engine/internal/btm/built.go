package btm

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A built map is a .btm.cs, which holds the XSLT that BizTalk generated from a .btm.

// readBuilt returns a .btm.cs and the root of its stylesheet.
func readBuilt(file string, o Options) (*btmcs.File, xmldoc.Node, error) {
	data, err := o.Files.Read(file)
	if err != nil {
		return nil, xmldoc.Node{}, err
	}
	built, err := btmcs.Parse(file, data)
	if err != nil {
		return nil, xmldoc.Node{}, err
	}
	parsed, _, err := xmldoc.Parse(file, built.XSLT)
	if err != nil {
		problem := diag.From(err)[0]
		built.Relocate(problem)
		return nil, xmldoc.Node{}, problem
	}
	return built, parsed.FirstElement(), nil
}

// takeBuilt makes a program of a .btm.cs.
func (p *program) takeBuilt(file string, portable bool) error {
	o := p.linker.options
	built, root, err := readBuilt(file, o)
	if err != nil {
		return err
	}
	p.path = file
	p.text = built.XSLT
	p.relocate = built.Relocate
	p.linker.classes = built.Classes
	p.MultiPartIn = len(built.Sources) > 1
	p.MultiPartOut = len(built.Targets) > 1
	p.Sources = rootsOfTypes(built.Sources, file, string(built.XSLT), o)
	p.Targets = rootsOfTypes(built.Targets, file, string(built.XSLT), o)
	if portable {
		p.text = append(xmldoc.AppendWith(nil, root.Document(), xmldoc.WriteOptions{Declaration: true, Encoding: "UTF-8"}), '\n')
	}
	return nil
}

// rootsOfTypes returns the root element that each type name stands for. If one is not found, or is not what the
// stylesheet was generated for, it returns none, and the map runs as any stylesheet does that names no schema.
func rootsOfTypes(typeNames []string, file, stylesheet string, o Options) (roots []*schema.Element) {
	isNamed := func(root *schema.Element) bool {
		return strings.Contains(stylesheet, root.Name.Local) && strings.Contains(stylesheet, escape(root.Name.Space))
	}
	for _, typeName := range typeNames {
		schemaFile, rootName, err := o.Files.LocateSchema(file, typeName, "")
		if err != nil {
			return nil
		}
		loaded, err := o.Schemas.Load(schemaFile)
		if err != nil {
			return nil
		}
		candidates := slices.DeleteFunc(slices.Clone(loaded.Roots), func(root *schema.Element) bool {
			return !isNamed(root) || rootName != "" && root.Name.Local != rootName
		})
		if len(candidates) != 1 {
			return nil
		}
		roots = append(roots, candidates[0])
	}
	return roots
}
