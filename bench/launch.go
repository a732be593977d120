package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// launchFlag makes this program run one command and print its usage. A child's
// peak memory starts at its parent's, so the parent must be a fresh, small process.
const launchFlag = "-launch"

// usage is what one command took, its children included. Memory is the peak of the largest process.
type usage struct {
	Wall, CPU, Megabytes float64
	Output               []byte
}

func launch(name string, args []string) error {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	out, err := cmd.Output()
	wall := time.Since(start)
	if err != nil {
		return err
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(usage{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak, out})
}
