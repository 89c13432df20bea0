package dev.lorekeep.note;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Recognises credentials by their shape. Technical notes are full of examples, so a match counts only when its value
 * is no placeholder; where no vendor's prefix vouches for it, the value must also look random.
 */
public final class Secrets {
    /** Where a secret stands. It never carries the value. */
    public record Finding(String shape, int line) {
        public String describe() {
            return "line " + line + " looks like " + shape;
        }
    }

    /** The characters of one secret, all of them: a shape needs to see only its start. */
    record Span(int start, int end) {}

    /** The pattern is tried only where one of its lower-case openings stands. Its first group is the value. */
    private record Shape(String name, List<String> openings, Pattern pattern, Predicate<String> isReal) {
        static Shape of(String name, String openings, String pattern, Predicate<String> isReal) {
            return new Shape(name, List.of(openings.split(",", -1)), Pattern.compile(pattern), isReal);
        }
    }

    private static final String PRIVATE_KEY = "a private key";
    private static final String WEB_TOKEN = "a signed web token";
    private static final Pattern REST_OF_VALUE = Pattern.compile("[!-~&&[^\"'`<>@,;)\\]}|\\\\]]*+");
    private static final Pattern REST_OF_KEY = Pattern.compile(
            "(?:[^-]|-(?!----)){0,16000}+-----END [A-Z0-9 ]{0,40}-----"
                    + "|[A-Za-z0-9+/=]*+(?:(?:[\\s>\"',]|\\\\[nr]|\\+\\s){1,60}+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/]++=++)){0,400}+");

    private static final List<Shape> SHAPES = List.of(
            Shape.of(
                    PRIVATE_KEY,
                    "-----begin",
                    "-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
                            + "(?:[\\s>\"',+]|\\\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\\n\\\\]{0,100}){0,60}+"
                            + "([A-Za-z0-9+/=]{16,80}+(?:\\.{3}|…)?)",
                    SecretValues::isNoPlaceholder),
            token("a GitHub token", "gh,github_pat_", "gh[pousr]_[A-Za-z0-9]{36}|github_pat_\\w{40}"),
            token("a GitLab or Grafana token", "gl", "gl(?:pat|rt|dt)-[\\w-]{20}|glsa_[A-Za-z0-9]{32}"),
            token("an AWS access key", "akia,asia", "(?:AKIA|ASIA)[A-Z0-9]{16}\\b"),
            token("a Google credential", "aiza,gocspx-,ya29.", "AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{50}"),
            token("a Slack token", "xox,xapp-", "(?:xox[abeprs]|xapp-\\d)-[A-Z0-9]{8,14}-[A-Za-z0-9-]{10}"),
            token(
                    "a webhook",
                    "hooks.slack,discord",
                    "hooks\\.slack\\.com/services/T\\w{8,12}/B\\w{8,12}/\\w{24}|discord(?:app)?\\.com/api/webhooks/\\d{17,20}/[\\w-]{60}"),
            token("a Stripe key", "sk_live_,rk_live_,whsec_", "[sr]k_live_[A-Za-z0-9]{20}|whsec_[A-Za-z0-9]{32}"),
            token(
                    "an API key",
                    "sk-,gsk_,xai-",
                    "sk-(?:ant-[a-z]{3,5}\\d\\d|proj|svcacct|admin|or-v1)-[\\w-]{32}|(?:sk-|gsk_|xai-)[A-Za-z0-9]{32}"),
            token(
                    "a registry token",
                    "npm_,pypi-,hf_,dckr_pat_",
                    "npm_[A-Za-z0-9]{36}|pypi-AgE[\\w-]{50}|hf_[A-Za-z0-9]{34}|dckr_pat_[\\w-]{27}"),
            token(
                    "a service token",
                    "sg.,dop_v1_,shp,hvs.,age-secret,lin_api_,ntn_,atatt3,dapi",
                    "SG\\.[\\w-]{22}\\.[\\w-]{43}|dop_v1_[a-f0-9]{64}|(?:shpat_|shpss_|dapi)[a-f0-9]{32}|hvs\\.[\\w-]{24}"
                            + "|AGE-SECRET-KEY-1[A-Z0-9]{58}|(?:lin_api|ntn)_[A-Za-z0-9]{40}|ATATT3[\\w-]{60}"),
            Shape.of("a bot token", ":aa", "(?<=\\d{8}):(AA[\\w-]{33})", SecretValues::isNoPlaceholder),
            Shape.of(
                    WEB_TOKEN,
                    "eyj",
                    "(?<![\\w-])eyJ[\\w-]{10,2000}+\\.(eyJ[\\w-]{10,8000}+)\\.[\\w-]{32}",
                    SecretValues::hasRealClaims),
            Shape.of(
                    "a password in a URL",
                    "://",
                    "://[^\\s:/@]{0,64}+:([^\\s/@]{8,200}+)@(?!localhost|127\\.0\\.0\\.1|[\\w.-]{0,60}example)",
                    SecretValues::looksRandom),
            Shape.of(
                    "a password in a command",
                    "curl ,mysql",
                    "(?:curl [^\\n]{0,200}?(?:-u|--user) [\"']?[\\w.@-]{1,64}+:|mysql\\w{0,8} [^\\n]{0,200}?-p[\"']?)([^\\s\"']{12,200}+)",
                    SecretValues::looksRandom),
            named(
                    "a password",
                    "pass,pwd",
                    12,
                    "(?:pass(?:wor[dt]|wd|phrase)|(?<![a-z])(?:pass|pwd)(?= ?[:=]|[\"']))(?: (?:for|of|to) [\\w -]{1,40}?)?"),
            named(
                    "a key or token",
                    "secret,token,key,bearer,authorization,\"auth\",sig=",
                    20,
                    "secret|(?<!page|next|page_|next_|cursor|csrf_|csrf)token|bearer|authorization: basic|\"auth\"|(?<=[?&])sig"
                            + "|(?<=(?:api|access|secret|account|private|encryption|signing|client)[_ -]?)key(?:[_-](?:data|base))?"));

    private static final Openings OPENINGS = new Openings(SHAPES.stream().flatMap(shape -> shape.openings().stream()));

    private Secrets() {}

    public static Optional<Finding> find(String text) {
        String lowerCase = lowerCaseAscii(text);
        Set<String> present = OPENINGS.in(lowerCase);
        for (Shape shape : SHAPES) {
            for (String opening : shape.openings()) {
                Matcher match = present.contains(opening) ? nextMatch(shape, opening, text, lowerCase, 0) : null;
                if (match != null) {
                    return Optional.of(new Finding(shape.name(), (int)
                            text.substring(0, match.start() + 1).lines().count()));
                }
            }
        }
        return Optional.empty();
    }

    public static void refuse(String name, @Nullable String value) {
        Optional<Finding> finding = value == null ? Optional.empty() : find(value);
        if (finding.isPresent()) {
            throw ErrorCode.SECRET.because("in " + name + ", " + finding.get().describe()
                    + "; write where the secret is kept instead, or a placeholder such as <token>");
        }
    }

    /** Every secret in the text, in no order. Two shapes may claim the same characters. */
    static List<Span> locate(String text) {
        String lowerCase = lowerCaseAscii(text);
        List<Span> spans = new ArrayList<>();
        for (Shape shape : SHAPES) {
            for (String opening : shape.openings()) {
                Matcher match = nextMatch(shape, opening, text, lowerCase, 0);
                while (match != null) {
                    spans.add(span(shape, match, text));
                    match = nextMatch(
                            shape, opening, text, lowerCase, spans.getLast().end());
                }
            }
        }
        return spans;
    }

    private static Span span(Shape shape, Matcher match, String text) {
        boolean isKey = shape.name().equals(PRIVATE_KEY);
        boolean isWholeMatch = isKey || shape.name().equals(WEB_TOKEN);
        int seen = isWholeMatch ? match.end() : match.end(1);
        Matcher rest = (isKey ? REST_OF_KEY : REST_OF_VALUE).matcher(text).region(seen, text.length());
        int end = rest.lookingAt() ? rest.end() : seen;
        while (end > seen && ".:?!*".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return new Span(isWholeMatch ? match.start() : match.start(1), end);
    }

    private static @Nullable Matcher nextMatch(Shape shape, String opening, String text, String lowerCase, int from) {
        for (int at = lowerCase.indexOf(opening, from); at >= 0; at = lowerCase.indexOf(opening, at + 1)) {
            Matcher match =
                    shape.pattern().matcher(text).useTransparentBounds(true).region(at, text.length());
            if (match.lookingAt() && shape.isReal().test(match.group(1))) {
                return match;
            }
        }
        return null;
    }

    /** Unlike {@link String#toLowerCase}, this keeps every offset. */
    private static String lowerCaseAscii(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] >= 'A' && characters[i] <= 'Z') {
                characters[i] = Character.toLowerCase(characters[i]);
            }
        }
        return new String(characters);
    }

    private static Shape token(String name, String openings, String start) {
        return Shape.of(
                name, openings, "(?<![A-Za-z0-9])((?:" + start + ")[\\w-]{0,200}+)", SecretValues::isNoPlaceholder);
    }

    /** A value that follows its name, as in a config file, a command, a table or a sentence. */
    private static Shape named(String name, String openings, int shortest, String label) {
        String value = "([\\w+/!@#$%^&~-][\\w+/=!@#$%^&*~-]{" + (shortest - 1) + ",400}+)(?!\\(|\\.\\S|…)";
        return Shape.of(
                name,
                openings,
                "(?i)(?:" + label + ")(?:[\\s\"'`*:=>|]| is ){1,16}?" + value,
                SecretValues::looksRandom);
    }
}
