package group

// Repeater sends the portions of logs on again, through the gatherings of a rerun.
//
// A portion left in the midst of a commit, when the message that closed its group arrived. The rerun sends it at the same
// arrival, so that it keeps its place among the messages that pass the step by. A portion whose arrival the rerun does not
// have, since that was in an earlier window or the input had ended, is sent on its own.
type Repeater struct {
	// gatherings are by the indexes of their stages.
	gatherings map[int]*Gathering
	due        []*portion
}

// NewRepeater ties the gatherings of a rerun to those of the run that it repeats.
func NewRepeater(again, originals []*Gathering) *Repeater {
	r := &Repeater{gatherings: map[int]*Gathering{}}
	for i, g := range again {
		g.repeater = r
		g.stencils = originals[i].stencils
		r.gatherings[g.stage.Index] = g
	}
	return r
}

// Repeat calls read, which may bring arrivals, and sends on the portions of a log.
func (r *Repeater) Repeat(log *Log, read func() error) (err error) {
	if r.due, err = log.portions(); err != nil {
		return err
	}
	err = read()
	for err == nil && len(r.due) > 0 {
		err = r.sendNext()
	}
	return err
}

// arrive sends on the portions that an arrival at a stage set off.
func (r *Repeater) arrive(stage, row int) (err error) {
	for err == nil && len(r.due) > 0 && r.due[0].stage == stage && r.due[0].closedBy == row {
		err = r.sendNext()
	}
	return err
}

func (r *Repeater) sendNext() error {
	p := r.due[0]
	r.due = r.due[1:]
	p.gathering = r.gatherings[p.stage]
	return p.send()
}
