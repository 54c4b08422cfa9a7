package inspect

import (
	"errors"
	"slices"
	"sort"
	"time"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
)

// Keeping every message at every stage takes several times as long as the run, and many times the input's size. So a run
// of a large input is brief: it only counts rows, and notes where each window of the input begins. That is a section.
// When a row is wanted, its section runs again in detail, with the same clock and GUIDs, and is kept for a while.
//
// Two things span sections, and are kept beside them: the groups that have closed (groups.go) and static fields (statics.go).
// Every run begins in detail, and starts again briefly once it is clear that the input is large and has many messages.

const (
	// A first window that takes longer than slowWindow keeps the run in detail, as running it again would stall a view.
	slowWindow = 2 * time.Second
	// The detail of keptSections stays whatever their size, and that of more up to keptText bytes of input.
	keptSections = 3
	keptText     = 4 << 20
)

// sizes decide which runs are brief, and how they are divided.
type sizes struct {
	// firstWindowEnd is an offset in the input that lies within the first window of messages.
	firstWindowEnd int
	// briefFrom is how much input must still lie ahead, after that window, for a run to be brief.
	briefFrom int64
	// section, unless it is 0, replaces the usual length of a window.
	section int
	// listed is about how many problems a brief run lists.
	listed int
	// stretch is the size from which a stretch of a batch takes no further section.
	stretch int64
	// Making a batch again runs all the sections that added to it. If each adds to very many, doing so for them all would take
	// as many runs. So a batch keeps its messages if this many others are growing when it opens.
	growing int
	// portions is the size up to which a section takes portions of groups.
	portions int
	// staticShare is how many times their own size must be run between two copies of the static fields.
	staticShare int
	// heldFiles is how many of an application's files are Outputs, and events how many its journal keeps.
	heldFiles, events int
}

var usualSizes = sizes{
	firstWindowEnd: 32 << 10, briefFrom: 1 << 20, listed: 10_000, stretch: 64 << 10, growing: 32, portions: 128 << 10, staticShare: 16,
	heldFiles: 10_000, events: MaxEvents,
}

var errTooLongForDetail = errors.New("the run starts again briefly")

// section is one window of the input, some portions of groups, or both.
type section struct {
	// window is nil if it has none.
	window   *interchange.Place
	portions group.Log
	// size is that of the window and the portions together.
	size int
	// text is a part of the input's, unless the receive port has made the input into another.
	text string
	// time is what the clock showed all through the section.
	time time.Time
	// firstRows has the number of its first row, by stage, and firstFiles that of its first file of a single message.
	firstRows, firstFiles []int
	// isUnlisted says that the run's Problems lack those of its messages.
	isUnlisted bool
	// isCutShort says that its detail has only the beginning of a long group.
	hasLongGroup, isCutShort bool
}

// weight is what the section's detail counts against keptText. That of a long group would take too long to work out again and again.
func (s *section) weight() int {
	if s.hasLongGroup {
		return 0
	}
	return s.size
}

// index is what a brief run keeps in place of its messages.
type index struct {
	sections []section
	// windows has the numbers of the sections that are windows.
	windows []int
	// statics is nil unless a map has static fields.
	statics *statics
	// details are the sections that have run in detail, the latest to be wanted last.
	details []detail
}

type detail struct {
	section int
	*Run
}

// watchSize serves as Sink.Window in a run that may yet become brief.
func (r *Run) watchSize(b *interchange.Batch) {
	passed := b.Source.Before.Text
	if passed < r.sizes.firstWindowEnd || r.isSizeKnown {
		return
	}
	r.isSizeKnown = true
	isLarge := int64(len(r.input.Data))-b.Source.Before.Bytes >= r.sizes.briefFrom
	r.becomesBrief = isLarge && time.Since(r.started) < slowWindow
}

// beginWindow serves as Sink.Window in a brief run.
func (r *Run) beginWindow(b *interchange.Batch) {
	r.index.windows = append(r.index.windows, len(r.index.sections))
	r.addSection(section{size: len(b.Text), window: new(b.Place()), text: r.lasting(b)})
}

func (r *Run) addSection(next section) {
	r.now = r.pipeline.plan.Now()
	next.time = r.now
	next.isUnlisted = len(r.Problems) >= r.sizes.listed
	for _, stage := range r.Stages {
		next.firstRows = append(next.firstRows, stage.length)
		next.firstFiles = append(next.firstFiles, stage.singles)
	}
	if r.sending != nil {
		r.sending.endSection()
	}
	if x := r.index; x.statics != nil && len(x.sections) > 0 {
		x.statics.endSection(len(x.sections)-1, x.latest().size)
	}
	r.index.sections = append(r.index.sections, next)
	if stream := r.stream(); stream != nil {
		stream.remade.begin()
	}
}

// lasting returns the text of a window, which is only lent. Its two ends show whether the input has the same.
func (r *Run) lasting(b *interchange.Batch) string {
	const compared = 256
	whole, start, size := r.text(), b.Source.Before.Text, len(b.Text)
	if start+size <= len(whole) {
		text, end := whole[start:start+size], min(compared, size)
		if text[:end] == b.Text[:end] && text[size-end:] == b.Text[size-end:] {
			return text
		}
	}
	return string([]byte(b.Text))
}

func (x *index) latest() *section { return &x.sections[len(x.sections)-1] }

// sectionOf returns the section that has a row of a stage.
func (x *index) sectionOf(stage *Stage, row int) int {
	return sort.Search(len(x.sections), func(i int) bool { return x.sections[i].firstRows[stage.plan.Index] > row }) - 1
}

// sectionAt returns the section in which the rows at an offset in the input would be.
func (x *index) sectionAt(offset int) int {
	after := sort.Search(len(x.windows), func(i int) bool { return x.sections[x.windows[i]].window.Before.Text > offset })
	return x.windows[max(after-1, 0)]
}

// rowsOf returns the first row that a section has at a stage, and the one after its last.
func (x *index) rowsOf(stage *Stage, section int) (first, end int) {
	end = stage.length
	if section+1 < len(x.sections) {
		end = x.sections[section+1].firstRows[stage.plan.Index]
	}
	return x.sections[section].firstRows[stage.plan.Index], end
}

// detailOf returns a run that holds the messages of one section, under the row numbers that they have in this one.
func (r *Run) detailOf(section int) *Run {
	x := r.index
	if i := slices.IndexFunc(x.details, func(d detail) bool { return d.section == section }); i >= 0 {
		found := x.details[i]
		x.details = append(slices.Delete(x.details, i, i+1), found)
		return found.Run
	}
	again := r.pipeline.newRun(r.input)
	sink := again.sink()
	if sink.Create != nil {
		// The files that count are those of the whole run.
		sink.Create = discard
		sink.Placed = nil
	}
	r.newRereader(again, sink).read(section)
	x.details = append(x.details, detail{section, again})
	x.forgetOldDetails()
	return again
}

// forgetSection drops what has been worked out of a section that is about to grow.
func (r *Run) forgetSection(section int) {
	x := r.index
	x.details = slices.DeleteFunc(x.details, func(d detail) bool { return d.section == section })
	if r.sending != nil {
		r.sending.recent = slices.DeleteFunc(r.sending.recent, func(d *dispatch) bool { return d.section == section })
	}
	if x.statics != nil && x.statics.at > section {
		x.statics.at = nowhere
	}
}

func (x *index) forgetOldDetails() {
	size, count := 0, len(x.details)
	for i := count - 1; i >= 0; i-- {
		weight := x.sections[x.details[i].section].weight()
		size += weight
		if weight > 0 && size > keptText && count-i > keptSections {
			x.details = slices.Delete(x.details, i, i+1)
		}
	}
}

// rereader runs sections of a brief run again, for another run to observe.
type rereader struct {
	of, into *Run
	rerun    *pipeline.Rerun
}

func (r *Run) newRereader(into *Run, sink outcome.Sink) *rereader {
	sink.Released = func(p outcome.Portion) error {
		into.firstMember = p.FirstMember
		return nil
	}
	if r.index.statics != nil {
		sink.Scripts = &r.index.statics.rerun
	}
	return &rereader{of: r, into: into, rerun: r.underWay.Again(sink)}
}

// newBriefRereader returns one that keeps no message. Its own observer, if any, sees each when it has been counted.
func (r *Run) newBriefRereader(sink outcome.Sink) *rereader {
	counter, observe := r.pipeline.newRun(r.input), sink.Observe
	counter.isBrief = true
	sink.IsBrief = true
	sink.Row = counter.latestRow
	if observe == nil {
		sink.Tally = &counter.tally
	}
	sink.Observe = func(o *outcome.Observation) {
		counter.observe(o)
		if observe != nil {
			observe(o)
		}
	}
	return r.newRereader(counter, sink)
}

// read may be called while the run that it repeats is under way, and so puts the clock back afterwards.
func (rr *rereader) read(number int) {
	if statics := rr.of.index.statics; statics != nil {
		statics.prepareFor(number)
	}
	section := &rr.of.index.sections[number]
	for i, stage := range rr.into.Stages {
		stage.first = section.firstRows[i]
		stage.length = stage.first
	}
	rr.into.tally.Latest = outcome.Sighting{}
	clear(rr.into.failures)
	rr.rerun.Rewind(section.firstFiles)
	now := rr.of.now
	rr.of.now = section.time
	// Whatever fails now failed in the run too, which has reported it.
	_ = rr.rerun.Read(section.window, section.text, &section.portions)
	rr.of.now = now
}
