package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	npmPackage  = regexp.MustCompile(`^.*node_modules/((?:@[^/]+/)?[^/]+)`)
	licenseFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-].*)?$`)
)

// collectLicenses gathers the licence of everything that the site and the command line are built from.
func collectLicenses(bundled []string) ([]byte, error) {
	folders := map[string]string{}
	for _, input := range bundled {
		if match := npmPackage.FindStringSubmatch(input); match != nil {
			folders[match[1]] = filepath.Join("web", match[0])
		}
	}
	list := []string{"list", "-deps", "-e", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"}
	ofSite, err := goForBrowser(append(list, "./internal/app/wasm")...)
	if err != nil {
		return nil, err
	}
	ofCommand, err := runGo([]string{"GOOS=linux"}, append(list, "./cmd/debatch")...)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(ofSite + "\n" + ofCommand) {
		if name, dir, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			folders[name] = dir
		}
	}
	// Some distributions keep Go's own licence outside GOROOT. The x/ modules carry the same text.
	folders["Go"] = folders["golang.org/x/text"]
	folders["Debatch"] = "."

	var text []byte
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		license, err := readLicenses(folders[name])
		if err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", name, err)
		}
		text = fmt.Appendf(text, "%s\n%s\n\n%s\n\n", name, strings.Repeat("=", len(name)), license)
	}
	return text, nil
}

func readLicenses(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []byte
	for _, entry := range entries {
		if !licenseFile.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	if all == nil {
		return nil, fmt.Errorf("%s has no licence file", dir)
	}
	return all, nil
}
