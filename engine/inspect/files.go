package inspect

import (
	"io"
	"slices"
	"sort"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// create keeps the files of the ports. Any other is one that explains a failure, which the run has as a problem.
func (r *Run) create(file outcome.File) (io.WriteCloser, error) {
	if port := r.Graph().SendPort(file.Port); port != nil {
		return r.addOutput(r.Stage(port.ID), &Output{Name: file.Name}), nil
	}
	return discard(file)
}

func discard(outcome.File) (io.WriteCloser, error) { return discarder{io.Discard}, nil }

type discarder struct{ io.Writer }

func (discarder) Close() error { return nil }

func (r *Run) addOutput(port *Stage, output *Output) outputWriter {
	port.adopt(output)
	r.Outputs = append(r.Outputs, output)
	return outputWriter{output}
}

// adopt makes an output the port's next file.
func (s *Stage) adopt(output *Output) {
	output.Stage = s
	output.Encoding = s.plan.Encoding
	output.index = len(s.outputs)
	s.outputs = append(s.outputs, output)
}

// forgetOutputs is for a run that has failed.
func (r *Run) forgetOutputs() {
	r.Outputs = nil
	for _, stage := range r.Stages {
		stage.outputs = nil
		stage.singles = 0
	}
}

// Files returns how many files a port wrote.
func (s *Stage) Files() int { return len(s.outputs) + s.singles }

// File returns one of them.
func (s *Stage) File(index int) *Output {
	if s.singles > 0 {
		return s.single(index)
	}
	return s.outputs[index]
}

// Files returns how many files the ports wrote.
func (r *Run) Files() int {
	if r.sending == nil {
		return len(r.Outputs) + r.later.count
	}
	count := 0
	for _, stage := range r.Stages {
		count += stage.Files()
	}
	return count
}

// File returns one of them. They are in the order of Outputs or, if the run has none of those, port by port.
func (r *Run) File(index int) *Output {
	switch {
	case index < len(r.Outputs) && r.sending == nil:
		return r.Outputs[index]
	case r.sending == nil:
		return r.later.file(index - len(r.Outputs))
	}
	stages := r.Stages
	for index >= stages[0].Files() {
		index -= stages[0].Files()
		stages = stages[1:]
	}
	return stages[0].File(index)
}

// IndexOf returns the index for which File gives an output.
func (r *Run) IndexOf(o *Output) int {
	switch {
	case o.Port != "":
		return o.index
	case r.sending == nil:
		return slices.Index(r.Outputs, o)
	}
	index := o.index
	for _, earlier := range r.Stages[:o.Stage.plan.Index] {
		index += earlier.Files()
	}
	return index
}

// OutputOf returns the file that a port wrote a message to, or nil.
func (s *Stage) OutputOf(row int) *Output {
	if row >= s.length {
		return s.fileOfFrame(row)
	}
	if s.run.sending != nil && s.Kind() == PortKind {
		return s.sentOutputOf(row)
	}
	if stream := s.run.stream(); stream != nil && stream.Stage == s {
		if _, isPlaced := stream.PieceOf(row); isPlaced {
			return stream
		}
		return nil
	}
	hasRow := func(o *Output) bool {
		_, isPlaced := findRow(o.placements, row)
		return isPlaced
	}
	// The files are in the order of their first messages, so the last that has begun by the row mostly has it.
	at := sort.Search(len(s.outputs), func(i int) bool {
		return len(s.outputs[i].placements) == 0 || int(s.outputs[i].placements[0].Row) > row
	}) - 1
	if at < 0 || !hasRow(s.outputs[at]) {
		at = slices.IndexFunc(s.outputs, hasRow)
	}
	if at < 0 {
		return nil
	}
	return s.outputs[at]
}
