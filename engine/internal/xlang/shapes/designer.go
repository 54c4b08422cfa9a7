package shapes

import (
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// drawn is what the designer's data says of one shape.
type drawn struct {
	id, kind, name string
	branches       []drawn
}

// readDesigner returns the shapes of a file by their OIDs. Data that cannot be read costs only the names.
func readDesigner(file *syntax.File) map[string]drawn {
	all := map[string]drawn{}
	document, err := xmldoc.ParseText(&xmldoc.Tree{}, file.Source.Text[file.Designer.Start:file.Designer.End])
	if err == nil {
		readElement(document.FirstElement(), all)
	}
	return all
}

func readElement(element xmldoc.Node, all map[string]drawn) drawn {
	shape := drawn{id: element.AttrText("OID"), kind: element.AttrText("Type")}
	for child := range element.Elements() {
		if child.Name().Local == "Property" {
			if child.AttrText("Name") == "Name" {
				shape.name = child.AttrText("Value")
			}
			continue
		}
		switch inner := readElement(child, all); inner.kind {
		case "DecisionBranch", "ListenBranch", "ParallelBranch":
			shape.branches = append(shape.branches, inner)
		}
	}
	if shape.id != "" {
		all[shape.id] = shape
	}
	return shape
}
