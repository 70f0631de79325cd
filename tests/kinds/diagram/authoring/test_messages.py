"""What the Player says about a draft."""

import re
import tomllib

from tests.commands import ROOT


def test_each_message_is_in_both_languages_with_the_same_values_and_names_no_flag():
    def values_by_key(language):
        table = tomllib.loads(
            (ROOT / f"practonaut/kinds/diagram/authoring/{language}.toml").read_text()
        )
        assert not any("--" in text for text in table["create"].values())
        return {key: {*re.findall(r"{\w+}", text)} for key, text in table["create"].items()}

    assert values_by_key("en") == values_by_key("de")
