package devstack

import "strings"

// ProgramKubeconfigs returns, by part, the kubeconfig that each of Windlass's own programs reads when it starts.
func (s *Stack) ProgramKubeconfigs() map[string]string {
	files := map[string]string{}
	for _, p := range s.parts() {
		for _, flag := range p.command {
			if file, found := strings.CutPrefix(flag, "--kubeconfig="); found && p.command[0] == s.Self && p.name != isolatedPart {
				files[p.name] = file
			}
		}
	}
	return files
}
