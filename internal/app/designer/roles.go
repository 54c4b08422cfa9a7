package designer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// GiveRole makes the selected record the header, the trailer or, with the role schema, one message each.
type GiveRole struct {
	Role string `json:"role"`
}

// Intent implements scene.Undoable.
func (a GiveRole) Intent() work.Intent {
	if a.Role == bodyRole {
		return work.Intent{Label: "making one message each"}
	}
	return work.Intent{Label: "making the " + a.Role}
}

// Do implements scene.Action.
func (a GiveRole) Do(s *scene.Scene) error {
	if !ShowsTree(s) {
		return nil
	}
	if err := checkConfigurable(s); err != nil {
		return err
	}
	switch n := selected(s); {
	case !n.Schema().IsFlat():
		return makeEnvelope(s)
	case a.Role == bodyRole:
		return OnePerMessage(s, n.Schema().Path, n.ID())
	default:
		return moveToFrame(s, n, a.Role)
	}
}

// checkConfigurable refuses an edit whose second half, in the configuration, would fail.
func checkConfigurable(s *scene.Scene) error {
	if s.IsLocked(inspect.ConfigName) {
		return fmt.Errorf("%s is read-only here; open the example in full to change it", inspect.ConfigName)
	}
	return s.Reconfigure(func(*config.Document) {})
}

// frameFor returns the header or trailer that goes with a schema of messages: the one in use, or a new file beside it.
func frameFor(s *scene.Scene, body, role string) design.Frame {
	name := strings.TrimSuffix(body, path.Ext(body)) + strings.ToUpper(role[:1]) + role[1:] + ".xsd"
	if body == work.DraftBody {
		name = map[string]string{headerRole: work.DraftHeader, trailerRole: work.DraftTrailer}[role]
	}
	frame := design.Frame{Path: s.FreeName(name), IsTrailer: role == trailerRole}
	if roleOf(s, body) == bodyRole {
		frame.Path = cmp.Or(fileFor(s, role), frame.Path)
	}
	return frame
}

// useFrames has the input read with a schema and those of some frames that now exist.
// A port that wrote whole files with the schema goes on doing so, with the same frames.
func useFrames(s *scene.Scene, body string, frames ...design.Frame) error {
	isInUse := roleOf(s, body) == bodyRole
	return s.Configure(func(c *config.Document) {
		if !isInUse {
			c.Set("receive.schema", config.Scalar(body))
		}
		for _, frame := range frames {
			role := headerRole
			if frame.IsTrailer {
				role = trailerRole
			}
			if !s.Has(frame.Path) || fileFor(s, role) == frame.Path {
				continue
			}
			c.Set("receive."+role, config.Scalar(frame.Path))
			for _, port := range c.Items("send") {
				if c.Get(port+".schema") == body && !c.Has(port+"."+role) {
					c.Set(port+"."+role, config.Scalar(frame.Path))
				}
			}
		}
		drafts.ReplaceInPorts(c)
	})
}

// OnePerMessage makes a message of each occurrence of a flat-file schema's record, with frames for the lines around it.
func OnePerMessage(s *scene.Scene, file, node string) error {
	header, trailer := frameFor(s, file, headerRole), frameFor(s, file, trailerRole)
	err := change(s, file, func(schema *design.Schema) (*design.Node, error) {
		n := schema.Find(node)
		return n, n.OnePerMessage(header, trailer)
	})
	if err != nil {
		return err
	}
	return useFrames(s, file, header, trailer)
}

func moveToFrame(s *scene.Scene, n *design.Node, role string) error {
	file := n.Schema().Path
	frame := frameFor(s, file, role)
	err := change(s, file, func(schema *design.Schema) (*design.Node, error) { return schema.Root(), n.MoveToFrame(frame) })
	if err != nil {
		return err
	}
	s.View.Passing.Remarks = append(s.View.Passing.Remarks, fmt.Sprintf("%s is now in %s, the %s's schema.", n.Name(), path.Base(frame.Path), role))
	return useFrames(s, file, frame)
}

func makeEnvelope(s *scene.Scene) error {
	file := s.Tab()
	var split design.Split
	err := changeSelected(s, func(n *design.Node) (_ *design.Node, err error) {
		split, err = n.MakeEnvelope()
		return n, err
	})
	if err != nil {
		return err
	}
	return s.Configure(func(c *config.Document) {
		c.Set("receive.whole", nil)
		c.Set("receive.schema", config.Scalar(split.Schema))
		c.Set("receive.xpath", config.Scalar(split.XPath))
		envelopes := slices.DeleteFunc(c.List("receive.envelope"), func(name string) bool { return name == file })
		if split.XPath == "" {
			c.Set("receive.envelope", config.Names(append(envelopes, file)...))
		} else {
			c.Set("receive.envelope", nil)
		}
	})
}
