from lab.faults import Fault
from tests.integration.aws.ipa_modules.shop import bucket_tags


def test_tags_change_though_the_bucket_has_abac_and_waf_fails_to_list_its_own(on_aws, lab):
    project = on_aws
    project.set(secrets_operator_enabled=False, smoketest_enabled=False, enable_waf=True)
    project.set(additional_tags={"team": "data", "stage": "test", "floor": "3"})
    project.site()
    [bucket] = lab.held("bucket")
    lab.aws.client("s3").put_bucket_abac(Bucket=bucket, AbacStatus={"Status": "Enabled"})
    lab.aws.inject(Fault("ListTagsForResource", service="wafv2", code="WAFTagOperationException"))

    project.set(additional_tags={"team": "shop"})
    project.site()
    tags = bucket_tags(lab.aws, bucket)
    assert (tags["team"], tags.keys() & {"stage", "floor"}, "groundwork-owner" in tags) == ("shop", set(), True)
    assert "WAFTagOperationException" in {one.error for one in lab.aws.requests}
    assert "s3control" in {one.service for one in lab.aws.requests}
