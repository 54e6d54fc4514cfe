package process

import (
	"strings"

	"github.com/spf13/pflag"
)

// WithoutTemporal takes Temporal's flags from a program that never calls it.
func (s *Settings) WithoutTemporal() {
	all := s.Flags
	s.Flags = pflag.NewFlagSet(all.Name(), pflag.ExitOnError)
	all.VisitAll(func(flag *pflag.Flag) {
		if !strings.HasPrefix(flag.Name, "temporal-") {
			s.Flags.AddFlag(flag)
		}
	})
}
