package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// profile saves what the API server, the operator and the worker do for a while, and what they hold now, for "go tool pprof".
func (b *bench) profile(ctx context.Context, occasion string, length time.Duration) error {
	if b.profiles == "" {
		return nil
	}
	config, err := b.stack.Config()
	if err != nil {
		return err
	}
	admin, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.profiles, 0o750); err != nil {
		return err
	}
	var group errgroup.Group
	for part, address := range map[string]string{
		"apiserver": config.Host + "/debug/pprof/", "operator": b.stack.ProfilesURL("operator"), "worker": b.stack.ProfilesURL("worker"),
	} {
		for sort, path := range map[string]string{"cpu": fmt.Sprintf("profile?seconds=%.0f", length.Seconds()), "heap": "heap"} {
			group.Go(func() error {
				return download(ctx, admin, address+path, filepath.Join(b.profiles, fmt.Sprintf("%s.%s.%s.pprof", occasion, part, sort)))
			})
		}
	}
	return group.Wait()
}

func download(ctx context.Context, client *http.Client, address, file string) error {
	content, err := fixture.Fetch(ctx, client, address)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(content), 0o600)
}
