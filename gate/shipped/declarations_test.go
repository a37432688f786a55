package shipped

import (
	"regexp"
	"strings"
	"testing"
)

// Each case is source text in which the routes say what they are: those named
// "open" lack a filter, those named "safe" have one, and "none" is no declaration.
var sources = map[string]string{
	"express.js": `
app.get("/open1", (req, res) => res.json(req.auth));
app.post('/safe1', requireAuth, refund);
app.post('/open2', authHandler); // add auth later
app.get("/open3/auth", withAuthor, show);
app.put(
  "/safe2",
  passport.authenticate("jwt"),
  async (req, res) => {},
);
app.route("/open4").get(list);
// app.get("/none1", old);
app.use("/login", authRoutes);
app.use("/safe-admin", requireRole("admin"));
app.get("/safe-admin/users", users);
app.get("/open5", users);
router.use(authenticate);
router.delete("/safe3", remove);
other.delete("/open6", remove);
other.post("/open7", validate(authValidation.join), auth.optional, authController.join);
other
  .route("/safe4")
  .post(auth("manage"), create);
other.route("/open8")
  .get(list);
/*
app.get("/none6", old);
*/
other.post("/safe5", [
  requireAuth,
], create);
other.route("/open9")
  .get((req, res) => {
    checkAuth(req);
  });
const r = await api.post("/none2", body);
axios.post("/none3", body);
fetch("/none4");
cache.get("/none5");
`,
	"api.go": `
func routes() {
	mux.HandleFunc("/open1", s.authorize)
	mux.Handle("POST /safe1", requireAuth(http.HandlerFunc(refund)))
	mux.HandleFunc("GET /open2", func(w http.ResponseWriter, r *http.Request) {
		log(authOf(r))
	})
	r.Group(func(r chi.Router) {
		r.Use(jwtauth.Verifier(key))
		r.Get("/safe2", list)
	})
	r.Get("/open3", list)
	r.With(AdminOnly).Post("/safe3", create)
	admin := e.Group("/admin", middleware.BasicAuth(check))
	users := admin.Group("/users")
	users.GET("/safe4", list)
	login := e.Group("/auth")
	login.POST("/open4", signIn)
	resp, err := client.Post("/none1", kind, body)
	os.ReadFile("/none2")
}`,
	"api.py": `
@app.route("/safe1", methods=["POST"])
@login_required
def refund():
    return requests.post("/none1", json={})

@app.get("/open1")
def authorize(author: str):
    check_permission()

@app.get("/safe2")
async def me(
    user: User = Depends(get_current_user),
):
    pass

admin = APIRouter(dependencies=[Depends(verify_token)])

@admin.delete("/safe3")
def drop(): pass

@app.post("/safe4", dependencies=[Depends(get_current_active_superuser)])
def make(): pass

@patch("none2.module")
def helper(): pass
`,
	"Orders.java": `
@RestController
@RequestMapping("/none1")
class Orders {
    @PreAuthorize("hasRole('ADMIN')")
    @PostMapping(value = "/safe1")
    Order create() {}

    @GetMapping("/open1") Order show() {}

    @Secured("ADMIN")
    @DeleteMapping("/safe2")
    void drop() {}
}`,
	"Users.cs": `
[Authorize]
public class Users {
    [HttpGet("safe2")]
    public User Show() {}

    [AllowAnonymous]
    [HttpPost("open2")]
    public User Join() {}
}`,
	"cats.ts": `
@Controller('auth')
export class Cats {
  @Get('open3')
  list() {}
}`,
	"routes.rb": `
  get "/open1", to: "pages#home"
  authenticate :user do
    post "/safe1", to: "refunds#create"
  end
  post "/open2" do
  end
  get "/none1"`,
	"web.php": `<?php
Route::get('/safe2', [Orders::class, 'show'])->middleware('auth');
Route::get('/open3', [Orders::class, 'show']);
`,
}

func TestDeclarations(t *testing.T) {
	for name, source := range sources {
		for _, text := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
			found := declarations(name, text, nil)
			for _, d := range found {
				if strings.Contains(d.route, "none") || d.guarded != strings.Contains(d.route, "safe") {
					t.Errorf("%s: %s is declared, with guarded %v", name, d.route, d.guarded)
				}
			}
			if want := len(regexp.MustCompile(`open\d|safe\d|safe-admin/`).FindAllString(source, -1)); len(found) != want {
				t.Errorf("%s: found %d of %d: %+v", name, len(found), want, found)
			}
		}
	}
}

func FuzzDeclarations(f *testing.F) {
	for name, source := range sources {
		f.Add(name, source)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, d := range declarations(name, text, nil) {
			if d.line < 1 || d.line > strings.Count(text, "\n")+1 || d.text == "" {
				t.Errorf("%+v is not in the text", d)
			}
		}
	})
}
