package main

import (
	"io/fs"
	"os"
	"testing"
)

func TestARerunFollowsWhatTheRunOpened(t *testing.T) {
	for name, c := range map[string]struct {
		written   string
		isChanged bool
	}{
		"a file that was read":         {"far/read.xsd", true},
		"a file that was missing":      {"far/missing.xsd", true},
		"a new file in a listing":      {"listed/new.txt", true},
		"a swap file":                  {"listed/.swp", false},
		"a report that is rewritten":   {"listed/report.xml", false},
		"a neighbour that is not read": {"far/other.xsd", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, file := range []string{"far/read.xsd", "listed/report.xml"} {
				if err := replaceFile(file, []byte("old")); err != nil {
					t.Fatal(err)
				}
			}
			var disk recordedDisk
			for _, opened := range []string{"far/read.xsd", "far/missing.xsd", "listed"} {
				_, _ = fs.Stat(&disk, opened)
			}
			if err := os.WriteFile(c.written, []byte("longer"), 0o666); err != nil {
				t.Fatal(err)
			}
			if got := disk.hasChanged(); got != c.isChanged {
				t.Errorf("hasChanged is %t", got)
			}
		})
	}
}
