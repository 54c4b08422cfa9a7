package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// setStep promotes the values of XPath expressions.
type setStep []assignment

type assignment struct {
	*property.Definition
	value *singleValue
	// mayBeAbsent says that selecting nothing is no error: a schema has such a node, or the user accepts it.
	mayBeAbsent bool
}

func (c *compiler) compileSet(set map[string]string, stage *Stage) (step, error) {
	names := slices.Sorted(maps.Keys(set))
	stage.Kind, stage.Label = "set", strings.Join(names, ", ")
	var compiled setStep
	for _, name := range names {
		key := stage.Key + ".set." + name
		definition, err := c.catalog.Written(name)
		if err != nil {
			return nil, c.config.Blame(err, key)
		}
		value, err := c.compileSingleValue(set[name], definition.Name)
		if err != nil {
			return nil, c.config.Blame(err, key)
		}
		roots := c.knownRoots()
		fitsSchema := len(roots) > 0 && schema.FindMisfit(roots, "", set[name], c.namespace) == nil
		mayBeAbsent := fitsSchema || c.config.BizTalk || c.accepted().Has("nothing-selected", definition.Name)
		compiled = append(compiled, assignment{definition, value, mayBeAbsent})
	}
	return compiled, nil
}

func (s setStep) bind(l *lane, stage int, next handler) handler {
	return func(m *Message) error {
		for _, a := range s {
			if err := a.apply(l, m); err != nil {
				return l.fail(stage, m, err)
			}
		}
		return next(m)
	}
}

// apply leaves a property as it was if its path selects nothing, as promotion does.
func (a *assignment) apply(l *lane, m *Message) error {
	value, found, err := a.value.evaluate(l, m)
	switch {
	case err != nil, !found && a.mayBeAbsent:
		return err
	case !found:
		return diag.Errorf("nothing-selected", "the path for %s selects nothing, and no schema here has such a node", a.Label()).
			Hintf("%s", a.value.path.ExplainEmpty(m.Document)).Acceptable(a.Name)
	}
	if tooLong := property.CheckLength(a.Definition, value); tooLong != nil {
		return tooLong
	}
	definition := a.Definition
	if l.run.hasSensitive && dependsOnSecret(a.value.path, m, value) {
		definition = new(*definition)
		definition.Sensitive = true
	}
	m.Properties.Set(property.Property{Definition: definition, Value: l.holdText(value), Origin: property.FromSet, Promoted: true})
	return nil
}

// singleValue is an XPath expression that gives a property or a group key its one value.
type singleValue struct {
	text string
	path *xpath.Expr
	// name is the property's, or empty for a key.
	name       string
	takesFirst bool
}

func (c *compiler) compileSingleValue(text, name string) (*singleValue, error) {
	path, err := c.compileXPath(text)
	return &singleValue{text: text, path: path, name: name, takesFirst: c.catalog.TakesFirst(name)}, err
}

// evaluate returns the value as text, and whether a path found anything.
func (v *singleValue) evaluate(l *lane, m *Message) (value string, found bool, err error) {
	if !v.path.IsNodeSet() {
		value, err = v.path.String(&l.xpath, m.Document)
		return value, true, err
	}
	node, other, err := l.selecting.Single(v.path, m.Document)
	if err != nil || !node.Valid() {
		return "", false, err
	}
	if other.Valid() && !v.takesFirst {
		return "", false, property.SeveralError(cmp.Or(v.name, "the group key "+v.text), node, other).
			Hintf("make each occurrence a message with a split step before this one; or, if the first decides, write (%s)[1]", v.text)
	}
	return node.Text(), true, nil
}
