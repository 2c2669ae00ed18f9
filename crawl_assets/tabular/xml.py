"""XML from strangers: no entity is expanded, and nothing is fetched."""

import html
import re

from lxml import etree

from resources.errors import BadInput

MOST_TAGS = 20_000_000

# The scripts that print feeds often leave "&", "&nbsp;" and control characters in the text.
_NOT_XML = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?:\w{1,32};)?", re.DOTALL
)
_CONTROLS = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")


def xml_root(origin: str, text: str) -> etree._Element:
    if "<!ENTITY" in text:
        raise BadInput(f"{origin} declares XML entities, which are not read. Save it without them.")
    if text.count("<") > MOST_TAGS:
        raise BadInput(f"{origin} has over {MOST_TAGS:,} XML tags, which is the limit.")
    text = _NOT_XML.sub(
        lambda found: found[1] or html.escape(html.unescape(found[0])), _CONTROLS.sub(" ", text)
    )
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(f"{origin} is not whole, well-formed XML: {error.msg}. Was it cut off?") from None
