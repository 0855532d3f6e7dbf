"""Secrets Manager is moto's, apart from creating a secret whose name is taken."""

from .account import Account, handles, pick
from .errors import AwsError
from .wire import Json


@handles("secretsmanager")
def create_secret(aws: Account, params: Json) -> Json:
    try:
        return aws.moto.call("secretsmanager", "CreateSecret", params)
    except AwsError as error:
        if error.code != "ResourceExistsException":
            raise
        secret = aws.moto.call("secretsmanager", "DescribeSecret", {"SecretId": params["Name"]})
        if "DeletedDate" in secret:
            message = "You can't create this secret because a secret with this name is already scheduled for deletion."
            raise AwsError("InvalidRequestException", message) from error
        if params.get("ClientRequestToken") not in secret.get("VersionIdsToStages", {}):
            raise
        return pick(secret, "ARN", "Name") | {"VersionId": params["ClientRequestToken"]}
