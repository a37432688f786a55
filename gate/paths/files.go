package paths

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// StartUp reports whether a file runs, or lets someone in, when a shell or a login starts.
func (l Layout) StartUp(file string) bool {
	rel, ok := l.inAnyHome(file)
	return ok && withinAny(rel, startUpFiles)
}

// Credential reports whether a path is a private key, a file of cloud or
// registry credentials, or a folder made to hold them. It may be a glob.
func (l Layout) Credential(file string) bool {
	rel, ok := l.inAnyHome(file)
	if !ok {
		return systemCredential(portable(file))
	}
	if name, inSSH := strings.CutPrefix(rel, ".ssh/"); inSSH {
		return !publicSSH(name)
	}
	if strings.ContainsAny(rel, "*?[") && rel[0] == '.' && slices.ContainsFunc(credentials, func(name string) bool {
		matched, _ := path.Match(rel, name)
		return matched
	}) {
		return true
	}
	return withinAny(rel, credentials) || slices.Contains(credentialFolders, strings.TrimSuffix(rel, "/*"))
}

// Config reports whether a path is a dotfile, lies in a dot folder or is a
// program's settings. Folders above the project, home or temp folder do not count.
func (l Layout) Config(file string) bool {
	file = portable(file)
	top := ""
	for _, dir := range []string{portable(l.Project), portable(l.Home), l.tempFolder(file)} {
		if Within(file, dir) && len(dir) > len(top) {
			top = dir
		}
	}
	rel := strings.ToLower(file[len(top):])
	_, name := split(rel)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch {
	case strings.Contains(rel, "/."), slices.Contains(configExtensions, extension):
		return true
	case extension != "" && !slices.Contains(dataExtensions, extension):
		return strings.HasSuffix(stem, ".config") // vite.config.ts
	}
	first, _, _ := strings.Cut(stem, ".")
	inConfigFolder := extension != "" && plain.Mentions(rel, "/config/", "/conf/")
	return strings.HasSuffix(stem, "config") || slices.Contains(configNames, first) || inConfigFolder
}

// Installed reports whether a file outside the project seems to be part of the system or of an
// installed tool, and not something that a person or an agent wrote for the work at hand.
func (l Layout) Installed(file string) bool {
	const toolFolders argv.Names = "bin sbin etc lib libexec opt share node_modules Library AppData appdata scoop"
	file = portable(file)
	place := l.Place(file)
	below, inHome := Below(file, portable(l.Home))
	switch {
	case place.System() || place == Stream:
		return true
	case place == InTemp:
		below, _ = Below(file, l.tempFolder(file))
	case !inHome:
		below = file
	}
	hidden := place != InTemp && strings.Contains("/"+below, "/.")
	return hidden || slices.ContainsFunc(strings.Split(path.Dir(below), "/"), toolFolders.Has)
}

// BlockDevice reports whether a path is a disk, a partition or a volume.
func BlockDevice(file string) bool {
	name, ok := strings.CutPrefix(portable(file), "/dev/")
	inVolumeGroup := strings.Contains(name, "vg/")
	if !ok {
		return false
	}
	startsName := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return inVolumeGroup || slices.ContainsFunc(blockDevices, startsName)
}

// inAnyHome returns a path relative to the home that holds it: the user's, root's or another user's.
func (l Layout) inAnyHome(file string) (string, bool) {
	file = portable(file)
	for _, home := range []string{portable(l.Home), "/root", "/var/root"} {
		if home != "" && strings.HasPrefix(file, home+"/") {
			return file[len(home)+1:], true
		}
	}
	_, file = Drive(file)
	for _, homes := range []string{"/home/", "/Users/", "/users/"} {
		if rest, ok := strings.CutPrefix(file, homes); ok {
			_, rel, found := strings.Cut(rest, "/")
			return rel, found
		}
	}
	return "", false
}

// withinAny ignores case, as the usual file systems of macOS and Windows do.
func withinAny(file string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return len(file) >= len(dir) && strings.EqualFold(file[:len(dir)], dir) && Within(file, file[:len(dir)])
	})
}

func publicSSH(name string) bool {
	first, _, _ := strings.Cut(name, ".")
	return strings.HasSuffix(name, ".pub") || slices.Contains([]string{"config", "known_hosts", "authorized_keys", "allowed_signers"}, first)
}

func systemCredential(file string) bool {
	isHostKey := strings.HasPrefix(file, "/etc/ssh/ssh_host_") && !strings.HasSuffix(file, ".pub")
	return withinAny(file, systemCredentials) || isHostKey
}

var (
	startUpFiles = []string{
		".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d", ".profile",
		".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".config/zsh", ".kshrc", ".cshrc", ".tcshrc", ".login",
		".config/fish/config.fish", ".config/fish/conf.d", ".config/nushell", ".config/powershell",
		"Documents/PowerShell", "Documents/WindowsPowerShell", "OneDrive/Documents/PowerShell",
		"OneDrive/Documents/WindowsPowerShell", "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
		".xinitrc", ".xprofile", ".xsession", ".pam_environment", ".config/environment.d", ".config/autostart",
		".config/systemd/user", "Library/LaunchAgents", ".ssh/rc", ".ssh/authorized_keys",
	}
	credentials = []string{
		".ssh/id_rsa", ".ssh/id_ed25519", ".aws/credentials", ".aws/sso/cache", ".aws/cli/cache", ".azure", ".kube/config", ".oci", ".boto", ".s3cfg",
		".config/gcloud/credentials.db", ".config/gcloud/access_tokens.db", ".config/gcloud/legacy_credentials",
		".config/gcloud/application_default_credentials.json", ".config/doctl/config.yaml", ".config/rclone/rclone.conf",
		".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".vault-token", ".docker/config.json",
		".gnupg/private-keys-v1.d", ".gnupg/secring.gpg", ".config/sops/age", ".password-store", "Library/Keychains",
		".netrc", ".git-credentials", ".config/git/credentials", ".config/gh/hosts.yml", ".pgpass", ".my.cnf",
		".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials",
		".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json",
		"_netrc", "AppData/Roaming/GitHub CLI/hosts.yml", "AppData/Roaming/postgresql/pgpass.conf",
		"AppData/Roaming/gcloud/credentials.db", "AppData/Roaming/gcloud/application_default_credentials.json",
		"AppData/Roaming/Microsoft/Credentials", "AppData/Local/Microsoft/Credentials",
	}
	credentialFolders = []string{".ssh", ".aws", ".gnupg", ".kube", ".config/gcloud"}
	systemCredentials = []string{"/etc/shadow", "/etc/gshadow", "/etc/master.passwd", "/etc/ssl/private", "/etc/kubernetes/admin.conf"}

	configExtensions = []string{".cfg", ".cnf", ".conf", ".config", ".env", ".ini", ".plist", ".properties", ".tfvars", ".toml"}
	dataExtensions   = []string{".json", ".jsonc", ".xml", ".yaml", ".yml"}
	configNames      = []string{"config", "configuration", "settings", "appsettings", "application", "credentials", "secrets", "compose", "docker-compose"}

	blockDevices = []string{
		"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "dm-", "loop", "nbd", "rbd", "zd", "dasd", "mtdblock",
		"disk", "rdisk", "mapper/", "block/", "zvol/", "root", "vg", "ada", "da0", "da1",
	}
)
