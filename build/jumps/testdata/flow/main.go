// Command flow comes back into the middle of its functions in every way that Go has, and prints what it computes.
package main

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// deep makes the stack grow, which unwinds and resumes every caller.
func deep(n int) int {
	if n == 0 {
		runtime.GC()
		return 0
	}
	return deep(n-1) + n%7
}

func nested(yield func()) (sum int) {
outer:
	for i := range 9 {
		for j := range i {
			switch {
			case j == 5:
				continue outer
			case i*j == 24:
				break outer
			case j%2 == 0:
				yield()
			}
			for k := range j {
				sum = sum*3%1009 + k + deep(100*k)
			}
		}
	}
	return sum
}

// tangled has a loop with two entries.
func tangled(n int) (trail string) {
	if n%2 == 0 {
		goto even
	}
odd:
	trail += "o"
	runtime.Gosched()
	n--
even:
	trail += "e"
	if n -= 3; n > 0 {
		goto odd
	}
	return trail
}

// tight is a loop of one segment.
//
//go:noinline
func tight(n int) int {
	for {
		n = n*3 + 1
		if n > 1000 {
			return n
		}
	}
}

func recovering(values []*int) (sum int, caught any) {
	defer func() { caught = recover() }()
	for _, value := range values {
		sum += *value
	}
	return sum, nil
}

func deferringInALoop(n int) (trail []int) {
	for i := range n {
		defer func() {
			_ = recover()
			trail = append(trail, i)
		}()
		trail = append(trail, 6/(3-i))
	}
	return trail
}

func main() {
	ticks := make(chan int)
	go func() {
		for i := 0; ; i++ {
			ticks <- i
		}
	}()
	fmt.Println(nested(func() { fmt.Print(<-ticks, " ") }), deep(3000))
	fmt.Println(tangled(20), tangled(21), tight(2))
	fmt.Println(recovering([]*int{new(1), new(2), nil}))
	fmt.Println(deferringInALoop(2), deferringInALoop(5))
	words := regexp.MustCompile(`(?i)[a-m]+\d?`).FindAllString(strings.Repeat("Deb4tch splits a file 2 ", 3), -1)
	fmt.Println(slices.Sorted(slices.Values(words)))
}
