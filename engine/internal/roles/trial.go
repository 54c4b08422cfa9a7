package roles

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// These bound the work on a whole source tree.
const (
	// readingTrialSize is how much of an input shows whether schemas read it.
	readingTrialSize = 16 << 10
	// mapTrialSize is how much of an input may hold the first message that a map is tried on.
	mapTrialSize = 512 << 10
	// maxTrials is the most runs that are spent on one input's schemas.
	maxTrials = 400
	// maxTrialTime ends the trial of a runaway map, which is then left to a run that the user can stop.
	maxTrialTime = 5 * time.Second
	// maxValues is how many of a message's values a trial looks at.
	maxValues = 50
)

// sample is an input, or the start of one.
type sample struct {
	name  string
	data  []byte
	isCut bool
}

func (s *survey) sampleOf(name string, size int64) sample {
	return sample{name: name, data: s.start(name, size), isCut: s.sizes[name] > size}
}

// trial is what a configuration made of a sample.
type trial struct {
	loaded bool
	// failure is the first error in loading or running, or nil.
	failure *diag.Diagnostic
	// first has the first message to leave each stage that any left. Stage 0 is the disassembler.
	first map[int]outline
}

// outline is what a trial keeps of a message.
type outline struct {
	messageType string
	// nodes counts elements and attributes, and values has the texts of those that hold no element.
	nodes  int
	values []string
}

func (s *survey) compile(config workspace.Config) (*pipeline.Plan, error) {
	config.Path = workspace.FileName
	return pipeline.Compile(config, pipeline.Options{Files: s.files, Schemas: s.loader})
}

// try runs a configuration on a sample.
func (s *survey) try(config workspace.Config, input sample) trial {
	s.trials++
	plan, err := s.compile(config)
	if err != nil {
		return trial{failure: firstError(err)}
	}
	t := trial{loaded: true, first: map[int]outline{}}
	sink := outcome.Sink{
		Observe: t.observe,
		Report: func(d *diag.Diagnostic) {
			// The end of a cut sample tears a record or a document, which is no fault of the schema.
			isFromTheCut := input.isCut && (d.Offset >= int64(len(input.data))*7/8 || d.Code == "truncated-xml")
			if d.Severity == diag.Error && t.failure == nil && !isFromTheCut {
				t.failure = d
			}
		},
		Interrupt: trialDeadline(),
	}
	plan.Run(context.Background(), sink, pipeline.Input{Name: input.name, Reader: bytes.NewReader(input.data)})
	return t
}

// trialDeadline returns the Interrupt of a trial that starts now.
func trialDeadline() func() error {
	started := time.Now()
	return func() error {
		if time.Since(started) > maxTrialTime {
			return errors.New("it did not finish in " + maxTrialTime.String())
		}
		return nil
	}
}

func firstError(err error) *diag.Diagnostic {
	list := diag.From(err)
	for _, d := range list {
		if d.Severity == diag.Error {
			return d
		}
	}
	return list[0]
}

func (t *trial) observe(o *outcome.Observation) {
	if _, seen := t.first[o.Stage.Index]; seen || o.Role != "" || o.Failure != nil {
		return
	}
	message := outline{messageType: strings.Clone(o.Type())}
	message.add(o.Document)
	t.first[o.Stage.Index] = message
}

func (o *outline) add(node xmldoc.Node) {
	if len(o.values) >= maxValues {
		return
	}
	o.nodes++
	if node.Kind() == xmldoc.Element {
		for attribute := range node.Attributes() {
			o.addValue(attribute.Text())
			o.nodes++
		}
	}
	if !node.FirstElement().Valid() {
		o.addValue(node.Text())
	}
	for child := range node.Elements() {
		o.add(child)
	}
}

func (o *outline) addValue(text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		o.values = append(o.values, strings.Clone(text))
	}
}
