package step

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// set promotes the values of XPath expressions.
type set struct {
	stage       *stage.Stage
	assignments []assignment
}

type assignment struct {
	*property.Definition
	value *Value
	// mayBeAbsent says that selecting nothing is no error: a schema has such a node, or the user accepts it.
	mayBeAbsent bool
}

// CompileSet compiles the set of a stage.
func CompileSet(l *load.Loader, at *stage.Stage) (Action, error) {
	return compileSet(l, at, at.UpstreamRoots(), components.Setter{Key: at.Key("set"), Values: at.Step.Set})
}

// CompileSetters compiles what stands for the custom components of a port's pipeline. Its messages have one of some roots.
func CompileSetters(l *load.Loader, at *stage.Stage, btp *components.Pipeline, roots []*schema.Element) (Chain, error) {
	var chain Chain
	for _, setter := range btp.Setters {
		action, err := compileSet(l, at, roots, setter)
		if err != nil {
			return nil, err
		}
		chain = append(chain, action)
	}
	return chain, nil
}

func compileSet(l *load.Loader, at *stage.Stage, roots []*schema.Element, setter components.Setter) (Action, error) {
	s := &set{stage: at}
	for _, name := range slices.Sorted(maps.Keys(setter.Values)) {
		path, key := setter.Values[name], setter.Key+"."+name
		definition, err := l.Catalog.Written(name)
		if err != nil {
			return nil, l.Blame(err, key)
		}
		value, err := CompileValue(l, path, definition.Name)
		if err != nil {
			return nil, l.Blame(err, key)
		}
		fitsSchema := len(roots) > 0 && schema.FindMisfit(roots, "", path, l.Namespace) == nil
		mayBeAbsent := fitsSchema || l.Config.BizTalk || l.Accept.Has("nothing-selected", definition.Name)
		s.assignments = append(s.assignments, assignment{definition, value, mayBeAbsent})
	}
	return s, nil
}

func (s *set) Bind(l *lane.Lane, next lane.Handler) lane.Handler {
	return func(m *message.Lent) error {
		body := m.Document
		if m.Form == message.Bytes && !s.stage.IsStep() {
			m.Document = parsedIfXML(m)
		}
		for i := range s.assignments {
			if err := s.assignments[i].apply(l, m); err != nil {
				m.Document = body
				return l.Fail(s.stage, m, err)
			}
		}
		m.Document = body
		return next(m)
	}
}

// parsedIfXML lets a pipeline's component look into bytes that are passed through.
func parsedIfXML(m *message.Lent) xmldoc.Node {
	parsed, _, err := xmldoc.Parse("", m.AppendBody(nil))
	if err != nil {
		return m.Document
	}
	return parsed
}

// apply leaves a property as it was if its path selects nothing, as promotion does.
func (a *assignment) apply(l *lane.Lane, m *message.Lent) error {
	value, found, err := a.value.Evaluate(l, m)
	switch {
	case err != nil, !found && a.mayBeAbsent:
		return err
	case !found:
		return diag.Errorf("nothing-selected", "the path for %s selects nothing, and no schema here has such a node", a.Label()).
			Hintf("%s", a.value.Path.ExplainEmpty(m.Document)).Acceptable(a.Name)
	}
	if tooLong := property.CheckLength(a.Definition, value); tooLong != nil {
		return tooLong
	}
	definition := a.Definition
	if l.Run.HasSensitive && dependsOnSecret(a.value.Path.Expr, m, value) {
		definition = new(*definition)
		definition.Sensitive = true
	}
	m.Properties.Set(property.Property{Definition: definition, Value: l.HoldText(value), Origin: property.FromSet, Promoted: true})
	return nil
}

// dependsOnSecret reports whether an expression would give another value if the message's sensitive values were hidden.
func dependsOnSecret(expr *xpath.Expr, m *message.Lent, value string) bool {
	var replacements []string
	for _, p := range m.Properties {
		if p.Sensitive && p.Value != "" {
			replacements = append(replacements, p.Value, diag.Shape(p.Value))
		}
	}
	if len(replacements) == 0 {
		return false
	}
	hide := strings.NewReplacer(replacements...)
	hidden := new(xmldoc.Tree).CopyDocument(m.Document, func(node xmldoc.Node) (string, bool) {
		if node.FirstElement().Valid() {
			return "", false
		}
		return hide.Replace(node.Text()), true
	})
	without, err := expr.String(&xpath.Context{}, hidden)
	return err != nil || without != value
}
