package cli

import (
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// bareName drops the kind that kubectl get -o name puts in front.
func bareName(argument string) string { return argument[strings.LastIndex(argument, "/")+1:] }

// completeNames completes the first argument with the names of a kind's objects.
func completeNames(to *cluster, kind schema.GroupVersionKind) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		var found metav1.PartialObjectMetadataList
		found.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		kube, namespace, err := to.connect()
		if err != nil || len(args) > 0 || kube.List(command.Context(), &found, client.InNamespace(namespace)) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var names []string
		for _, o := range found.Items {
			names = append(names, o.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
