package devstack

import "path/filepath"

// measured turns a part that windlass-dev would run itself into the program that ships, if the stack is for measuring.
// That one links less, so its memory is what a pod's would be.
func (s *Stack) measured(p part) part {
	if !s.Options.Measured {
		return p
	}
	program, flags := p.command[2], p.command[3:]
	p.command = append([]string{filepath.Join(filepath.Dir(s.Self), program), "--pprof-address=" + s.address(p.name+"-pprof")}, flags...)
	p.ports = append(p.ports, p.name+"-pprof")
	return p
}

// ProfilesURL is where the operator or a worker of a measured stack serves its profiles.
func (s *Stack) ProfilesURL(part string) string { return s.URL(part+"-pprof") + "/debug/pprof/" }
