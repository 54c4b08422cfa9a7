// Package siteserver serves the generated playground and manual on the local machine.
package siteserver

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

// contentSecurityPolicy lets the site load nothing but its own files. It does not restrict who may frame it.
const contentSecurityPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'"

// Handler serves the files of a generated site, precompressed where the client accepts brotli.
func Handler(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "the site is read-only", http.StatusMethodNotAllowed)
			return
		}
		name := path.Join(".", r.URL.Path)
		if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
			if !strings.HasSuffix(r.URL.Path, "/") {
				redirectToFolder(w, r)
				return
			}
			name = path.Join(name, "index.html")
		}
		serveFile(w, r, files, name)
	})
}

// redirectToFolder adds the slash that a page's relative links need. It is relative too, for a site under a prefix.
func redirectToFolder(w http.ResponseWriter, r *http.Request) {
	target := *r.URL
	target.Path = "./" + path.Base(r.URL.Path) + "/"
	w.Header().Set("Location", target.RequestURI())
	w.WriteHeader(http.StatusMovedPermanently)
}

func serveFile(w http.ResponseWriter, r *http.Request, files fs.FS, name string) {
	stored := name
	if _, err := fs.Stat(files, name+".br"); err == nil && acceptsBrotli(r.Header.Get("Accept-Encoding")) {
		stored += ".br"
	}
	data, err := fs.ReadFile(files, stored)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	if stored != name {
		header.Set("Content-Encoding", "br")
		header.Set("Content-Length", strconv.Itoa(len(data)))
	}
	header.Set("Vary", "Accept-Encoding")
	header.Set("Content-Type", contentType(name))
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("ETag", fmt.Sprintf(`"%x-%x"`, len(data), crc32.ChecksumIEEE(data)))
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

func acceptsBrotli(accepted string) bool {
	for coding := range strings.SplitSeq(accepted, ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if name == "br" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}

// contentType does not ask package mime, which takes its answers from a Windows registry that is often wrong.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".txt":
		return "text/plain; charset=utf-8"
	case ".json":
		return "application/json"
	case ".wasm":
		return "application/wasm"
	case ".zip":
		return "application/zip"
	case ".svg":
		return "image/svg+xml"
	case ".png":
		return "image/png"
	}
	return "application/octet-stream"
}

// localOnly refuses requests addressed to any other name. A web page can point a name of its own at 127.0.0.1, and
// would then be allowed by the browser to read the workspace.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := r.Host
		if name, _, err := net.SplitHostPort(host); err == nil {
			host = name
		}
		if !strings.EqualFold(host, "localhost") && !net.ParseIP(strings.Trim(host, "[]")).IsLoopback() {
			http.Error(w, "debatch serve answers only to localhost and 127.0.0.1", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
