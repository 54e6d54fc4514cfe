// Command windlass-dev is "windlass dev", the local stack.
package main

import (
	"os"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/devstack"
)

func main() { os.Exit(cmdline.Execute(devstack.Command(), os.Args[1:])) }
