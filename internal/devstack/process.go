package devstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
)

const (
	startTimeout = 5 * time.Minute
	stopTimeout  = 20 * time.Second
	pollInterval = 100 * time.Millisecond
)

// A part inherits a lock on its pid file. While that is locked the id is still the part's, so a
// process that has since got the same id is never taken for it.
func (s *Stack) pidFile(name string) string { return s.path("run", name+".pid") }

// PID returns the process id of a part, or 0 if it is not running.
func (s *Stack) PID(name string) int {
	file, err := os.Open(s.pidFile(name))
	if err != nil {
		return 0
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		// Closing is not enough: a process that is being started just now has a copy of the descriptor.
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
		return 0
	}
	data, _ := os.ReadFile(file.Name())
	pid, _ := strconv.Atoi(string(data))
	return pid
}

// Start starts a part unless it is running, and waits until it answers.
func (s *Stack) Start(ctx context.Context, name string) error {
	p, err := s.part(name)
	if err == nil && len(p.ports) > 0 && s.Ports[p.ports[0]] == 0 {
		err = fmt.Errorf("this stack was made without the part %s; run: windlass dev up", name)
	}
	if err == nil && s.PID(name) == 0 {
		err = s.launch(ctx, p)
	}
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		if s.PID(name) == 0 {
			return false, errors.New("it exited")
		}
		return s.answers(ctx, p), nil
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("starting %s: %w; the end of %s:\n%s", name, err, s.LogFile(name), s.logTail(name))
	}
	if err == nil && p.onceUp != nil {
		return p.onceUp(ctx)
	}
	return err
}

func (s *Stack) launch(ctx context.Context, p part) error {
	for _, dir := range []string{s.path("run"), s.path("logs"), s.path("data", p.name)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	if p.beforeLaunch != nil {
		if err := p.beforeLaunch(ctx); err != nil {
			return fmt.Errorf("preparing %s: %w", p.name, err)
		}
	}
	lock, err := os.OpenFile(s.pidFile(p.name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	// Whoever asks whether the part is running holds the lock for an instant.
	if err := retry(ctx, 2*time.Second, func(context.Context) error { return syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) }); err != nil {
		return fmt.Errorf("another command is starting %s", p.name)
	}
	log, err := os.OpenFile(s.LogFile(p.name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	command := exec.Command(p.command[0], p.command[1:]...) //nolint:noctx // The part outlives this command.
	command.Dir, command.Env, command.Stdout, command.Stderr = s.Dir, append(os.Environ(), p.env...), log, log
	// Keycloak's script closes descriptor 3 for Java, so the lock is 4.
	command.ExtraFiles, command.SysProcAttr = []*os.File{nil, lock}, &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(lock.Truncate(0), command.Start()); err != nil {
		return fmt.Errorf("starting %s: %w", p.name, err)
	}
	go func() { _ = command.Wait() }()
	_, err = lock.WriteString(strconv.Itoa(command.Process.Pid))
	return err
}

func (s *Stack) answers(ctx context.Context, p part) bool {
	if p.probe == "" {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	client, err := rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAFile: s.path("pki", "ca.crt")}})
	if err != nil {
		return false
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.probe, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Stop ends a part, with SIGKILL if kill is set or it takes too long.
func (s *Stack) Stop(ctx context.Context, name string, kill bool) error {
	if _, err := s.part(name); err != nil {
		return err
	}
	signals := []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}
	if kill {
		signals = signals[1:]
	}
	for _, signal := range signals {
		pid := s.PID(name)
		if pid == 0 {
			return nil
		}
		if err := syscall.Kill(-pid, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
			return fmt.Errorf("stopping %s: %w", name, err)
		}
		if wait.PollUntilContextTimeout(ctx, pollInterval/5, stopTimeout, true, func(context.Context) (bool, error) { return s.PID(name) == 0, nil }) == nil {
			return nil
		}
	}
	return fmt.Errorf("%s does not stop", name)
}

func (s *Stack) logTail(name string) string {
	const shown = 8
	data, _ := os.ReadFile(s.LogFile(name))
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-shown):], "\n")
}
