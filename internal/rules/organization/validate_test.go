package organization

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
)

func TestWhatStrangersReadTakesNoLiteralSecret(t *testing.T) {
	for value, refused := range map[common.SecretValue]bool{"": false, "secret/a/b": false, "hush": true} {
		environment, team := &adminv1.Environment{}, &organizationv1.Team{}
		environment.Spec.Notifications.SMTP, team.Spec.Secret = &adminv1.SMTP{Password: value}, value
		said := fmt.Sprint(ValidateEnvironment(environment, nil).Errors, ValidateTeam(team).Errors)
		assert.Equal(t, refused, strings.Contains(said, "every user of the cluster can read"), said)
		assert.Equal(t, refused, strings.Contains(said, "every other team can read"), said)
		assert.NotContains(t, said, "hush")
	}
}
