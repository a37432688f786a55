package rules

import (
	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

var (
	cloudDelete = Rule{Name: "cloud-delete", Action: verdict.Deny,
		Reason:  "deletes resources or data in AWS, Google Cloud or Azure",
		Instead: "List what would go, as in `aws s3 ls s3://bucket --recursive`, and leave the deletion to the person.",
		Example: "aws s3 rb s3://invoices --force"}
	cloudChange = Rule{Name: "cloud-change", Action: verdict.Confirm,
		Reason:  "creates, changes or stops resources in AWS, Google Cloud or Azure",
		Instead: "Look at them first, as in `aws ec2 describe-instances`, and make the change in the infrastructure's code.",
		Example: "aws ec2 stop-instances --instance-ids i-0abc"}
	platformDelete = Rule{Name: "platform-delete", Action: verdict.Confirm,
		Reason:  "deletes an app, a server or data on a hosting platform",
		Instead: "List what is there, as in `fly apps list`, and leave the deletion to the person.",
		Example: "fly apps destroy shop"}
	platformDeploy = Rule{Name: "platform-deploy", Action: verdict.Confirm,
		Reason:  "deploys to a hosting platform",
		Instead: "Build it locally, as in `vercel build`, and let the pipeline deploy it.",
		Example: "vercel --prod"}
)

const platforms argv.Names = "fly flyctl doctl hcloud linode-cli vultr-cli scw civo oci ibmcloud aliyun openstack exo railway render " +
	"vercel netlify wrangler supabase neon neonctl pscale turso atlas databricks confluent amplify eb"

var cloudFamily = family{
	name:  "Clouds",
	rules: []*Rule{&cloudDelete, &cloudChange, &platformDelete, &platformDeploy},
	spellings: []spelling{
		{rule: &cloudDelete, tools: "aws", verbs: verbs{"s3", "rb rm"}},
		{rule: &cloudChange, tools: "aws", verbs: verbs{"s3", "sync"}, with: "--delete"},
		{rule: &cloudChange, tools: "aws", verbs: verbs{"s3", "mv", "s3://*"}, with: "--recursive"},
		{tools: "aws", verbs: verbs{"s3 configure sso sts"}},
		{rule: &cloudDelete, tools: "aws",
			verbs: verbs{"*", "delete* terminate-* deregister-* purge-* batch-delete-* force-delete-* admin-delete-* schedule-key-deletion close-account destroy-*"}},
		{tools: "aws", verbs: verbs{"*", "update-kubeconfig put-object put-item put-metric-data put-log-events put-events put-record* " +
			"start-query* start-live-tail create-presigned-* create-change-set"}},
		{rule: &cloudChange, tools: "aws", verbs: verbs{"*", "create-* update-* modify-* put-* stop-* reboot-* start-instances run-instances " +
			"attach-* detach-* authorize-* revoke-* disable-* remove-* release-* disassociate-* restore-* change-* set-* deploy execute-change-set"}},

		{tools: "gcloud az", verbs: verbs{"config components auth extension topic bicep"}},
		{rule: &cloudDelete, tools: "gcloud az", verbs: verbs{further, "delete delete-* bulk-delete destroy purge rm"}},
		{rule: &cloudDelete, tools: "az", verbs: verbs{"storage", "remove"}},
		{tools: "gcloud", verbs: verbs{"deploy", further, "list describe"}},
		{rule: &cloudChange, tools: "gcloud", verbs: verbs{"storage", "rsync"}, with: "--delete-unmatched-destination-objects"},
		{rule: &cloudChange, tools: "gcloud az", verbs: verbs{further, "create deploy update update-* patch stop restart reset resize scale upgrade " +
			"deallocate disable restore remove add-iam-policy-binding remove-iam-policy-binding set-iam-policy"}},
		{rule: &cloudDelete, tools: "gsutil bq s3cmd s5cmd azcopy", verbs: verbs{"rm rb del remove"}},
		{rule: &cloudChange, tools: "gsutil", verbs: verbs{"rsync"}, with: "-d", unless: "-n"},

		{rule: &platformDelete, tools: platforms, verbs: verbs{further, "delete destroy rm remove terminate purge down *:delete"}},
		{rule: &platformDelete, tools: "heroku firebase", verbs: verbs{"destroy *:destroy *:delete *:remove pg:reset hosting:disable"}},
		{rule: &platformDelete, tools: "rclone", verbs: verbs{"purge delete sync"}, unless: "-n"},
		{rule: &platformDelete, tools: "mc mcli", verbs: verbs{"rm rb"}},
		{rule: &platformDelete, tools: "restic borg", verbs: verbs{"forget prune delete"}, unless: "-n"},
		{tools: "vercel", verbs: verbs{"build pull ls list env"}},
		{rule: &platformDeploy, tools: "vercel netlify", with: "--prod"},
		{rule: &platformDeploy, tools: "fly flyctl wrangler firebase railway eb kamal", verbs: verbs{"deploy publish up"}},
		{rule: &platformDeploy, tools: "wrangler supabase", verbs: verbs{"pages functions db", "deploy push"}},
	},
}
