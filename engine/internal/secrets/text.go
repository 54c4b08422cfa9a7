package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The words that a credential's name ends in, and the other keys of a connection string.
const (
	credentialWords = `password|passwd|pwd|passphrase|secret|secret_?key|api_?key|access_?key|account_?key|access_?token|auth_?token`
	connectionKeys  = `data source|server|initial catalog|database|user id|uid|dsn|endpoint|accountname|sharedaccesskeyname`
	credentialName  = `(?:` + credentialWords + `)\d*`
)

// pattern ignores case, and is compiled on first use.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + text) })
}

// settingValue is in quotes, which may be escaped or doubled, or in braces around a semicolon. Any other runs to a semicolon.
const settingValue = `\s*=\s*('[^']*'|\\?"+[^"]*"+|\{[^{}]*;[^{}]*\}|[^;\r\n]+)`

var (
	keyOfCredential   = pattern(`^[a-z_.:/ -]*(?:` + credentialWords + `)$`)
	connectionSetting = pattern(`(?:^|[;:\s])(?:` + connectionKeys + `)` + settingValue)
	credentialElement = pattern(`<[\w:]*` + credentialName + `(?:\s[^<>]*[^<>/])?>([^<>]+)</`)
	startsAsSettings  = pattern(`^\s*(?:provider|driver|` + connectionKeys + `)=`)

	// runOnWords is such as topsecret, which is likelier a password than the name of one.
	runOnWords           = pattern(`^(?-i:[a-z]+(?:` + credentialWords + `))$`)
	strangeToExpressions = pattern(`[;!#%^~]|\w@`)

	// The first group of each of these is a secret.
	secretsInText = []func() *regexp.Regexp{
		pattern(`(?:^|;)\s*[\w.]*` + credentialName + settingValue),
		pattern(`[?&]\w*` + credentialName + `=([^&\s]+)`),
		pattern(`[?&](?:sig|code)=([^&\s]{20,})`),
		pattern(`://[^/\s:@]+:([^\s/]+)@`),
		pattern(`\b(?:basic|bearer) ([\w+/.-]{20,}=*|[a-z\d+/]{6,}=+)`),
	}
)

// mayHoldAny is a quick test that spares most text the patterns.
func mayHoldAny(text string) bool {
	signs := []string{
		"pass", "pwd", "secret", "key", "token", "credential", "source", "server", "catalog", "database", "uid", "user id", "dsn", "endpoint",
		"://", "sig=", "code=", "basic ", "bearer ",
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

// inText searches one value. A single setting such as Server=a could be anything, but two make a connection string.
func (s *search) inText(p piece) {
	if !mayHoldAny(p.text) {
		return
	}
	for _, secret := range secretsInText {
		for _, match := range secret().FindAllStringSubmatchIndex(p.text, -1) {
			s.take(p.cut(match[2], match[3]))
		}
	}
	for _, match := range credentialElement().FindAllStringSubmatchIndex(p.text, -1) {
		s.takeNamed(p.cut(match[2], match[3]))
	}
	if settings := connectionSetting().FindAllStringSubmatchIndex(p.text, -1); len(settings) > 1 {
		for _, match := range settings {
			s.take(p.cut(match[2], match[3]))
		}
	}
}
