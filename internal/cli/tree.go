package cli

import "github.com/spf13/cobra"

// Tree returns the commands as a user meets them, for the man pages.
func Tree() *cobra.Command {
	root := newRoot()
	addCobraCommands(root)
	root.InitDefaultVersionFlag()
	return root
}
