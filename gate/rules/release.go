package rules

import "gitvow/gate/verdict"

var (
	forgeChange = Rule{Name: "merge-or-release", Action: verdict.Confirm,
		Reason:  "merges a pull request or changes a release",
		Instead: "Open the pull request with `gh pr create --fill`, and leave the merge to a person.",
		Example: "gh pr merge 12 --squash"}
	approveChange = Rule{Name: "approve-pull-request", Action: verdict.Confirm,
		Reason:  "approves a pull request in the person's name",
		Instead: "Leave a review without a verdict, as in `gh pr review 12 --comment --body 'Looks right'`.",
		Example: "gh pr review 12 --approve"}
	forgeAdmin = Rule{Name: "change-repository", Action: verdict.Confirm,
		Reason:  "deletes something on the forge, or changes a repository's settings or secrets",
		Instead: "Look with `gh repo view`, and give the person the command.",
		Example: "gh repo delete acme/shop"}
	publish = Rule{Name: "publish-package", Action: verdict.Confirm,
		Reason:  "publishes or withdraws a package or an image",
		Instead: "Check what would be sent with `npm publish --dry-run`, and let the release pipeline publish it.",
		Example: "npm publish"}
)

var releaseFamily = family{
	name:  "Merging and publishing",
	rules: []*Rule{&forgeChange, &approveChange, &forgeAdmin, &publish},
	spellings: []spelling{
		{rule: &forgeChange, tools: "gh glab", verbs: verbs{"pr mr", "merge accept"}, unless: "--disable-auto"},
		{rule: &forgeChange, tools: "gh glab", verbs: verbs{"release", "create new delete delete-asset edit upload"}},
		{rule: &approveChange, tools: "gh", verbs: verbs{"pr", "review"}, with: "-a --approve"},
		{rule: &approveChange, tools: "glab", verbs: verbs{"mr", "approve"}},
		{rule: &forgeAdmin, tools: "gh glab", verbs: verbs{"repo", "delete archive rename edit transfer"}},
		{rule: &forgeAdmin, tools: "gh", verbs: verbs{"repo", "sync"}, with: "--force"},
		{rule: &forgeAdmin, tools: "gh glab", verbs: verbs{"secret variable", "set delete remove"}},
		{rule: &forgeAdmin, tools: "gh glab", verbs: verbs{"issue gist run ssh-key gpg-key project", "delete"}},
		{rule: &forgeAdmin, tools: "gh", verbs: verbs{"workflow", "disable"}},

		{rule: &publish, tools: "npm pnpm yarn bun", verbs: verbs{"pub[lish] unpublish deprecate"}},
		{rule: &publish, tools: "npm pnpm", verbs: verbs{"dist-tag owner", "add rm"}},
		{rule: &publish, tools: "yarn", verbs: verbs{"npm", "publish"}},
		{rule: &publish, tools: "yarn", verbs: verbs{"workspace", "*", "publish"}},
		{rule: &publish, tools: "yarn", verbs: verbs{"workspace workspaces", further, "npm", "publish"}},
		{rule: &publish, tools: "lerna changeset jsr deno vsce ovsx uv poetry hatch flit pdm rye maturin", verbs: verbs{"publish unpublish"}},
		{rule: &publish, tools: "semantic-release release-it np", unless: "-d --version --noop"},
		{rule: &publish, tools: "cargo", verbs: verbs{"publish yank"}, unless: "-n"},
		{rule: &publish, tools: "cargo", verbs: verbs{"release"}, with: "-x --execute"},
		{rule: &publish, tools: "twine anaconda conan cabal stack luarocks", verbs: verbs{"upload"}},
		{rule: &publish, tools: "setup.py", verbs: verbs{further, "upload"}},
		{rule: &publish, tools: "gem nuget choco helm oras crane buf", verbs: verbs{"push yank"}},
		{rule: &publish, tools: "rake", verbs: verbs{"release"}},
		{rule: &publish, tools: "dotnet pod", verbs: verbs{"nuget trunk", "push delete"}},
		{rule: &publish, tools: "dart flutter", verbs: verbs{"pub", "publish"}, unless: "-n"},
		{rule: &publish, tools: "mix", verbs: verbs{"hex.publish"}},
		{rule: &publish, tools: "mvn mvnw", verbs: verbs{further, "deploy deploy:* release:perform"}},
		{tools: "gradle gradlew", verbs: verbs{further, "*ToMavenLocal"}},
		{rule: &publish, tools: "gradle gradlew sbt", verbs: verbs{further, "publish *:publish publishTo* publishAll* publishPlugins publishSigned"}, unless: "-m"},
		{rule: &publish, tools: "goreleaser", verbs: verbs{"release"}, unless: "--snapshot --skip --skip-publish"},
		{rule: &publish, tools: containerTools + " buildah", verbs: verbs{"push"}},
		{rule: &publish, tools: containerTools, verbs: verbs{"image manifest compose", "push"}},
		{rule: &publish, tools: containerTools, verbs: verbs{"build buildx"}, with: "--push"},
	},
}
