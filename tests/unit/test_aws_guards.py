"""The account's id, the role and the KMS keys, as people type them."""

import pytest
import yaml

from tests.unit.eks_inputs import gather
from tests.unit.ipa_inputs import wanted_of

pytestmark = pytest.mark.usefixtures("home")

ROLE = "arn:aws:iam::123456789012:role/team/deployer"
KEY = "1234abcd-12ab-34cd-56ef-1234567890ab"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("123456789012", "123456789012"),
        ("'012345670123'", "012345670123"),
        ("012345678901", "012345678901"),
        ("0123-4567-0123", "012345670123"),
        ("' 123456789012 '", "123456789012"),
    ],
)
def test_an_account_id_is_read_as_it_was_meant(typed, meant):
    checked, problems = gather(account_id=yaml.safe_load(typed))
    assert (checked.account_id, problems) == (meant, [])


@pytest.mark.parametrize("typed", ["012345670123", "12345678901", "'12345678901'", "1.23456789012e+11", "true", "prod"])
def test_an_account_id_that_may_have_lost_its_zeros_is_never_guessed(typed):
    [problem] = gather(account_id=yaml.safe_load(typed))[1]
    assert "must be 12 digits" in problem
    assert "in quotes" in problem


def test_an_external_id_may_be_a_number_and_is_not_in_the_settings_that_become_a_fact():
    checked, problems = gather(assume_role_arn=ROLE, assume_role_external_id=987654321)
    assert problems == []
    assert checked.aws_sign_in.get_secret_value()["assume_role"] == {"arn": ROLE, "external_id": "987654321"}
    assert "987654321" not in checked.model_dump_json()


@pytest.mark.parametrize(
    ("inputs", "problem"),
    [
        ({"assume_role_external_id": "an-id"}, "assume_role_external_id needs assume_role_arn"),
        ({"assume_role_arn": ROLE, "assume_role_external_id": "an id"}, "= (secret): must be 2 to 1224"),
        ({"assume_role_arn": ROLE, "assume_role_session_name": "my run"}, "must be 2 to 64"),
        ({"assume_role_arn": ROLE, "account_id": "2" * 12}, "is in the account 123456789012, and account_id is"),
        ({"vm_disks_kms_key": "data"}, "must be a KMS key's id, its ARN, or alias/NAME"),
        ({"shared_storage_kms_key": KEY}, "The NFS server's disks take vm_disks_kms_key"),
        ({"storage_class_kms_key": KEY}, "needs addon_default_storage_class"),
        ({"storage_type": "ha", "nfs_vm_deletion_protection": True}, "AWS has none for EFS or ONTAP"),
    ],
)
def test_a_guard_that_could_not_work_is_refused(inputs, problem):
    [found] = gather(**inputs)[1]
    assert problem in found


def test_one_prefix_and_region_may_serve_in_each_of_several_accounts():
    claims = {gather(assume_role_arn=arn)[0].claim for arn in (ROLE, f"{ROLE}2", ROLE.replace("1234", "4321"))}
    assert len(claims) == 2


def test_the_ebs_driver_of_ipas_charts_may_use_the_key_of_the_clusters_default_class():
    def rights(key):
        policies = wanted_of("policies", {"cluster": {"volume_key": key}})["policies"]
        [volumes] = [one["document"] for one in policies if one["key"] == "volumes"]
        return {(action, *one["Resource"]) for one in volumes["Statement"] for action in one["Action"]}

    added = rights("the-key") - rights(None)
    assert {resource for _, resource in added} == {"the-key"}
    assert {"kms:CreateGrant", "kms:Decrypt"} <= {action for action, _ in added}
