package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

// The words of a command line that stand for files.
const (
	inputFile  = "{input}"
	outputFile = "{output}"
)

// mostOutput is the most that a program may write for one input.
const mostOutput = 256 << 20

// program is what verify --command runs for each input. No shell is involved, and no input ever becomes part of its line.
type program struct {
	words   []string
	timeout time.Duration
	// folder holds the files that the line names.
	folder string
}

func newProgram(line string, timeout time.Duration) (*program, error) {
	words, err := splitWords(line)
	if err != nil {
		return nil, err
	}
	if timeout <= 0 {
		return nil, usage("--timeout must be a time such as 30s", "")
	}
	folder, err := os.MkdirTemp("", "debatch-verify-")
	return &program{words: words, timeout: timeout, folder: folder}, err
}

func (p *program) close() { _ = os.RemoveAll(p.folder) } // What is left is in the system's temporary folder.

// splitWords cuts a line at white space outside quotes. A backslash is itself, as in a path on Windows.
func splitWords(line string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	isInWord := false
	for _, c := range line + " " {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(c)
		case c == '"' || c == '\'':
			quote = c
			isInWord = true
		case strings.ContainsRune("|<>", c):
			return nil, usage("--command is run without a shell, so "+string(c)+" has no meaning in it", `name the shell yourself, as in --command "sh -c 'a | b'"`)
		case !unicode.IsSpace(c):
			word.WriteRune(c)
			isInWord = true
		case isInWord:
			words = append(words, word.String())
			word.Reset()
			isInWord = false
		}
	}
	if quote != 0 || words == nil {
		return nil, usage("--command needs a program, and each of its quotes closed", "")
	}
	return words, nil
}

func (p *program) names(file string) bool {
	return slices.ContainsFunc(p.words, func(word string) bool { return strings.Contains(word, file) })
}

func (p *program) run(ctx context.Context, input []byte) ([]byte, error) {
	in, out := filepath.Join(p.folder, "input.xml"), filepath.Join(p.folder, "output.xml")
	words := make([]string, len(p.words))
	for i, word := range p.words {
		words[i] = strings.NewReplacer(inputFile, in, outputFile, out).Replace(word)
	}
	// The last input's output must not pass for this one's.
	if err := errors.Join(os.RemoveAll(out), os.WriteFile(in, input, 0o600)); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	stdout, stderr := &cappedBuffer{room: mostOutput, onFull: cancel}, &cappedBuffer{room: 2000}
	command := exec.CommandContext(limited, words[0], words[1:]...)
	command.Stdout = stdout
	command.Stderr = stderr
	command.WaitDelay = time.Second
	stopWithChildren(command)
	if !p.names(inputFile) {
		command.Stdin = bytes.NewReader(input)
	}
	err := command.Run()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.room < 0:
		return nil, commandError(fmt.Sprintf("%s wrote more than %d MB for one input", words[0], mostOutput>>20), "")
	case limited.Err() != nil:
		return nil, commandError(fmt.Sprintf("%s did not finish within %s", words[0], p.timeout), "raise --timeout, and check that it does not wait for a key")
	case hasExited:
		return nil, author.Rejection(strings.TrimSuffix(err.Error()+": "+strings.TrimSpace(string(stderr.kept)), ": "))
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, commandError(fmt.Sprintf("cannot run %s: %v", words[0], errors.Unwrap(err)), "put a path that has spaces in quotes")
	case !p.names(outputFile):
		return stdout.kept, nil
	}
	output, err := os.ReadFile(out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, author.Rejection("it wrote no " + outputFile)
	}
	return output, err
}

func commandError(message, hint string) error {
	return &engine.Diagnostic{Code: "verify-command", Severity: engine.SeverityError, Message: message, Hint: hint}
}

// cappedBuffer keeps the start of what is written to it. Its room is negative once it has dropped something.
type cappedBuffer struct {
	kept   []byte
	room   int
	onFull func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.kept = append(b.kept, p[:max(min(len(p), b.room), 0)]...)
	b.room = max(b.room-len(p), -1)
	if b.room < 0 && b.onFull != nil {
		b.onFull()
	}
	return len(p), nil
}
