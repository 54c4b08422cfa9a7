package stages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/work"
)

// Promote adds a step that makes a property of a field, so that a filter or a group can name it.
type Promote struct {
	Property string `json:"property"`
	XPath    string `json:"xpath"`
	// Step is the index that the new step takes.
	Step int `json:"step"`
}

// Intent implements scene.Undoable.
func (a Promote) Intent() work.Intent { return work.Intent{Label: "promoting " + a.Property} }

// Do implements scene.Action.
func (a Promote) Do(s *scene.Scene) error {
	return s.Configure(func(c *config.Document) {
		last := config.Item("steps", c.Len("steps"))
		// A name may hold dots, which a path cannot.
		c.Set(last+".set.name", config.Scalar(a.XPath))
		c.Rename(last+".set.name", a.Property)
		c.Move(last, a.Step)
		s.View.Selection = selection.Counterpart(s, inspect.ReceiveID)
		// The step in view stays there, though its place is now one further on.
		if viewed := s.CurrentCard(); viewed.IsStep() && s.StepsUpTo(viewed.ID) > a.Step {
			s.View.Stage = stepID(s.StepsUpTo(viewed.ID))
		}
	})
}

// namesAndStrings finds the names in a filter, and its strings so that they can be passed over.
var namesAndStrings = regexp.MustCompile(`'[^']*'|"[^"]*"|[\pL_][\pL\pN_.-]*`)

// Promotions returns an action for each name in a stage's filter or key that is a field but not a property.
func Promotions(s *scene.Scene, id inspect.StageID) []Promote {
	stage := s.Graph.Find(id)
	if stage == nil {
		return nil
	}
	c, path := s.Outline, string(id)
	conditions := append(c.List(path+".group.by"), c.Get(path+".filter"), c.Get(path+".when"))
	var offers []Promote
	for _, name := range namesAndStrings.FindAllString(strings.Join(conditions, " "), -1) {
		offer, found := promotionOf(s, name, stage)
		if found && !slices.Contains(offers, offer) {
			offers = append(offers, offer)
		}
	}
	return offers
}

// promotionOf looks for a field that a message has once, from the stage before one back to the input. A merged group has each of
// its members' fields, so the field that it was grouped by is found before it; the group then keeps the property.
func promotionOf(s *scene.Scene, name string, stage *inspect.PlannedStage) (Promote, bool) {
	for _, before := range stage.Upstream() {
		m := s.MessageAt(s.FirstMessage(before.ID))
		if m == nil {
			continue
		}
		if slices.ContainsFunc(m.Properties, func(p inspect.Property) bool { return p.Name == name && p.Promoted }) {
			break
		}
		if m.Merged {
			continue
		}
		for i := range m.Nodes {
			n := &m.Nodes[i]
			if (n.Kind == inspect.Field || n.Kind == inspect.Attribute) && n.LocalName() == name && repeatingAround(m, i) < 0 {
				return Promote{Property: name, XPath: m.XPath(i), Step: s.StepsUpTo(before.ID)}, true
			}
		}
	}
	return Promote{}, false
}
