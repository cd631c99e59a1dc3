"""What each value from outside may be. JSON calls, files and forms are all decoded with these types."""

import datetime
import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, overload

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
    with_config,
)
from pydantic_core import ErrorDetails, PydanticKnownError, PydanticUseDefault
from typing_extensions import TypedDict

from companion.rules.editions import EDITIONS, MOST_SEATS
from companion.rules.house_rules import HOUSE_RULES, YES_OR_NO, HouseRule
from companion.rules.language import Text, _, for_programs, one_of, quoted
from companion.rules.names import LONGEST_NAME, name_key
from companion.rules.problems import Problem, Refused
from companion.rules.rounds import MOST_POINTS
from companion.rules.scoring import MOST_ROUNDS

Value = TypeVar("Value")

NOT_A_NUMBER = Problem("not-a-number", _("This must be a whole number."))
NOT_A_DATE = Problem("not-a-date", _("Enter a date such as 2026-12-31."))
UNKNOWN_FIELD = Problem("unknown-field", for_programs("There is no such field. Check its spelling."))

MOST_CARRIED = 10_000_000

Flag = StrictBool
Moment = Annotated[float, Field(ge=0, le=7_258_118_400)]  # seconds from 1970, up to the year 2200


class Body(BaseModel):
    """A JSON object from outside. It refuses a field that it does not know, and reads null as a field's default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _default_for_null(cls, value: object, info: ValidationInfo) -> object:
        if value is None and not cls.model_fields[str(info.field_name)].is_required():
            raise PydanticUseDefault
        return value


def _whole(value: object) -> object:
    """Reads 3.0 as 3."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _one_line(value: object) -> object:
    if not isinstance(value, str):
        return value
    return unicodedata.normalize("NFC", " ".join(value.split()))


def _printable(text: str) -> str:
    if any(unicodedata.category(letter) == "Cc" and letter not in "\t\r\n" for letter in text):
        raise PydanticKnownError("string_unicode")
    return text


def _visible(text: str) -> str:
    if not name_key(text):
        raise PydanticKnownError("missing")
    return text


def _day(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return datetime.date.fromisoformat(value.strip())
    except ValueError:
        raise PydanticKnownError("date_type") from None


def _not_far_ahead(day: datetime.date) -> datetime.date:
    if day > datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(days=366):
        raise Refused(Problem("date-too-late", _("This date is more than a year from now. Check the year.")))
    return day


def among(choices: Collection[object]) -> BeforeValidator:
    """Returns a validator that takes only these choices."""

    def chosen(value: object) -> object:
        if value not in list(choices):
            raise PydanticKnownError("literal_error", {"expected": " ".join(f"'{each}'" for each in choices)})
        return value

    return BeforeValidator(chosen)


WHOLE = BeforeValidator(_whole)
ONE_LINE = BeforeValidator(_one_line)
PRINTABLE = AfterValidator(_printable)

Count = Annotated[int, Field(strict=True, ge=0, lt=2**31), WHOLE]
SeatNumber = Annotated[int, Field(strict=True, ge=0, lt=MOST_SEATS), WHOLE]
RoundCount = Annotated[int, Field(strict=True, ge=1, le=MOST_ROUNDS), WHOLE]
Target = Annotated[int, Field(strict=True, ge=1, le=MOST_POINTS), WHOLE]
Points = Annotated[int, Field(strict=True, ge=-MOST_POINTS, le=MOST_POINTS), WHOLE]
Carried = Annotated[int, Field(strict=True, ge=-MOST_CARRIED, le=MOST_CARRIED), WHOLE]
CarriedWins = Annotated[int, Field(strict=True, ge=0, le=MOST_CARRIED), WHOLE]
Day = Annotated[datetime.date, Field(strict=True), BeforeValidator(_day)]
TypedDay = Annotated[Day, AfterValidator(_not_far_ahead)]  # a day that was stored is taken as it is
Name = Annotated[str, Field(max_length=LONGEST_NAME), ONE_LINE, PRINTABLE, AfterValidator(_visible)]
Title = Annotated[str, Field(max_length=100), ONE_LINE, PRINTABLE]
Note = Annotated[str, Field(max_length=2000), PRINTABLE, AfterValidator(str.strip)]
Mark = Annotated[str, Field(max_length=100), PRINTABLE]  # made up by a phone or a page, and only ever compared
RoundId = Annotated[str, Field(max_length=100, coerce_numbers_to_str=True), PRINTABLE, AfterValidator(_visible)]
EditionKey = Annotated[str, among(EDITIONS)]


def house_rule_type(rule: HouseRule) -> Any:
    if rule.choices is YES_OR_NO:
        return Flag
    if rule.choices:
        return Annotated[int | str, among(rule.choices)]
    return Annotated[int, Field(strict=True, ge=0, le=rule.most), WHOLE]


def _drop_nulls(house_rules: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in house_rules.items() if value is not None}


# The fields are made from the list of house rules, which a type checker cannot follow.
if TYPE_CHECKING:
    HouseRules = dict[str, Any]
else:
    _fields = {name: house_rule_type(rule) | None for name, rule in HOUSE_RULES.items()}
    _refusing_others = with_config(ConfigDict(extra="forbid"))  # a misspelt rule would change the result silently
    HouseRules = Annotated[_refusing_others(TypedDict("HouseRules", _fields, total=False)), AfterValidator(_drop_nulls)]


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@overload
def decode(kind: type[Value], value: object) -> Value: ...
@overload
def decode(kind: Any, value: object) -> Any: ...
def decode(kind: Any, value: object) -> Any:
    """Returns the value as that type. Raises `Refused` with every problem."""
    try:
        return adapter(kind).validate_python(value)
    except ValidationError as error:
        problems = []
        for details in error.errors():
            problems += _problems(details)
        raise Refused(*problems) from None


def about(name: str, problem: Problem) -> Problem:
    """Returns the problem with the field's name in its text, for where it is not shown beside that field."""
    return replace(problem, text=_("“{field}”: {why}", field=name, why=problem.text))


def _problems(error: ErrorDetails) -> list[Problem]:
    field = ".".join(quoted(str(part)) for part in error["loc"])
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, Refused):  # from a validator of our own
        return [problem.within(field) for problem in cause.problems]
    problem = Problem(*_reason(error), field=field)
    if field:
        problem = about(field, problem)
    return [problem]


def _reason(error: ErrorDetails) -> tuple[str, Text]:
    """Our code and words for an error of pydantic's, whose types are named like "int_parsing" and "string_type"."""
    facts = error.get("ctx", {})
    kind = error["type"]
    family = kind.partition("_")[0]
    if kind == "missing" or (family in ("missing", "string") and error["input"] is None):
        return "missing", _("This must be filled in.")
    match family:
        case "greater":
            return "not-a-number", _("This must be {least} or more.", least=facts["ge"])
        case "less":
            return "not-a-number", _("This must be {most} or less.", most=facts.get("le") or facts["lt"] - 1)
        case "int" | "float" | "finite":
            return NOT_A_NUMBER.code, NOT_A_NUMBER.text
        case "bool":
            return "not-yes-or-no", for_programs("This must be true or false.")
        case "literal":
            choices = one_of(re.findall("'(.*?)'", facts["expected"]))
            return "not-a-choice", for_programs("This must be one of: {choices}.", choices=choices)
        case "date":
            return NOT_A_DATE.code, NOT_A_DATE.text
        case "string" if kind == "string_too_long":
            return "text-too-long", _("This can have at most {most} characters.", most=facts["max_length"])
        case "string" if kind in ("string_unicode", "string_pattern_mismatch"):
            return "unprintable", _("This contains a character that cannot be used.")
        case "string":
            return "not-text", for_programs("This must be text.")
        case "too" if kind == "too_long":
            return "not-a-list", for_programs("This can have at most {most} entries.", most=facts["max_length"])
        case "list" | "tuple" | "too" | "arguments":
            return "not-a-list", for_programs("This must be a list.")
        case "extra" | "unexpected" | "invalid":
            return UNKNOWN_FIELD.code, UNKNOWN_FIELD.text
    return "not-an-object", for_programs("This must be a JSON object.")
