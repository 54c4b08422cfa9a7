package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// These two keep their names from one version to the next, because other pages and browsers hold on to them.
const (
	embedScript   = "embed.js"
	serviceWorker = "sw.js"
)

// assets holds the content-hashed paths of what pages refer to.
type assets struct {
	StartJS, PlaygroundJS, PlaygroundCSS string
	Worker, Engine, WasmExec, Unpacker   string
	SiteJS, SiteCSS, Icon, Search        string
	// FirstFrames is by the fragment that opens a sample.
	FirstFrames map[string]string
}

func buildAssets(site output, fast bool) (assets, error) {
	var a assets
	if _, err := os.Stat("web/node_modules"); err != nil {
		return a, errors.New("web/node_modules is missing: run `make site` at the repository's root")
	}
	var bundled []string
	for _, entry := range []struct {
		source, name string
		format       api.Format
		path         *string
	}{
		{"playground/start.ts", "start.js", api.FormatESModule, &a.StartJS},
		{"playground/main.ts", "playground.js", api.FormatESModule, &a.PlaygroundJS},
		{"download/brotli.ts", "brotli.js", api.FormatESModule, &a.Unpacker},
		{"playground/worker.ts", "worker.js", api.FormatIIFE, &a.Worker},
		{"playground/start.css", "playground.css", api.FormatDefault, &a.PlaygroundCSS},
		{"site/page.ts", "site.js", api.FormatIIFE, &a.SiteJS},
		{"site/site.css", "site.css", api.FormatDefault, &a.SiteCSS},
	} {
		code, inputs, err := bundle(entry.source, entry.format, nil)
		if err != nil {
			return a, err
		}
		*entry.path = site.addHashed(entry.name, code)
		bundled = append(bundled, inputs...)
	}

	var err error
	site[embedScript], _, err = bundle("embed/element.ts", api.FormatIIFE, nil)
	if err != nil {
		return a, err
	}
	icon, err := os.ReadFile("web/src/site/icon.svg")
	if err != nil {
		return a, err
	}
	a.Icon = site.addHashed("icon.svg", icon)

	wasm, loader, err := buildEngine()
	if err != nil {
		return a, err
	}
	a.Engine, err = site.addBrotli("debatch.wasm", wasm, fast)
	if err != nil {
		return a, err
	}
	a.WasmExec = site.addHashed("wasm_exec.js", loader)
	a.FirstFrames, err = buildFirstFrames(site, fast)
	if err != nil {
		return a, err
	}
	site["licenses.txt"], err = collectLicenses(bundled)
	return a, err
}

// bundle compiles one entry point under web/src, and returns the files that went into it, relative to web/.
func bundle(source string, format api.Format, define map[string]string) (code []byte, inputs []string, err error) {
	web, err := filepath.Abs("web")
	if err != nil {
		return nil, nil, err
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir:     web,
		EntryPoints:       []string{"src/" + source},
		Bundle:            true,
		Format:            format,
		Target:            api.ES2022,
		Define:            define,
		Loader:            map[string]api.Loader{".wasm": api.LoaderBinary},
		Charset:           api.CharsetUTF8,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LegalComments:     api.LegalCommentsNone, // licenses.txt has them in full
		Metafile:          true,
	})
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		return nil, nil, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
	}
	var meta struct{ Inputs map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return nil, nil, err
	}
	return result.OutputFiles[0].Contents, slices.Collect(maps.Keys(meta.Inputs)), nil
}

// buildServiceWorker must come after every other file: the worker lists them, and changes whenever one of them does.
func buildServiceWorker(site output, a assets) error {
	var files []string
	var contents []byte
	for _, name := range site.paths() {
		// Pictures and the source are not worth their weight in a first visit, and the engine comes by a way of its own.
		if filepath.Ext(name) != ".png" && name != sourceArchive && name != a.Engine {
			files = append(files, "./"+strings.TrimSuffix(name, "index.html"))
		}
		contents = append(contents, name+digest(site[name])...)
	}
	manifest, err := json.Marshal(map[string]any{"version": digest(contents), "files": files, "engine": a.Engine})
	if err != nil {
		return err
	}
	site[serviceWorker], _, err = bundle("offline/worker.ts", api.FormatIIFE, map[string]string{"SITE": string(manifest)})
	return err
}
