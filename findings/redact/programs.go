package redact

import "strings"

// keyword notes a program whose short flag takes a password, and takes the
// secret after a word that announces one. It returns where the secret ends, or 0.
func (r *reader) keyword(word string, end int) int {
	r.take(r.positional(word, end))
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mariadb", "mariadb-dump", "7z":
		r.flag, r.attached = "-p", true
	case "sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "twine",
		"useradd", "usermod":
		r.flag, r.attached = "-p", false
	case "sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		r.flag, r.attached = "-P", false
	case "redis-cli", "valkey-cli":
		r.flag, r.attached = "-a", false
	case "ldapsearch", "ldapadd", "ldapmodify", "add-generic-password":
		r.flag, r.attached = "-w", false
	case "openssl":
		r.flag, r.attached = "-k", false
	case "ssh-keygen":
		r.flag, r.attached = "-N", false
	case "secret":
		r.secretStore()
	case "secrets", "put-parameter", "put-secret-value", "create-secret":
		r.secretStore()
	case "add", "update":
		if r.previous == "env" { // Vercel
			r.takeEchoed()
			r.piped = true
		}
	case "curl", "http":
		if strings.HasPrefix(r.text[end:], " ") {
			r.flag = "-u"
		}
	case "echo", "printf":
		r.echoed = end
	case "chpasswd":
		r.takeEchoed()
	case "Bearer", "bearer":
		if secret := r.argument(end); secret.start > end && secret.end-secret.start >= 16 {
			return r.take(secret)
		}
	}
	identifiedBy := strings.EqualFold(word, "by") && strings.EqualFold(r.previous, "identified")
	if strings.EqualFold(word, "password") || identifiedBy {
		if rest := r.text[end:]; strings.HasPrefix(rest, " '") || strings.HasPrefix(rest, ` \"`) {
			return r.take(r.argument(end))
		}
	}
	return 0
}

// secretStore notes a command that stores a secret, which it is given in an option or on its input.
func (r *reader) secretStore() {
	const stores = " gh glab wrangler pages versions gcloud keyvault ssm secretsmanager docker podman fly flyctl " +
		"supabase "
	if !strings.Contains(stores, " "+r.previous+" ") {
		return
	}
	r.takeEchoed()
	r.flag, r.attached, r.piped = "--value", false, true
	if r.previous == "gh" {
		r.flag = "-b"
	}
}

// option takes the secret that an option's name alone does not give away, and returns where it ends, or 0.
func (r *reader) option(start, end int) int {
	word := r.text[start:end]
	switch {
	case word == "--password-stdin", word == "--with-token", word == "-S" && r.previous == "sudo":
		r.takeEchoed()
		if strings.HasPrefix(r.text[end:], " <<<") {
			return r.take(r.argument(end + len(" <<<")))
		}
	case word == "-storepass" || word == "-keypass" || word == "-srcstorepass" || word == "-deststorepass",
		word == "--secret-string":
		return r.take(r.optionValue(end))
	case word == "--from-literal":
		return r.take(r.after('=', r.optionValue(end)))
	case r.flag == "-u":
		return r.curlOption(start, end)
	case r.flag == "":
	case word == r.flag && !r.attached, word == "--body" && r.flag == "-b":
		r.flag = ""
		return r.take(r.optionValue(end))
	case strings.HasPrefix(word, r.flag) && r.flag != "--value":
		start += len(r.flag)
		r.flag = ""
		return r.take(r.value(start))
	}
	return 0
}

func (r *reader) curlOption(start, end int) int {
	word := r.text[start:end]
	bundled := !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "u") && strings.HasPrefix(r.text[end:], " ")
	switch {
	case bundled || word == "-a" || word == "-U" || word == "--user" || word == "--proxy-user":
		return r.take(r.userAndPassword(r.optionValue(end)))
	case strings.HasPrefix(word, "-u"):
		return r.take(r.userAndPassword(r.value(start + len("-u"))))
	case word == "-b":
		return r.take(r.after('=', r.optionValue(end)))
	}
	return 0
}

// optionValue returns the value of the option that ends at an offset.
func (r *reader) optionValue(end int) span {
	at := end + run(r.text[end:], func(c byte) bool { return c == '=' || isBlank(c) })
	// In "$USER:password" only the start is a reference.
	if rest := strings.TrimPrefix(r.text[at:], `"`); r.flag == "-u" && isReference(rest) && rest[1] != '(' {
		return r.bare(len(r.text) - len(rest) + 1)
	}
	return r.argument(at)
}

// userAndPassword returns the secret in user:password, which is the user where the password is empty.
func (r *reader) userAndPassword(pair span) span {
	if strings.HasSuffix(r.text[pair.start:pair.end], ":") {
		return span{pair.start, pair.end - 1}
	}
	return r.after(':', pair)
}

// after returns the part of a pair that follows its separator.
func (r *reader) after(separator byte, pair span) span {
	cut := strings.IndexByte(r.text[pair.start:pair.end], separator)
	switch start := pair.start + cut + 1; {
	case cut < 0 || isReference(r.text[start:]):
		return span{}
	case start == pair.end:
		return r.value(start)
	default:
		return span{start, pair.end}
	}
}

// takeEchoed takes what the pipeline's echo or printf prints.
func (r *reader) takeEchoed() {
	if r.echoed == 0 {
		return
	}
	at := r.echoed
	for _, skip := range []string{" -n", " '%s'", ` "%s"`, " %s", ` '%s\n'`} {
		if strings.HasPrefix(r.text[at:], skip+" ") {
			at += len(skip)
		}
	}
	r.take(r.argument(at))
	r.echoed = 0
}
