package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
)

// The limits that keep the site fast on any host, in bytes.
const (
	// Some hosts, Netlify among them, may fail to deploy a larger file.
	maxFile = 10_000_000
	// maxEngine holds even where the host compresses nothing.
	maxEngine = 6_000_000
	// maxFirstView is what a reader waits for before a sample shows, on any host.
	maxFirstView = 250_000
)

// fastExcess is how many per cent larger the engine may be in a fast build, which compresses it less well than a release.
const fastExcess = 20

// checkSizes returns an error for each limit that the site passes.
func checkSizes(site output, a assets, fast bool) error {
	var problems []error
	check := func(what string, size, limit int) {
		if size > limit {
			problems = append(problems, fmt.Errorf("%s takes %d bytes, and the limit is %d", what, size, limit))
		}
	}
	for _, name := range site.paths() {
		check(name, len(site[name]), maxFile)
	}
	engineLimit := maxEngine
	if fast {
		engineLimit += maxEngine * fastExcess / 100
	}
	check("the engine", len(site[a.Engine]), engineLimit)
	plain, compressed := firstViewSizes(site, a)
	check("a first view, from a host that compresses nothing,", plain, maxFirstView)
	check("a first view, from a host that compresses,", compressed, maxFirstView)
	return errors.Join(problems...)
}

// firstViewSizes adds up the worst case: the largest sample, embedded in the largest page that has an embed.
// A host that compresses may have only gzip. Only on such a host does the sample wait for the editors, as
// web/src/playground/start.ts decides.
func firstViewSizes(site output, a assets) (plain, compressed int) {
	inGzip := func(name string) int { return len(gzipped(site[name], gzip.DefaultCompression)) }
	bySize := func(a, b string) int { return len(site[a]) - len(site[b]) }
	pages := slices.DeleteFunc(site.paths(), func(name string) bool {
		return path.Ext(name) != ".html" || !bytes.Contains(site[name], []byte("<debatch-playground"))
	})
	for _, name := range []string{
		slices.MaxFunc(pages, bySize), a.SiteCSS, a.SiteJS, a.Icon, embedScript,
		"playground/index.html", a.PlaygroundCSS, a.StartJS, slices.MaxFunc(slices.Collect(maps.Values(a.FirstFrames)), bySize),
	} {
		plain += len(site[name])
		compressed += inGzip(name)
	}
	return plain, compressed + inGzip(a.PlaygroundJS)
}
