package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/samples"
)

// tool is a job whose cost is not a speed of reading. It is done in a copy of a sample.
type tool struct {
	name, sample string
	// The file input keeps its first headerLines, and has the rest so many times.
	input              string
	headerLines, times int
	measure            func(dir, debatch string) (cost, error)
}

var tools = []tool{
	{name: "drafting a schema from 1 MB of rows", sample: "energy-convoy", input: "readings.csv", headerLines: 1, times: 4600,
		measure: func(dir, debatch string) (cost, error) { return measureDraft(dir, debatch, "readings.csv") }},
	{name: "drafting a schema from 1 MB of tagged records", sample: "composed-message", input: "orders.txt", headerLines: 2, times: 1600,
		measure: func(dir, debatch string) (cost, error) { return measureDraft(dir, debatch, "orders.txt") }},
	{name: "tracing a node of 1,000 messages through a map", sample: "composed-message", input: "orders.txt", headerLines: 2, times: 334, measure: measureTracing},
	{name: "verify, a map against its compiled XSLT", sample: "composed-message", measure: measureVerify},
	{name: "an application, one instance for 9,000 orders", sample: "orchestrated-invoices", input: "orders.txt", headerLines: 2, times: 3000, measure: measureRun},
	{name: "an application, 2,000 instances", sample: "orchestrated-invoices", measure: measureInstances},
}

// timeTools prints a row for each chosen tool.
func timeTools(dir, debatch string, runs int, isChosen func(name string) bool) error {
	fmt.Println("\n| Job | Seconds | CPU seconds | Peak MiB |\n|---|--:|--:|--:|")
	for _, t := range tools {
		if !isChosen(t.name) {
			continue
		}
		var costs []cost
		for range max(runs, 1) {
			c, err := t.time(dir, debatch)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			costs = append(costs, c)
		}
		if c := middleOf(costs); c.cpu > 0 {
			fmt.Printf("| %s | %.2f | %.2f | %.0f |\n", t.name, c.wall, c.cpu, c.peakMiB)
		} else {
			fmt.Printf("| %s | %.2f | | |\n", t.name, c.wall)
		}
	}
	return nil
}

func (t tool) time(dir, debatch string) (cost, error) {
	if err := errors.Join(os.RemoveAll(dir), copySample(t.sample, dir)); err != nil {
		return cost{}, err
	}
	if t.input != "" {
		if err := repeatBody(filepath.Join(dir, t.input), t.headerLines, t.times); err != nil {
			return cost{}, err
		}
	}
	return t.measure(dir, debatch)
}

func copySample(name, dir string) error {
	sample, err := fs.Sub(samples.FS, name)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, sample)
}

func repeatBody(path string, headerLines, times int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = append(bytes.TrimRight(data, "\r\n"), "\r\n"...)
	body := bytes.SplitAfterN(data, []byte("\n"), headerLines+1)[headerLines]
	return os.WriteFile(path, append(data, bytes.Repeat(body, times-1)...), 0o666)
}

func measureRun(dir, debatch string) (cost, error) { return measure([]string{debatch, "run", dir}, 0) }

// measureInstances drops the sample's input many times, and each starts an instance.
func measureInstances(dir, debatch string) (cost, error) {
	inputs := slices.Repeat([]string{"--input", filepath.Join(dir, "orders.txt")}, 2000)
	return measure(append([]string{debatch, "run", dir, "--port", "OrdersFolder"}, inputs...), 0)
}

func measureDraft(dir, debatch, input string) (cost, error) {
	return measure([]string{debatch, "infer", filepath.Join(dir, input), "--rows", "--out", filepath.Join(dir, "draft")}, 0)
}

func measureVerify(dir, debatch string) (cost, error) {
	source, compiled := filepath.Join(dir, "OrderToInvoice.btm"), filepath.Join(dir, "compiled.xsl")
	stylesheet, err := newCommand(debatch, "compile", source).Output()
	if err != nil {
		return cost{}, err
	}
	if err := os.WriteFile(compiled, stylesheet, 0o666); err != nil {
		return cost{}, err
	}
	return measure([]string{debatch, "verify", source, "--against", compiled}, 0)
}

// measureTracing follows the last node of each message from the port back to the input, as a click in the playground does.
// That has no command, so it is done in this process, and only its time is known.
func measureTracing(dir, _ string) (cost, error) {
	config, configErr := os.ReadFile(filepath.Join(dir, "debatch.yaml"))
	input, inputErr := os.ReadFile(filepath.Join(dir, "orders.txt"))
	if err := errors.Join(configErr, inputErr); err != nil {
		return cost{}, err
	}
	run := inspect.Open(os.DirFS(dir)).Load(config).Run(inspect.Input{Data: input})
	run.Do(nil)
	first, port := run.Stages[0], run.Stages[len(run.Stages)-1]
	start := time.Now()
	for row := range port.Len() {
		path := run.PathOf(inspect.Place{Stage: port.ID(), Row: row, Node: len(port.Message(row).Nodes) - 1}, -1)
		if len(path.Ties[first.ID()]) == 0 {
			return cost{}, fmt.Errorf("message %d has no path to the input: %s", row+1, path.Note)
		}
	}
	return cost{wall: time.Since(start).Seconds()}, nil
}
