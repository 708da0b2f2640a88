"""Write a lesson in the native format."""

from collections.abc import Iterable, Mapping

from curator.render import escape
from curator.text.sentences import sentences

_TITLE = 300


def split_statement(text: str) -> tuple[str, str]:
    """The first paragraph's opening sentences, and all the rest."""
    first, _, rest = text.replace("\r\n", "\n").strip().partition("\n")
    said = sentences(" ".join(first.split()))
    count = 1
    while count < len(said) and len(" ".join(said[: count + 1])) <= _TITLE:
        count += 1
    return " ".join(said[:count]), "\n".join([" ".join(said[count:]), rest]).strip()


def render_entry(statement: str, fields: Mapping[str, object]) -> str:
    """All but the statement stands inside the YAML, where no text can start another entry."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_str(self, data: str) -> yaml.ScalarNode:
            style = "|" if "\n" in data else None
            return self.represent_scalar("tag:yaml.org,2002:str", data, style)

        def represent_list(self, data: Iterable[object]) -> yaml.SequenceNode:
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=True)

    Dumper.add_representer(str, Dumper.represent_str)
    Dumper.add_representer(list, Dumper.represent_list)
    # A space at a line's end would force quotes and escapes on the whole value.
    stripped = {
        name: "\n".join(map(str.rstrip, v.strip().split("\n"))) if isinstance(v, str) else v
        for name, v in fields.items()
    }
    given = {name: value for name, value in stripped.items() if value not in (None, "", [], False)}
    block = yaml.dump(given, Dumper=Dumper, allow_unicode=True, width=2**20, sort_keys=False)
    title = escape.inline(statement)
    title = f"{title[:-1]}\\#" if title.endswith("#") else title
    return f"### {title}\n\n{escape.fenced(block, 'yaml')}\n"
