"""From the arguments that a host sent to the ones that the page gets."""

from collections.abc import Collection
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from bridge.base import limits, values
from bridge.base.values import JsonObject
from bridge.catalog.schemas import coercion
from bridge.catalog.schemas.input import Schema

if TYPE_CHECKING:
    from jsonschema import ValidationError


class ArgumentError(Exception):
    """Names each wrong field, under the name that the host knows it by."""


def prepare(schema: Schema, arguments: JsonObject, prefilled: Collection[str] = ()) -> JsonObject:
    """The arguments as the page gets them, checked for required fields, types and enums.

    `prefilled` names the fields of a form that have a value without the call giving one.
    """
    if values.deeper_than(limits.VALUE_DEPTH, arguments):
        raise ArgumentError(f"they are nested more than {limits.VALUE_DEPTH} levels deep")
    rules = schema.essentials
    if prefilled:
        rules = rules | {"required": [name for name in rules.get("required", ()) if name not in prefilled]}
    try:
        meant = coercion.with_defaults(coercion.as_meant(arguments, [rules], schema.aliases), rules)
    except OverflowError:
        raise ArgumentError(f"with defaults they are over {limits.ARGUMENT_CHARACTERS:,} characters long") from None
    if changed := list(islice(coercion.changed_numbers(meant), 10)):
        raise ArgumentError("; ".join(_explain_number(path, number, schema.aliases) for path, number in changed))
    if not rules:
        return meant
    # Imported on first use: it costs a tenth of a second that the first `tools/list` need not wait for.
    from jsonschema import Draft202012Validator

    errors = islice(Draft202012Validator(rules).iter_errors(meant), 10)
    if faults := list(dict.fromkeys(_explain(error, schema.aliases) for error in errors)):
        raise ArgumentError("; ".join(faults))
    return meant


def lack_a_field(schema: Schema, arguments: JsonObject) -> bool:
    """Whether the arguments lack a value for a required field."""
    return any(arguments.get(name) is None for name in schema.published.get("required", ()))


def encode(arguments: JsonObject) -> str:
    text = values.dumps(arguments)
    if len(text) > limits.ARGUMENT_CHARACTERS:
        raise ArgumentError(f"they are {len(text):,} characters long, and the limit is {limits.ARGUMENT_CHARACTERS:,}")
    return text


def _explain_number(path: tuple[str, ...], number: int | float, aliases: dict[str, str]) -> str:
    field = values.shorten(".".join(aliases.get(step, step) for step in path), 200)
    if isinstance(number, float) or abs(number) >= 10**308:
        return f"{field} is not a number that JavaScript can hold"
    read = f"{Decimal(repr(float(number))).normalize():f}"
    return f"{field} is {number}, which JavaScript would change to {read}; send it as text if the field takes text"


def _explain(error: "ValidationError", aliases: dict[str, str]) -> str:
    path = [aliases.get(step, step) if isinstance(step, str) else str(step) for step in error.absolute_path]
    field, wanted = ".".join(path) or "the arguments", error.validator_value
    got = values.shorten(values.dumps(error.instance), 80)
    if error.validator == "required" and isinstance(wanted, list) and isinstance(error.instance, dict):
        missing = [".".join([*path, aliases.get(name, str(name))]) for name in wanted if name not in error.instance]
        return f"{', '.join(missing)} {'is' if len(missing) == 1 else 'are'} required"
    if error.validator == "type":
        return f"{field} must be of type {' or '.join(wanted) if isinstance(wanted, list) else wanted}, not {got}"
    if error.validator == "anyOf":
        return "either " + ", or ".join(dict.fromkeys(_explain(each, aliases) for each in error.context[:10]))
    allowed = values.shorten(values.dumps(wanted), 2000)
    return f"{field} must be {'one of ' if error.validator == 'enum' else ''}{allowed}, not {got}"
