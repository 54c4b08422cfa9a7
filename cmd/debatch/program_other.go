//go:build !unix

package main

import "os/exec"

// stopWithChildren does nothing where there are no process groups. Only the program itself is stopped.
func stopWithChildren(*exec.Cmd) {}
