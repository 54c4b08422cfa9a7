package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/andybalholm/brotli"
)

// These extensions mark files that the site compresses for itself, since no host can be relied on to. They are not
// .gz and .br, because hosts disagree on what those mean.
//
// Beside each stands NAME.br, with the content in brotli and nothing more. So one request gets the best form that the
// host can send, and web/src/download/packed.ts tells by the first bytes which one came.
const (
	// gzipExtension is for small files, since every browser lets a page unpack gzip.
	gzipExtension = ".bin"
	// brotliExtension is for the engine, where the saving is many times the size of the script that unpacks it.
	brotliExtension = ".pack"
)

// fastQuality is brotli's setting for tests and development.
const fastQuality = 5

// addGzipped adds a hashed file that arrives compressed from any host.
func (o output) addGzipped(name string, data []byte) string {
	return o.addHashed(name+gzipExtension, gzipped(data, gzip.BestCompression))
}

// addBrotli is addGzipped for a large file.
func (o output) addBrotli(name string, data []byte, fast bool) (string, error) {
	packed, err := inBrotli(data, fast)
	if err != nil {
		return "", err
	}
	return o.addHashed(name+brotliExtension, packed), nil
}

func gzipped(data []byte, level int) []byte {
	var packed bytes.Buffer
	// The levels are the package's own, and nothing fails in writing to memory.
	writer, _ := gzip.NewWriterLevel(&packed, level)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func gunzipped(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// precompress adds NAME.br beside each file that brotli can make smaller.
func (o output) precompress(fast bool) (err error) {
	for _, name := range o.paths() {
		content := o[name]
		switch path.Ext(name) {
		case ".png", ".zip":
			continue
		case brotliExtension:
			o[name+".br"] = content
			continue
		case gzipExtension:
			content, err = gunzipped(content)
			if err != nil {
				return err
			}
		}
		o[name+".br"], err = inBrotli(content, fast)
		if err != nil {
			return err
		}
	}
	return nil
}

func inBrotli(data []byte, fast bool) ([]byte, error) {
	if fast {
		return compress(data, fastQuality)
	}
	return compressCached(data)
}

func compress(data []byte, quality int) ([]byte, error) {
	var buffer bytes.Buffer
	writer := brotli.NewWriterOptions(&buffer, brotli.WriterOptions{Quality: quality, LGWin: 24})
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return buffer.Bytes(), err
}

// compressCached compresses as well as brotli can. The engine takes minutes, so results are kept.
func compressCached(data []byte) ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	kept := filepath.Join(cache, "debatch", "brotli", digest(data))
	if compressed, err := os.ReadFile(kept); err == nil {
		return compressed, nil
	}
	compressed, err := compress(data, brotli.BestCompression)
	if err != nil {
		return nil, err
	}
	partial := fmt.Sprintf("%s.%d", kept, os.Getpid())
	if err := writeFile(partial, compressed); err != nil {
		return nil, err
	}
	return compressed, os.Rename(partial, kept)
}
