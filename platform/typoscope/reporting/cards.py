"""A model's card, from the template beside the job that writes it."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_card(package: str, **facts: object) -> str:
    templates = Environment(
        loader=PackageLoader(package, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("model_card.md.jinja").render(facts)
