package application

import (
	"slices"
	"testing"
	"time"
)

func TestTimersFireByTimeAndThenInOrder(t *testing.T) {
	var s schedule
	var fired []string
	set := func(name string, minutes time.Duration) func() {
		return s.At(s.now.Add(minutes*time.Minute), func() { fired = append(fired, name) })
	}
	set("late", 9)
	cancelFired := set("first", 1)
	cancel := set("cancelled", 1)
	set("second", 1)
	cancel()
	cancel()
	deadline := s.now.Add(time.Minute)
	for due := s.nextTimer(&deadline); due != nil; due = s.nextTimer(&deadline) {
		due.work()
		cancelFired()
	}
	if !slices.Equal(fired, []string{"first", "second"}) || len(s.timers) != 1 {
		t.Errorf("fired %v, with %d left", fired, len(s.timers))
	}
}

func TestAWaitMayStartWithDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"90s": 90 * time.Second, "2d": 48 * time.Hour, "1d 12h": 36 * time.Hour, "0": 0} {
		if got, err := parseWait(text); got != want || err != nil {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"5", "-1s", "d", "1d-1h", "99999d"} {
		if _, err := parseWait(text); err == nil {
			t.Errorf("%s was taken", text)
		}
	}
}
