package object

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/api/common"
)

func FuzzASecretReferenceStaysInItsNamespace(f *testing.F) {
	for _, seed := range []string{"secret/db/password", "secret/other/db/password", "secret/../key", "secret/db/..", "secret//", "hunter2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, key, ok := SecretReference(common.SecretValue(text))
		if !ok {
			require.Empty(t, name+key)
			return
		}
		require.Equal(t, text, "secret/"+name+"/"+key)
		require.Regexp(t, `^[a-z0-9][a-z0-9.-]* [\w.-]+$`, name+" "+key)
	})
}
