package protection

import (
	"strings"
	"sync"
)

const (
	opensRoute       = "lets in without signing in"
	opensListedRoute = "opens a route"
	anyOrigin        = "allows any origin"
	anyHost          = "allows any origin or host"
	anyProxy         = "trusts any proxy"
	withoutTLS       = "turns off TLS checks"
	withoutHostKeys  = "turns off the check of a host's SSH key"
	withoutCSRF      = "turns off CSRF protection"
	trustsHost       = "trusts another origin or host"
	widensPolicy     = "widens the content security policy"
	namesAdmin       = "names an administrator"
	loosens          = "loosens a protection"
	protects         = ""
)

// phrases are runs of tokens that frameworks give a meaning, separated by commas. Each has what it does.
var phrases = []struct{ verb, runs string }{
	{opensRoute, "AllowAnonymous, AllowAny, PermitAll, permitAll, @ Public, @ AnonymousAllowed, PublicPage, " +
		"allow_unauthenticated_access, login_not_required, permission_classes = [ ], permission_classes = ( ), " +
		"authentication_classes = [ ], authentication_classes = ( ), permission_classes ( [ ] ), " +
		"authentication_classes ( [ ] ), ignoring ( ), : publicProcedure"},
	{anyOrigin, "AllowAnyOrigin, CorsLayer :: permissive, CorsLayer :: very_permissive, Cors :: permissive, " +
		"allow_any_origin, allow_origin ( Any, cors . AllowAll, cors . Default ( ), use ( cors ( ) ), " +
		"enableCors ( ), CORS ( app ), anyHost ( ), applyPermitDefaultValues, middleware . CORS ( )"},
	{withoutTLS, "NoopHostnameVerifier, ALLOW_ALL_HOSTNAME_VERIFIER, TrustAllStrategy, TrustSelfSignedStrategy, " +
		"InsecureTrustManagerFactory, DangerousAcceptAnyServerCertificateValidator, _create_unverified_context, " +
		"withoutVerifying, VERIFY_NONE, CERT_NONE, SslVerifyMode :: NONE, " +
		"CertificateValidations . AllowAll, NoCertificateVerification, ServerCertVerified :: assertion"},
	{withoutHostKeys, "InsecureIgnoreHostKey, AutoAddPolicy"},
	{withoutCSRF, "csrf ( ) . disable, csrf . disable, csrf . exempt, csrf { disable, csrf { it . disable, " +
		"csrf ( AbstractHttpConfigurer :: disable, csrf ( CsrfConfigurer :: disable, CsrfSpec :: disable, " +
		"with : : null_session"},
	{"turns off a security header", "headers ( ) . disable, frameOptions ( ) . disable, FrameOptionsConfig :: " +
		"disable, frameOptions { it . disable, frameOptions { disable, headers ( AbstractHttpConfigurer :: disable"},
	{"reads a token without checking its signature", "ParseUnverified, UnsafeAllowNoneSignatureType, " +
		"insecure_disable_signature_validation, dangerous_insecure_decode"},
	{"turns off a check of a token's claims", "WithoutClaimsValidation"},
	{anyProxy, "KnownProxies . Clear, KnownNetworks . Clear, KnownIPNetworks . Clear"},
	{widensPolicy, ": unsafe_eval"},
	{protects, "helmet (, csurf (, protect_from_forgery, UseHsts, UseHttpsRedirection, UseAntiforgery, " +
		"UseAuthentication, UseAuthorization, UseRateLimiter, RequireRateLimiting, EnableRateLimiting, " +
		"ValidateAntiForgeryToken, AutoValidateAntiforgeryTokenAttribute, CSRFProtect (, csrf . Protect, Talisman (, " +
		"VerifyCsrfToken :: class, ValidateCsrfToken :: class, PreventRequestForgery :: class, " +
		"EncryptCookies :: class, middleware . CSRF, " +
		"middleware . CSRFWithConfig, middleware . Secure, middleware . SecureWithConfig, requiresSecure (, " +
		"httpStrictTransportSecurity, contentSecurityPolicy (, use Rack :: Attack, use Rack :: Protection, " +
		"EnableMethodSecurity, EnableGlobalMethodSecurity, NewCrossOriginProtection"},
}

type phrase struct {
	tokens []string
	verb   string
}

var phrasesByStart = sync.OnceValue(func() map[string][]phrase {
	all := map[string][]phrase{}
	for _, row := range phrases {
		for run := range strings.SplitSeq(row.runs, ",") {
			tokens := strings.Fields(run)
			all[tokens[0]] = append(all[tokens[0]], phrase{tokens, row.verb})
		}
	}
	return all
})
