// Command server serves the REST API and the portal, and takes webhooks from registries and clusters.
package main

import (
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/server"
)

func main() { process.Main(server.Run) }
