// Command site writes the static site: the playground, the embed element and the manual.
//
// Run it from the repository's root, after `npm ci` in web/:
//
//	go run ./build/site [-out dist] [-zip FILE] [-fast]
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	out := flag.String("out", "dist", "the `folder` to write; a site already in it is replaced")
	archive := flag.String("zip", "", "also write the site as this zip `file`")
	fast := flag.Bool("fast", false, "compress lightly and render few first frames, for tests and development")
	flag.Parse()
	if err := run(*out, *archive, *fast); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(1)
	}
}

func run(out, archive string, fast bool) error {
	site := output{}
	assets, err := buildAssets(site, fast)
	if err != nil {
		return err
	}
	manual, err := readManual(os.DirFS("."), site)
	if err != nil {
		return err
	}
	if manual.brokenLinks != nil {
		fmt.Fprintln(os.Stderr, manual.brokenLinks)
	}
	assets.Search, err = buildSearchIndex(site, manual)
	if err != nil {
		return err
	}
	site[sourceArchive], err = packSource()
	if err != nil {
		return err
	}
	if err := buildPages(site, assets, manual); err != nil {
		return err
	}
	if err := buildServiceWorker(site, assets); err != nil {
		return err
	}
	if err := site.precompress(fast); err != nil {
		return err
	}
	if err := checkSizes(site, assets, fast); err != nil {
		return err
	}
	if err := site.writeFolder(out); err != nil {
		return err
	}
	if archive == "" {
		return nil
	}
	return zipFolder(archive, out)
}
