package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// MapRun is one message's way through one map.
type MapRun struct {
	// Values are in the order of the run. If the map failed, they end there.
	Values   []MapValue
	Absences []Absence
	// Note says why there is no trace, or what to keep in mind.
	Note string

	stage      *Stage
	row        int
	derivation *derivation
	leg        int
	// steps are those of Values.
	steps []*trace.Step
}

// MapValue is what one link or functoid of a .btm carried at one time.
type MapValue struct {
	// One of LinkID and FunctoidID is set.
	LinkID, FunctoidID string
	Value              string
	// HasValue is false if the link's source is absent, or it is of a kind that carries no value.
	HasValue bool
	Turns    []Turn
}

// Turn is one turn of a loop. A list of them has the outermost first.
type Turn struct {
	// Source is what the loop is on, such as Order/Line.
	Source         string
	Position, Size int
}

// Absence is something that a map would have written, but for a condition or an empty loop.
type Absence struct {
	// Target is a path of local names, such as Invoice/Line/@code. It ends in text() for text, and in * where a template or
	// a copy would have settled the name.
	Target string
	Reason string
	// LinkID and FunctoidID are those of the condition, where it has them.
	LinkID, FunctoidID string
	Turns              []Turn
	// Parent is the element that it is absent from. Its Row is -1 if that did not reach the stage's result.
	Parent Place
}

// Lighting is the links and functoids of one map that lie on a path, by their IDs.
type Lighting struct {
	Links, Functoids map[string]Role
	// Turns are those of the first value on the path that is inside the most loops.
	Turns []Turn
}

// MapRun returns the way through a map of the message at a place, which may be at any stage. If the message was mapped
// more than once, as the parts of a split are, path chooses among those runs and may be nil. It returns nil if there is none.
func (r *Run) MapRun(file string, at Place, path *Path) *MapRun {
	from := r.Stage(at.Stage)
	if from == nil || at.Row < 0 || at.Row >= from.Len() {
		return nil
	}
	// The stage of the place comes first, since several may apply one map.
	for _, s := range slices.Concat([]*Stage{from}, r.Stages) {
		if !slices.Contains(ReplayedMaps(s.plan), file) {
			continue
		}
		rows := slices.DeleteFunc(from.RowsAt(at.Row, s), func(row int) bool { return !s.mayMap(row) })
		if path != nil && len(path.Ties[s.ID()]) > 0 && slices.Contains(rows, path.Ties[s.ID()][0].Row) {
			return s.mapRun(file, path.Ties[s.ID()][0].Row, path)
		}
		if len(rows) > 0 {
			return s.mapRun(file, rows[0], path)
		}
	}
	return nil
}

// mapRun takes the first run of the map in which the path has a value, or else its first run. Only a fold has several.
func (s *Stage) mapRun(file string, row int, path *Path) *MapRun {
	d := s.derive(row)
	m := &MapRun{Note: d.note, stage: s, row: row, derivation: d}
	m.leg = slices.IndexFunc(d.legs, func(l leg) bool { return l.file == file && path.passes(l.trace) })
	if m.leg < 0 {
		m.leg = slices.IndexFunc(d.legs, func(l leg) bool { return l.file == file })
	}
	if m.leg < 0 {
		return m
	}
	steps := d.legs[m.leg].trace.Steps
	m.Values = make([]MapValue, 0, len(steps))
	for _, step := range steps {
		if p := step.Point; step.Action == trace.Computed && p != nil {
			m.Values = append(m.Values, MapValue{p.LinkID, p.FunctoidID, step.Value, step.HasValue, turnsOf(step)})
			m.steps = append(m.steps, step)
		}
	}
	m.Absences = s.absences(row, m.leg)
	return m
}

// passes reports whether a path, which may be nil, has a value in one run of a map.
func (p *Path) passes(t *trace.Trace) bool {
	return p != nil && slices.ContainsFunc(p.Passages, func(passage Passage) bool {
		return slices.ContainsFunc(t.Steps, func(step *trace.Step) bool { return passage.steps[step] == Gives })
	})
}

// turnsOf counts each row of a Table Looping grid as a turn. It leaves out the turns of template rules, which a .btm does not show.
func turnsOf(step *trace.Step) []Turn {
	var turns []Turn
	for around := step.Within; around != nil; around = around.Within {
		switch {
		case around.Action == trace.Turned && around.Point != nil:
			turns = append(turns, Turn{around.Point.Text, around.Position, around.Size})
		case around.Action == trace.WentInto:
			for _, way := range around.Inputs {
				if p := way.Point; p != nil && p.Row > 0 {
					turns = append(turns, Turn{"table " + p.FunctoidID + "/Row", p.Row, p.Rows})
				}
			}
		}
	}
	slices.Reverse(turns)
	return turns
}

// Absences returns what a map left out of the message at a place, or of the messages that later steps made this one of.
// If path is for a node, it returns only what is absent from that node.
func (r *Run) Absences(at Place, path *Path) []Absence {
	from := r.Stage(at.Stage)
	s := from
	for s != nil && len(ReplayedMaps(s.plan)) == 0 {
		s = s.before()
	}
	if s == nil || at.Row < 0 || at.Row >= from.Len() {
		return nil
	}
	ties := byRow(path.Ties[s.ID()])
	rows := slices.Sorted(maps.Keys(ties))
	if at.Node < 0 {
		rows = from.RowsAt(at.Row, s)
	}
	var found []Absence
	for _, row := range new(Path).affordable(s, rows) {
		isTied := map[int]bool{}
		for _, tie := range ties[row] {
			isTied[tie.Node] = true
		}
		for i, l := range s.derive(row).legs {
			if l.trace == nil {
				continue
			}
			found = append(found, slices.DeleteFunc(s.absences(row, i), func(a Absence) bool {
				return a.Parent.Row < 0 || at.Node >= 0 && !isTied[a.Parent.Node]
			})...)
		}
	}
	return found
}

// keptAs returns the node of the result that is a copy of one that a map wrote. What goes through a further map has none.
func (d *derivation) keptAs(written xmldoc.Node) (kept xmldoc.Node, isKept bool) {
	if d.kept == nil {
		d.kept = map[xmldoc.Node]xmldoc.Node{}
		for _, l := range slices.Backward(d.legs) {
			for duplicate, original := range l.originals {
				if duplicate.Tree() == d.result.document.Tree() {
					d.kept[original] = duplicate
				} else if last, isKept := d.kept[duplicate]; isKept {
					d.kept[original] = last
				}
			}
		}
	}
	kept, isKept = d.kept[written]
	return kept, isKept
}

// absences returns what one map left out of a message. The list is the caller's own.
func (s *Stage) absences(row, leg int) []Absence {
	d := s.derive(row)
	if d.legs[leg].absences == nil {
		d.legs[leg].absences = s.wordOmissions(row, d, d.legs[leg].trace.Omissions())
	}
	return slices.Clone(d.legs[leg].absences)
}

func (s *Stage) wordOmissions(row int, d *derivation, omissions []trace.Omission) []Absence {
	found := make([]Absence, 0, len(omissions))
	for _, omission := range omissions {
		cause := omission.Step.Within
		a := Absence{
			Target: strings.TrimPrefix(trace.PathOf(omission.Step.Node)+"/"+omission.Name, "/"), Reason: cause.Reason(),
			Turns: turnsOf(cause), Parent: Place{s.ID(), -1, -1},
		}
		if cause.Point != nil {
			a.LinkID = cause.Point.LinkID
			a.FunctoidID = cause.Point.FunctoidID
		}
		if parent, isKept := d.keptAs(omission.Step.Node); isKept {
			a.Parent = Place{s.ID(), row, d.result.indexOf(parent)}
		}
		found = append(found, a)
	}
	return found
}

// PlaceOf returns the source node of a value that a link reads, and for any other the first node that it goes into.
func (m *MapRun) PlaceOf(value int) Place {
	d, step := m.derivation, m.steps[value]
	found := parts{}
	var ties []Tie
	stage := m.stage
	if step.Point.SourcePath != "" {
		for _, source := range trace.SourcesAmong(trace.Causes([]*trace.Step{step})) {
			found.add(part{node: source.Node}, source.Role)
		}
		for _, l := range slices.Backward(d.legs[:m.leg]) {
			l.back(found)
		}
		ties = slices.DeleteFunc(tiesIn(d.parents, found), func(t Tie) bool { return t.Role != Gives })
		stage = stage.before()
	} else {
		t := d.legs[m.leg].trace
		for later, role := range t.EffectsOfStep(step) {
			if t.Makes(later) {
				found.add(part{node: later.Node}, role)
			}
		}
		for _, l := range d.legs[m.leg+1:] {
			l.forward(found)
		}
		ties = tiesIn(map[int]*Message{m.row: d.result}, found)
	}
	if len(ties) == 0 {
		return Place{stage.ID(), -1, -1}
	}
	first := slices.MinFunc(ties, func(a, b Tie) int { return cmp.Or(cmp.Compare(a.Role, b.Role), a.Row-b.Row, a.Node-b.Node) })
	return Place{stage.ID(), first.Row, first.Node}
}

// Lighting returns what the path passes in one map.
func (p *Path) Lighting(file string) Lighting {
	lit := Lighting{Links: map[string]Role{}, Functoids: map[string]Role{}}
	light := func(all map[string]Role, id string, role Role) {
		if known := all[id]; id != "" && (known == 0 || role < known) {
			all[id] = role
		}
	}
	byDepth := func(a, b []Turn) int {
		return cmp.Or(len(b)-len(a), slices.CompareFunc(a, b, func(x, y Turn) int { return x.Position - y.Position }))
	}
	for _, passage := range p.Passages {
		for step, role := range passage.steps {
			if passage.File != file || step.Point == nil {
				continue
			}
			// What a condition lets through is decided by it, but is no part of the way from the condition's own source.
			if !passage.IsUpstream && role == Decides && step.Action == trace.Computed {
				continue
			}
			light(lit.Links, step.Point.LinkID, role)
			light(lit.Functoids, step.Point.FunctoidID, role)
			if turns := turnsOf(step); role == Gives && byDepth(turns, lit.Turns) < 0 {
				lit.Turns = turns
			}
		}
	}
	return lit
}

// Functoids names those that a passage's value goes through, each once and in the order of the file.
func (p Passage) Functoids() []string {
	var points []*trace.Point
	for step, role := range p.steps {
		if role == Gives && step.Point != nil && step.Point.Kind == trace.Functoid && !slices.Contains(points, step.Point) {
			points = append(points, step.Point)
		}
	}
	slices.SortFunc(points, func(a, b *trace.Point) int { return a.Span.Start - b.Span.Start })
	names := make([]string, len(points))
	for i, point := range points {
		names[i] = point.Text
	}
	return names
}

// Conditions words the outcomes that let a passage's value through, in alphabetical order.
func (p Passage) Conditions() []string {
	reasons := map[string]bool{}
	for step := range p.steps {
		if step.Action == trace.Decided && step.Point != nil {
			reasons[step.Reason()] = true
		}
	}
	return slices.Sorted(maps.Keys(reasons))
}

// Lines returns the lines of XSLT that wrote a passage's value, in the map or in the files that it includes.
func (p Passage) Lines() []Location {
	const most = 50
	var points []*trace.Point
	for step, role := range p.steps {
		isWrite := step.Action == trace.WroteText || step.Action == trace.WroteNode
		if role == Gives && isWrite && step.Point != nil && !slices.Contains(points, step.Point) {
			points = append(points, step.Point)
		}
	}
	slices.SortFunc(points, func(a, b *trace.Point) int { return a.Span.Start - b.Span.Start })
	var lines []Location
	for _, point := range points[:min(len(points), most)] {
		lines = append(lines, point.Location())
	}
	return lines
}
