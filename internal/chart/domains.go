package chart

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/deploy"
)

// Domain is a file in deploy/chart/domains, whose README describes the fields.
type Domain struct {
	Name           string                         `json:"-"`
	Needs          []string                       `json:"needs"`
	OptIn          bool                           `json:"optIn"`
	OwnWorker      bool                           `json:"ownWorker"`
	ImageSuffix    string                         `json:"imageSuffix"`
	Reconciled     []string                       `json:"reconciled"`
	Plain          []string                       `json:"plain"`
	Records        []string                       `json:"records"`
	RecordsMessage string                         `json:"recordsMessage"`
	RecordsExcept  string                         `json:"recordsExcept"`
	Team           []string                       `json:"team"`
	Mutate         []string                       `json:"mutate"`
	Validate       []string                       `json:"validate"`
	Protect        []string                       `json:"protect"`
	Rights         map[string][]rbacv1.PolicyRule `json:"rights"`
	LocalRights    []rbacv1.PolicyRule            `json:"localRights"`
	Args           map[string][]string            `json:"args"`
}

// Domains returns the chart's domains in the order of their names. They are compiled in, so a faulty one panics.
var Domains = sync.OnceValue(func() []Domain {
	files, _ := fs.Glob(deploy.Files, "chart/domains/*.yaml") // Only a malformed pattern is an error.
	domains := make([]Domain, len(files))
	for i, file := range files {
		data, err := deploy.Files.ReadFile(file)
		if err == nil {
			err = yaml.UnmarshalStrict(data, &domains[i])
		}
		if err != nil {
			panic(fmt.Errorf("deploy/%s: %w", file, err))
		}
		domains[i].Name = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return domains
})

// Workers returns the domains of each worker, by the name that its ServiceAccount has after "windlass-".
func Workers() map[string][]string {
	workers := map[string][]string{}
	for _, d := range Domains() {
		worker := "worker"
		if d.OwnWorker {
			worker += "-" + d.Name
		}
		workers[worker] = append(workers[worker], d.Name)
	}
	return workers
}
