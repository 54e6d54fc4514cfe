package store

import (
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
)

// Allows asks the API server whether somebody may do something. A failure counts as a failed read.
func (v *View) Allows(question authorizationv1.SubjectAccessReviewSpec) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: question}
	if err := v.store.client.Create(v.ctx, review); err != nil {
		v.fail(fmt.Errorf("asking for the rights of %s: %w", question.User, err))
	}
	return review.Status.Allowed
}
