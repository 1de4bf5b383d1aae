"""These are our messages for the common codes of Pydantic, REST framework, Ajv and Zod.

A code has a list of messages, and the first one whose placeholders can all be filled is used. A Japanese
sentence leaves out a constraint that is an English word or a pattern, which a form's user could not read.

The readers of validators, class-validator and Valibot among them, turn a code that says too little into one
that is listed here. An application's own words come under `value_error`, `invalid` and `custom`, so those
codes never have a message without a placeholder. Neither has a code whose messages need a constraint: if that
was not sent, the item's `detail` says more than a general sentence would.
"""

from collections.abc import Mapping

Message = Mapping[str, str]  # This is one sentence, by language.

LANGUAGES = ("en", "ja")  # Each of our messages has these.
# This stands in for a message that is missing, or that may quote the input.
INVALID: Message = {"en": "The value is not valid", "ja": "入力内容が正しくありません。"}
# These attributes of a field in REST framework are constraints of each of its errors.
FIELD_LIMITS = (
    *("min_length", "max_length", "min_value", "max_value"),
    *("max_digits", "max_whole_digits", "decimal_places"),
)

_WRONG_FORMAT = "正しい形式で入力してください。"
_NOT_A_CHOICE = "選択肢の中から選んでください。"

# Each row is an English and a Japanese sentence, and the codes that they are for. After a code's colon comes
# the name of the constraint that takes the place of `{}`.
_SENTENCES = (
    ("This field is required.", "この項目は必須です。", "missing required blank null union_tag_not_found"),
    ("This field must not be empty.", "この項目は空にできません。", "empty"),
    ("This must be checked.", "この項目にチェックを入れてください。", "must_be_true"),
    ("This value is already in use.", "この値はすでに使用されています。", "unique"),
    ("This field is not allowed.", "この項目は指定できません。", "extra_forbidden additionalProperties"),
    ("Remove the fields that are not allowed.", "指定できない項目が含まれています。", "unrecognized_keys"),
    ("Give exactly {} items.", "{} 件指定してください。", "too_small:exact_items too_big:exact_items"),
    (
        "Use exactly {} characters.",
        "{} 文字で入力してください。",
        "too_small:exact_length too_big:exact_length",
    ),
    (
        "Give {} or more items.",
        "{} 件以上指定してください。",
        "too_short:min_length min_length:min_items minItems:limit too_small:min_items",
    ),
    (
        "Give at most {} items.",
        "{} 件以内で指定してください。",
        "too_long:max_length max_length:max_items maxItems:limit too_big:max_items",
    ),
    ("Give each item only once.", "同じ値を重複して指定することはできません。", "uniqueItems"),
    (
        "Use {} or more characters.",
        "{} 文字以上で入力してください。",
        "string_too_short:min_length min_length:min_length minLength:limit too_small:min_length",
    ),
    (
        "Use at most {} characters.",
        "{} 文字以内で入力してください。",
        "string_too_long:max_length url_too_long:max_length max_length:max_length maxLength:limit "
        "too_big:max_length",
    ),
    (
        "Enter {} or more.",
        "{} 以上の値を入力してください。",
        "greater_than_equal:ge min_value:min_value minimum:limit too_small:ge",
    ),
    (
        "Enter {} or less.",
        "{} 以下の値を入力してください。",
        "less_than_equal:le max_value:max_value maximum:limit too_big:le",
    ),
    (
        "Enter a value above {}.",
        "{} より大きい値を入力してください。",
        "greater_than:gt exclusiveMinimum:limit too_small:gt",
    ),
    (
        "Enter a value below {}.",
        "{} より小さい値を入力してください。",
        "less_than:lt exclusiveMaximum:limit too_big:lt",
    ),
    ("Enter {} or a later date.", "{} 以降の日付を入力してください。", "too_early:ge"),
    ("Enter {} or an earlier date.", "{} 以前の日付を入力してください。", "too_late:le"),
    ("Enter a date after {}.", "{} より後の日付を入力してください。", "too_early:gt"),
    ("Enter a date before {}.", "{} より前の日付を入力してください。", "too_late:lt"),
    (
        "Enter a multiple of {}.",
        "{} の倍数を入力してください。",
        "multiple_of:multiple_of multipleOf:multipleOf not_multiple_of:divisor",
    ),
    (
        "Use at most {} digits.",
        "{} 桁以内で入力してください。",
        "decimal_max_digits:max_digits max_digits:max_digits",
    ),
    (
        "Use at most {} digits before the decimal point.",
        "整数部は {} 桁以内で入力してください。",
        "decimal_whole_digits:whole_digits max_whole_digits:max_whole_digits",
    ),
    (
        "Use at most {} decimal places.",
        "小数点以下は {} 桁以内で入力してください。",
        "decimal_max_places:decimal_places max_decimal_places:decimal_places",
    ),
    (
        "Choose from {}.",
        _NOT_A_CHOICE,
        "enum:expected literal_error:expected enum:allowedValues invalid_value:values "
        "union_tag_invalid:expected_tags",
    ),
    ("Choose one of the allowed values.", _NOT_A_CHOICE, "invalid_choice"),
    ("Enter {}.", "{} を入力してください。", "const:allowedValue"),
    ("Start with {}.", "{} で始まる値を入力してください。", "invalid_format:prefix"),
    ("End with {}.", "{} で終わる値を入力してください。", "invalid_format:suffix"),
    ("Include {}.", "{} を含む値を入力してください。", "invalid_format:includes"),
    ("Enter a valid {}.", _WRONG_FORMAT, "format:format invalid_format:format"),
    ("Enter a value in the right format.", _WRONG_FORMAT, "wrong_format"),
    ("Enter a value of the right type.", _WRONG_FORMAT, "type invalid_type"),
    ("Enter a value in one of the allowed forms.", _WRONG_FORMAT, "anyOf oneOf if invalid_union"),
    (
        "Enter a value that matches {}.",
        _WRONG_FORMAT,
        "string_pattern_mismatch:pattern invalid:pattern pattern:pattern invalid_format:pattern",
    ),
    ("Enter text.", "文字列を入力してください。", "string_type"),
    ("Enter a whole number.", "整数を入力してください。", "int_type int_parsing int_from_float"),
    (
        "Enter a number.",
        "数値を入力してください。",
        "float_type float_parsing finite_number decimal_type decimal_parsing",
    ),
    ("Enter true or false.", "true または false を指定してください。", "bool_type bool_parsing"),
    ("Give a list.", "配列を指定してください。", "list_type set_type tuple_type not_a_list"),
    (
        "Give an object.",
        "オブジェクトを指定してください。",
        "dict_type model_type model_attributes_type not_a_dict",
    ),
    (
        "Enter a valid date.",
        "正しい日付を入力してください。",
        "date_type date_parsing date_from_datetime_parsing date_from_datetime_inexact",
    ),
    ("Enter a valid time.", "正しい時刻を入力してください。", "time_type time_parsing"),
    (
        "Enter a valid date and time.",
        "正しい日時を入力してください。",
        "datetime_type datetime_parsing datetime_from_date_parsing",
    ),
    ("Enter a date in the past.", "過去の日付を入力してください。", "date_past datetime_past"),
    ("Enter a date in the future.", "未来の日付を入力してください。", "date_future datetime_future"),
    ("Include a time zone.", "タイムゾーンを含めて入力してください。", "timezone_aware"),
    ("Enter a valid email address.", "正しいメールアドレスを入力してください。", "email_type"),
    ("Enter a URL whose scheme is {}.", "正しい URL を入力してください。", "url_scheme:expected_schemes"),
    ("Enter a valid URL.", "正しい URL を入力してください。", "url_type url_parsing url_syntax_violation"),
    ("Enter a valid UUID.", "正しい UUID を入力してください。", "uuid_type uuid_parsing"),
    ("Send valid JSON.", "正しい JSON を送信してください。", "json_invalid"),
)


def _by_code() -> dict[str, list[Message]]:
    messages: dict[str, list[Message]] = {}
    for english, japanese, uses in _SENTENCES:
        for code, _, constraint in (use.partition(":") for use in uses.split()):
            texts = (text.format(f"{{{constraint}}}") for text in (english, japanese))
            messages.setdefault(code, []).append(dict(zip(LANGUAGES, texts, strict=True)))
    return messages


FIELD_MESSAGES: Mapping[str, list[Message]] = _by_code()  # These are the messages by code.
