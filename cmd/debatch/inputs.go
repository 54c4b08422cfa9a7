package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/debatch/debatch/engine"
)

// inputSet is the inputs of one command. Each file is opened only when it is reached, as there may be thousands.
type inputSet struct {
	list     []engine.Input
	open     *os.File
	progress *progress
}

// unknownSize makes the progress bar a spinner.
const unknownSize = -1

// openInputs checks that every input is there. stdoutIsFree says that no results will be printed.
func openInputs(ctx context.Context, names []string, stdoutIsFree bool) (*inputSet, error) {
	set := &inputSet{}
	var total int64
	for _, name := range names {
		if name == stdinName {
			if isTerminal(os.Stdin) {
				return nil, usage("there is no input", "name a file, or pipe one in")
			}
			set.list = append(set.list, engine.Input{Name: "stdin", Reader: set.counted(interruptible(ctx, os.Stdin))})
			total = unknownSize
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		}
		if info.IsDir() {
			return nil, usage(name+" is a folder, not a file", "")
		}
		if total != unknownSize {
			total += info.Size()
		}
		set.list = append(set.list, engine.Input{Name: name, Reader: set.counted(set.lazy(name))})
	}
	if isTerminal(os.Stderr) && (stdoutIsFree || !isTerminal(os.Stdout)) {
		set.progress = &progress{total: total, start: time.Now()}
	}
	return set, nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// lazy opens a file at its first read, and closes the one before it.
func (s *inputSet) lazy(name string) io.Reader {
	var file *os.File
	return readerFunc(func(p []byte) (n int, err error) {
		if file == nil {
			_ = s.open.Close() // It was only read, or is nil.
			file, err = os.Open(name)
			if err != nil {
				return 0, err
			}
			s.open = file
		}
		return file.Read(p)
	})
}

func (s *inputSet) counted(r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		s.progress.add(n)
		return n, err
	})
}

// interruptible lets Ctrl-C end a read that a silent pipe would block for ever.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		// The wrapper hides the file's WriteTo, which would pass over this buffer for a smaller one.
		_, err := io.CopyBuffer(writer, struct{ io.Reader }{r}, make([]byte, 64<<10))
		writer.CloseWithError(err)
	}()
	return reader
}

func (s *inputSet) close() {
	_ = s.open.Close()
	s.progress.clear()
}

// progress draws a bar once an input has taken a while. A nil one draws nothing.
// Its errors are ignored: a terminal that cannot show the bar is no reason to fail.
type progress struct {
	total, done int64
	start       time.Time
	bar         atomic.Pointer[progressbar.ProgressBar]
}

func (p *progress) add(n int) {
	if p == nil {
		return
	}
	p.done += int64(n)
	if bar := p.bar.Load(); bar != nil {
		_ = bar.Set64(p.done)
	} else if time.Since(p.start) > 300*time.Millisecond {
		p.bar.Store(progressbar.NewOptions64(p.total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true),
			progressbar.OptionUseANSICodes(runtime.GOOS != "windows"),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0)))
	}
}

func (p *progress) clear() {
	if p != nil && p.bar.Load() != nil {
		_ = p.bar.Load().Clear()
	}
}
