"""The form that all others build on: its errors are problems, worded in the reader's language."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from flask_wtf import FlaskForm
from wtforms import DateField, Field, FieldList, IntegerField, SelectField
from wtforms.validators import Optional, StopValidation

from companion.rules.language import Text, _
from companion.rules.problems import Problem, Refused
from companion.storage.values import NOT_A_DATE, NOT_A_NUMBER, about, decode
from companion.web.errors import status_of

_WTFORMS_PROBLEMS = {"Not a valid integer value.": NOT_A_NUMBER, "Not a valid date value.": NOT_A_DATE}
# Groups of three with the same mark between them, as in "1,251" or "1.251.500". "0.500" has decimals instead.
_IN_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}(?P<mark>[,.\s'’])\d{3}((?P=mark)\d{3})*\s*")
_NOT_A_CHOICE = Problem("not-a-choice", _("Choose one of the options shown."))


class _AsProblems:
    """Stands in for WTForms' translations, and turns each of its messages into one of our problems."""

    def gettext(self, message: str) -> Problem:
        return _WTFORMS_PROBLEMS.get(message, _NOT_A_CHOICE)


class Fits:
    """A validator that holds a field to one of the types in `storage.values`."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def __call__(self, _form: object, field: Field) -> None:
        if field.process_errors:
            raise StopValidation
        with _as_field_error():
            field.data = decode(self.kind, field.data)


def readable_by(read: Callable[[str], object]) -> Callable[[object, Field], None]:
    """A validator that leaves the text as it was typed."""

    def validate(_form: object, field: Field) -> None:
        with _as_field_error():
            read(field.data)

    return validate


@contextmanager
def _as_field_error() -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise StopValidation(refused.problems[0]) from None  # type: ignore[arg-type]


class NumberField(IntegerField):
    """Blank unless it is `required`. It takes any kind of minus sign, and a thousand written as 1,000 or 1.000."""

    def __init__(self, label: Text | None, kind: Any, required: bool = False, **more: Any) -> None:
        validators: list[Any] = [Fits(kind)]
        if not required:
            validators.insert(0, Optional())
        super().__init__(label, validators, **more)

    def process_formdata(self, valuelist: list[Any]) -> None:
        plain = [re.sub(r"^\s*[-−–] ?", "-", text) for text in valuelist]
        super().process_formdata([_without_thousands_marks(text) for text in plain])


def _without_thousands_marks(text: str) -> str:
    grouped = _IN_THOUSANDS.fullmatch(text)
    return text.replace(grouped["mark"], "") if grouped else text


class ChoiceField(SelectField):
    """Its data is one of the keys of `options`, whatever their type."""

    def __init__(self, label: Text | None, options: Mapping[Any, Any] | None = None, **more: Any) -> None:
        super().__init__(label, **more)
        self.coerce = lambda given: self._values.get(as_typed(given), given)
        self.offer(options or {})

    def offer(self, options: Mapping[Any, Any]) -> None:
        self.options = options
        self._values = {as_typed(value): value for value in options}
        self.choices = [(as_typed(value), label) for value, label in options.items()]
        if hasattr(self, "data"):
            self.data = self.coerce(self.data)


def as_typed(value: object) -> str:
    """Returns the value as a form or an address holds it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # every post is checked before it reaches a view

        def get_translations(self, _form: object) -> _AsProblems:
            return _AsProblems()

    _status_of_problems = 422

    @property
    def status(self) -> int:
        return self._status_of_problems if self.errors else 200

    @property
    def problems(self) -> list[Problem]:
        problems = list(self.form_errors)
        for field in self:
            entries = field.entries if isinstance(field, FieldList) else [field]
            for entry in entries:
                problems += [replace(problem, field=entry.name) for problem in entry.errors]
        return problems

    def require_valid(self) -> None:
        """Raises `Refused` with the form's problems, for a request that has no page to show them on."""
        if not self.validate():
            raise Refused(*(about(each.field, each) for each in self.problems))

    def field_for(self, place: str) -> Field | None:
        """The field that holds what a problem calls "racks.2" or "target"."""
        name, _dot, index = place.partition(".")
        field: Field | None = self._fields.get(name)
        if not isinstance(field, FieldList):
            return field
        if index.isdigit() and int(index) < len(field):
            entry: Field = field.entries[int(index)]
            return entry
        return None

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """A refusal ends the block, and each of its problems goes beside its field."""
        try:
            yield
        except Refused as refused:
            self._status_of_problems = status_of(refused)
            for problem in refused.problems:
                field = self.field_for(problem.field)
                if field:
                    field.errors = [*field.errors, problem]  # type: ignore[list-item]
                else:
                    self.form_errors.append(problem)

    @property
    def errors(self) -> list[Problem]:
        return self.problems


class PeriodForm(Form):
    first = DateField(_("From"), [Optional()])
    last = DateField(_("To"), [Optional()])

    def validate_last(self, last: Field) -> None:
        if last.data and self.first.data and last.data < self.first.data:
            raise StopValidation(Problem("period-backwards", _("The last date must not be before the first date.")))  # type: ignore[arg-type]
