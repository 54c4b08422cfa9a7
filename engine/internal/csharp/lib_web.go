package csharp

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// textFunction is a static method from a string to a string, which gives null for null. It may take growth bytes of
// memory for each byte that it is given.
func textFunction(name string, growth int, f func(string) string) member {
	return member{"static string " + name + "(string)", func(in *Instance, a []value) value {
		in.allocate(growth * a[0].int())
		if a[0].null() {
			return a[0]
		}
		return ofString(f(a[0].string()))
	}}
}

func percentEncode(s, safe string) string {
	const alwaysSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	var text []byte
	for _, b := range []byte(s) {
		if strings.IndexByte(alwaysSafe, b) >= 0 || strings.IndexByte(safe, b) >= 0 {
			text = append(text, b)
		} else {
			text = append(text, '%', "0123456789ABCDEF"[b>>4], "0123456789ABCDEF"[b&15])
		}
	}
	return string(text)
}

func percentDecode(s string) string {
	var text []byte
	for ; s != ""; s = s[1:] {
		text = append(text, s[0])
		if s[0] != '%' || len(s) < 3 {
			continue
		}
		if b, err := strconv.ParseUint(s[1:3], 16, 8); err == nil {
			text[len(text)-1] = byte(b)
			s = s[2:]
		}
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

func uriMembers() []member {
	return append(addressMembers(), []member{
		textFunction("EscapeDataString", 16, func(s string) string { return percentEncode(s, "-.~") }),
		textFunction("EscapeUriString", 16, func(s string) string { return percentEncode(s, "-.~:/?#[]@!$&'()*+,;=") }),
		textFunction("UnescapeDataString", 16, percentDecode),
	}...)
}

func escapeMarkup(s, apostrophe string) string {
	for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}, {"'", apostrophe}} {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	return s
}

func securityMembers() []member {
	return []member{textFunction("Escape", 16, func(s string) string { return escapeMarkup(s, "&apos;") })}
}

var htmlEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?\w+;`) })

// decodeHTMLEscape keeps an unknown name whole, where a browser would decode the start of it.
func decodeHTMLEscape(escape string) string {
	decoded := html.UnescapeString(escape)
	if utf8.RuneCountInString(decoded) > 1 {
		return escape
	}
	return decoded
}

func webMembers() []member {
	return []member{
		textFunction("UrlEncode", 16, func(s string) string { return strings.ReplaceAll(percentEncode(s, "-.!*() "), " ", "+") }),
		textFunction("UrlDecode", 16, func(s string) string { return percentDecode(strings.ReplaceAll(s, "+", " ")) }),
		textFunction("HtmlDecode", 2, func(s string) string { return htmlEscape().ReplaceAllStringFunc(s, decodeHTMLEscape) }),
		textFunction("HtmlEncode", 16, func(s string) string {
			var text []byte
			for _, r := range escapeMarkup(s, "&#39;") {
				if r >= 0xA0 && r <= 0xFF || r > 0xFFFF {
					text = append(strconv.AppendInt(append(text, "&#"...), int64(r), 10), ';')
				} else {
					text = dotnet.AppendChar(text, r)
				}
			}
			return string(text)
		}),
	}
}

// pathMembers work on the text of Windows paths, and never look at a disk.
func pathMembers() []member {
	name := func(path string) string { return path[strings.LastIndexAny(path, `\/:`)+1:] }
	stem := func(path string) string {
		if dot := strings.LastIndexByte(name(path), '.'); dot >= 0 {
			return name(path)[:dot]
		}
		return name(path)
	}
	return []member{
		{"static string Combine(params string[])", combinePaths},
		constant("char DirectorySeparatorChar", ofInt('\\')),
		{"static string GetDirectoryName(string)", func(_ *Instance, a []value) value {
			path := strings.ReplaceAll(a[0].string(), "/", `\`)
			folder := strings.TrimSuffix(path, name(path))
			if trimmed := strings.TrimRight(folder, `\`); trimmed != "" && !strings.HasSuffix(trimmed, ":") {
				return ofString(trimmed)
			}
			if folder == path { // a root has no folder
				return value{}
			}
			return ofString(folder)
		}},
		textFunction("GetFileName", 1, name),
		textFunction("GetFileNameWithoutExtension", 1, stem),
		textFunction("GetExtension", 1, func(path string) string { return strings.TrimSuffix(name(path)[len(stem(path)):], ".") }),
	}
}

// combinePaths is Path.Combine on Windows: a part that starts at a root drops those before it.
func combinePaths(in *Instance, a []value) value {
	path := ""
	for _, item := range in.items(a[0]) {
		switch part := in.notNull(item, "path").string(); {
		case part == "":
		case path == "" || part[0] == '\\' || part[0] == '/' || len(part) > 1 && part[1] == ':':
			path = part
		case strings.ContainsAny(path[len(path)-1:], `\/:`):
			path = in.join(path, part).string()
		default:
			path = in.join(path, `\`, part).string()
		}
	}
	return ofString(path)
}

func informationMembers() []member {
	return []member{
		{"static bool IsNumeric(object)", func(in *Instance, a []value) value {
			_, ok := dotnet.ParseNumber(in.toString(a[0]), dotnet.AllowHexSpecifier-1, dotnet.Invariant)
			return ofBool(ok || a[0].typ() == tBool)
		}},
		{"static bool IsDate(object)", func(in *Instance, a []value) value {
			_, result := in.parse(tDateTime, a[0].string(), value{}, dotnet.Invariant)
			return ofBool(result == parsed || a[0].typ() == tDateTime)
		}},
	}
}
