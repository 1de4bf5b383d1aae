"""The value of an expression, as far as it can be known without running anything."""

import operator
import re
import typing
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from faultbook.importers.sources.code.definitions import Definition, Definitions
from faultbook.importers.sources.code.statuses import status_named
from faultbook.importers.sources.code.syntax import SyntaxNode
from faultbook.importers.sources.code.texts import string_text

UNNAMED = "value "  # starts the key of a value that has only a position, as in `value 2 of 3`
INTERPOLATION = "\x02{}\x03"  # marks a value's name in a message, until the file's style is known

# Functions that stand for their first argument, and methods that stand for their object.
_WRAPPING_FUNCTION = re.compile(
    r"(?:.*\.)?(?:_|_l|N_|u?gettext(?:_lazy|_noop)?|lazy_gettext|dedent|freeze|valueOf|Errorf|Sprintf)"
    r"|errors\.New|[sS]tring\.[fF]ormat|MessageFormat\.format|URI\.create|int|str|HTTPStatus|Symbol"
)
_WRAPPING_METHOD = re.compile(r".*\.(?:format|formatted|strip|trim|trimIndent|value|getStatusCode)")
_FOR_THE_LANGUAGE = re.compile("__|serialVersionUID|[tT]oString")  # members that say nothing of an error
_GETTER = re.compile("^get_?")
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "|": operator.or_}
# The names in an expression, without those of functions. That of a getter counts, without its `get`.
_NAMES_OF_VALUE = re.compile(r"""(["']).*?\1|\b(?:self|this)\b|\bget([A-Z]\w*)|\b([A-Za-z_]\w*+)(?!\()""")


@dataclass(eq=False, slots=True)
class Literal:
    text: str
    form: typing.Literal["text", "number", "status", "boolean"] = "text"
    is_default: bool = False  # the default of a parameter, so a caller may give another value

    @property
    def is_sentence(self) -> bool:
        return " " in self.text.strip() or not self.text.isascii()


@dataclass(eq=False, slots=True)
class Computed:
    """A value that only running the code would tell."""

    node: SyntaxNode


@dataclass(eq=False, slots=True)
class Fields:
    """An object, a struct, a list or an instance of a class, or the arguments of a call."""

    node: SyntaxNode
    values: dict[str, "Value"] = field(default_factory=dict)
    places: dict[str, SyntaxNode] = field(default_factory=dict)  # where each value is written, with its key
    maker: str = ""  # the class or function that was called


# None is null, or a value that the caller gives each time that the error is raised.
Value = Literal | Computed | Fields | None


class Scope(typing.NamedTuple):
    owner: Definition | None  # the class that the expression is in
    variables: dict[str, Value]


class Evaluator:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.users: dict[Definition, set[Definition]] = defaultdict(set)  # whose values refer to each
        # Each condition whose first alternative was taken, with the definition that it is part of.
        self.conditions: list[tuple[Definition, SyntaxNode]] = []
        self._values: dict[Definition, Value] = {}
        self._unfinished: list[Definition] = []  # what is being evaluated or called, outermost first

    def value_of(self, definition: Definition) -> Value:
        """Return a definition's value. That of a class is an instance that was made without arguments."""
        if definition not in self._values:
            self._values[definition] = Computed(definition.node)  # in case it refers to itself
            self._unfinished.append(definition)
            self._values[definition] = self._define(definition)
            self._unfinished.pop()
        return self._values[definition]

    def _define(self, definition: Definition) -> Value:
        node, owner, first = definition.node, definition.owner, definition.counts_from or definition
        scope = Scope(owner, {})
        if definition.is_class:
            return self._construct(self.definitions.lineage(definition), Fields(node))
        if node.role == "constant":
            scope.variables["iota"] = Literal(str(definition.position), "number")
            return self.evaluate(first.node.part("value"), scope)
        if node.role not in ("member", "variable"):
            return self.evaluate(node, scope)
        if owner and (arguments := self.arguments(node, scope)).values:
            instance = self._construct([owner], arguments)
            for member in node.members():  # A member of an enum may override a getter, or a property.
                if isinstance(value := self.evaluate(member.part("value") or member, scope), Literal):
                    instance.values[_GETTER.sub("", member.name)] = value
            return instance
        if first is not definition:
            start, steps = self.value_of(first), definition.position - first.position
            if isinstance(start, Literal) and start.form == "number":
                return Literal(str(int(start.text) + steps), "number")
        value = self.evaluate(node.part("value"), scope)
        if owner and owner.is_enum and owner.constructors and isinstance(value, Fields) and not value.maker:
            return self._construct([owner], value)  # Python passes a member's tuple to the constructor
        return value

    def evaluate(self, node: SyntaxNode | None, scope: Scope) -> Value:
        if node is None or node.role == "null":
            return None
        match "" if node.raw.has_error else node.role:
            case "string" | "strings":
                strings = node.parts("*") if node.role == "strings" else [node]
                pieces = (string_text(part, lambda hole: self._fill(hole, node, scope)) for part in strings)
                return Literal("".join(pieces))
            case "boolean":
                return Literal(node.text.lower(), "boolean")
            case "wrapper" if not node.text.startswith("-"):
                return self.evaluate(node.part("value"), scope)
            case "number" | "wrapper":
                with suppress(ValueError):
                    digits = node.text.rstrip("lLuUn")
                    return Literal(str(int(digits, 0 if "x" in digits else 10)), "number")
            case "reference" | "pair" if "(" not in node.text:
                return self._look_up(node.dotted_name, node, scope)
            case "operation":
                return self._operate(node, scope)
            case "choice":
                return self._choose(node, scope)
            case "call":
                return self._call(node, scope)
            case "function":
                return self._apply(node, Fields(node), scope.owner)
        return Computed(node)

    def _look_up(self, name: str, node: SyntaxNode, scope: Scope) -> Value:
        name = name.removesuffix(".value")
        first, _, rest = name.removeprefix("self.").removeprefix("this.").partition(".")
        if first in scope.variables or name.startswith(("self.", "this.")):
            return None if rest else scope.variables.get(first)
        if name in ("true", "false", "null"):  # which Kotlin's grammar takes for names
            return None if name == "null" else Literal(name, "boolean")
        if name.lower() == "string.empty":
            return Literal("")
        holder, _, key = name.rpartition(".")
        status = status_value(name)
        if status and re.search("(?i)http|status", holder):
            return status
        if (definition := self.definitions.find(name, node.file, scope.owner)) and not definition.is_class:
            if status and definition.owner is scope.owner and definition.node.parts("arguments"):
                return status  # an imported name, as in `NOT_FOUND(NOT_FOUND, "…")`
            value = self.value_of(definition)
            self.users[definition].update(self._unfinished)
            return value or (Literal(key) if definition.owner and definition.owner.is_enum else None)
        if holder and isinstance(fields := self._look_up(holder, node, scope), Fields):
            return fields.values.get(key, Computed(node))
        return status or Computed(node)

    def _fill(self, hole: SyntaxNode | str, message: SyntaxNode, scope: Scope) -> str:
        """Return the text for an expression inside a message: a constant's value, or else a placeholder."""
        value = self._look_up(hole, message, scope) if isinstance(hole, str) else self.evaluate(hole, scope)
        if isinstance(value, Literal) and value.form != "status" and not value.is_default:
            return value.text
        found = _NAMES_OF_VALUE.findall(hole if isinstance(hole, str) else hole.text)
        names = [getter or name for _, getter, name in found if getter or name]
        name = "_".join(names).lower() if len(names) > 1 else "".join(names)  # `order.id` is `order_id`
        return INTERPOLATION.format(name.strip("_") or "value")

    def _choose(self, node: SyntaxNode, scope: Scope) -> Value:
        """Return the first alternative of a condition that can be read, and record that there were others."""
        values = [self.evaluate(alternative, scope) for alternative in node.parts("alternatives")]
        known = [value for value in values if isinstance(value, Literal | Fields)]
        if len(known) > 1:
            self.conditions += ((definition, node) for definition in self._unfinished)
        return known[0] if known else Computed(node)

    def _operate(self, node: SyntaxNode, scope: Scope) -> Value:
        sides, sign = node.parts("left") + node.parts("right"), node.part("operator")
        if len(sides) != 2 or not sign:
            return Computed(node)
        left, right = values = [self.evaluate(side, scope) for side in sides]
        literals = [value for value in values if isinstance(value, Literal)]
        texts = [literal for literal in literals if literal.form == "text"]
        if sign.text in ("or", "||", "??", "?:"):
            return left or right
        if sign.text == "%" and (left is None or left in texts):
            return left
        if sign.text == "+" and texts and (len(literals) == 2 or re.search(r"[^!-~]", texts[0].text)):
            pieces = (
                value.text if isinstance(value, Literal) else self._fill(side, node, scope)
                for side, value in zip(sides, values, strict=True)
            )
            return Literal("".join(pieces))
        if sign.text in _ARITHMETIC and [literal.form for literal in literals] == ["number", "number"]:
            return Literal(str(_ARITHMETIC[sign.text](*(int(number.text) for number in literals))), "number")
        return Computed(node)

    def _call(self, node: SyntaxNode, scope: Scope) -> Value:
        name = node.name
        if name in ("auto", "enum.auto", "require"):
            return None
        if name == "nameof" and (argument := node.part("arguments")):
            return Literal(argument.text.rpartition(".")[2])
        arguments = self.arguments(node, scope)
        arguments.maker = name
        if _WRAPPING_FUNCTION.fullmatch(name):
            return next(iter(arguments.values.values()), None)
        callee = node.parts("name")
        receiver = callee[0] if len(callee) > 1 else callee[0].part("0") if "." in name else None
        if _WRAPPING_METHOD.fullmatch(name):
            return self.evaluate(receiver, scope)
        if name.lower().endswith(".builder") and not arguments.values:
            return Fields(node, maker=name.rpartition(".")[0])
        if (
            receiver
            and receiver.role == "call"
            and isinstance(made := self.evaluate(receiver, scope), Fields)
        ):
            return _after_method(made, callee[-1].text.rpartition(".")[2].strip(), arguments)
        definition = self.definitions.find(name, node.file, scope.owner)
        if definition and definition not in self._unfinished:
            self.users[definition].update(self._unfinished)
            self._unfinished.append(definition)
            value = self._call_defined(definition, arguments)
            self._unfinished.pop()
            return value
        if name and not arguments.values:
            return Computed(node)
        if status := status_value(name):  # as in `Error.NotFound("…")`
            arguments.values[f"{UNNAMED}of the function"] = status
        elif name and isinstance(only := arguments.values.get(f"{UNNAMED}1 of 1"), Fields):
            return only  # as in `defineErrors({…})`
        return arguments

    def _call_defined(self, definition: Definition, arguments: Fields) -> Value:
        """Call a class or a function that the files define. At the least, it names the arguments."""
        if definition.is_class:
            return self._construct(self.definitions.lineage(definition), arguments)
        function = definition.node if definition.node.role == "function" else definition.node.part("value")
        if function is None or function.role != "function":
            return arguments
        result = self._apply(function, arguments, definition.owner)
        if isinstance(result, Computed) and arguments.values:
            bound = self._bind(function.parts("parameters"), arguments, definition.owner)
            # The fields of a struct among the arguments keep their own names.
            values = {UNNAMED * isinstance(value, Fields) + name: value for name, value in bound.items()}
            return Fields(arguments.node, values, maker=arguments.maker)
        return replace(result, maker=arguments.maker) if isinstance(result, Fields) else result

    def arguments(self, node: SyntaxNode, scope: Scope) -> Fields:
        fields = Fields(node)
        arguments = node.parts("arguments")
        for position, argument in enumerate(arguments, 1):
            name, expression = f"{UNNAMED}{position} of {len(arguments)}", argument
            while expression.role == "pair" and (inner := expression.part("value")):
                if key := expression.part("name"):
                    name = string_text(key, str) if key.role == "string" else key.text
                if inner.raw == expression.raw:  # `{ code }` is its own key and value
                    break
                expression = inner
            fields.values[name] = self.evaluate(expression, scope)
            fields.places[name] = argument
        return fields

    def _bind(
        self, parameters: list[SyntaxNode], arguments: Fields, owner: Definition | None
    ) -> dict[str, Value]:
        """Give each argument its parameter's name, and each other parameter its default."""
        values: dict[str, Value] = {}
        for parameter in parameters:
            if (name := parameter.name or parameter.text).isidentifier() and name not in ("self", "cls"):
                default = self.evaluate(parameter.part("value"), Scope(owner, {}))
                values[name] = replace(default, is_default=True) if isinstance(default, Literal) else default
        names = list(values)
        for position, (key, value) in enumerate(arguments.values.items()):
            name = names[position] if key.startswith(UNNAMED) and position < len(names) else key
            values[name] = value or values.get(name)
        return values

    def _apply(self, function: SyntaxNode, arguments: Fields, owner: Definition | None) -> Value:
        """Return what a function returns, if its body is a single expression or `return`."""
        body = [statement for statement in function.members() if statement.role != "string"]
        if [statement.role for statement in body] not in ([], ["return"]):
            return Computed(function)
        scope = Scope(owner, self._bind(function.parts("parameters"), arguments, owner))
        return self.evaluate((body[0] if body else function).part("value"), scope)

    def _construct(self, lineage: list[Definition], arguments: Fields) -> Fields:
        """Return the fields of a new instance. `lineage` is its class, followed by that class's ancestors."""
        if not lineage:
            return arguments
        definition, *ancestors = lineage
        scope, for_base = Scope(definition, {}), arguments
        if constructor := definition.constructor(len(arguments.values)):
            scope.variables.update(self._bind(constructor.parameters, arguments, definition))
            for_base = self._run_constructor(constructor.node, scope)
        values = dict(self._construct(ancestors, for_base).values)
        given = list(arguments.values.values())
        # A class overrides its ancestors, but not a value that was passed to it.
        for name, value in (*self._attributes(definition).items(), *scope.variables.items()):
            if value and (value in given or not values.get(name) or values[name] not in given):
                values[name] = value
        return Fields(arguments.node, values, maker=definition.name)

    def _run_constructor(self, constructor: SyntaxNode, scope: Scope) -> Fields:
        """Add what a constructor assigns to `scope`, and return the arguments that it passes to its base."""
        for_base = self.arguments(constructor, scope)
        for statement in () if constructor.role == "class" else constructor.members():
            name = statement.name
            if statement.role == "call" and (name == "super" or name.endswith(".__init__")):
                for_base = self.arguments(statement, scope)
                if not name.startswith("super"):  # `Base.__init__(self, …)`
                    for_base.values.pop(next(iter(for_base.values), ""), None)
            elif statement.role in ("variable", "pair"):
                name, value = name.rpartition(".")[2], self.evaluate(statement.part("value"), scope)
                if isinstance(value, Literal) or not scope.variables.get(name):
                    scope.variables[name] = value
            elif statement.role == "branch":
                self._fill_defaults(statement, scope)
        return for_base

    def _fill_defaults(self, branch: SyntaxNode, scope: Scope) -> None:
        """Run the assignments under an `if`, but only to variables without a value, as in `if not detail`."""
        assigned: set[str] = set()
        for statement in branch.members():
            if statement.role in ("variable", "pair"):
                name = statement.name.rpartition(".")[2]
                if name in assigned:
                    self.conditions += ((definition, branch) for definition in self._unfinished)
                elif not scope.variables.get(name):
                    scope.variables[name] = self.evaluate(statement.part("value"), scope)
                    assigned.add(name)

    def _attributes(self, definition: Definition) -> dict[str, Value]:
        """Return the values of a class's fields, and of its getters such as `getStatus()`."""
        attributes = {}
        for member in () if definition.is_enum else definition.members:
            is_getter = member.node.role == "function" and len(member.node.parts("parameters")) <= 1
            if (is_getter or member.node.role == "variable") and not _FOR_THE_LANGUAGE.match(member.name):
                value = self.value_of(member)
                if isinstance(value, Literal) or not (is_getter or is_instance(value, definition)):
                    attributes[_GETTER.sub("", member.name)] = value
        return attributes


def _after_method(made: Fields, method: str, arguments: Fields) -> Fields:
    """Return an object after a chained call. One such as `.status(404)` or `.withCode("A")` sets a field."""
    value = arguments.values.get(f"{UNNAMED}1 of 1")
    name = re.sub("^(?i:with|set)_?(?=.)", "", method)
    return replace(made, values=made.values | {name: value}) if isinstance(value, Literal) else made


def status_value(name: str) -> Literal | None:
    return Literal(str(status), "status") if (status := status_named(name)) else None


def is_instance(value: Value, definition: Definition) -> bool:
    return isinstance(value, Fields) and value.maker.rpartition(".")[2] == definition.name
