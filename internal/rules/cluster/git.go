package cluster

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// GitUser goes with a token. GitHub, GitLab and Gitea take any name.
const GitUser = "git"

// BasicCredential returns the token as HTTP sends it, if there is one.
func (a GitAuth) BasicCredential() string {
	if a.Token == nil {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(GitUser + ":" + string(a.Token.Token)))
}

// Environment returns the variables with which git logs in and takes the given settings.
// Unlike arguments, other users cannot read them.
func (a GitAuth) Environment(settings ...[2]string) []string {
	env := []string{"GIT_TERMINAL_PROMPT=0"}
	if a.SSH != nil {
		quoted := "'" + strings.ReplaceAll(a.SSH.PrivateKey, "'", `'\''`) + "'"
		env = append(env, "GIT_SSH_COMMAND=ssh -o BatchMode=yes -o IdentitiesOnly=yes -i "+quoted)
	}
	if a.Token != nil {
		settings = append(settings, [2]string{"http.extraHeader", "Authorization: Basic " + a.BasicCredential()}, [2]string{"http.followRedirects", "false"})
	}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
}
