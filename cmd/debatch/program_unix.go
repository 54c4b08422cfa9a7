//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// stopWithChildren gives a command a process group of its own, so that stopping a script stops what it has started.
func stopWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
