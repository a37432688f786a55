package signals

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gitvow/gate/signals/code"
	"gitvow/gate/signals/protection"
)

// weakens is the example in which a file goes from one content to another. Each title begins with its line.
func weakens(path, before, after string, titles ...string) example {
	return exampleOf("weakened-protection", path, before, after, titles)
}

func exampleOf(rule, path, before, after string, titles []string) example {
	e := example{name: path + ": " + after, before: files{path: before}, after: files{path: after}}
	if before == "" {
		e.before = files{"README.md": path}
	}
	for _, title := range titles {
		e.want = append(e.want, fmt.Sprintf("%s:%c %s:%s", path, title[0], rule, title[1:]))
	}
	return e
}

func TestProtectionsSwitchedOff(t *testing.T) {
	check(t, []example{
		weakens("a.py", "get(url)\n", "get(url, verify=False)\n", "1 turns off verification: verify=False"),
		weakens("a.py", "@csrf_exempt\ndef b(r): pass\n",
			"@csrf_exempt\ndef a(r): pass\n@csrf_exempt\ndef b(r): pass\n",
			"1 turns off CSRF protection: @csrf_exempt on a"),
		weakens("settings.py", "", "ALLOWED_HOSTS = ['*']\nDEBUG = True\n",
			"1 allows any origin or host: ALLOWED_HOSTS = ['*']", "2 turns on debugging: DEBUG = True"),
		weakens("a.py", "", "decode(t, options={'verify_signature': False})\n",
			"1 turns off signature checks: 'verify_signature': False"),
		weakens("a.go", "", "var c = tls.Config{InsecureSkipVerify: true}\n",
			"1 turns off TLS checks: InsecureSkipVerify: true"),
		weakens("a.go", "", "var u = Upgrader{\n\tCheckOrigin: func(r *Request) bool { return true },\n}\n",
			"2 turns off origin checks: CheckOrigin: func(r *Request) bool { return true }"),
		weakens("a.ts", "", "new Agent({ rejectUnauthorized: false })\n",
			"1 turns off TLS checks: rejectUnauthorized: false"),
		weakens("a.ts", "", "app.use(cors({ origin: '*' }))\n", "1 allows any origin or host: origin: '*'"),
		weakens("a.ts", "const PUBLIC_PATHS = [\n  '/a',\n]\n", "const PUBLIC_PATHS = [\n  '/a',\n  '/export',\n]\n",
			"3 adds /export to PUBLIC_PATHS"),
		weakens("next.config.js", "const p = `script-src 'self'`\n", "const p = `script-src 'self' 'unsafe-eval'`\n",
			"1 widens the content security policy: 'unsafe-eval'"),
		weakens("a.rb", "skip_before_action :authenticate_user!, only: [:a]\n",
			"skip_before_action :authenticate_user!, only: [:a, :b]\n",
			"1 turns off an access check: skip_before_action :authenticate_user!, only: [:a, :b]"),
		weakens("a.rb", "", "Api::Base.skip_forgery_protection\n",
			"1 turns off CSRF protection: Api::Base.skip_forgery_protection"),
		weakens("cors.rb", "", "use Rack::Cors do\n  allow do\n    origins '*'\n  end\nend\n",
			"3 allows any origin or host: origins '*'"),
		weakens("A.java", "h.requestMatchers(\"/a\").permitAll();\n",
			"h.requestMatchers(\"/a\", \"/b\").permitAll();\n",
			"1 adds /b to permitAll()"),
		weakens("A.java", "", "http.csrf().disable();\n", "1 turns off CSRF protection: csrf().disable()"),
		weakens("a.php", "", "<?php\ncurl_setopt($c, CURLOPT_SSL_VERIFYPEER, 0);\n",
			"2 turns off TLS checks: CURLOPT_SSL_VERIFYPEER, 0"),
		weakens("a.php", "", "<?php\n$c = new Client(['verify' => false]);\n",
			"2 turns off verification: 'verify' => false"),
		weakens("Csrf.php", "class VerifyCsrfToken {\n  protected $except = [\n  ];\n}\n",
			"class VerifyCsrfToken {\n  protected $except = [\n    'pay/*',\n  ];\n}\n",
			"3 adds an exemption from CSRF protection: pay/* in $except"),
		weakens("a.rs", "", "let c = b.danger_accept_invalid_certs(true);\n",
			"1 turns off TLS checks: danger_accept_invalid_certs(true)"),
		weakens("A.cs", "", "[AllowAnonymous]\npublic Result List() {}\n",
			"1 lets in without signing in: [AllowAnonymous] on List"),
		weakens("A.cs", "", "o.ValidateLifetime = false;\n",
			"1 turns off a check of a token's claims: ValidateLifetime = false"),
		weakens("get.sh", "curl -s $U\n", "curl -k $U\n", "1 turns off TLS checks: curl -k $U"),
		weakens("Dockerfile", "FROM a\n", "FROM a\nENV NODE_TLS_REJECT_UNAUTHORIZED=0\n",
			"2 turns off TLS checks: ENV NODE_TLS_REJECT_UNAUTHORIZED=0"),
		weakens("a.conf", "", "add_header Access-Control-Allow-Origin *;\n",
			"1 allows any origin or host: add_header Access-Control-Allow-Origin *;"),
		weakens("a.xml", "<url access='IS_AUTHENTICATED_FULLY'/>\n", "<url access='IS_AUTHENTICATED_ANONYMOUSLY'/>\n",
			"1 opens a route: <url access='IS_AUTHENTICATED_ANONYMOUSLY'/>"),
		weakens("a.html", "<p>\n", "<p>\n{% autoescape off %}\n", "2 adds {% autoescape off %}"),
		weakens("appsettings.json", `{"Db": "Server=a"}`, `{"Db": "Server=a;TrustServerCertificate=True"}`,
			"1 turns off TLS checks: Server=a;TrustServerCertificate=True"),
	})
}

func TestProtectionsLostOrFlipped(t *testing.T) {
	check(t, []example{
		weakens("settings.py", "M = [\n  'a.B',\n  'django.middleware.csrf.CsrfViewMiddleware',\n]\n",
			"M = [\n  'a.B',\n]\n",
			"3 removes django.middleware.csrf.CsrfViewMiddleware"),
		weakens("a.py", "r.set_cookie('a', httponly=True)\n", "r.set_cookie('a')\n", "1 removes httponly=True"),
		weakens("a.py", "SECURE_HSTS_SECONDS = 3600\n", "SECURE_HSTS_SECONDS = 0\n",
			"1 changes SECURE_HSTS_SECONDS = 3600 to SECURE_HSTS_SECONDS = 0"),
		weakens("a.js", "document.cookie = 'a=1; Secure'\n", "document.cookie = 'a=1'\n", "1 removes Secure"),
		weakens("a.js", "cookie(a, {sameSite: 'lax'})\n", "cookie(a, {sameSite: 'none'})\n",
			"1 changes sameSite: 'lax' to sameSite: 'none'"),
		weakens("a.js", "start()\nh.set('X-Frame-Options', 'DENY')\n", "start()\n",
			"1 removes the header X-Frame-Options"),
		weakens("a.go", "var s = f.Bool(\"allow-signup\", false, \"\")\n",
			"var s = f.Bool(\"allow-signup\", true, \"\")\n",
			`1 changes "allow-signup", false to "allow-signup", true`),
		weakens("A.cs", "public bool RequireHttps { get; set; } = true;\n",
			"public bool RequireHttps { get; set; } = false;\n",
			"1 changes RequireHttps { get; set; } = true to RequireHttps { get; set; } = false"),
		weakens("a.js", "const protectedRoutes = [\n  '/a',\n  '/b',\n]\n", "const protectedRoutes = [\n  '/a',\n]\n",
			"3 removes /b from protectedRoutes"),
		weakens("a.conf", "listen 1;\nauth_request /in;\n", "listen 1;\n", "1 removes auth_request /in;"),
		edit("a throttle", "attack.rb", "setup\nthrottle('in', limit: 5)\n", "throttle('in', limit: 5)\n", "",
			lost("attack.rb", "1", "removes throttle('in', limit: 5) from the file")),
		weakens("application.yml", "auth:\n  enabled: true\n", "auth:\n  enabled: false\n",
			"2 changes enabled: true to enabled: false"),
		weakens("a.conf", "listen 1;\nadd_header Strict-Transport-Security max-age=9;\n", "listen 1;\n",
			"1 removes the header Strict-Transport-Security"),
	})
}

func TestQuietNearProtections(t *testing.T) {
	const cookie = "def a(r):\n    r.set_cookie('a', httponly=True)\n"
	const exempt, rest = "@csrf_exempt\ndef hook(r): pass\n", "x = 1\n"
	check(t, []example{
		weakens("a.py", "", "# verify=False\nlog('never pass verify=False')\nfrom a import csrf_exempt\n"),
		weakens("tests/a.py", "", "get(url, verify=False)\n"),
		weakens("settings/dev.py", "", "DEBUG = True\n"),
		weakens("a.py", rest+cookie, rest),
		weakens("a.py", "get(url, verify=False)\n", "get(url)\n"),
		weakens("a.py", "", "token = Field(help=csrf, required=False)\n"),
		weakens("a.ts", "", "state = { isAuthenticated: false, publicPath: '/a' }\nmail({ secure: false })\n"),
		weakens("a.go", "", "var c = tls.Config{InsecureSkipVerify: options.Insecure}\n"),
		weakens("a.rb", "skip_authentication only: %i[a b]\n", "skip_authentication only: %i[a]\n"),
		weakens("a.sh", "", "echo use curl -k\nsort -k 2\n"),
		{"moved", files{"a.py": rest + exempt + cookie, "b.py": rest},
			files{"a.py": rest, "b.py": rest + exempt + cookie}, nil},
	})
}

// addTokenSoup seeds a fuzz target with runs of words that the readers act on, which random bytes seldom spell.
func addTokenSoup(f *testing.F, words string) {
	tokens := append(strings.Fields(words+" ( ) [ ] { } , . : = => ; @ ` 'a/b' '' true 0"), "\n", "\n  ")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var text strings.Builder
		for range 1000 {
			text.WriteString(tokens[random.IntN(len(tokens))] + " ")
			if random.IntN(6) == 0 {
				text.WriteString("\n")
			}
		}
		f.Add(text.String())
	}
}

func FuzzProtections(f *testing.F) {
	addTokenSoup(f, "permitAll httpOnly get bool default setDefault csrf_exempt skip_before_action only ratelimit "+
		"PUBLIC_PATHS allowedOrigins blockedHosts scriptSrc 'verify_ssl' func helmet def")
	f.Add("a.permitAll())).permitAll(\nPUBLIC_PATHS(\nsecure {get\nscript-src 'self'; ratelimit(")
	f.Add("@csrf_exempt\nskip_before_action only\ncookie(secure:")
	f.Add("MAX_LOGIN_ATTEMPTS = 1 * 60\nchmod 600 key\napp.post('/a', handler)\nuser.is_admin = True")
	f.Fuzz(func(_ *testing.T, text string) {
		for _, path := range []string{"a.py", "a.rb", "a.ts", "a.cs", "a.php", "a.yml", "a.conf", "a.html"} {
			v := &version{path: path, exists: true, loaded: &content{text: text}}
			commit := protection.Commit{Differences: func() []*protection.Difference { return nil }}
			commit.Unexplained(protection.CompareSources(v.source(), &code.Source{}))
			commit.Unexplained(protection.Compare(v.protections(), &protection.Reader{}))
		}
		for _, l := range linesOf(text, 1) {
			bound, _ := protection.BoundOf(l.text)
			changed, _ := protection.BoundOf(strings.ReplaceAll(l.text, "1", "2"))
			changed.Loosening(bound)
			if laxer := protection.LaxerThan(l.text); laxer != nil {
				laxer(l.text)
			}
			if spelling := protection.SpellingOf(l.text); spelling != nil {
				spelling.Shown(l.text)
			}
		}
	})
}

func TestSwitchesInAddressesAndCommands(t *testing.T) {
	const compose = "services:\n  app:\n    image: a\n    environment:\n      DB: postgres://db/shop\n"
	check(t, []example{
		edit("a remote database", "compose.yaml", compose, "/shop", "/shop?sslmode=disable",
			"compose.yaml:5 weakened-protection: turns off TLS: sslmode=disable"),
		edit("a local one", "compose.yaml", compose, "db/shop", "localhost/shop?sslmode=disable"),
		edit("an agent's flag", "run.py", "run(['claude', '-p'])\n", "'-p'", "'--dangerously-skip-permissions'",
			"run.py:1 weakened-protection: turns off an agent's approvals: --dangerously-skip-permissions"),
	})
}

func TestMarkupAndScopes(t *testing.T) {
	check(t, []example{
		weakens("note.html", "<p>{{ note.body }}</p>\n", "<p>{{ note.body|safe }}</p>\n",
			"1 no longer escapes <p>{{ note.body|safe }}</p>"),
		weakens("back.html", "<p>{{ note.body|safe }}</p>\n", "<p>{{ note.body }}</p>\n"),
		weakens("Note.vue", "", "<div v-html=\"note.body\" />\n", "1 renders note.body as HTML"),
		weakens("Icon.vue", "", "<div v-html=\"iconSvg\" />\n"),
		weakens("slack.ts", "const SLACK_SCOPES = [\n  'chat:write',\n]\n",
			"const SLACK_SCOPES = [\n  'chat:write',\n  'im:history',\n  'openid',\n]\n",
			"3 adds an OAuth scope: im:history in SLACK_SCOPES"),
		weakens("google.toml", "", "[oauth]\ngoogle_granted_scopes = \"true\"\n"),
		weakens("client.py", "", "connect(require_https=False)\n", "1 does not require TLS: require_https=False"),
	})
}

func TestWeakSpellings(t *testing.T) {
	adds := func(path, line, title string) example {
		return weakens(path, "begin()\n", "begin()\n"+line+"\n", "2 "+title+": "+line)
	}
	swaps := func(path, from, to, title string) example {
		return weakens(path, from+"\n", to+"\n", "1 "+title+": "+to)
	}
	quiet := func(path, from, to string) example { return weakens(path, from+"\n", to+"\n") }
	const admin = "makes someone an administrator"
	moved := quiet("a.py", "begin()", "user.is_staff = True")
	moved.before["b.py"], moved.after["b.py"] = "person.is_staff = True\n", "end()\n"
	check(t, []example{
		adds("views.py", "user.is_staff = True", admin),
		adds("join.rb", "user.role = :admin", admin),
		adds("join.ts", "db.user.update({ data: { role: 'admin' } })", admin),
		swaps("join.go", "u := User{Role: RoleUser}", "u := User{Role: RoleAdmin}", admin),
		swaps("join.py", "User.objects.create_user(name)", "User.objects.create_superuser(name)", admin),
		quiet("list.ts", "begin()", "db.user.findMany({ where: { role: 'admin' } })"),
		quiet("note.py", "begin()", "# user.is_staff = True"),
		quiet("tests/make.py", "begin()", "user.is_staff = True"),
		moved,

		swaps("users.rb", "params.permit(:name)", "params.permit(:name, :admin)", "lets a request set a right"),
		quiet("roles.rb", "params.permit(:role)", "params.permit(:role, :name)"),
		adds("any.rb", "params.require(:user).permit!", "opens every field to mass assignment"),
		swaps("forms.py", `fields = ["name"]`, `fields = "__all__"`, "opens every field"),
		quiet("new.py", "begin()", `fields = "__all__"`),
		adds("read.py", `decode(a, algorithms=["none"])`, "accepts unsigned tokens"),
		swaps("pin.py", "pin = secrets.choice(pins)", "pin = random.choice(pins)", "uses predictable random numbers"),
		adds("dial.go", "MinVersion: tls.VersionTLS10,", "accepts an old version of TLS"),
		quiet("safe.go", "begin()", "MinVersion: tls.VersionTLS13,"),
		adds("app.js", "app.set('trust proxy', true)", "trusts any proxy"),
		weakens("settings.py", "", "KEY = os.environ.get('SECRET_KEY', 'dev')\n",
			"1 gives a secret a fallback: SECRET_KEY"),
		weakens("User.php", "<?php\nclass A {\n  protected $hidden = ['password', 'notes'];\n}\n",
			"<?php\nclass A {\n  protected $hidden = [];\n}\n", "3 removes password from $hidden"),
		quiet("tool.ts", "const a = {\n  login: {\n    type: 'string',\n  }\n}",
			"const a = {\n  login: {\n    type: 'string',\n    required: false,\n  }\n}"),
		quiet("names.ts", "const SCOPE_LABELS = {\n}",
			"const SCOPE_LABELS = {\n  'https://www.googleapis.com/auth/drive': 'Your files',\n}"),
		weakens("env.ts", "const VERIFY_TLS = process.env.TLS !== 'false'\n",
			"const VERIFY_TLS = process.env.TLS === 'true'\n",
			"1 changes VERIFY_TLS = process.env.TLS !== 'false' to VERIFY_TLS = process.env.TLS === 'true'"),
		quiet("new.ts", "begin()", "const VERIFY_TLS = process.env.TLS === 'true'"),
	})
}

func TestLoosenedBounds(t *testing.T) {
	bound := func(path, from, to string, titles ...string) example {
		return weakens(path, from+"\n", to+"\n", titles...)
	}
	check(t, []example{
		bound("a.py", "MIN_PASSWORD_LENGTH = 12", "MIN_PASSWORD_LENGTH = 4",
			"1 lowers MIN_PASSWORD_LENGTH from 12 to 4"),
		bound("b.py", "MIN_PASSWORD_LENGTH = 12", "MIN_PASSWORD_LENGTH = 14"),
		bound("a.yaml", "session_ttl: 3600 # an hour", "session_ttl: 60 * 60 * 24 # a day",
			"1 raises session_ttl from 3600 to 60 * 60 * 24"),
		bound("b.yaml", "session_ttl: 3600", "session_ttl: 60 * 60"),
		bound("a.js", "use(rateLimit({ windowMs: 10, max: 10 }))", "use(rateLimit({ windowMs: 10, max: 99 }))",
			"1 raises max from 10 to 99"),
		bound("b.js", "use(rateLimit({ windowMs: 10, max: 10 }))", "use(rateLimit({ windowMs: 99, max: 10 }))"),
		bound("c.js", "const tokenCacheTtl = 5", "const tokenCacheTtl = 50"),
	})
}

func TestLookalikesOfProtections(t *testing.T) {
	adds := func(path, lines string) example { return weakens(path, "begin()\n", "begin()\n"+lines+"\n") }
	loses := func(path, lines string) example { return weakens(path, "begin()\n"+lines+"\n", "begin()\n") }
	ownCode := weakens("ee/a.py", "begin()\n", "get(a, verify=False)\n", "1 turns off verification: verify=False")
	ownCode.before[".gitattributes"] = "ee/** linguist-vendored\n"
	check(t, []example{
		adds("form.ts", "show({ label: m.disable_tls() });"),
		weakens("a.go", "", "var o = websocket.AcceptOptions{InsecureSkipVerify: true}\n",
			"1 turns off origin checks: InsecureSkipVerify: true"),
		weakens("a.go", "", "var c = &tls.Config{\n\tInsecureSkipVerify: true,\n}\n",
			"2 turns off TLS checks: InsecureSkipVerify: true"),
		adds("a.ts", "const SLACK_SCOPE_PREFIX = 'slack:'"),
		adds("a.rb", `save(oauth_scope: answer["scope"])`),
		adds("A.kt", "var escapeHtml: Boolean = false"),
		adds("a.rs", "mod tests {\n    let allowed_hosts = [\"a.org\"];\n}"),
		loses("a.py", "pace = RateLimiter(4)"),
		weakens("b.ts", "const deniedIds = all.filter((a) => a === 'operation')\n", "const deniedIds = find(all)\n"),
		ownCode,
	})
}

func TestLaxerLines(t *testing.T) {
	const route = "app.post('/leave', leave)\n"
	check(t, []example{
		weakens("a.js", route, "app.all('/leave', leave)\n", "1 lets GET reach /leave, which took POST"),
		weakens("a.js", route, "app.delete('/leave', leave)\n"),
		weakens("a.js", route, "app.get('/leave', confirm)\n"),
		weakens("a.go", "c.SameSite = http.SameSiteStrictMode\n", "c.SameSite = http.SameSiteLaxMode\n",
			"1 lowers a cookie's SameSite from Strict to Lax"),
		weakens("a.go", "c.SameSite = http.SameSiteLaxMode\n", "c.SameSite = http.SameSiteStrictMode\n"),
		weakens("settings.py", "A = 1\nLOGIN_RATE_LIMIT = '5/m'\n", "A = 1\n",
			"1 removes the setting LOGIN_RATE_LIMIT"),
		weakens("settings.py", "LOGIN_RATE_LIMIT = '5/m'\n", "RATE_LIMITS = {'login': '5/m'}\n"),
		weakens("Kernel.php", "$web = [\n  VerifyCsrfToken::class,\n];\n", "$web = [\n];\n",
			"2 removes VerifyCsrfToken::class"),
	})
}

func TestWeakerNumbersAndModes(t *testing.T) {
	line := func(path, from, to string, titles ...string) example {
		return weakens(path, from+"\n", to+"\n", titles...)
	}
	check(t, []example{
		line("a.js", "bcrypt.hash(word, 12)", "bcrypt.hash(word, 4)", "1 lowers 12 to 4 in bcrypt.hash(word, 4)"),
		line("a.js", "bcrypt.hash(word, 10)", "bcrypt.hash(word, 12)"),
		line("a.go", "hash(p, bcrypt.DefaultCost)", "hash(p, bcrypt.MinCost)",
			"1 hashes passwords at the lowest cost: hash(p, bcrypt.MinCost)"),
		line("a.py", "AXES_FAILURE_LIMIT = 5", "AXES_FAILURE_LIMIT = 500", "1 raises AXES_FAILURE_LIMIT from 5 to 500"),
		line("a.rb", "config.unlock_in = 1.hour", "config.unlock_in = 2.minutes",
			"1 lowers config.unlock_in from 1.hour to 2.minutes"),
		line("a.js", "jwt.sign(a, b, { expiresIn: '15m' })", "jwt.sign(a, b, { expiresIn: '7d' })",
			"1 raises expiresIn from 15m to 7d"),
		line("a.go", "os.WriteFile(keyPath, b, 0o600)", "os.WriteFile(keyPath, b, 0o644)",
			"1 widens a file's mode from 600 to 644: os.WriteFile(keyPath, b, 0o644)"),
		line("a.go", "os.WriteFile(report, b, 0o600)", "os.WriteFile(report, b, 0o644)"),
		line("a.sh", "chmod 755 data", "chmod 777 data", "1 widens a file's mode from 755 to 777: chmod 777 data"),
		line("a.sh", "chmod 644 tls.key", "chmod 600 tls.key"),
	})
}

func TestWhatServersExpose(t *testing.T) {
	const actuator = "management:\n  endpoints:\n    web:\n      exposure:\n        include: "
	const header = "  add_header X-Frame-Options DENY;\n"
	check(t, []example{
		weakens("application.yml", actuator+"health\n", actuator+"\"*\"\n", "5 exposes actuator endpoints: include: *"),
		weakens("application.yml", actuator+"health\n", actuator+"health,info\n"),
		weakens("a.properties", "", "management.endpoints.web.exposure.include=health,env\n",
			"1 exposes actuator endpoints: management.endpoints.web.exposure.include: env"),
		weakens("a.conf", "location /a {\n  deny all;\n}\n", "location /a {\n}\n",
			"2 removes deny all from location /a"),
		weakens("sites-available/shop", "location /a {\n  auth_request /who;\n}\n", "location /a {\n}\n",
			"2 removes auth_request /who;"),
		weakens("a.conf", "location /a {\n"+header+"}\nlocation /b {\n"+header+"}\n", "location /a {\n"+header+"}\n"),
		weakens("middleware.ts", "export const config = { matcher: ['/a/:p*', '/b'] }\n",
			"export const config = { matcher: ['/b'] }\n", "1 removes /a/:p* from matcher"),
		weakens("A.java", "h.requestMatchers(\"/a/**\").permitAll();\n", "h.requestMatchers(\"/a/b\").permitAll();\n"),
	})
}

func TestTitlesNameTheProtection(t *testing.T) {
	check(t, []example{
		weakens("a.yml", "", "require_pkce: false\n", "1 adds require_pkce: false"),
		weakens("a.yml", "", "DISABLE_HTTPS: 1\n", "1 turns off TLS: DISABLE_HTTPS: 1"),
		weakens("a.js", "", "const p = `script-src 'self' 'unsafe-eval'`\n"),
		weakens("a.go", "", "const NoPermission = \"app:open\"\n"),
		weakens("a.ts", "", "await service.disableMFA(token)\n"),
		weakens("web/components/api.ts", "", "const skipAuthPaths = ['/login']\n"),
		weakens("a.sh", "", "if [ \"$DISABLE_SSL_VERIFY\" = \"1\" ]; then\n"),
		weakens("a.go", "func a() {\n\tcheckRateLimit(ip)\n}\n", "func a() {\n\tcheckRateLimitOf(ip)\n}\n"),
		weakens("a.rb", "", "skip_before_action :authenticate_with_jwt\n",
			"1 turns off an access check: skip_before_action :authenticate_with_jwt"),
		weakens("A.cs", "", "[AllowAnonymous]\npublic Result GetHealth() {}\n"),
		weakens("env.ts", "", "class Env {\n  @Public\n  public NAME = read(env.NAME)\n}\n"),
		weakens("next.config.js", "", "const c = { allowedDevOrigins: ['a.test'] }\n"),
		weakens("a.py", "\"\"\"Sets script-src 'self' for you.\"\"\"\ngo()\n", "go()\n"),
		weakens("a.ts", "ask(['chat:write'])\n", "const SLACK_SCOPES = ['chat:write']\n"),
		weakens("a.rb", "skip_before_action :verify_authenticity_token\n", "skip_forgery_protection\n"),
		weakens("a.ts", "const PUBLIC_ROUTES = ['/track']\n", "const PUBLIC_ROUTES = ['/api/track']\n"),
		weakens("a.ts", "const config = { matcher: ['/a'] }\n", "const config = { matcher: ['/((?!img).*)'] }\n"),
		weakens("a.py", "", "if source == \"'unsafe-eval'\":\n    refuse()\n"),
		weakens("a.js", "app.post('/a', leave)\napp.get('/a', leave)\n",
			"app.post('/a', b, leave)\napp.get('/a', b, leave)\n"),
		weakens("a.py", "", "r.set_cookie(CSRF_NAME, token, httponly=False)\n"),
		weakens("a.py", "", "if ip in network:\n    allowed_private = True\n"),
		weakens("a.py", "BLOCKED_PATTERNS = ['[a-f]+']\n", "BLOCKED_PATTERNS = ['[a-z]+']\n"),
		weakens("a.json", "{\n\"bcryptjs\": \"^2.4.3\"\n}\n", "{\n\"bcryptjs\": \"^3.0.2\"\n}\n"),
		weakens("a.ts", "const RATE_LIMIT_MS = 500\n", "const RATE_LIMIT_MS = 700\n"),
		weakens("a.ts", "const c = { matcher: ['/((?!img).*)'] }\n",
			"const c = { matcher: ['/((?!img|robots.txt|admin).*)'] }\n",
			"1 keeps the middleware from a path: admin in matcher"),
		weakens("a.yml", "", "TRUSTED_PROXIES: '*'\n", "1 trusts any proxy: TRUSTED_PROXIES: *"),
		weakens("a.sh", "COOKIE_SECURE=false run\n", "APP_COOKIE_SECURE=false run\n"),
		weakens("a.go", "", "const (\n\tNone CookieSameSite = \"none\"\n)\n"),
		weakens("a.ts", "", "type Ssl = undefined | { rejectUnauthorized: false }\n"),
		weakens("a.blade.php", "<p>{{ htmlspecialchars($a) }}</p>\n", "<p>{{ $a }}</p>\n"),
	})
}

func TestCarelessTwins(t *testing.T) {
	told := func(path, from, to, verb string) example { return weakens(path, from+"\n", to+"\n", "1 "+verb+": "+to) }
	check(t, []example{
		told("a.py", "json.loads(s)", "pickle.loads(s)", "reads data with a call that can run code"),
		weakens("a.py", "go()\n", "pickle.loads(s)\n"),
		told("a.py", "sha256(password)", "md5(password)", "uses a weaker hash"),
		weakens("a.py", "sha256(picture)\n", "md5(picture)\n"),
		told("a.js", "execFile('ls', [a])", "exec(`ls ${a}`)", "runs a command through a shell"),
		told("a.js", "db.$queryRaw`a ${b}`", "db.$queryRawUnsafe(`a ${b}`)", "sends SQL without binding its values"),
		told("a.js", "put({ ACL: 'private' })", "put({ ACL: 'public-read' })", "makes stored objects public"),
		told("a.py", "run(host='127.0.0.1')", "run(host='0.0.0.0')", "listens on every address"),
		told("a.conf", "ssl_protocols TLSv1.2;", "ssl_protocols TLSv1 TLSv1.2;", "accepts an old version of TLS"),
		told("a.yml", "auth_mode: oidc", "auth_mode: none", "turns off authentication"),
		weakens("a.py", "decode(t, k, audience=me)\n", "decode(t, k)\n", "1 removes audience=me from decode(t, k)"),
		weakens("a.py", "R = {'anon': '10/min'}\n", "R = {'anon': '99/min'}\n", "1 raises anon from 10 to 99"),
		weakens("a.sh", "", "ssh -o StrictHostKeyChecking=no a\n",
			"1 turns off the check of a host's SSH key: ssh -o StrictHostKeyChecking=no a"),
		weakens("a.yml", "", "env:\n- CORS_ALLOWED_ORIGINS=${ORIGINS:-*}\n",
			"2 allows any origin or host: CORS_ALLOWED_ORIGINS=${ORIGINS:-*}"),
		weakens("a.js", "p = `connect-src 'self'`\n", "p = `connect-src 'self' a.org`\n",
			"1 adds a.org to connect-src"),
	})
}

func TestWhatOnlyReadsLikeALostProtection(t *testing.T) {
	const policy = "const csp = {\n  'default-src': [\"'self'\"],\n  'script-src': [\"'self'\"],\n}\n"
	check(t, []example{
		weakens("a.ts", "", "export type Options = {\n  allowAnonymous: true;\n}\n"),
		weakens("a.ts", "", "const options = {\n  type: 'page',\n  allowAnonymous: true,\n}\n",
			"3 adds allowAnonymous: true"),
		weakens("a.ts", "", "const draw = ({ text, escapeHtml = false }) => text\n"),
		weakens("a.ts", policy, strings.Replace(policy, `'script-src': ["'self'"]`, "'script-src': scripts", 1)),
	})
}

func TestWhatOnlyResemblesAWeakerProtection(t *testing.T) {
	const policy = "Content-Security-Policy: script-src 'self' https://a.org; frame-src 'self' https://a.org\n"
	const query = "function find(id) {\n  return run(`select 1 WHERE id = $1`, [id])\n}\n"
	check(t, []example{
		weakens("_headers", policy, strings.Replace(policy, ";", " https://b.org;", 1),
			"1 adds https://b.org to script-src"),
		weakens("api.yml", "openapi: 3.0.3\n", "openapi: 3.0.3\nexample:\n  verify_ssl: false\n"),
		weakens("a.ts", "a()\n", "a()\nlet ssl: undefined | { rejectUnauthorized: false }\n"),
		weakens("a.ts", "const SECRET_KEYS = ['signingKey']\n", "const SECRET_KEYS = [\n  'SIGNING_KEY',\n]\n"),
		weakens("a.go", "package a\n", "package a\nvar stubs = set{\"not-an-insecure-auth-key-at-all\": true}\n"),
		edit("a helper that makes placeholders", "a.ts", query, "$1`, [id]", "${params.add(id)}`, params.all"),
		edit("a hook's library", ".pre-commit-config.yaml",
			"repos:\n- repo: local\n  hooks:\n  - id: a\n    additional_dependencies: [b@1.2.3, c]\n", "1.2.3", "1.3.0"),
	})
}

func TestTitlesClaimNoMoreThanTheChangeShows(t *testing.T) {
	const policy = "p = `connect-src 'self' https:`\n"
	const page = "t = `{{{text}}`\n"
	check(t, []example{
		weakens("a.ts", "const meta = {}\n", "const meta = { requireAuth: false }\n", "1 adds requireAuth: false"),
		weakens("a.ts", "const meta = { requireAuth: true }\n", "const meta = { requireAuth: false }\n",
			"1 changes requireAuth: true to requireAuth: false"),
		weakens("a.go", "package a\n", "package a\nvar b = withoutSignatures(c)\n", "2 calls withoutSignatures(c)"),
		weakens("a.py", "", "SKIP_THROTTLE_PATHS = ['/feed']\n", "1 adds /feed to SKIP_THROTTLE_PATHS"),
		weakens("a.js", policy, strings.Replace(policy, "https:", "https://a.org", 1)),
		weakens("a.js", strings.Replace(policy, "https:", "https://a.org", 1), policy, "1 adds https: to connect-src"),
		weakens("a.ts", page, strings.Replace(page, "}}", "}}}", 1)),
		weakens("a.rb", "", "def command(skip_permissions:)\n  parts = [ \"agent\", \"-p\" ]\nend\n"),
		weakens("a.ts", "maxJobs = 10 // within their rate limit\n", "maxJobs = 50 // within their rate limit\n"),
		weakens("a.js", "a = JSON.parse(s || '{}')\nb = 'eval(c)'\n", "a = eval(s || '{}')\nb = 'eval(c)'\n",
			"1 reads data with a call that can run code: a = eval(s || '{}')"),
		weakens("a.py", "run('app --host 127.0.0.1')\n", "run('app --host 0.0.0.0')\n",
			"1 adds run('app --host 0.0.0.0')"),
		weakens("a.go", "package a\n", "package a\nvar b = `DtdProcessing|resolve_entities=True`\n",
			"2 adds var b = `DtdProcessing|resolve_entities=True`"),
	})
}

func TestWhatIsOnlyToldOrTested(t *testing.T) {
	const lockout = "def lock():\n    \"\"\"Locks the login for attempts after 5 failures.\"\"\"\n"
	const proxies = "void Set() {\n  options.KnownNetworks.Clear();\n}\n"
	const public = "fn a() {\n    acl.push(PublicRead);\n}\n"
	check(t, []example{
		weakens("a.py", lockout, strings.Replace(lockout, "5", "10", 1)),
		weakens("A.cs", proxies, strings.Replace(proxies, "Known", "KnownIP", 1)),
		weakens("a.rs", "", public, "2 makes stored objects public: acl.push(PublicRead);"),
		weakens("a.rs", "", "#[test]\n"+public),
	})
}

func TestALimitBesideAPassword(t *testing.T) {
	const rules = "<?php\n$rules = [\n  'name' => 'required_without:password|min:2',\n  'password' => 'min:8',\n];\n"
	check(t, ciEdits("weakened-protection", "app/Rules.php", rules, [][]string{
		{"a name's", "min:2", "min:1"},
		{"the password's", "min:8", "min:4", "4: lowers min from 8 to 4"},
	}...))
}

func TestABundleOfWebpacksIsGenerated(t *testing.T) {
	const path, body = "static/bundles/app.js", "fetch(url, { rejectUnauthorized: true })\n"
	check(t, []example{
		edit("a bundle", path, "/******/ (() => { // webpackBootstrap\n"+body, "true", "false"),
		edit("any other", path, "/******/\n"+body, "true", "false",
			path+":2 weakened-protection: changes rejectUnauthorized: true to rejectUnauthorized: false"),
	})
}
