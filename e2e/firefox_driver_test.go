package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// This file drives Firefox over WebDriver BiDi (https://w3c.github.io/webdriver-bidi/), which it speaks with no driver.

// WebDriver's codes for keys that type nothing.
const (
	keyBackspace = "\uE003"
	keyEnter     = "\uE006"
	keyShift     = "\uE008"
	keyControl   = "\uE009"
	keyEnd       = "\uE010"
	keyHome      = "\uE011"
	keyDown      = "\uE015"
	keyCommand   = "\uE03D"
)

type object = map[string]any

// firefox is a browser with a profile of its own, and the tab that commands go to. Its methods fail the test on any error.
type firefox struct {
	t         *testing.T
	socket    *websocket.Conn
	commands  int
	tab       string
	downloads string
}

// findFirefox skips the test if there is no Firefox, unless DEBATCH_FIREFOX names one.
func findFirefox(t *testing.T) string {
	if chosen := os.Getenv("DEBATCH_FIREFOX"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			t.Fatalf("DEBATCH_FIREFOX names no browser: %v (apt-get install firefox-esr)", err)
		}
		return path
	}
	for _, name := range []string{"firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("Firefox is not installed (apt-get install firefox-esr)")
	return ""
}

// newFirefox starts a browser that reaches only this machine. An uncaught exception in a page fails the test.
func newFirefox(t *testing.T) *firefox {
	f := &firefox{t: t, downloads: t.TempDir()}
	program, profile := findFirefox(t), f.newProfile()
	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	// Only with this does a release of Firefox let a preference turn off its remote settings.
	process.Env = append(os.Environ(), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	f.check(process.Start())
	t.Cleanup(func() {
		overdue := time.AfterFunc(patience, func() { _ = process.Process.Kill() })
		defer overdue.Stop()
		if f.socket == nil {
			overdue.Reset(0)
		}
		_ = process.Wait() // How it ends says nothing of the page.
	})

	var server struct {
		Host string `json:"ws_host"`
		Port int    `json:"ws_port"`
	}
	f.waitUntil("Firefox to listen", func() bool {
		written, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		return err == nil && json.Unmarshal(written, &server) == nil
	})
	socket, _, err := websocket.Dial(t.Context(), fmt.Sprintf("ws://%s:%d/session", server.Host, server.Port), nil) //nolint:bodyclose // Dial does.
	f.check(err)
	socket.SetReadLimit(-1)
	f.socket = socket
	t.Cleanup(func() { f.call("browser.close", object{}, nil) })
	f.call("session.new", object{"capabilities": object{}}, nil)
	f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	f.newTab()
	return f
}

func (f *firefox) newProfile() string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.t.Logf("refused Firefox's request for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	f.t.Cleanup(proxy.Close)
	address, err := url.Parse(proxy.URL)
	f.check(err)
	preferences, err := os.ReadFile("testdata/firefox-prefs.js")
	f.check(err)
	for name, value := range map[string]string{
		"network.proxy.http_port": address.Port(),
		"network.proxy.ssl_port":  address.Port(),
		"browser.download.dir":    literal(f.downloads),
	} {
		preferences = fmt.Appendf(preferences, "user_pref(%q, %s);\n", name, value)
	}
	profile := f.t.TempDir()
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o644))
	return profile
}

func (f *firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// call sends a command and decodes its result, if one is wanted. Events that come before the answer are read on the way.
func (f *firefox) call(method string, params object, result any) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	f.commands++
	f.check(wsjson.Write(ctx, f.socket, object{"id": f.commands, "method": method, "params": params}))
	for {
		answer := struct {
			Type, Error, Message string
			Result               any
			Params               struct{ Type, Text string }
		}{Result: result}
		f.check(wsjson.Read(ctx, f.socket, &answer))
		switch {
		case answer.Type == "success":
			return
		case answer.Type == "error":
			f.t.Fatalf("%s: %s: %s", method, answer.Error, answer.Message)
		case answer.Params.Type == "javascript":
			f.t.Errorf("uncaught in the page: %s", answer.Params.Text)
		default:
			f.t.Logf("console: %s", answer.Params.Text)
		}
	}
}

// newTab opens a tab of 1440 by 900 pixels that shares no storage with the last.
func (f *firefox) newTab() {
	f.t.Helper()
	var created struct{ UserContext, Context string }
	f.call("browser.createUserContext", object{}, &created)
	f.call("browsingContext.create", object{"type": "tab", "userContext": created.UserContext}, &created)
	f.tab = created.Context
	f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1440, "height": 900}}, nil)
}

// open loads the playground at an address, and waits for its result.
func (f *firefox) open(address string) {
	f.t.Helper()
	f.call("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"}, nil)
	f.waitFor("true")
}

// eval decodes the value of a JavaScript expression, which may use await.
func (f *firefox) eval(expression string, value any) {
	f.t.Helper()
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	f.call("script.evaluate", object{
		"expression": "(async () => JSON.stringify((" + expression + ") ?? null))()",
		"target":     object{"context": f.tab}, "awaitPromise": true, "userActivation": true,
	}, &outcome)
	if thrown := outcome.ExceptionDetails.Text; thrown != "" {
		f.t.Fatalf("%s: %s", expression, thrown)
	}
	f.check(json.Unmarshal([]byte(outcome.Result.Value), &value))
}

func (f *firefox) waitUntil(what string, condition func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.screenshot("failed-" + f.t.Name())
			f.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// waitFor waits until the worker is idle and a JavaScript expression is truthy.
func (f *firefox) waitFor(expression string) {
	f.t.Helper()
	f.waitUntil(expression, func() (met bool) {
		f.eval("Boolean("+isReady+" && "+expression+")", &met)
		return met
	})
}

// screenshot writes NAME.png if DEBATCH_SCREENSHOTS is set.
func (f *firefox) screenshot(name string) {
	f.t.Helper()
	if dir := os.Getenv("DEBATCH_SCREENSHOTS"); dir != "" && f.tab != "" {
		var picture struct{ Data []byte }
		f.call("browsingContext.captureScreenshot", object{"context": f.tab}, &picture)
		f.check(os.WriteFile(filepath.Join(dir, name+".png"), picture.Data, 0o644))
	}
}

func (f *firefox) perform(device string, actions ...object) {
	f.t.Helper()
	f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// click presses the mouse on the middle of the element that an expression gives.
func (f *firefox) click(element string) {
	f.t.Helper()
	f.waitFor(element)
	var at struct{ X, Y int }
	f.eval(`(r => ({X: Math.round(r.left + r.width / 2), Y: Math.round(r.top + r.height / 2)}))(`+element+`.getBoundingClientRect())`, &at)
	f.perform("pointer", object{"type": "pointerMove", "x": at.X, "y": at.Y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// keys presses each key in turn, while some others are held.
func (f *firefox) keys(keys string, held ...string) {
	f.t.Helper()
	var actions []object
	for _, key := range held {
		actions = append(actions, object{"type": "keyDown", "value": key})
	}
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	for _, key := range held {
		actions = append(actions, object{"type": "keyUp", "value": key})
	}
	f.perform("key", actions...)
}

// shortcut presses keys with Ctrl, or on a Mac with Command.
func (f *firefox) shortcut(keys string) {
	f.t.Helper()
	if runtime.GOOS == "darwin" {
		f.keys(keys, keyCommand)
	} else {
		f.keys(keys, keyControl)
	}
}

// paste replaces all of an editor's text, through the browser's own clipboard.
func (f *firefox) paste(pane, text string) {
	f.t.Helper()
	f.click(element("#editor-" + pane))
	f.eval("await navigator.clipboard.writeText("+literal(text)+")", nil)
	f.shortcut("av")
}

// download clicks an element, and returns the file of some name that the browser then saves.
func (f *firefox) download(selector, name string) string {
	f.t.Helper()
	f.click(element(selector))
	path := filepath.Join(f.downloads, name)
	var data []byte
	// An empty file holds the name until the whole one takes its place.
	f.waitUntil("the download of "+name, func() bool {
		data, _ = os.ReadFile(path)
		return len(data) > 0
	})
	f.check(os.Remove(path))
	return string(data)
}
