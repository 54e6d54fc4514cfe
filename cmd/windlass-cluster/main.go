// Command windlass-cluster is "windlass cluster". Named windlass-secrets, it is "windlass secrets".
package main

import (
	"os"
	"path/filepath"

	"github.com/windlass-dev/windlass/internal/cluster/commands"
)

func main() { os.Exit(commands.Main(filepath.Base(os.Args[0]), os.Args[1:])) }
