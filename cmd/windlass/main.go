// Command windlass is the command line. Named kubectl-windlass, it is a kubectl plugin too.
package main

import (
	"os"

	"github.com/windlass-dev/windlass/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
