package rules

import (
	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

var (
	infraDestroy = Rule{Name: "infra-destroy", Action: verdict.Deny,
		Reason:  "destroys the infrastructure that a stack manages",
		Instead: "Show what would go with `terraform plan -destroy`, and leave the rest to the person.",
		Example: "terraform destroy"}
	infraChange = Rule{Name: "infra-change", Action: verdict.Confirm,
		Reason:  "changes live infrastructure or its recorded state",
		Instead: "Show the change with `terraform plan` or `pulumi preview`.",
		Example: "terraform apply"}
)

const terraform argv.Names = "terraform tofu terragrunt"

var infrastructureFamily = family{
	name:  "Infrastructure",
	rules: []*Rule{&infraDestroy, &infraChange},
	spellings: []spelling{
		{rule: &infraDestroy, tools: terraform, verbs: verbs{"destroy destroy-all"}},
		{rule: &infraDestroy, tools: terraform, verbs: verbs{"apply"}, with: "--destroy"},
		{rule: &infraDestroy, tools: "terragrunt", verbs: verbs{"run-all run", "destroy"}},
		{rule: &infraChange, tools: "terragrunt", verbs: verbs{"run-all run", "apply"}},
		{rule: &infraChange, tools: terraform, verbs: verbs{"apply apply-all import taint untaint force-unlock refresh"}},
		{rule: &infraChange, tools: terraform, verbs: verbs{"state workspace", "rm mv push replace-provider delete"}},

		{rule: &infraDestroy, tools: "pulumi", verbs: verbs{"destroy down dn"}},
		{rule: &infraChange, tools: "pulumi", verbs: verbs{"up update import refresh cancel"}},
		{rule: &infraChange, tools: "pulumi", verbs: verbs{"stack state", "rm delete import unprotect move"}},

		{rule: &infraDestroy, tools: "cdk cdktf sam serverless sls sst azd", verbs: verbs{"destroy delete remove down"}},
		{rule: &infraChange, tools: "cdk cdktf sam serverless sls sst azd", verbs: verbs{"deploy bootstrap sync up provision rollback"}},
		{rule: &infraChange, tools: "ansible-playbook", unless: "-C --check --syntax-check --list-* --version"},
		{rule: &infraChange, tools: "vagrant", verbs: verbs{"destroy"}},
		{rule: &infraChange, tools: "virsh", verbs: verbs{"destroy undefine vol-delete"}},
		{rule: &infraChange, tools: "vault consul", verbs: verbs{further, "delete destroy disable seal"}},
	},
}
