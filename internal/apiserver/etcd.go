package apiserver

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/server/v3/embed"
)

// startEtcd runs an etcd of one member. It listens on a socket in a private folder, so it needs no certificates.
func startEtcd(ctx context.Context, dataDir string) (endpoint string, stop func(), err error) {
	private, err := os.MkdirTemp("", "windlass-etcd-")
	if err != nil {
		return "", nil, err
	}
	socket := url.URL{Scheme: "unix", Path: filepath.Join(private, "socket")}
	config := embed.NewConfig()
	config.Dir, config.LogLevel, config.EnableGRPCGateway = dataDir, "error", false
	config.ListenClientUrls, config.AdvertiseClientUrls, config.ListenPeerUrls = []url.URL{socket}, []url.URL{socket}, nil
	etcd, err := embed.StartEtcd(config)
	stop = func() {
		if etcd != nil {
			etcd.Close()
		}
		_ = os.RemoveAll(private) // It holds only the socket.
	}
	if err == nil {
		select {
		case <-etcd.Server.ReadyNotify():
			return socket.String(), stop, nil
		case err = <-etcd.Err():
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	stop()
	return "", nil, err
}
