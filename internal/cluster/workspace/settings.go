package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// Settings are the content of settings.yaml.
type Settings struct {
	Paths struct {
		ClustersDir     string `json:"clustersDir"`
		BlueprintsDir   string `json:"blueprintsDir"`
		GitOpsDir       string `json:"gitopsDir"`
		ClusterStateDir string `json:"clusterStateDir"`
		SecretsDir      string `json:"secretsDir"`
		StateDir        string `json:"stateDir"`
	} `json:"paths"`
	Behavior struct {
		AutoConfirm bool   `json:"autoConfirm"`
		DryRun      bool   `json:"dryRun"`
		Validation  string `json:"validation"`
	} `json:"behavior"`
	ClusterDefaults ClusterDefaults `json:"cluster_defaults"`

	// Warning names the first key that has no effect, if there is one.
	Warning string `json:"-"`
}

// ClusterDefaults are what init starts from.
type ClusterDefaults struct {
	Organization      string   `json:"organization"`
	Provider          string   `json:"provider"`
	Region            string   `json:"region"`
	Environment       string   `json:"environment"`
	GitOpsAuthMethod  string   `json:"gitops_auth_method"`
	SSHAuthorizedKeys []string `json:"ssh_authorized_keys"`
	BaseDomain        string   `json:"base_domain"`
	AdminEmail        string   `json:"admin_email"`
	KubernetesVersion string   `json:"kubernetes_version"`
	CNI               string   `json:"cni"`
	SSHUser           string   `json:"ssh_user"`
}

// read takes config.yaml, the name that openCenter's manual gives, and then settings.yaml over it.
func (s *Settings) read(dir string) error {
	for _, name := range []string{"config.yaml", "settings.yaml"} {
		path := filepath.Join(dir, name)
		data, err := ReadText(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if err := yaml.Unmarshal(data, s); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := yaml.UnmarshalStrict(data, new(Settings)); err != nil {
			s.Warning = fmt.Sprintf("%s has a key without effect: %v", path, innermost(err))
		}
	}
	return nil
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
