// Command windlass is the command line. Named kubectl-windlass, it is a kubectl plugin too, and named roverctl, it takes that program's flags.
package main

import (
	"os"

	"github.com/windlass-dev/windlass/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[0], os.Args[1:])) }
