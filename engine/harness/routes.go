package harness

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// routes reads from a capture's folder and name where BizTalk sent it. All its texts are in lower case.
type routes struct {
	// ports has the name of every port, and folders the folder of every output.
	ports, folders map[string]bool
	// patterns has, by port, the file names that could hardly be another's: those with fixed letters before the extension.
	patterns map[string]*regexp.Regexp
}

var macro = regexp.MustCompile(`%[^%]*%`)

func (t *test) routesOf(outputs []*file) *routes {
	r := &routes{ports: map[string]bool{}, folders: map[string]bool{}, patterns: map[string]*regexp.Regexp{}}
	for _, got := range outputs {
		r.folders[folderOf(got)] = true
	}
	for port, fileName := range t.subject.sendPorts() {
		name := strings.ToLower(port)
		r.ports[name] = true
		pattern := macro.ReplaceAllString(path.Base(strings.ToLower(strings.ReplaceAll(fileName, `\`, "/"))), "%")
		if strings.ContainsFunc(strings.TrimSuffix(pattern, path.Ext(pattern)), unicode.IsLetter) {
			r.patterns[name] = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "%", ".*") + "$")
		}
	}
	return r
}

// folderOf returns a file's folder below the output folder or captured/, or "".
func folderOf(f *file) string {
	folder, _ := path.Split(strings.ToLower(f.name))
	return strings.TrimSuffix(folder, "/")
}

// portsOf returns the ports that a capture's folders are named after or, failing that, whose pattern its name fits.
func (r *routes) portsOf(want *file) []string {
	var ports []string
	for segment := range strings.SplitSeq(folderOf(want), "/") {
		if segment != "" && r.ports[segment] {
			ports = append(ports, segment)
		}
	}
	if len(ports) > 0 {
		return ports
	}
	for port, pattern := range r.patterns {
		if pattern.MatchString(strings.ToLower(path.Base(want.name))) {
			ports = append(ports, port)
		}
	}
	return ports
}

// places reports whether a capture's folder or name tells which destination it is for.
func (r *routes) places(want *file) bool {
	return len(r.portsOf(want)) > 0 || folderOf(want) != "" && r.folders[folderOf(want)]
}

// allows reports whether an output went where a capture did, as far as the capture tells.
func (r *routes) allows(want, got *file) bool {
	wanted, written := folderOf(want), folderOf(got)
	if wanted != "" && written != "" && strings.HasSuffix("/"+wanted, "/"+written) {
		// Ports that share a folder still differ in their patterns.
		return r.allowsPort(&file{name: path.Base(want.name)}, got)
	}
	// A capture's folder that is no port's name is a folder on disk, if this output or any other shows that ports write there.
	isAnotherFolder := wanted != "" && !r.ports[wanted] && (written != "" || r.folders[wanted])
	return !isAnotherFolder && r.allowsPort(want, got)
}

func (r *routes) allowsPort(want, got *file) bool {
	ports := r.portsOf(want)
	return got.isBody || len(ports) == 0 || slices.Contains(ports, strings.ToLower(got.port))
}
