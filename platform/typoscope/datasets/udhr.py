"""The Universal Declaration of Human Rights, in over 400 languages."""

from typoscope.datasets.varieties import Variety
from typoscope.formats.documents import parse_xml, read_document
from typoscope.formats.storage import Location


def varieties(folder: Location) -> list[Variety]:
    """By name, English among them. Those of no known language, or with no text, are left out."""
    texts = folder / "data/udhr"
    english, found = (texts.find("udhr_eng.xml"),), []
    for file in texts.files():
        if file.plain_name.startswith("udhr_") and file.plain_name.endswith(".xml"):
            root = parse_xml(read_document(file), str(file))
            name = file.plain_name.removeprefix("udhr_").removesuffix(".xml")
            code, script = root.get("iso639-3", "und"), root.get("iso15924", "Zzzz")
            if code != "und" and any(para.text for para in root.iterfind("article//para")):
                found.append(Variety(name, code, script, (file,), english))
    return sorted(found, key=lambda variety: variety.name)
