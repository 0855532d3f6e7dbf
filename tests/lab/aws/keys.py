"""The KMS key that an encrypted resource reports."""

from .account import Account, handles
from .errors import AwsError
from .wire import Json


def key_arn(aws: Account, key: str | None, service: str, code: str) -> str:
    """Whatever form the key was given in, it is read back as an ARN."""
    try:
        return aws.call("kms", "DescribeKey", {"KeyId": key or f"alias/aws/{service}"})["KeyMetadata"]["Arn"]
    except AwsError as error:
        raise AwsError(code, f"The specified KMS key [{key}] does not exist or is not accessible.") from error


@handles("kms")
def describe_key(aws: Account, params: Json) -> Json:
    """AWS makes a service's own key when it is first asked for."""
    if (alias := params["KeyId"].rpartition(":")[2]).startswith("alias/aws/"):
        if alias not in aws["service_keys"]:
            key = aws.moto.call("kms", "CreateKey", {})["KeyMetadata"]["KeyId"]
            aws.moto.backend("kms").keys[key].key_manager = "AWS"
            aws["service_keys"][alias] = key
        params["KeyId"] = aws["service_keys"][alias]
    return aws.moto.call("kms", "DescribeKey", params)
