package main

import (
	"bytes"
	"testing"
)

func TestInputsAreSeededAndOfTheSizeAsked(t *testing.T) {
	for _, w := range workloads {
		generate := func(seed uint64) []byte {
			var input bytes.Buffer
			if err := w.input.write(&input, 0.05, seed); err != nil {
				t.Fatal(err)
			}
			return input.Bytes()
		}
		input := generate(1)
		if len(input) < 50_000 || len(input) > 52_000 {
			t.Errorf("%s: %d bytes, want about 50,000", w.name, len(input))
		}
		if !bytes.Equal(input, generate(1)) || bytes.Equal(input, generate(2)) {
			t.Errorf("%s: the input does not follow the seed", w.name)
		}
	}
}

func TestCanonicalIgnoresOnlySpelling(t *testing.T) {
	spell := func(documents string) string {
		text, err := canonical([]byte(documents))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	reference := spell(`<a xmlns="urn:a" x="1" y="2">&lt;</a><b/>`)
	for documents, same := range map[string]bool{
		"<p:a y='2' x='1' xmlns:p='urn:a'><![CDATA[<]]></p:a>\n<b></b>\n": true,
		`<a xmlns="urn:b" x="1" y="2">&lt;</a><b/>`:                       false,
		`<a xmlns="urn:a" x="1" y="3">&lt;</a><b/>`:                       false,
		`<a xmlns="urn:a" x="1" y="2">&lt; </a><b/>`:                      false,
		`<a xmlns="urn:a" x="1" y="2">&lt;</a>`:                           false,
	} {
		if (spell(documents) == reference) != same {
			t.Errorf("%s: want same = %v", documents, same)
		}
	}
}

func TestJudgeNeedsSpeedMemoryAndAPeer(t *testing.T) {
	w := workload{speedup: 2, peakMiB: 32}
	for _, test := range []struct {
		costs []cost
		met   bool
	}{
		{[]cost{{cpu: 9}, {cpu: 2}, {cpu: 1, peakMiB: 32}}, true},
		{[]cost{{cpu: 9}, {cpu: 1.9}, {cpu: 1, peakMiB: 32}}, false},
		{[]cost{{cpu: 9}, {cpu: 1, peakMiB: 33}}, false},
		{[]cost{{cpu: 1, peakMiB: 1}}, false},
	} {
		if verdict, met := w.judge(test.costs); met != test.met {
			t.Errorf("%v: met = %v (%s)", test.costs, met, verdict)
		}
	}
}
