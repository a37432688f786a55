package argv

// The options with a value that docker and its compose take before their subcommands.
const (
	dockerGlobals Names = "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey " +
		"--connection --url"
	ComposeGlobals Names = "-f --file -p --project-name --profile --env-file --project-directory --ansi " +
		"--progress --parallel"
)

// GlobalOptions returns the options with a value that a tool accepts before its
// subcommand, and whether it is known to have subcommands.
func GlobalOptions(tool string) (Names, bool) {
	switch tool {
	case "git":
		return GitGlobals, true
	case "kubectl", "oc", "k", "kubecolor":
		return KubectlGlobals, true
	case "helm", "helmfile":
		return helmGlobals, true
	case "docker", "podman", "nerdctl":
		return dockerGlobals, true
	case "docker-compose", "podman-compose":
		return ComposeGlobals, true
	case "terraform", "tofu", "terragrunt":
		return LongOnly + "--working-dir --terragrunt-working-dir --var --var-file --target", true
	case "pulumi":
		return "-C --cwd -s --stack --color -v --verbose", true
	case "aws", "awslocal":
		return "--profile --region --endpoint-url --output --query --color --ca-bundle " +
			"--cli-read-timeout --cli-connect-timeout", true
	case "gcloud":
		return "--project --account --configuration --format --verbosity --impersonate-service-account " +
			"--billing-project --zone --region --filter", true
	case "az":
		return "--subscription -o --output --query -g --resource-group -n --name", true
	case "gh", "glab":
		return "-R --repo", true
	case "npm":
		return "-w --workspace --prefix -C --registry --userconfig --loglevel --tag --otp --access", true
	case "pnpm", "yarn", "bun":
		return "-F --filter -C --dir --cwd --registry", true
	case "cargo":
		return "-Z -C --config --color --manifest-path", true
	case "uv", "poetry":
		return "-C --directory -P --project --config-file --cache-dir", true
	case "mvn", "mvnw":
		return LongOnly + "--pl --projects --rf --resume-from -P -f --file -s --settings", true
	case "gradle", "gradlew":
		return "-x --exclude-task -p --project-dir --task --tests", true
	case "fly", "flyctl", "heroku":
		return "-a --app", true
	case "emulator":
		return LongOnly + "--avd", false
	case "systemctl":
		return "-H --host -M --machine -t --type -p --property", true
	}
	return "", false
}
