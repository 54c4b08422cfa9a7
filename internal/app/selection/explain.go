package selection

import (
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// mostNamed is how many things one sentence of the explanation names.
const mostNamed = 6

// SelectSpot selects a node at any stage.
type SelectSpot struct {
	Stage inspect.StageID `json:"stage"`
	Row   int             `json:"row"`
	Node  int             `json:"node"`
}

// Do implements scene.Action.
func (a SelectSpot) Do(s *scene.Scene) error {
	at := scene.Spot(a)
	if m := s.MessageAt(at); m != nil && a.Node < len(m.Nodes) {
		Choose(s, at, scene.MessagesPane)
	}
	return nil
}

// Explanation says in words where the selected node came from, where it goes, and what a map left out of it.
// It is nil unless a map, a total or a property has to do with the selection.
func Explanation(s *scene.Scene) g.Node {
	at := s.Selection()
	m := s.MessageAt(at)
	if m == nil || !s.Run().Done {
		return nil
	}
	var lines g.Group
	if at.Node >= 0 && holdsValue(&m.Nodes[at.Node]) {
		lines = slices.Concat(origin(s), destination(s, at), atPorts(s))
	}
	if note := Path(s).Note; note != "" {
		lines = append(lines, line("Not traced", ui.UserText(note)))
	}
	lines = append(lines, absences(s, at)...)
	if len(lines) == 0 {
		return nil
	}
	// The pane may show another stage than the selection's, so the explanation says what it is about.
	subject := TitleOf(m.Row)
	if at.Node >= 0 {
		subject += " › " + PathOf(m, at.Node)
	}
	lines = slices.Insert(lines, 0, line("Selected", h.B(ui.UserText(subject)), ui.UserText(" at "+s.CardOf(at.Stage).Name)))
	return h.Dl(h.ID("trace"), h.Class("trace"), h.TabIndex("0"), h.Aria("label", "Trace of the selection"), lines)
}

func holdsValue(n *inspect.Node) bool {
	return n.Kind == inspect.Field || n.Kind == inspect.Attribute || n.Kind == inspect.Text
}

func line(term string, content ...g.Node) g.Node {
	return h.Div(h.Dt(g.Text(term)), h.Dd(content...))
}

func origin(s *scene.Scene) (lines g.Group) {
	p := Path(s)
	var through, conditions []string
	for _, passage := range p.Passages {
		if passage.IsUpstream {
			through = slices.Insert(through, 0, wayThrough(passage))
			conditions = append(conditions, passage.Conditions()...)
		}
	}
	through = append(through, p.Ways...)
	if len(through) == 0 {
		return nil
	}
	from := nodeButtons(s, inspect.ReceiveID, inspect.Gives)
	if from == nil && p.Note == "" {
		from = g.Text("no node of the input")
	}
	lines = g.Group{
		g.If(from != nil, line("Comes from", from)),
		line("Through", someOf(through)),
	}
	if kept := nodeButtons(s, inspect.ReceiveID, inspect.MayGive); kept != nil {
		lines = append(lines, line("Perhaps from", kept, g.Text(", which a script may have kept in a field")))
	}
	if deciding := nodeButtons(s, inspect.ReceiveID, inspect.Decides); deciding != nil {
		lines = append(lines, line("Decided by", deciding))
	}
	if len(conditions) > 0 {
		lines = append(lines, line("Given that", someOf(conditions)))
	}
	return lines
}

// wayThrough names a passage's map, with the functoids or the lines of XSLT on the way.
func wayThrough(passage inspect.Passage) string {
	parts := passage.Functoids()
	if len(parts) == 0 {
		for _, at := range passage.Lines() {
			if at.File == passage.File {
				parts = append(parts, fmt.Sprint("line ", at.Line))
			} else {
				parts = append(parts, fmt.Sprint(path.Base(at.File), ":", at.Line))
			}
		}
	}
	name := path.Base(passage.File)
	if len(parts) > 0 {
		name += " (" + strings.Join(parts, ", ") + ")"
	}
	return name
}

// destination names what the selection goes into at the last map after it.
func destination(s *scene.Scene, at scene.Spot) (lines g.Group) {
	var last *inspect.PlannedStage
	for _, planned := range s.Run().Graph() {
		isAfter := slices.ContainsFunc(planned.Upstream(), func(before *inspect.PlannedStage) bool { return before.ID == at.Stage })
		if isAfter && len(inspect.ReplayedMaps(planned)) > 0 && RelatedMessage(s, at, planned.ID).Row >= 0 {
			last = planned
		}
	}
	if last == nil || s.MessageAt(RelatedMessage(s, at, last.ID)).Failed {
		return nil
	}
	for _, kind := range []struct {
		term string
		role inspect.Role
	}{{"Goes into", inspect.Gives}, {"Perhaps into", inspect.MayGive}, {"Decides", inspect.Decides}} {
		if buttons := nodeButtons(s, last.ID, kind.role); buttons != nil {
			lines = append(lines, line(kind.term, buttons))
		}
	}
	if lines == nil && Path(s).Note == "" {
		return g.Group{line("Goes into", g.Text("no field that the maps write"))}
	}
	return lines
}

// atPorts names the totals that the selection counts towards, and the fields that take it from a property.
func atPorts(s *scene.Scene) (lines g.Group) {
	for _, stage := range s.Run().Stages {
		if buttons := tieButtons(s, stage.ID(), func(t inspect.Tie) bool { return t.IsByPort && t.Role == inspect.Gives }); buttons != nil {
			term := "Port fills"
			if stage.Kind() == inspect.GroupKind {
				term = "Group fills"
			}
			lines = append(lines, line(term, buttons, ui.UserText("at "+s.CardOf(stage.ID()).Name)))
		}
	}
	return lines
}

func nodeButtons(s *scene.Scene, stage inspect.StageID, role inspect.Role) g.Node {
	return tieButtons(s, stage, func(t inspect.Tie) bool { return t.Role == role && !t.IsByPort })
}

// tieButtons returns a button for each of the first of some ties at a stage, or nil if there are none.
func tieButtons(s *scene.Scene, stage inspect.StageID, isWanted func(inspect.Tie) bool) g.Node {
	ties := slices.DeleteFunc(slices.Clone(Path(s).Ties[stage]), func(t inspect.Tie) bool { return !isWanted(t) })
	if len(ties) == 0 {
		return nil
	}
	var buttons g.Group
	for _, tie := range ties[:min(len(ties), mostNamed)] {
		at := scene.Spot{Stage: stage, Row: tie.Row, Node: tie.Node}
		m := s.MessageAt(at)
		name, value := PathOf(m, tie.Node), m.Nodes[tie.Node].Value
		if tie.Text.End > 0 && tie.Text.End <= len(value) {
			value = value[tie.Text.Start:tie.Text.End]
		}
		buttons = append(buttons, ui.Button("node", ui.Does(SelectSpot(at)), h.Data("link", LinkOf(at)), h.Title(TitleOf(m.Row)),
			ui.UserText(name), g.If(value != "", g.Group{g.Text(" "), h.B(ui.UserText(ui.Shorten(value, 24)))})), g.Text(" "))
	}
	return append(buttons, more(len(ties)))
}

func more(all int) g.Node {
	return g.If(all > mostNamed, g.Text(" and "+ui.Count(all-mostNamed)+" more"))
}

// someOf lists the first texts, each once.
func someOf(texts []string) g.Node {
	var distinct []string
	for _, text := range texts {
		if !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return g.Group{ui.UserText(strings.Join(distinct[:min(len(distinct), mostNamed)], "; ")), more(len(distinct))}
}

func absences(s *scene.Scene, at scene.Spot) (lines g.Group) {
	f := follow(s)
	if !f.knowsAbsences {
		f.absences = s.Run().Absences(inspect.Place(at), Path(s))
		f.knowsAbsences = true
	}
	for _, a := range f.absences[:min(len(f.absences), mostNamed)] {
		turn := ""
		if len(a.Turns) > 0 {
			innermost := a.Turns[len(a.Turns)-1]
			turn = fmt.Sprintf(" for %s %d of %d", path.Base(innermost.Source), innermost.Position, innermost.Size)
		}
		lines = append(lines, line("Left out", h.B(ui.UserText(nameOfAbsent(a.Target))), ui.UserText(turn+", since "+a.Reason)))
	}
	if rest := len(f.absences) - mostNamed; rest > 0 {
		lines = append(lines, line("Left out", g.Text(ui.Count(rest)+" more; select a record to see its own")))
	}
	return lines
}

// nameOfAbsent words the path of something that is absent.
func nameOfAbsent(target string) string {
	parent, name := path.Split(target)
	parent = strings.TrimSuffix(parent, "/")
	switch {
	case name != "text()" && name != "*":
		return target
	case parent == "":
		return "some of the result"
	case name == "*":
		return "content of " + parent
	}
	return "text of " + parent
}
