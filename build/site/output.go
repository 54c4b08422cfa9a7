package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// output is the site in memory, by slash-separated path.
type output map[string][]byte

func (o output) paths() []string { return slices.Sorted(maps.Keys(o)) }

// addHashed adds a file under a name that changes with its content, so that it can be cached for ever.
func (o output) addHashed(name string, data []byte) string {
	stem, extensions, _ := strings.Cut(name, ".")
	name = "assets/" + stem + "-" + digest(data) + "." + extensions
	o[name] = data
	return name
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// writeFolder replaces the site in dir. It refuses a folder that holds anything else.
func (o output) writeFolder(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !hasEmbedScript(dir) {
		return fmt.Errorf("%s holds files that are not a Debatch site; choose an empty folder", dir)
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for _, name := range o.paths() {
		if err := writeFile(filepath.Join(dir, name), o[name]); err != nil {
			return err
		}
	}
	return nil
}

func hasEmbedScript(dir string) bool {
	script, _ := os.ReadFile(filepath.Join(dir, embedScript))
	return bytes.Contains(script, []byte("debatch-playground"))
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}

func zipFolder(name, dir string) error {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	if err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close()); err != nil {
		return err
	}
	return writeFile(name, buffer.Bytes())
}
