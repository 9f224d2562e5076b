"""What a pattern is found to be."""

import pytest

from golrec.jobs.info import describe


@pytest.mark.parametrize("given", [{"engine": "hashlife"}, {"max_world": 20_000}])
@pytest.mark.parametrize("name", ["r-pentomino", "gosper"])
def test_findings_depend_on_the_pattern_alone(name, given):
    found = describe(name, given, None).findings
    assert found.kind and found == describe(name, {}, None).findings
