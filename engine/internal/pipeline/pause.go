package pipeline

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

// Open groups outlive a run as a line of JSON for the whole, and then for each group a line of JSON,
// its body and its originals.
type pausedRun struct {
	Version    int
	SourceName string
	Trailer    []byte
	// Groups counts the groups that follow, so that a file cut between two is noticed. Version 1 does not.
	Groups int
}

type pausedGroup struct {
	Step       int
	Shape      string
	Key        []byte
	Seq, Count int
	Began      diag.Location
	LastSeen   time.Time
	Properties []property.Portable
	// Disputed are the properties on which its messages differ. Version 1 has none.
	Disputed         []property.Portable
	Opening, Closing []byte
	Body, Originals  int64
}

// pausedVersion rises with originalsVersion, since the groups hold originals.
const pausedVersion = originalsVersion

// Pause ends a run without an end of input. Groups that have been silent for their timeout close;
// the rest are written to state, for Resume. due is when the next will close, or zero if none is open.
func (r *Run) Pause(now time.Time, state io.Writer) (_ Summary, due time.Time) {
	for _, g := range r.groups {
		if g != nil {
			r.do(func() error { return g.closeSilent(now) })
		}
	}
	r.do(func() error {
		out := bufio.NewWriter(state)
		paused := pausedRun{Version: pausedVersion, SourceName: r.sourceName, Trailer: r.suspended.trailer}
		for _, g := range r.groups {
			if g != nil {
				paused.Groups += len(g.waiting)
			}
		}
		err := json.NewEncoder(out).Encode(paused)
		for _, g := range r.groups {
			if g == nil {
				continue
			}
			for _, open := range g.waiting {
				if deadline := g.deadline(open); due.IsZero() || deadline.Before(due) {
					due = deadline
				}
				err = errors.Join(err, g.save(open, out))
			}
		}
		return errors.Join(err, out.Flush())
	})
	return r.end(), due
}

// shape changes when a step would no longer understand the groups that it stored.
func (g *grouping) shape() string {
	stage := g.run.plan.stages[g.index+1]
	if g.step.isMerged() {
		return "merged " + stage.Label
	}
	if g.step.separate {
		return "separate " + stage.Label
	}
	return "whole " + stage.Label
}

func (g *grouping) save(open *group, out io.Writer) error {
	disputed := slices.DeleteFunc(slices.Clone(open.properties), func(p property.Property) bool { return !p.Disputed })
	err := json.NewEncoder(out).Encode(pausedGroup{
		Step: g.index, Shape: g.shape(), Key: []byte(open.key),
		Seq: open.seq, Count: open.Count, Began: open.began, LastSeen: open.lastSeen,
		Properties: open.properties.Agreed().Export(), Disputed: disputed.Export(),
		Opening: open.opening, Closing: open.closing, Body: open.body.Len(), Originals: open.originals.Len(),
	})
	_, bodyErr := open.body.WriteTo(out)
	_, originalsErr := open.originals.WriteTo(out)
	return errors.Join(err, bodyErr, originalsErr)
}

// Resume opens the groups that Pause wrote. It must come before any Read.
func (r *Run) Resume(state io.Reader) {
	r.do(func() error {
		err := r.resume(bufio.NewReader(state))
		if _, isExplained := errors.AsType[*diag.Diagnostic](err); err == nil || isExplained {
			return err
		}
		if _, isOfTheDisk := errors.AsType[*fs.PathError](err); isOfTheDisk {
			return err
		}
		return diag.Errorf("groups-unreadable", "the stored groups are damaged or cut short: %s", diag.Value(err.Error()))
	})
}

func (r *Run) resume(in *bufio.Reader) error {
	var paused pausedRun
	if err := readJSONLine(in, &paused); err != nil {
		return err
	}
	if paused.Version < 1 {
		return errors.New("they state no version")
	}
	if paused.Version > pausedVersion {
		return diag.Errorf("groups-unreadable", "the open groups were saved by a later version of Debatch")
	}
	r.sourceName = paused.SourceName
	r.suspended.trailer = paused.Trailer
	for restored := 0; ; restored++ {
		var saved pausedGroup
		err := readJSONLine(in, &saved)
		if errors.Is(err, io.EOF) && restored >= max(paused.Groups, 1) {
			return nil
		}
		if err == nil {
			err = r.restore(&saved, paused.Version, in)
		}
		if err != nil {
			return err
		}
	}
}

func (r *Run) restore(saved *pausedGroup, version int, in io.Reader) error {
	if saved.Step < 0 || saved.Count < 1 || saved.Body < 0 || saved.Originals < 0 {
		return errors.New("a group has a count or size that cannot be")
	}
	if saved.Step >= len(r.groups) || r.groups[saved.Step] == nil || r.groups[saved.Step].shape() != saved.Shape {
		return diag.Errorf("groups-unreadable", "groups are still open for step %d, which has changed since", saved.Step+1).
			Hintf("put the step back until they have closed, then change it")
	}
	g := r.groups[saved.Step]
	properties := property.Import(saved.Properties)
	for _, p := range property.Import(saved.Disputed) {
		properties.Set(property.Dispute(p.Definition))
	}
	// Version 1 let different headers into one group, and then kept none.
	if version == 1 && r.plan.config.Receive.PreserveHeader && properties.Get(property.PreservedHeader.ID) == nil {
		properties.Set(property.Dispute(property.PreservedHeader))
	}
	open := g.add(groupID{string(saved.Key), g.headerOf(properties)})
	open.seq = saved.Seq
	open.Count = saved.Count
	open.began = saved.Began
	open.lastSeen = saved.LastSeen
	open.properties = properties
	open.opening, open.closing = saved.Opening, saved.Closing
	if _, err := io.CopyN(open.body, in, saved.Body); err != nil {
		return err
	}
	originals := &io.LimitedReader{R: in, N: saved.Originals}
	err := readOriginals(originals, version, func(o original) error {
		o.seq = 0
		_, err := open.originals.Write(o.append(nil))
		return err
	})
	if err == nil && originals.N > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}

func readJSONLine(in *bufio.Reader, into any) error {
	line, err := in.ReadBytes('\n')
	if len(line) == 0 {
		return err
	}
	return json.Unmarshal(line, into)
}
