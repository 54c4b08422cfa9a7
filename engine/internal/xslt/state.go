package xslt

import (
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/trace"
)

// State holds the static fields of scripts, which live from one message to the next. The zero value is
// ready to use, and one State may serve any number of stylesheets, each with fields of its own.
// The runners that share it must take turns.
type State struct {
	instances map[*csharp.Class]*csharp.Instance
}

// KeepsState reports whether the result for a message may depend on the messages before it. If so, the caller
// must map them one at a time, in their order and once each, with runners that share one State.
func (s *Stylesheet) KeepsState() bool { return s.keepsState }

// NewRunnerWith is NewRunner with static fields that the caller owns. If the stylesheet keeps no state,
// the runner never touches them, and so need not wait for its turn.
func (s *Stylesheet) NewRunnerWith(state *State) *Runner {
	if !s.keepsState {
		state = new(State)
	}
	r := new(Runner)
	if s.options.Watch.Level != trace.Off {
		r.watcher = &watcher{runner: r, counts: make([]uint32, len(s.Points()))}
	}
	r.init(s, state)
	return r
}

// begin returns a class's instance, made ready for another message.
func (s *State) begin(class *csharp.Class, env *dotnet.Env) (*csharp.Instance, error) {
	if kept := s.instances[class]; kept != nil {
		return kept, kept.Reset(env)
	}
	if s.instances == nil {
		s.instances = map[*csharp.Class]*csharp.Instance{}
	}
	created, err := class.NewInstance(env)
	s.instances[class] = created
	return created, err
}

// instanceOf returns the object on which this message calls a class's methods.
func (c *Call) instanceOf(class *csharp.Class) (*csharp.Instance, error) {
	for _, instance := range c.instances {
		if instance.Class() == class {
			return instance, nil
		}
	}
	instance, err := c.state.begin(class, c.Env)
	c.instances = append(c.instances, instance)
	return instance, err
}

func (c *Call) endMessage() {
	for _, instance := range c.instances {
		instance.EndMessage()
	}
	c.instances = c.instances[:0]
}
