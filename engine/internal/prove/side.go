package prove

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// side is a map or a stylesheet that is being tried.
type side struct {
	*btm.Map
	path    string
	options btm.Options
	// modules holds the root of its stylesheet, and of each that this includes.
	modules []xmldoc.Node
	// dummies holds the names of what got a stand-in for want of one, and called those that the latest run called.
	dummies, called []string
	// supplied holds the names for which the user has a stand-in.
	supplied []string

	// readsClock and makesGUIDs say what any run so far has done.
	readsClock, makesGUIDs bool

	runner *xslt.Runner
	output xmldoc.Tree
	// points are the stylesheet's, less those in the C# of functoids. See withoutFunctoidCode.
	points []trace.Point
	// reached has 1 for each point that a run which counts has reached.
	reached []uint32
}

func (s *side) name() string { return path.Base(s.path) }

// loadSide loads a map. Each call to an assembly or a database that has no stand-in gets a dummy. So does code in the map
// that cannot run here, unless the map is to be compared: a change inside such code would go unseen.
func loadSide(file string, o btm.Options, isCompared bool) (*side, error) {
	s := &side{path: file, options: o}
	s.options.Watch = trace.Counting
	s.options.WithoutHelpers = true // a stylesheet may not say its classes, and both sides must call the same
	s.options.StandIn = func(name string) btm.StandIn { return s.standIn(name, o.StandIn) }
	var err error
	s.Map, err = btm.Load(file, s.options)
	if err != nil {
		for _, lack := range btm.Lacking(file, s.options) {
			if lack.IsExternal || !isCompared {
				s.dummies = append(s.dummies, lack.Name)
			}
		}
		s.Map, err = btm.Load(file, s.options)
	}
	if err != nil {
		return nil, err
	}
	text, err := btm.Text(file, s.options)
	if err != nil {
		return nil, err
	}
	s.readModules(file, text, map[string]bool{})
	s.runner = s.Stylesheet.NewRunner()
	s.points = withoutFunctoidCode(s.Stylesheet.Points())
	s.reached = make([]uint32, len(s.points))
	return s, nil
}

// readModules passes over what it cannot read. The stylesheet has compiled, and the modules only give clues.
func (s *side) readModules(file string, text []byte, isRead map[string]bool) {
	isRead[file] = true
	document, _, err := xmldoc.Parse(file, text)
	if err != nil {
		return
	}
	s.modules = append(s.modules, document.FirstElement())
	for child := range document.FirstElement().Elements() {
		if child.AttrText("href") == "" {
			continue
		}
		included, err := s.options.Files.Locate(file, child.AttrText("href"))
		if err == nil && !isRead[included] {
			text, _ := s.options.Files.Read(included)
			s.readModules(included, text, isRead)
		}
	}
}

func (s *side) standIn(name string, ofUser func(string) btm.StandIn) btm.StandIn {
	if slices.Contains(s.dummies, name) {
		return func(args []string) (string, error) {
			s.called = including(s.called, name)
			return dummyResult(name, args), nil
		}
	}
	if ofUser == nil || ofUser(name) == nil {
		return nil
	}
	s.supplied = including(s.supplied, name)
	return ofUser(name)
}

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// methodOf drops the class from the name of an external method, since a bare stylesheet does not know it.
func methodOf(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return name[strings.LastIndex(name, ".")+1:]
}

// dummyResult depends on the method and on every argument, so two sides agree only if they make the same call.
// It is a number, which serves most scripts as text does.
func dummyResult(name string, args []string) string {
	hash := fnv.New32a()
	_, _ = fmt.Fprintf(hash, "%q%q", methodOf(name), args) // A hash takes everything.
	const lowest = 1_000_000
	return fmt.Sprint(lowest + hash.Sum32()%(9*lowest))
}

// result is what one side gave for an input. Its document lasts until the side runs again.
type result struct {
	document xmldoc.Node
	failure  *diag.Diagnostic
	// isUnsure says that the failure is Debatch's own caution or limit, and so shows nothing about the map.
	isUnsure bool
	// ranAway says that the limit was the search's own.
	ranAway bool
}

var errRunaway = errors.New("the run took too long for a search, and was stopped")

// run applies the side to a document. Poll is called every few thousand steps, and stops the run with its error.
func (s *side) run(document xmldoc.Node, w world, poll func() error) result {
	if s.Stylesheet.KeepsState() {
		s.runner = s.Stylesheet.NewRunner()
	}
	env := w.env(s, poll)
	if w.followsItself {
		s.output.Reset()
		_, _, _ = s.runner.Run(env, document, &s.output) // It is run only for what it leaves in static fields.
	}
	s.output.Reset()
	s.called = s.called[:0]
	output, _, err := s.runner.Run(env, document, &s.output)
	if err == nil {
		return result{document: output}
	}
	failure := diag.From(err)[0]
	ranAway := errors.Is(err, errRunaway)
	return result{failure: failure, isUnsure: failure.Accept != "" || ranAway, ranAway: ranAway}
}

// isBlank reports whether a run wrote nothing, as a map does for a message of another type.
func (s *side) isBlank(r result) bool {
	if r.failure != nil || r.document.FirstElement().Valid() {
		return false
	}
	return s.Stylesheet.Output().Method == "xml" || r.document.Text() == ""
}

// credit counts the latest run towards the side's coverage.
func (s *side) credit() {
	for point, count := range s.runner.Counts() {
		s.reached[point] |= min(count, 1)
	}
}

func (s *side) coverage() *coverage.Map {
	return coverage.Of(s.path, s.points, s.reached)
}

func (s *side) isCovered() bool {
	for i, point := range s.points {
		if s.reached[i] == 0 && point.Counts() {
			return false
		}
	}
	return true
}
