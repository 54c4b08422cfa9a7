package receive

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Reading says where the messages of an input go.
type Reading struct {
	Run *lane.Run
	// Onward returns the way from the port to the end, for one lane.
	Onward func(*lane.Lane) lane.Handler
	// Context is what an adapter gives each message, beside the name of its file.
	Context property.List
	// Kept, if not nil, saves setting up again for each input. The readings that share it must have the same Onward,
	// and runs that differ only in what they have read so far.
	Kept Setups
	// Serial keeps all the work on the calling goroutine.
	Serial bool
	// Window, if set, sees each window before its messages are processed. It may be called on any goroutine.
	Window func(*interchange.Batch)
}

// Setups keeps a setup for each way of reading. It serves one goroutine.
type Setups map[setupKey]*setup

type setupKey struct {
	reader   *reader
	encoding *charset.Encoding
}

// setup is what one input leaves for the next. Making it costs more than reading a small input does.
type setup struct {
	newParser func() interchange.Parser
	spare     interchange.Spare
	// intake is that of the first window, or nil.
	intake *intake
}

// reading is one input as a run goes through it.
type reading struct {
	Reading
	*Opened
	setup *setup
	// preceding counts the messages of earlier inputs.
	preceding int
	// shared are the system properties that all its messages have.
	shared property.List

	// These grow as windows are committed. warned has the codes of the warnings so far.
	warned map[string]bool
	totals audit
	// foundLast says that some message was known to be the last.
	foundLast bool
}

// Read passes every message of the input on, and checks the input as a whole.
func (in *Opened) Read(o Reading) error {
	run := o.Run
	if in.warning != nil {
		run.Note(in.warning)
	}
	r := in.begin(o)
	var err error
	r.setup, err = r.findSetup()
	if err != nil {
		return err
	}
	in.newParser = r.setup.newParser
	err = interchange.Read(run.Context, in.text, r.options())
	if r.setup.spare.IsEmpty() {
		r.setup.intake = nil // It would keep the last window alive.
	}
	if err != nil {
		return err
	}
	problems := r.checkWhole()
	for _, d := range problems {
		d.In(&diag.Source{Name: in.name})
	}
	if problems.Err() != nil {
		return problems
	}
	run.Note(problems...)
	return run.Suspended.Flush()
}

// Reread returns what passes windows of the input on again, in another run. Read must have begun.
func (in *Opened) Reread(o Reading) *interchange.Rereader {
	r := in.begin(o)
	r.setup = &setup{newParser: in.newParser}
	return interchange.NewRereader(r.options())
}

func (in *Opened) begin(o Reading) *reading {
	run := o.Run
	run.Recoverable = in.settings.Recoverable
	run.SourceEncoding = cmp.Or(run.SourceEncoding, in.Encoding)
	run.Summary.Encoding = in.Encoding.Name()
	r := &reading{Reading: o, Opened: in, preceding: run.Summary.Read, warned: map[string]bool{}}
	r.shared = r.sharedProperties()
	return r
}

func (r *reading) options() interchange.Options {
	return interchange.Options{
		Source:     r.start(),
		Size:       r.size,
		NewParser:  r.setup.newParser,
		NewHandler: r.newHandler,
		Spare:      &r.setup.spare,
		Serial:     r.Serial || r.Run.IsObserved() || r.Run.Sink.Interrupt != nil,
		WindowSize: r.Run.Sink.WindowSize,
		SeeksLast:  r.Run.Catalog.IsNamed(property.LastInterchangeMessage),
	}
}

func (r *reading) findSetup() (*setup, error) {
	key := setupKey{r.reader, r.Encoding}
	if kept := r.Kept[key]; kept != nil {
		return kept, nil
	}
	newParser, err := r.Parsers(r.Encoding, r.needsField)
	if err != nil {
		return nil, err
	}
	made := &setup{newParser: newParser}
	if r.Kept != nil {
		r.Kept[key] = made
	}
	return made, nil
}

// newHandler gives the first window the setup's intake. It is asked for that one before any other goroutine starts.
func (r *reading) newHandler() interchange.Handler {
	switch kept := r.setup.intake; {
	case kept == nil:
		r.setup.intake = r.newIntake()
	case kept.reading != r:
		kept.turnTo(r)
	default:
		return r.newIntake()
	}
	return r.setup.intake
}

// IsRecoverable reports whether a message that fails costs only itself.
func (in *Opened) IsRecoverable() bool { return in.settings.Recoverable }

// needsField is true of every field for an observer, even a brief one, whose parsers may serve again for the detail.
func (r *reading) needsField(field schema.Promotion) bool {
	d := r.Run.Catalog.Lookup(field.Space, field.Name)
	return d != nil && (r.Run.IsObserved() || r.Run.Needs(d))
}

func (r *reading) sharedProperties() property.List {
	const own = 4
	shared := append(make(property.List, 0, own+len(r.Context)),
		property.System(property.InterchangeID, filename.Braced(r.Run.InterchangeGUID()), false),
		property.System(property.ReceivedFileName, r.Run.SourceName, false))
	if len(r.Mark) == 0 && r.stage.PassThrough == "" {
		shared.Set(property.System(property.SourceCharset, r.Encoding.Name(), false))
	}
	if r.settings.Name != "" {
		shared.Set(property.System(property.ReceivePortName, r.settings.Name, true))
	}
	for _, p := range r.Context {
		shared.Set(p)
	}
	return r.onlyWanted(shared)
}

func (r *reading) onlyWanted(properties property.List) property.List {
	return slices.DeleteFunc(properties, func(p property.Property) bool { return !r.Run.Wants(p.Definition) })
}

// checkWhole checks what can be known of an input only at its end.
func (r *reading) checkWhole() (problems diag.List) {
	hasMessages := r.Run.Summary.Read > r.preceding
	switch {
	case !hasMessages && r.isBlank:
		return diag.List{emptyInput()}
	case !hasMessages:
		problems = diag.List{diag.Warnf("no-messages", "the input holds no messages")}
	case !r.foundLast && r.Run.Catalog.IsNamed(property.LastInterchangeMessage):
		return diag.List{diag.Errorf("last-message-unknown", "so much follows the last message that it left without BTS.LastInterchangeMessage").
			Hintf("remove the blank lines or comments at the end of the file, or route on another property")}
	}
	if rules := r.settings.Totals; rules != nil {
		problems = append(problems, r.totals.check(rules, r.settings.Accept)...)
	}
	return problems
}
