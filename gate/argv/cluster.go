package argv

// The options with a value that kubectl and helm take before their subcommands, or anywhere after.
const (
	KubectlGlobals Names = "-n --namespace --context --kubeconfig --cluster --user -s --server --token --as " +
		"--as-group --as-uid --request-timeout --cache-dir --certificate-authority --client-certificate " +
		"--client-key --tls-server-name -v --v"
	helmGlobals Names = "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --kube-as-user " +
		"--registry-config -e --environment -f --file"
)

// Cluster is where a command line points kubectl or helm. What it does not say is empty.
type Cluster struct {
	Kubeconfig, Context, Namespace string
}

// ClusterOf reads the arguments of kubectl or helm.
func ClusterOf(tool string, args []Word) Cluster {
	// The other short options that take a value are listed so that the n of "-ojson" is no namespace.
	valued := KubectlGlobals + " -c? -l? -o? -f? -k? -p? -L? -e? -r?"
	if tool == "helm" {
		valued = helmGlobals + " -l? -o?"
	} else if Leading(args, KubectlGlobals).Operand(0) == "logs" {
		valued = KubectlGlobals + " -c? -l?" // its -f and -p are switches
	}
	o := Split(args, valued)
	return Cluster{o.Text("--kubeconfig"), o.Text("--context --kube-context"), o.Text("-n --namespace")}
}
