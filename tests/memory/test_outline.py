import pytest

from curator.memory.outline import outline

ID = "p-0123456789ab"
MEMORY = f"""\
# Memory

## Testing

- Pin the **seed** (confirmed 3x) <!-- {ID} -->
  - Why: runs differ
A note of my own.

```md
- only an example
```

Style
-----

1. Keep lines
   short
"""


@pytest.mark.parametrize("text", [MEMORY, "\ufeff" + MEMORY.replace("\n", "\r\n")])
def test_bullets_headings_and_prose_are_found_however_the_file_was_saved(text):
    found = outline(text)
    assert [(b.heading, b.statement, b.id) for b in found.bullets] == [
        ("Testing", "Pin the seed", ID),
        ("Style", "Keep lines short", None),
    ]
    assert [part.label for part in found.bullets[0].parts] == ["Why"]
    assert found.prose == [("Testing", 6, "A note of my own.")]
    assert found.bom + "".join(found.lines) == text


def test_an_unclosed_fence_hides_no_bullet():
    assert [b.statement for b in outline("```\n\n- Pin the seed\n").bullets] == ["Pin the seed"]


def test_an_id_in_code_is_not_the_bullets_id():
    assert outline(f"- Ids look like `<!-- {ID} -->`\n").bullets[0].id is None


def test_struck_words_leave_the_statement():
    partly, wholly = outline("- Use ~~npm~~ pnpm\n- ~~Use npm~~\n").bullets
    assert (partly.struck, partly.statement) == (False, "Use pnpm")
    assert (wholly.struck, wholly.statement) == (True, "")


def test_a_mark_follows_the_words_and_not_their_format_or_count():
    text = "- Pin *it* (confirmed 3x)\n* Pin\n  _it_ (confirmed 4x)\n- Pin all (confirmed 3x)\n"
    first, reformatted, reworded = outline(text).bullets
    assert first.mark == reformatted.mark != reworded.mark
