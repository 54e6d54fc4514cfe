package kongstandin

import (
	"crypto/sha256"
	"encoding/hex"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The stand-in runs no Lua. It knows two scripts from the recordings by their digests, and acts as Kong did on them.
const (
	strictHeadersScript = "477023024cd9d748"
	// weightedPickScript leaves out the first line, which lists the URLs.
	weightedPickScript = "be564d21ae8f1edf"
)

func digest(script string) string {
	sum := sha256.Sum256([]byte(script))
	return hex.EncodeToString(sum[:8])
}

func functionPlugin(name string, known func(script string) bool, access func(*call, document) *reply) plugin {
	return plugin{
		name: name, access: access,
		config: schema{
			"access":      {fallback: list(), check: words()},
			"body_filter": fixed(list()), "certificate": fixed(list()), "header_filter": fixed(list()), "log": fixed(list()), "rewrite": fixed(list()),
		},
		refine: func(config, _ document, unimplemented *[]string) {
			if scripts := texts(config, "access"); len(scripts) != 1 || !known(scripts[0]) {
				*unimplemented = append(*unimplemented, "Lua")
			}
		},
	}
}

var preFunctionPlugin = functionPlugin("pre-function",
	func(script string) bool { return digest(script) == strictHeadersScript },
	func(c *call, _ document) *reply {
		named := strings.FieldsFunc(strings.ToLower(strings.Join(c.request.Header.Values("Connection"), ",")), func(r rune) bool { return r == ',' || r == ' ' })
		if c.headerCount > maxHeadersSeen || slices.ContainsFunc(named, func(name string) bool {
			return !slices.Contains([]string{"keep-alive", "close", "upgrade", "http2-settings", "te"}, name)
		}) {
			return refusal(http.StatusBadRequest, "too many headers, or Connection names a header")
		}
		return nil
	})

const weightedURL = `\{ (\d+), "(https?)", "([^"\\]+)", (\d+), (?:"(/[^"\\]*)"|ngx\.var\.upstream_uri == "/_" and "/" or "") \}`

var (
	weightedURLs = regexp.MustCompile(weightedURL)
	urlTable     = regexp.MustCompile(`^local urls = \{ ` + weightedURL + `(, ` + weightedURL + `)* \}$`)
)

var postFunctionPlugin = functionPlugin("post-function",
	func(script string) bool {
		table, rest, _ := strings.Cut(script, "\n")
		return urlTable.MatchString(table) && digest(rest) == weightedPickScript
	},
	func(c *call, config document) *reply {
		pick := 1 + rand.IntN(100) //nolint:gosec // It spreads load.
		for _, url := range weightedURLs.FindAllStringSubmatch(texts(config, "access")[0], -1) {
			weight, _ := strconv.Atoi(url[1])
			if pick -= weight; pick <= 0 {
				c.to = destination{scheme: url[2], server: net.JoinHostPort(strings.Trim(url[3], "[]"), url[4]), path: url[5] + c.to.path[min(2, len(c.to.path)):]}
				break
			}
		}
		return nil
	})
