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

// Copy returns a state that goes on from this one, and about how many bytes it takes. It is for use between messages.
// Unless isWhole, the fields hold something that cannot be copied, and the copy must not be used.
func (s *State) Copy() (copied State, size int, isWhole bool) {
	copied.instances = map[*csharp.Class]*csharp.Instance{}
	isWhole = true
	for class, instance := range s.instances {
		fork, forkSize, isForkWhole := instance.Fork()
		copied.instances[class] = fork
		size += forkSize
		isWhole = isWhole && isForkWhole
	}
	return copied, size, isWhole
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
