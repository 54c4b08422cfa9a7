package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/debatch/debatch/internal/siteserver"
)

type serveCommand struct {
	Workspace string `arg:"" optional:"" help:"A folder, or a debatch.yaml, to open in the playground."`
	Port      uint16 `default:"8321" help:"The port on 127.0.0.1. 0 takes any free one."`
	Site      string `placeholder:"DIR" help:"Serve this generated site instead of the built-in one."`
}

func (*serveCommand) Help() string {
	return `Only this machine can connect. Edits made in the browser are not written back to the folder.

Examples:

    debatch serve
    debatch serve demo --port 9000`
}

func (c *serveCommand) Run(ctx context.Context, g *globals) error {
	err := siteserver.Serve(ctx, siteserver.Options{
		Port: int(c.Port), Folder: c.Site, Workspace: c.Workspace,
		Warn: func(message string) { fmt.Fprintln(os.Stderr, "warning:", message) },
		Ready: func(address string) {
			if g.JSON {
				_ = printJSON(map[string]string{"url": address}) // Serving goes on whether or not anyone reads this.
				return
			}
			fmt.Printf("The playground is at %s\nPress Ctrl-C to stop.\n", address)
		},
	})
	if errors.Is(err, siteserver.ErrNotEmbedded) {
		return usage(err.Error(), "run `make build` in the source (it needs Node.js), or pass a copy of the site with --site DIR")
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return usage(err.Error(), "choose another port with --port, or any free one with --port 0")
	}
	return err
}
