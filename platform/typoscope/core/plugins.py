"""Settings whose `kind` names their code: one of ours, an entry point, a module or a file.

The settings of a user's kind hold a `code_digest`, so whatever hashes, records or stores settings
covers her code too. Pickled for a worker, they take the code along.
"""

import inspect
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, Literal, SupportsIndex, TypeAlias, TypeVar, cast

from pydantic import GetJsonSchemaHandler, ValidationError, create_model
from pydantic_core import CoreSchema, PydanticCustomError, PydanticKnownError, core_schema

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.settings import Settings
from typoscope.core.user_code import UserCode

logger = logging.getLogger(__name__)

# The code that a stored model may run: a file, a module, an entry point, or STORED.
CodeName: TypeAlias = "str | os.PathLike[str] | None"

STORED = "stored"  # whatever code the model itself carries or names
MANUAL = "docs/own-models.md"
_DIGEST, _STORED_KEY = "code_digest", "user_code"


class Pluggable(Settings):
    """The settings of one kind in a registry."""

    kind: str
    registry: ClassVar["Registry[Any] | None"] = None  # These two are set for a user's kind.
    user_code: ClassVar[UserCode | None] = None

    @property
    def parts(self) -> tuple["Pluggable", ...]:
        """The other kinds' settings that these hold."""
        return ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if self.user_code is None:
            return super().__reduce_ex__(protocol)
        return _rebuilt, (self.registry, self.user_code, self.model_dump(mode="json"))


PluggableT = TypeVar("PluggableT", bound=Pluggable)

# Users' kinds that this process has been asked to load, by group, name and digest.
_LOADED: dict[tuple[str, str, str], Any] = {}


@dataclass(frozen=True, eq=False)
class Registry(Generic[PluggableT]):
    """In a field's annotation, as in `Annotated[ModelSettings, MODELS]`, it admits any kind."""

    noun: str
    group: str  # of entry points
    built_in: Mapping[str, str]  # each kind's `module:Name`, which is imported on use
    adapt: Callable[[object], type[PluggableT]]  # the class of settings for what a kind names
    bare: bool = False  # Settings that hold nothing but a kind are written as its name.

    def settings(self, value: object, beside: Path = Path()) -> PluggableT:
        """From a kind's name, or a mapping with a `kind`, as a Python caller gives them."""
        try:
            return self._validate(value, {"beside": beside})
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"]))
            given = f"{self.noun} {problem['input']!r}" if key == "kind" else f"{self.noun}: {key}"
            raise TyposcopeError(f"The {given}: {problem['msg']}.") from error
        except ValueError as error:
            raise TyposcopeError(f"The {self.noun} cannot be {value!r}: {error}.") from error

    def stored(self, key: str, settings: PluggableT) -> dict[str, Any]:
        """What a model's description holds: the settings under `key`, and any user's code."""
        codes = {code.digest: asdict(replace(code, folder="")) for code in _codes_in(settings)}
        return {key: self._dump(settings), **({_STORED_KEY: codes} if codes else {})}

    def restored(self, key: str, description: Mapping[str, Any], code: CodeName) -> PluggableT:
        """The reverse of `stored`. No code is loaded but ours, and that which `code` names."""
        return self._validate(description[key], {"stored": stored_code(description), "code": code})

    def _validate(self, value: Any, context: Mapping[str, Any]) -> PluggableT:
        if isinstance(value, Pluggable):
            return value  # type: ignore[return-value]
        value = {"kind": value} if isinstance(value, str) else value
        if not isinstance(value, Mapping):
            raise PydanticKnownError("dict_type")
        if not isinstance(kind := value.get("kind"), str):
            raise ValueError(f"it needs a kind: {listing(self.built_in)} or my_file.py:Name")
        digest = str(value.get(_DIGEST))
        if kind in self.built_in:
            found = self._built_in(kind)
        elif (self.group, kind, digest) in _LOADED and not context.get("code"):
            found = _LOADED[self.group, kind, digest]
        elif "stored" in context:
            found = self._named_again(kind, context["stored"].get(digest), context["code"])
        else:
            found = self._named_first(kind, Path(str(context.get("beside", ""))))
        own = {key: setting for key, setting in value.items() if key != _DIGEST}
        return found.model_validate(own, context=context)

    def _built_in(self, kind: str) -> type[PluggableT]:
        return self.adapt(resolve_name(self.built_in[kind]))

    def _named_first(self, kind: str, beside: Path) -> type[PluggableT]:
        try:
            return self._loaded(self._find(kind, beside))
        except TyposcopeError as error:
            cause = PydanticCustomError("kind", "{cause}", {"cause": str(error).rstrip(".")})
            raise ValidationError.from_exception_data(
                self.noun, [{"type": cause, "loc": ("kind",), "input": kind}]
            ) from error

    def _named_again(self, kind: str, stored: UserCode | None, code: CodeName) -> type[PluggableT]:
        if stored is None:
            raise ValueError(f"its kind, {kind}, is unknown")
        if not code:
            place = kind.rpartition(":")[0] or kind
            raise TyposcopeError(
                f"This model's kind is {kind}, and a stored model's code never runs unasked. Name "
                f"the code with --code {place} (in Python, code=). If you trust the model, --code "
                f"{STORED} runs the code that it was trained with."
            )
        name = f"{stored.module}:{stored.attribute}" if code == STORED else str(code)
        if name.endswith(".py") or (":" not in name and name not in self._entry_points()):
            name = f"{name}:{stored.attribute}"
        try:
            found = stored if code == STORED and stored.sources else self._find(name, Path())
            settings_class = self._loaded(replace(found, name=kind))
        except TyposcopeError as error:
            raise TyposcopeError(f"The code {name}: {str(error).rstrip('.')}.") from error
        if found.digest != stored.digest:
            logger.warning("%s has changed since the model was trained.", name)
        return settings_class

    def _find(self, name: str, beside: Path) -> UserCode:
        if ":" in name or name.endswith(".py"):
            return UserCode.named(name, beside)
        if name not in (installed := self._entry_points()):
            raise TyposcopeError(
                f"there is no such {self.noun}. Choose from "
                f"{listing([*self.built_in, *installed], most=30)}, or name your own as "
                f"my_file.py:Name; see {MANUAL}"
            )
        return replace(UserCode.named(installed[name], beside), name=name)

    def _entry_points(self) -> dict[str, str]:
        points = metadata.entry_points(group=self.group)
        return {point.name: f"{point.module}:{point.attr}" for point in points}

    def _loaded(self, code: UserCode) -> type[PluggableT]:
        """A subclass of the user's settings that knows her code."""
        if (key := (self.group, code.name, code.digest)) not in _LOADED:
            base = self.adapt(code.load())
            require_methods(base)
            fixed: dict[str, Any] = {
                "kind": (Literal[code.name], code.name),
                _DIGEST: (Literal[code.digest], code.digest),
            }
            settings_class = cast(Any, create_model(base.__name__, __base__=base, **fixed))
            settings_class.registry, settings_class.user_code = self, code
            _LOADED[key] = settings_class
        return _LOADED[key]

    def _dump(self, settings: Pluggable, mode: str = "json") -> Any:
        dump = settings.model_dump(mode=mode)
        return settings.kind if self.bare and len(dump) == 1 else dump

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: self._validate(value, info.context or {}),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda settings, info: self._dump(settings, info.mode), info_arg=True
            ),
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        """Of the kinds known so far. It is where a misspelt key's correction is looked for."""
        loaded = [found for (group, _, _), found in _LOADED.items() if group == self.group]
        classes = [*map(self._built_in, self.built_in), *loaded]
        for settings_class in classes:
            settings_class.model_rebuild()
        return handler(core_schema.union_schema([cls.__pydantic_core_schema__ for cls in classes]))


def stored_code(description: Mapping[str, Any]) -> dict[str, UserCode]:
    """The users' code in a stored model's description, by digest. None of it is run."""
    return {key: UserCode(**code) for key, code in dict(description.get(_STORED_KEY, {})).items()}


def require_methods(users_class: type) -> None:
    if inspect.isabstract(users_class):
        lacking = listing(sorted(vars(users_class)["__abstractmethods__"]))
        raise TyposcopeError(f"{users_class.__name__} must define {lacking}; see {MANUAL}")


def _codes_in(settings: Pluggable) -> Iterator[UserCode]:
    if settings.user_code:
        yield settings.user_code
    for part in settings.parts:
        yield from _codes_in(part)


def _rebuilt(registry: Registry[PluggableT], code: UserCode, dump: Any) -> PluggableT:
    try:
        return registry._loaded(code).model_validate(dump)
    except TyposcopeError as error:
        raise TyposcopeError(f"On a worker, {code.name}: {str(error).rstrip('.')}.") from error
