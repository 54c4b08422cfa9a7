package prove

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// world is all that a run can learn besides its input. Both sides get the same.
type world struct {
	now time.Time
	// guid is every new GUID, since two sides that agree need not ask for theirs in the same order.
	guid [16]byte
	// hasFreshGUIDs gives each call on each side a GUID of its own instead.
	hasFreshGUIDs bool
	// followsItself maps each input twice with the same static fields, and takes the second output.
	followsItself bool
	// note tells the user how the world differs from the usual one.
	note string
}

func worldAt(now time.Time) world {
	return world{now: now, guid: [16]byte{0x1f, 0x3a, 0x5c, 0x7e, 0x9b, 0x2d, 0x4f, 0x61, 0x83, 0xa5, 0xc7, 0xe9, 0x0b, 0x2d, 0x4e, 0x6f}}
}

// other returns a world in which every part of the clock, and every digit of a GUID, is different.
func (w world) other() world {
	w.now = w.now.AddDate(1, 1, 2).Add(13*time.Hour + 7*time.Minute + 11*time.Second + 123456700*time.Nanosecond)
	for i := range w.guid {
		w.guid[i] ^= 0x11
	}
	return w
}

// tellingClocks show a lost leading zero, a clock of twelve hours, and local time in place of UTC, even in a year alone.
var tellingClocks = []time.Time{
	time.Date(2031, time.February, 3, 4, 5, 6, 7_000_000, time.FixedZone("", 5*3600+1800)),
	time.Date(2029, time.December, 31, 23, 58, 57, 0, time.FixedZone("", -8*3600)),
}

// variants returns the worlds that are worth trying too, given what the sides have used of this one.
func (w world) variants(sides []*side) (worlds []world) {
	if slices.ContainsFunc(sides, func(s *side) bool { return s.readsClock }) {
		for _, now := range tellingClocks {
			worlds = append(worlds, world{now: now, guid: w.guid, note: "this shows with the clock at " + now.Format(time.RFC3339Nano)})
		}
	}
	if slices.ContainsFunc(sides, func(s *side) bool { return s.makesGUIDs }) {
		worlds = append(worlds, world{now: w.now, hasFreshGUIDs: true, note: "one side repeats a GUID where the other makes a new one"})
	}
	if slices.ContainsFunc(sides, func(s *side) bool { return s.Stylesheet.KeepsState() }) {
		worlds = append(worlds, world{now: w.now, guid: w.guid, followsItself: true, note: "this shows when the input is mapped a second time, since static fields last"})
	}
	return worlds
}

// env returns the world as one run of a side sees it.
func (w world) env(s *side, poll func() error) *dotnet.Env {
	calls := 0
	return &dotnet.Env{
		Interrupt: poll,
		Now: func() time.Time {
			s.readsClock = true
			return w.now
		},
		NewGUID: func() [16]byte {
			s.makesGUIDs = true
			if !w.hasFreshGUIDs {
				return w.guid
			}
			calls++
			digest := sha256.Sum256(fmt.Append(nil, s.path, calls))
			return [16]byte(digest[:16])
		},
	}
}

// comparison returns the way to compare outputs in this world.
//
// With fresh GUIDs, every value that holds one differs. The outputs still agree if those values pair off one to one: two
// nodes that are equal on one side must be equal on the other.
func (w world) comparison() comparison {
	if !w.hasFreshGUIDs {
		return comparison{}
	}
	theirsFor, oursFor := map[string]string{}, map[string]string{}
	pairs := func(known map[string]string, value, partner string) bool {
		if _, isKnown := known[value]; !isKnown {
			known[value] = partner
		}
		return known[value] == partner
	}
	return comparison{excuses: func(d Difference) bool {
		// A few digits of two GUIDs can be equal by chance.
		const shortest = 8
		if d.Ours == nil || d.Theirs == nil || len(*d.Ours) < shortest {
			return true
		}
		return pairs(theirsFor, *d.Ours, *d.Theirs) && pairs(oursFor, *d.Theirs, *d.Ours)
	}}
}
