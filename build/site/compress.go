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

// packedExtension marks a file that the site compresses for itself, since no host can be relied on to.
//
// NAME.bin holds the content in gzip, which the page unpacks. NAME.bin.br holds the same content in brotli, with no gzip
// inside. So one request gets the best form that the host can send, and web/src/download/packed.ts tells by the first
// bytes which one came. The extension is not .gz, because hosts disagree on what that means.
const packedExtension = ".bin"

// addPacked adds a hashed file that arrives compressed from any host. A fast build packs as tightly as any other,
// so that the size limits judge both alike.
func (o output) addPacked(name string, data []byte) string {
	return o.addHashed(name+packedExtension, gzipped(data, gzip.BestCompression))
}

func gzipped(data []byte, level int) []byte {
	var packed bytes.Buffer
	// The levels are the package's own, and nothing fails in writing to memory.
	writer, _ := gzip.NewWriterLevel(&packed, level)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func unpack(packed []byte) ([]byte, error) {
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
		case packedExtension:
			content, err = unpack(content)
			if err != nil {
				return err
			}
		}
		if fast {
			o[name+".br"], err = compress(content, 4)
		} else {
			o[name+".br"], err = compressCached(content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func compress(data []byte, quality int) ([]byte, error) {
	var buffer bytes.Buffer
	writer := brotli.NewWriterOptions(&buffer, brotli.WriterOptions{Quality: quality, LGWin: 24})
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return buffer.Bytes(), err
}

// compressCached compresses as well as brotli can. The engine takes most of a minute, so results are kept.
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
