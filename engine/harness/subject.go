package harness

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

// subject is a compiled workspace under test: a pipeline or an application. All its cases share it.
type subject interface {
	Config() *workspace.Config
	HasSensitive() bool
	// run gives a case's inputs to it, and leaves the results in the test. The error says that it could not.
	run(ctx context.Context, t *test) error
	// sendPorts returns the pattern for the file names of each port, which may be "".
	sendPorts() map[string]string
	// flatPort returns a port that is known to write flat files, or nil.
	flatPort(name string) *stage.Stage
	// statesEncoding reports whether a port names an encoding, itself or in its pipeline's assembler.
	statesEncoding(port string) bool
}

func (o *Options) load(fsys fs.FS, folder string) (subject, error) {
	config, err := engine.ReadConfig(fsys, folder)
	if err != nil {
		return nil, err
	}
	config.BizTalk = config.BizTalk || o.BizTalk
	config.Accept = slices.Concat(config.Accept, o.Accept)
	if config.Application != nil {
		return loadApplication(fsys, config, o.Engine)
	}
	compiled, err := engine.New(fsys, config, o.Engine)
	if err != nil {
		return nil, err
	}
	return plainSubject{(*pipeline.Plan)(compiled)}, nil
}

// plainSubject is a workspace that is one pipeline.
type plainSubject struct {
	*pipeline.Plan
}

func (p plainSubject) run(ctx context.Context, t *test) error {
	names := t.folder.inputs
	if t.Name == t.Workspace {
		// This opens the input that the configuration names.
		names = []string{""}
	}
	var inputs []engine.Input
	for _, name := range names {
		input, opened, err := p.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }()
		inputs = append(inputs, input)
	}
	out := engine.Output{Report: t.report, Create: t.create}
	if t.needsMessages() {
		out.Message = func(m engine.Message) error {
			t.messages = append(t.messages, m)
			return nil
		}
	}
	// The error repeats what Report has seen.
	t.summary, _ = (*engine.Pipeline)(p.Plan).Write(ctx, out, inputs...)
	return nil
}

func (p plainSubject) sendPorts() map[string]string {
	ports := map[string]string{}
	for _, at := range p.Graph() {
		if at.Kind == stage.Port {
			ports[at.PortName()] = at.Port.File
		}
	}
	return ports
}

func (p plainSubject) flatPort(name string) *stage.Stage {
	if port := p.Graph().SendPort(name); port != nil && port.Disassemble != nil {
		return port
	}
	return nil
}

func (p plainSubject) statesEncoding(name string) bool {
	return p.Graph().SendPort(name).StatesEncoding
}

func (t *test) report(d *engine.Diagnostic) { t.diagnostics = append(t.diagnostics, d) }

func (t *test) create(name, port string) (io.WriteCloser, error) {
	created := &file{name: name, port: port, number: len(t.outputs) + 1}
	if !strings.HasPrefix(name, outcome.SuspendedFolder+"/") {
		t.outputs = append(t.outputs, created)
	}
	return created, nil
}

func (t *test) needsMessages() bool { return len(t.folder.Properties) > 0 || t.folder.hasMessages }
