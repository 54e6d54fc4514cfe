package devstack

import "os"

// ClusterSourcesFile says where the modules, charts and Flux of Cluster resources come from.
func (s *Stack) ClusterSourcesFile() string { return s.path("cluster-sources.yaml") }

func (s *Stack) createClusterSources() error {
	file, err := os.OpenFile(s.ClusterSourcesFile(), os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *Stack) clusterFlags() []string {
	return []string{"--cluster-sources=" + s.ClusterSourcesFile(), "--cluster-work-dir=" + s.path("data", "clusters")}
}
