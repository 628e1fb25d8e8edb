"""What a directionality job's file holds."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.settings import Settings
from typoscope.directionality.gold import Labels
from typoscope.directionality.job.folds import FoldRule, language_of
from typoscope.directionality.models.registry import AnyModel
from typoscope.directionality.settings import CombinationSettings
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import Split
from typoscope.jobs.schema import Job, Name, Search

if TYPE_CHECKING:
    from typoscope.runtime.workspace import Workspace

Licence = Literal["CC BY 4.0", "CC BY-SA 3.0", "CC BY-SA 4.0", "public domain"]
Code = Annotated[str, StringConstraints(pattern=r"^[^~@]+$")]
Folds = tuple[Annotated[tuple[Code, ...], Field(min_length=1)], ...]
# A job's `folds` is a list or a rule, and each is read into a field of its own.
_LISTED = BeforeValidator(lambda folds: () if isinstance(folds, Mapping) else folds)
_RULE = BeforeValidator(lambda folds: folds if isinstance(folds, Mapping) else None)


class Data(Settings):
    treebanks: str
    """A data set's name, a folder, or `artificial` for the built-in artificial languages."""
    split: Split = "all"
    synthetic: Literal["all", "none"] | NonNegativeInt = "all"
    """How much of the training languages' galaxy to add to them."""
    orderings: str | None = None
    """A data set's name or a folder. Without it the ordering models are fitted."""
    release_filter: bool | None = None
    """Leave out the sentences that the GD release does. On by default if `orderings` is given."""
    max_in_memory: NonNegativeInt = 20_000
    """With more languages than this (48 kB each), training streams them from Parquet."""


class Published(Settings):
    """A paper's figures for a system, which reports show beside ours."""

    cv_loss: float | None = None
    test_loss: float | None = None
    noisy_cv_loss: float | None = None
    binary_accuracy: float | None = None
    loss: dict[str, float] = Field(default_factory=dict)
    """By language."""
    accuracy_by_language: dict[str, float] = Field(default_factory=dict)
    accuracy_by_relation: dict[str, float] = Field(default_factory=dict)


class System(Settings):
    model: AnyModel
    synthetic: bool = True
    """Train on the synthetic languages as well as the real ones."""
    search: Search | None = None
    final: bool = True
    """Refit the best settings on all training languages, and score the test languages."""
    combines: tuple[Name, Name] | None = None
    """For a product: two earlier systems, whose best models become its experts."""
    paper: Published = Published()


class ReleaseSettings(Settings):
    treebanks: dict[Licence, tuple[Code, ...]]
    """The only ones that models may learn from. The folds' other treebanks are only scored."""
    wals: str | None = "wals"
    """A data set's name or a folder, against which word order is scored."""


class DirectionalityJob(Job):
    data: Data
    relations: Labels = "subtypes"
    families: dict[str, tuple[Code, ...]] = Field(default_factory=dict)
    """Languages that are only ever held out together. A fold may name a family."""
    folds: Annotated[Folds, _LISTED] = ()
    """Training languages, in the groups that cross-validation holds out in turn."""
    fold_rule: Annotated[FoldRule | None, _RULE] = Field(
        None, validation_alias=AliasChoices("folds"), exclude=True
    )
    """Until `prepared` applies it, `folds` is empty."""
    train: tuple[Code, ...] = ()
    """Training languages that are never held out."""
    test: tuple[Code, ...] = ()
    split_languages: tuple[str, ...] = ()
    """Languages, such as `la`, whose treebanks (`la`, `la_itt`) may be held out separately."""
    tagger_sentences: PositiveInt | None = None
    """Also score the folds on the output of a tagger trained on this many sentences (§7.4)."""
    systems: dict[Name, System] = Field(min_length=1)
    """The last is the job's main system, whose scores are `cv_loss` and `test_loss`."""
    comparisons: tuple[tuple[Name, Name], ...] = ()
    """Pairs of systems for permutation tests."""
    release: ReleaseSettings | None = None
    """Give the main system's final model intervals, a list of known languages and a card."""

    @property
    def listed_languages(self) -> list[str]:
        """All but the test languages."""
        return [*(code for fold in self.folds for code in fold), *self.train]

    @property
    def training_languages(self) -> list[str]:
        allowed = self.release.treebanks.values() if self.release else [self.listed_languages]
        return sorted(code for codes in allowed for code in codes)

    @property
    def reads_galaxy(self) -> bool:
        systems = self.systems.values()
        return any(system.synthetic and system.model.reads_galaxy for system in systems)

    def prepared(self, workspace: "Workspace", data: "Address | None") -> Self:
        """The job with its folds and families listed, if a rule stood for them."""
        if self.fold_rule is None:
            return self
        from typoscope.directionality.job.data import read_families

        families = read_families(self, self.fold_rule, data)
        apart = [*self.train, *self.test]
        folds, members = self.fold_rule.apply(families, apart, self.split_languages)
        listed = {"folds": tuple(map(tuple, folds)), "families": members, "fold_rule": None}
        job = self.model_copy(update=listed)
        try:
            job._check_languages()
        except ValueError as error:
            raise TyposcopeError(f"{self.name}, with its folds by family: {error}.") from error
        return job

    def searches(self) -> Mapping[tuple[str, ...], System]:
        return {("systems", name): system for name, system in self.systems.items()}

    def family_of(self, code: str) -> str:
        return next((name for name, codes in self.families.items() if code in codes), code)

    def releases(self, system: str) -> bool:
        return self.release is not None and system == self.main_system

    @field_validator("folds")
    @classmethod
    def _spell_out_families(cls, folds: Folds, earlier: ValidationInfo) -> Folds:
        families = earlier.data.get("families", {})
        return tuple(tuple(c for key in fold for c in families.get(key, [key])) for fold in folds)

    @field_serializer("folds")
    def _as_written(self, folds: Folds) -> Any:
        return self.fold_rule.model_dump(mode="json") if self.fold_rule else folds

    @property
    def main_system(self) -> str:
        return list(self.systems)[-1]

    @model_validator(mode="after")
    def _languages_are_held_out(self) -> Self:
        if len(self.folds) < 2 and not self.train and not self.fold_rule:
            raise ValueError("give at least two `folds`, or languages to `train` on")
        if not self.fold_rule:
            self._check_languages()
        return self

    def _check_languages(self) -> None:
        uses = Counter([*self.listed_languages, *self.test])
        if repeated := [code for code, count in uses.items() if count > 1]:
            raise ValueError(
                f"each language belongs to one fold or to test, unlike {listing(repeated)}"
            )
        groups = (*self.folds, self.train, self.test)
        places = Counter(name for group in groups for name in set(map(language_of, group)))
        if split := sorted(n for n, k in places.items() if k > 1 and n not in self.split_languages):
            raise ValueError(
                f"treebanks of {listing(split)} are in different folds, or in both training and "
                "test. Keep a language's treebanks together, or list it in split_languages"
            )
        for family, codes in self.families.items():
            if sum(not set(codes).isdisjoint(group) for group in groups) > 1:
                raise ValueError(f"the family {family} is split. Keep it in one fold")
        if self.release:
            self._check_licences()

    def _check_licences(self) -> None:
        licensed = Counter(self.training_languages)
        if odd := licensed - Counter(self.listed_languages):
            raise ValueError(f"list a licensed treebank once, and in a fold, unlike {listing(odd)}")
        if sum(not licensed.keys().isdisjoint(fold) for fold in self.folds) < 2:
            raise ValueError("a release needs licensed treebanks in at least two folds")

    @model_validator(mode="after")
    def _release_can_be_made(self) -> Self:
        if self.release is None:
            return self
        main = self.systems[self.main_system]
        main.model.check_release(main.search.space if main.search else ())
        if not main.final:
            raise ValueError("a release's last system must be `final`")
        if self.relations != "universal" or self.test:
            raise ValueError("a release has `relations: universal`, and no `test`")
        return self

    @model_validator(mode="after")
    def _systems_fit_the_job(self) -> Self:
        if unknown := {name for pair in self.comparisons for name in pair} - set(self.systems):
            raise ValueError(f"comparisons name {listing(sorted(unknown))}, which is not a system")
        has_folds = self.folds or self.fold_rule
        if self.tagger_sentences and (self.relations == "tag_pairs" or not has_folds):
            raise ValueError("tagger_sentences needs folds, and relations other than tag_pairs")
        earlier: dict[str, System] = {}
        for name, system in self.systems.items():
            if not has_folds and (system.search or not system.final):
                raise ValueError(f"{name} needs folds, to search or to be scored without `final`")
            try:
                system.model.check_relations(self.relations)
            except ValueError as error:
                raise ValueError(f"the system {name}: {error}") from error
            if system.combines and not _can_combine(system, earlier):
                raise ValueError(
                    f"{name} should be a product that combines two earlier systems that can be "
                    "experts, such as hand and gru, with the same `synthetic` as theirs, and "
                    "`final` only if they have it"
                )
            earlier[name] = system
        return self


def _can_combine(system: System, earlier: dict[str, System]) -> bool:
    return isinstance(system.model, CombinationSettings) and all(
        expert is not None
        and expert.model.can_be_expert
        and expert.synthetic == system.synthetic
        and (expert.final or not system.final)
        for expert in map(earlier.get, system.combines or ())
    )
