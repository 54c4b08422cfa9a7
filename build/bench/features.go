package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/internal/features"
	"github.com/debatch/debatch/samples"
)

// timeFeatures prints what each feature costs through the command line and the Go API. Names select by substring.
func timeFeatures(dir, debatch string, o options, names []string) error {
	isChosen := func(name string) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(part string) bool { return strings.Contains(name, part) })
	}
	fmt.Println("| Feature | CLI, MB/s | MB per CPU second | Peak MiB | 3 records, ms | Go API, MB/s |\n|---|--:|--:|--:|--:|--:|")
	for _, feature := range features.All() {
		if isChosen(feature.Name) {
			if err := timeFeature(feature, filepath.Join(dir, "feature"), debatch, o); err != nil {
				return fmt.Errorf("%s: %w", feature.Name, err)
			}
		}
	}
	if err := timeTools(filepath.Join(dir, "tool"), debatch, o.runs, isChosen); err != nil {
		return err
	}
	if !isChosen("workspaces") {
		return nil
	}
	return timeTestRunner(filepath.Join(dir, "tests"), debatch)
}

// timeFeature prints one row. The smallest input shows the cost of starting, and the full one the speed.
func timeFeature(feature features.Feature, dir, debatch string, o options) error {
	if _, err := writeWorkspace(feature, dir, 0); err != nil {
		return err
	}
	cold, err := timeCommand(feature, dir, debatch, o.runs)
	if err != nil {
		return err
	}
	size, err := writeWorkspace(feature, dir, o.megabytes)
	if err != nil {
		return err
	}
	full, err := timeCommand(feature, dir, debatch, o.runs)
	if err != nil {
		return err
	}
	api := ""
	if feature.Flags == nil {
		seconds, err := timeAPI(dir)
		if err != nil {
			return err
		}
		api = fmt.Sprintf("%.0f", size/seconds)
	}
	fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %s |\n", feature.Name, size/full.wall, size/full.cpu, full.peakMiB, cold.wall*1e3, api)
	return nil
}

// writeWorkspace replaces a folder with a feature's workspace, and returns the real size of its input in MB.
func writeWorkspace(feature features.Feature, dir string, megabytes float64) (float64, error) {
	files, err := feature.Workspace(int(megabytes * 1e6))
	if err != nil {
		return 0, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777)); err != nil {
		return 0, err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return 0, err
		}
	}
	return float64(len(files["input.txt"])) / 1e6, nil
}

// timeCommand returns the median cost of debatch run on a feature's workspace.
func timeCommand(feature features.Feature, dir, debatch string, runs int) (cost, error) {
	out := filepath.Join(dir, "out")
	command := append([]string{debatch, "run", dir}, feature.Flags...)
	if slices.Contains(feature.Flags, "--out") {
		command = append(command, out)
	}
	status := 0
	if feature.Suspends {
		status = 1
	}
	var costs []cost
	for range max(runs, 1) {
		c, err := measure(command, status)
		if err != nil {
			return cost{}, err
		}
		if err := os.RemoveAll(out); err != nil {
			return cost{}, err
		}
		costs = append(costs, c)
	}
	return middleOf(costs), nil
}

// timeAPI times Load and Run, which hands out every message with all its properties.
func timeAPI(dir string) (seconds float64, err error) {
	start := time.Now()
	pipeline, err := engine.Load(os.DirFS(dir), ".", engine.Options{})
	if err != nil {
		return 0, err
	}
	for _, err := range pipeline.Run(context.Background()) {
		if err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds(), nil
}

func timeTestRunner(dir, debatch string) error {
	const workspaces = 1000
	all := samples.List()
	for i := range workspaces {
		if err := copySample(all[i%len(all)].Name, filepath.Join(dir, fmt.Sprint(i))); err != nil {
			return err
		}
	}
	c, err := measure([]string{debatch, "test", dir}, 0)
	fmt.Printf("\ndebatch test on %d workspaces: %.2f s, %.0f MiB\n", workspaces, c.wall, c.peakMiB)
	return err
}
