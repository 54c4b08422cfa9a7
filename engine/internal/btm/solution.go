package btm

import (
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
)

// solution finds the methods of external assemblies among the .cs files of a map's solution. Those are not read until
// a map calls such a method that has no stand-in.
type solution struct {
	linker  *linker
	mapFile string
	program *csharp.Program
	// needs holds what a method that was found lacks, by the name of its stand-in.
	needs map[string][]csharp.Need
}

func (s *solution) sourceFiles() (files []csharp.File) {
	from := s.linker.options.Files
	for _, name := range from.ClassesAround(s.mapFile) {
		files = append(files, csharp.NewFile(name, from.Peek(name)))
	}
	return files
}

// method returns the code of an extension function, or nil.
func (s *solution) method(space, local string, arity int) (*csharp.Class, *csharp.Method) {
	k := s.linker
	class := k.classOf(space)
	if class == "" || k.options.Files == nil || k.options.WithoutHelpers {
		return nil, nil
	}
	if s.program == nil {
		s.program = csharp.NewHelpers(csharp.Options{
			Accept: k.options.Accept,
			Extern: func(name string) func([]string) (string, error) { return k.standIn(name) },
			Files:  s.sourceFiles,
			OnRead: func(file string) { _, _ = k.options.Files.Read(file) }, // so that it counts among the files used
		})
	}
	method := s.program.Helper(class, local, arity)
	if method == nil {
		return nil, nil
	}
	if needs := method.Needs(); needs != nil && !k.options.DefersHelperFaults {
		s.needs[k.nameOf(space, local)] = needs
		return nil, nil
	}
	return s.program.Class(), method
}

// explain adds, to the refusal of a method, why its source cannot run.
func (s *solution) explain(name string, refusal *diag.Diagnostic) *diag.Diagnostic {
	const most = 5
	needs := s.needs[name]
	for _, need := range needs[:min(len(needs), most)] {
		refusal.Notef("source", need.Fault.Location, "%s", need.Fault.Statement())
	}
	return refusal
}
