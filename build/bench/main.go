// Command bench times Debatch beside hand-written programs that do the same work, after checking that they agree.
//
// Run it from the repository's root. It needs GNU time, and the .NET 10 SDK for the .NET peer:
//
//	go run ./build/bench [flags] [WORKLOAD...]
//
// The peers use one thread, have their format compiled in, read no schema and validate nothing. The exit status is 1
// if a target is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// workload is a configuration in workloads/, with its input and its targets.
type workload struct {
	name               string
	input              format
	mapped, flatOutput bool
	speedup            float64 // over the fastest peer, per CPU second
	peakMiB            float64
}

var workloads = []workload{
	{name: "readings", input: readingsCSV, speedup: 2, peakMiB: 32},
	{name: "group", input: readingsCSV, speedup: 2, peakMiB: 128},
	{name: "orders-xml", input: ordersXML, speedup: 5, peakMiB: 32},
	{name: "map", input: purchasesXML, mapped: true, speedup: 8, peakMiB: 32},
	{name: "compose", input: purchasesFlat, mapped: true, flatOutput: true, speedup: 8, peakMiB: 32},
}

type options struct {
	debatch, dotnet string
	all, features   bool
	profile         bool
	megabytes       float64
	runs            int
	seed            uint64
}

func main() {
	var o options
	flag.StringVar(&o.debatch, "debatch", "", "the `program` to time, instead of a fresh build")
	flag.StringVar(&o.dotnet, "dotnet", "dotnet", "the .NET SDK's `program`")
	flag.BoolVar(&o.all, "all", false, "add saxon and xsltproc from the PATH, which hold the batch in memory")
	flag.BoolVar(&o.features, "features", false, "time each feature alone, through the command line and the Go API, and then the tools")
	flag.BoolVar(&o.profile, "profile", false, "time nothing, but write "+compilerProfile+" anew")
	flag.Float64Var(&o.megabytes, "size", 200, "the input's size in `MB`")
	flag.IntVar(&o.runs, "runs", 3, "how many runs to take the median of")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the inputs")
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, names []string) (err error) {
	dir, err := os.MkdirTemp("", "debatch-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if o.profile {
		return writeCompilerProfile(dir, o)
	}
	if o.debatch == "" {
		o.debatch = filepath.Join(dir, "debatch")
		if err := runQuietly("go", "build", "-o", o.debatch, "./cmd/debatch"); err != nil {
			return err
		}
	}
	if o.features {
		return timeFeatures(dir, o.debatch, o, names)
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	programs, err := buildPrograms(dir, o)
	if err != nil {
		return err
	}

	fmt.Println("| Workload | Program | MB/s | MB per CPU second | Peak MiB | 3 records, ms |\n|---|---|--:|--:|--:|--:|")
	verdicts := "\n"
	missed := false
	for _, w := range chosen {
		able := slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return p.command(w, "") == nil })
		costs, err := timeWorkload(w, able, filepath.Join(dir, "input"), o)
		if err != nil {
			return err
		}
		verdict, met := w.judge(costs)
		verdicts += verdict + "\n"
		missed = missed || !met
	}
	fmt.Print(verdicts)
	if missed {
		return errors.New("a target was missed")
	}
	return nil
}

func choose(names []string) ([]workload, error) {
	if len(names) == 0 {
		return workloads, nil
	}
	var chosen []workload
	for _, name := range names {
		i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q in %s", name, workloadsDir)
		}
		chosen = append(chosen, workloads[i])
	}
	return chosen, nil
}

// timeWorkload prints a row for each program and returns their costs at full size.
func timeWorkload(w workload, programs []program, input string, o options) ([]cost, error) {
	const checkedMB = 2
	if err := w.input.writeFile(input, checkedMB, o.seed); err != nil {
		return nil, err
	}
	if err := checkAgreement(programs, w, input); err != nil {
		return nil, err
	}
	timeAt := func(megabytes float64) ([]cost, error) {
		if err := w.input.writeFile(input, megabytes, o.seed); err != nil {
			return nil, err
		}
		return medians(programs, w, input, max(o.runs, 1))
	}
	cold, err := timeAt(0)
	if err != nil {
		return nil, err
	}
	full, err := timeAt(o.megabytes)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(input)
	if err != nil {
		return nil, err
	}
	megabytes := float64(info.Size()) / 1e6
	for i, c := range full {
		fmt.Printf("| %s | %s | %.0f | %.0f | %.0f | %.0f |\n",
			w.name, programs[i].name, megabytes/c.wall, megabytes/c.cpu, c.peakMiB, cold[i].wall*1e3)
	}
	return full, nil
}

// judge compares the last cost, Debatch's, with the best of the others and with the targets.
func (w workload) judge(costs []cost) (verdict string, met bool) {
	own, peers := costs[len(costs)-1], costs[:len(costs)-1]
	memory := fmt.Sprintf("%.0f MiB (target %.0f)", own.peakMiB, w.peakMiB)
	if len(peers) == 0 {
		return fmt.Sprintf("%s: no peer ran, so neither output nor speed was compared; %s", w.name, memory), false
	}
	best := peers[0]
	for _, c := range peers {
		best.wall = min(best.wall, c.wall)
		best.cpu = min(best.cpu, c.cpu)
	}
	speedup := best.cpu / own.cpu
	return fmt.Sprintf("%s: %.2f× the fastest peer per CPU second (target %.0f×), %.2f× by the clock, %s",
		w.name, speedup, w.speedup, best.wall/own.wall, memory), speedup >= w.speedup && own.peakMiB <= w.peakMiB
}
