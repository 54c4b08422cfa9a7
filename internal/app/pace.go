package app

import "time"

// pace says when long work should listen to the page. It is asked for each message, which can take less time than reading a
// browser's clock does. So while the questions come quickly, it reads the clock for ever fewer of them.
type pace struct {
	listened, looked time.Time
	// skips is how many questions pass between two looks at the clock, and left how many before the next.
	skips, left int
}

const (
	pollEvery = 8 * time.Millisecond
	mostSkips = 127
)

func newPace() *pace {
	now := time.Now()
	return &pace{listened: now, looked: now}
}

func (p *pace) isDue() bool {
	if p.left > 0 {
		p.left--
		return false
	}
	now := time.Now()
	if now.Sub(p.looked) < pollEvery/8 {
		p.skips = min(2*p.skips+1, mostSkips)
	} else {
		p.skips /= 4
	}
	p.left = p.skips
	p.looked = now
	return now.Sub(p.listened) >= pollEvery
}

// restart is for when the page has been heard and answered.
func (p *pace) restart() { p.listened = time.Now() }
