package dev.semel.console;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.semel.config.Credentials;
import dev.semel.config.SignOnSettings;
import dev.semel.console.view.Links;
import dev.semel.core.Ids;
import dev.semel.database.jobs.Jobs;
import dev.semel.providers.support.Texts;
import dev.semel.web.Problem;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Speaks the code flow with PKCE to one provider. A sign-on's state, nonce and verifier all derive from one secret. */
final class OpenIdProvider {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int LARGEST_KEY_SET = 1 << 18;

    /** Who the provider says has signed on. */
    record Person(String name, String subject, List<String> groups) {}

    private final SignOnSettings settings;
    private final OIDCProviderMetadata metadata;
    private final IDTokenValidator validator;

    private OpenIdProvider(SignOnSettings settings, OIDCProviderMetadata metadata) throws IOException {
        this.settings = settings;
        this.metadata = metadata;
        if (!Stream.of(metadata.getAuthorizationEndpointURI(), metadata.getTokenEndpointURI(), metadata.getJWKSetURI())
                .allMatch(url -> url != null && SignOnSettings.isSafe(url))) {
            throw unusable("it does not name https addresses for signing in, for tokens and for its keys");
        }
        JWKSource<SecurityContext> keys = JWKSourceBuilder.create(
                        metadata.getJWKSetURI().toURL(),
                        new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, LARGEST_KEY_SET))
                .refreshAheadCache(false)
                .build();
        this.validator = new IDTokenValidator(
                metadata.getIssuer(),
                new ClientID(settings.clientId()),
                new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys),
                null);
    }

    static OpenIdProvider discover(SignOnSettings settings) {
        try {
            return new OpenIdProvider(
                    settings,
                    OIDCProviderMetadata.resolve(new Issuer(settings.issuer()), TIMEOUT_MILLIS, TIMEOUT_MILLIS));
        } catch (IOException | GeneralException e) {
            throw unusable("its discovery document could not be read from sign-on.issuer (" + e.getMessage() + ")");
        }
    }

    SignOnSettings settings() {
        return settings;
    }

    static String state(String secret) {
        return Ids.derive("state", secret);
    }

    URI signInAddress(String secret) {
        Scope scope = new Scope("openid");
        settings.scopes().forEach(scope::add);
        return new AuthenticationRequest.Builder(
                        ResponseType.CODE, scope, new ClientID(settings.clientId()), callback())
                .endpointURI(metadata.getAuthorizationEndpointURI())
                .state(new State(state(secret)))
                .nonce(nonce(secret))
                .codeChallenge(verifier(secret), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    /** Trades the code for an ID token, and checks that token's signature, issuer, audience, times and nonce. */
    Person redeem(String code, String secret) {
        HTTPRequest call = new TokenRequest.Builder(
                        metadata.getTokenEndpointURI(),
                        new ClientSecretBasic(
                                new ClientID(settings.clientId()),
                                new Secret(settings.clientSecret().reveal())),
                        new AuthorizationCodeGrant(new AuthorizationCode(code), callback(), verifier(secret)))
                .build()
                .toHTTPRequest();
        call.setConnectTimeout(TIMEOUT_MILLIS);
        call.setReadTimeout(TIMEOUT_MILLIS);
        call.setFollowRedirects(false);
        try {
            TokenResponse answer = OIDCTokenResponseParser.parse(call.send());
            if (!(answer instanceof OIDCTokenResponse tokens)) {
                throw new Problem(
                        403,
                        "The sign-on provider refused the code (%s). Sign in again"
                                .formatted(answer.toErrorResponse()
                                        .getErrorObject()
                                        .getCode()));
            }
            JWT idToken = tokens.getOIDCTokens().getIDToken();
            if (idToken == null) {
                throw unusable("its answer has no ID token");
            }
            return personIn(validator.validate(idToken, nonce(secret)));
        } catch (BadJOSEException e) {
            throw new Problem(403, "The sign-on provider's ID token is not valid: " + e.getMessage());
        } catch (IOException | ParseException | JOSEException e) {
            // The message could quote the answer, and with it a token.
            throw unusable("asking it for the token or its keys failed with "
                    + e.getClass().getSimpleName());
        }
    }

    private Person personIn(IDTokenClaimsSet claims) {
        String name = claims.getStringClaim(settings.nameClaim());
        if (name == null
                || !Texts.isId(name)
                || List.of(Jobs.ITSELF, Credentials.LOCAL).contains(name)) {
            throw new Problem(
                    403,
                    "The ID token has no usable %s claim. Check sign-on.name-claim and sign-on.scopes"
                            .formatted(settings.nameClaim()));
        }
        if (settings.nameClaim().equals("email")
                && String.valueOf(claims.getClaim("email_verified")).equals("false")) {
            throw new Problem(403, "The sign-on provider has not verified your email address");
        }
        Object groups = claims.getClaim(settings.groupsClaim());
        return new Person(
                name,
                claims.getSubject().getValue(),
                (groups instanceof Collection<?> several ? several.stream() : Stream.ofNullable(groups))
                        .map(String::valueOf)
                        .toList());
    }

    private URI callback() {
        return settings.consoleUrl().resolve(Links.SIGN_ON + "/callback");
    }

    private static Nonce nonce(String secret) {
        return new Nonce(Ids.derive("nonce", secret));
    }

    private static CodeVerifier verifier(String secret) {
        return new CodeVerifier(secret);
    }

    private static Problem unusable(String why) {
        return new Problem(503, "The sign-on provider cannot be used: " + why + ". An operator's token still works");
    }
}
