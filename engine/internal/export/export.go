// Package export finishes a stylesheet so that .NET Framework's XslCompiledTransform runs it with nothing else.
//
// It is given XSLT, and the extension functions that this calls. Each call ends in one of four ways:
//
//   - A script of the stylesheet has the method. class.go mends that script wherever .NET is stricter than Debatch.
//   - It is a functoid, and gets its C# from package functoid.
//   - The user has a constant or a table for it, which standin.go writes as C#.
//   - It leads outside the map. It becomes a Need, which says how to supply it.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/workspace"
)

// Options vary an export.
type Options struct {
	// NoScripts leaves the functoids as extension functions, for a processor that cannot run C#.
	NoScripts bool
	// StandIns are written into the stylesheet as scripts, by their names.
	StandIns map[string]workspace.StandIn
}

// Draft is a stylesheet that may still call what only Debatch has.
type Draft struct {
	// Files and Path lead to the files that it includes.
	Files *artefact.Files
	Path  string
	// Text is in UTF-8.
	Text  []byte
	Calls []Call
	// ReadsAnyComma has the functoids read 6,90 as 690, rather than fail.
	ReadsAnyComma bool
	// Wrapper is the namespace of the element that holds the parts of a multi-part input, or "".
	Wrapper string
}

// Call is an extension function, as the stylesheet calls it.
type Call struct {
	Space, Local string
	Arity        int
	// Functoid is set if the function is one of BizTalk's own.
	Functoid *functoid.Functoid
	// StandIns are the names of the stand-ins that would serve, the most exact first.
	StandIns []string
	// Class and Assembly are set for a method of an external assembly, as far as the map tells them.
	Class, Assembly string
	Outcome         Outcome
}

// Outcome says what a function makes of a lookup that fails.
type Outcome uint8

// The last two are for a Database Lookup that has an Error Return.
const (
	ResultOrFailure Outcome = iota
	ResultOrEmpty
	FailureOrEmpty
)

// Need is something that the stylesheet cannot hold.
type Need struct {
	// What names it, and How is a sentence on supplying it.
	What, How string
}

// Stylesheet is a finished export.
type Stylesheet struct {
	XSLT  []byte
	Needs []Need
	// HasScripts is true if the processor must run msxsl:script.
	HasScripts bool
	// StandIns names those that were written into it.
	StandIns []string
}

// Finish returns the draft with the scripts that it lacks, under a comment that says how to run it.
func Finish(draft Draft, o Options) (*Stylesheet, error) {
	d, err := readDocument(draft)
	if err != nil {
		return nil, err
	}
	if d.isSimplified {
		// Such a stylesheet has no place for a script.
		o = Options{NoScripts: true}
	}
	s := &Stylesheet{Needs: d.files}
	var spaces []string
	for _, call := range draft.Calls {
		spaces = appendNew(spaces, call.Space)
	}
	for _, c := range d.classes {
		spaces = appendNew(spaces, c.space)
	}
	for _, space := range spaces {
		calls := slices.DeleteFunc(slices.Clone(draft.Calls), func(call Call) bool { return call.Space != space })
		c := d.classOf(space)
		s.Needs = appendNew(s.Needs, c.mend(calls)...)
		s.supply(c, slices.DeleteFunc(calls, c.defines), draft, o)
		s.HasScripts = s.HasScripts || !c.isEmpty()
	}
	s.XSLT = d.write(s.instructions(draft.Wrapper))
	return s, nil
}

// supply adds to a class the methods for some calls that it lacks, and records the rest as needs.
func (s *Stylesheet) supply(c *class, calls []Call, draft Draft, o Options) {
	// .NET looks for a function in the script of its namespace or in an extension object, never in both. So the
	// stand-ins of a namespace are written only if they serve all of its calls.
	isServed := !slices.ContainsFunc(calls, func(call Call) bool { return call.Functoid == nil && call.standIn(o) == "" })
	var uses []functoid.Use
	for _, call := range calls {
		switch name := call.standIn(o); {
		case call.Functoid != nil && !o.NoScripts:
			uses = append(uses, functoid.Use{Functoid: call.Functoid, Arity: call.Arity})
		case call.Functoid == nil && isServed:
			c.added = append(c.added, standInMethod(call, name, o.StandIns[name]))
			s.StandIns = appendNew(s.StandIns, name)
		default:
			s.Needs = appendNew(s.Needs, call.need())
		}
	}
	if uses != nil {
		c.added = append(c.added, functoid.CSharp(uses, functoid.ScriptOptions{ReadsAnyComma: draft.ReadsAnyComma, Beside: c.code()}))
	}
}

// standIn returns the name under which the user has a stand-in for the call, or "".
func (c Call) standIn(o Options) string {
	for _, name := range c.StandIns {
		if _, found := o.StandIns[name]; found {
			return name
		}
	}
	return ""
}

func (c Call) need() Need {
	function := "{" + c.Space + "}" + c.Local
	add := func(object string) string {
		return fmt.Sprintf("XsltArgumentList.AddExtensionObject(%s, %s)", quote(c.Space), object)
	}
	method := fmt.Sprintf("a public method %s(%s)", c.Local, strings.Join(slices.Repeat([]string{"string"}, c.Arity), ", "))
	if c.Functoid != nil {
		return Need{function + ", the " + c.Functoid.Name + " functoid", "Call " + add("x") + ", where x has " + method + "."}
	}
	what := function + ", for " + c.StandIns[0]
	if c.Class != "" {
		return Need{what, "Reference " + cmp.Or(c.Assembly, "its assembly") + ", and call " + add("new "+c.Class+"()") + "."}
	}
	gives := [...]string{ResultOrFailure: "the result", ResultOrEmpty: `the result, or "" if the lookup fails`, FailureOrEmpty: `why the lookup fails, or ""`}
	how := "Call " + add("x") + ", where x has " + method + " that returns " + gives[c.Outcome] + "."
	if strings.HasPrefix(c.StandIns[0], "Database Lookup") {
		how += " It is given the value sought, the connection string, the table, the column searched and the column wanted."
	}
	return Need{what, how}
}

// instructions returns the lines of the comment at the top. A stylesheet that any processor runs as it is has none.
func (s *Stylesheet) instructions(wrapper string) []string {
	var lines []string
	if s.HasScripts {
		lines = append(lines, "This stylesheet has scripts. On .NET Framework, load it with:",
			"  transform.Load(path, XsltSettings.TrustedXslt, new XmlUrlResolver());")
	}
	if wrapper != "" {
		lines = append(lines, "Its input is one document: a Root element in "+wrapper+",",
			"with each part inside an InputMessagePart_0, InputMessagePart_1 and so on, which are in no namespace.")
	}
	for _, name := range s.StandIns {
		lines = append(lines, "A stand-in takes the place of "+name+".")
	}
	for _, need := range s.Needs {
		lines = append(lines, "It needs "+need.What+".", "  "+need.How)
	}
	return lines
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
