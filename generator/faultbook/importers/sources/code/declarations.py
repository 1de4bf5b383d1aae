"""The declarations in source files that may be errors, each with its values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.common.findings import UserError
from faultbook.importers.sources.code.definitions import Definition, Definitions
from faultbook.importers.sources.code.syntax import SourceFile, SyntaxNode
from faultbook.importers.sources.code.texts import documentation
from faultbook.importers.sources.code.values import (
    UNNAMED,
    Computed,
    Evaluator,
    Fields,
    Literal,
    Scope,
    Value,
    is_instance,
    status_value,
)
from faultbook.importers.sources.columns import role_of
from faultbook.importers.sources.languages import locale_named

Cells = dict[str, Literal | Computed]
LOOSE_CONSTANTS = "constants"  # the name of the set of a file's constants that have no type

_DEPRECATIONS = ("deprecated", "obsolete")


@dataclass(eq=False)
class Declaration:
    """An enum's member, a constant, a key of an object, or a class. It may become one row."""

    name: str
    node: SyntaxNode
    definition: Definition  # itself, or the object that it is a key of
    # Its set is the enum, object, class or base class with the first name. `--records` takes any of them.
    set_names: tuple[str, ...]
    shape: str = ""  # splits a set of constants, so that its numbers are judged apart from its messages
    values: Cells = field(default_factory=dict)
    comment: str = ""
    is_deprecated: bool = False
    users: set[Definition] = field(default_factory=set)  # those whose values are made from this constant
    is_alias: bool = False  # this key only refers to a constant, as in a map from other errors to ours
    is_extended: bool = False
    is_base: bool = False  # others extend this class, or its constructor takes the status or the code
    inherited: set[str] = field(default_factory=set)  # of a base class: the texts that its ancestors have
    raises_another: bool = False  # this class only passes on an error that is declared elsewhere


class DeclarationFinder:
    def __init__(self, files: Sequence[SourceFile], locales: tuple[str, ...]) -> None:
        self.locales = locales
        self.definitions = Definitions(files)
        self.evaluator = Evaluator(self.definitions)
        classes = [definition for definition in self.definitions.all if definition.is_class]
        self._extended = {base for child in classes for base in self.definitions.lineage(child)[1:]}
        self._holders = {definition for definition in classes if self._holds_constants(definition)}
        self._objects: dict[Fields, Definition] = {}  # each object that has a name, with the first it has

    def declarations(self) -> list[Declaration]:
        values = {
            found: self._value_of(found) for found in self.definitions.all if found not in self._holders
        }
        constants = {found: value for found, value in values.items() if self._is_constant(found, value)}
        for definition, value in constants.items():
            if isinstance(value, Fields):
                self._objects.setdefault(value, definition)
        nested = {inner for fields in self._objects for inner in fields.values.values()}
        declared: dict[Definition, Declaration] = {}
        keys: list[Declaration] = []
        for definition, value in values.items():
            if definition.is_class and isinstance(value, Fields):
                declared[definition] = self._class(definition, value)
            elif definition not in constants:
                continue
            elif not isinstance(value, Fields):
                declared[definition] = self._constant(definition, value)
            elif self._objects[value] is not definition:
                continue  # a second name for the same object
            elif not self._is_collection(value):
                declared[definition] = self._constant(definition, value)
            elif value not in nested:
                keys += self._keys(value, definition, (), definition.name)
        return [*declared.values(), *(key for key in keys if not self._joins_constant(key, declared))]

    def computed_functions(self, errors: Sequence[Declaration]) -> Iterator[Definition]:
        """Yield the functions that hold text and cannot be read, in each class whose constants are errors."""
        for owner in dict.fromkeys(error.definition.owner for error in errors):
            for member in owner.members if owner and not owner.is_enum else ():
                is_unread = member.node.role == "function" and isinstance(self._value_of(member), Computed)
                if is_unread and '"' in member.node.text and not self.evaluator.users[member]:
                    yield member

    def _value_of(self, definition: Definition) -> Value:
        try:
            return self.evaluator.value_of(definition)
        except RecursionError:
            place = definition.node.place
            raise UserError(f"{place.file}:{place.line}: this value is nested too deeply to read") from None

    def _holds_constants(self, definition: Definition) -> bool:
        """Tell whether a class is a list of constants, like an enum, rather than one error."""
        if definition.is_enum or definition.bases or definition in self._extended:
            return definition.is_enum
        fields = (member.name for member in definition.members if member.name[:1].islower())
        return not any(role_of(name, self.locales) in ("status", "message") for name in fields)

    def _is_constant(self, definition: Definition, value: Value) -> bool:
        """Tell whether a definition may be an error or hold some, unlike a flag, a method or a field."""
        owner, role = definition.owner, definition.node.role
        if definition.is_class or definition.name.startswith("__"):
            return False
        if owner and owner.is_enum:
            return role == ("member" if owner.members[0].node.role == "member" else "variable")  # Python's
        if owner and owner not in self._holders and not is_instance(value, owner):
            return False
        if not isinstance(value, Fields):
            is_flag = isinstance(value, Literal) and value.form == "boolean"
            return role != "function" and value is not None and not is_flag
        if role == "function":
            return _has_sentence(value)
        if not value.maker and _is_list(value):
            items = {(place.part("value") or place).role for place in value.places.values()}
            if items == {"reference"} or (items == {"string"} and not _has_sentence(value)):
                return False  # it only lists names, as `ALL = [A, B]` does
        texts = [leaf.text for _, leaf in _leaves(value) if isinstance(leaf, Literal)]
        return any(texts or _leaves(value))  # `Error.None` has only empty texts

    def _is_collection(self, fields: Fields) -> bool:
        """Tell whether an object holds several errors, rather than the fields of one."""
        if not fields.places:  # a constructor or a function has named its fields
            return False
        objects = [value for value in fields.values.values() if isinstance(value, Fields)]
        if _is_list(fields):
            return len(objects) > bool(fields.maker) and not any(
                isinstance(value, Literal) for value in fields.values.values()
            )
        known = sum(self._is_field(key, value) for key, value in fields.values.items())
        others = [value for key, value in fields.values.items() if not self._is_field(key, value)]
        return not known or sum(isinstance(value, Fields) or _has_sentence(value) for value in others) > known

    def _is_field(self, key: str, value: Value) -> bool:
        """Tell whether a key is the name of a column, and has a value that fits it."""
        role = role_of(key, self.locales)
        if isinstance(value, Fields) and not _is_list(value):  # a text in several languages
            return bool(role) and all(locale_named(inner, self.locales) for inner in value.values)
        if key.startswith(UNNAMED):
            return isinstance(value, Literal)
        is_constant = key.isupper() or "." in key
        return bool(role) and not is_constant and not (role in ("status", "code") and _has_sentence(value))

    def _keys(
        self, fields: Fields, root: Definition, path: tuple[str, ...], top: str
    ) -> Iterator[Declaration]:
        """Yield a declaration for each key of nested objects. `top` is their language, if it names one."""
        for key, value in fields.values.items():
            node = fields.places.get(key, fields.node)
            name = key.rpartition(".")[2] if _key_reference(node) else key
            inner_path = path if key.startswith(UNNAMED) else (*path, name)
            if isinstance(value, Fields) and self._is_collection(value):
                is_language = not path and locale_named(key, self.locales)
                yield from self._keys(value, root, *((path, key) if is_language else (inner_path, top)))
            elif value and value not in self._objects:
                declaration = Declaration(".".join(inner_path), node, root, (root.name, *root.owner_names))
                is_reference = (node.part("value") or node).role == "reference"
                declaration.is_alias = is_reference and isinstance(value, Literal) and not value.is_sentence
                is_message = not isinstance(value, Fields) and locale_named(top, self.locales)
                self._describe(declaration, value, f"message.{top}" if is_message else f"{UNNAMED}in {top}")
                yield declaration

    def _joins_constant(self, key: Declaration, declared: dict[Definition, Declaration]) -> bool:
        """Give a key's values to the constant that it names, as in `{[Code.A]: "…"}`, if it names one."""
        reference = _key_reference(key.node)
        named = reference and self.definitions.find(
            reference.dotted_name, reference.file, key.definition.owner
        )
        if constant := declared.get(named) if named else None:
            constant.values = key.values | constant.values
            constant.set_names += key.set_names
            constant.users = set()
        return constant is not None

    def _constant(self, definition: Definition, value: Value) -> Declaration:
        node, owner = definition.node, definition.owner
        expression, stated_type = node.part("value"), (definition.counts_from or definition).node.part("type")
        maker = expression.name if expression and expression.role == "call" else ""
        maker = maker or (value.maker if isinstance(value, Fields) else "")
        kind = stated_type.text.lstrip(": ") if stated_type else maker or LOOSE_CONSTANTS
        declaration = Declaration(definition.name, node, definition, definition.owner_names or (kind,))
        if not (owner and owner.is_enum):
            if node.role == "function" or not (isinstance(value, Fields) or maker):
                declaration.users = self.evaluator.users[definition]
            if isinstance(value, Literal) and not maker:
                declaration.shape = value.form
        elif not isinstance(value, Fields) and not _has_sentence(value):  # It is only a code.
            declaration.users = self.evaluator.users[definition]
        self._describe(declaration, value, "message" if maker == "errors.New" else "value")
        return declaration

    def _class(self, definition: Definition, instance: Fields) -> Declaration:
        _, *ancestors = lineage = self.definitions.lineage(definition)
        bases = [base.rpartition(".")[2] for ancestor in lineage for base in ancestor.bases]
        top = lineage[-1].name if ancestors or definition in self._extended or not bases else bases[0]
        declaration = Declaration(
            definition.name, definition.node, definition, (top, definition.name, *bases)
        )
        names = (node.name or node.text for found in definition.constructors for node in found.parameters)
        takes_identity = any(name.lower().endswith(("status", "code")) for name in names)
        declaration.is_extended = definition in self._extended
        declaration.is_base = declaration.is_extended or takes_identity
        declaration.raises_another = any(
            value in self._objects and _has_sentence(value) for value in instance.values.values()
        )
        for ancestor in reversed(ancestors):
            declaration.values |= self._annotated_values(ancestor.node.parts("annotations"), ancestor)
            leaves = _leaves(self.evaluator.value_of(ancestor)) if declaration.is_base else ()
            declaration.inherited |= {leaf.text for _, leaf in leaves if isinstance(leaf, Literal)}
        self._describe(declaration, instance, "value")
        for base in bases:  # a framework's class, such as `NotFoundException`
            if (status := status_value(base)) and all(base != ancestor.name for ancestor in ancestors):
                declaration.values.setdefault(f"{UNNAMED}of the base class", status)
        return declaration

    def _describe(self, declaration: Declaration, value: Value, column: str) -> None:
        """Add a declaration's values, comment and annotations. `column` is for a value without fields."""
        annotations = declaration.node.parts("annotations")
        declaration.comment, declaration.is_deprecated = documentation(declaration.node, annotations)
        declaration.is_deprecated |= any(_annotation_name(node) in _DEPRECATIONS for node in annotations)
        declaration.values |= _leaves(value, "" if isinstance(value, Fields) else column)
        declaration.values |= self._annotated_values(annotations, declaration.definition)

    def _annotated_values(self, annotations: list[SyntaxNode], target: Definition) -> Cells:
        """Return the arguments of annotations. A lone one is named after its annotation."""
        values: Cells = {}
        for annotation in annotations:
            if annotation.role == "call" and (name := _annotation_name(annotation)) not in _DEPRECATIONS:
                name = "message" if name == "description" else name  # C#'s, which programs show to users
                for key, leaf in _leaves(self.evaluator.arguments(annotation, Scope(target.owner, {}))):
                    values[name if key == f"{UNNAMED}1 of 1" else key] = leaf
        return values


def _annotation_name(annotation: SyntaxNode) -> str:
    return (annotation.name or annotation.dotted_name).rpartition(".")[2].removesuffix("Attribute").lower()


def _key_reference(pair: SyntaxNode) -> SyntaxNode | None:
    key = pair.part("name") if pair.role == "pair" else None
    return key if key and key.role == "reference" else None


def _is_list(fields: Fields) -> bool:
    return all(key.startswith(UNNAMED) for key in fields.values)


def _has_sentence(value: Value) -> bool:
    return any(isinstance(leaf, Literal) and leaf.is_sentence for _, leaf in _leaves(value))


def _leaves(value: Value, column: str = "") -> Iterator[tuple[str, Literal | Computed]]:
    """Yield each literal or computed value with its column. A field in a field is like `message.en`."""
    is_named = bool(column) and not column.startswith(UNNAMED)
    if not isinstance(value, Fields):
        yield from [(column, value)] if value else []
    elif is_named and value.maker and _is_list(value):
        yield column, Computed(value.node)  # `message = translate("a")` is not the text `a`
    else:
        for key, inner in value.values.items():
            yield from _leaves(
                inner, key if not is_named else column if _is_list(value) else f"{column}.{key}"
            )
