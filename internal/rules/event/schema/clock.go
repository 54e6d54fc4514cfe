package schema

import (
	"fmt"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	maxCheckTime = time.Second
	// untimedSteps spares the usual check both the cost of the clock and a refusal on a machine that stalls.
	untimedSteps = 200
)

// clock ends a check that takes too long. References that branch make a few lines of schema take years,
// in a program that all tenants share. The validator cannot be cancelled, but it calls an extension for
// each part of a schema that it applies. It tells the extension nothing of the check, so those take turns.
type clock struct {
	limit time.Duration

	mutex    sync.Mutex
	steps    int
	deadline time.Time
}

// timeUp is what the clock panics with, to get out of the validator.
type timeUp struct{}

// compiler returns one whose schemas the clock times.
func (c *clock) compiler() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     "windlass://event/clock",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return c, nil },
	})
	return compiler
}

// Validate counts one step of the validator.
func (c *clock) Validate(*jsonschema.ValidatorContext, any) {
	if c.steps++; c.steps == untimedSteps {
		c.deadline = time.Now().Add(c.limit)
	} else if c.steps > untimedSteps && time.Now().After(c.deadline) {
		panic(timeUp{})
	}
}

func (c *clock) validate(against *jsonschema.Schema, value any) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer func() {
		if cause := recover(); cause == (timeUp{}) {
			err = fmt.Errorf("checking it takes more than %s; send less data, or simplify the schema", c.limit)
		} else if cause != nil {
			panic(cause)
		}
	}()
	c.steps = 0
	return against.Validate(value)
}
