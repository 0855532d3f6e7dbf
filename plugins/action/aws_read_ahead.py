from ..plugin_utils.actions import ModuleAction
from ..plugin_utils.preload import before_forking

with before_forking():
    from ..module_utils.aws.parts.read_ahead import OPERATION
    from ..module_utils.aws.sdk import preload

    preload("ec2", "efs", "eks", "fsx", "iam", "logs", "rds", "resource-groups", "secretsmanager", "sts")


class ActionModule(ModuleAction):
    operation = OPERATION
