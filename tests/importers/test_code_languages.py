"""Each way to declare an error, in each language, as the record that it becomes."""

import pytest

from faultbook.importers.records import Options
from faultbook.importers.sources.recognise import read_sources
from support.importers import run_import


@pytest.fixture
def read(tmp_path):
    def records(suffix, text):
        path = tmp_path / f"a.{suffix}"
        path.write_text("package a\n" * (suffix == "go") + text, encoding="utf-8")
        (source,) = read_sources([(str(path), Options(("en", "ja")))])
        assert [finding.message for finding in source.findings if finding.severity != "note"] == []
        return {record.name: record.data for record in source.records}

    return records


# Each declares only `NoSeat`, with the code E1, the status 409 and the message "No seat".
SHAPES = {
    "py enum": """
class Code(Enum):
    NoSeat = ("No seat", "E1", 409)
    def __init__(self, message, code, status): ...
""",
    "py dict": 'PREFIX = "E"\nERRORS = {"NoSeat": dict(code=PREFIX + "1", status=409, message="No seat")}',
    "py dataclass": """
@dataclass
class Info:
    code: str
    status: int
    message: str
NoSeat = Info("E1", 409, message=gettext_lazy("No seat"))
""",
    "py mixins": """
class Base(Exception):
    status = 500
class Quiet(Base): pass
class Clash(Base):
    status = 409
class NoSeat(Quiet, Clash):
    code = "E1"
    explanation = "No seat"
""",
    "java lombok": """
@AllArgsConstructor enum Code {
  NoSeat("E1", CONFLICT, "No seat");
  private static final String NOTE = "Not an error";
  private final String code; private final HttpStatus status; private final String message;
}""",
    "java builder": """
interface Errors { Error NoSeat = Error.builder().code("E1").status(409).message("No seat").build(); }""",
    "java getter": 'enum Code { NoSeat("E1", 409) { @Override String getMessage() { return "No seat"; } } }',
    "py default": """
class NoSeat(ApiError):
    def __init__(self, message=None):
        if not message:
            message = "No seat"
        super().__init__(code="E1", status=409, message=message)
""",
    "cs condition": """
class Errors {
  static Error NoSeat(int? n) => n is null ? Error.Conflict("E1", "No seat") : Error.Conflict("E1", $"{n}");
}""",
    "ts codes beside their table": """
enum ErrorCode { NoSeat = "E1" }
const ERRORS = { NoSeat: () => new E({code: ErrorCode.NoSeat, status: 409, message: "No seat"}).withClose() }
const ERROR_MAP = { FRAMEWORK_CONFLICT: ErrorCode.NoSeat }
""",
    "go reminder": 'var NoSeat = &E{Code: "E1", Status: 409, Message: "No seat"} // FIXME document this\n',
    "java constants": 'interface Codes { Code NoSeat = new Code(409, "E1", "No seat"); }',
    "java annotation": """
@ResponseStatus(HttpStatus.CONFLICT) class NoSeat extends RuntimeException {
  NoSeat() { super("No seat"); }
  String getCode() { return "E1"; }
}""",
    "kt enum": """
enum class Code(val code: String, val status: Int = 409, val message: String) {
    NoSeat("E1", message = "No seat"),
}""",
    "kt sealed": """
sealed class Failure(val status: Int, val code: String, message: String) : Exception(message) {
    object NoSeat : Failure(409, "E1", "No seat")
}""",
    "go function": """
var NoSeat = newError("E1", 409, "No seat")
var all = []error{NoSeat}
func newError(code string, status int, text string) *E { return &E{Code: code, Status: status, Msg: text} }
""",
    "go map": 'const NoSeat = "E1"\nvar table = map[string]Info{NoSeat: {409, "No seat"}}\n',
    "ts maps": """
export enum Code { NoSeat = "E1" }
const messages = { [Code.NoSeat]: "No seat" } as const;
const statuses = { [Code.NoSeat]: 409 };
""",
    "ts framework": """
class NoSeat extends ConflictException { code = "E1"; constructor() { super("No seat") } }
""",
    "js class": """
class ApiError extends Error {
  constructor(status, code, text) { super(text); this.status = status; this.code = code; }
}
class NoSeat extends ApiError { constructor(text) { super(409, "E1", text || "No seat"); } }
""",
    "js export": 'export default Object.freeze({ NoSeat: { code: "E1", status: 409, message: "No seat" } });',
    "cs factory": 'static class SeatErrors { static Error NoSeat() => Error.Conflict("E1", "No seat"); }',
    "cs initializer": """
namespace Shop;
class Errors { static readonly Problem NoSeat = new() { Code = "E1", Status = 409, Title = "No seat" }; }
""",
    "cs class": """
class Base(int status, string code, string message) : Exception(message);
class NoSeat : Base { public NoSeat() : base(409, code: "E1", "No seat") { } }
""",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_record(read, shape):
    expected = {"code": "E1", "status": 409, "title": {"en": "No seat"}, "tags": []}
    assert read(shape.split()[0], SHAPES[shape]) == {"NoSeat": expected}


HOLDERS = {
    "py": "class A(Error):\n    message = @@\n",
    "java": "enum Errors { A(@@); Errors(String message) {} }",
    "kt": "enum class Errors(val message: String) {\n A(@@)\n}",
    "go": "var A = Error{Message: @@}\n",
    "ts": "const errors = { A: { message: @@ } }",
    "cs": "enum Errors { [Description(@@)] A }",
}


@pytest.mark.parametrize(
    ("suffix", "expression", "message"),
    [
        ("py", r"""_('It\'s ' "\N{BULLET} \x41" r' \d')""", r"It's • A \d"),
        ("py", '"""One\n        line"""', "One line"),
        ("py", '"No {} left".format(kind)', "No {} left"),
        ("py", 'f"No {self.kind!r} in {len(rows):>3}"', "No {kind} in {rows}"),
        ("java", r'"\uD83D\uDE00 " + 3 + " \"a\""', '😀 3 "a"'),
        ("java", '"""\n   座席が\n   ありません"""', "座席がありません"),
        ("kt", r'"\$5 for $who in ${show.name}"', "$5 for {who} in {show_name}"),
        ("kt", '"""\n  a \\d\n  b""".trimIndent()', r"a \d b"),
        ("go", r"fmt.Sprintf(`a \n %d`, n)", r"a \n %d"),
        ("ts", r"(seat) => `No \u{41} ${seat}`", "No A {seat}"),
        ("ts", '"No seat " + seat + " here"', "No seat {seat} here"),
        ("cs", r'@"a ""b"" \d"', r'a "b" \d'),
        ("cs", '$"{nameof(Seat)} {price:C} is high"', "Seat {price} is high"),
    ],
)
def test_a_message_is_read_as_its_language_reads_it(read, suffix, expression, message):
    assert list(read(suffix, HOLDERS[suffix].replace("@@", expression))["A"]["title"].values()) == [message]


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("HttpStatus.NOT_FOUND.value()", 404),
        ("http.StatusRequestEntityTooLarge", 413),
        ("http_client.CONFLICT", 409),
        ("status.HTTP_422_UNPROCESSABLE_ENTITY", 422),
        ("StatusCodes.Status404NotFound", 404),
        ("HttpStatusCode.TooManyRequests", 429),
        ("HttpServletResponse.SC_BAD_GATEWAY", 502),
        ("HttpStatus.UNPROCESSABLE_ENTITY", 422),
    ],
)
def test_the_usual_names_of_statuses_are_known(read, name, status):
    assert read("ts", f'const all = {{ A: ["No seat", {name}] }}')["A"]["status"] == status


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", '@deprecated("x")\nclass A(Error):\n    """No seat\n    is left.\n\n    Args:\n      a: b"""'),
        ("java", "enum Errors {\n// seats\n/** No seat\n * is left.\n * @deprecated use B */\nA }"),
        ("kt", 'enum class Errors {\n    @Deprecated("x")\n    A, // No seat is left.\n}'),
        ("go", "// No seat\n// is left.\n//\n// Deprecated: use B.\nconst A Errno = 1\n"),
        ("cs", "enum Errors {\n/// <summary>\n/// No seat is left.\n/// </summary>\n[Obsolete]\nA }"),
    ],
)
def test_a_doc_comment_is_the_description_and_a_mark_deprecates(read, suffix, text):
    record = read(suffix, text)["A"]
    assert (record["description"], record["deprecated"]) == ({"en": "No seat is left."}, True)


@pytest.mark.parametrize(
    ("suffix", "text", "codes"),
    [
        ("go", "const (\nErrA = iota + 1001\nErrB\n)\n", {"ErrA": "1001", "ErrB": "1002"}),
        ("cs", "enum Errors { A = 0x10, B, C = 1_000 }", {"A": "16", "B": "17", "C": "1000"}),
        ("ts", "enum Errors { A = 399, B }", {"A": "399", "B": "400"}),
        (
            "js",
            'module.exports = { pay: { no: "No card", old: "Old card" } }',
            {"pay.no": "pay.no", "pay.old": "pay.old"},
        ),
        (
            "ts",
            'const user = { gone: "No user" }, cart = { gone: "No cart" }',
            {"user.gone": "user.gone", "cart.gone": "cart.gone"},
        ),
        ("py", "class A(B): pass\nclass B(A): pass\nclass C(Error):\n    x = Y\nY = Z\nZ = Y", {"C": "C"}),
    ],
)
def test_codes_are_counted_and_names_are_qualified(read, suffix, text, codes):
    assert {name: record["code"] for name, record in read(suffix, text).items()} == codes


def test_a_class_that_only_raises_an_enum_s_member_is_no_second_error(read):
    text = """
enum Code { NO_SEAT(409, "No seat") }
class NoSeatException extends BusinessException { NoSeatException() { super(Code.NO_SEAT); } }
"""
    assert list(read("java", text)) == ["NO_SEAT"]


def test_constants_that_share_a_code_stay_apart(read):
    text = """
var ErrKeys = &E{Code: "InvalidArgument", Status: 400, Message: "Bad max keys"}
var ErrToken = &E{Code: "InvalidArgument", Status: 400, Message: "Bad token"}
var ErrGone = &E{Code: "NoSuchKey", Status: 404, Message: "No such key"}
"""
    assert list(read("go", text)) == ["ErrKeys", "ErrToken", "NoSuchKey"]


def test_a_class_s_name_makes_its_title_and_an_unread_factory_is_reported(project):
    python = '''
class SeatTaken(ApiError):
    """Raised when a seat is taken."""
    def __init__(self, seat):
        super().__init__(status_code=409, detail=f"Seat {seat} is taken")
'''
    c_sharp = """
class UserErrors {
  static Error Gone = Error.NotFound("User.Gone", "No user.");
  static Error Late(int n) { Log(n); return Error.Conflict("User.Late", "Too late."); }
}"""
    imported = run_import(project, {"errors.py": python, "UserErrors.cs": c_sharp})
    assert imported.entries["SeatTaken"]["title"] == {"en": "Seat taken"}
    assert [line for line, _ in imported.found("computed")] == [4]


def test_success_headings_and_what_callers_choose_are_not_published(project):
    go = """package errno
var (
    // Common errors
    OK = &Errno{Code: 0, Message: "OK"}
    ErrBind = &Errno{Code: 10002, Message: "The body is malformed"}

    // user errors
    ErrLocked = &Errno{Code: 20101, Message: "The user is locked"}
    ErrGone = &Errno{Code: 20102, Message: "사용자가 없습니다"}
)
"""
    python = """
class Upstream(AppError):
    def __init__(self, kind, retryable=False):
        super().__init__(code=f"{kind}_TIMEOUT", status=504, message="It timed out")
"""
    imported = run_import(project, {"errors.go": go, "errors.py": python}, "--status", "400")
    entries = imported.entries
    assert sorted(entries) == ["ErrBind", "ErrGone", "ErrLocked", "Upstream"]
    assert "description" not in entries["ErrLocked"]
    assert entries["ErrGone"]["title"]["ko"] == "사용자가 없습니다"
    assert (entries["Upstream"]["code"], entries["Upstream"].get("retry")) == ("Upstream", None)
    assert len(imported.found("computed")) == 1


def test_a_body_on_one_line_is_no_syntax_error(read):
    assert list(read("go", 'const ( ErrA = "No seat"; ErrB = "No show" )\n')) == ["ErrA", "ErrB"]


@pytest.mark.parametrize(("message", "locale"), [("权限不足", "zh"), ("権限不足", "ja"), ("권한 없음", "ko")])
def test_a_message_is_filed_by_its_script(read, message, locale):
    assert read("go", f'var A = Error{{Status: 403, Message: "{message}"}}\n')["A"]["title"] == {
        locale: message
    }
