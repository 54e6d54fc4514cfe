package validate

import (
	"fmt"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/source"
)

// checkMetadata applies the API server's rules for all kinds. The namespace may still be open.
func checkMetadata(m convert.Manifest, o metav1.Object) (problems source.Problems) {
	path := field.NewPath("metadata")
	if name := o.GetName(); name != "" && len(apivalidation.NameIsDNSSubdomain(name, false)) > 0 {
		problems = append(problems, m.Locate("metadata.name", fmt.Sprintf("%.80q must be at most 253 lower-case letters and digits, with dashes or dots between them", name)))
	}
	if namespace := o.GetNamespace(); namespace != "" && len(apivalidation.ValidateNamespaceName(namespace, false)) > 0 {
		problems = append(problems, m.Locate("metadata.namespace", fmt.Sprintf("%.80q must be at most 63 lower-case letters and digits, with dashes between them", namespace)))
	}
	refusals := append(metavalidation.ValidateLabels(o.GetLabels(), path.Child("labels")), apivalidation.ValidateAnnotations(o.GetAnnotations(), path.Child("annotations"))...)
	for _, refusal := range refusals[:min(len(refusals), maxProblems)] {
		problems = append(problems, m.Locate(refusal.Field, causePrefix.ReplaceAllString(refusal.ErrorBody(), "")))
	}
	return problems
}
