package paths

import "testing"

var dev = Layout{Home: "/home/dev", Project: "/home/dev/project"}

func TestPlace(t *testing.T) {
	scratch := Layout{Home: "/tmp/t/home", Project: "/tmp/u/project"}
	for _, c := range []struct {
		layout Layout
		want   Place
		paths  []string
	}{
		{dev, Root, []string{"/"}},
		{dev, Home, []string{"/home/dev", "/home/ana", "/Users/ana"}},
		{dev, SystemFolder, []string{"/etc", "/private/etc", "/private", "/usr/bin", "/home", "/opt", "/System", "/root"}},
		{dev, InSystem, []string{"/etc/hosts", "/private/etc/hosts", "/usr/local/bin/x", "/dev/sda", "/Library/x"}},
		{dev, InHome, []string{"/home/dev/notes", "/home/dev/project2"}},
		{dev, Project, []string{"/home/dev/project"}},
		{dev, InProject, []string{"/home/dev/project/etc"}},
		{dev, TempFolder, []string{"/tmp", "/private/tmp", "/var/tmp"}},
		{dev, InTemp, []string{"/tmp/x", "/private/var/folders/ab/T/x", "/dev/shm/x"}},
		{dev, Stream, []string{"/dev/null", "/dev/fd/2", "/proc/12/fd/pipe:[3]", "/dev/pts/1"}},
		{dev, Elsewhere, []string{"/srv/data", "/opt/reports", "/etcetera", "/tmpfs", "/private2"}},
		{scratch, Home, []string{"/tmp/t/home", "/tmp/t", "/tmp"}},
		{scratch, InHome, []string{"/tmp/t/home/notes"}},
		{scratch, Project, []string{"/tmp/u/project"}},
		{scratch, Elsewhere, []string{"/tmp/u"}},
		{scratch, InTemp, []string{"/tmp/t/other"}},
		{Layout{Home: "/root", Project: "/usr/src/app"}, InProject, []string{"/usr/src/app/a"}},
		{Layout{Home: "/root"}, InHome, []string{"/root/a"}},
		{Layout{Home: "/"}, InSystem, []string{"/etc/hosts"}},
		{Layout{Home: "/home/dev", Project: "/home/dev"}, InHome, []string{"/home/dev/Documents"}},
		{Layout{Project: "/etc"}, InSystem, []string{"/etc/hosts"}},
		{Layout{Home: "/home/dev", Temp: "/home/dev/tmp"}, InTemp, []string{"/home/dev/tmp/a"}},
		{Layout{Home: "/home/dev", Temp: "/"}, InSystem, []string{"/etc/hosts"}},
	} {
		for _, path := range c.paths {
			if got := c.layout.Place(path); got != c.want {
				t.Errorf("%+v: %s is in place %d, want %d", c.layout, path, got, c.want)
			}
		}
	}
}

func TestKindsOfFile(t *testing.T) {
	hidden := Layout{Home: "/home/dev", Project: "/home/dev/.trees/a"}
	for _, c := range []struct {
		name    string
		is      func(string) bool
		yes, no []string
	}{
		{"start-up", dev.StartUp,
			[]string{"/home/dev/.zshrc", "/root/.bashrc", "/home/dev/.config/fish/conf.d/a.fish"},
			[]string{"/home/dev/project/.bashrc", "/home/dev/.bashrc.bak", "/tmp/.profile"}},
		{"credential", dev.Credential,
			[]string{"/home/dev/.ssh/id_ed25519", "/home/dev/.ssh", "/home/dev/.ssh/*", "/home/dev/.aws/*", "/Users/a/.aws/credentials", "/etc/shadow"},
			[]string{"/home/dev/.ssh/id_rsa.pub", "/home/dev/.ssh/known_hosts", "/home/dev/.aws/config", "/home/dev/project/.npmrc", "/home/dev"}},
		{"config", hidden.Config,
			[]string{"/home/dev/.bashrc", "/home/dev/.trees/a/.env.local", "/srv/nginx.conf", "/srv/config.yaml", "/srv/vite.config.ts", "/srv/config/db.yml"},
			[]string{"/home/dev/.trees/a/main.go", "/srv/config.go", "/srv/data.json", "/tmp/notes.txt"}},
		{"block device", BlockDevice,
			[]string{"/dev/sda1", "/dev/nvme0n1", "/dev/mapper/root", "/dev/rdisk2"},
			[]string{"/dev/null", "/dev/stdout", "/dev/shm/sda", "/tmp/sda"}},
		{"under temp", Layout{Home: "/tmp/h"}.UnderTemp, []string{"/tmp/h/project"}, []string{"/tmp", "/srv/tmp/a"}},
	} {
		for want, paths := range map[bool][]string{true: c.yes, false: c.no} {
			for _, path := range paths {
				if c.is(path) != want {
					t.Errorf("%s(%s) = %v", c.name, path, !want)
				}
			}
		}
	}
}
