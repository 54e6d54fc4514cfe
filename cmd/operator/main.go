// Command operator watches Windlass's resources, admits them, and wakes their workflows.
package main

import (
	"github.com/windlass-dev/windlass/internal/operator"
	"github.com/windlass-dev/windlass/internal/process"
)

func main() { process.Main(operator.Run) }
