//go:build !js

package engine

import (
	"context"
	"time"

	"github.com/debatch/debatch/engine/internal/dropfolder"
)

// WatchOptions say where [Pipeline.Watch] takes files from and puts them. Only In and Out are needed.
type WatchOptions struct {
	In, Out string
	// Mask selects file names as Windows does: in any letter case, with * and ? as the only wildcards. The default is *.
	Mask string
	// Settle is how long a file must stay unchanged before it is read. The default is one second.
	Settle time.Duration
	// Once stops when In is empty, and closes the open groups then.
	Once bool

	// Report sees each error and warning.
	Report func(*Diagnostic)
	// Done sees each file once its outputs are in place. The name is "" for groups that closed on their own.
	Done func(name string, summary Summary)
}

// Watch processes the files dropped into a folder until ctx ends, which is no error.
// An input is deleted only once its outputs are durable, so the process may be killed at any moment.
func (p *Pipeline) Watch(ctx context.Context, o WatchOptions) error {
	return dropfolder.Watch(ctx, p.plan(), dropfolder.Options(o))
}
