package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debatch/debatch/internal/filemask"
)

// toolFlags has the flags of each tool, with a colon after those that take a value.
var toolFlags = map[string]string{
	"ffdasm":   "bs: hs: ts: s c p m: en: v",
	"ffasm":    "bs: dm: hs: ts: c d sb m: en: v",
	"xmldasm":  "ds: es: s c p sd se m: en: v",
	"xmlasm":   "ds: dm: es: c d sd m: v",
	"pipeline": "d: s: proj: pt: an: part: pm: p c t m: en: v",
}

// commonToolFlags are --json, --biztalk and --accept, written as toolFlags are: without their first dash.
const commonToolFlags = "-json -biztalk -accept:"

// listFlags take every argument up to the next flag, where they take a value at all.
var listFlags = []string{"ds", "es", "d", "dm", "s", "proj"}

var toolUsage = map[string]string{
	"ffdasm":   "DOCUMENT -bs BODY.xsd [flags]",
	"ffasm":    "DOCUMENT... -bs BODY.xsd [flags]",
	"xmldasm":  "DOCUMENT -ds SCHEMA.xsd... [flags]",
	"xmlasm":   "DOCUMENT... -ds SCHEMA.xsd... [flags]",
	"pipeline": "PIPELINE.btp -d DOCUMENT... [flags]",
}

// toolCall has the values of each flag that was given. Those of no flag are under "".
type toolCall map[string][]string

func (c toolCall) has(name string) bool {
	_, isGiven := c[name]
	return isGiven
}

func (c toolCall) last(name string) string {
	if values := c[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// parseToolCall reads the arguments as BizTalk's tools do, which no flag package does:
// flags are in any letter case, and some take a list.
func parseToolCall(tool string, args []string) (toolCall, error) {
	known := strings.Fields(toolFlags[tool] + " " + commonToolFlags)
	hint := "the flags of " + tool + " are -" + strings.NewReplacer(":", " VALUE", " ", ", -").Replace(toolFlags[tool])
	call := toolCall{}
	// current is the flag that the next value belongs to.
	current := ""
	for i, arg := range args {
		name, isFlag := flagName(arg)
		switch {
		case !isFlag:
			call[current] = append(call[current], strings.ReplaceAll(arg, `\`, "/"))
			if !slices.Contains(listFlags, current) {
				current = ""
			}
		case strings.HasPrefix(arg, "--accept="):
			call["-accept"] = append(call["-accept"], strings.TrimPrefix(arg, "--accept="))
			current = ""
		case slices.Contains(known, name+":"):
			if !startsWithValue(args[i+1:]) {
				return nil, usage(arg+" needs a value", hint)
			}
			current = name
		case slices.Contains(known, name):
			call[name] = nil
			current = ""
		case name == "h" || name == "-help" || name == "?":
			fmt.Printf("Usage: debatch %s %s\n\nBesides --json, --biztalk and --accept, %s.\nThey mean what they do in BizTalk.\n", tool, toolUsage[tool], hint)
			return nil, flag.ErrHelp
		default:
			return nil, usage(tool+" has no flag "+arg, hint)
		}
	}
	for _, name := range []string{"pt", "an", "part", "pm"} {
		if call.has(name) {
			return nil, usage("-"+name+" needs BizTalk's assemblies or multi-part messages, which do not run here", "name the .btp file, and its documents with -d")
		}
	}
	return call, nil
}

// flagName returns a flag in lower case, less its first dash. That may be an en dash, as it is in
// the examples of BizTalk's manual.
func flagName(arg string) (name string, isFlag bool) {
	for _, dash := range []string{"-", "–"} {
		if name, hasDash := strings.CutPrefix(arg, dash); hasDash && name != "" {
			return strings.ToLower(name), true
		}
	}
	return "", false
}

func startsWithValue(args []string) bool {
	if len(args) == 0 {
		return false
	}
	_, isFlag := flagName(args[0])
	return !isFlag
}

// withExtension supplies the extension that Pipeline.exe lets a file's name leave out.
func withExtension(name, extension string) string {
	if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.EqualFold(filepath.Ext(name), extension) {
		return name
	}
	return name + extension
}

// withMatches returns some documents, and after them the other files that the masks of -dm match.
func withMatches(documents, masks []string) ([]string, error) {
	isListed := map[string]bool{}
	for _, name := range documents {
		isListed[filepath.Clean(name)] = true
	}
	for _, mask := range masks {
		matches, err := filesMatching(mask)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			return nil, usage("no file matches -dm "+mask, "")
		}
		for _, match := range matches {
			if !isListed[match] {
				documents = append(documents, match)
			}
			isListed[match] = true
		}
	}
	return documents, nil
}

// filesMatching returns, in order of name, the files that a path which ends in a Windows mask stands for.
func filesMatching(mask string) ([]string, error) {
	folder, nameMask := filepath.Dir(mask), filepath.Base(mask)
	pattern, err := filemask.Compile(nameMask)
	if err != nil {
		return nil, err
	}
	folders := []string{folder}
	if strings.ContainsAny(folder, "*?") {
		// A pattern that is malformed matches nothing, which the caller reports.
		folders, _ = filepath.Glob(folder)
	}
	var matches []string
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(nameMask, ".")
			if !entry.IsDir() && !isHidden && pattern.MatchString(entry.Name()) {
				matches = append(matches, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return matches, nil
}
