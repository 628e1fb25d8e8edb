"""Pages and model cards, from the templates beside the code that writes them."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape


def render_template(package: str, name: str, **values: object) -> str:
    """A package's own template. In HTML, which may extend `page_base`, every value is escaped."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package, "."), PackageLoader(__package__, ".")]),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(name).render(values)


def render_card(package: str, **facts: object) -> str:
    return render_template(package, "model_card.md.jinja", **facts)
