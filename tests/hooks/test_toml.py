import json

import tomllib
from hypothesis import given
from hypothesis import strategies as st

from codex_hooks.core import jsonc, toml

TEXT = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\x7f"), max_size=6
)
VALUES = st.recursive(
    TEXT | st.booleans(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3)
    ),
)
SAMPLE = '''\ufeff# a comment\r
top = 'C:\\x' # another
[a."b.c" . d]
long = """
one \\
   two"""""
raw = \'\'\'it's\'\'\'
list = [ "x", # why
  { y.z = true },
]
[[rows]]
[[rows]]
[rows.inner]
"" = "\\u00e9\\t"
'''


@given(st.dictionaries(TEXT, VALUES, max_size=3))
def test_toml_agrees_with_pythons_own(document):
    text = f"[table]\nvalue = {toml.inline(document)}\n"
    assert (
        toml.loads(text.encode())
        == tomllib.loads(text)
        == {"table": {"value": document}}
    )


def test_toml_as_people_write_it():
    assert toml.loads(SAMPLE.encode()) == tomllib.loads(SAMPLE[1:])


@given(st.integers(0, len(SAMPLE)), st.text("[]{}\"'=.,\\\n a", max_size=4))
def test_broken_toml_is_read_up_to_the_mistake(at, junk):
    assert isinstance(toml.loads((SAMPLE[:at] + junk + SAMPLE[at:]).encode()), dict)


@given(st.lists(VALUES, min_size=1, max_size=3))
def test_comments_and_last_commas_change_nothing(values):
    text = json.dumps(values, indent=1).replace("\n", ' /* " */ // ",]\n')
    assert jsonc.loads(f"{text[:-1]},]".encode()) == values
