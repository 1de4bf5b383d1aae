import api.ProblemException;
import api.Problems;
import api.Reply;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** Prints, by name, what each way of making, throwing and reading an error gives. */
class Calls {
    public static void main(String[] arguments) throws Exception {
        Map<String, Object> found = new HashMap<>();
        ProblemException own = outOfRange();
        ProblemException received = ProblemException.fromMap(422, Map.of(), sent(own));
        found.put("named", sent(own));
        found.put("optional", sent(Problems.OutOfRange.builder().step(5).max(100).min(1).build()));
        found.put("async", Problems.AsyncTooSlow.builder().min(1).max(100).inLanguage("ja").build().failure().toMap());
        found.put("own detail", outOfRange().withDetail("Mine.").problem().message("ja"));
        found.put("registry detail", received.problem().message("ja"));
        found.put("gateway", policy(Map.of()));
        found.put("own 502", policy(Map.of("type", "https://docs.acme.example/errors/newer")));
        found.put("missing", List.of(
            thrown(() -> Problems.OutOfRange.builder().min(1).build()).toString(),
            thrown(() -> Problems.AsyncTooSlow.builder().max(1).build()).toString()));

        found.put("carried", carried(own));
        found.put("carried received", carried(received));
        found.put("cause", sent(new IllegalStateException(own)));
        ProblemException conflict = ProblemException.fromMap(409, Map.of(), Map.of("code", "E2"));
        found.put("forked", List.of(
            sent(forked(new Problems.Conflict().withDetail("Mine."))), sent(forked(conflict)),
            sent(new Problems.Conflict().withCause(conflict))));
        found.put("bodies", bodies(Reply.of(own, "/", null, null)));
        System.out.write(new Reply(200, Map.of(), found).json());
        System.out.flush();
    }

    private static ProblemException outOfRange() {
        return Problems.OutOfRange.builder().min(1).max(100).build();
    }

    private static Map<String, Object> sent(Throwable error) {
        return Reply.of(error, "/", "req_1", null).body();
    }

    private static String policy(Map<String, ?> body) {
        return ProblemException.fromMap(502, Map.of(), body).problem().policy().name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Exception thrown(Callable<?> action) {
        try {
            action.call();
        } catch (Exception error) {
            return error;
        }
        throw new AssertionError("nothing was thrown");
    }

    private static List<?> carried(ProblemException error) {
        CompletableFuture<Void> future = CompletableFuture.runAsync(() -> {
            throw error;
        });
        Exception joined = thrown(future::join);
        return List.of(
            sent(joined), sent(thrown(future::get)),
            sent(new UndeclaredThrowableException(new InvocationTargetException(joined))));
    }

    private static Exception forked(ProblemException error) {
        Runnable failing = () -> {
            throw error;
        };
        ForkJoinTask<?> task = new ForkJoinPool(1).submit(failing);
        while (!task.isDone()) {
            Thread.yield(); // Joining early could run the task on this thread, where no copy is made.
        }
        return thrown(task::join);
    }

    private static Map<String, String> bodies(Reply reply) throws IOException {
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.json());
            exchange.close();
        });
        server.start();
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getAddress().getPort())).build();
        var client = HttpClient.newHttpClient();
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }
        };
        Map<String, BodyHandler<?>> handlers = Map.of(
            "stream", BodyHandlers.ofInputStream(), "lines", BodyHandlers.ofLines(),
            "file", BodyHandlers.ofFile(Path.of("body.json")), "map", BodyHandlers.replacing(reply.body()),
            "discarded", BodyHandlers.discarding(), "endless", BodyHandlers.replacing(endless),
            "other", (BodyHandler<Integer>) info -> BodySubscribers.replacing(7));
        Map<String, String> results = new HashMap<>();
        try {
            handlers.forEach((name, handler) -> results.put(name, thrown(() -> {
                ProblemException.throwIfProblem(client.send(request, handler));
                return null;
            }).toString()));
        } finally {
            server.stop(0);
        }
        return results;
    }
}
