package argv

import "strings"

// Address is a URL, with or without its scheme, taken apart.
type Address struct {
	Host string // in lower case, without the port
	Path string // without its first slash and the query
}

// ParseAddress takes apart a URL that may hold unresolved variables, which net/url would refuse.
func ParseAddress(url string) Address {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	host, path, _ := strings.Cut(url, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexAny(host, "]}") {
		host = host[:port]
	}
	return Address{strings.ToLower(host), path}
}

// LocalHost reports whether a host's name stands for this machine. No name does, as for a socket.
func LocalHost(host string) bool {
	const names Names = "localhost *.localhost *.test 0.0.0.0 ::1 host.docker.internal *.ddev.site *.lndo.site"
	loopback := strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
	return host == "" || host[0] == '/' || loopback || names.Has(strings.Trim(host, "[]"))
}
