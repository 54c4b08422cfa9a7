package download

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
)

// WithoutSecrets returns files that others may get, with no password or connection string in binding files or source.
func WithoutSecrets(s *scene.Scene, files map[string][]byte) map[string][]byte {
	cleaned := withCleanBindings(s, files)
	maps.Copy(cleaned, Masked(files))
	return cleaned
}

// Masked returns those files of source that have secrets, without them.
func Masked(files map[string][]byte) map[string][]byte {
	masked := map[string][]byte{}
	for name, data := range files {
		if text := author.MaskSecrets(name, data); text != nil {
			masked[name] = text
		}
	}
	return masked
}

// forZip returns files as they are downloaded together. The maps of a plain workspace are the user's own work, and stay whole.
func forZip(s *scene.Scene, files map[string][]byte) map[string][]byte {
	if s.IsApplication() {
		return WithoutSecrets(s, files)
	}
	return withCleanBindings(s, files)
}

// withCleanBindings goes by the files' contents, so a binding file that nothing names, or that was typed here, is cleaned too.
func withCleanBindings(s *scene.Scene, files map[string][]byte) map[string][]byte {
	cleaned := maps.Clone(files)
	for name, data := range files {
		if isBindings(s, name, data) {
			clean, err := author.CleanBindings(name, data)
			cleaned[name] = clean
			s.Report(err)
		}
	}
	return cleaned
}

// isBindings takes the configuration's word too, for a file that an edit has made unrecognisable.
func isBindings(s *scene.Scene, name string, data []byte) bool {
	isNamed := func(reference string) bool { return scene.FileNamed(reference) == name }
	return author.IsBindings(data) || slices.ContainsFunc(s.Outline.List("application.bindings"), isNamed)
}

// HasBindings reports whether the workspace has a binding file.
func HasBindings(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Names(), func(name string) bool { return isBindings(s, name, s.Files[name]) })
}

// Workspace returns the files that stand for the whole workspace. For an application that leaves out the data which
// no run reads and the user has not edited, since a solution keeps its environments' passwords in such files.
func Workspace(s *scene.Scene) map[string][]byte {
	if !s.IsApplication() {
		return s.Files
	}
	files := maps.Clone(s.Files)
	maps.DeleteFunc(files, func(name string, data []byte) bool {
		isOfCase := strings.HasPrefix(name, "cases/")
		return author.KindOf(name) == author.DataFile && !s.IsRead(name) && !s.Changed[name] && !isOfCase && !isBindings(s, name, data)
	})
	return files
}
