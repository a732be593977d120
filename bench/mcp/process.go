package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

type transport string

const overStdio, overHTTP transport = "stdio", "HTTP"

// server is what one library offers.
type server struct {
	stdio   func() error
	handler http.Handler
}

const plain = "plain"

// servers are told the revision that their client will speak.
var servers = map[string]func(revision string) (server, error){
	ours: ourServer, official: officialServer, mark3labs: mark3labsServer, plain: plainServer,
}

// beServer serves until standard input ends. Over HTTP it first prints its URL.
func beServer(name string, over transport, revision string) error {
	newServer := servers[name]
	if newServer == nil {
		return fmt.Errorf("there is no server %q", name)
	}
	s, err := newServer(revision)
	if err != nil {
		return err
	}
	work := s.stdio
	if over == overHTTP {
		work = func() error { return serveHTTP(s.handler) }
	}
	if *profile != "" {
		return withProfile(work)
	}
	return work()
}

func serveHTTP(handler http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, handler) }() // a failure shows in the client
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// command starts this program as a server.
func command(name string, r row) []string {
	self, _ := os.Executable() // without it, the command fails
	args := []string{self, "-serve", name, "-size", fmt.Sprint(*size)}
	if name == ours {
		args = append(args, "-profile", *profile)
	}
	return append(args, string(r.transport), r.revision)
}

// process is a running server.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	url    string // empty on stdio
}

func startCommand(args []string) (*process, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	return &process{cmd: cmd, stdin: stdin, stdout: stdout}, errors.Join(inErr, outErr, cmd.Start())
}

func start(name string, r row) (*process, error) {
	p, err := startCommand(command(name, r))
	if err != nil || r.transport == overStdio {
		return p, err
	}
	line, err := bufio.NewReader(p.stdout).ReadString('\n')
	if err != nil {
		p.stop()
		return nil, err
	}
	p.url = strings.TrimSpace(line)
	return p, nil
}

func (p *process) stop() {
	_ = p.stdin.Close()
	_ = p.cmd.Wait() // it has said on standard error what went wrong
}

// longestMessage has room for a result that comes as structured data and again as escaped text.
func longestMessage() int { return 4**size + 1<<16 }
