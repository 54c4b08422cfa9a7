package roles

import (
	"io"
	"slices"
	"strings"
)

// flatReadings tries each flat-file schema as the body, then each that may be a header before each other one,
// and then looks for a trailer for those that read a message.
func (s *survey) flatReadings(start sample, flat []string) []reading {
	var readings []reading
	var headers []string
	for _, name := range flat {
		r := s.measure(reading{schemas: []string{name}}, start)
		readings = append(readings, r)
		if r.messageType != "" || s.looksLikeHeader(name) || len(start.data) == 0 {
			headers = append(headers, name)
		}
	}
	for _, header := range headers {
		for _, body := range flat {
			if body != header && s.trials < maxTrials {
				readings = append(readings, s.measure(reading{header: header, schemas: []string{body}}, start))
			}
		}
	}
	if start.isCut {
		// Only a file whose end was in the sample can have stumbled on its trailer.
		return readings
	}
	for i, r := range readings {
		if r.messageType == "" || s.trials >= maxTrials {
			continue
		}
		r.trailer = s.trailer(r, start.name, flat)
		if r.trailer != "" {
			readings[i] = s.measure(r, start)
		}
	}
	return readings
}

// trailer returns the schema that reads one of an input's last lines, if its name or the body's failure says so.
func (s *survey) trailer(r reading, input string, flat []string) string {
	body := r.schemas[0]
	var named, others []string
	for _, name := range nearestFirst(flat, func(name string) string { return name }, body) {
		switch {
		case name == r.header || name == body || s.looksLikeHeader(name):
		case s.looksLikeTrailer(name):
			named = append(named, name)
		default:
			others = append(others, name)
		}
	}
	tail := s.tail(input)
	// With no lines to try, as in UTF-16 or a file of fixed records, a name is all that there is to go by.
	if len(named) > 0 && (strings.Count(tail, "\n") < 2 || strings.Contains(tail, "\x00")) {
		return named[0]
	}
	reads := func(name, text string) bool {
		return s.trials < 2*maxTrials && s.measure(reading{schemas: []string{name}}, sample{name: input, data: []byte(text)}).messageType != ""
	}
	endings := endingsOf(tail)
	for _, name := range named {
		if slices.ContainsFunc(endings, func(ending string) bool { return reads(name, ending) }) {
			return name
		}
	}
	// A schema with any other name is the trailer only if the body fails, and cannot read the last line itself.
	if r.reach == 1 || len(endings) == 0 || len(others) == 0 || reads(body, endings[0]) {
		return ""
	}
	for _, name := range others {
		if reads(name, endings[0]) {
			return name
		}
	}
	return ""
}

// endingsOf returns a text's last line, then its last two lines, and so on. None starts with filler.
func endingsOf(text string) []string {
	const lines = 12
	var endings []string
	for end := len(strings.TrimRight(text, "\r\n\x1a")); end > 0 && len(endings) < lines; {
		start := strings.LastIndexByte(text[:end], '\n') + 1
		if !isFiller(strings.TrimRight(text[start:end], "\r")) {
			endings = append(endings, text[start:])
		}
		end = start - 1
	}
	return endings
}

// isFiller reports whether a line is one character over and over, as those that pad a bank file are.
func isFiller(line string) bool { return len(line) >= 10 && strings.Trim(line, line[:1]) == "" }

// tail returns the last few thousand bytes of a file, or "" if it cannot be read.
func (s *survey) tail(name string) string {
	const size = 4 << 10
	if s.sizes[name] == 0 {
		return ""
	}
	file, err := s.fsys.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	if _, err := io.CopyN(io.Discard, file, s.sizes[name]-size); err != nil {
		return ""
	}
	data, _ := io.ReadAll(file)
	return string(data)
}
