package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// findings are the figures of one run.
type findings struct {
	Postgres bool     `json:"postgres"`
	Workers  int      `json:"workers"`
	Figures  []figure `json:"figures"`
	// suite is the one that is running.
	suite string
}

type figure struct {
	Suite      string     `json:"suite,omitempty"`
	Name       string     `json:"name"`
	Quantities []quantity `json:"quantities"`
	Details    []figure   `json:"details,omitempty"`
}

type quantity struct {
	Label string  `json:"label,omitempty"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
}

func number[N int | float64](value N, unit string) quantity {
	return quantity{Value: float64(value), Unit: unit}
}

func seconds(d time.Duration) quantity { return number(d.Seconds(), "s") }

func spread(samples []time.Duration) []quantity {
	return []quantity{seconds(median(samples)).as("median"), seconds(slices.Max(samples)).as("slowest"), number(len(samples), "samples")}
}

func (q quantity) as(label string) quantity {
	q.Label = label
	return q
}

func (q quantity) String() string {
	digits := strconv.FormatFloat(q.Value, 'g', 3, 64)
	if math.Abs(q.Value) >= 100 {
		digits = strconv.FormatFloat(q.Value, 'f', 0, 64)
	}
	return strings.TrimSpace(q.Label + " " + digits + " " + q.Unit)
}

// report prints a figure and keeps it. One whose name is indented is a detail of the figure before.
func (f *findings) report(name string, quantities ...quantity) {
	var shown []string
	for _, q := range quantities {
		shown = append(shown, q.String())
	}
	fmt.Printf("%-48s %s\n", name, strings.Join(shown, ", "))
	if detail, indented := strings.CutPrefix(name, "  "); indented {
		last := &f.Figures[len(f.Figures)-1]
		last.Details = append(last.Details, figure{Name: detail, Quantities: quantities})
		return
	}
	f.Figures = append(f.Figures, figure{Suite: f.suite, Name: name, Quantities: quantities})
}

func (f *findings) save(path string) error {
	if path == "" {
		return nil
	}
	data, err := json.MarshalIndent(f, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o750)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}
