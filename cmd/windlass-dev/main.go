// Command windlass-dev is "windlass dev", the local stack.
package main

import (
	"os"

	"github.com/windlass-dev/windlass/internal/cli"
	"github.com/windlass-dev/windlass/internal/devstack"
)

func main() { os.Exit(cli.Execute(devstack.Command(), os.Args[1:])) }
