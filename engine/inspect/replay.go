package inspect

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// A run keeps no trace. When one is wanted, the stage's work is done again for that one message, with its maps compiled for
// tracing. The result is then held against what the run gave, so that nothing is said of a node that came about otherwise.

// The limits on what is replayed.
const (
	// maxReplayedBytes is for the stored form of the messages that go into a stage's replays, or come out of them.
	// A stage with maps counts each byte mapCost times.
	maxReplayedBytes = 4 << 20
	mapCost          = 16
	// maxFolded is for the members of a group that maps fold, and maxWarmUp for the messages before one whose map has static fields.
	maxFolded = 100
	maxWarmUp = 500
)

// derivation is how one message was made from those of the stage before: a row of legs, each of which makes new nodes.
type derivation struct {
	// parents holds the messages that went in, by their rows.
	parents map[int]*Message
	result  *Message
	legs    []leg
	// note says why the way is not known or, if isWhole, what to keep in mind.
	note    string
	isWhole bool
	// kept is what keptAs has worked out.
	kept map[xmldoc.Node]xmldoc.Node
}

// leg is a copy, or one run of a map.
type leg struct {
	// originals holds what each node is a copy of.
	originals map[xmldoc.Node]xmldoc.Node
	file      string
	trace     *trace.Trace
	// output is the map's result, and no node if it failed.
	output xmldoc.Node
	// absences is nil until they are first asked for.
	absences []Absence
}

// replayer builds a derivation.
type replayer struct {
	*derivation
	stage *Stage
	row   int
	// inputs are the parents' documents, in order.
	inputs []xmldoc.Node
	// isExact is set once a map has static fields. Any difference from the run may then mean another way through the map.
	isExact bool
}

// derive returns the derivation of a row. The latest few are kept.
func (s *Stage) derive(row int) *derivation {
	if d := s.derivations[row]; d != nil {
		return d
	}
	r := &replayer{derivation: &derivation{parents: map[int]*Message{}}, stage: s, row: row}
	err := r.replay()
	r.isWhole = err == nil
	if err != nil {
		r.note = err.Error()
	}
	s.derived += min(s.costOf(row), maxReplayedBytes)
	if s.derivations == nil || s.derived > 2*maxReplayedBytes {
		s.derivations = map[int]*derivation{}
		s.derived = 0
	}
	s.derivations[row] = r.derivation
	return r.derivation
}

func (e extent) size() int { return int(e.end - e.start) }

// costOf returns what a row's replay counts against maxReplayedBytes.
func (s *Stage) costOf(row int) int {
	size, parents := 0, s.parents(row)
	if group := s.Row(row).Group; s.run.index != nil && group != nil && (group.IsCutShort || len(parents) > maxFollowed) {
		return maxReplayedBytes + 1
	}
	for _, parent := range parents {
		size += s.before().record(parent).document.size()
	}
	size = max(size, s.record(row).document.size())
	if s.mayMap(row) {
		return size * mapCost
	}
	return size
}

func (r *replayer) replay() error {
	s, record := r.stage, r.stage.record(r.row)
	if s.costOf(r.row) > maxReplayedBytes {
		return trace.ErrTooLarge
	}
	r.result = s.Message(r.row)
	for _, parent := range s.parents(r.row) {
		r.parents[parent] = s.before().Message(parent)
		r.inputs = append(r.inputs, r.parents[parent].document)
	}
	if len(r.inputs) == 0 {
		return nil
	}
	err := r.replayStage()
	// A message that fails in a stage may be shown as it came in.
	if record.failed && len(r.inputs) == 1 && compare(r.inputs[0], r.result.document) == identical {
		r.copies(r.inputs[0], r.result.document)
		if errors.Is(err, errOtherResult) {
			return nil
		}
	}
	return err
}

func (r *replayer) replayStage() (err error) {
	s := r.stage
	if s.before().Kind() == ReceiveKind {
		for i, input := range r.inputs {
			if r.inputs[i], err = r.applyPortMap(s.before(), input); err != nil {
				return err
			}
		}
	}
	switch kind := s.Kind(); {
	case kind == PortKind:
		return r.replayPort()
	case kind == SetKind, s.record(r.row).isSkipped:
		return r.passed(r.inputs[0], r.result.document)
	case kind == MapKind:
		return r.replayMap()
	case kind == SplitKind:
		return r.replaySplit()
	case kind == GroupKind:
		return r.replayGroup()
	}
	return errors.New("a step that is written in Go cannot be traced")
}

// ReplayedMaps returns the maps that lie between the messages of the stage before one and its own. A receive port
// shows its messages as they were read, so its maps count for the stages that follow it.
func ReplayedMaps(s *PlannedStage) []string {
	switch {
	case s.From == nil:
		return nil
	case s.From.Kind == ReceiveKind:
		return slices.Concat(s.From.Maps, s.Maps)
	}
	return s.Maps
}

// mayMap reports whether a map may lie between a row and what it was made from.
func (s *Stage) mayMap(row int) bool {
	if s.record(row).isSkipped {
		return len(ReplayedMaps(s.plan)) > len(s.plan.Maps)
	}
	return len(ReplayedMaps(s.plan)) > 0
}

// passesOn reports whether a row is the message of the stage before, but for what a port may write into it.
func (s *Stage) passesOn(row int) bool {
	return !s.mayMap(row) && (s.record(row).isSkipped || s.Kind() == PortKind || s.Kind() == SetKind)
}

// applyPortMap applies the one of a port's maps that has a document's type as its source. With none, the document passes.
func (r *replayer) applyPortMap(port *Stage, document xmldoc.Node) (xmldoc.Node, error) {
	for _, file := range port.plan.Maps {
		m, err := r.stage.run.pipeline.traced(file)
		if err != nil {
			return document, err
		}
		if root := document.FirstElement(); !root.Valid() || root.Name().ID != m.Sources[0].Name.ID {
			continue
		}
		if m.Stylesheet.KeepsState() && r.stage.Row(r.row).Seq > 1 {
			return document, errors.New("a port's map with static fields is traced only for the first message")
		}
		return r.apply(m, m.Stylesheet.NewRunner(), document)
	}
	return document, nil
}

// replayPort leaves out of the copy each empty field that the port has filled from a property.
func (r *replayer) replayPort() error {
	mapped, err := r.applyPortMap(r.stage, r.inputs[0])
	if err != nil {
		return err
	}
	if len(r.legs) > 0 && compare(mapped, r.result.document) == unlike {
		return errOtherResult
	}
	originals := map[xmldoc.Node]xmldoc.Node{}
	pair(mapped, r.result.document, func(a, b xmldoc.Node) bool { return a.Text() != "" || hasSameText(a, b) }, originals)
	r.legs = append(r.legs, leg{originals: originals})
	return nil
}

// passed ends the replay of a step that leaves a body alone, though the receive port may have mapped it.
func (r *replayer) passed(input, kept xmldoc.Node) error {
	if len(r.legs) > 0 {
		return r.gave(input, kept)
	}
	r.copies(input, kept)
	return nil
}

var errOtherResult = errors.New("the map gives another result when it runs again, so this one cannot be traced")

// copies adds a leg in which one node, and all inside it, is a copy of another.
func (r *replayer) copies(original, duplicate xmldoc.Node) {
	originals := map[xmldoc.Node]xmldoc.Node{}
	pair(original, duplicate, hasSameText, originals)
	r.legs = append(r.legs, leg{originals: originals})
}

// gave ends a replay of maps. Values may differ from the run's, where they come from the clock or are GUIDs.
func (r *replayer) gave(replayed, kept xmldoc.Node) error {
	switch likeness := compare(replayed, kept); {
	case likeness == unlike, likeness == sameShape && r.isExact:
		return errOtherResult
	case likeness == sameShape:
		r.note = "values that come from the clock or are GUIDs are those of a second run"
	}
	originals := map[xmldoc.Node]xmldoc.Node{}
	pair(replayed, kept, always, originals)
	r.legs = append(r.legs, leg{originals: originals})
	return nil
}

func (r *replayer) replaySplit() error {
	selector, err := r.stage.run.pipeline.replayedXPath(r.stage.plan.Step.Split.XPath)
	if err != nil {
		return err
	}
	selected, _ := selector.Select(&r.stage.run.xpaths, r.inputs[0], nil) // a failure selects nothing
	if rank := int(r.stage.record(r.row).rank); rank < len(selected) {
		r.copies(selected[rank], r.result.document.FirstElement())
	}
	return nil
}

func (r *replayer) replayMap() error {
	m, err := r.stage.run.pipeline.traced(r.stage.plan.Step.Map)
	if err != nil {
		return err
	}
	input, runner := r.inputs[0], m.Stylesheet.NewRunner()
	if r.stage.record(r.row).isGathered {
		input = r.join(rootsOf(r.inputs))
	} else if m.Stylesheet.KeepsState() {
		if err := r.warmUp(runner); err != nil {
			return err
		}
	}
	output, err := r.apply(m, runner, input)
	if err != nil {
		return err
	}
	if !m.MultiPartOut || !output.FirstElement().Valid() {
		return r.gave(output, r.result.document)
	}
	var bodies []xmldoc.Node
	for wrapper := range output.FirstElement().Elements() {
		bodies = slices.AppendSeq(bodies, wrapper.Elements())
	}
	if rank := int(r.stage.record(r.row).rank); rank < len(bodies) {
		return r.gave(bodies[rank], r.result.document.FirstElement())
	}
	return nil
}

// warmUp maps the stage's earlier messages, which gives static fields the values that they had.
func (r *replayer) warmUp(runner *xslt.Runner) error {
	s := r.stage
	if r.row > maxWarmUp {
		return fmt.Errorf("a map with static fields is traced only for its first %d messages", maxWarmUp)
	}
	for row := range r.row - int(s.record(r.row).rank) {
		if earlier := s.record(row); earlier.rank == 0 && earlier.from >= 0 && !earlier.isSkipped {
			// A message that fails now failed then too.
			_, _, _ = runner.Run(r.env(), r.arriving(int(earlier.from)), new(xmldoc.Tree))
		}
	}
	return nil
}

// arriving returns a row of the stage before as it reached this one, and adds no leg.
func (r *replayer) arriving(parent int) xmldoc.Node {
	before := r.stage.before()
	document := before.Message(parent).document
	if before.Kind() != ReceiveKind {
		return document
	}
	aside := &replayer{derivation: &derivation{}, stage: r.stage, row: r.row}
	if mapped, err := aside.applyPortMap(before, document); err == nil {
		return mapped
	}
	return document
}

func (r *replayer) env() *dotnet.Env {
	var count byte
	return &dotnet.Env{Now: r.stage.run.pipeline.loader().Now, NewGUID: func() [16]byte {
		count++
		return [16]byte{6: 0x40, 8: 0x80, 15: count}
	}}
}

// apply adds a leg that runs a map.
func (r *replayer) apply(m *tracedMap, runner *xslt.Runner, input xmldoc.Node) (xmldoc.Node, error) {
	r.isExact = r.isExact || m.Stylesheet.KeepsState()
	output, _, err := runner.Run(r.env(), input, new(xmldoc.Tree))
	if errors.Is(err, trace.ErrTooLarge) {
		return output, err
	}
	r.legs = append(r.legs, leg{file: m.file, trace: runner.Trace(), output: output})
	if err != nil {
		return output, errors.New("the map failed: " + diag.From(err)[0].Message)
	}
	return output, nil
}

func rootsOf(documents []xmldoc.Node) []xmldoc.Node {
	roots := make([]xmldoc.Node, len(documents))
	for i, document := range documents {
		roots[i] = document.FirstElement()
	}
	return roots
}

// join adds the legs that make one multi-part message.
func (r *replayer) join(parts []xmldoc.Node) xmldoc.Node {
	joined := step.JoinParts(new(xmldoc.Tree), parts)
	wrapper := joined.FirstElement().FirstElement()
	for _, part := range parts {
		r.copies(part, wrapper.FirstElement())
		wrapper = wrapper.NextElement()
	}
	return joined
}

func (r *replayer) replayGroup() error {
	rule, roots, root := r.stage.plan.Step.Group, rootsOf(r.inputs), r.result.document.FirstElement()
	switch {
	case !root.Valid() || !r.stage.record(r.row).isGathered:
	case rule.Separate:
		r.copies(r.inputs[0], r.result.document)
	case rule.Next != "":
		return r.replayFold(roots)
	case rule.Envelope != nil:
		r.copiesInOrder(roots, findRun(root, roots))
	default:
		r.replayMerge(roots, root)
	}
	return nil
}

// replayMerge pairs the children of each member with the next children of the group's root. That root and its attributes
// are the first member's.
func (r *replayer) replayMerge(members []xmldoc.Node, root xmldoc.Node) {
	var children []xmldoc.Node
	for _, member := range members {
		children = slices.AppendSeq(children, member.Elements())
	}
	originals := r.copiesInOrder(children, root.FirstElement())
	originals[root] = members[0]
	pairAttributes(members[0], root, hasSameText, originals)
}

// copiesInOrder adds one leg in which an element and those after it are copies of some others.
func (r *replayer) copiesInOrder(elements []xmldoc.Node, duplicate xmldoc.Node) map[xmldoc.Node]xmldoc.Node {
	originals := map[xmldoc.Node]xmldoc.Node{}
	for _, element := range elements {
		if !duplicate.Valid() {
			break
		}
		pair(element, duplicate, hasSameText, originals)
		duplicate = duplicate.NextElement()
	}
	r.legs = append(r.legs, leg{originals: originals})
	return originals
}

// findRun returns the first element inside an envelope from which on its siblings are the same as some messages, or no node.
func findRun(envelope xmldoc.Node, messages []xmldoc.Node) xmldoc.Node {
	for first := range envelope.Elements() {
		next, count := first, 0
		for ; count < len(messages) && next.Valid() && compare(messages[count], next) == identical; count++ {
			next = next.NextElement()
		}
		if count == len(messages) {
			return first
		}
		if found := findRun(first, messages); found.Valid() {
			return found
		}
	}
	return xmldoc.Node{}
}

func (r *replayer) replayFold(members []xmldoc.Node) error {
	rule, p := r.stage.plan.Step.Group, r.stage.run.pipeline
	if len(members) > maxFolded {
		return fmt.Errorf("a group that maps fold is traced only up to %d messages", maxFolded)
	}
	soFar := xmldoc.Clone(members[0])
	r.copies(members[0], soFar.FirstElement())
	if rule.First != "" {
		first, err := p.traced(rule.First)
		if err != nil {
			return err
		}
		if soFar, err = r.apply(first, first.Stylesheet.NewRunner(), soFar); err != nil {
			return err
		}
	}
	next, err := p.traced(rule.Next)
	if err != nil {
		return err
	}
	runner := next.Stylesheet.NewRunner()
	for _, member := range members[1:] {
		if !soFar.FirstElement().Valid() {
			return nil
		}
		joined := r.join(group.FoldParts(next.Sources, soFar.FirstElement(), member))
		if soFar, err = r.apply(next, runner, joined); err != nil {
			return err
		}
	}
	return r.gave(soFar, r.result.document)
}

// tracedMap is a map that is compiled for tracing.
type tracedMap struct {
	*btm.Map
	file string
}

func (p *Pipeline) loader() *load.Loader {
	if p.replayLoader == nil {
		p.replayLoader = p.plan.NewLoader()
	}
	return p.replayLoader
}

// replayedXPath compiles an expression of the configuration or of a promotion, when it is first asked for.
func (p *Pipeline) replayedXPath(text string) (*xpath.Expr, error) {
	if known := p.replayedXPaths[text]; known != nil {
		return known, nil
	}
	compiled, err := p.loader().XPath(text)
	if err != nil {
		return nil, err
	}
	if p.replayedXPaths == nil {
		p.replayedXPaths = map[string]*xpath.Expr{}
	}
	p.replayedXPaths[text] = compiled
	return compiled, nil
}

// traced compiles a map for tracing, when it is first asked for.
func (p *Pipeline) traced(name string) (*tracedMap, error) {
	l := p.loader()
	file := l.Path(name)
	if m := p.tracedMaps[file]; m != nil {
		return m, nil
	}
	options := load.MapOptions(l.Config, l.Options)
	options.Watch = trace.Tracing
	m, err := btm.Load(file, options)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be traced: %s", path.Base(file), diag.From(err)[0].Message)
	}
	if p.tracedMaps == nil {
		p.tracedMaps = map[string]*tracedMap{}
	}
	p.tracedMaps[file] = &tracedMap{m, file}
	return p.tracedMaps[file], nil
}
