// Package examples holds the files that the demo and the tests apply.
package examples

import "embed"

// Files are the examples. In them, ${NAME} stands for a variable of "windlass dev env".
//
//go:embed */*.yaml delivery/podinfo
var Files embed.FS
