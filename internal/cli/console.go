package cli

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
)

// console prints what is not a command's result. Its flags and variables are roverctl's.
type console struct {
	to            io.Writer
	debug         bool
	level, format string
	threshold     slog.Level
}

func (c *console) bind(command *cobra.Command) {
	debug, _ := strconv.ParseBool(os.Getenv("ROVER_DEBUG"))
	command.Flags().BoolVarP(&c.debug, "debug", "d", debug, "the same as --log-level debug, which shows each request")
	command.Flags().StringVar(&c.level, "log-level", cmp.Or(os.Getenv("ROVER_LOG_LEVEL"), "info"), "debug, info, warn or error")
	command.Flags().StringVar(&c.format, "log-format", cmp.Or(os.Getenv("ROVER_LOG_FORMAT"), "console"), "console or json")
}

func (c *console) open(command *cobra.Command) error {
	c.to = command.ErrOrStderr()
	if c.threshold.UnmarshalText([]byte(c.level)) != nil {
		return cmdline.UsageError("--log-level must be debug, info, warn or error")
	}
	if c.format != "console" && c.format != "json" {
		return cmdline.UsageError("--log-format must be console or json")
	}
	if c.debug {
		c.threshold = slog.LevelDebug
	}
	return nil
}

// say prints a message about a place, such as a line of a file or an object.
func (c *console) say(level slog.Level, place, text string) {
	if level < c.threshold {
		return
	}
	if c.format == "json" {
		slog.NewLogLogger(slog.NewJSONHandler(c.to, &slog.HandlerOptions{Level: level}).WithAttrs([]slog.Attr{slog.String("place", place)}), level).Print(text)
		return
	}
	word := map[slog.Level]string{slog.LevelDebug: "debug", slog.LevelInfo: "notice", slog.LevelWarn: "warning", slog.LevelError: "error"}[level]
	fmt.Fprintf(c.to, "%s: %s: %s\n", word, place, text)
}

// traced shows each request and its status, but neither headers nor bodies, which hold secrets.
type traced struct {
	*console
	next http.RoundTripper
}

func (t traced) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err == nil {
		t.say(slog.LevelDebug, request.Method+" "+request.URL.Redacted(), response.Status)
	}
	return response, err
}
