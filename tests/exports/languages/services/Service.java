import com.shop.errors.Failure;
import com.shop.errors.FieldError;
import com.shop.errors.ProblemException;
import com.shop.errors.Problems;
import com.shop.errors.Reply;
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** A server and a client around the manual's example. */
class Service {
    public static void main(String[] arguments) throws Exception {
        String output = switch (arguments[0]) {
            case "read" -> Invoices.explain(get(arguments[1], HttpResponse.BodyHandlers.ofByteArray()));
            case "read-earlier" -> readEarlier(get(arguments[1], HttpResponse.BodyHandlers.ofString()));
            case "fail" -> fail();
            default -> serve(Integer.parseInt(arguments[1]));
        };
        System.out.write(output.getBytes("UTF-8"));
        System.out.flush();
    }

    private static <T> HttpResponse<T> get(String url, HttpResponse.BodyHandler<T> body) throws Exception {
        return HttpClient.newHttpClient().send(HttpRequest.newBuilder(URI.create(url)).build(), body);
    }

    @SuppressWarnings("deprecation")
    private static String readEarlier(HttpResponse<String> response) {
        try {
            ProblemException.throwIfProblem(response);
            return "found";
        } catch (Problems.NoSuchInvoice earlier) {
            return earlier.invoiceId();
        }
    }

    private static String fail() throws Exception {
        var error = Problems.AsyncBillingExportFailed.builder().month("2026-12").inLanguage("ja").build().failure().toMap();
        byte[] resource = new Reply(200, Map.of(), Map.of("error", error)).json();
        var failed = (Problems.AsyncBillingExportFailed) Failure.parse(resource).orElseThrow().exception();
        return new String(resource, "UTF-8") + "\n" + failed.month();
    }

    private static String serve(int port) throws Exception {
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        server.createContext("/", exchange -> {
            try {
                handle(exchange.getRequestURI());
            } catch (RuntimeException error) {
                Invoices.send(error, exchange);
            }
        });
        server.start();
        return "";
    }

    @SuppressWarnings("deprecation")
    private static void handle(URI uri) {
        var fields = List.of(FieldError.at(List.of("to"), "missing", null, null));
        switch (uri.getPath()) {
            case "/card" -> throw Problems.BillingCardDeclined.builder().amount(4800).last4("0005").build();
            case "/variables" -> throw Problems.MailVariableMissing.builder().names(List.of("name", "date")).build();
            case "/limit" -> throw Problems.RateLimitExceeded.builder().limit(60).build().withHeader("Retry-After", "7");
            case "/invalid" -> throw Problems.ValidationError.builder().errors(fields).build();
            case "/earlier-name" -> throw Problems.NoSuchInvoice.builder().invoiceId("inv_42").build();
            case "/relayed" -> throw ProblemException.fromMap(404, Map.of(), Map.of("code", "E1001", "invoice_id", "secret"));
            default -> Invoices.find(uri.getQuery().substring("id=".length()));
        }
    }
}
