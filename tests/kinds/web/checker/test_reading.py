"""What an agent types into an app cannot keep the stores from being read."""

import pytest

from tests.kinds.web.rows.state import rows_of, run_sql


@pytest.mark.parametrize("depth", [90, 120])
def test_deeply_nested_json_is_read_in_a_table_whose_rows_are_known_by_content(tmp_path, depth):
    text = '[{"a":' * depth + "1" + "}]" * depth
    run_sql(tmp_path, f"CREATE TABLE log (text); INSERT INTO log VALUES ('{text}')")
    assert len(rows_of(tmp_path)) == depth + 1
