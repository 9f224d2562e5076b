"""A figure as HTML."""

from base64 import b64encode
from html import escape

from golrec.exporters.html import embedded
from golrec.jobs.figures import Figure, Variant


def data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def html_of(figure: Figure) -> str:
    return f'<div class="golrec">{"".join(_shown(figure, v) for v in figure.variants)}</div>'


def _shown(figure: Figure, variant: Variant) -> str:
    if figure.is_player:
        markup = embedded(variant.path.read_text(encoding="utf-8"), figure.alt)
    else:
        # Only data URIs survive every build of every site generator.
        source, (width, height) = data_uri("image/webp", variant.path.read_bytes()), figure.size
        markup = (
            f'<img alt="{escape(figure.alt)}" width="{width}" height="{height}" src="{source}">'
        )
    if not variant.scheme:
        return markup
    # Hidden in place too, for where the stylesheet does not reach, such as a feed.
    hidden = ' style="display: none"' * (variant.scheme == "dark")
    return f'<div class="golrec-{variant.scheme}"{hidden}>{markup}</div>'
