// Command apiserver serves the delivery group from an etcd of its own.
package main

import (
	"github.com/windlass-dev/windlass/internal/apiserver"
	"github.com/windlass-dev/windlass/internal/process"
)

func main() { process.Main(apiserver.Run) }
