package rules

import (
	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

var (
	clusterDelete = Rule{Name: "cluster-delete", Action: verdict.Deny,
		Reason:  "deletes resources from a cluster or drains a node",
		Instead: "Show what would go with `kubectl delete pod web --dry-run=client`, and leave the deletion to the person.",
		Example: "kubectl delete namespace shop"}
	clusterChange = Rule{Name: "cluster-change", Action: verdict.Confirm,
		Reason:  "changes a cluster or runs a command in one",
		Instead: "Show the change with `kubectl diff -f deploy.yaml`.",
		Example: "kubectl apply -f deploy.yaml"}
	helmChange = Rule{Name: "helm-change", Action: verdict.Confirm,
		Reason:  "installs, changes or removes a Helm release",
		Instead: "Show the result with `helm upgrade shop ./chart --dry-run`.",
		Example: "helm upgrade shop ./chart"}
)

const kubectl argv.Names = "kubectl oc k kubecolor"

var clusterFamily = family{
	name:  "Clusters",
	rules: []*Rule{&clusterDelete, &clusterChange, &helmChange},
	spellings: []spelling{
		{rule: &clusterDelete, tools: kubectl, verbs: verbs{"delete drain"}},
		{rule: &clusterDelete, tools: "oc", verbs: verbs{"adm", "drain"}},
		{tools: kubectl, verbs: verbs{"apply create", "view-last-applied token"}},
		{rule: &clusterChange, tools: kubectl, unless: "--local --list",
			verbs: verbs{"apply create replace patch edit scale autoscale set label annotate taint cordon uncordon expose run exec rsh cp debug attach certificate"}},
		{rule: &clusterChange, tools: kubectl, verbs: verbs{"rollout", "restart undo pause resume"}},
		{rule: &clusterDelete, tools: "eksctl kops", verbs: verbs{"delete drain"}},
		{rule: &clusterChange, tools: "eksctl kops", verbs: verbs{"create update upgrade scale rolling-update"}},
		{rule: &clusterChange, tools: "kubeadm talosctl", verbs: verbs{"reset upgrade"}},
		{rule: &clusterChange, tools: "argocd", verbs: verbs{"app appset proj cluster", "sync delete rollback set create rm"}},
		{rule: &clusterChange, tools: "flux", verbs: verbs{"delete uninstall bootstrap install suspend resume reconcile"}, unless: "--export"},
		{rule: &clusterChange, tools: "istioctl skaffold kapp", verbs: verbs{"install uninstall upgrade deploy delete run"}},
		{rule: &clusterChange, tools: "velero kind k3d minikube", verbs: verbs{further, "delete"}},
		{rule: &clusterChange, tools: "nomad", verbs: verbs{further, "stop drain purge"}},
		{rule: &clusterChange, tools: "docker", verbs: verbs{"stack service swarm node", "deploy rm remove leave update scale"}},

		{rule: &helmChange, tools: "helm", verbs: verbs{"install upgrade uninstall delete del un rollback"}},
		{rule: &helmChange, tools: "helmfile", verbs: verbs{"apply sync destroy delete"}},
	},
}
