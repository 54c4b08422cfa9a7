package e2e

import (
	"testing"

	"github.com/debatch/debatch/internal/siteserver"
)

func TestServeOpensALocalWorkspace(t *testing.T) {
	address, stopped := make(chan string), make(chan error, 1)
	options := siteserver.Options{Folder: siteDir, Workspace: "../samples/header-properties", Ready: func(a string) { address <- a }}
	go func() { stopped <- siteserver.Serve(t.Context(), options) }()
	select {
	case err := <-stopped:
		t.Fatal(err)
	case playground := <-address:
		b := newTab(t)
		b.open(playground)
		b.waitFor(showsMessages(4))
	}
}
