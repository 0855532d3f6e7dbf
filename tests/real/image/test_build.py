"""The build's log, and what it left in the image."""

import re

PYTHON = "/usr/bin/python3.12"


def test_pip_took_the_first_version_that_it_looked_at(engine):
    log = (engine / "build.log").read_text()
    # Once in the builder's stage, and once in the last.
    assert len(re.findall(r"Successfully installed .* boto3-", log)) == 2
    assert re.findall(r"pip is (?:still )?looking at multiple versions of (\S+)", log) == []


def test_the_packages_fit_together(image):
    assert "No broken requirements" in image.output(PYTHON, "-m", "pip", "check")


def test_each_way_to_sign_in_to_vault_has_its_library(image):
    """community.hashi_vault imports these two only at the login, and the lab has no Azure."""
    image.output(PYTHON, "-c", "import azure.identity, boto3")
