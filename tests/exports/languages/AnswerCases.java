package main;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Answers a list of cases on standard input. It is compiled into the exported package. */
record AnswerCases(Map<String, Object> question) {
    public static void main(String[] arguments) throws IOException {
        List<?> questions = (List<?>) Json.read(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
        Object answers = questions.stream().map(row -> new AnswerCases(Json.object(row)).answer()).toList();
        System.out.write(Json.write(answers).getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    private Object answer() {
        Map<String, List<String>> headers = new HashMap<>();
        object("headers").forEach((name, value) -> headers.put(name, List.of((String) value)));
        Problem p = ProblemException.parse(
            ((Long) question.getOrDefault("status", 0L)).intValue(), headers,
            HexFormat.of().parseHex((String) question.getOrDefault("body_hex", "")),
            text("url") == null ? null : URI.create(text("url"))).problem();
        Failure f = Failure.fromMap(object("resource")).orElse(null);
        Map<String, Object> required = new HashMap<>(p.extensions());
        required.keySet().removeIf(name -> !p.entry().requires(name));
        String locale = text("locale");
        return switch (text("job")) {
            case "parse" -> named("type slug status title detail instance extensions",
                p.type(), p.slug(), p.status(), p.title(), p.detail(), p.instance(), p.extensions());
            case "parse_async" -> f == null ? null : named("code known title detail next_action extensions",
                f.code(), f.name() != null, f.title(), f.detail(), f.nextAction(), f.extensions());
            case "policy" -> Arrays.asList(p.policy().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                p.retryAfter(Instant.ofEpochSecond((Long) question.get("now")))
                    .map(wait -> wait.getSeconds() + wait.getNano() / 1e9).orElse(null));
            case "fill" -> Messages.fill(text("message"), object("values"));
            case "negotiate" -> Languages.preferred(
                text("accept"), ((List<?>) question.get("locales")).stream().map(String.class::cast).toList());
            case "recognise" -> named("type slug code request_id candidates values message",
                p.type(), p.slug(), p.code(), p.requestId(), p.candidates(), required, p.message(locale));
            case "recognise_async" -> named("name code candidates detail message advice",
                f.name(), f.code(), f.candidates(), f.detail(), f.message(locale), f.advice(locale));
            case "field_pointer" -> FieldError.at((List<?>) question.get("path"), null, null, null).pointer();
            case "read_fields" -> p.fieldErrors().stream().map(field -> named("path code detail constraints",
                field.path(), field.code(), field.detail(), field.constraints())).toList();
            case "build" -> unlessRefused(
                () -> ProblemException.of(text("slug"), object("values")).withDetail(text("detail")).toMap(locale));
            case "build_async" -> unlessRefused(() -> {
                Failure built = Failure.of(text("error"), locale, object("values"));
                return (text("detail") == null ? built : built.withDetail(text("detail"))).toMap();
            });
            default -> throw new AssertionError("no such job: " + text("job"));
        };
    }

    private String text(String name) {
        return (String) question.get(name);
    }

    private Map<String, Object> object(String name) {
        return Json.object(question.get(name));
    }

    private static Object unlessRefused(Supplier<Object> build) {
        try {
            return build.get();
        } catch (IllegalArgumentException refused) {
            return null;
        }
    }

    private static Map<String, Object> named(String names, Object... values) {
        Map<String, Object> answer = new HashMap<>();
        for (String name : names.split(" ")) {
            answer.put(name, values[answer.size()]);
        }
        return answer;
    }
}
