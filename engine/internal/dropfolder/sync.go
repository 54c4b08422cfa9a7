//go:build !js

package dropfolder

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// syncEach syncs many paths at once, so that they can share the disk's flushes.
func syncEach(paths []string, sync func(path string) error) error {
	var group errgroup.Group
	group.SetLimit(32)
	for _, path := range paths {
		group.Go(func() error { return sync(path) })
	}
	return group.Wait()
}

func syncFile(path string) error { return syncOpened(path, os.O_RDWR) }

func syncFolders(folders ...string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder, and journals renames itself.
	}
	return syncEach(folders, func(folder string) error {
		if err := syncOpened(folder, os.O_RDONLY); !isRefusal(err) {
			return err
		}
		return nil
	})
}

// isRefusal reports whether an error says that a folder cannot be synced at all, as on many network shares and
// virtual machines' shared folders, or in a folder that may be written but not listed. A failing disk says otherwise.
func isRefusal(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EBADF) || errors.Is(err, syscall.ENOTTY)
}

func syncOpened(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
