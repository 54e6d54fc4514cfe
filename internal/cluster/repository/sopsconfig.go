package repository

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

const sopsConfigFile = ".sops.yaml"

type creationRule struct {
	PathRegex      string `yaml:"path_regex"`
	EncryptedRegex string `yaml:"encrypted_regex"`
	Age            string `yaml:"age"`
}

// sopsConfig is a cluster's part of the file that tells the sops program for whom to encrypt.
type sopsConfig struct {
	recipients []string
	// change is nil if the file is right.
	change *Change
}

// sopsConfig keeps other rules, and the recipients that colleagues have added: whoever holds only one of the cluster's
// keys must not lock the others out.
func (c checkout) sopsConfig(cfg *cluster.Config, keys sopsfile.Keys) (config sopsConfig, err error) {
	overlay, infrastructure := regexp.QuoteMeta(tree.OverlayDir(cfg.Meta.Name)), regexp.QuoteMeta(tree.InfrastructureDir(cfg.Meta.Name))
	wanted := []creationRule{
		{PathRegex: "^" + overlay + "/.*/helm-values/", EncryptedRegex: ".*"},
		{PathRegex: "^" + overlay + `/.*\.ya?ml$`, EncryptedRegex: cmp.Or(cfg.Secrets.SOPS.EncryptedRegex, sopsfile.SecretFields)},
		{PathRegex: "^(" + overlay + "|" + infrastructure + ")/", EncryptedRegex: ".*"},
	}
	old, err := c.read(sopsConfigFile)
	if err != nil {
		return config, err
	}
	document, rules, err := parseSOPSConfig(old)
	if err != nil {
		return config, fmt.Errorf("%s: %w", sopsConfigFile, err)
	}
	var stored []creationRule
	var listed []string
	rules.Content = slices.DeleteFunc(rules.Content, func(node *yaml.Node) bool {
		var rule creationRule
		ours := node.Decode(&rule) == nil && slices.ContainsFunc(wanted, func(w creationRule) bool { return w.PathRegex == rule.PathRegex })
		if ours {
			stored, listed = append(stored, rule), append(listed, strings.Fields(strings.ReplaceAll(rule.Age, ",", " "))...)
		}
		return ours
	})
	config.recipients = keys.Beside(listed)
	if len(config.recipients) == 0 {
		wanted = nil
	}
	for i := range wanted {
		wanted[i].Age = strings.Join(config.recipients, ",")
	}
	if slices.Equal(stored, wanted) {
		return config, nil
	}
	// The first rule that matches a file counts.
	var first yaml.Node
	if err := first.Encode(wanted); err != nil {
		return config, err
	}
	rules.Content, rules.Style = append(first.Content, rules.Content...), 0
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(document)
	config.change = &Change{Path: sopsConfigFile, Action: Update, Diff: unifiedDiff(sopsConfigFile, old, text.Bytes()), data: text.Bytes()}
	if old == nil {
		config.change.Action = Create
	}
	return config, err
}

// DropRecipients removes a cluster's rules, whose keys would otherwise open the secrets of the next cluster of its name.
func DropRecipients(dir string, cfg *cluster.Config) error {
	c := checkout(dir)
	// Locking would make the folder.
	if data, err := c.read(sopsConfigFile); data == nil {
		return err
	}
	unlock, err := c.lock()
	if err != nil {
		return err
	}
	defer unlock()
	rules, err := c.sopsConfig(cfg, sopsfile.Keys{})
	if err == nil {
		rules, err = c.sopsConfig(cfg, sopsfile.Keys{Retired: rules.recipients})
	}
	if err != nil || rules.change == nil {
		return err
	}
	return c.make(*rules.change)
}

// parseSOPSConfig returns the document, and its list of creation rules, which it adds if need be.
func parseSOPSConfig(data []byte) (document, rules *yaml.Node, err error) {
	document, rules = &yaml.Node{}, &yaml.Node{Kind: yaml.SequenceNode}
	if err := yaml.Unmarshal(data, document); err != nil {
		return nil, nil, err
	}
	if len(document.Content) == 0 {
		document = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, nil, fmt.Errorf("line %d: expected creation_rules", root.Line)
	}
	if found := field(root, "creation_rules"); found == nil {
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "creation_rules"}, rules)
	} else if rules = found; rules.Tag == "!!null" {
		*rules = yaml.Node{Kind: yaml.SequenceNode}
	} else if rules.Kind != yaml.SequenceNode {
		return nil, nil, fmt.Errorf("line %d: creation_rules must be a list", rules.Line)
	}
	return document, rules, nil
}

// field returns the value of a mapping's key, or nil.
func field(mapping *yaml.Node, key string) *yaml.Node {
	for i := 1; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i-1].Value == key {
			return cmp.Or(mapping.Content[i].Alias, mapping.Content[i])
		}
	}
	return nil
}
