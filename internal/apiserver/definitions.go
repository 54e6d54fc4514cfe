package apiserver

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	definitions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	genericserver "k8s.io/apiserver/pkg/server"
	"sigs.k8s.io/yaml"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/deploy"
)

const retryInterval = 200 * time.Millisecond

// installDefinitions gives the server the CRDs that were built into it. The server is not ready until it serves them all.
func installDefinitions(hook genericserver.PostStartHookContext) error {
	client, err := definitions.NewForConfig(hook.LoopbackClientConfig)
	if err != nil {
		return err
	}
	files, err := fs.Glob(deploy.Files, "crds/"+deliveryv1.GroupVersion.Group+"_*.yaml")
	if err != nil {
		return err
	}
	_ = wait.PollUntilContextCancel(hook, retryInterval, true, func(ctx context.Context) (bool, error) { // It fails only at shutdown.
		files = slices.DeleteFunc(files, func(file string) bool {
			established, err := apply(ctx, client.CustomResourceDefinitions(), file)
			if err != nil {
				slog.Warn("cannot install a definition; retrying", "error", err)
			}
			return established
		})
		return len(files) == 0, nil
	})
	return nil
}

func apply(ctx context.Context, client definitions.CustomResourceDefinitionInterface, file string) (established bool, _ error) {
	var named metav1.PartialObjectMetadata
	manifest, err := deploy.Files.ReadFile(file)
	if err == nil {
		err = yaml.Unmarshal(manifest, &named)
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", file, err)
	}
	stored, err := client.Patch(ctx, named.Name, types.ApplyYAMLPatchType, manifest, metav1.PatchOptions{FieldManager: "windlass-apiserver", Force: new(true)})
	return err == nil && apihelpers.IsCRDConditionTrue(stored, apiextensionsv1.Established), err
}

// keepDefinitionsPrivate lets only the server itself at its CRDs. Deleting one would delete all its objects.
func keepDefinitionsPrivate(host authorizer.Authorizer) authorizer.Authorizer {
	return authorizer.AuthorizerFunc(func(ctx context.Context, request authorizer.Attributes) (authorizer.Decision, string, error) {
		if request.GetAPIGroup() == apiextensionsv1.GroupName && request.GetUser().GetName() != user.APIServerUser {
			return authorizer.DecisionDeny, "this server's definitions are built in", nil
		}
		return host.Authorize(ctx, request)
	})
}
