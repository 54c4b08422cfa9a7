package csharp

import (
	"net/url"
	"strconv"
	"strings"
)

// address is the data of a Uri. Only plain absolute ones are taken, since .NET rewrites the others in ways of its own.
type address struct {
	*url.URL
	original string
}

var defaultPorts = map[string]int{"http": 80, "https": 443, "ftp": 21, "net.tcp": 808}

func (a address) port() int {
	if port, err := strconv.Atoi(a.Port()); err == nil {
		return port
	}
	if port, ok := defaultPorts[a.Scheme]; ok {
		return port
	}
	return -1
}

func (a address) authority() string {
	return strings.ToLower(strings.TrimSuffix(a.Host, ":"+strconv.Itoa(defaultPorts[a.Scheme])))
}

func (a address) path() string { return "/" + strings.TrimPrefix(a.Path, "/") }

func (a address) query() string { return strings.TrimSuffix("?"+a.RawQuery, "?") }

func (a address) text() string { return a.Scheme + "://" + a.authority() + a.path() + a.query() }

func newURI(in *Instance, a []value) value {
	text := strings.Clone(in.notNull(a[0], "uriString").string())
	if !strings.ContainsAny(text, `:\/`) {
		panic(in.exception("UriFormatException", "Invalid URI: The format of the URI could not be determined."))
	}
	parsed, err := url.Parse(text)
	isPlain := !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`%#@\"<>^{|}`+"`", r) })
	if err != nil || !isPlain || parsed.Scheme == "" || parsed.Host == "" || strings.Contains(parsed.Path, "/.") {
		in.refuse(unsupportedValue("URI", text))
	}
	return ofData(address{parsed, text})
}

func addressMembers() []member {
	part := func(name string, of func(address) string) member {
		return member{"string " + name, func(_ *Instance, a []value) value { return ofString(of(a[0].Data().(address))) }}
	}
	return []member{
		{"new(string)", newURI},
		{"int Port", func(_ *Instance, a []value) value { return ofInt(a[0].Data().(address).port()) }},
		part("AbsoluteUri", address.text), part("Authority", address.authority), part("AbsolutePath", address.path), part("Query", address.query),
		part("PathAndQuery", func(a address) string { return a.path() + a.query() }),
		part("Scheme", func(a address) string { return a.Scheme }),
		part("Host", func(a address) string { return strings.ToLower(a.Hostname()) }),
		part("OriginalString", func(a address) string { return a.original }),
	}
}
