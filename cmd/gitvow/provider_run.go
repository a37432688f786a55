package main

import (
	"fmt"
	"os"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"gitvow/gate/shipped"
)

func providerRunCommand() *cobra.Command {
	return parent("run", "The providers that come with gitvow, for a policy to name", runRoutesCommand(),
		runDependenciesCommand())
}

func runRoutesCommand() *cobra.Command {
	var routes shipped.Routes
	var filter string
	cmd := &cobra.Command{
		Use:   "routes",
		Short: "Find HTTP routes without an authorization filter",
		Long: `Find HTTP routes that are added without an authorization filter or lose theirs,
and removed routes that other files still use. Add the entry below to "providers"
in .gitvow/policy.json, then run 'gitvow policy trust'.

It knows calls (Express, net/http, chi, Gin, Echo, Laravel), decorators (Flask, FastAPI,
Spring, NestJS, ASP.NET) and Rails or Sinatra lines, but not Django's urlpatterns or
file-based routes. Tests and vendored code are skipped.

It reads one file at a time and goes by names, such as requireAuth or login_required.
A filter counts in the declaration, on its class or group, or in an earlier "use". One
that is applied in another file is not seen, and one with a fitting name is believed.`,
		Example: `  {"name": "routes", "command": "gitvow provider run routes --public /health",
   "questions": ["route_gate", "route_callers", "review_change"]}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if filter != "" {
				if routes.Filter, err = regexp.Compile(filter); err != nil {
					return usageError("--filter: " + err.Error())
				}
			}
			for _, glob := range routes.Public {
				if !doublestar.ValidatePattern(glob) {
					return usageError(fmt.Sprintf("--public: %q is not a valid glob", glob))
				}
			}
			return serveProvider(cmd, routes.Answer)
		},
	}
	cmd.Flags().StringVar(&filter, "filter", "", "a `REGEXP` for your filters' names, in place of the usual ones")
	cmd.Flags().StringArrayVar(&routes.Public, "public", nil, "a `GLOB` of routes that need no filter; may be repeated")
	return cmd
}

func runDependenciesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dependencies",
		Short: "Find new dependencies in a manifest",
		Long: `Find each dependency that a commit adds, or takes from a new source. Add the
entry below to "providers" in .gitvow/policy.json, then run 'gitvow policy trust'.

It reads the same manifests as the built-in rule new-dependency, such as go.mod and
package.json, outside vendor, node_modules, testdata and fixtures, and no lock files.
Upgrades, moves, local paths and indirect dependencies raise nothing, and a manifest
that cannot be parsed is a finding. The rule asks once for each manifest, and this once
for each dependency. To be asked only by this, disable the rule.`,
		Example: `  {"name": "dependencies", "command": "gitvow provider run dependencies",
   "questions": ["review_change"]}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serveProvider(cmd, shipped.Dependencies) },
	}
}

// serveProvider shows the help to a person who runs a provider by hand, instead of waiting for a request.
func serveProvider(cmd *cobra.Command, answer shipped.Answerer) error {
	if isTerminal(os.Stdin) {
		return cmd.Help()
	}
	return shipped.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), answer)
}
