import api.Policy;
import api.ProblemException;
import api.Problems;
import api.Reply;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;

/** Checks the package as its user sees it, and prints a body that Jackson wrote. */
class Usage {
    public static void main(String[] arguments) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Reply reply = Reply.of(new Problems.Conflict().withDetail("Mine.\n\"\u8a9e"), "/runs/1", "req_1", "ja");
        byte[] json = mapper.writeValueAsBytes(reply.body());
        require(mapper.readTree(json).equals(mapper.readTree(reply.json())), "both writers agree");

        Map<String, Object> body = mapper.readValue(json, new TypeReference<Map<String, Object>>() {});
        ProblemException received = ProblemException.fromMap(409, Map.of(), body);
        require(received instanceof Problems.Conflict conflict && conflict.requestId().equals("req_1"), "its type");
        require(received.toMap(null).equals(body), "a received body stays as it is");
        require(new Problems.InternalError().problem().policy() == Policy.IF_SAFE, "its policy");

        for (Throwable other : List.of(received, new IllegalStateException("secret"))) {
            Map<String, Object> crash = Reply.of(other, "/runs/1", "req_1", null).body();
            require(ProblemException.fromMap(500, Map.of(), crash) instanceof Problems.InternalError, "the registry's 500");
            require(!crash.toString().contains("secret"), "it tells nothing");
        }

        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        new ObjectOutputStream(stored).writeObject(received);
        Object restored = new ObjectInputStream(new ByteArrayInputStream(stored.toByteArray())).readObject();
        require(((Problems.Conflict) restored).problem().equals(received.problem()), "it can be serialised");

        for (Runnable mistake : List.<Runnable>of(
                () -> new Problems.Conflict().withStatus(418),
                () -> new Problems.Conflict().withMember("other", 1),
                () -> new Problems.Conflict().withMember("request_id", Double.NaN),
                () -> new Problems.Conflict().withHeader("A", "b\r\nC: d"),
                () -> ProblemException.of("other", Map.of()))) {
            require(isRefused(mistake), "a mistake is refused");
        }
        System.out.write(json);
        System.out.flush();
    }

    private static boolean isRefused(Runnable mistake) {
        try {
            mistake.run();
            return false;
        } catch (IllegalArgumentException refused) {
            return true;
        }
    }

    private static void require(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError(what);
        }
    }
}
