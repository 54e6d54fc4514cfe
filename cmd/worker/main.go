// Command worker runs Windlass's workflows and activities.
package main

import (
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/worker"
)

func main() { process.Main(worker.Run) }
