package stepping

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/ui"
)

// ShortName returns the last word of a .NET name.
func ShortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// TitleOf returns what a part is called where there is little room.
func TitleOf(part *inspect.Part) string {
	if isOrchestration(part) {
		return ShortName(part.Name)
	}
	return part.Name
}

// ToneOf returns the class that colours a state.
func ToneOf(state inspect.InstanceState) string {
	switch state {
	case inspect.Completed:
		return "good"
	case inspect.Suspended:
		return "bad"
	}
	return "warn"
}

// States are in the order in which they need attention.
var States = []inspect.InstanceState{inspect.Suspended, inspect.Waiting, inspect.Terminated, inspect.Completed}

// Census says how an activity's instances stand, by the state that most needs attention.
func Census(activity *inspect.Activity) (text, tone string) {
	all := 0
	for _, count := range activity.States {
		all += count
	}
	for _, state := range States {
		switch count := activity.States[state]; count {
		case 0:
		case all:
			return ui.Count(all) + " " + string(state), ToneOf(state)
		default:
			return ui.Count(count) + " of " + ui.Count(all) + " " + string(state), ToneOf(state)
		}
	}
	return "no instance", "idle"
}

// Line is one step in words: a verb, what it concerns, and more about that.
type Line struct{ Verb, Subject, More, Tone string }

// Describe puts an event into words.
func Describe(e *inspect.Event) Line {
	line := Line{Verb: string(e.Kind), Subject: e.Name, More: describeMessage(e.Message())}
	switch e.Kind {
	case inspect.Arrived:
		line.More = path.Base(e.Detail)
		line.Tone = "accent"
	case inspect.Piped:
		line.Verb = "pipeline"
		line.Subject = ShortName(e.Name)
	case inspect.Mapped:
		// A port names its map by the file, and an orchestration by the .NET type.
		line.Subject = ShortName(strings.TrimSuffix(path.Base(e.Name), ".btm"))
	case inspect.Published:
		line.Subject = describeMessage(e.Message())
		line.More = "from " + e.Name
	case inspect.Delivered:
		line.Subject = describeMessage(e.Message())
		line.More = "to " + e.Name
	case inspect.Sent:
		line.Tone = "good"
	case inspect.Routed:
		line.More += ", as an error report"
		line.Tone = "warn"
	case inspect.Failed:
		line.Verb = "suspended"
		line.Tone = "bad"
	case inspect.Began:
		line.Subject = ShortName(e.Name)
		line.Tone = "accent"
	case inspect.Ended:
		line = Line{Verb: e.Detail, Subject: ShortName(e.Name), Tone: ToneOf(e.Instance.State)}
	case inspect.Advanced:
		line = Line{Verb: "clock", Subject: "moves on to " + Elapsed(e.Elapsed)}
	case inspect.Entered, inspect.Left:
		line.Verb = verbOfShape(e)
	case inspect.Threw:
		line = Line{Verb: "threw", Subject: ShortName(e.Name), More: e.Detail, Tone: "bad"}
	case inspect.Logged:
		line = Line{Verb: "logged", Subject: e.Detail, More: ShortName(e.Name)}
	case inspect.StoodIn:
		line = Line{Verb: "stand-in", Subject: ShortName(e.Name), More: "gave " + e.Detail, Tone: "warn"}
	}
	return line
}

func verbOfShape(e *inspect.Event) string {
	switch {
	case e.Shape == nil:
		return string(e.Kind)
	case e.Shape.Kind == inspect.ReceiveShape && e.Message() == nil:
		return "waits at"
	case e.Kind == inspect.Left && e.Shape.Kind == inspect.ConstructShape:
		return "made"
	case e.Kind == inspect.Left && e.Shape.Kind != inspect.ReceiveShape:
		return "done"
	}
	return string(e.Shape.Kind)
}

func describeMessage(m *inspect.Carried) string {
	switch {
	case m == nil:
		return ""
	case m.Number() == 0:
		return m.Root()
	case m.Root() == "":
		return fmt.Sprint("message ", m.Number())
	}
	return fmt.Sprintf("%s (message %d)", m.Root(), m.Number())
}

// Elapsed writes a length of virtual time as the key wait does, such as +1d12h.
func Elapsed(length time.Duration) string {
	text := "+"
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}, {"s", time.Second}, {"ms", time.Millisecond}} {
		if length >= unit.length {
			text += fmt.Sprint(int64(length/unit.length), unit.name)
			length %= unit.length
		}
	}
	if text == "+" {
		return "+0s"
	}
	return text
}
