package object

import (
	"net/mail"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Address refuses all but a bare e-mail address.
func (f *Findings) Address(path *field.Path, text string) {
	if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
		f.Refuse(path, "%q is not an e-mail address such as ann@example.com", text)
	}
}
