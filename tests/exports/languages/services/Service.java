import com.shop.errors.ProblemException;
import com.shop.errors.Problems;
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
        if (arguments[0].equals("read")) {
            var request = HttpRequest.newBuilder(URI.create(arguments[1])).build();
            var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray());
            System.out.write(Invoices.explain(response).getBytes("UTF-8"));
            System.out.flush();
            return;
        }
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])), 0);
        server.createContext("/", exchange -> {
            try {
                handle(exchange.getRequestURI());
            } catch (ProblemException error) {
                Invoices.send(error, exchange);
            }
        });
        server.start();
    }

    @SuppressWarnings("deprecation")
    private static void handle(URI uri) {
        var fields = List.of(Map.of("code", "missing", "detail", "This field is required.", "pointer", "#/to"));
        switch (uri.getPath()) {
            case "/card" -> throw new Problems.BillingCardDeclined(4800, "0005");
            case "/variables" -> throw new Problems.MailVariableMissing(List.of("name", "date"));
            case "/limit" -> throw new Problems.RateLimitExceeded(60).withHeader("Retry-After", "7");
            case "/invalid" -> throw new Problems.ValidationError(fields);
            case "/earlier-name" -> throw new Problems.NoSuchInvoice("inv_42");
            case "/relayed" -> throw ProblemException.fromMap(404, Map.of(), Map.of("code", "E1001", "invoice_id", "secret"));
            default -> Invoices.find(uri.getQuery().substring("id=".length()));
        }
    }
}
