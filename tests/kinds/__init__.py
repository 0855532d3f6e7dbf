"""One kind of resource at a time, through its module and with no playbook."""

import pytest

pytest.register_assert_rewrite("tests.kinds.module")
