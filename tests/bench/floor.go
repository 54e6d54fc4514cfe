package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/Nerzal/gocloak/v13"
	temporalclient "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/runner"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	floorName  = "floor"
	floorGroup = "floor.example.com"
)

// floor times the work of the first burst that no design could avoid, done directly and all at once.
// It copies the writes from what that burst has left in Kong and Keycloak.
func (b *bench) floor(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var jobs []func() error
	for _, prepare := range []func(context.Context) (func() error, error){b.floorRovers, b.floorKong, b.floorKeycloak, b.floorWorkflows} {
		job, err := prepare(ctx)
		if err != nil {
			return err
		}
		jobs = append(jobs, job)
	}
	before, err := b.count(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	var group errgroup.Group
	for _, job := range jobs {
		group.Go(job)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	took := time.Since(began)
	after, err := b.count(ctx)
	b.report("The floor of that burst", seconds(took))
	b.report("  the burst took", number(b.firstTook.Seconds()/took.Seconds(), "times that"))
	b.reportUsage(before, after)
	return err
}

// floorRovers stores the Rovers under a copy of their definition, which nobody admits or reconciles.
func (b *bench) floorRovers(ctx context.Context) (func() error, error) {
	original := &unstructured.Unstructured{}
	original.SetAPIVersion("apiextensions.k8s.io/v1")
	original.SetKind("CustomResourceDefinition")
	definition := original.DeepCopy()
	if err := b.kube.Get(ctx, client.ObjectKey{Name: "rovers.rover.windlass.dev"}, original); err != nil {
		return nil, err
	}
	definition.SetName("rovers." + floorGroup)
	definition.Object["spec"] = original.Object["spec"]
	if err := errors.Join(unstructured.SetNestedField(definition.Object, floorGroup, "spec", "group"), b.kube.Create(ctx, definition)); err != nil {
		return nil, err
	}
	store := func(rover object.Reconciled, options ...client.CreateOption) error {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(rover)
		if err != nil {
			return err
		}
		copied := &unstructured.Unstructured{Object: fields}
		copied.SetAPIVersion(floorGroup + "/v1")
		copied.SetKind("Rover")
		return b.kube.Create(ctx, copied, options...)
	}
	// The API server holds up writes to a kind for as long as its definition is less than five seconds old.
	time.Sleep(6 * time.Second)
	return func() error {
		return inParallel(b.first.rovers(), func(rover object.Reconciled) error { return store(rover) })
	}, store(b.first.provider(0), client.DryRunAll)
}

type kongWrite struct{ path, body string }

// floorKong writes each Rover's entities, in their order, to a stand-in of its own.
func (b *bench) floorKong(ctx context.Context) (func() error, error) {
	byRover := map[string][]kongWrite{}
	for _, kind := range []string{"services", "consumers", "jwts", "plugins", "acls", "routes"} {
		rows, err := fixture.KongRows[json.RawMessage](ctx, b.stack.KongAdminURL(), kind, environment, zone)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			var entity struct {
				fixture.KongEntity
				Tags []string
			}
			if err := json.Unmarshal(row, &entity); err != nil {
				return nil, err
			}
			path := "/" + kind + "/" + entity.ID
			if below, ofConsumer := map[string]string{"jwts": "jwt", "acls": "acls"}[kind]; ofConsumer {
				path = "/consumers/" + entity.Consumer.ID + "/" + below + "/" + entity.ID
			}
			if i := slices.IndexFunc(entity.Tags, func(tag string) bool { return strings.Contains(tag, ":"+b.first.name+"-") }); i >= 0 {
				byRover[entity.Tags[i]] = append(byRover[entity.Tags[i]], kongWrite{path, string(row)})
			}
		}
	}
	if len(byRover) < b.first.pairs*2 {
		return nil, fmt.Errorf("only %d Rovers have entities in Kong", len(byRover))
	}
	kong := httptest.NewServer(http.HandlerFunc(kongstandin.New(nil).ServeAdmin))
	context.AfterFunc(ctx, kong.Close)
	return func() error {
		return inParallel(slices.Collect(maps.Values(byRover)), func(writes []kongWrite) error {
			for _, write := range writes {
				if _, err := fixture.Decode[struct{}](fixture.Send(ctx, http.MethodPut, kong.URL+write.path, "", write.body)); err != nil {
					return fmt.Errorf("writing %s: %w", write.path, err)
				}
			}
			return nil
		})
	}, nil
}

func (b *bench) floorKeycloak(ctx context.Context) (func() error, error) {
	admin, err := b.newRealm(ctx, floorName)
	if err != nil {
		return nil, err
	}
	clients, err := admin.GetClients(ctx, "", environment, gocloak.GetClientsParams{ClientID: new("--" + b.first.name + "-"), Search: new(true), Max: new(maxRovers)})
	if err == nil && len(clients) == 0 {
		err = errors.New("no Rover has a client in Keycloak")
	}
	return func() error {
		return inParallel(clients, func(client *gocloak.Client) error {
			client.ID = nil
			for i := range *client.ProtocolMappers {
				(*client.ProtocolMappers)[i].ID = nil
			}
			_, err := admin.CreateClient(ctx, "", floorName, *client)
			return err
		})
	}, err
}

func (b *bench) floorWorkflows(ctx context.Context) (func() error, error) {
	empty := runner.New(b.temporal, floorName, worker.Options{})
	empty.RegisterWorkflowWithOptions(func(workflow.Context) error { return nil }, workflow.RegisterOptions{Name: floorName})
	context.AfterFunc(ctx, empty.Stop)
	return func() error {
		return inParallel(b.first.rovers(), func(object.Reconciled) error {
			run, err := b.temporal.ExecuteWorkflow(ctx, temporalclient.StartWorkflowOptions{TaskQueue: floorName}, floorName)
			if err != nil {
				return err
			}
			return run.Get(ctx, nil)
		})
	}, empty.Start()
}
