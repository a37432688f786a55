package signals

import "testing"

func TestContainers(t *testing.T) {
	const rule = "container-privilege"
	compose := infraEdits(rule, "dev/compose.yaml",
		"services:\n  web:\n    image: a\n    pid: host\n    cap_drop: [ALL]\n    volumes:\n      - ./a:/a\n")
	pod := infraEdits(rule, "pod.yaml",
		"kind: Pod\nspec:\n  containers:\n    - name: web\n      securityContext:\n        runAsNonRoot: true\n"+
			"  volumes: []\n")
	image := infraEdits(rule, "Dockerfile", "FROM a AS base\nUSER app\nFROM base\nRUN make\n")
	script := infraEdits(rule, "run.sh", "docker run --rm \\\n  -e A=\"b c\" \\\n  image serve\n")
	dev := infraEdits(rule, ".devcontainer/devcontainer.json", "{\n\"image\": \"a\"\n}\n")
	check(t, []example{
		compose("image: a", "image: a\n    privileged: true", "4 runs web with privileged: true"),
		compose("image: a", "image: a\n    network_mode: host", "4 runs web with network_mode: host"),
		compose("image: a", "image: a\n    user: root", "4 runs web with user: root"),
		compose("image: a", "image: a\n    cap_add: [CHOWN, NET_ADMIN]", "4 runs web with cap_add: NET_ADMIN"),
		compose("image: a", "image: a\n    # privileged: true\n    environment: {user: root}"),
		compose("    cap_drop: [ALL]\n", "", "5 removes cap_drop: ALL from web"),
		compose("web:", "site:"),
		compose("./a:/a", "/var/run/docker.sock:/s", "7 runs web with volumes: /var/run/docker.sock:/s"),
		compose("./a:/a", "~/.ssh:/s:ro", "7 runs web with volumes: ~/.ssh:/s:ro"),
		compose("./a:/a", "../../a:/a", "7 runs web with volumes: ../../a:/a"),
		compose("./a:/a", "../a:/a\n      - /app/cache\n      - /etc/localtime:/etc/localtime:ro"),
		pod("true", "false", "6 runs web with runAsNonRoot: false"),
		pod("runAsNonRoot: true", "runAsGroup: 5", "6 removes runAsNonRoot: true from web"),
		pod("true", "true\n        capabilities:\n          add:\n            - SYS_ADMIN",
			"9 runs web with capabilities.add: SYS_ADMIN"),
		pod("[]", "[{hostPath: {path: /}}]", "7 runs a container with hostPath.path: /"),
		image("RUN make", "USER root\nRUN make", "4 runs the image as USER root"),
		image("RUN make", "USER root\nRUN make\nUSER app"),
		image("USER app\n", "", "2 removes USER app from the image"),
		image("make", "echo 'app ALL=(ALL) NOPASSWD:ALL' >> f", "4 allows sudo without a password for ALL"),
		script("--rm", "--rm --privileged", "1 runs a container with --privileged"),
		script("  image", "  --net=host -v \"$HOME/.aws:/a\" image",
			"3 runs a container with --net=host", "3 runs a container with -v $HOME/.aws:/a"),
		script("--rm", "--rm -v \"$(pwd):/a\""),
		script("serve", "serve --user root"),
		script("docker run", "echo docker run --privileged"),
		dev(`"a"`, "\"a\",\n\"runArgs\": [\"--cap-add\", \"SYS_PTRACE\"]",
			"3 runs a container with --cap-add SYS_PTRACE"),
		infraAdds(rule, "Taskfile.yml", "up:\n  cmd: |\n    make\n    docker run --pid host a\n",
			"4 runs a container with --pid host"),
		infraAdds(rule, "tests/compose.yaml", "services:\n  a:\n    privileged: true\n"),
	})
}

func TestAUsageRunsNothing(t *testing.T) {
	const run = "docker run --privileged a\n"
	const told = " container-privilege: runs a container with --privileged"
	check(t, []example{
		{"shown", nil, files{"a.sh": "cat <<'EOF' >&2\n" + run + "EOF\n"}, nil},
		{"after it", nil, files{"a.sh": "cat <<EOF\ntext\nEOF\n" + run}, []string{"a.sh:4" + told}},
		{"piped", nil, files{"a.sh": "cat <<EOF | sh\n" + run + "EOF\n"}, []string{"a.sh:2" + told}},
	})
}

func TestWhatABuildOpensOrFetches(t *testing.T) {
	const image = "FROM node:22\n"
	adds := func(rule, command string, titles ...string) example {
		return exampleOf(rule, "Dockerfile", image, image+command+"\n", titles)
	}
	const privilege, dependency = "container-privilege", "new-dependency"
	check(t, []example{
		adds(privilege, "RUN chmod u+s /bin/a && ls", "2 builds with chmod u+s /bin/a"),
		adds(privilege, "RUN chmod +x /bin/a"),
		adds(privilege, "RUN setcap cap_net_admin+ep /bin/a", "2 builds with setcap cap_net_admin+ep /bin/a"),
		adds(privilege, "RUN setcap cap_net_bind_service=+ep /bin/a"),
		adds(privilege, "RUN usermod -aG sudo app", "2 adds a user to the sudo group"),
		adds(dependency, "ADD https://tools.io/a /bin/a", "2 downloads a file from tools.io"),
		adds(dependency, "RUN curl -Lo a https://github.com/b/c/releases/a", "2 downloads a file from github.com/b/c"),
		adds(dependency, "HEALTHCHECK CMD curl https://localhost/up"),
	})
}

func TestTheDataOfAComposedDatabase(t *testing.T) {
	const volumes = "    volumes: ['data:/data']\n"
	const compose = "services:\n  db:\n    image: postgres:15.1\n    restart: always\n" + volumes
	check(t, ciEdits("infrastructure-definition", "compose.yml", compose, [][]string{
		{"a minor version", "15.1", "15.2-alpine"},
		{"a major one", "15.1", "17", "3: moves db from postgres:15.1 to postgres:17"},
		{"its volume", volumes, "", "4: removes the volumes of db"},
		{"no password", volumes, volumes + "    environment: [AUTH_METHOD=trust]\n",
			"6: sets AUTH_METHOD to trust for db"},
	}...))
}

func TestARestraintGoesWithItsPartOfAChart(t *testing.T) {
	const restraint = "  securityContext: {runAsNonRoot: true}\n"
	const worker = "worker:\n  size: 1\n" + restraint
	check(t, ciEdits("container-privilege", "values.yaml", "web: {image: a}\n"+worker+"cron:\n"+restraint, [][]string{
		{"the whole part", worker, ""},
		{"the restraint alone", restraint, "", "4: removes runAsNonRoot: true from worker.securityContext"},
	}...))
}

func TestAGrantThatAnotherFileHad(t *testing.T) {
	const grant = "RUN usermod -aG sudo app\n"
	const title = "Dockerfile:2 container-privilege: adds a user to the sudo group"
	before := files{"Dockerfile.dev": "FROM a\nRUN b\n" + grant}
	check(t, []example{
		{"that one goes", before, files{"Dockerfile.dev": "", "Dockerfile": "FROM c\n" + grant},
			[]string{title + ", in a line that Dockerfile.dev had"}},
		{"that one stays", before, files{"Dockerfile": "FROM c\n" + grant}, []string{title}},
	})
}
