// Command release writes an archive of debatch for each platform, the site's archive, and their checksums.
//
// Run it through `make release`, which builds the site first.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const platforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", "dev", "what debatch --version prints")
	targets := flag.String("platforms", platforms, "the platforms to build for")
	out := flag.String("out", "release", "the `folder` to write to")
	flag.Parse()
	if err := release(*version, strings.Split(*targets, ","), *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version string, targets []string, out string) error {
	site, err := os.ReadFile("internal/siteserver/site.zip")
	if err != nil {
		return fmt.Errorf("run `make site` first: %w", err)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	publish := func(name string, data []byte) error {
		fmt.Printf("%s\t%.1f MB\n", filepath.Join(out, name), float64(len(data))/1e6)
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
		return os.WriteFile(filepath.Join(out, name), data, 0o644)
	}
	if err := publish("debatch-"+version+"-site.zip", site); err != nil {
		return err
	}
	for _, target := range targets {
		name, data, err := build(version, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := publish(name, data); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums, 0o644)
}

// build returns one platform's archive, which unpacks to a folder of the same name.
func build(version, target string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "debatch-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	system, architecture, _ := strings.Cut(target, "/")
	name = strings.Join([]string{"debatch", version, system, architecture}, "-")
	folder := filepath.Join(stage, name)
	command := exec.Command("go", "build", "-trimpath", "-tags", "playground",
		"-ldflags", "-s -w -X main.version="+version, "-o", folder+"/", "./cmd/debatch")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return "", nil, err
	}
	for _, file := range []string{"README.md", "LICENSE", "dist/licenses.txt"} {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", nil, err
		}
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(file)), text, 0o644); err != nil {
			return "", nil, err
		}
	}
	if system == "windows" {
		archive, err = packZip(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = packTar(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func packZip(files fs.FS) ([]byte, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return buffer.Bytes(), err
}

func packTar(files fs.FS) ([]byte, error) {
	var buffer bytes.Buffer
	compressed := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return buffer.Bytes(), err
}
