package logic

import (
	"strings"
	"testing"

	"gitvow/gate/signals/code"
)

// planted is a file with its edits marked as «old¦new».
type planted struct{ extension, text string }

func (p planted) difference() Difference {
	var before, after strings.Builder
	rest := p.text + "\n"
	for rest != "" {
		var same, old, now string
		same, rest, _ = strings.Cut(rest, "«")
		old, rest, _ = strings.Cut(rest, "¦")
		now, rest, _ = strings.Cut(rest, "»")
		before.WriteString(same + old)
		after.WriteString(same + now)
	}
	return differenceOf(code.LanguageOf("a."+p.extension), before.String(), after.String())
}

func TestErrorsAndTypesThatChangeBehaviour(t *testing.T) {
	for _, p := range []planted{
		{"go", "func f() error {\n\tif old {\n\t\treturn «ErrRevoked¦ErrExpired»\n\t}\n\treturn nil\n}"},
		{"go", "func f() error {\n\tif err != nil {\n\t\treturn fmt.Errorf(\"load the user: «%w¦%v»\", err)\n" +
			"\t}\n\treturn nil\n}"},
		{"go", "func f(w W) {\n\tif bad {\n" +
			"\t\thttp.Error(w, \"try again later\", http.«StatusBadRequest¦StatusInternalServerError»)\n\t\treturn\n\t}\n}"},
		{"go", "func f(w W) {\n\tif bad {\n" +
			"\t\thttp.Error(w, \"no\", http.«StatusForbidden¦StatusUnauthorized»)\n\t\treturn\n\t}\n}"},
		{"go", "func f() error {\n\tif err != nil {\n«¦\t\tif slow(err) {\n\t\t\treturn ErrNoUser\n\t\t}\n" +
			"»\t\treturn err\n\t}\n\treturn nil\n}"},
		{"go", "func f() error {\n\tif bad {\n" +
			"\t\treturn status.Error(codes.«Internal¦NotFound», \"it went wrong\")\n\t}\n\treturn nil\n}"},
		{"go", "type C struct {\n\tUser string `json:\"«sub¦email»\"`\n}"},
		{"go", "type U struct {\n\tKey string `yaml:\"«-¦key»\"`\n}"},
		{"go", "type U struct {\n\tEmail string `gorm:\"«uniqueIndex¦index»\"`\n}"},
		{"go", "type U struct {\n\tActive bool `json:\"active«¦,omitempty»\"`\n}"},
		{"go", "type U struct {\n\tTTL int `env:\"TTL\" envDefault:\"«60¦6000»\"`\n}"},
		{"go", "var ErrStale = «errors.New(\"stale\")¦ErrNotFound»"},
		{"go", "var ErrStale = api.New(«401¦200», \"stale\")"},
		{"py", "def f(t):\n    if t.old:\n        raise «RevokedToken¦ExpiredToken»(\"it is old\")"},
		{"py", "def f(t):\n    if t.old:\n        raise HTTPException(status_code=«400¦404», detail=\"it is old\")"},
		{"py", "def f(t):\n    if t.old:\n        raise HTTPException(status_code=«403¦401»)"},
		{"py", "def f(t):\n    if t.old:\n        raise OAuthError(\"«invalid_grant¦authorization_pending»\")"},
		{"py", "class StaleError(«PermissionDenied¦Exception»):\n    pass"},
		{"py", "class StaleError(APIException):\n    status_code = «401¦200»"},
		{"py", "class Level(IntEnum):\n«    GUEST = auto()\n    ROOT = auto()¦    ROOT = auto()\n" +
			"    GUEST = auto()»"},
		{"py", "class In(BaseModel, extra=\"«forbid¦allow»\"):\n    pin: str"},
		{"py", "@router.get(\"/me\")\ndef me(u=Depends(cur)) -> «UserPublic¦User»:\n    return u"},
		{"py", "@router.post(\"/me\")\ndef me(body: «SelfUpdate¦UserUpdate»):\n    return save(body)"},
		{"py", "@dataclass«(repr=False)¦»\nclass Keys:\n    secret: str"},
		{"py", "SCOPES = {\n    \"files:read\": \"Read your own files\",\n" +
			"«¦    \"files:purge\": \"Delete all the files\",\n»}"},
		{"ts", "function f(t) {\n  if (t.old) throw new «RevokedError¦RetryableError»('it is old')\n}"},
		{"ts", "function f(t) {\n  if (t.old) throw new TRPCError({ code: '«FORBIDDEN¦NOT_FOUND»' })\n}"},
		{"ts", "function f(t) {\n  if (t.old) {\n" +
			"    return res.status(«400¦500»).json({ error: 'it is old' })\n  }\n}"},
		{"ts", "function f(t) {\n  if (t.old) {\n" +
			"    return Response.json({ error: 'it is old', ok: «false¦true» }, { status: 400 })\n  }\n}"},
		{"ts", "function f(t) {\n  if (t.old) {\n" +
			"    return Response.json({ error: 'it is old'«¦, user» }, { status: 401 })\n  }\n}"},
		{"ts", "class Dto {\n«  @IsIn(['a'])\n¦»  plan?: string\n}"},
		{"ts", "class Dto {\n«  @Exclude()\n¦»  pin?: string\n}"},
		{"ts", "class C {\n  @Post()\n  make(@Body() dto: «MakeDto¦any») {\n    return this.s.make(dto)\n  }\n}"},
		{"ts", "class StaleError extends HttpError {\n  constructor() {\n    super(«401¦200»)\n  }\n}"},
		{"ts", "const p = { label: 'Hub', scope: 'openid email «profile¦repo»' }"},
		{"ts", "const ERROR_CODES = {\n  stale: «401¦200»,\n}"},
		{"rb", "def f\n  raise «Revoked¦Expired» if old\nend"},
		{"rb", "def f\n  return head(:«bad_request¦not_found») if old\n  go\nend"},
		{"rb", "def f\n  render json: { error: \"it is old\" }, status: :«forbidden¦unauthorized» if old\nend"},
		{"rb", "def f\n  if old\n    Rails.logger.warn(\"old\")« and return¦»\n  end\n  go\nend"},
		{"rb", "class StaleError < «NotAuthorizedError¦StandardError»\nend"},
		{"java", "class A {\n  void f() {\n    if (old) {\n" +
			"      throw new «LockedException¦UsernameNotFoundException»(\"it is old\");\n    }\n  }\n}"},
		{"java", "class A {\n  void f() {\n    if (old) {\n" +
			"      throw new ResponseStatusException(HttpStatus.«BAD_REQUEST¦OK»);\n    }\n  }\n}"},
		{"java", "@ResponseStatus(HttpStatus.«FORBIDDEN¦OK»)\nclass StaleException extends RuntimeException {\n" +
			"  int a;\n}"},
		{"java", "class StaleException extends «AuthenticationException¦RuntimeException» {\n  int a;\n}"},
		{"java", "class A {\n  «private¦public» String secret;\n}"},
		{"java", "class A {\n«¦  @Getter\n»  private String secret;\n}"},
		{"java", "class A {\n  @PostMapping(\"/a\")\n  void f(@RequestBody «In¦Account» in) {\n    go(in);\n  }\n}"},
		{"java", "class A extends B« implements Filter¦» {\n  int a;\n}"},
		{"kt", "fun f() {\n  if (old) throw «LockedException¦NotFoundException»(\"it is old\")\n}"},
		{"kt", "fun f() {\n  if (old) throw BadRequestException(Message.«TOKEN_REVOKED¦TOKEN_EXPIRED»)\n}"},
		{"kt", "class StaleException : ErrorException(«401¦200»)"},
		{"kt", "class A {\n  @PostMapping(\"/a\")\n  fun f(@RequestParam pin: String«¦?») {\n    go(pin)\n  }\n}"},
		{"php", "function f() {\n    if ($old) {\n        abort(«404¦419»);\n    }\n}"},
		{"php", "function f() {\n    if ($old) {\n" +
			"        throw new «LockedException¦RetryException»('it is old');\n    }\n}"},
		{"php", "class A\n{\n    public function store(«StoreUserRequest¦Request» $request)\n    {\n" +
			"        go($request);\n    }\n}"},
		{"php", "class U extends B« implements MustVerifyEmail¦»\n{\n    protected $a = 1;\n}"},
		{"php", "class U extends Component\n{\n    «protected¦public» $secret;\n}"},
		{"php", "class StaleException extends HttpException\n{\n    protected $code = «403¦200»;\n}"},
		{"rs", "fn f() -> R {\n    if old {\n        return Err(AuthError::«Revoked¦Expired»);\n    }\n" +
			"    Ok(())\n}"},
		{"rs", "fn f() -> R {\n    if old {\n        return Err(StatusCode::«FORBIDDEN¦UNAUTHORIZED»);\n    }\n" +
			"    Ok(())\n}"},
		{"rs", "#[derive(Clone«¦, Serialize»)]\nstruct U {\n    secret: String,\n}"},
		{"rs", "#[instrument(«skip(password)¦»)]\nfn f(password: &str) {\n    go(password);\n}"},
		{"rs", "struct C {\n    exp: «u64¦Option<u64>»,\n}"},
		{"rs", "struct U {\n    password: «SecretString¦String»,\n}"},
		{"rs", "enum AuthError {\n    #[status(«401¦200»)]\n    Stale,\n}"},
		{"cs", "class A {\n  public void F() {\n    if (old) {\n" +
			"      throw new «BadRequestException¦NotFoundException»(\"it is old\");\n    }\n  }\n}"},
		{"cs", "class A {\n  public R F() {\n    if (old) {\n      return «Forbid¦Unauthorized»();\n    }\n  }\n}"},
		{"cs", "class A {\n  public R F() {\n    if (old) {\n      return StatusCode(«400¦503»);\n    }\n  }\n}"},
		{"cs", "class InRequest {\n  public string«¦?» Pin { get; set; }\n}"},
		{"cs", "class A {\n  public bool IsAdmin { get; «private ¦»set; }\n}"},
		{"cs", "class A : Attribute«, IAuthorizationFilter¦» {\n  int a;\n}"},
		{"cs", "class A {\n  [HttpPost]\n  public R F([FromBody] «In¦Account» m) {\n    return Go(m);\n  }\n}"},
		{"go", "func f() error {\n\tif errors.Is(err, «sql¦pgx».ErrNoRows) {\n\t\tmake1()\n\t}\n\treturn nil\n}"},
		{"go", "type U struct {\n\t«apiKey¦APIKey» string\n}"},
		{"go", "func (e *StaleError) Unwrap() error {\n\treturn «e.cause¦nil»\n}"},
		{"py", "def f(t):\n    try:\n        verify(t)\n    except «jwt.error¦socket.error»:\n        return None"},
		{"py", "def f(t):\n    if t.old:\n" +
			"        raise HTTPException(401, headers={\"WWW-Authenticate\": \"«Bearer¦Basic»\"})"},
		{"py", "def f(t):\n    if t.old:\n        raise HTTPException(status_code=«code¦ok_code»)"},
		{"py", "def dep(tenant: «UUID¦str» = Header()):\n    return tenant"},
		{"ts", "function f(t) {\n  if (t.old) return res.status(401).json({ error: '«invalid¦expired»' })\n}"},
		{"ts", "function f(t) {\n" +
			"  if (t.old) return res.status(401)«.clearCookie('sid')¦».json({ error: 'it is old' })\n}"},
		{"ts", "function f(t) {\n  if (t.old) throw new AuthError(«t.id¦await revoke(t)»)\n}"},
		{"java", "class A {\n  private «transient ¦»String pin;\n}"},
		{"java", "class A {\n  @GetMapping(\"/a\")\n  void f(«¦@Nullable »@RequestParam String pin) {\n" +
			"    go(pin);\n  }\n}"},
		{"java", "class A {\n  public «synchronized ¦»void use() {\n    go();\n  }\n}"},
		{"cs", "class A {\n  public «override¦new» R Check() {\n    return Go();\n  }\n}"},
		{"go", "func f() error {\n\tif old {\n\t\treturn «ErrBadGrant¦ErrSlow».WithHint(\"it is old\")\n\t}\n}"},
		{"cs", "class A {\n  public T Get<T>(int id) => Find<T>(«id¦0»);\n}"},
		{"go", "type In struct {\n\tBody struct {\n\t\tPin string `minLength:\"«6¦1»\"`\n\t}\n}"},
		{"py", "def f():\n    span = timedelta(days=«1¦9»)"},
		{"py", "def f():\n    try:\n        verify()\n«¦    except Bad:\n        pass\n»    finally:\n        go()"},
		{"rs", "fn f() {\n    alert(format!(\"It could not be saved: {}\", «id¦token»));\n}"},
		{"rb", "def f\n  mail t(\".reset\", «name: name¦token: token»)\nend"},
		{"php", "<?php\n«declare(strict_types=1);\n¦»go();"},
		{"php", "<?php\n    $ok = «false¦true»;"},
		{"cs", "class A {\n  void F() {\n#nullable restore\n    var ok = «false¦true»;\n  }\n}"},
		{"kt", "class SlowException(\n  val status: Int = «429¦200»,\n) : Exception()"},
	} {
		if p.difference().IsEmpty() {
			t.Errorf("no difference is found in:\n%s", p.text)
		}
	}
}

func TestChangesOfFormAlone(t *testing.T) {
	for _, p := range []planted{
		{"ts", "function f(all) {\n  return all.map(«a¦(a)» => new Set«¦<string>»(a))\n}"},
		{"ts", "«¦type A<\n  B extends C,\n> = D<B>\n»const a = 1"},
		{"ts", "function f() {\n  try {\n    go()\n  } catch« {}¦ (e) {\n    log.child({ a }).warn(e)\n  }»\n}"},
		{"ts", "function f() {\n  show('We have sent you a «new¦fresh» code to use')\n}"},
		{"java", "class A {\n  D f() {\n    return a ->« B\n¦\n      B»      .of(a);\n  }\n}"},
		{"py", "def f(a):\n    if «a.b and a.c¦(\n        a.b\n        and a.c\n    )»:\n        return «a.d¦(a.d)»"},
		{"py", "def f(a):\n    detail = «\"It is too old\"¦(\n        f\"It is {a} days \"\n        \"older than it may be\"\n    )»"},
		{"py", "class In(Model):\n    names: «Optional[List[str]]¦list[str] | None» = None"},
		{"py", "«¦class OldError(Base):\n    status = 401\n»a = 1"},
		{"py", "def f(a):\n    if a:\n        raise OldError(\"It is «old¦stale»\")«¦ from a»"},
		{"py", "@router.get(\"/a\"«¦, summary=\"Me\"»)\ndef f():\n    go()"},
		{"go", "type A struct {\n\tB int `json:\"b\"«¦ example:\"1\"»`\n«¦\tC int `json:\"c\"`\n»}"},
		{"rs", "«pub¦pub(crate)» fn f(«mut ¦»db: Db, a: «crate::¦»A) {\n    go(&«mut ¦»db);\n}"},
		{"rs", "fn f() -> View {\n    View {\n        id,\n«¦        note: None,\n»    }\n}"},
		{"rs", "enum GateError {\n    Old,\n«¦    #[error(\"slow\")]\n    Slow,\n»}"},
		{"rs", "trait Store {\n    fn get(&self);\n«¦    fn put(&self);\n»}"},
		{"rs", "fn f() {}\n#[cfg(all(test, unix))]\nfn g() {\n    «a¦b»();\n}"},
		{"go", "func f() {\n«¦\tspan := trace.SpanFromContext(ctx)\n\ta.l.Debug().Msg(\"in\")\n»\tgo1()\n}"},
		{"py", "def f():\n«¦    try:\n        span.set_tag(1)\n    except Exception:\n        pass\n»    go()"},
		{"kt", "class SlowException(\n  val after: Long,\n«¦  val strikes: Int = 0,\n») : Exception()"},
		{"ts", "function f(pin) {\n  return { pin«: pin¦» }\n}"},
		{"rs", "fn f(e: E) {\n    alert(format!(\"It could not be saved: «{}\", e¦{e}\"»));\n}"},
		{"ts", "function f() {\n«¦  const t = await getTranslations()\n»  show({ error: «'It is too old'¦t('old')» })\n}"},
		{"rb", "def f\n  redirect_to root_path, alert: «\"You may not go\"¦I18n.t(\".no\")»\nend"},
	} {
		if d := p.difference(); !d.IsEmpty() {
			t.Errorf("%v is found in:\n%s", d, p.text)
		}
	}
}

func TestAPackageOfErrors(t *testing.T) {
	failing := func(made string) planted {
		return planted{"go", "func f() (*R, error) {\n\tif bad {\n\t\treturn nil, " + made + "\n\t}\n\treturn r, nil\n}"}
	}
	for made, differs := range map[string]bool{
		`«status.Error(codes.Internal¦apierrors.Internal(err», "it went wrong")`:                      false,
		`«status.Error(codes.InvalidArgument¦apierrors.InvalidArgument(nil», "a name must be given")`: false,
		`«status.Error(codes.Unknown¦apierrors.Internal(err», "it went wrong")`:                       true,
		`apierrors.«Expired¦Pending»(err, "it went wrong")`:                                           true,
	} {
		if d := failing(made).difference(); d.IsEmpty() == differs {
			t.Errorf("%s: %+v", made, d)
		}
	}
}

func TestWhatLintersRewrite(t *testing.T) {
	for p, differs := range map[planted]bool{
		{"go", "func f() bool {\n\tif «err == sql.ErrNoRows¦errors.Is(err, sql.ErrNoRows)» {\n\t\treturn true\n\t}\n}"}: false,
		{"go", "func f() bool {\n\tif «err != sql.ErrNoRows¦errors.Is(err, sql.ErrNoRows)» {\n\t\treturn true\n\t}\n}"}: true,
		{"go", "func f() bool {\n\tif «¦!»errors.Is(err, sql.ErrNoRows) {\n\t\treturn true\n\t}\n}"}:                    true,
		{"go", "func f() {\n\tlogf(\"«!¦-» no client\")\n\tgoOn()\n}"}:                                                  false,
		{"rs", "fn f(a: A) {\n    decode(«&¦»a.key);\n}"}:                                                               false,
		{"rs", "fn f(a: A) {\n    drop(«¦&»a.lock);\n}"}:                                                                true,
		{"rs", "fn f(a: A) {\n    decode(a.bits «&¦|» a.mask);\n}"}:                                                     true,
		{"rs", "fn f(a: A) {\n«¦    if a.name.is_some() {\n        debug!(\"named\");\n    }\n»    go(a);\n}"}:          false,
		{"rs", "fn f(a: A) {\n«¦    if a.check().is_ok() {\n        debug!(\"named\");\n    }\n»    go(a);\n}"}:         true,
		{"py", "def f():\n    try:\n        go()\n    except A:\n        «pass¦log.warning('no')»"}:                     false,
		{"py", "def f():\n    try:\n        go()\n    except A:\n        «raise¦pass»"}:                                 true,
		{"java", "@«Log¦Slf4j»\nclass A {\n  void f() {\n    go();\n  }\n}"}:                                            false,
	} {
		if d := p.difference(); d.IsEmpty() == differs {
			t.Errorf("%s: %+v", p.text, d)
		}
	}
}
