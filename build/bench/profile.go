package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/internal/features"
)

// compilerProfile is where Go looks for the profile that guides its compiler.
const compilerProfile = "cmd/debatch/default.pgo"

// writeCompilerProfile profiles every workload and every feature, so that the compiler favours no single one.
func writeCompilerProfile(dir string, o options) error {
	var profiles []*profile.Profile
	for _, w := range workloads {
		found, err := profileWorkload(w, filepath.Join(dir, "input"), o)
		if err != nil {
			return err
		}
		profiles = append(profiles, found)
	}
	for _, feature := range features.All() {
		// The file system takes nearly all the time of --out.
		if slices.Contains(feature.Flags, "--out") {
			continue
		}
		found, err := profileFeature(feature, filepath.Join(dir, "feature"), o)
		if err != nil {
			return err
		}
		profiles = append(profiles, found)
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return err
	}
	// The compiler needs only names and lines. The mappings would name this machine's files.
	merged.Mapping = nil
	for _, location := range merged.Location {
		location.Mapping = nil
	}
	for _, function := range merged.Function {
		function.Filename = filepath.Base(function.Filename)
	}
	var encoded bytes.Buffer
	if err := merged.Write(&encoded); err != nil {
		return err
	}
	return os.WriteFile(compilerProfile, encoded.Bytes(), 0o666)
}

func profileWorkload(w workload, path string, o options) (_ *profile.Profile, err error) {
	if err := w.input.writeFile(path, o.megabytes, o.seed); err != nil {
		return nil, err
	}
	input, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, input.Close()) }()
	return profileRun(workloadsDir, w.name+".yaml", engine.Output{Stream: io.Discard}, engine.Input{Name: w.name, Reader: input})
}

func profileFeature(feature features.Feature, dir string, o options) (*profile.Profile, error) {
	// There are many more features than workloads, and some are far slower.
	const share = 0.05
	if _, err := writeWorkspace(feature, dir, share*o.megabytes); err != nil {
		return nil, err
	}
	if slices.Contains(feature.Flags, "--json") {
		return profileRun(dir, ".", engine.Output{JSON: io.Discard})
	}
	return profileRun(dir, ".", engine.Output{Stream: io.Discard})
}

func profileRun(dir, config string, out engine.Output, inputs ...engine.Input) (*profile.Profile, error) {
	pipeline, err := engine.Load(os.DirFS(dir), config, engine.Options{})
	if err != nil {
		return nil, err
	}
	var samples bytes.Buffer
	if err := pprof.StartCPUProfile(&samples); err != nil {
		return nil, err
	}
	_, err = pipeline.Write(context.Background(), out, inputs...)
	pprof.StopCPUProfile()
	if err != nil {
		return nil, err
	}
	return profile.Parse(&samples)
}
