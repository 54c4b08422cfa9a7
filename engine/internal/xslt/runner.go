package xslt

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Runner applies one stylesheet on one goroutine, reusing its memory from message to message.
type Runner struct {
	xpath.Context
	sheet *Stylesheet
	call  Call

	document, current xmldoc.Node
	site              int
	rule              *rule // the one being applied, for xsl:apply-imports
	depth, height     int   // templates running, and the instructions nested in them
	arguments         []argument
	globals           []xpath.Value
	globalNodes       []xmldoc.Node
	warnings          diag.List

	builder
	stripped, draft xmldoc.Tree
	sorting         sortBuffers
	scratch         []byte
	counts          [][]counted
	indexes         map[indexName]*keyIndex
	// What follows holds for every message.
	lastingIndexes map[indexName]*keyIndex
	opened         map[reference]xmldoc.Node
	paths          map[*xmldoc.Tree]string
	pictures       map[pictureName]*picture
	// watcher is nil unless the stylesheet is watched.
	watcher *watcher

	// DiscardInput, if set, is called when a large result must still be rewritten, and the input's nodes are no longer needed.
	DiscardInput func()
}

// NewRunner returns a runner for one goroutine. Static fields of scripts live as long as it does.
func (s *Stylesheet) NewRunner() *Runner { return s.NewRunnerWith(new(State)) }

func (r *Runner) init(s *Stylesheet, state *State) {
	*r = Runner{
		sheet: s, call: Call{state: state}, globals: make([]xpath.Value, len(s.globals)), counts: make([][]counted, s.numberers),
		indexes: map[indexName]*keyIndex{}, lastingIndexes: map[indexName]*keyIndex{},
		opened: map[reference]xmldoc.Node{}, paths: map[*xmldoc.Tree]string{}, pictures: map[pictureName]*picture{},
		watcher: r.watcher, DiscardInput: r.DiscardInput,
	}
	r.Host = r
	r.Watcher = r.watcher
	r.names = map[spelling]*xmldoc.Name{}
}

func runnerOf(c *xpath.Context) *Runner { return c.Host.(*Runner) }

// Run applies the stylesheet to a document, and adds the result to out, which must be another tree.
// The result's strings live in the input, the stylesheet, out or the heap. The warnings are what
// xsl:message said. An error from env.Interrupt is returned as it is.
func (r *Runner) Run(env *dotnet.Env, document xmldoc.Node, out *xmldoc.Tree) (result xmldoc.Node, warnings diag.List, err error) {
	s, mark := r.sheet, out.Mark()
	r.reset(env)
	input := document
	var draft xmldoc.Node
	if s.stripsAny(document) {
		document = s.strip(document, &r.stripped)
	}
	r.document, r.tree = document, out
	if s.needsFinishing() {
		r.tree = &r.draft
	}
	err = r.Try(document, func() {
		draft = r.tree.OpenDocument()
		if s.hasEffects {
			for _, g := range s.globals {
				r.global(g)
			}
		}
		r.apply(s.start, document, nil)
		r.tree.Close()
		if s.needsFinishing() {
			result = r.finish(draft, out)
		} else {
			r.checkMethod(draft)
			result = draft
		}
	})
	r.loop.end()
	r.call.endMessage()
	if r.watcher != nil {
		r.watcher.end(input, draft, result)
	}
	if r.draft.Len() >= xmldoc.ManyNodes {
		r.draft.Free()
	}
	if r.stripped.Len() >= xmldoc.ManyNodes {
		r.stripped.Free()
	}
	warnings = s.relocated(r.warnings)
	if err != nil {
		err = r.placed(err)
		out.Rewind(mark)
		r.init(s, r.call.state) // a runaway may have left a great deal behind
	}
	return result, warnings, err
}

func (r *Runner) reset(env *dotnet.Env) {
	if r.watcher != nil {
		r.watcher.begin()
	}
	r.call.Env = env
	r.call.Context = &r.Context
	r.call.arguments = r.call.arguments[:0]
	r.Interrupt, r.warnings = nil, nil
	if env != nil {
		r.Interrupt = env.Interrupt
	}
	r.site = 0
	r.mayHaveInvalidText = false
	r.unescapedAt = -1
	r.globalNodes = r.globalNodes[:0]
	for i := range r.globals {
		r.globals[i].Type = unset
	}
	for i := range r.counts {
		r.counts[i] = r.counts[i][:0]
	}
	if len(r.indexes) > 0 {
		clear(r.indexes)
	}
	// Unlike Reset, Rewind leaves alone the strings that earlier results may hold.
	r.stripped.Rewind(xmldoc.Mark{})
	r.draft.Rewind(xmldoc.Mark{})
	for _, tree := range r.fragments {
		tree.Rewind(xmldoc.Mark{})
	}
}

func (r *Runner) here(d *diag.Diagnostic) *diag.Diagnostic {
	at := r.sheet.sites[r.site]
	return d.At(at.span).In(at.source)
}

// placed points an error at the instruction that was running, or adds that to an error from elsewhere.
func (r *Runner) placed(err error) error {
	if !isDiagnostic(err) {
		return err
	}
	var list diag.List
	for _, original := range diag.From(err) {
		d := new(*original)
		d.Notes = slices.Clone(d.Notes)
		if d.File == "" {
			d = r.here(d)
		} else {
			at := r.sheet.sites[r.site]
			d.Notef("called from", at.source.Locate(at.span), "")
		}
		list = append(list, d)
	}
	return r.sheet.relocated(list)
}

func failed(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("map-failed", format, args...)
}

// aboutInput marks the whole text of an error as a value. It is for a failure to find something by a name
// that may have come from the message, where the error was worded for names that a stylesheet spells out.
func aboutInput(err error) error {
	var marked diag.List
	for _, original := range diag.From(err) {
		d := new(*original)
		if d.Statement().Masked() == d.Statement().String() {
			d.Restatef("%s", diag.Value(d.Statement().String()))
			d.Hintf("%s", diag.Value(d.Advice().String()))
		}
		marked = append(marked, d)
	}
	return marked
}

// remember stores a value in a cache that the contents of messages could otherwise grow without end.
func remember[K comparable, V any](cache map[K]V, key K, value V) V {
	const mostRemembered = 4096
	if len(cache) >= mostRemembered {
		clear(cache)
	}
	cache[key] = value
	return value
}
