package schema

import (
	"cmp"
	"fmt"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// CheckDefaults returns an error for a default or fixed value that is not of its node's type.
// Such a schema runs here, but Visual Studio does not build it.
func (s *Schema) CheckDefaults() error {
	var c checker
	check := func(name *xmldoc.Name, t *Type, value *string) error {
		if value == nil || t.text == nil || t.text.kind == nameKind {
			return nil
		}
		if _, result := c.check(t.text, c.normalize(*value, t.text.space), xmldoc.Node{}); result != accepted {
			return fmt.Errorf("%s would have the value %q, which its type does not allow", name.Local, *value)
		}
		return nil
	}
	for e := range reachable(s.Globals...) {
		err := check(e.Name, e.Type, cmp.Or(e.Fixed, e.Default))
		for _, a := range e.Type.Attributes {
			err = cmp.Or(err, check(a.Name, a.Type, cmp.Or(a.Fixed, a.Default)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
