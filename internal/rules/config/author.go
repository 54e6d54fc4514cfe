package config

import (
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
)

// StampAuthor makes whoever creates a bundle or changes its spec, the author included, its author.
func StampAuthor(bundle, previous *configv1.ConfigBundle, user authenticationv1.UserInfo) {
	if previous != nil && equality.Semantic.DeepEqual(bundle.Spec, previous.Spec) {
		return
	}
	bundle.Spec.Author = configv1.Author{Username: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string][]string{}}
	for key, values := range user.Extra {
		bundle.Spec.Author.Extra[key] = values
	}
}

// May returns the question whether an author may make a request.
func May(author configv1.Author, request authorizationv1.ResourceAttributes) authorizationv1.SubjectAccessReviewSpec {
	if request.Verb == "create" {
		// A real creation has no name yet, so a right to one name does not cover it.
		request.Name = ""
	}
	question := authorizationv1.SubjectAccessReviewSpec{
		ResourceAttributes: &request, User: author.Username, UID: author.UID, Groups: author.Groups, Extra: map[string]authorizationv1.ExtraValue{},
	}
	for key, values := range author.Extra {
		question.Extra[key] = values
	}
	return question
}
