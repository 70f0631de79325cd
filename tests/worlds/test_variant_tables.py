import pytest

from practonaut.base.errors import BadInput
from practonaut.worlds.formats import WorldFile
from practonaut.worlds.variant_tables import read_table, with_labels
from practonaut.worlds.variants import with_placeholders


def file_with(german):
    translations = {"de": {"title": "T", "prompt": german}}
    fields = {"app": "notes", "title": "T", "conditions": [], "translations": translations}
    return WorldFile(format=2, prompt="Add a plan.", **fields)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Plot A and Plot", "{Plot A} and {Plot}"),
        ("Plots, {Plot} and {1}", "Plots, {Plot} and {1}"),
        ("#9, 9.50, 555-9 and 9.", "#{9}, 9.50, 555-9 and {9}."),
    ],
)
def test_the_longest_label_is_marked_where_it_stands_alone(text, marked):
    assert with_placeholders(text, ["Plot", "9", "Plot A"]) == marked


def test_a_table_may_come_from_a_spreadsheet(tmp_path):
    (path := tmp_path / "t.csv").write_bytes('\ufeffa,"b, c"\r\nä,"x\r\ny"\r\n,\r\n\r\n'.encode())
    assert read_table(path) == {"a": ["ä"], "b, c": ["x\ny"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n", "one for each variant"),
        (b"a,b\nc\n", "Row 2"),
        (b"a,b\nc,\n", "none of them empty"),
        (b"a;b\nc;1,5\n", "with commas between them"),
        (b'a,b\nc,"d\ne,f\n', "unexpected end of data"),
        (b"a,a\nb,c\n", "a value twice"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_table(path)


def test_a_translated_prompt_must_vary_too_and_may_use_its_own_words():
    tables = {"en": {"plan": ["plan", "list"]}, "de": {"plan": ["Plan", "Zettel"]}}
    file = with_labels(file_with("Lege einen Plan an."), tables)
    assert (file.prompt, file.translations["de"].prompt) == (
        "Add a {plan}.",
        "Lege einen {plan} an.",
    )
    with pytest.raises(BadInput, match="Only one of the prompts"):
        with_labels(file_with("Lege eine Liste an."), tables)
