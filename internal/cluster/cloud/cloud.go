// Package cloud asks OpenStack, vCenter and the Git server about what a cluster file names.
package cloud

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
)

// How long a first answer, and any later one, may take.
const (
	firstAnswer = 10 * time.Second
	anyAnswer   = time.Minute
)

// Cloud is a session with the infrastructure of one cluster.
type Cloud interface {
	// Offer lists what a cluster file can choose from.
	Offer(ctx context.Context, kind Kind) ([]Item, error)
	// Inventory lists the resources that may be the cluster's.
	Inventory(ctx context.Context) ([]drift.Resource, error)
	// Close ends the session.
	Close(ctx context.Context)

	// wants lists what the cluster file has chosen.
	wants() []want
}

// providers lists those that have an API.
var providers = map[string]func(context.Context, *cluster.Config) (Cloud, error){
	cluster.ProviderOpenStack: connectOpenStack,
	cluster.ProviderVMware:    connectVSphere,
}

// Kind is a sort of thing that a cloud offers.
type Kind string

// The kinds. OpenStack offers the first group, vCenter the second, and both have networks.
const (
	Network Kind = "network"

	Project         Kind = "project"
	Image           Kind = "image"
	Flavor          Kind = "flavor"
	ExternalNetwork Kind = "external network"
	Subnet          Kind = "subnet"
	Zone            Kind = "availability zone"
	Service         Kind = "service"

	Datacenter     Kind = "datacenter"
	ComputeCluster Kind = "cluster"
	Datastore      Kind = "datastore"
	Folder         Kind = "folder"
	Template       Kind = "template"
	Machine        Kind = "machine"
)

// Item is one thing on offer.
type Item struct{ ID, Name, Detail string }

// want is a field's choice. It is a name unless byID is set.
type want struct {
	path, value string
	kind        Kind
	byID        bool
}

// FieldError is a failure to connect, and the field that most likely causes it.
type FieldError struct {
	Path string
	Err  error
}

func (e *FieldError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// Connect logs in to the cluster's infrastructure.
func Connect(ctx context.Context, config *cluster.Config) (Cloud, error) {
	connect, known := providers[config.Infrastructure.Provider]
	if !known {
		return nil, fmt.Errorf("the provider %s has no API to ask; openstack and vmware have", config.Infrastructure.Provider)
	}
	return connect(ctx, config)
}

// checkChoices reports each choice that is not on offer.
func checkChoices(ctx context.Context, cloud Cloud, r *cluster.Report) {
	offers, failed := map[Kind][]Item{}, map[Kind]bool{}
	for _, w := range cloud.wants() {
		if w.value == "" || failed[w.kind] {
			continue
		}
		if _, asked := offers[w.kind]; !asked {
			items, err := cloud.Offer(ctx, w.kind)
			if offers[w.kind], failed[w.kind] = items, err != nil; err != nil {
				r.Fail(w.path, fmt.Sprintf("cannot list each %s: %v", w.kind, err), "")
				continue
			}
		}
		var choices []string
		for _, item := range offers[w.kind] {
			choices = append(choices, item.Value(w.byID))
		}
		if !slices.Contains(choices, w.value) {
			r.Fail(w.path, fmt.Sprintf("the cloud has no %s %s", w.kind, w.value), cmp.Or(cluster.DidYouMean(w.value, choices), some(choices)))
			if w.kind == Datacenter {
				return // All else is inside it.
			}
		}
	}
}

// Value returns what a cluster file writes to choose the item.
func (i Item) Value(byID bool) string {
	if byID {
		return i.ID
	}
	return i.Name
}

func some(choices []string) string {
	const most = 5
	if len(choices) == 0 {
		return ""
	} else if len(choices) > most {
		choices = append(choices[:most:most], "and more")
	}
	return "it has " + strings.Join(choices, ", ")
}
