package repository

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"
)

func TestScanFile(t *testing.T) {
	const (
		secret = "kind: Secret\ndata:\n  a: "
		hidden = "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]"
		sops   = "\nsops: {mac: x}\n"
	)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(secret + "b")
	for _, test := range []struct{ name, content, want string }{
		{"a.yaml", secret + hidden + sops, ""},
		{"a.yaml", secret + hidden + "\n  empty: \"\"" + sops, ""},
		{"a.yaml", "kind: Secret\nmetadata: {name: filled-by-a-controller}", ""},
		{"a.yaml", "kind: ConfigMap\ndata: {url: 'ssh://git@example.com:22/a', other: 'https://a:${TOKEN}@example.com'}", ""},
		{"chart/templates/a.yaml", "{{- if .Values.a }}\na: [", ""},
		{"a.yaml", secret + "b", "a.yaml:3: a Secret that is not encrypted"},
		{"a.YML", "kind: ConfigMap\r\n---\r\n" + secret + "b", "a.YML:5: a Secret that is not"},
		{"a.yaml", strings.ToLower(secret) + "b", "a Secret that is not"},
		{"a.yaml", wide, "a Secret that is not"},
		{"a.yaml", secret + hidden, "a Secret that is not"},
		{"a.yaml", "x: &x {a: b}\nkind: Secret\nstringData: *x", "a Secret that is not"},
		{"a.json", `{"kind": "List", "items": [{"kind": "Secret", "data": {"a": "b"}}]}`, "a Secret that is not"},
		{"a.yaml", secret + hidden + "\n  added: b" + sops, "a.yaml:4: the Secret's data.added is in clear"},
		{"kustomization.yaml", "secretGenerator:\n- literals: [a=b]", "literals"},
		{"a.yaml", "a: [", "cannot be checked"},
		{"a.txt", "\n\nAGE-SECRET-KEY-1" + strings.Repeat("Q", 58), "a.txt:3: an age private key"},
		{"id", "-----BEGIN OPENSSH PRIVATE" + " KEY-----", "a private key"},
		{"a.tf", "ghp_" + strings.Repeat("a", 36), "a GitHub token"},
		{"a.tf", "glpat-" + strings.Repeat("a", 20), "a GitLab token"},
		{"a.tf", "https://ann:hunter2@example.com", "a URL with a password"},
		{"a.tf", `a = "CHANGEME"`, "a placeholder"},
	} {
		findings := ScanFile(test.name, []byte(test.content))
		if test.want == "" {
			assert.Empty(t, findings, test.content)
		} else {
			assert.Contains(t, fmt.Sprint(findings), test.want, test.content)
		}
	}
}
