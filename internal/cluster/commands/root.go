// Package commands is "windlass cluster" and "windlass secrets".
package commands

import (
	"regexp"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
)

// Main runs the commands of the program with this name, and returns the exit code.
func Main(program string, args []string) int {
	if program == "windlass-secrets" {
		return cmdline.Execute(Secrets(), args)
	}
	for i, arg := range args {
		if dottedFlag.MatchString(arg) {
			args[i] = arg[2:]
		}
	}
	return cmdline.Execute(Cluster(), args)
}

// dottedFlag matches --path.to.field=value, which is how openCenter's users write an assignment.
var dottedFlag = regexp.MustCompile(`^--[a-z_]+\.[^=]+=`)

// Cluster returns the command "windlass cluster".
func Cluster() *cobra.Command {
	return root("cluster", "Describe, build and run clusters",
		initCommand, validateCommand, exportCommand, schemaCommand,
		deployCommand, statusCommand, destroyCommand,
		listCommand, useCommand, setCommand, serviceCommand, poolCommand, lockCommand, unlockCommand,
		generateCommand, backupCommand, configureCommand, driftCommand, doctorCommand,
	)
}

// Secrets returns the command "windlass secrets".
func Secrets() *cobra.Command {
	return root("secrets", "Manage a cluster's keys and encrypted secrets",
		syncCommand, secretDriftCommand, secretsStatusCommand, scanCommand, encryptCommand, decryptCommand, keysCommand, auditCommand,
		listCredentialsCommand, getCredentialCommand, setCredentialCommand, deleteCredentialCommand,
	)
}

func root(name, short string, commands ...func(*app) *cobra.Command) *cobra.Command {
	var a app
	parent := cmdline.Group(name, short)
	parent.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "windlass " + name}
	parent.CompletionOptions.DisableDefaultCmd = true
	a.bind(parent)
	for _, command := range commands {
		parent.AddCommand(command(&a))
	}
	return parent
}
