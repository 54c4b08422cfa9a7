package siteserver

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// ErrNotEmbedded says that this program was built without the site.
var ErrNotEmbedded = errors.New("this build of debatch has no playground in it")

// Options say what to serve.
type Options struct {
	// Port is on the loopback interface. Zero takes any free port.
	Port int
	// Folder holds a generated site, to serve instead of the embedded one.
	Folder string
	// Workspace is a folder, or a configuration file in one, for the playground to open.
	Workspace string
	// Ready is given the playground's address once it can be opened.
	Ready func(address string)
	// Warn is told what is left out of the workspace's folder, or served from beyond it.
	Warn func(message string)
}

// Serve serves the site to this machine alone, until ctx ends.
func Serve(ctx context.Context, o Options) error {
	files, err := open(o.Folder)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("/", Handler(files))
	start := "/playground/"
	if o.Workspace != "" {
		workspace, err := newWorkspace(o.Workspace, o.Warn)
		if err != nil {
			return err
		}
		routes.Handle("GET /playground/workspace.zip", workspace)
		start += "#workspace"
	}

	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(o.Port))
	if err != nil {
		return err
	}
	server := &http.Server{Handler: localOnly(routes), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	o.Ready("http://" + listener.Addr().String() + start)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func open(folder string) (fs.FS, error) {
	if folder != "" {
		files := os.DirFS(folder)
		if _, err := fs.Stat(files, "playground/index.html"); err != nil {
			return nil, fmt.Errorf("%s is not a Debatch site: it has no playground/index.html", folder)
		}
		return files, nil
	}
	if embedded == "" {
		return nil, ErrNotEmbedded
	}
	return zip.NewReader(strings.NewReader(embedded), int64(len(embedded)))
}
