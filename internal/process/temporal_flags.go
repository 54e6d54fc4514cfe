package process

import (
	"cmp"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
)

// TemporalFlags declares the flags that say where Temporal is, for a command that can do without one.
// The function that it returns reads them.
func TemporalFlags(flags *pflag.FlagSet, address, namespace string) func() (client.Options, error) {
	t := &temporalSettings{}
	t.declare(flags)
	t.address, t.namespace = address, cmp.Or(namespace, t.namespace)
	flag := flags.Lookup("temporal-address")
	flag.DefValue, flag.Usage = "", flag.Usage+" (default: $TEMPORAL_ADDRESS, or else one that this command runs)"
	return t.options
}
