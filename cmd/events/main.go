// Command events takes events from their publishers, and delivers them to their subscribers.
package main

import (
	"github.com/windlass-dev/windlass/internal/events"
	"github.com/windlass-dev/windlass/internal/process"
)

func main() { process.Main(events.Run) }
