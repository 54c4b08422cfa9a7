package siteserver

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/internal/app/archive"
)

var generated = fstest.MapFS{
	"index.html":              {Data: []byte("home")},
	"playground/index.html":   {Data: []byte("playground")},
	"assets/engine-1.wasm":    {Data: []byte("plain")},
	"assets/engine-1.wasm.br": {Data: []byte("compressed")},
}

func TestHandler(t *testing.T) {
	const wasm = "/assets/engine-1.wasm"
	for _, test := range []struct {
		name, method, path, accept string
		status                     int
		body                       string
		headers                    map[string]string
	}{
		{name: "home", path: "/", status: 200, body: "home",
			headers: map[string]string{"Cache-Control": "no-cache", "Content-Security-Policy": contentSecurityPolicy}},
		{name: "brotli", path: wasm, accept: "gzip, br", status: 200, body: "compressed", headers: map[string]string{
			"Content-Encoding": "br", "Content-Type": "application/wasm", "Vary": "Accept-Encoding",
			"Cache-Control": "public, max-age=31536000, immutable"}},
		{name: "weighted brotli", path: wasm, accept: "br; q=0.5", status: 200, body: "compressed"},
		{name: "refused brotli", path: wasm, accept: "gzip, br;q=0", status: 200, body: "plain"},
		{name: "no brotli", path: wasm, accept: "gzip", status: 200, body: "plain", headers: map[string]string{"Content-Encoding": ""}},
		{name: "nothing precompressed", path: "/playground/", accept: "br", status: 200, body: "playground"},
		{name: "missing slash", path: "/playground?embed", status: 301, headers: map[string]string{"Location": "./playground/?embed"}},
		{name: "no listing", path: "/assets/", status: 404},
		{name: "no climbing", path: "/../index.html", status: 404},
		{name: "read-only", method: "POST", path: "/", status: 405},
	} {
		t.Run(test.name, func(t *testing.T) {
			request := httptest.NewRequest(test.method, test.path, nil)
			request.Header.Set("Accept-Encoding", test.accept)
			response := httptest.NewRecorder()
			Handler(generated).ServeHTTP(response, request)
			if response.Code != test.status || test.body != "" && response.Body.String() != test.body {
				t.Errorf("got %d %q, want %d %q", response.Code, response.Body, test.status, test.body)
			}
			for name, want := range test.headers {
				if got := response.Header().Get(name); got != want {
					t.Errorf("%s = %q, want %q", name, got, want)
				}
			}
		})
	}
}

func TestOnlyLocalHostNamesAreAnswered(t *testing.T) {
	for host, want := range map[string]int{
		"localhost:8321": 200, "LOCALHOST": 200, "127.0.0.1:8321": 200, "[::1]:8321": 200, "[::1]": 200,
		"example.test:8321": 403, "localhost.example.test": 403, "127.0.0.1.example.test": 403, "": 403,
	} {
		request := httptest.NewRequest("GET", "/", nil)
		request.Host = host
		response := httptest.NewRecorder()
		localOnly(Handler(generated)).ServeHTTP(response, request)
		if response.Code != want {
			t.Errorf("Host %q: got %d, want %d", host, response.Code, want)
		}
	}
}

func TestNetlifySendsTheSamePolicy(t *testing.T) {
	config, err := os.ReadFile("../../netlify.toml")
	check(t, err)
	if !bytes.Contains(config, []byte(`"`+contentSecurityPolicy+`"`)) {
		t.Errorf("netlify.toml lacks the policy that the browser tests run under: %s", contentSecurityPolicy)
	}
}

func TestServeSendsTheWorkspaceAndNothingBeyondIt(t *testing.T) {
	dir := folder(t, fstest.MapFS{
		"private.txt":            {Data: []byte("private")},
		"work/debatch.yaml":      {Data: []byte("input: in.txt")},
		"work/in.txt":            {Data: []byte("a\r\n")},
		"work/Schemas/Order.xsd": {Data: []byte("<schema/>")},
		"work/.env":              {Data: []byte("private")},
		"work/.git/config":       {Data: []byte("private")},
	})
	work := filepath.Join(dir, "work")
	for link, target := range map[string]string{"inside.txt": "in.txt", "outside.txt": "../private.txt", "up": ".."} {
		check(t, os.Symlink(target, filepath.Join(work, link)))
	}

	var skipped []string
	address, stopped := make(chan string), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	options := Options{Folder: folder(t, generated), Workspace: work,
		Ready: func(a string) { address <- a }, Warn: func(message string) { skipped = append(skipped, strings.Split(message, `"`)[1]) }}
	go func() { stopped <- Serve(ctx, options) }()
	playground, opensWorkspace := strings.CutSuffix(<-address, "#workspace")
	if !opensWorkspace || !strings.HasPrefix(playground, "http://127.0.0.1:") {
		t.Errorf("the address is %s", playground)
	}

	check(t, os.WriteFile(filepath.Join(work, "in.txt"), []byte("edited\r\n"), 0o644))
	response, err := http.Get(playground + "workspace.zip")
	check(t, err)
	data, err := io.ReadAll(response.Body)
	check(t, errors.Join(err, response.Body.Close()))
	want := map[string]string{
		"debatch.yaml": "input: in.txt", "in.txt": "edited\r\n", "inside.txt": "edited\r\n", "Schemas/Order.xsd": "<schema/>",
	}
	if diff := cmp.Diff(want, unzip(t, data)) + cmp.Diff([]string{"outside.txt", "up"}, skipped); diff != "" {
		t.Error(diff)
	}
	stop()
	check(t, <-stopped)
}

func TestANamedConfigurationReplacesTheUsualOne(t *testing.T) {
	dir := folder(t, fstest.MapFS{"debatch.yaml": {Data: []byte("usual")}, "other.yaml": {Data: []byte("other")}})
	workspace, err := newWorkspace(filepath.Join(dir, "other.yaml"), nil)
	check(t, err)
	data, err := workspace.zip()
	check(t, err)
	if diff := cmp.Diff(map[string]string{"debatch.yaml": "other"}, unzip(t, data)); diff != "" {
		t.Error(diff)
	}
}

func TestFilesThatTheConfigurationNamesAreGatheredButNoLinkIsFollowed(t *testing.T) {
	dir := folder(t, fstest.MapFS{
		"private.txt":        {Data: []byte("private")},
		"Acme/Order.xsd":     {Data: []byte("<schema/>")},
		"tests/debatch.yaml": {Data: []byte("input: in.txt\nreceive:\n  schema: ../Acme/Order.xsd\n")},
	})
	check(t, os.Symlink("../private.txt", filepath.Join(dir, "tests", "in.txt")))
	var warning string
	workspace, err := newWorkspace(filepath.Join(dir, "tests"), func(message string) { warning = message })
	check(t, err)
	data, err := workspace.zip()
	check(t, err)
	want := map[string]string{"debatch.yaml": "input: in.txt\nreceive:\n  schema: Acme/Order.xsd\n", "Acme/Order.xsd": "<schema/>"}
	if diff := cmp.Diff(want, unzip(t, data)); diff != "" || !strings.Contains(warning, "outside its folder") {
		t.Errorf("warning %q\n%s", warning, diff)
	}
}

func TestServeRefusesBeforeItListens(t *testing.T) {
	site, large := folder(t, generated), folder(t, fstest.MapFS{"in.txt": {}})
	check(t, os.Truncate(filepath.Join(large, "in.txt"), archive.MaxSize+1))
	for want, options := range map[string]Options{
		"not a Debatch site": {Folder: t.TempDir()},
		"too large":          {Folder: site, Workspace: large},
		"not a workspace":    {Folder: site, Workspace: filepath.Join(large, "in.txt")},
	} {
		if err := Serve(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func folder(t *testing.T, files fs.FS) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, files))
	return dir
}

func unzip(t *testing.T, data []byte) map[string]string {
	t.Helper()
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	files := map[string]string{}
	for _, file := range zipped.File {
		content, err := fs.ReadFile(zipped, file.Name)
		check(t, err)
		files[file.Name] = string(content)
	}
	return files
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
