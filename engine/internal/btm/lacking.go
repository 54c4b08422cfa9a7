package btm

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/trace"
)

// UnnamedClass starts the name of the stand-in for an external method, in a stylesheet that does not say its class.
const UnnamedClass = "ScriptNS"

// Lack is something for which a map needs a stand-in.
type Lack struct {
	Name string
	// IsExternal says that it is an assembly or a database, and so no part of what the map itself says.
	IsExternal bool
}

// Lacking returns what keeps a map from loading for want of stand-ins.
func Lacking(path string, o Options) []Lack {
	p, err := prepare(path, o, false)
	if err != nil {
		return nil
	}
	_, _ = p.linker.compile(p.path, p.text, p.relocate) // The linker notes each refusal.
	return p.linker.lacks
}

// Text returns the stylesheet that Load would compile if the map were not watched.
func Text(path string, o Options) ([]byte, error) {
	o.Watch = trace.Off
	p, err := prepare(path, o, false)
	if err != nil {
		return nil, err
	}
	return p.text, nil
}

func (k *linker) noteLack(space, local string) {
	name := k.nameOf(space, local)
	isExternal := k.classOf(space) != "" || strings.HasPrefix(name, "Database Lookup") || strings.HasPrefix(space, schema.BizTalkNamespace+"/"+UnnamedClass)
	k.lacks = union(k.lacks, []Lack{{name, isExternal}})
}
