package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxDocumentBytes = 1 << 20
	maxServerURL     = 2048
)

var serverVariable = regexp.MustCompile(`\{[^{}]+\}`)

// document is the part of an OpenAPI 3 or Swagger 2 document that Windlass acts on.
// The rest is the provider's own business, and real documents rarely pass a strict validator.
type document struct {
	OpenAPI scalar `json:"openapi" yaml:"openapi"`
	Swagger scalar `json:"swagger" yaml:"swagger"`
	Info    struct {
		Version  scalar `json:"version" yaml:"version"`
		Category scalar `json:"x-api-category" yaml:"x-api-category"`
		Vendor   scalar `json:"x-vendor" yaml:"x-vendor"`
	} `json:"info" yaml:"info"`

	Servers []struct {
		URL       string `json:"url" yaml:"url"`
		Variables map[string]struct {
			Default scalar `json:"default" yaml:"default"`
		} `json:"variables" yaml:"variables"`
	} `json:"servers" yaml:"servers"`
	Components struct {
		SecuritySchemes map[string]struct {
			Flows struct {
				ClientCredentials flow `json:"clientCredentials" yaml:"clientCredentials"`
			} `json:"flows" yaml:"flows"`
		} `json:"securitySchemes" yaml:"securitySchemes"`
	} `json:"components" yaml:"components"`

	BasePath            string          `json:"basePath" yaml:"basePath"`
	SecurityDefinitions map[string]flow `json:"securityDefinitions" yaml:"securityDefinitions"`
}

type flow struct {
	Flow   string            `json:"flow" yaml:"flow"`
	Scopes map[string]scalar `json:"scopes" yaml:"scopes"`
}

// scalar is text as it was written, so that the version 1.10 is not the number 1.1.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func parseDocument(text string) (document, error) {
	var doc document
	if len(text) > maxDocumentBytes {
		return doc, fmt.Errorf("the document has %d bytes; the limit is %d", len(text), maxDocumentBytes)
	}
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	unmarshal := unmarshalYAML
	if json.Valid(data) {
		unmarshal = json.Unmarshal
	}
	err := unmarshal(data, &doc)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return doc, fmt.Errorf("%s cannot be a JSON %s in an OpenAPI document", cmp.Or(mismatch.Field, "the whole text"), mismatch.Value)
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		problem, _, _ := strings.Cut(mismatch.Errors[0], " into ")
		return doc, fmt.Errorf("the text is not shaped like an OpenAPI document: %s; paste the whole document", problem)
	}
	if err != nil {
		return doc, fmt.Errorf("the document cannot be read as YAML or JSON: %s", object.Shorten(strings.TrimPrefix(err.Error(), "yaml: "), 300))
	}
	if !strings.HasPrefix(string(doc.OpenAPI), "3") && !strings.HasPrefix(string(doc.Swagger), "2") {
		return doc, errors.New(`the document needs the field "openapi: 3.x.y" or "swagger: '2.0'"`)
	}
	return doc, nil
}

func (d document) basePath() (string, error) {
	source, path := "basePath", d.BasePath
	if d.OpenAPI != "" {
		if len(d.Servers) == 0 {
			return "", errors.New("the document has no servers; add one whose url ends in the base path, such as /shop/orders/v1")
		}
		server := d.Servers[0]
		parsed, err := url.Parse(serverVariable.ReplaceAllStringFunc(object.Shorten(server.URL, maxServerURL), func(placeholder string) string {
			return cmp.Or(object.Shorten(string(server.Variables[strings.Trim(placeholder, "{}")].Default), maxPathLength), placeholder)
		}))
		if err != nil {
			return "", errors.New("servers[0].url is not a URL; write one such as https://example.com/shop/orders/v1")
		}
		source, path = "the path of servers[0].url", parsed.EscapedPath()
	}
	path = strings.TrimSuffix(path, "/")
	if err := CheckPath(path); err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	return path, nil
}

// scopes returns those that an application can hold on its own behalf.
func (d document) scopes() []string {
	declared := map[string]scalar{}
	for _, scheme := range d.Components.SecuritySchemes {
		maps.Copy(declared, scheme.Flows.ClientCredentials.Scopes)
	}
	for _, definition := range d.SecurityDefinitions {
		if definition.Flow == "application" {
			maps.Copy(declared, definition.Scopes)
		}
	}
	return slices.Sorted(maps.Keys(declared))
}
